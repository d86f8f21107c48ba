"""Renaming the suits of each deal, so that one seat's best suit is spades and its worst is clubs.

Players break ties by suit. One hand is renamed before it is analysed, and a kind of hand is renamed
here, deal by deal, so that its figures are the mean of its single hands'.
"""

from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.rules.cards import CLUBS, JOKER, NAMING_CLUBS, SUITS, Cards

_CLUBS = CLUBS | NAMING_CLUBS
_SUIT_NUMBERS = np.arange(len(SUITS))[:, None]


class Renaming(NamedTuple):
    places: Array
    """The suit that each suit becomes, shape (suits, deals)."""

    @classmethod
    def by_strength(cls, hands: Array, lead: Cards) -> "Renaming":
        """Order the suits of `hands`, shape (deals,). Of suits held alike, the lead's is better."""
        held = hands >> _SUIT_NUMBERS & CLUBS
        is_led = lead >> _SUIT_NUMBERS & _CLUBS != 0
        length = np.bitwise_count(held).astype(np.int64)
        strength = length << 56 | held << 3 | is_led << 2 | _SUIT_NUMBERS
        return cls((strength[:, None] > strength).sum(axis=1, dtype=np.int8))

    def of(self, cards: Array | Cards) -> Array:
        """Rename masks whose last axis is the deals, or one mask for every deal."""
        moved = (
            np.int64(cards >> suit & _CLUBS) << place for suit, place in enumerate(self.places)
        )
        return np.asarray(sum(moved) | cards & JOKER)

    @property
    def undone(self) -> "Renaming":
        return Renaming(self.places.argsort(axis=0))
