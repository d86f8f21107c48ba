"""Who sits where in each evening, when there are more strategies than seats, or fewer."""

import numpy as np

from napoleon_sim.kernel import Array

_MOST_TABLES = 1000
_CANDIDATES = 400


def line_ups(entrants: int, seats: int) -> Array:
    """Give some line-ups, with shape (line-ups, seats), in which every pair meets about as often.

    Each is also played with 1, 2, 3 and so on added to every number, round the entrants, so all
    have every seat equally often. With too few entrants, some sit twice. Each line-up is the one
    that best evens out who has sat how far to the left of whom.
    """
    if entrants == seats:
        return np.arange(seats)[None]
    dice = np.random.default_rng(0)  # the schedule is no part of the luck
    orders = (np.resize(dice.permutation(entrants), seats) for _ in range(_CANDIDATES))
    candidates = np.array([dice.permutation(order) for order in orders])
    gaps = [(np.roll(candidates, -left, 1) - candidates) % entrants for left in range(1, seats)]
    meetings = np.eye(entrants, dtype=int)[np.array(gaps)].sum(axis=2)
    """The shape is (places to the left, candidates, gaps between two entrants' numbers)."""
    so_far, chosen = np.zeros_like(meetings[:, :1]), []
    for _ in range((entrants - 1) * max(_MOST_TABLES // entrants**2, 1)):
        after = (so_far + meetings)[..., 1:]
        best = (after.sum(axis=0).var(axis=1) + after.var(axis=2).mean(axis=0)).argmin()
        so_far += meetings[:, best, None]
        chosen.append(best)
    return candidates[chosen]
