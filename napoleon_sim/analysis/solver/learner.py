"""Regret minimisation over the whole auction, a round of fresh deals at a time."""

import numpy as np

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.groups import Groups, whole_shares
from napoleon_sim.analysis.values.ledger import Ledger
from napoleon_sim.analysis.values.profiles import stake_unit
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.strategies.bidders.solved_file import WHOLE

_DEALS_A_ROUND = 1000


class Learner:
    """Each node and group plays Hedge on its counterfactual gains. Their average is the answer.

    Round t has t times the deals of the first and t times the weight, so early play fades.
    """

    def __init__(self, setup: Setup, player: Player, groups: Groups) -> None:
        self.setup, self.player = setup, player
        self.ledger = Ledger(setup, groups)
        self.rounds = 0
        self.average = np.zeros_like(self.ledger.sums)

    @property
    def deals(self) -> int:
        return deals_in(self.rounds)

    def learn(self) -> None:
        """Play one more round."""
        ledger, number = self.ledger, self.rounds + 1
        gains = ledger.gains()
        unit = stake_unit(self.setup.rules)
        odds = np.exp(
            ((gains - gains.max(axis=2, keepdims=True)) * (4 + number) / unit).clip(min=-30)
        )
        current = odds * ledger.legal / odds.sum(axis=2, keepdims=True)
        ledger.add(
            self.setup.table([self._entrant(current)]),
            range(self.deals, deals_in(number)),
            "Solving",
        )
        ledger.sums *= number / (number + 1)
        ledger.counts *= number / (number + 1)
        self.average += (current - self.average) * (4 / (number + 3))
        self.rounds = number

    def refine(self, most: int) -> None:
        """Split the groups whose hands disagree."""
        split = self.ledger.split(most)
        self.ledger, self.average = self.ledger.after(split), self.average[:, split.parents]

    def shares(self) -> Array:
        return whole_shares(self.average)

    def entrant(self) -> Entrant:
        return self._entrant(self.average)

    def state(self) -> dict[str, Array]:
        sums, counts = self.ledger.sums, self.ledger.counts
        return {
            "prospects": self.ledger.groups.class_profiles,
            "sums": sums,
            "counts": counts,
            "average": self.average,
        }

    def restore(self, state: dict[str, Array], rounds: int) -> None:
        self.ledger.sums[:], self.ledger.counts[:] = state["sums"], state["counts"]
        self.average[:], self.rounds = state["average"], rounds

    def _entrant(self, chances: Array) -> Entrant:
        groups, shares = self.ledger.groups.of_class, whole_shares(chances)
        bids = BidTable.mixed(self.setup.rules.pack, groups, shares, WHOLE)
        return Entrant("solved", bids, self.player)


def deals_in(rounds: int) -> int:
    return _DEALS_A_ROUND * rounds * (rounds + 1) // 2
