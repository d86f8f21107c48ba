"""What each call has gained over a pass, by node and group, and the best estimate from that."""

from functools import partial

import numpy as np

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.solver.prospects import Groups, stakes_of
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.deviations import add_turns, deviations
from napoleon_sim.kernel.table import Table

LARGEST_BATCH = 1 << 15
_RIDGE = 3.0
_OWN_EVIDENCE = 600
"""The turns at which a group's own average counts as much as the trend across groups."""


class Ledger:
    def __init__(self, setup: Setup, groups: Groups) -> None:
        self.setup, self.groups = setup, groups
        self.group_of_key = groups.of_class.take(classes_of(setup.rules.pack).of_key)
        tree, calls = auction_tree(setup.rules, setup.players), len(setup.rules.calls)
        self.legal = tree.legal[:, None, :calls]
        self.counts = np.zeros((len(tree.nodes), len(groups.chances)), np.float32)
        self.sums = np.zeros((*self.counts.shape, calls), np.float32)
        spots = [(len(before), max(before, default=0)) for before in tree.nodes]
        self._spot = np.unique(spots, axis=0, return_inverse=True)[1].reshape(-1)

    def add(self, table: Table, numbers: range, label: str) -> None:
        """Play these deals, with every call tried at every turn."""
        sums, counts = np.zeros(self.sums.shape, np.int64), np.zeros(self.counts.shape, np.int64)
        job = partial(deviations, table, numbers.start)
        batches = self.setup.runner.batches(job, range(len(numbers)), label, largest=LARGEST_BATCH)
        for _, turns in batches:
            add_turns(turns, self.group_of_key, sums, counts)
        self.sums += sums
        self.counts += counts

    def gains(self) -> Array:
        """Each call's gain over a pass, by node and group; minus infinity where it is illegal.

        Few cells have turns enough to stand alone. So a first guess is corrected by a trend in the
        groups' prospects at all nodes with the same seat and bid to beat, then by the trend at the
        node itself, and last by as much of the cell's own surprise as its turns can vouch for.
        """
        rules, chances = self.setup.rules, self.groups.chances
        traits = np.hstack([np.ones((len(chances), 1)), chances, chances**2]).astype(np.float32)
        guess = np.pad(stakes_of(rules, chances) * (self.setup.players - 1), ((0, 0), (1, 0)))
        gains = guess.astype(np.float32) * self.legal
        counts = self.counts[..., None]
        pooling = (np.arange(self._spot.max() + 1)[:, None] == self._spot).astype(np.float32)
        surprise = self.sums - counts * gains
        pooled = np.tensordot(pooling, surprise, 1)
        gains += _trend(traits, pooling @ self.counts, pooled, _RIDGE)[self._spot]
        gains += _trend(traits, self.counts, self.sums - counts * gains, 10 * _RIDGE)
        gains += (self.sums - counts * gains) / (counts + _OWN_EVIDENCE)
        return np.where(self.legal, gains, -np.inf)


def _trend(traits: Array, counts: Array, sums: Array, ridge: float) -> Array:
    """A ridge regression on the traits for each row of counts, and its fitted values."""
    size = traits.shape[1]
    products = (traits[:, :, None] * traits[:, None, :]).reshape(len(traits), -1).astype(float)
    spread = (counts @ products).reshape(-1, size, size) + ridge * np.eye(size)
    fitted: Array = traits @ np.linalg.solve(spread, traits.T @ sums).astype(np.float32)
    return fitted
