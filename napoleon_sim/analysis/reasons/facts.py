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


class Who(Enum):
    """Whose hand a fact is about. Where several seats fit, it is enough that one of them does."""

    OPPONENT = auto()
    OPPONENTS_TOGETHER = auto()
    DECLARER = auto()
    OTHER_DEFENDER = auto()
    STILL_TO_PLAY = auto()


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

    @property
    def suit_parts(self) -> list[SuitPart]:
        return [part for part in (self.among, self.including, self.void) if part]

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

    def __init__(self, hands: Array, is_overcalled: Array) -> None:
        """`hands` has shape (seats, deals), and `is_overcalled` (deals,)."""
        self._hands, self._is_overcalled = hands, is_overcalled
        self._counts: dict[tuple[Cards, tuple[int, ...]], Array] = {}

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
        """Count each seat's cards of the part, or all theirs together; shape (rows, deals)."""
        if (key := (part.cards, fact.seats)) not in self._counts:
            self._counts[key] = np.bitwise_count(self._hands[list(fact.seats)] & part.cards)
        counts = self._counts[key]
        is_pooled = fact.who is Who.OPPONENTS_TOGETHER
        return counts.sum(axis=0, keepdims=True, dtype=np.uint8) if is_pooled else counts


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
        return range(least, min(count(part.cards), HAND_SIZE) + 1)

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
    is_pooled = about.who is Who.OPPONENTS_TOGETHER
    for part in (*parts, whole):
        for length in lengths(part, 1 + is_pooled):
            yield about._replace(among=part, length=length)
    if is_pooled:
        return
    for part in parts:
        for length in lengths(whole, 2) if part.above else ():
            yield about._replace(among=whole, length=length, including=part)
    for part in lows:
        if part.cards != whole.cards:
            yield about._replace(among=whole, void=part)
    if marks:
        yield about._replace(void=whole)
        for trumps in ruffing:
            for length in lengths(trumps)[:3] if trumps != whole else ():
                yield about._replace(among=trumps, length=length, void=whole)


class Picker:
    """Finds the facts that go with an outcome, on deals kept for that purpose."""

    def __init__(self, facts: Sequence[Fact], lies: Lies, may_deny: bool) -> None:
        self._facts, self._may_deny = facts, may_deny
        self._holds = np.array([lies.where(fact) for fact in facts], np.float32)
        self._plainness = _CLAUSE_PENALTY ** np.array([len(fact.suit_parts) for fact in facts])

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
        strengths = (np.abs(correlations) if self._may_deny else correlations.clip(min=0)).round(4)
        best = int(np.argmax(strengths**2 * self._plainness))
        if strengths[best] ** 2 < max(least, _CONVINCING**2 / deals):
            return None
        return self._facts[best]._replace(is_denied=bool(correlations[best] < 0))
