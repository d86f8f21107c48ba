"""What each hand can do, and groups of hands that can do much the same."""

import heapq
import math
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.smoothing import smoothed_chances
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.players import Player
from napoleon_sim.rules.contracts import MIN_PLAYERS, Rules
from napoleon_sim.rules.pack import Pack
from napoleon_sim.strategies.bidders.declaring import times_made
from napoleon_sim.strategies.bidders.features import features_of

_DEFENSIVE_TRICKS = (1, 2, 3)
USUAL_DEALS, _MOST_DEALS = 1_500_000, 24_000_000
"""A smaller pack has fewer classes, and so needs fewer deals, but never under a fifth of them."""
_FULL_CLASSES = 134_459
_LOOKS, _LOOKS_MATTER = ["trumps", "trump_high", "side_high", "side_second", "suits", "points"], 0.5
"""Chances are against random hands. A lone opponent's call says so much more that hands with
equal ones may differ, so with two players these count too."""
_HOPELESS = -3
"""A contract that loses more than this to each seat is never bid, so its chance doesn't matter."""


class Groups(NamedTuple):
    of_class: Array
    chances: Array
    """Each group's average prospects."""


def sizing_up_deals(pack: Pack, most: int) -> range:
    share = len(classes_of(pack).hands) / _FULL_CLASSES
    deals = math.ceil(min(most, _MOST_DEALS) * min(max(share, 1 / 5), 1))
    return range(Block.SIZING_UP_HANDS, Block.SIZING_UP_HANDS + deals)


def prospects_of(setup: Setup, player: Player, most: int) -> Array:
    """By hand class: the chance of making each contract, its looks, and its chances in defence."""
    rules, numbers = setup.rules, sizing_up_deals(setup.rules.pack, most)
    unlike = {(bid.target, bid.trumps): bid for bid in rules.ladder}
    played = {kind: setup.tricks_by_class(player, bid, numbers) for kind, bid in unlike.items()}
    made = [times_made(bid, played[bid.target, bid.trumps]) for bid in rules.ladder]
    usual = rules.contract(rules.parse_bid(None))
    defending = setup.tricks_by_class(player, usual, numbers, declarer=setup.players - 1)
    made += [defending[:, tricks:].sum(axis=1) for tricks in _DEFENSIVE_TRICKS]
    # Every count is of the same deals, so each class was met equally often in all.
    chances = smoothed_chances(rules.pack, np.array(made).T, defending.sum(axis=1), setup.seed)
    looks = features_of(rules.pack)[_LOOKS if setup.players == MIN_PLAYERS else []].to_numpy(
        np.float32
    )
    looks = (looks - looks.min(axis=0)) / np.ptp(looks, axis=0).clip(min=1)
    return np.hstack([chances[:, : len(rules.ladder)], looks, chances[:, len(rules.ladder) :]])


def stakes_of(rules: Rules, prospects: Array) -> Array:
    """What each contract would win from each other seat, on average."""
    wins, losses = np.array([(bid.win, bid.lose) for bid in rules.ladder]).T
    stakes: Array = prospects[:, : len(wins)] * (wins + losses) - losses
    return stakes


def stake_unit(rules: Rules) -> float:
    """How high the stakes are, where the standard ones are 1."""
    return max(1.0, float(np.median([bid.lose for bid in rules.ladder]))) / 3


def group_hands(setup: Setup, prospects: Array, most: int) -> Groups:
    """Keep halving the group whose hands differ most in what they are worth."""
    rules = setup.rules
    weights, stakes = classes_of(rules.pack).weights, stakes_of(rules, prospects)
    unit = stake_unit(rules)
    # Defence counts for most with no partners, or with an overcalled bid to play for.
    matters = min(3, 3 / (setup.players - 1) ** 1.5 * (4 if rules.every_bidder else 1))
    defence = prospects[:, -len(_DEFENSIVE_TRICKS) :] * matters
    looks = prospects[:, len(rules.ladder) : -len(_DEFENSIVE_TRICKS)] * matters / 3 * _LOOKS_MATTER
    points = np.hstack([(stakes / unit).clip(min=_HOPELESS), looks, defence])

    def entry(members: Array) -> tuple[float, int, Array, Array]:
        own, weight = points[members], weights[members]
        own = own - weight @ own / weight.sum()
        scatter = weight @ own**2
        return -scatter.sum(), members[0], members, own[:, scatter.argmax()] > 0

    heap = [entry(np.arange(len(points)))]
    while len(heap) < most and heap[0][0] < -1e-6:
        _, _, members, is_upper = heapq.heappop(heap)
        for half in (members[is_upper], members[~is_upper]):
            heapq.heappush(heap, entry(half))
    parts = sorted((members for _, _, members, _ in heap), key=lambda part: points[part].mean())
    of_class = np.zeros(len(points), np.uint16)
    for group, members in enumerate(parts):
        of_class[members] = group
    return groups_of(of_class, prospects, weights)


def groups_of(of_class: Array, prospects: Array, weights: Array) -> Groups:
    sums = [np.bincount(of_class, weights * column) for column in prospects.T]
    return Groups(of_class, np.array(sums).T / np.bincount(of_class, weights)[:, None])
