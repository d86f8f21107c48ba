"""Groups of hands that can do much the same, and so share one value for each call."""

import heapq
from functools import reduce
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.profiles import (
    expected_stakes,
    parts_of,
    profiles_of,
    stake_unit,
)
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.players import Player
from napoleon_sim.rules.pack import Pack
from napoleon_sim.strategies.bidders.solved_file import WHOLE

_HOPELESS = -3
"""A contract that loses more than this to each seat is never bid, so its chance doesn't matter."""
_FEATURE_WEIGHT = 0.5
"""How much a feature counts when hands are grouped, where a usual bid's chance counts 6."""
_RAREST_MIX = 0.02
"""A smaller chance is the fading trace of an early round, and not part of a mixed strategy."""


class Groups(NamedTuple):
    """A sorting of the classes of hand into groups. `profiles_of` gives a profile's columns."""

    of_class: Array
    """Each class's group, shape (classes,)."""
    class_profiles: Array
    """Each class's own profile, shape (classes, columns)."""
    profiles: Array
    """Each group's average profile, shape (groups, columns)."""


def group_hands(setup: Setup, player: Player, deals: int, most: int) -> Groups:
    """Profile the hands on at most `deals` deals, and sort them into at most `most` groups."""
    return group_profiles(setup, profiles_of(setup, player, deals), most)


def group_profiles(setup: Setup, class_profiles: Array, most: int) -> Groups:
    """Make at most `most` groups, by halving the one whose hands differ most, again and again.

    `class_profiles` has shape (classes, columns).
    """
    rules = setup.rules
    weights, parts = classes_of(rules.pack).weights, parts_of(rules, class_profiles)
    stakes = expected_stakes(rules, class_profiles) / stake_unit(rules)
    # Defence counts for most with no partners, or with an overcalled bid to play for.
    defence_weight = min(3, 3 / (setup.dealt_in - 1) ** 1.5 * (4 if rules.every_bidder else 1))
    points = np.hstack(
        [
            stakes.clip(min=_HOPELESS),
            parts.features * defence_weight / 3 * _FEATURE_WEIGHT,
            parts.defence_chances * defence_weight,
        ]
    )

    points = np.ascontiguousarray(points)

    def entry(members: Array) -> tuple[float, int, Array, Array]:
        """Make a group's entry in the heap, which ends with a mask of its upper half."""
        own, weight = points.take(members, 0), weights.take(members)
        own -= weight @ own / weight.sum()
        scatter = weight @ own**2
        return -scatter.sum(), members[0], members, own[:, scatter.argmax()] > 0

    heap = [entry(np.arange(len(points)))]
    while len(heap) < most and heap[0][0] < -1e-6:
        _, _, members, is_upper = heapq.heappop(heap)
        for half in (members.compress(is_upper), members.compress(~is_upper)):
            heapq.heappush(heap, entry(half))
    ordered = sorted(
        (members for _, _, members, _ in heap), key=lambda own: points.take(own, 0).mean()
    )
    of_class = np.zeros(len(points), np.uint16)
    for group, members in enumerate(ordered):
        of_class[members] = group
    return groups_of(rules.pack, of_class, class_profiles)


def groups_of(pack: Pack, of_class: Array, class_profiles: Array) -> Groups:
    """Make the groups that `of_class` names, each with the average profile of its hands."""
    weights = classes_of(pack).weights
    sums = [np.bincount(of_class, weights * column) for column in class_profiles.T]
    return Groups(
        of_class, class_profiles, np.array(sums).T / np.bincount(of_class, weights)[:, None]
    )


def whole_shares(chances: Array, rarest: float = _RAREST_MIX) -> Array:
    """Round each call's chance to bytes that add up to `WHOLE`; shape (nodes, groups, calls)."""
    running = np.moveaxis(chances * (chances >= rarest), 2, 0).copy()
    for call in range(1, len(running)):  # much faster than `cumsum` along so short an axis
        running[call] += running[call - 1]
    marks = np.rint(running * (WHOLE / running[-1])).astype(np.uint8)
    return np.stack([marks[0], *(marks[1:] - marks[:-1])], axis=2)


def max_of_last_axis(values: Array) -> Array:
    """Give the maximum along the last axis. For a short one, this is many times numpy's speed."""
    return np.asarray(reduce(np.maximum, np.moveaxis(values, -1, 0)))
