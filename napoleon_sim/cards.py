"""Helpers for your own player. A set of cards is a mask, with bit `4 * (rank - 2) + suit` for each.

Those that take masks also compile inside a player.
"""

from functools import lru_cache

from napoleon_sim.errors import NapError
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.rules.cards import (
    ACES,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JOKER,
    SPADES,
    Cards,
    CardsLike,
    above,
    bare,
    below,
    best_suit,
    count,
    either,
    highest,
    lowest,
    masters,
    name,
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


def parse_hand(text: CardsLike) -> Cards:
    """The mask of the cards that are named, whether they are a whole hand or just one card."""
    return _remembered(text) if isinstance(text, str) else _mask_of(text)


def _mask_of(text: CardsLike) -> Cards:
    mask = 0
    for card in map(bare, parse_cards(text)):
        if mask & card:
            raise NapError(f"{name(card)} is in the hand twice: give different cards.")
        mask |= card
    return mask


_remembered = lru_cache(maxsize=1024)(_mask_of)
"""A player may parse a card at every turn."""
