"""What a person at the table can make of a `View`: side cards, masters, who is still to play.

It is written once, in operators alone, and so runs both on arrays with an entry for each of many
turns and, traced by the kernel, on the numbers of one turn. Those are unsigned, so nothing here
may be negative.
"""

import operator
from collections.abc import Callable
from functools import cached_property, reduce
from types import SimpleNamespace
from typing import Any

import numpy as np

from napoleon_sim.kernel.simd import Vector, where
from napoleon_sim.rules.cards import CLUBS, HAND_SIZE, JOKER, SUITS
from napoleon_sim.rules.view import View

Numbers = Any
"""An array with shape (turns,), or a traced number. A set of cards is a mask."""

_SUITS = [CLUBS << suit for suit in range(len(SUITS))]
_RANK_STEPS = (4, 8, 16, 32)
_MISERE_TARGET = 0


def count(cards: Numbers) -> Numbers:
    if isinstance(cards, Vector):
        return cards.count_bits()
    return np.bitwise_count(cards).astype(np.int64)


def pick(test: Numbers, yes: Numbers, no: Numbers = 0) -> Numbers:
    """Give `yes` where the test is true or isn't zero, and `no` elsewhere."""
    return where(test, yes, no) if isinstance(test, Vector) else np.where(test, yes, no)


def either(*sets: Numbers) -> Numbers:
    """Give the first of the sets that isn't empty."""
    return reduce(lambda later, cards: pick(cards, cards, later), reversed(sets))


def lowest(cards: Numbers) -> Numbers:
    return cards & ~(cards - 1)


def highest(cards: Numbers) -> Numbers:
    """Give each mask's top card. A mask fits a float exactly, whose fraction is then cleared."""
    if isinstance(cards, Vector):
        return cards.top_bit()
    return (cards.astype(np.float64).view(np.int64) & -1 << 52).view(np.float64).astype(np.int64)


def rank_of(card: Numbers) -> Numbers:
    """Give a card's rank, from 2 to 14 for an ace."""
    return (count(card - 1) >> 2) + 2


def under_rank(rank: int) -> int:
    """Give every card that is below this rank."""
    return (1 << len(SUITS) * (rank - 2)) - 1


def from_rank(rank: int) -> int:
    """Give every card that has this rank or a higher one."""
    return 2 * JOKER - 1 - under_rank(rank)


def whole_suits(cards: Numbers) -> Numbers:
    """Give every card of each suit in which these cards have one. The joker has no suit."""
    return ((cards | outranked(cards)) & 15) * CLUBS


def outranked(cards: Numbers) -> Numbers:
    """Give the cards that one of these outranks in its own suit."""
    return reduce(lambda some, step: some | some >> step, _RANK_STEPS, (cards & JOKER - 1) >> 4)


def suit_with_most(cards: Numbers, merit: Callable[[Numbers], Numbers]) -> Numbers:
    """Give the cards of the suit whose merit is greatest. Of equals, that is the higher suit.

    `merit` is shown each suit's cards as if they were clubs.
    """
    best = most = cards & 0
    for shift, suit in enumerate(_SUITS):
        own = cards & suit
        worth = merit(own >> shift)
        is_better = (own != 0) & (worth >= most)
        best, most = pick(is_better, own, best), pick(is_better, worth, most)
    return best


def longest_suit(cards: Numbers) -> Numbers:
    """Of suits that are as long, give the one with the higher cards."""
    return suit_with_most(cards, lambda own: count(own) << 56 | own)


def shortest_suit(cards: Numbers) -> Numbers:
    """Of suits that are as short, give the one with the higher cards."""
    return suit_with_most(cards, lambda own: HAND_SIZE - count(own) << 56 | own)


FIELDS = (
    *("hand", "legal", "played", "unseen", "trumps", "led", "beating", "shown", "voids"),
    *("players", "seat", "declarer", "winner", "declarer_to_play", "trick", "turn"),
    *("target", "my_target", "my_tricks", "declarer_tricks"),
)
"""The fields of a view that an outlook may read."""


class Outlook:
    """Each field of a view is an attribute, and so is what follows from them."""

    def __init__(self, view: Any) -> None:
        self._view = view

    @staticmethod
    def of_one(view: View) -> "Outlook":
        """Give the outlook of a single turn, in which each array has one entry."""
        fields = {name: np.array(getattr(view, name), np.int64)[..., None] for name in FIELDS}
        return Outlook(SimpleNamespace(**fields))

    def __getattr__(self, name: str) -> Numbers:
        return getattr(self._view, name)

    @cached_property
    def is_declaring(self) -> Numbers:
        return self.seat == self.declarer

    @cached_property
    def is_defending(self) -> Numbers:
        return self.seat != self.declarer

    @cached_property
    def is_misere(self) -> Numbers:
        return self.target == _MISERE_TARGET

    @cached_property
    def is_opening(self) -> Numbers:
        return self.played == 0

    @cached_property
    def is_following(self) -> Numbers:
        return self.turn > 0

    @cached_property
    def can_follow(self) -> Numbers:
        return self.hand & self.led != 0

    @cached_property
    def is_before_declarer(self) -> Numbers:
        return self.is_defending & (self.declarer_to_play != 0)

    @cached_property
    def is_before_a_rival(self) -> Numbers:
        """Whether a seat of the other side has still to play to this trick."""
        return self.is_before_declarer | self.is_declaring & (self.turn + 1 < self.players)

    @cached_property
    def is_before_a_partner(self) -> Numbers:
        return self.is_defending & (self.turn + 1 + self.is_before_declarer < self.players)

    @cached_property
    def is_rivals_trick(self) -> Numbers:
        """Whether the other side is winning the trick so far."""
        return self.is_declaring | (self.winner == self.declarer)

    @cached_property
    def is_declarer_beaten(self) -> Numbers:
        return ~self.is_rivals_trick & ~self.is_before_declarer

    @cached_property
    def is_short_of_own_bid(self) -> Numbers:
        """Whether a defender's own bid is settled and needs more tricks."""
        # With no such bid the target is -1, which as an unsigned number is the greatest.
        is_short = (self.my_tricks < self.my_target) & (self.my_target <= HAND_SIZE)
        return self.is_defending & is_short

    def needs(self, tricks: int) -> Numbers:
        """Tell whether the declarer needs just so many more tricks."""
        return self.declarer_tricks + tricks == self.target

    @cached_property
    def can_spare(self) -> Numbers:
        """Whether the declarer can afford to lose a trick."""
        return self.target + self.trick < HAND_SIZE + self.declarer_tricks

    @cached_property
    def own_trumps(self) -> Numbers:
        return self.hand & self.trumps

    @cached_property
    def trumps_held(self) -> Numbers:
        return count(self.own_trumps)

    @cached_property
    def side(self) -> Numbers:
        """The legal cards that aren't trumps. At the opening lead that is all but the joker."""
        return self.legal & ~self.trumps & JOKER - 1

    @cached_property
    def takers(self) -> Numbers:
        """The legal cards that beat all that have been played to the trick, after its lead."""
        return pick(self.is_following, self.legal & self.beating)

    @cached_property
    def masters(self) -> Numbers:
        """The cards of the hand that no unseen card of their suit outranks."""
        return self.hand & ~outranked(self.unseen) & ~pick(self.unseen >= JOKER, self.trumps)

    @cached_property
    def long_suits(self) -> Numbers:
        """The suits in which the hand has more than one card."""
        return whole_suits(self.hand & outranked(self.hand))

    @cached_property
    def declarers_voids(self) -> Numbers:
        """The suits that the declarer has shown out of."""
        return self._of_declarer(self.voids)

    @cached_property
    def declarers_suits(self) -> Numbers:
        """The suits of which the declarer has played a card."""
        return whole_suits(self._of_declarer(self.shown))

    def _of_declarer(self, by_seat: Numbers) -> Numbers:
        own = (pick(self.declarer == seat, cards) for seat, cards in enumerate(by_seat, start=1))
        return reduce(operator.or_, own)
