"""What each class of hand can do: its chances of making each bid, and of tricks in defence."""

import math
from collections.abc import Sequence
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


class Event(NamedTuple):
    """What a column of a profile is the chance of."""

    contract: Contract
    """As it is played, with neither a name nor stakes."""
    tricks_against: int = 0
    """At least so many tricks are taken in defence. With 0, the hand itself makes the contract."""


def events_of(rules: Rules) -> list[Event]:
    """List what a profile has the chances of: each contract, and last the tricks in defence."""
    bids, usual = [*map(_as_played, rules.ladder)], rules.contract(rules.parse_bid(None))
    # A seat that has peeped bids on the five cards that it would keep.
    undrawn = [replace(bid, draw=0) for bid in bids if rules.peep and bid.draw == 1]
    making = [*bids, *(bid for bid in undrawn if bid not in bids)]
    return [*map(Event, making), *(Event(_as_played(usual), own) for own in _DEFENSIVE_TRICKS)]


def _as_played(bid: Contract) -> Contract:
    return replace(bid, name="", win=1, lose=1, only_over=None, is_final=False)


def profiles_of(setup: Setup, player: Player, most: int) -> Array:
    """Profile each class of hand on at most `most` deals; shape (classes, columns)."""
    events = events_of(setup.rules)
    return profiles_from(setup, chances_of(setup, player, events, most))


def profiles_from(setup: Setup, chances: Array) -> Array:
    """Make profiles from the chances of `events_of` the rules, with shape (classes, events).

    The columns are the chance of making each contract, some features from 0 to 1, and the chances
    of taking at least one, two and three tricks in defence.
    """
    columns = _HEAD_TO_HEAD_FEATURES if setup.dealt_in == MIN_PLAYERS else []
    features = features_of(setup.rules.pack)[columns].to_numpy(np.float32)
    features = (features - features.min(axis=0)) / np.ptp(features, axis=0).clip(min=1)
    make_chances, defence_chances = np.hsplit(chances, [-len(_DEFENSIVE_TRICKS)])
    return np.hstack([make_chances, features, defence_chances])


def chances_of(setup: Setup, player: Player, events: Sequence[Event], most: int) -> Array:
    """Estimate the events' chances from at most `most` deals; shape (classes, events)."""
    hits, numbers = [], _deal_numbers(setup.rules.pack, most)
    for bid, against in events:
        counts = setup.tricks_by_class(player, bid, numbers, setup.dealt_in - 1 if against else 0)
        hits.append(counts[:, against:].sum(axis=1) if against else times_made(bid, counts))
    # Every count is of the same deals, so each class was met equally often in all.
    return smoothed_chances(setup.rules.pack, np.array(hits).T, counts.sum(axis=1), setup.seed)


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
