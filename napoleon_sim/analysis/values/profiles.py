"""What each class of hand can do: its chances of making each bid, and of tricks in defence."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.smoothing import smoothed_chances
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.players import Player
from napoleon_sim.rules.contracts import MIN_PLAYERS, Contract, Rules
from napoleon_sim.rules.pack import Pack
from napoleon_sim.strategies.bidders.declaring import times_made
from napoleon_sim.strategies.bidders.features import features_of

USUAL_DEALS = 1_500_000
"""The deals that profile the hands of a full pack well enough for a solve."""
_MOST_DEALS = 24_000_000
_FULL_CLASSES = 134_459
"""The classes of hand in a full pack."""
_DEFENSIVE_TRICKS = (1, 2, 3)
_HEAD_TO_HEAD_FEATURES = ["trumps", "trump_high", "side_high", "side_second", "suits", "points"]
"""Chances are against random hands. A lone opponent's call says so much more that hands with
equal chances may differ, so with two players these features count too."""


class ProfileParts(NamedTuple):
    """The columns of an array of profiles. Each part has shape (rows, its own columns)."""

    make_chances: Array
    features: Array
    defence_chances: Array


def parts_of(rules: Rules, profiles: Array) -> ProfileParts:
    """Cut profiles of shape (rows, columns) into their three sorts of column."""
    return ProfileParts(*np.hsplit(profiles, [len(rules.ladder), -len(_DEFENSIVE_TRICKS)]))


def profiles_of(setup: Setup, player: Player, most: int) -> Array:
    """Profile each class of hand on at most `most` deals; shape (classes, columns).

    The columns are the chance of making each contract, some features from 0 to 1, and the chances
    of taking at least one, two and three tricks in defence.
    """
    rules = setup.rules
    # A seat that has peeped bids on the five cards that it would keep.
    undrawn = [replace(bid, draw=0) for bid in rules.ladder if rules.peep and bid.draw == 1]
    plays = {bid.play for bid in rules.ladder}
    bids = [*rules.ladder, *(bid for bid in undrawn if bid.play not in plays)]
    made = [made_by_class(setup, player, bid, most)[0] for bid in bids]
    usual, numbers = rules.contract(rules.parse_bid(None)), _deal_numbers(rules.pack, most)
    defending = setup.tricks_by_class(player, usual, numbers, declarer=setup.dealt_in - 1)
    made += [defending[:, tricks:].sum(axis=1) for tricks in _DEFENSIVE_TRICKS]
    # Every count is of the same deals, so each class was met equally often in all.
    chances = smoothed_chances(rules.pack, np.array(made).T, defending.sum(axis=1), setup.seed)
    columns = _HEAD_TO_HEAD_FEATURES if setup.dealt_in == MIN_PLAYERS else []
    features = features_of(rules.pack)[columns].to_numpy(np.float32)
    features = (features - features.min(axis=0)) / np.ptp(features, axis=0).clip(min=1)
    make_chances, defence_chances = np.hsplit(chances, [len(bids)])
    return np.hstack([make_chances, features, defence_chances])


def made_by_class(setup: Setup, player: Player, bid: Contract, most: int) -> tuple[Array, Array]:
    """Count how often each class made `bid` against random hands, and how often it tried.

    Both counts have shape (classes,).
    """
    counts = setup.tricks_by_class(player, bid, _deal_numbers(setup.rules.pack, most))
    return times_made(bid, counts), counts.sum(axis=1)


def expected_stakes(rules: Rules, profiles: Array) -> Array:
    """Give what each contract wins from each other seat on average; shape (rows, contracts)."""
    wins, losses = np.array([(bid.win, bid.lose) for bid in rules.ladder]).T
    stakes: Array = parts_of(rules, profiles).make_chances * (wins + losses) - losses
    return stakes


def stake_unit(rules: Rules) -> float:
    """Say how high the stakes are, where the standard ones are 1."""
    return max(1.0, float(np.median([bid.lose for bid in rules.ladder]))) / 3


def _deal_numbers(pack: Pack, most: int) -> range:
    """Give the deals to profile on. A smaller pack gets fewer, but never under a fifth."""
    share = len(classes_of(pack).hands) / _FULL_CLASSES
    deals = math.ceil(min(most, _MOST_DEALS) * min(max(share, 1 / 5), 1))
    return range(Block.SIZING_UP_HANDS, Block.SIZING_UP_HANDS + deals)
