"""Deals that fit what one seat knows.

The seats with the rarest hands draw from lists of the hands that fit them, the others are dealt
from what is left, and any clash or misfit starts the whole draw again. Each way of completing the
deal is proposed with the same chance, and kept with the product of its hands' chances, so kept
deals follow the true odds exactly. Retrying only the seat that failed would not.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import all_hands, classes_of
from napoleon_sim.kernel.core.jit import inline, kernel
from napoleon_sim.kernel.core.keys import hand_key
from napoleon_sim.kernel.core.randomness import GUESSING, following, random_bits, scaled, scramble
from napoleon_sim.rules.cards import CLUBS, HAND_SIZE, JOKER, Cards, count, each
from napoleon_sim.rules.pack import Pack


class Clue(NamedTuple):
    """What is known of one seat's five cards."""

    held: Cards = 0
    banned: Cards = 0
    chances: Array | None = None
    """For each hand class, the chance that it would have made this seat's call."""
    long_suit: Cards = 0
    """A suit than which none of its others is longer."""

    @property
    def narrows(self) -> bool:
        return bool(self.banned or self.long_suit) or self.chances is not None


def one_known(players: int, seat: int, hand: Cards) -> list[Clue]:
    return [Clue(hand if other == seat else 0) for other in range(players)]


class _Plan(NamedTuple):
    seats: Array
    """A row for each, in the order drawn. The columns are named below."""
    lists: Array
    class_of_key: Array
    chances: Array
    unseen: Array


_SEAT, _HELD, _BANNED, _LIST_START, _LIST_SIZE, _CHANCES, _TOP_CHANCE = range(7)


@dataclass(frozen=True)
class Sampler:
    pack: Pack
    clues: Sequence[Clue]
    may_list: bool = True
    """Lists take milliseconds to make, which a few hundred deals don't repay."""

    @property
    def unseen(self) -> Cards:
        return self.pack.cards & ~sum(clue.held for clue in self.clues)

    def fitting(self, seat: int) -> tuple[Array, Array]:
        """Every hand that fits one seat's own clue, and its chance."""
        if seat not in self._fitting:
            clue = self.clues[seat]
            hands = all_hands(self.unseen & ~clue.banned, clue.held)
            if clue.long_suit:
                lengths = [np.bitwise_count(hands & CLUBS << suit) for suit in range(4)]
                hands = hands[
                    np.bitwise_count(hands & clue.long_suit & ~JOKER) == np.max(lengths, axis=0)
                ]
            chances = np.ones(len(hands), np.uint16)
            if clue.chances is not None:
                chances = clue.chances.astype(np.uint16).take(classes_of(self.pack).of_hands(hands))
                fits = np.flatnonzero(chances)
                hands, chances = hands[fits], chances[fits]
            self._fitting[seat] = hands, chances
        return self._fitting[seat]

    def draw(self, seed: int, first: int, deals: int, tries: int = 1 << 62) -> tuple[Array, int]:
        """Hands by seat and deal, and the tries they took. With too few tries, fewer deals."""
        hands = np.zeros((len(self.clues), deals), np.int64)
        drawn, used = _draw(self._plan, seed, first, tries, hands)
        return hands[:, :drawn], used

    @cached_property
    def _fitting(self) -> dict[int, tuple[Array, Array]]:
        return {}

    @cached_property
    def _plan(self) -> _Plan:
        unseen = count(self.unseen)
        needs = [HAND_SIZE - count(clue.held) for clue in self.clues]
        shares = {
            seat: len(self.fitting(seat)[0]) / math.comb(unseen, needs[seat])
            for seat, clue in enumerate(self.clues)
            if clue.narrows and self.may_list
        }
        listed, dealt, chance_rows = list[Array](), list[Array](), list[Array]()
        lists, taken = [np.zeros(0, np.int64)], 0
        for seat in sorted(range(len(needs)), key=lambda seat: shares.get(seat, 1)):
            clue, row = self.clues[seat], np.zeros(7, np.int64)
            row[[_SEAT, _HELD, _BANNED]] = seat, clue.held, clue.banned
            # A list trades the chance of a misfit for the chance of a clash.
            no_clash = math.comb(unseen - taken, needs[seat]) / math.comb(unseen, needs[seat])
            is_listed = shares.get(seat, 1) < no_clash or bool(clue.long_suit)
            if is_listed:
                lists.append(self.fitting(seat)[0])
                row[[_LIST_START, _LIST_SIZE]] = sum(map(len, lists[:-1])), len(lists[-1])
                taken += needs[seat]
            if clue.chances is not None:
                chances = self.fitting(seat)[1] if self.may_list else clue.chances
                if not is_listed or chances.min() < chances.max():
                    row[[_CHANCES, _TOP_CHANCE]] = len(chance_rows), max(chances.max(), 1)
                    chance_rows.append(clue.chances)
            (listed if is_listed else dealt).append(row)
        return _Plan(
            np.array(listed + dealt),
            np.concatenate(lists),
            classes_of(self.pack).of_key,
            np.array(chance_rows or [np.zeros(1)], np.uint16),
            np.array(list(each(self.unseen)), np.int64),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """The lists are rebuilt faster than they are sent."""
        return Sampler, (self.pack, self.clues, self.may_list)


@kernel
def _draw(plan: _Plan, seed: int, first: int, tries: int, hands: Array) -> tuple[int, int]:
    used = 0
    for deal in range(hands.shape[1]):
        state, fits = random_bits(seed, first + deal, GUESSING), False
        while not fits:
            if used == tries:
                return deal, used
            used += 1
            state, fits = _try_once(plan, state, hands[:, deal])
    return hands.shape[1], used


@inline
def _try_once(plan: _Plan, state: int, hands: Array) -> tuple[int, bool]:
    taken = 0
    for index in range(len(plan.seats)):
        row = plan.seats[index]
        hand = row[_HELD]
        if row[_LIST_SIZE]:
            state = following(state, 1)
            hand = plan.lists[row[_LIST_START] + scaled(scramble(state), row[_LIST_SIZE])]
            if hand & taken:
                return state, False
        while count(hand) < HAND_SIZE:
            state = following(state, 1)
            hand |= plan.unseen[scaled(scramble(state), len(plan.unseen))] & ~taken
        if hand & row[_BANNED] & ~row[_HELD]:
            return state, False
        if row[_TOP_CHANCE]:
            state = following(state, 1)
            chance = plan.chances[row[_CHANCES], plan.class_of_key[hand_key(hand)]]
            if scaled(scramble(state), row[_TOP_CHANCE]) >= chance:
                return state, False
        taken |= hand
        hands[row[_SEAT]] = hand
    return state, True
