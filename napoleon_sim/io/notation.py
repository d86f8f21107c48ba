"""Reading cards and hands as people write them."""

import re
from collections.abc import Iterable

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.rules.cards import (
    HAND_SIZE,
    JOKER,
    NAMING_CLUBS,
    RANKS,
    SUITS,
    SYMBOLS,
    Cards,
    CardsLike,
    bare,
    lowest,
    name,
)

# Outline symbols read as filled ones, and the emoji and text selectors are dropped.
_PLAIN = str.maketrans("♧♢♡♤", SYMBOLS, "\ufe0e\ufe0f\u200b\ufeff")
_LETTERS = str.maketrans(SYMBOLS, SUITS)
_RANK, _SUIT = "(?:10|[2-9TJQKA])", "[CDHS]"
_JOKER = "(?:JOKER|JK|🃏)"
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
    for card in map(bare, cards):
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
    card = f"{_JOKER}(?::{_SUIT})?|{_RANK_FIRST}|{_SUIT_FIRST}"
    if not re.fullmatch(f"(?:{card})+", text):
        raise NapError(
            f"Can't read {quoted(word)} as cards: give each a rank (2-10, T, J, Q, K or A) "
            "and a suit (C, D, H or S), such as AS or 10h."
        )
    cards = []
    for pair in re.findall(card, text.replace("10", "T")):
        if re.match(_JOKER, pair):
            cards.append(NAMING_CLUBS << SUITS.index(pair[-1]) if ":" in pair else JOKER)
            continue
        rank_letter, suit_letter = pair[::-1] if pair[0] in SUITS else pair
        cards.append(1 << RANKS.index(rank_letter) * 4 + SUITS.index(suit_letter))
    return cards
