"""What the crib is fitted to: the cost of each call, by place at the table and bid to beat."""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.call_values import CallValues
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.contracts import PASS, Call
from napoleon_sim.rules.pack import Pack

_ILLEGAL = -(10**6)
"""The chips for an illegal call. They stand for minus infinity, which can't be averaged."""


class Spot(NamedTuple):
    """All the turns with one place at the table and one bid to beat."""

    to_beat: Call
    legal: list[Call]
    turns: float
    """How many such turns a deal has."""
    costs: Array
    """The chips that each call gives up against the best one, shape (groups, calls)."""


class Hands(NamedTuple):
    """Classes of hand that stand for the whole pack. Each array has shape (hands,)."""

    classes: Array
    groups: Array
    shares: Array
    """The share of all hands dealt that each stands for."""


def spots_of(setup: Setup, values: CallValues) -> list[Spot]:
    """List every spot at which there is a choice, starting with that of the first to speak."""
    rules, auctions = setup.rules, list(auction_tree(setup.rules, setup.players).nodes)
    spots = []
    places = ([1], range(2, setup.players), [setup.players])  # first, in between, and the dealer
    for seats, to_beat in itertools.product(places, range(len(rules.calls))):
        legal = rules.legal_calls([to_beat])
        nodes = [
            node
            for node, before in enumerate(auctions)
            if len(before) + 1 in seats and max(before, default=PASS) == to_beat
        ]
        if nodes and len(legal) > 1:
            turns = values.turns[nodes] + 1e-9
            by_node = np.nan_to_num(values.chips[nodes], neginf=_ILLEGAL)
            chips = np.tensordot(turns / turns.sum(), by_node, 1)
            costs = (chips.max(axis=1, keepdims=True) - chips).astype(np.float32)
            spots.append(Spot(to_beat, legal, float(turns.sum()), costs))
    return spots


def every_hand(pack: Pack, values: CallValues) -> Hands:
    weights = classes_of(pack).weights
    return Hands(np.arange(len(weights)), values.of_class, weights / weights.sum())


def sample_of(hands: Hands, size: int, seed: int) -> Hands:
    """Draw about `size` of the hands. Small groups, where the high bids are, get extra draws."""
    wanted = hands.shares / np.sqrt(np.bincount(hands.groups, hands.shares)[hands.groups])
    chances = (wanted * (size / wanted.sum())).clip(max=1)
    drawn = np.flatnonzero(np.random.default_rng(seed).random(len(chances), np.float32) < chances)
    return Hands(hands.classes[drawn], hands.groups[drawn], hands.shares[drawn] / chances[drawn])


def calls_made(needs: Mapping[Call, int], points: Mapping[Call, Array], hands: int) -> Array:
    """Give each hand's highest bid for which it has the points, or a pass; shape (hands,)."""
    calls = np.zeros(hands, np.intp)
    for call in sorted(needs):
        calls[points[call] >= needs[call]] = call
    return calls
