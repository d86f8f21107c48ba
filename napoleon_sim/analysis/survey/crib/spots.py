"""What the crib is fitted to: the cost of each call, by bid to beat and sight of the widow."""

from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.chart import hand_kinds
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.call_values import CallValues
from napoleon_sim.analysis.values.groups import max_of_last_axis
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import Sight, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.contracts import PASS, Call

_FEWEST_TURNS = 0.01
"""Each seat and bid to beat weighs at least so many turns a deal, as people often pass."""
_BLUNDER_WEIGHT = 0.3
"""A mistake of c chips weighs c + this * c * c, so that rare blunders aren't traded away."""


class Spot(NamedTuple):
    """All the turns with one bid to beat and one sight of the widow."""

    to_beat: Call
    sight: Sight
    legal: list[Call]
    turns: float
    """How many such turns a deal is taken to have."""
    costs: Array
    """The chips that each call gives up against the best one, shape (groups, calls)."""
    losses: Array
    """How much each call's mistakes weigh in a deal, shape (groups, calls)."""
    stress: Array
    """What each kind of hand's losses are multiplied by, shape (kinds,)."""


class Hands(NamedTuple):
    """Classes of hand that stand for the whole pack. Each array has shape (hands,)."""

    classes: Array
    groups: Array
    kinds: Array
    shares: Array
    """The share of all hands dealt that each stands for."""


def spots_of(setup: Setup, values: CallValues) -> list[Spot]:
    """List every spot at which there is a choice, starting with a blind one with no bid to beat."""
    rules, tree = setup.rules, auction_tree(setup.rules, setup.players)
    turns = values.turns + 1e-9
    weights = turns * np.maximum(_FEWEST_TURNS / np.bincount(values.spots, turns), 1)[values.spots]
    places = [(sight, max(before, default=PASS)) for sight, before in tree.points]
    spots, unstressed = [], np.ones(len(hand_kinds(rules.pack)[1]))
    for sight, to_beat in sorted(set(places)):
        bids = rules.legal_calls([to_beat])[1:]
        if sight is Sight.OF_USE:  # the count is then of five cards that only a draw can give
            bids = [bid for bid in bids if rules.contract(bid).draw]
        if bids:
            nodes = [node for node, place in enumerate(places) if place == (sight, to_beat)]
            chips = values.chips[nodes]
            costs = np.where(np.isinf(chips), 0, max_of_last_axis(chips)[..., None] - chips)
            mean = np.tensordot(turns[nodes] / turns[nodes].sum(), costs, 1)
            losses = np.tensordot(weights[nodes], costs * (1 + _BLUNDER_WEIGHT * costs), 1)
            total = float(weights[nodes].sum())
            spots.append(Spot(to_beat, sight, [PASS, *bids], total, mean, losses, unstressed))
    return spots


def every_hand(setup: Setup, values: CallValues) -> Hands:
    weights = (setup.table([]).model or classes_of(setup.rules.pack)).weights
    kinds, _ = hand_kinds(setup.rules.pack)
    return Hands(np.arange(len(weights)), values.of_class, kinds, weights / weights.sum())


def sample_of(hands: Hands, size: int, seed: int) -> Hands:
    """Draw about `size` of the hands. Small groups, where the high bids are, get extra draws."""
    wanted = hands.shares / np.sqrt(np.bincount(hands.groups, hands.shares)[hands.groups])
    chances = (wanted * (size / wanted.sum())).clip(max=1)
    drawn = np.flatnonzero(np.random.default_rng(seed).random(len(chances), np.float32) < chances)
    sample = Hands(*(column[drawn] for column in hands))
    return sample._replace(shares=sample.shares / chances[drawn])
