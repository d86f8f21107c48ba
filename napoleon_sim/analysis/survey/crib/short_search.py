"""The search for a point count with few numbers, by small changes to one that is nearly right.

A count is an array of what each of its terms is worth. Every neighbour of the best so far is given
the thresholds that suit it best, all at once, and the one that then loses fewest chips is next.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.binning import sums_by_bin
from napoleon_sim.rules.contracts import PASS, Call

NEVER = 1000
"""This threshold is more points than any hand has, so its bid is never made."""
_MOST_POINTS = 20
"""What one card may be worth, so that five can be added up in the head."""
_PRICE_OF_A_NUMBER = 0.004
"""One more number to remember must cut the loss by this share."""
_NO_GAIN = 1e-7
"""A gain of fewer chips a deal than this is only the rounding of single precision."""


class Problem(NamedTuple):
    """All that the search needs in order to fit one count of a short crib."""

    terms: Array
    """How many of each term each hand has, shape (hands, terms)."""
    runs: Sequence[slice]
    """The terms of each kind of card, from the worst to the best. Each term is in one."""
    losses: Array
    """The chips a deal lost by each choice, shape (hands, spots, calls)."""
    bids: Sequence[Call]
    """The bids that go by this count, from the lowest up."""
    is_legal: Array
    """Whether each call may be made, shape (spots, calls)."""
    is_next_up: Array
    """Whether a bid would be the next one up from the bid to beat, shape (spots, calls)."""


def best_count(problem: Problem, start: Array, most_numbers: int) -> Array:
    """Improve a count, of shape (terms,), and pare it down to `most_numbers`, one at a time."""
    steps, count = _steps(problem), start
    [numbers] = numbers_in(start[None], problem.runs)
    for most in range(max(numbers, most_numbers), most_numbers - 1, -1):
        count = _improved(problem, steps, count, most)
    return count


def scores_of(problem: Problem, counts: Array) -> Array:
    """Give each count's loss, with a price on its numbers. `counts` has shape (counts, terms)."""
    numbers = numbers_in(counts, problem.runs)
    return np.asarray(best_needs(problem, counts)[0] * (1 + _PRICE_OF_A_NUMBER * numbers))


def _improved(problem: Problem, steps: Array, count: Array, most_numbers: int) -> Array:
    """Make the best small change to a count for as long as one helps."""
    least = np.inf
    while True:
        near = np.vstack([count + steps, *_with_a_number_fewer(count, problem.runs)])
        numbers = numbers_in(near, problem.runs)
        near = near[_is_in_order(near, problem.runs) & (numbers > 0) & (numbers <= most_numbers)]
        scores = scores_of(problem, near)
        if scores.min() >= least - _NO_GAIN:
            return count
        count, least = near[scores.argmin()], scores.min()


def _with_a_number_fewer(count: Array, runs: Sequence[slice]) -> Iterator[Array]:
    """Yield each count in which some ranks of equal worth join the ranks below them."""
    for run in runs:
        for lower, worth in itertools.pairwise(np.unique([0, *count[run]])):
            merged = count.copy()
            merged[run] = np.where(count[run] == worth, lower, count[run])
            yield merged


def numbers_in(counts: Array, runs: Sequence[slice]) -> Array:
    """Count what must be remembered of each count: ranks that are worth the same are one number."""
    is_new = [np.diff(counts[:, run], prepend=0) != 0 for run in runs]
    return np.asarray(np.hstack(is_new).sum(axis=1))


def _is_in_order(counts: Array, runs: Sequence[slice]) -> Array:
    """Say which of `counts`, shape (counts, terms), rise with rank and stay within bounds."""
    rising = [(np.diff(counts[:, run]) >= 0).all(axis=1) for run in runs]
    return np.asarray(np.all([*rising, *(counts >= 0).T, *(counts <= _MOST_POINTS).T], axis=0))


def _steps(problem: Problem) -> Array:
    """List the small changes, shape (steps, terms): none, or some ranks up or down a little."""
    size = problem.terms.shape[1]
    spans = [slice(problem.runs[:2][-1].stop)]  # the first two kinds have every card between them
    for run in problem.runs:
        spans += [
            slice(*ends) for ends in itertools.combinations(range(run.start, run.stop + 1), 2)
        ]
    marks = np.zeros((len(spans), size), np.int64)
    for mark, span in zip(marks, spans, strict=True):
        mark[span] = 1
    return np.unique(np.vstack([marks * change for change in (-1, 0, 1)]), axis=0)


def best_needs(problem: Problem, counts: Array) -> tuple[Array, dict[Call, Array]]:
    """Give each count's loss in chips a deal, shape (counts,), and the points that its bids need.

    A bid's needs have shape (counts, 2): usually, and then as the next bid up, which is no more.
    """
    losses = _by_points(problem, counts)
    points = np.arange(losses.shape[1])[:, None]
    needs = {bid: np.full((len(counts), 2), NEVER) for bid in problem.bids}
    is_bid = dict.fromkeys(problem.bids, np.zeros(losses.shape[:3], bool))

    def loss_by(bids: Sequence[Call]) -> Array:
        """Give the losses if the highest of these bids that fits is made."""
        lost = losses[..., PASS]
        for bid in bids:
            lost = np.where(is_bid[bid], losses[..., bid], lost)
        return lost

    for place, bid in [*enumerate(problem.bids)] * 2:
        is_legal, is_next_up = problem.is_legal[:, bid], problem.is_next_up[:, bid]
        is_outbid = np.any([is_bid[higher] for higher in problem.bids[place + 1 :]], axis=0)
        saved = (loss_by(problem.bids[:place]) - losses[..., bid]) * (is_legal & ~is_outbid)
        needs[bid] = _best_pair(saved @ ~is_next_up, saved @ is_next_up)
        is_bid[bid] = is_legal & (points >= needs[bid][:, None, is_next_up.astype(int)])
    return loss_by(problem.bids).sum(axis=(1, 2)), needs


def _by_points(problem: Problem, counts: Array) -> Array:
    """Add up the losses of the hands with equal points; shape (counts, points, spots, calls)."""
    points = (counts.astype(np.float32) @ problem.terms.T).astype(np.int32)
    sums = sums_by_bin(points, problem.losses.reshape(len(problem.terms), -1))
    return sums.reshape(len(counts), -1, *problem.losses.shape[1:])


def _best_pair(usual: Array, next_up: Array) -> Array:
    """Choose two thresholds, the second no higher, from savings of shape (counts, points).

    Of equal thresholds the highest is taken, so that a bid which gains nothing is never made.
    """
    # From never down to 0 points, what each threshold saves.
    usual, next_up = (
        np.pad(saved[:, ::-1] - _NO_GAIN / 100, ((0, 0), (1, 0))).cumsum(axis=1)
        for saved in (usual, next_up)
    )
    at_best_below = np.maximum.accumulate(next_up[:, ::-1], axis=1)[:, ::-1]
    first = (usual + at_best_below).argmax(axis=1)
    is_no_higher = np.arange(usual.shape[1]) >= first[:, None]
    steps_down = np.stack([first, np.where(is_no_higher, next_up, -np.inf).argmax(axis=1)], axis=1)
    return np.where(steps_down > 0, usual.shape[1] - 1 - steps_down, NEVER)
