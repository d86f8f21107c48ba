"""Helpers for your own player. A set of cards is a mask, with bit `4 * (rank - 2) + suit` for each.

Those that take masks also compile inside a player.
"""

from napoleon_sim.io.notation import parse_hand
from napoleon_sim.rules.cards import (
    ACES,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JOKER,
    SPADES,
    Cards,
    above,
    below,
    best_suit,
    count,
    either,
    highest,
    lowest,
    masters,
    names,
    nth,
    rank,
    suit_of,
)

__all__ = [
    "ACES",
    "CLUBS",
    "DIAMONDS",
    "HEARTS",
    "JOKER",
    "SPADES",
    "Cards",
    "above",
    "below",
    "best_suit",
    "count",
    "either",
    "highest",
    "lowest",
    "masters",
    "names",
    "nth",
    "parse_hand",
    "rank",
    "suit_of",
]
