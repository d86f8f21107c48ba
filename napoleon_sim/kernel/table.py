"""A table: the rules, the seed and the strategies that may sit down, ready for the kernel."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.kernel.bidders import Bidding, BidTable, join
from napoleon_sim.kernel.core.lanes import Array, Lanes, new_lanes
from napoleon_sim.kernel.core.tricks import IllegalCard
from napoleon_sim.kernel.faults import illegal_card
from napoleon_sim.kernel.players import Player, Seated
from napoleon_sim.rules.contracts import Rules

NO_CALLS = np.zeros(0, np.int64)


class Entrant(NamedTuple):
    """A strategy, made ready for one set of rules and one size of table."""

    name: str
    bids: BidTable
    player: Player


@dataclass(frozen=True)
class Table:
    rules: Rules
    players: int
    seed: int
    entrants: Sequence[Entrant]

    @cached_property
    def bidding(self) -> Bidding:
        return join(self._bidders, self.rules, self.players)

    @cached_property
    def roster(self) -> Array:
        """For each entrant, its bidder's index in `bidding`, and its player's two addresses."""
        return np.array(
            [
                (self._bidders.index(each.bids), *self._seated[each.player][:2])
                for each in self.entrants
            ]
        )

    @cached_property
    def _seated(self) -> dict[Player, Seated]:
        return {player: player.seated(self) for player in {each.player for each in self.entrants}}

    @property
    def _bidders(self) -> list[BidTable]:
        return list(dict.fromkeys(entrant.bids for entrant in self.entrants))

    @contextmanager
    def lanes(self) -> Iterator[Lanes]:
        """Fresh lanes, with the entrants seated in order and repeated to fill the table."""
        lanes = new_lanes(self.rules, self.players, self.seed)
        seated = self.roster[np.arange(self.players) % len(self.entrants)]
        for field, column in zip(("bidder_at", "player_at", "memory_at"), seated.T, strict=True):
            lanes[field][: self.players] = column
        try:
            yield lanes
        except IllegalCard:
            players = {seated.code: player for player, seated in self._seated.items()}
            raise illegal_card(lanes, self.rules, players) from None

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process has other addresses, and rebuilds the rest faster than it is sent."""
        return Table, (self.rules, self.players, self.seed, self.entrants)
