"""Dealing: each deal's hands from its number, or from masks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.keys import key_of_cards, take_lowest
from napoleon_sim.kernel.engine.lanes import new_rows, padded
from napoleon_sim.kernel.engine.randomness import DEALING, vector_bits
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.simd.routines import WIDEST, vectorised
from napoleon_sim.kernel.simd.values import Rows, Vector, counting, largest, smallest, where
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import BARE_JOKER, RANK_SHIFT, SUIT_BITS
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, NAMING_CLUBS, RANKS, Cards
from napoleon_sim.rules.pack import FULL_SIZE

# A random fraction of 58 bits times the cards left has the pick in its top six bits, and the rest
# is the next fraction. A hand uses under 29 bits, so its bias is about one part in a billion.
_POINT = 58
_SORTING_NETWORK = ((0, 1), (3, 4), (2, 4), (2, 3), (1, 4), (0, 3), (0, 2), (1, 3), (1, 2))
_MASKS = np.array(
    [
        JOKER if card >= BARE_JOKER else (card & SUIT_BITS) << 4 * (card >> RANK_SHIFT)
        for card in range(256)
    ]
)
_CHUNK = 127 * WIDEST
"""Deals that go through the stages together: few enough to stay in the second-level cache."""


@dataclass(frozen=True)
class Deals:
    """In each array the last axis is the deal, and may run on past `count`."""

    count: int
    numbers: Array
    cards: Array
    """By seat and place in the hand, as `turn` describes them."""

    @cached_property
    def keys(self) -> Array:
        keys = new_rows(self.count, len(self.cards), dtype=np.uint32)
        _find_keys(self.cards, keys)
        return keys

    @property
    def hands(self) -> Array:
        """By seat, as masks."""
        hands: Array = masks_of(self.cards[..., : self.count]).sum(axis=1)
        return hands

    def some(self, which: Array) -> "Deals":
        return Deals(
            len(which), padded(self.numbers[which]), padded(self.cards.take(which, axis=2))
        )


def dealt(table: Table, numbers: Array) -> Deals:
    deals = Deals(len(numbers), padded(numbers), new_rows(len(numbers), table.players, HAND_SIZE))
    pack = table.rules.pack
    _deal(deals.cards, deals.numbers, table.seed, pack.size + pack.joker, pack.stripped)
    return deals


def laid_out(hands: Array, first: int = 0) -> Deals:
    """From masks, by seat and deal."""
    seats, count = hands.shape
    cards = new_rows(count, seats, HAND_SIZE)
    _split(np.ascontiguousarray(hands), cards)
    return Deals(count, padded(np.arange(first, first + count)), cards)


def chunks(first: int, count: int) -> Iterator[Array]:
    """These deal numbers in pieces. With none there is still a piece, so that a job compiles."""
    for start in range(first, first + max(count, 1), _CHUNK):
        yield np.arange(start, min(start + _CHUNK, first + count))


def masks_of(cards: Array) -> Array:
    return _MASKS.take(cards)


def plays_of(cards: Array) -> Array:
    """The same for cards by step, where a joker that opens keeps the suit that it names."""
    masks, named = masks_of(cards), (cards[:1] & SUIT_BITS).astype(np.int64) * NAMING_CLUBS
    masks[:1] = np.where(cards[:1] > BARE_JOKER, named, masks[:1])
    return masks


def bytes_of(masks: Array | Sequence[Cards]) -> Array:
    bit = np.bitwise_count(np.array(masks, np.int64) - 1)
    ranks = np.minimum(bit >> 2, len(RANKS)) << RANK_SHIFT
    return np.where(masks, ranks | (bit != FULL_SIZE) << (bit & 3), 0).astype(np.uint8)


@vectorised
def _deal_cards(
    cards: Rows, numbers: Rows, seed: Vector, size: Vector, stripped: Vector, players: Vector
) -> None:
    """Pick each card's place among those left, then step it over the earlier picks.

    This is a Lehmer code, which needs no pack to shuffle. It is decoded from the last seat back.
    """
    for later_seats in counting(players):
        seat = players - 1 - later_seats
        bits, picks = vector_bits(seed, numbers[()], DEALING + seat), []
        for place in range(HAND_SIZE):
            bits = (bits & (1 << _POINT) - 1) * (size - seat * HAND_SIZE - place & 63)
            picks.append((bits >> _POINT).to(8))
        for later in counting(later_seats):
            for place in range(HAND_SIZE):
                cards[seat + 1 + later, place] = _past(cards[seat + 1 + later, place], picks)
        for place, pick in enumerate(picks):
            cards[seat, place] = _past(pick, picks[:place])
    for seat in counting(players):
        hand = [cards[seat, place] + stripped for place in range(HAND_SIZE)]
        for low, high in _SORTING_NETWORK:
            hand[low], hand[high] = smallest(hand[low], hand[high]), largest(hand[low], hand[high])
        for place, bit in enumerate(hand):
            suit = where(bit & 2, where(bit & 1, 8, 4), where(bit & 1, 2, 1))
            cards[seat, place] = bit >> 2 << RANK_SHIFT | where(bit < FULL_SIZE, suit)


def _past(place: Vector, picks: list[Vector]) -> Vector:
    return reduce(lambda moved, taken: moved + (moved >= taken), reversed(picks), place)


@kernel
def _deal(cards: Array, numbers: Array, seed: int, size: int, stripped: int) -> None:
    _deal_cards(len(numbers), cards, numbers, seed, size, stripped, len(cards))


@vectorised
def _key_cards(cards: Rows, keys: Rows, players: Vector) -> None:
    for seat in counting(players):
        keys[seat] = key_of_cards([cards[seat, place] for place in range(HAND_SIZE)])


@kernel
def _find_keys(cards: Array, keys: Array) -> None:
    _key_cards(keys.shape[1], cards, keys, len(cards))


@kernel
def _split(hands: Array, cards: Array) -> None:
    for seat in range(len(hands)):
        for deal in range(hands.shape[1]):
            hand = hands[seat, deal]
            for place in range(HAND_SIZE):
                bit, hand = take_lowest(hand)
                cards[seat, place, deal] = bit >> 2 << RANK_SHIFT | (bit < FULL_SIZE) << (bit & 3)
