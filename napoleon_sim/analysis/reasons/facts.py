"""The small vocabulary of facts about the hidden cards, and which of them tells most."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.values.suits import SuitNames
from napoleon_sim.kernel import Array
from napoleon_sim.rules.cards import (
    CLUBS,
    HAND_SIZE,
    JOKER,
    SUITS,
    Cards,
    count,
    each,
    highest,
    union,
)

_MOST_NAMED = 2
"""So few cards are named one by one. More go by the card that they are all above or below."""
_CLAUSE_PENALTY = 0.93
"""Each further clause scales a fact's merit by this, so the plainer of near equals wins."""
_CONVINCING = 4.0
"""In standard errors, how far a fact must move an outcome to be picked from some hundreds."""
COMMONPLACE = 0.87
"""A fact that holds in a larger share of deals tells a player nothing."""


class Who(Enum):
    """Whose hand a fact is about. Where several seats fit, it is enough that one of them does."""

    OPPONENT = auto()
    DECLARER = auto()
    OTHER_DEFENDER = auto()
    DRAW = auto()


class SuitPart(NamedTuple):
    """The unseen cards of one suit: all of them, or only those above or below some card."""

    cards: Cards
    suit: Cards
    is_trumps: bool = False
    above: Cards = 0
    below: Cards = 0

    @property
    def is_listed(self) -> bool:
        """Whether its cards are few enough to be named."""
        is_part = self.above or self.below or self.suit == JOKER
        return bool(is_part) and count(self.cards) <= _MOST_NAMED

    @property
    def named(self) -> Cards:
        return self.cards if self.is_listed else self.above | self.below

    def outside(self, suits: SuitNames) -> "SuitPart":
        cards, suit, above, below = map(
            suits.outside, (self.cards, self.suit, self.above, self.below)
        )
        return SuitPart(cards, suit, self.is_trumps, above, below)


class Fact(NamedTuple):
    """Someone has at least `length` of `among`, one of `including`, and none of `void`."""

    who: Who
    seats: tuple[int, ...]
    among: SuitPart | None = None
    length: int = 1
    including: SuitPart | None = None
    void: SuitPart | None = None
    is_denied: bool = False
    """Whether the fact is that nobody has."""
    is_kept: bool = False
    """Whether it is about the last trick's cards alone."""

    @property
    def suit_parts(self) -> list[SuitPart]:
        return [part for part in (self.among, self.including, self.void) if part]

    @property
    def is_plain(self) -> bool:
        """Whether it is only that someone has one of some cards."""
        return self.length == 1 and self.suit_parts == [self.among]

    @property
    def named(self) -> Cards:
        """The cards that it names."""
        if self.void and self.void.below:
            return self.void.below
        return sum(part.named for part in self.suit_parts)

    @property
    def turns_on(self) -> Cards:
        """The hidden cards whose places matter to it, beyond adding to a suit's length."""
        return union(part.cards for part in self.suit_parts if part.named)

    def outside(self, suits: SuitNames) -> "Fact":
        among, including, void = (
            part and part.outside(suits) for part in (self.among, self.including, self.void)
        )
        return self._replace(among=among, including=including, void=void)


OVERCALLED = Fact(Who.OPPONENT, ())
"""The one fact that isn't about cards: an opponent overcalls."""


class Lies:
    """How the hidden cards lay in each of some deals."""

    def __init__(self, hands: Array, last_trick: Array, is_overcalled: Array) -> None:
        """`hands` has shape (rows, deals), and the others (deals,)."""
        self._hands, self._last_trick, self._is_overcalled = hands, last_trick, is_overcalled
        self._counts: dict[tuple[Cards, tuple[int, ...], bool], Array] = {}

    def where(self, fact: Fact) -> Array:
        """Say in which deals the fact holds; shape (deals,)."""
        if fact == OVERCALLED:
            return self._is_overcalled
        fits: Array = np.ones((1, 1), bool)
        if fact.among:
            fits = self._held(fact, fact.among) >= fact.length
        if fact.including:
            fits = fits & (self._held(fact, fact.including) > 0)
        if fact.void:
            fits = fits & (self._held(fact, fact.void) == 0)
        return np.asarray(fits.any(axis=0) != fact.is_denied)

    def _held(self, fact: Fact, part: SuitPart) -> Array:
        """Count each seat's cards of the part; shape (seats, deals)."""
        if (key := (part.cards, fact.seats, fact.is_kept)) not in self._counts:
            cards = self._last_trick & part.cards if fact.is_kept else part.cards
            self._counts[key] = np.bitwise_count(self._hands[list(fact.seats)] & cards)
        return self._counts[key]


def vocabulary(
    people: Mapping[Who, tuple[int, ...]],
    unseen: Cards,
    marks: Cards,
    trumps: Sequence[Cards],
    is_misere: bool,
) -> list[Fact]:
    """List the facts worth trying, plainest first.

    `marks` are the cards that the hidden ones matter against. `trumps` has one suit where the
    trumps are settled, and otherwise each suit that they may be.
    """
    settled = trumps[0] if len(trumps) == 1 else 0
    suits = [CLUBS << suit for suit in reversed(range(len(SUITS)))]
    suits = [settled if suit & settled else suit for suit in suits] + [JOKER & ~sum(suits)]
    wholes = [
        SuitPart(unseen & suit, suit, suit == settled != JOKER) for suit in suits if unseen & suit
    ]
    ruffing = [whole for whole in wholes if any(whole.suit & own & ~JOKER for own in trumps)]
    facts = [
        fact
        for who, seats in people.items()
        for whole in wholes
        for fact in _facts_of_suit(Fact(who, seats), whole, marks & whole.suit, ruffing, is_misere)
    ]
    return sorted(facts, key=lambda fact: (len(fact.suit_parts), fact.length))


def _facts_of_suit(
    about: Fact, whole: SuitPart, marks: Cards, ruffing: list[SuitPart], is_misere: bool
) -> Iterator[Fact]:
    def lengths(part: SuitPart, least: int = 1) -> range:
        return range(least, min(count(part.cards), HAND_SIZE - 1) + 1)

    if whole.suit == JOKER:
        yield about._replace(among=whole)
        return
    top = highest(whole.cards)
    # A part is named by the first of the marks that bound it: the nearest.
    higher = {whole.cards & -(mark << 1): mark for mark in reversed(list(each(marks)))}
    higher = {top: top >> len(SUITS) if top < JOKER else top >> 1} | higher
    lower = {whole.cards & mark - 1: mark for mark in each(marks * is_misere)}
    highs = [whole._replace(cards=own, above=mark) for own, mark in higher.items() if own]
    lows = [whole._replace(cards=own, below=mark) for own, mark in lower.items() if own]
    parts = [part for part in (*highs, *lows) if part.cards != whole.cards or part.is_listed]
    for part in (*parts, whole):
        for length in lengths(part):
            yield about._replace(among=part, length=length)
    for part in parts:
        for length in lengths(whole, 2) if part.above else ():
            yield about._replace(among=whole, length=length, including=part)
    for part in lows:
        if part.cards != whole.cards:
            yield about._replace(among=whole, void=part)
            yield about._replace(among=whole, void=part, is_denied=True)
    if marks:
        if is_misere or about.who is Who.DECLARER:
            yield about._replace(void=whole)
        yield from (about._replace(among=own, void=whole) for own in ruffing if own != whole)


class Picker:
    """Finds the facts that go with an outcome, on deals kept for that purpose."""

    def __init__(self, facts: Sequence[Fact], lies: Lies) -> None:
        self._facts = facts
        self._holds = np.array([lies.where(fact) for fact in facts], np.float32)
        self._plainness = _CLAUSE_PENALTY ** np.array([len(fact.suit_parts) for fact in facts])
        self._plainness *= self._holds.mean(axis=-1) < COMMONPLACE

    def most_telling(self, outcome: Array, counted: Array, least: float) -> Fact | None:
        """Pick the fact that best marks the deals with a high `outcome`, among those `counted`.

        Both arrays have shape (deals,). The fact must explain `least` of the outcome's variance.
        """
        deals, weights = int(counted.sum()), counted.astype(np.float32)
        if not deals or not self._facts:
            return None
        centred = ((outcome - outcome[counted].mean()) * weights).astype(np.float32)
        shares = self._holds @ weights / deals
        spread = shares * (1 - shares) * deals * float(centred @ centred)
        correlations = self._holds @ centred / np.sqrt(spread.clip(min=1e-9)) * (spread > 1e-9)
        # Rounded, so that facts which part the deals alike tie, and the plainest is taken.
        strengths = correlations.clip(min=0).round(4) ** 2
        best = int(np.argmax(merits := strengths * self._plainness))
        is_telling = merits[best] and strengths[best] >= max(least, _CONVINCING**2 / deals)
        return self._facts[best] if is_telling else None
