"""Many turns at once, as the seat to play sees them. Nothing here knows a hidden card."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.rules.cards import CLUBS, HAND_SIZE, JOKER, SUITS
from napoleon_sim.rules.contracts import Rules

_SUITS = [CLUBS << suit for suit in range(len(SUITS))]
_MISERE_TARGET = 0


def lowest(cards: Array) -> Array:
    return cards & -cards


def highest(cards: Array) -> Array:
    """Give each mask's top card. A mask fits a float exactly, whose fraction is then cleared."""
    return (cards.astype(np.float64).view(np.int64) & -1 << 52).view(np.float64).astype(np.int64)


def whole_suits(cards: Array) -> Array:
    """Give every card of each suit in which these cards have one. The joker has no suit."""
    cards = cards & JOKER - 1
    for shift in (32, 16, 8, 4):
        cards |= cards >> shift
    return (cards & 15) * CLUBS


def _under(cards: Array) -> Array:
    """Give the cards that one of these outranks in its own suit."""
    cards = (cards & JOKER - 1) >> 4
    for shift in (4, 8, 16, 32):
        cards |= cards >> shift
    return cards


class CardTurns:
    """Turns to play a card. Each field of `views_along` is an attribute, with shape (turns,)."""

    def __init__(self, views: Mapping[str, Array], places: Array) -> None:
        """`places` picks the turns from the views' steps and deals, laid end to end."""
        self._views, self.places = views, places
        self.players = len(views["voids"])

    @classmethod
    def with_a_choice(cls, views: Mapping[str, Array], rules: Rules) -> "CardTurns":
        """Pick the turns with more than one legal card, at which chips may still be at stake."""
        legal, target, taken = views["legal"], views["target"], views["declarer_tricks"]
        is_open = legal & legal - 1 != 0
        if not rules.every_bidder:
            is_in_doubt = (taken < target) & (target - taken <= HAND_SIZE - views["trick"])
            is_open &= is_in_doubt | (target == _MISERE_TARGET) & (taken == 0)
        return cls(views, np.flatnonzero(is_open))

    def where(self, wanted: Array) -> "CardTurns":
        return CardTurns(self._views, self.places[wanted])

    def __len__(self) -> int:
        return len(self.places)

    def __getattr__(self, name: str) -> Array:
        field = self._views[name]
        vars(self)[name] = own = field.reshape(*field.shape[:-2], -1).take(self.places, axis=-1)
        return np.asarray(own)

    @cached_property
    def step(self) -> Array:
        return np.asarray(self.places // self._views["card"].shape[1])

    @cached_property
    def deal(self) -> Array:
        """The place of each turn's deal among those that were viewed."""
        return np.asarray(self.places - self.step * self._views["card"].shape[1])

    @cached_property
    def is_declaring(self) -> Array:
        return np.asarray(self.seat == self.declarer)

    @cached_property
    def is_misere(self) -> Array:
        return np.asarray(self.target == _MISERE_TARGET)

    @cached_property
    def is_following(self) -> Array:
        return self.turn > 0

    @cached_property
    def needed(self) -> Array:
        """How many more tricks the declarer needs."""
        return np.asarray(self.target - self.declarer_tricks)

    @cached_property
    def to_spare(self) -> Array:
        """How many more tricks the declarer can afford to lose."""
        return np.asarray(HAND_SIZE - self.trick - self.needed)

    @cached_property
    def trumps_held(self) -> Array:
        return np.asarray(np.bitwise_count(self.hand & self.trumps))

    @cached_property
    def side(self) -> Array:
        """The legal cards that aren't trumps. At the opening lead that is all but the joker."""
        return np.asarray(self.legal & ~self.trumps & JOKER - 1)

    @cached_property
    def takers(self) -> Array:
        """The legal cards that beat all that have been played to the trick, after its lead."""
        return np.asarray((self.legal & self.beating) * self.is_following)

    @cached_property
    def masters(self) -> Array:
        """The cards of the hand that no unseen card of their suit outranks."""
        under_joker = self.trumps * (self.unseen >= JOKER)
        return np.asarray(self.hand & ~_under(self.unseen) & ~under_joker)

    @cached_property
    def long_suits(self) -> Array:
        """The suits in which the hand has more than one card."""
        return whole_suits(self.hand & _under(self.hand))

    @cached_property
    def best_suit(self) -> Array:
        """At the opening lead, the cards that `rules.cards.best_suit` gives, and later none."""
        held = (self.hand & suit for suit in _SUITS)
        strengths = [
            np.bitwise_count(cards).astype(np.int64) << 56 | cards >> suit << 2 | suit
            for suit, cards in enumerate(held)
        ]
        suit = np.maximum.reduce(strengths) & 3
        return np.asarray((self.hand & (CLUBS << suit | JOKER)) * (self.step == 0))

    @cached_property
    def rivals_voids(self) -> Array:
        """The suits that the other side has shown out of: the declarer, or any defender."""
        seats = np.arange(1, self.players + 1)[:, None]
        is_rival = (seats == self.declarer) != self.is_declaring
        return np.asarray(np.bitwise_or.reduce(self.voids * is_rival))

    @cached_property
    def rivals_lack_trumps(self) -> Array:
        """Whether every seat of the other side has shown out of trumps."""
        seats = np.arange(1, self.players + 1)[:, None]
        is_rival = (seats == self.declarer) != self.is_declaring
        return np.asarray(((self.voids & self.trumps != 0) | ~is_rival).all(axis=0))
