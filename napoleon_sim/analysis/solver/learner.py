"""Regret minimisation over the whole auction, a round of fresh deals at a time."""

import math
from typing import Any, Self

import numpy as np

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.groups import (
    Groups,
    group_profiles,
    groups_of,
    max_of_last_axis,
    whole_shares,
)
from napoleon_sim.analysis.values.ledger import Ledger
from napoleon_sim.analysis.values.profiles import stake_unit
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.strategies.bidders.solved_file import WHOLE, Solved

_DEALS_IN_FIRST_ROUND = 1000
_LEAST_LOG_ODDS = -30
"""A call this far behind is never made, and smaller odds would only slow the arithmetic."""
_GROUPS_BY_ROUND = {0: 0.5, 20: 0.75, 44: 0.9, 76: 1.0}
"""The share of its groups that a solve has from each round on."""
_FEW_GROUPS = 100
"""So few groups show too little of any trend to be split by it."""


class Learner:
    """Each node and group plays Hedge on its counterfactual gains. Their average is the answer.

    Round t has t times the deals of the first and t times the weight, so early play fades.
    """

    def __init__(self, setup: Setup, player: Player, groups: Groups, most_groups: int) -> None:
        self.setup, self.player, self.most_groups = setup, player, most_groups
        self.ledger = Ledger(setup, groups)
        self.rounds = 0
        self.average = np.zeros_like(self.ledger.sums)
        """Each call's chance, averaged over the rounds; shape (nodes, groups, calls)."""

    @classmethod
    def starting(cls, setup: Setup, player: Player, profiles: Array, most_groups: int) -> Self:
        """Begin from each class's profile, with shape (classes, columns)."""
        groups = group_profiles(setup, profiles, _groups_at(0, most_groups))
        return cls(setup, player, groups, most_groups)

    @classmethod
    def resumed(cls, setup: Setup, player: Player, saved: Solved) -> Self:
        """Rebuild the learner whose `state` was saved in an unfinished solve."""
        state = saved.state
        groups = groups_of(setup.rules.pack, saved.groups, state["prospects"])
        learner = cls(setup, player, groups, saved.header["groups"])
        learner.ledger.sums[:], learner.ledger.counts[:] = state["sums"], state["counts"]
        learner.average[:], learner.rounds = state["average"], saved.header["rounds"]
        return learner

    @property
    def deals(self) -> int:
        return deals_in(self.rounds)

    def play_round(self) -> None:
        """Bid the next round's deals by the gains so far, and fold that into the average."""
        ledger, number = self.ledger, self.rounds + 1
        gains = ledger.gains()
        regrets = max_of_last_axis(gains)[..., None] - gains
        log_odds = regrets * -(4 + number) / stake_unit(self.setup.rules)
        odds = np.exp(log_odds.clip(min=_LEAST_LOG_ODDS))
        current = odds * ledger.legal / odds.sum(axis=2, keepdims=True)
        table = self.setup.table([self._entrant(current)])
        shortcuts = ledger.shortcuts(regrets)
        ledger.add(table, range(self.deals, deals_in(number)), "Solving", shortcuts)
        ledger.sums *= number / (number + 1)
        ledger.counts *= number / (number + 1)
        self.average += (current - self.average) * (4 / (number + 3))
        self.rounds = number
        if number in _GROUPS_BY_ROUND and self.most_groups > _FEW_GROUPS:
            self._split_groups(_groups_at(number, self.most_groups))

    def _split_groups(self, most: int) -> None:
        """Split the groups whose hands disagree about the best call, until there are `most`."""
        split = self.ledger.split(most)
        self.ledger, self.average = self.ledger.after(split), self.average[:, split.parents]

    def solved(self, header: dict[str, Any]) -> Solved:
        """Give the average strategy as it is stored."""
        groups, shares = self.ledger.groups.of_class, whole_shares(self.average)
        return Solved(header | {"rounds": self.rounds}, groups, shares, {})

    def average_strategy(self) -> Entrant:
        return self._entrant(self.average)

    def state(self) -> dict[str, Array]:
        """Give what an unfinished solve stores, under the names that its format gives them."""
        sums, counts = self.ledger.sums, self.ledger.counts
        return {
            "prospects": self.ledger.groups.class_profiles,
            "sums": sums,
            "counts": counts,
            "average": self.average,
        }

    def _entrant(self, chances: Array) -> Entrant:
        """Make an entrant that calls by `chances`, of shape (nodes, groups, calls)."""
        groups, shares = self.ledger.groups.of_class, whole_shares(chances)
        bids = BidTable.mixed(self.setup.rules.pack, groups, shares, WHOLE)
        return Entrant("solved", bids, self.player)


def _groups_at(rounds: int, most: int) -> int:
    """Say how many groups a solve has from this round on, if it ends with `most`."""
    return math.ceil(most * _GROUPS_BY_ROUND[rounds]) if most > _FEW_GROUPS else most


def deals_in(rounds: int) -> int:
    """Count the deals that the first so many rounds play in all."""
    return _DEALS_IN_FIRST_ROUND * rounds * (rounds + 1) // 2
