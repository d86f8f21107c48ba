"""What a bidder sees of a hand. docs/strategies.md explains each column."""

from functools import cache

import numpy as np
import pandas as pd

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.cards import (
    ACE,
    ACES,
    CLUBS,
    DIAMONDS,
    HAND_SIZE,
    HEARTS,
    JACK,
    JOKER,
    KING,
    QUEEN,
    RANKS,
    SPADES,
    TEN,
)
from napoleon_sim.rules.pack import Pack

SMALL_TRUMP = 8
"""In the point count `strength`, a trump is worth its rank, but at least this."""
SIDE_PAIR = 2
"""The points that `strength` adds for two side cards of one suit."""
SIDE_POINTS = {ACE: 7, KING: 4, QUEEN: 3, JACK: 2, TEN: 1}
"""The points that `strength` gives for a side card of each rank."""


@cache
def features_of(pack: Pack) -> pd.DataFrame:
    """Give a row for each hand class.

    In a class's example, the best suit is spades, then hearts.
    """
    hands = classes_of(pack).hands
    trumps, side = ranks_of(hands & (SPADES | JOKER)), ranks_of(hands & ~(SPADES | JOKER))
    places = np.arange(HAND_SIZE, dtype=np.int8)[:, None]
    missing_above = ACE + pack.joker - trumps - places
    columns = {
        "trumps": (trumps > 0).sum(axis=0),
        "top_trumps": (missing_above == 0).sum(axis=0),
        # Each missing trump can beat only one of ours.
        "sure_tricks": (places + 1 - missing_above).max(axis=0).clip(min=0),
        "trump_high": trumps[0],
        "trump_second": trumps[1],
        "trump_third": trumps[2],
        "aces": np.bitwise_count(hands & ACES),
        "kings": np.bitwise_count(hands & ACES >> 4),
        "side_aces": np.bitwise_count(hands & ACES & ~SPADES),
        "side_kings": np.bitwise_count(hands & ACES >> 4 & ~SPADES),
        "side_high": side[0],
        "side_second": side[1],
        "suits": sum(hands & CLUBS << suit != 0 for suit in range(4)),
        "high_card": np.maximum(trumps[0], side[0]),
        "points": (trumps + side).sum(axis=0),
        "joker": hands >= JOKER,
        "strength": _strength(hands, trumps, side),
    }
    return pd.DataFrame({name: np.asarray(values, np.int64) for name, values in columns.items()})


def _strength(hands: Array, trumps: Array, side: Array) -> Array:
    side_points = np.array([SIDE_POINTS.get(rank, 0) for rank in range(ACE + 1)], np.int8)
    by_card = trumps.clip(min=SMALL_TRUMP) * (trumps > 0) + side_points.take(side)
    points: Array = by_card.sum(axis=0) + SIDE_PAIR * (np.bitwise_count(hands & HEARTS) >= 2)
    return points


def ranks_of(cards: Array) -> Array:
    """Give each mask's ranks from the highest down, with 0 for none; shape (5, masks)."""
    ranks = np.zeros((HAND_SIZE, len(cards)), np.int8)
    for place in range(HAND_SIZE):
        length = np.frexp(cards)[1]  # exact, as a mask has no more bits than a float
        ranks[place] = (length + 7 >> 2) * (length > 0)
        cards = cards & (np.int64(1) << length) - 1 >> 1
    return ranks


@cache
def count_terms(pack: Pack) -> pd.DataFrame:
    """Give a column for each term that a point count may use, with how many each class has."""
    hands, suits = classes_of(pack).hands, (SPADES, HEARTS, DIAMONDS, CLUBS)
    trumps, side = ranks_of(hands & (SPADES | JOKER)), ranks_of(hands & ~(SPADES | JOKER))
    by_suit = np.array([ranks_of(hands & suit) for suit in suits])
    is_last = np.roll(by_suit, -1, axis=1) == 0
    is_last[:, -1] = True
    kinds = {
        "trump": trumps,
        "top": trumps[:1],
        "second": trumps[1:2],
        "lower": trumps[1:],
        "later": trumps[2:],
        "side": side,
        "head": by_suit[1:, 0],
        "under": by_suit[1:, 1:],
        "lowest": by_suit * is_last,
        "higher": by_suit * ~is_last,
    }
    terms = {
        f"{kind} {letter}": (ranks.reshape(-1, len(hands)) == rank).sum(axis=0, dtype=np.int8)
        for kind, ranks in kinds.items()
        for rank, letter in enumerate(RANKS, start=2)
    }
    extras = {"joker": hands >= JOKER, "side pair": by_suit[1, 1] > 0, "two trumps": trumps[2] == 0}
    return pd.DataFrame(terms | extras, dtype=np.int8)
