"""Sets of cards as bit masks, and reading and writing them.

A card is one bit, number `rank * 4 + suit`, so a higher bit is a higher card and `&`, `|` and `~`
are the set operations. The functions in `__all__` that take masks also compile inside a player.
"""

import re
from collections.abc import Iterable, Iterator

from napoleon_sim.errors import NapError, quoted

__all__ = [
    "ACES",
    "CLUBS",
    "DIAMONDS",
    "HEARTS",
    "SPADES",
    "Cards",
    "above",
    "below",
    "best_suit",
    "count",
    "either",
    "highest",
    "lowest",
    "masters",
    "names",
    "nth",
    "parse_hand",
    "rank",
    "suit_of",
]

Cards = int
CardsLike = str | Iterable[str]

RANKS, SUITS, SYMBOLS = "23456789TJQKA", "CDHS", "♣♦♥♠"
HAND_SIZE = 5
FULL_PACK = (1 << 52) - 1
CLUBS = FULL_PACK // 15
DIAMONDS, HEARTS, SPADES = CLUBS << 1, CLUBS << 2, CLUBS << 3
ACES = 15 << 48


def count(cards: Cards) -> int:
    """How many cards there are."""
    return cards.bit_count()


def position(cards: Cards) -> int:
    """The number of the highest card's bit, or -1 if there are no cards."""
    return cards.bit_length() - 1


def lowest(cards: Cards) -> Cards:
    """The lowest card, by rank and then suit, or 0 if there are none."""
    return cards & -cards


def highest(cards: Cards) -> Cards:
    """The highest card, by rank and then suit, or 0 if there are none."""
    return cards & 1 << position(cards | 1)


def nth(cards: Cards, index: int) -> Cards:
    """The card that has `index` of these below it, for an index from 0 to 4."""
    for skipped in range(HAND_SIZE - 1):
        cards ^= lowest(cards) if skipped < index else 0
    return lowest(cards)


def rank(cards: Cards) -> int:
    """The rank of the highest card, from 2 to 14 for an ace, or 0 if there are none."""
    return (position(cards) >> 2) + 2 if cards else 0


def either(first: Cards, second: Cards) -> Cards:
    """The first set, unless it is empty."""
    return first if first else second


def suit_of(card: Cards) -> Cards:
    """All thirteen cards of this card's suit."""
    # Two tests and no bit counting, which most processors can't do on vectors.
    odd = DIAMONDS | SPADES if card & (DIAMONDS | SPADES) else CLUBS | HEARTS
    major = HEARTS | SPADES if card & (HEARTS | SPADES) else CLUBS | DIAMONDS
    return odd & major


def above(card: Cards) -> Cards:
    """The higher cards of this card's suit."""
    return suit_of(card) & -(card << 1)


def below(card: Cards) -> Cards:
    """The lower cards of this card's suit."""
    return suit_of(card) & card - 1


def masters(cards: Cards, rivals: Cards) -> Cards:
    """Those of `cards` that none of `rivals` outranks in their own suit."""
    outranked = rivals >> 4
    outranked |= outranked >> 4
    outranked |= outranked >> 8
    outranked |= outranked >> 16
    outranked |= outranked >> 32
    return cards & ~outranked


def suit_strength(hand: Cards, suit: int) -> int:
    """Orders a hand's suits: by length, then cards from the top, then the later suit."""
    held = hand >> suit & CLUBS
    return count(held) << 56 | held << 2 | suit


def best_suit(hand: Cards) -> Cards:
    """The hand's cards in its longest suit. Ties go to higher cards, then the later suit."""
    minor = max(suit_strength(hand, 0), suit_strength(hand, 1))
    major = max(suit_strength(hand, 2), suit_strength(hand, 3))
    return hand & CLUBS << (max(minor, major) & 3)


def each(cards: Cards) -> Iterator[Cards]:
    """The cards one by one, from the highest down."""
    while cards:
        yield highest(cards)
        cards ^= highest(cards)


def name(card: Cards) -> str:
    """`AS`, `TH`."""
    return RANKS[position(card) >> 2] + SUITS[position(card) & 3]


def names(cards: Cards) -> list[str]:
    """The cards' names as a hand is held: by suit from spades, and each suit from the top."""
    suits = (SPADES, HEARTS, DIAMONDS, CLUBS)
    return [name(card) for suit in suits for card in each(cards & suit)]


def pretty(card_names: CardsLike) -> str:
    """Written for people: `A♠ T♥`."""
    text = card_names if isinstance(card_names, str) else " ".join(card_names)
    return text.translate(str.maketrans(SUITS, SYMBOLS))


# Outline symbols read as filled ones, and the emoji and text selectors are dropped.
_PLAIN = str.maketrans("♧♢♡♤", SYMBOLS, "\ufe0e\ufe0f\u200b\ufeff")
_LETTERS = str.maketrans(SYMBOLS, SUITS)
_RANK, _SUIT = "(?:10|[2-9TJQKA])", "[CDHS]"
_RANK_FIRST, _SUIT_FIRST = _RANK + _SUIT, _SUIT + _RANK


def parse_cards(text: CardsLike) -> list[Cards]:
    """The cards in the order written, with spaces, commas or nothing between them."""
    if not isinstance(text, str):
        text = " ".join(map(str, text)) if isinstance(text, Iterable) else str(text)
    words = re.findall(r"[^\s,;/]+", text.translate(_PLAIN))
    return [card for word in words for card in _parse_word(word)]


def parse_card(text: str) -> Cards:
    cards = parse_cards(text)
    if len(cards) != 1:
        raise NapError(f"{quoted(text)} isn't one card: write one, such as AS.")
    return cards[0]


def parse_hand(text: CardsLike) -> Cards:
    """Five different cards, as a mask."""
    cards, hand = parse_cards(text), 0
    for card in cards:
        if hand & card:
            raise NapError(f"{name(card)} is in the hand twice: give five different cards.")
        hand |= card
    if len(cards) != HAND_SIZE:
        raise NapError(f'A hand is five cards, not {len(cards)}: write it like "AS KS 9S 4H 2D".')
    return hand


def parse_deal(hands: Iterable[CardsLike] | str) -> list[Cards]:
    """Several hands, with no card in two. In one text, every five cards are a hand."""
    if isinstance(hands, str):
        cards = [name(card) for card in parse_cards(hands.replace("|", " "))]
        hands = [cards[at : at + HAND_SIZE] for at in range(0, len(cards), HAND_SIZE)]
    dealt: list[Cards] = []
    for text in hands:
        try:
            hand = parse_hand(text)
        except NapError as error:
            raise NapError(f"Hand {len(dealt) + 1}: {error}") from None
        if twice := hand & sum(dealt):
            raise NapError(f"{name(lowest(twice))} is in two hands: give each card once.")
        dealt.append(hand)
    return dealt


def _parse_word(word: str) -> list[Cards]:
    text = word.upper().translate(_LETTERS)
    card = f"{_RANK_FIRST}|{_SUIT_FIRST}"
    if not re.fullmatch(f"(?:{card})+", text):
        raise NapError(
            f"Can't read {quoted(word)} as cards: give each a rank (2-10, T, J, Q, K or A) "
            "and a suit (C, D, H or S), such as AS or 10h."
        )
    cards = []
    for pair in re.findall(card, text.replace("10", "T")):
        rank_letter, suit_letter = pair[::-1] if pair[0] in SUITS else pair
        cards.append(1 << RANKS.index(rank_letter) * 4 + SUITS.index(suit_letter))
    return cards
