"""A table: the rules, the seed and the strategies that may sit down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.kernel.pace import slowdown_of
from napoleon_sim.kernel.players import Player
from napoleon_sim.rules.contracts import Call, Rules
from napoleon_sim.rules.pool import Carry

if TYPE_CHECKING:
    from napoleon_sim.kernel.jobs.run_model import RunModel

_FEWEST_DEALS = 10


class Entrant(NamedTuple):
    """A strategy, made ready for one set of rules and one size of table."""

    name: str
    bids: BidTable
    player: Player

    def is_like(self, other: "Entrant") -> bool:
        return self.bids is other.bids and self.player == other.player


@dataclass(frozen=True)
class Table:
    rules: Rules
    players: int
    seed: int
    entrants: Sequence[Entrant]
    carry: Carry | None = None
    """What every deal is played for, if that isn't what the rules give an evening's first."""
    model: "RunModel | None" = None
    """Where the pack isn't shuffled, the deals that stand in for any that don't follow in turn."""

    def __post_init__(self) -> None:
        """Have each bidder that heeds the pool bid for this table's. Those alike stay alike."""
        tables = {each.bids for each in self.entrants if each.bids.leaning}
        if own := {bids: bids.playing_for(self.played_for) for bids in tables}:
            entrants = [each._replace(bids=own.get(each.bids, each.bids)) for each in self.entrants]
            object.__setattr__(self, "entrants", entrants)

    def at_stake(self, call: Call) -> tuple[float, float]:
        return self.rules.at_stake(call, self.players, self.played_for)

    @property
    def played_for(self) -> Carry:
        return self.carry or self.rules.first_carry(self.players)

    @property
    def dealt_in(self) -> int:
        """How many seats get cards. A dealer who sits out is the last of the `players`."""
        return self.rules.dealt_in(self.players)

    @property
    def has_pool(self) -> bool:
        return self.carry is not None or self.rules.has_pool

    @property
    def parts_a_chip(self) -> int:
        """A pool that is left standing is worth an equal share to each, so worths are in parts."""
        return self.players if self.has_pool else 1

    @property
    def most_worth(self) -> int:
        """A bound on what a deal is worth to one seat, in parts of a chip."""
        rules, (pool, stakes) = self.rules, self.played_for
        forfeits = rules.pool.forfeit(pool + rules.peep * self.players)
        forfeits *= self.players if rules.every_bidder else 1
        chips = rules.most_chips(self.players) * stakes + forfeits
        return chips * self.parts_a_chip + pool * (self.players - 1)

    @property
    def worth_type(self) -> type[np.signedinteger]:
        """The narrowest type that holds the difference of two worths."""
        return np.int16 if self.most_worth < 1 << 14 else np.int32

    @property
    def seats(self) -> list[Entrant]:
        """The entrants in order, repeated to fill the table."""
        return [self.entrants[seat % len(self.entrants)] for seat in range(self.players)]

    def around(self, seat: int) -> list[int]:
        """Number the entrant in each seat, when the first has this one and the rest follow."""
        return [(other - seat) % len(self.entrants) for other in range(self.players)]

    @property
    def slowdown(self) -> int:
        """What a default number of deals is divided by: 1, unless a player runs in Python."""
        return slowdown_of((each.player for each in self.entrants), self.rules, self.players)

    @property
    def is_slow(self) -> bool:
        """Whether a player runs in Python or looks ahead, so that a batch must be small."""
        return any(each.player.is_slow for each in self.entrants)

    def usual(self, deals: int) -> int:
        """Give what a default number of deals shrinks to, to suit the slowest player."""
        return max(deals // self.slowdown, min(deals, _FEWEST_DEALS))

    def seating(self, entrants: Sequence[Entrant]) -> "Table":
        return replace(self, entrants=entrants)

    def without_search(self) -> "Table":
        """Give the table at which each player that looks ahead plays its first thought."""
        quick = (each._replace(player=replace(each.player, think=None)) for each in self.seats)
        return self.seating(list(quick))
