"""What every analysis is given: the rules, the size of the table, the seed and a runner."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from napoleon_sim.errors import Interrupted
from napoleon_sim.io.rule_file import to_document
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import Cards
from napoleon_sim.rules.contracts import Call, Contract, Rules
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.pool import Carry
from napoleon_sim.runner import Runner
from napoleon_sim.strategies.bidders.declaring import tricks_by_class
from napoleon_sim.strategies.unshuffled import model_for

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Setup:
    rules: Rules
    players: int
    seed: int
    runner: Runner
    stateful: set[str] = field(default_factory=set, compare=False)
    """The names of the players met so far that may keep state of their own."""
    _sized_up: dict[object, Array] = field(default_factory=dict, init=False, compare=False)

    @property
    def flags(self) -> str:
        """The command-line flags that give this table."""
        return f"--players {self.players}{self.rules.flags}"

    @property
    def dealt_in(self) -> int:
        """How many of the players get cards."""
        return self.rules.dealt_in(self.players)

    def table(self, entrants: Sequence[Entrant]) -> Table:
        self.stateful.update(each.player.name for each in entrants if each.player.has_state)
        model = model_for(self.rules, self.players, entrants)
        return Table(self.rules, self.players, self.seed, entrants, model=model)

    def deal_for(
        self, seat: int, hand: Cards, calls: Sequence[Call], stock: Sequence[Cards] = ()
    ) -> Deal:
        """Give the deal after these calls, as the seat that holds `hand` sees it."""
        hands = [hand if other == seat else None for other in range(self.dealt_in)]
        return Deal(self.rules, hands, calls, stock=stock, players=self.players)

    def tricks_by_class(
        self, player: Player, bid: Contract, numbers: range, declarer: int = 0
    ) -> Array:
        """Count the first seat's tricks, shape (classes, tricks), and remember the counts."""
        if player.has_state:
            self.stateful.add(player.name)
        key, table = (
            (player, bid.play, numbers, declarer),
            (self.rules, self.players, self.seed),
        )
        if key not in self._sized_up:
            self._sized_up[key] = tricks_by_class(
                self.runner, *table, player, bid, numbers, declarer
            )
        return self._sized_up[key]

    @property
    def most_chips(self) -> int:
        return math.ceil(self.table([]).most_worth / self.parts_a_chip)

    @property
    def parts_a_chip(self) -> int:
        return self.table([]).parts_a_chip

    @property
    def each_deal(self) -> Carry | None:
        """What every deal is played for, where the rules would have that change."""
        return self.rules.first_carry(self.players) if self.rules.has_carry else None

    def result_fields(
        self, deals: int, is_as_first: bool = True, is_in_turn: bool = False
    ) -> dict[str, Any]:
        """Give the fields that every sampled result has.

        `is_as_first` says that each deal was played for what an evening's first is, and
        `is_in_turn` that any unshuffled pack was dealt from the deal before.
        """
        return {
            "deals": deals,
            "seed": self.seed,
            "repeatable": not self.stateful,
            "modelled": not (self.rules.always_shuffles or is_in_turn),
            "players": self.players,
            "rules": self.rules.name,
            "rule_file": to_document(self.rules),
            "seconds": self.runner.seconds,
            "partial": self.runner.interrupted,
            "each_deal": self.each_deal if is_as_first else None,
        }

    def finish(self, result: Answer) -> Answer:
        """Give back the result, or if the run was cut short, raise the cause with it attached."""
        if isinstance(self.runner.stop, KeyboardInterrupt):
            raise Interrupted(result)
        if self.runner.stop:
            self.runner.stop.result = result
        self.runner.raise_if_stopped()
        return result
