"""Hand classes: hands that differ only in the names of their suits are bid alike."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel.core.jit import inline, kernel
from napoleon_sim.kernel.core.lanes import Array
from napoleon_sim.rules.cards import (
    CLUBS,
    HAND_SIZE,
    RANKS,
    Cards,
    count,
    each,
    lowest,
    position,
    suit_strength,
)
from napoleon_sim.rules.pack import Pack

_RANK_SETS = math.comb(len(RANKS) + HAND_SIZE - 1, HAND_SIZE)
KEYS = _RANK_SETS * math.factorial(HAND_SIZE)


class Classes(NamedTuple):
    """The classes of one pack: 134,459 of the full one."""

    hands: Array
    """A hand of each class, with its suits from best to worst as spades to clubs."""
    weights: Array
    """How many hands each class has."""
    of_key: Array
    """The class for each `hand_key`."""


@cache
def classes_of(pack: Pack) -> Classes:
    hands = all_hands(pack.cards)
    examples, weights = np.zeros(KEYS, np.int64), np.zeros(KEYS, np.int64)
    of_key = np.full(KEYS, -1, np.int32)
    found = _classify(hands, keys_of(hands), examples, weights, of_key)
    return Classes(examples[:found].copy(), weights[:found].copy(), of_key.clip(min=0))


def all_hands(cards: Cards, held: Cards = 0) -> Array:
    """Every hand that can be made by adding some of `cards` to `held`."""
    singles = list(each(cards))[::-1]
    hands = np.array([held], np.int64)
    for size in range(HAND_SIZE - count(held)):
        # Sets are in ascending order, so those that lie wholly below a card come first.
        parts = [hands[: math.comb(lower, size)] | card for lower, card in enumerate(singles)]
        hands = np.concatenate([hands[:0], *parts])
    return hands


def keys_of(hands: Array) -> Array:
    keys = np.empty(len(hands), np.uint32)
    fill_keys(hands, keys)
    return keys


@kernel
def fill_keys(hands: Array, keys: Array) -> None:
    for index in range(len(hands)):
        keys[index] = hand_key(hands[index])


@inline
def hand_key(hand: Cards) -> int:
    """A number that fixes the hand's class: its five ranks, and which cards share a suit.

    It takes arithmetic alone, so it vectorises, and a table of the keys in use fits the
    second-level cache, where one of all 2,598,960 hands doesn't.
    """
    a, hand = _take_lowest(hand)
    b, hand = _take_lowest(hand)
    c, hand = _take_lowest(hand)
    d, hand = _take_lowest(hand)
    e, hand = _take_lowest(hand)
    return _suit_pattern(a & 3, b & 3, c & 3, d & 3, e & 3) * _RANK_SETS + _rank_set(
        a >> 2, b >> 2, c >> 2, d >> 2, e >> 2
    )


@inline
def _take_lowest(hand: Cards) -> tuple[int, Cards]:
    return position(lowest(hand)) & 63, hand & hand - 1


@inline
def _rank_set(a: int, b: int, c: int, d: int, e: int) -> int:
    """The place of five ascending ranks in the combinatorial number system."""
    third = c * (c + 1) * (c + 2)
    fourth = d * (d + 1) * (d + 2) * (d + 3)
    fifth = e * (e + 1) * (e + 2) * (e + 3) * (e + 4)
    # The sum divides by 120 exactly, so a multiplication and a shift can do it.
    return a + (b * (b + 1) >> 1) + ((20 * third + 5 * fourth + fifth) * 139_811 >> 24)


@inline
def _suit_pattern(a: int, b: int, c: int, d: int, e: int) -> int:
    """For each card, the first one of its suit, as the digits of one number."""
    second = 0 if b == a else 60
    third = 0 if c == a else 20 if c == b else 40
    fourth = 0 if d == a else 5 if d == b else 10 if d == c else 15
    fifth = 0 if e == a else 1 if e == b else 2 if e == c else 3 if e == d else 4
    return second + third + fourth + fifth


@inline
def _with_suits_in_order(hand: Cards) -> Cards:
    ordered = 0
    for suit in range(4):
        weaker = 0
        for other in range(4):
            weaker += suit_strength(hand, other) < suit_strength(hand, suit)
        ordered |= (hand >> suit & CLUBS) << weaker
    return ordered


@kernel
def _classify(hands: Array, keys: Array, examples: Array, weights: Array, of_key: Array) -> int:
    found = 0
    for index in range(len(hands)):
        key = keys[index]
        if of_key[key] < 0:
            example = _with_suits_in_order(hands[index])
            its_key = hand_key(example)
            if of_key[its_key] < 0:
                of_key[its_key], examples[found] = found, example
                found += 1
            of_key[key] = of_key[its_key]
        weights[of_key[key]] += 1
    return found
