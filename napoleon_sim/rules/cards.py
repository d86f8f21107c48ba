"""Sets of cards as bit masks, and their names.

A card is one bit, number `rank * 4 + suit`, so a higher bit is a higher card and `&`, `|` and `~`
are the set operations. The joker is the bit above the aces. As an opening lead it carries the suit
that it names, and is then one of the four bits a rank higher still.
"""

import operator
from collections.abc import Iterable, Iterator
from functools import reduce

Cards = int
CardsLike = str | Iterable[str]

RANKS = "23456789TJQKA"
SUITS = "CDHS"
SYMBOLS = "♣♦♥♠"
TEN = 10
JACK = 11
QUEEN = 12
KING = 13
ACE = 14
HAND_SIZE = 5
TRICK_COUNTS = HAND_SIZE + 1
"""How many different numbers of tricks a seat can take, from none to five."""
CLUBS = sum(1 << len(SUITS) * place for place in range(len(RANKS)))
DIAMONDS = CLUBS << 1
HEARTS = CLUBS << 2
SPADES = CLUBS << 3
ACES = 15 << len(SUITS) * RANKS.index("A")
JOKER = 1 << len(SUITS) * len(RANKS)
NAMING_CLUBS = JOKER << len(SUITS)
"""The joker as an opening lead that names clubs. The next three bits name the other suits."""


def count(cards: Cards) -> int:
    """Count the cards."""
    return cards.bit_count()


def position(cards: Cards) -> int:
    """Give the number of the highest card's bit, or -1 if there are no cards."""
    return int(cards).bit_length() - 1  # a mask from a DataFrame is numpy's kind of number


def lowest(cards: Cards) -> Cards:
    """Give the lowest card, by rank and then suit, or 0 if there are none."""
    return cards & -cards


def highest(cards: Cards) -> Cards:
    """Give the highest card, by rank and then suit, or 0 if there are none."""
    return cards & 1 << position(cards | 1)


def nth(cards: Cards, index: int) -> Cards:
    """Give the card that has `index` of these below it, for an index from 0 to 4."""
    for skipped in range(HAND_SIZE - 1):
        cards ^= lowest(cards) if skipped < index else 0
    return lowest(cards)


def rank(cards: Cards) -> int:
    """Give the highest card's rank: 2 to 14 for an ace, 15 for the joker, or 0 for no card."""
    return (position(cards) >> 2) + 2 if cards else 0


def union(sets: Iterable[Cards]) -> Cards:
    """Give the cards that are in any of these sets."""
    return reduce(operator.or_, sets, 0)


def either(first: Cards, second: Cards) -> Cards:
    """Give the first set, unless it is empty."""
    return first if first else second


def suit_of(card: Cards) -> Cards:
    """Give the whole of this card's suit. The joker's is `view.trumps`, which this can't know."""
    # Two tests and no bit counting, which most processors can't do on vectors.
    odd = DIAMONDS | SPADES if card & (DIAMONDS | SPADES) else CLUBS | HEARTS
    major = HEARTS | SPADES if card & (HEARTS | SPADES) else CLUBS | DIAMONDS
    return odd & major


def above(card: Cards) -> Cards:
    """Give the higher cards of this card's suit."""
    return suit_of(card) & -(card << 1)


def below(card: Cards) -> Cards:
    """Give the lower cards of this card's suit."""
    return suit_of(card) & card - 1


def beaters(card: Cards, trumps: Cards) -> Cards:
    """Give the cards that take a trick from this one: the rule of who wins."""
    return 0 if card >= JOKER else above(card) | trumps & ~suit_of(card)


def masters(cards: Cards, rivals: Cards) -> Cards:
    """Give those of `cards` that none of `rivals` outranks in their own suit."""
    outranked = (rivals & ~JOKER) >> 4
    outranked |= outranked >> 4
    outranked |= outranked >> 8
    outranked |= outranked >> 16
    outranked |= outranked >> 32
    return cards & ~outranked


def sure_trump_tricks(trumps: Cards, rivals: Cards) -> int:
    """Say how many trumps must win, given that each rival trump can beat only one."""
    sure = 0
    while trumps:
        card = lowest(trumps)
        higher = lowest(rivals & -card)
        trumps, rivals, sure = trumps ^ card, rivals ^ higher, sure + (higher == 0)
    return sure


def run_of(card: Cards, hand: Cards, live: Cards) -> Cards:
    """Give the card, and those of the hand with no `live` card of its suit between them."""
    others = live & ~hand
    ceiling, floor = lowest(others & -card), highest(others & card - 1)
    return card | hand & live & ceiling - 1 & -max(floor, 1)


def suit_strength(hand: Cards, suit: int) -> int:
    """Give a number that ranks a hand's suits: by length, then high cards, then the later suit."""
    held = hand >> suit & CLUBS
    return count(held) << 56 | held << 2 | suit


def best_suit(hand: Cards) -> Cards:
    """Give the hand's longest suit, with any joker. Ties go to higher cards, then higher suits."""
    minor = max(suit_strength(hand, 0), suit_strength(hand, 1))
    major = max(suit_strength(hand, 2), suit_strength(hand, 3))
    return hand & (CLUBS << (max(minor, major) & 3) | JOKER)


def best_five(cards: Cards) -> Cards:
    """Give five of the cards: the best suit from its top, and then the highest others."""
    suit = best_suit(cards)
    for _ in range(count(cards) - HAND_SIZE):
        cards ^= lowest(either(cards & ~suit, cards))
    return cards


def bare(card: Cards) -> Cards:
    """Give the card as it is held, without any suit that it names."""
    return min(card, JOKER)


def joker_naming(card: Cards) -> Cards:
    """Give the joker, as a lead that names this card's suit."""
    return NAMING_CLUBS << (position(card) & 3)


def each(cards: Cards) -> Iterator[Cards]:
    """Yield the cards one by one, from the highest down."""
    while cards:
        yield (card := highest(cards))
        cards ^= card


def name(card: Cards) -> str:
    """Name a card as files do: `AS`, `TH`, `JK`, or `JK:S` for a joker that names spades."""
    if card >= JOKER:
        return "JK" if card == JOKER else f"JK:{SUITS[position(card) & 3]}"
    return RANKS[position(card) >> 2] + SUITS[position(card) & 3]


def names(cards: Cards) -> list[str]:
    """List the cards' names as a hand is held: by suit from spades, and each suit from the top."""
    suits = (JOKER, SPADES, HEARTS, DIAMONDS, CLUBS)
    return [name(card) for suit in suits for card in each(cards & suit)]


def pretty(card_names: CardsLike) -> str:
    """Write the named cards as people read them, such as `A♠ 10♥`."""
    text = card_names if isinstance(card_names, str) else " ".join(card_names)
    return text.translate(str.maketrans(SUITS, SYMBOLS)).replace("T", "10").replace("JK", "Joker")
