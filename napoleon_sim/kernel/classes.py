"""Hand classes: hands that differ only in the names of their suits are bid alike."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jit import inline, kernel
from napoleon_sim.kernel.keys import KEYS, hand_key
from napoleon_sim.rules.cards import (
    CLUBS,
    HAND_SIZE,
    JOKER,
    Cards,
    best_suit,
    count,
    each,
    suit_strength,
)
from napoleon_sim.rules.pack import Pack


class Classes(NamedTuple):
    """The classes of one pack. The full one has 134,459."""

    hands: Array
    """A hand of each class, with its suits from best to worst as spades to clubs."""
    weights: Array
    """How many hands each class has, with shape (classes,)."""
    of_key: Array
    """The class of each key, with shape (keys,)."""

    def of_hands(self, hands: Array) -> Array:
        return self.of_key.take(keys_of(hands))


@cache
def classes_of(pack: Pack) -> Classes:
    hands = all_hands(pack.cards)
    examples, weights = np.zeros(KEYS, np.int64), np.zeros(KEYS, np.int64)
    of_key = np.full(KEYS, -1, np.int32)
    found = _classify(hands, keys_of(hands), examples, weights, of_key)
    return Classes(examples[:found].copy(), weights[:found].copy(), of_key.clip(min=0))


def all_hands(cards: Cards, held: Cards = 0, size: int = HAND_SIZE) -> Array:
    """Give, in ascending order, every hand that can be made by adding some of `cards` to `held`."""
    singles = list(each(cards))[::-1]
    hands = np.array([held], np.int64)
    for added in range(size - count(held)):
        # Sets are in ascending order, so those that lie wholly below a card come first.
        parts = [hands[: math.comb(lower, added)] | card for lower, card in enumerate(singles)]
        hands = np.concatenate([hands[:0], *parts])
    return hands


def single_cards(masks: Array, cards: int) -> Array:
    """Part masks of so many cards into their cards, with shape (cards, masks)."""
    rows = np.empty((cards, len(masks)), np.int64)
    for row in rows:
        row[:], masks = masks & -masks, masks & masks - 1
    return rows


def keys_of(hands: Array) -> Array:
    """Give the key of each mask. Both arrays have shape (hands,)."""
    keys = np.empty(len(hands), np.uint32)
    _fill_keys(hands, keys)
    return keys


@kernel
def _fill_keys(hands: Array, keys: Array) -> None:
    for index in range(len(hands)):
        keys[index] = hand_key(hands[index])


@inline
def _with_suits_in_order(hand: Cards, cards: Cards) -> Cards:
    """Give some cards of a hand, with its suits renamed as in its class's example."""
    ordered = cards & JOKER
    for suit in range(4):
        weaker = 0
        for other in range(4):
            weaker += suit_strength(hand, other) < suit_strength(hand, suit)
        ordered |= (cards >> suit & CLUBS) << weaker
    return ordered


@kernel
def _classify(hands: Array, keys: Array, examples: Array, weights: Array, of_key: Array) -> int:
    found = 0
    for index in range(len(hands)):
        key = keys[index]
        if of_key[key] < 0:
            example = _with_suits_in_order(hands[index], hands[index])
            its_key = hand_key(example)
            if of_key[its_key] < 0:
                of_key[its_key], examples[found] = found, example
                found += 1
            of_key[key] = of_key[its_key]
        weights[of_key[key]] += 1
    return found


def cards_by_place(hands: Array) -> Array:
    """Give each hand's cards in the order of its class's example, with shape (places, hands)."""
    cards = np.empty((HAND_SIZE, len(hands)), np.int64)
    _fill_places(np.ascontiguousarray(hands), cards)
    return cards


@kernel
def _fill_places(hands: Array, cards: Array) -> None:
    for index in range(len(hands)):
        hand = left = hands[index]
        example = _with_suits_in_order(hand, hand)
        while left:
            card = left & -left
            cards[count(example & _with_suits_in_order(hand, card) - 1), index] = card
            left ^= card


def best_suits(hands: Array) -> Array:
    """Give each hand's cards in its best suit. Both arrays have shape (hands,)."""
    suits = np.empty(len(hands), np.int64)
    _fill_best_suits(np.ascontiguousarray(hands), suits)
    return suits


@kernel
def _fill_best_suits(hands: Array, suits: Array) -> None:
    for index in range(len(hands)):
        suits[index] = best_suit(hands[index])
