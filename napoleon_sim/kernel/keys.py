"""A hand's key: a number that fixes its class, from its ranks and which cards share a suit.

It takes arithmetic alone, and a table of the keys in use fits the second-level cache, where one of
all 2,598,960 hands doesn't.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeVar

from napoleon_sim.kernel.functions import make_compilable
from napoleon_sim.kernel.jit import inline
from napoleon_sim.kernel.simd import Vector
from napoleon_sim.kernel.turn import RANK_SHIFT, SUIT_BITS
from napoleon_sim.rules.cards import HAND_SIZE, RANKS, Cards, best_five, lowest, position
from napoleon_sim.rules.pack import FULL_SIZE

Number = TypeVar("Number", int, Vector)

_RANK_SETS = math.comb(len(RANKS) + HAND_SIZE, HAND_SIZE)
"""The ways to pick five ranks, with repeats. The joker is a rank, and a suit, by itself."""
KEYS = _RANK_SETS * math.factorial(HAND_SIZE)
# Where a division is exact, multiplying by these does it in 16 bits.
_THIRD = pow(3, -1, 1 << 16)
_FIFTH = pow(5, -1, 1 << 16)
_WORD = (1 << 16) - 1


def _rank_set(a: Number, b: Number, c: Number, d: Number, e: Number) -> Number:
    """Give the place of five ascending ranks in the combinatorial number system."""
    third = (c * (c + 1) * (c + 2) >> 1) * _THIRD
    fourth = (d * (d + 1) * (d + 2) * (d + 3) >> 3) * _THIRD
    fifth = (e * (e + 1) * (e + 2) * (e + 3) >> 3) * (e + 4) * (_THIRD * _FIFTH & _WORD)
    return a + (b * (b + 1) >> 1) + third + fourth + fifth & _WORD


def _suit_pattern(a: Any, b: Any, c: Any, d: Any, e: Any) -> Any:
    """Give one number whose digits say, for each card, which is the first card of its suit."""
    third = (c != a) * (20 + 20 * (c != b))
    fourth = (d != a) * (5 + (d != b) * (5 + 5 * (d != c)))
    fifth = (e != a) * (1 + (e != b) * (1 + (e != c) * (1 + (e != d))))
    return 60 * (b != a) + third + fourth + fifth


make_compilable(_rank_set)
make_compilable(_suit_pattern)


def key_of_cards(cards: Sequence[Vector]) -> Vector:
    """In vector code, give the key of five card bytes in ascending order."""
    pattern: Vector = _suit_pattern(*(card & SUIT_BITS for card in cards))
    return pattern.to(32) * _RANK_SETS + _rank_set(*((card >> RANK_SHIFT).to(16) for card in cards))


@inline
def hand_key(hand: Cards) -> int:
    """In a kernel, give the key of a mask of five cards."""
    a, hand = _take_lowest(hand)
    b, hand = _take_lowest(hand)
    c, hand = _take_lowest(hand)
    d, hand = _take_lowest(hand)
    e, hand = _take_lowest(hand)
    pattern: int = _suit_pattern(a & 3, b & 3, c & 3, d & 3, e & 3 if e < FULL_SIZE else -1)
    return pattern * _RANK_SETS + _rank_set(a >> 2, b >> 2, c >> 2, d >> 2, e >> 2)


def key_after_look(hand: Cards, widow: Cards) -> int:
    """In a kernel, give twice the key of the `best_five`, and one more if the widow is in them."""
    kept = best_five(hand | widow)
    return 2 * hand_key(kept) + (kept != hand)


make_compilable(key_after_look)


@inline
def _take_lowest(hand: Cards) -> tuple[int, Cards]:
    """Give the number of the lowest card's bit, and the other cards."""
    return position(lowest(hand)) & 63, hand & hand - 1
