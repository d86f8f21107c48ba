"""What each call has gained over a pass, by node and group, and the best estimate from that."""

from functools import partial
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.groups import Groups, groups_of, max_of_last_axis
from napoleon_sim.analysis.values.profiles import expected_stakes, parts_of, stake_unit
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import Sight, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.deviations import Shortcuts, add_turns, deviations
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.contracts import PASS

LARGEST_BATCH = 1 << 15
_RIDGE_PENALTY = 3.0
_RAREST_SPOT = 0.003
"""The share of deals that must reach a spot for its disagreements to split a group."""
_SHRINKAGE_TURNS = 600
"""With this many turns, a group's own average counts as much as the trend across groups."""


class Split(NamedTuple):
    """Finer groups, each of which is part of one of a ledger's own."""

    groups: Groups
    parents: Array
    """Each new group's old one, shape (new groups,)."""
    offsets: Array
    """What each call gains more than in the old group, shape (nodes, new groups, calls)."""

    def refined(self, values: Array) -> Array:
        """Turn values of shape (nodes, old groups, calls) into those of the new groups."""
        return np.asarray(values[:, self.parents] + self.offsets)


class Ledger:
    """Sums of each call's chips, from which its value is estimated for every node and group.

    `sums` has shape (nodes, groups, calls), and `counts` has the turns, shape (nodes, groups). A
    *spot* is all the nodes with one seat, one bid to beat and one sight of the widow. `spots` gives
    each node's, shape (nodes,).
    """

    def __init__(self, setup: Setup, groups: Groups) -> None:
        self.setup, self.groups = setup, groups
        self.group_of_key = groups.of_class.take(classes_of(setup.rules.pack).of_key)
        tree, calls = auction_tree(setup.rules, setup.players), len(setup.rules.calls)
        self.legal = tree.legal[:, None, :calls]
        self.counts = np.zeros((len(tree.points), len(groups.profiles)), np.float32)
        self.sums = np.zeros((*self.counts.shape, calls), np.float32)
        self._is_to_call = np.array([sight is not Sight.CHOOSING for sight, _ in tree.points])
        spots = [(sight, len(before), max(before, default=0)) for sight, before in tree.points]
        self.spots = np.unique(spots, axis=0, return_inverse=True)[1].reshape(-1)

    def add(
        self, table: Table, numbers: range, label: str, shortcuts: Shortcuts | None = None
    ) -> None:
        """Play these deals, with every call tried at every turn."""
        sums, counts = np.zeros(self.sums.shape, np.int64), np.zeros(self.counts.shape, np.int64)
        job = partial(deviations, table, numbers.start, shortcuts=shortcuts)
        batches = self.setup.runner.batches(job, range(len(numbers)), label, largest=LARGEST_BATCH)
        for _, turns in batches:
            add_turns(turns, self.group_of_key, sums, counts)
        self.sums += sums if table.parts_a_chip == 1 else sums / table.parts_a_chip
        self.counts += counts

    def shortcuts(self, regrets: Array) -> Shortcuts:
        """Find the calls that are seldom near the best. `regrets` has the shape of `sums`."""
        rules, players = self.setup.rules, self.setup.players
        is_near = regrets < stake_unit(rules) * max(players - 1, 2)
        counts = self.counts * self._is_to_call[:, None]
        near_turns = np.einsum("ng,ngc->cg", counts, is_near.astype(np.float32))
        chances = np.pad(parts_of(rules, self.groups.profiles).make_chances.T, ((1, 0), (0, 0)))
        return Shortcuts(
            self.group_of_key,
            near_turns >= _RAREST_SPOT * counts.sum(axis=0),
            np.rint(256 * chances).astype(np.int16),
        )

    def gains(self) -> Array:
        """Give each call's gain over a pass, shape (nodes, groups, calls); -inf if illegal."""
        gains = self.expected_chips()
        gains[..., PASS] = 0
        return gains

    def expected_chips(self) -> Array:
        """Give expected chips, shape (nodes, groups, calls); -inf where a call is illegal.

        A pass holds its own value, and a bid its gain over a pass.

        Few cells have turns enough to stand alone. So a first guess is corrected by a trend in the
        groups' profiles at all nodes with the same seat and bid to beat, then by the trend at the
        node itself, and last by as much of the cell's own surprise as its turns can vouch for.
        """
        regressors, counts = _regressors(self.groups.profiles), self.counts[..., None]
        gains = self._trend_by_spot(self.groups.profiles, self._slopes())[self.spots] * self.legal
        gains += regressors @ _ridge_slopes(
            regressors, self.counts, self.sums - counts * gains, 10 * _RIDGE_PENALTY
        )
        gains += (self.sums - counts * gains) / (counts + _SHRINKAGE_TURNS)
        return np.where(self.legal, gains, -np.inf)

    def split(self, most: int) -> Split:
        """Part the groups whose hands disagree most about the best call, until there are `most`.

        A hand's gain is its group's, moved along the trend by how its own profile differs.
        """
        old, slopes = self.groups, self._slopes()
        slopes[..., PASS] = 0
        weights = classes_of(self.setup.rules.pack).weights
        trend, turns = self._trend_by_spot(old.profiles, slopes), self._pooled(self.counts)
        gains = self._pooled(
            np.nan_to_num(self.gains(), neginf=-1e6) * (self.counts[..., None] + 1)
        )
        gains /= self._pooled(self.counts + 1)[..., None]
        common = np.flatnonzero(turns.sum(axis=1) > _RAREST_SPOT * turns[0].sum())
        regrets = self._class_regrets(slopes[common], (gains - trend)[common], gains[common])
        regrets *= weights
        regrets *= turns[common].sum(axis=1, keepdims=True)
        of_class, parents = _split_by_regret(old.of_class, regrets, most)
        groups = groups_of(self.setup.rules.pack, of_class, old.class_profiles)
        offsets = self._trend_by_spot(groups.profiles, slopes) - trend[:, parents]
        return Split(groups, parents, offsets[self.spots] * self.legal)

    def _class_regrets(self, slopes: Array, residuals: Array, gains: Array) -> Array:
        """Give what each class loses by making its group's best call; shape (spots, classes).

        `gains` has shape (spots, groups, calls), and `residuals` is its part that is off the trend.
        `slopes` has shape (spots, regressors, calls).
        """
        profiles, groups = self.groups.class_profiles, self.groups.of_class.astype(np.intp)
        guess, regressors = self._first_guess(profiles), _regressors(profiles)
        row_starts = np.arange(len(groups)) * guess.shape[1]
        regrets = np.empty((len(gains), len(groups)))
        for spot, best in enumerate(gains.argmax(axis=2)):
            own = regressors @ slopes[spot]
            own += guess
            own += residuals[spot].take(groups, 0)
            regrets[spot] = max_of_last_axis(own) - own.take(row_starts + best.take(groups))
        return regrets

    def after(self, split: Split) -> "Ledger":
        """Make a ledger for the new groups, each with its share of its parent's turns."""
        weights, ledger = (
            classes_of(self.setup.rules.pack).weights,
            Ledger(self.setup, split.groups),
        )
        sizes = np.bincount(split.groups.of_class, weights)
        shares = sizes / np.bincount(split.parents, sizes)[split.parents]
        ledger.counts[:] = self.counts[:, split.parents] * shares
        ledger.sums[:] = self.sums[:, split.parents] * shares[:, None]
        ledger.sums += ledger.counts[..., None] * split.offsets
        return ledger

    def _pooled(self, by_node: Array) -> Array:
        """Sum the first axis, which is of nodes, into one of spots."""
        pooling = (np.arange(self.spots.max() + 1)[:, None] == self.spots).astype(np.float32)
        return np.tensordot(pooling, by_node, 1)

    def _first_guess(self, profiles: Array) -> Array:
        """Value each call as if nobody could overcall it; shape (rows, calls)."""
        stakes = expected_stakes(self.setup.rules, profiles) * (self.setup.players - 1)
        return np.pad(stakes, ((0, 0), (1, 0))).astype(np.float32)

    def _slopes(self) -> Array:
        """Regress the first guess's errors on the profiles; shape (spots, regressors, calls)."""
        profiles = self.groups.profiles
        residuals = self.sums - self.counts[..., None] * self._first_guess(profiles) * self.legal
        return _ridge_slopes(
            _regressors(profiles),
            self._pooled(self.counts),
            self._pooled(residuals),
            _RIDGE_PENALTY,
        )

    def _trend_by_spot(self, profiles: Array, slopes: Array) -> Array:
        """Give the first guess as the regression corrects it; shape (spots, rows, calls)."""
        return np.asarray(self._first_guess(profiles) + _regressors(profiles) @ slopes)


def _regressors(profiles: Array) -> Array:
    """Give a constant, the profiles and their squares; shape (rows, regressors)."""
    return np.hstack([np.ones((len(profiles), 1)), profiles, profiles**2], dtype=np.float32)


def _ridge_slopes(regressors: Array, counts: Array, sums: Array, ridge: float) -> Array:
    """Fit a ridge regression for each node or spot; shape (rows, regressors, calls).

    `regressors` has shape (groups, regressors), `counts` has shape (rows, groups), and `sums` has
    shape (rows, groups, calls).
    """
    size = regressors.shape[1]
    products = (
        (regressors[:, :, None] * regressors[:, None, :]).reshape(len(regressors), -1).astype(float)
    )
    gram = (counts @ products).reshape(-1, size, size) + ridge * np.eye(size)
    return np.linalg.solve(gram, regressors.T @ sums).astype(np.float32)


def _split_by_regret(of_class: Array, regrets: Array, most: int) -> tuple[Array, Array]:
    """Move the classes that regret their group's call into new groups, up to `most` in all.

    It gives each class's new group, shape (classes,), and each group's parent, shape (groups,).
    `regrets` has shape (spots, classes), and is cleared where a class has moved.
    """
    of_class, classes = of_class.astype(np.intp), np.arange(len(of_class))
    parents = np.arange(of_class.max() + 1)
    for rounds_left in (3, 2, 1):
        lost = np.array([np.bincount(of_class, row) for row in regrets])
        spots = lost.argmax(axis=0).take(of_class)
        leaves = regrets[spots, classes] > 0
        gain = lost.max(axis=0) * (np.bincount(of_class, ~leaves) > 0)
        chosen = np.argsort(-gain, kind="stable")[: (most - len(parents)) // rounds_left]
        chosen = chosen[gain[chosen] > 0]
        new = np.zeros(len(parents), np.intp)
        new[chosen] = len(parents) + np.arange(len(chosen))
        moved = np.flatnonzero(leaves & (new.take(of_class) > 0))
        of_class[moved], regrets[spots[moved], moved] = new.take(of_class[moved]), 0
        parents = np.concatenate([parents, parents[chosen]])
    return of_class.astype(np.uint16), parents
