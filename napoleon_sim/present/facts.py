"""Facts about the hidden cards, in a card player's words."""

import re
from collections.abc import Mapping

from napoleon_sim.analysis.reasons.facts import OVERCALLED, Fact, SuitPart, Who
from napoleon_sim.errors import listed
from napoleon_sim.rules.cards import (
    JOKER,
    SUITS,
    SYMBOLS,
    Cards,
    count,
    each,
    lowest,
    name,
    names,
    position,
    pretty,
)

_SUIT_WORDS = dict(zip(SUITS, ("club", "diamond", "heart", "spade"), strict=True))
NUMBER_WORDS = ("no", "one", "two", "three", "four", "five")
_PEOPLE = {
    Who.OPPONENT: ("the opponent", "an opponent", "no opponent"),
    Who.DECLARER: ("the declarer", "", ""),
    Who.OTHER_DEFENDER: ("the other defender", "another defender", "no other defender"),
    Who.DRAW: ("the draw", "", ""),
}
"""How to name the one seat that fits, any of several, and none of several."""


def fact_in_words(fact: Fact) -> str:
    """Word a fact as a clause, such as `an opponent has three or more trumps`."""
    if fact == OVERCALLED:
        return "an opponent overcalls"
    holding = _holding(fact.among, fact.length) if fact.among else ""
    if fact.including:
        holding += f" including {_holding(fact.including, 1, noun='one')}"
    is_alone = len(fact.seats) == 1
    subject = _PEOPLE[fact.who][0 if is_alone else 1 + fact.is_denied]
    if fact.who is Who.DRAW:
        return f"{subject} doesn't bring {holding}"
    if fact.is_kept:
        return f"{subject} keeps {holding} to the last trick"
    if fact.void and fact.void.below:  # so it must beat that card if it is led
        subject = subject.replace("no ", "every ") if fact.is_denied else subject
        can = "can" if fact.is_denied else "can't"
        return f"{subject} {can} play under {card_in_words(fact.void.below)}"
    if fact.void:
        noun = _noun(fact.void)
        return f"{subject} can ruff {noun}s" if holding else f"{subject} has no {noun}s"
    has = "doesn't have" if is_alone and fact.is_denied else "has"
    return f"{subject} {has} {holding}"


def with_suits_renamed(text: str, renamed: Mapping[str, str]) -> str:
    """Rewrite a reason for the same position in other suits. `renamed` maps letter to letter."""
    symbols = {SYMBOLS[SUITS.index(old)]: SYMBOLS[SUITS.index(new)] for old, new in renamed.items()}
    swaps = symbols | {_SUIT_WORDS[old]: _SUIT_WORDS[new] for old, new in renamed.items()}
    return re.sub("|".join(swaps), lambda found: swaps[found[0]], text)


def card_in_words(card: Cards) -> str:
    return "the joker" if card == JOKER else pretty(name(card))


def lead_in_words(card: str) -> str:
    """Word a card by its name. A joker that opens the play names the trumps too."""
    _, names_trumps, suit = card.partition(":")
    return f"the joker, naming {_SUIT_WORDS[suit]}s" if names_trumps else pretty(card)


def cards_in_words(cards: Cards, word: str = "and") -> str:
    return listed(map(card_in_words, each(cards)), word)


def holding_in_words(cards: Cards) -> str:
    """Write cards as they are held, such as `A♠ K♠ 9♥`."""
    return card_in_words(cards) if count(cards) == 1 else pretty(names(cards))


def suit_in_words(cards: Cards, trumps: Cards = 0) -> str:
    """Name the suit of the lowest of the cards, as `heart` or `trump`."""
    return "trump" if cards & trumps else _SUIT_WORDS[SUITS[position(lowest(cards)) & 3]]


def _holding(part: SuitPart, length: int, noun: str = "") -> str:
    if part.is_listed:
        return cards_in_words(part.cards, "or" if length == 1 else "and")
    bound = f" above {card_in_words(part.above)}" if part.above else ""
    bound += f" below {card_in_words(part.below)}" if part.below else ""
    if length == 1:
        return f"{noun or f'a {_noun(part)}'}{bound}"
    or_more = " or more" if length < count(part.cards) else ""
    return f"{NUMBER_WORDS[length]}{or_more} {_noun(part)}s{bound}"


def _noun(part: SuitPart) -> str:
    return "trump" if part.is_trumps else suit_in_words(part.suit)
