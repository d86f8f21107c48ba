"""Many turns at once, as the seat to play sees them. Nothing here knows a hidden card."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.rules.cards import HAND_SIZE, JOKER
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.strategies.players.outlook import Outlook, longest_suit, whole_suits

_MISERE_TARGET = 0


class CardTurns(Outlook):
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
    def needed(self) -> Array:
        """How many more tricks the declarer needs."""
        return np.asarray(self.target - self.declarer_tricks)

    @cached_property
    def to_spare(self) -> Array:
        """How many more tricks the declarer can afford to lose."""
        return np.asarray(HAND_SIZE - self.trick - self.needed)

    @cached_property
    def best_suit(self) -> Array:
        """At the opening lead, the cards that `rules.cards.best_suit` gives, and later none."""
        return np.asarray((longest_suit(self.hand) | self.hand & JOKER) * self.is_opening)

    @cached_property
    def declarers_suits(self) -> Array:
        """The views lack `shown`, which is quicker to add up here for the declarer alone."""
        views = self._views
        own = views["card"] * (views["seat"] == views["declarer"])
        return np.asarray(whole_suits((own.cumsum(axis=0) - own).take(self.places)))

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
