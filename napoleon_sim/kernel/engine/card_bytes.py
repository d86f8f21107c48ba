"""Between a card as a mask, which the rest of the package uses, and as the byte of `turn`."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.simd import Vector, largest, smallest, total, where
from napoleon_sim.kernel.turn import BARE_JOKER, RANK_SHIFT, SUIT_BITS
from napoleon_sim.rules.cards import JOKER, NAMING_CLUBS, RANKS
from napoleon_sim.rules.pack import FULL_SIZE

_SORTING_NETWORK = ((0, 1), (3, 4), (2, 4), (2, 3), (1, 4), (0, 3), (0, 2), (1, 3), (1, 2))
_MASKS = np.array(
    [
        JOKER if card >= BARE_JOKER else (card & SUIT_BITS) << 4 * (card >> RANK_SHIFT)
        for card in range(256)
    ]
)


def masks_of(cards: Array) -> Array:
    """Give the mask of each card byte, in an array of the same shape."""
    return _MASKS.take(cards)


def plays_of(cards: Array) -> Array:
    """Give the masks of card bytes whose first axis is the step. An opening joker names a suit."""
    masks, named = masks_of(cards), (cards[:1] & SUIT_BITS).astype(np.int64) * NAMING_CLUBS
    masks[:1] = np.where(cards[:1] > BARE_JOKER, named, masks[:1])
    return masks


def bytes_of(masks: ArrayLike) -> Array:
    """Give the byte of each mask of one card, or 0 for an empty one, in the same shape."""
    masks = np.asarray(masks, np.int64)
    bit = np.bitwise_count(masks - 1)
    ranks = np.minimum(bit >> 2, len(RANKS)) << RANK_SHIFT
    return np.where(masks, ranks | (bit != FULL_SIZE) << (bit & 3), 0).astype(np.uint8)


def card_of_bit(bit: Vector) -> Vector:
    """In vector code, give the byte of the card that has this bit of a mask. Bit 64 is no card."""
    suit = where(bit & 2, where(bit & 1, 8, 4), where(bit & 1, 2, 1))
    return bit >> 2 << RANK_SHIFT | where(bit < FULL_SIZE, suit)


def in_order(cards: Iterable[Vector]) -> list[Vector]:
    """In vector code, sort five cards from the lowest up."""
    hand = list(cards)
    for low, high in _SORTING_NETWORK:
        pair = hand[low], hand[high]
        hand[low], hand[high] = smallest(*pair), largest(*pair)
    return hand


def take_lowest(cards: Vector) -> tuple[Vector, Vector]:
    """In vector code, give the byte of a mask's lowest card, or 0, and a mask of the others."""
    return card_of_bit(cards.trailing_zeros().to(8)), cards & cards - 1


def mask_of_all(cards: Iterable[Vector]) -> Vector:
    """In vector code, give the mask of some different card bytes."""
    return total(map(mask_of, cards))


def mask_of(card: Vector) -> Vector:
    """In vector code, give the mask of a card byte."""
    return where(card < BARE_JOKER, card & SUIT_BITS, 1).to(64) << (card >> RANK_SHIFT << 2)
