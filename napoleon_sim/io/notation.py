"""Reading cards and hands as people write them."""

import operator
import re
import unicodedata
from collections.abc import Iterable, Sequence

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
    union,
)

UNKNOWN: Cards = 0
"""A card that was written as `?`."""

_GLYPHS = {
    0x1F0A1 + 16 * row + place: f" {rank}{suit} "
    for row, suit in enumerate("SHDC")
    for place, rank in enumerate("A23456789TJ QK")  # the gap is a knight
    if rank != " "
} | dict.fromkeys((0x1F0BF, 0x1F0CF, 0x1F0DF), "JK")
# Outline symbols read as filled ones, and the emoji and text selectors are dropped.
_PLAIN = str.maketrans("♧♢♡♤\u2013\u2014", f"{SYMBOLS}--", "\ufe0e\ufe0f\u200b\ufeff") | _GLYPHS
_LETTERS = str.maketrans(SYMBOLS, SUITS)
_RANK = "[2-9TJQKA]"
_SUIT = "[CDHS]"
_DOTTED = re.compile(rf"(?:[NESW]:)?((?:{_RANK}*|-)(?:\.(?:{_RANK}*|-)){{3}})")
"""A hand as bridge programs write it: perhaps its seat, and then its four suits, spades first."""
_PARTED_RUN = re.compile(
    rf"{_RANK}{{2}}[.-]++{_RANK}|{_RANK}[.-]++{_RANK}{{2}}|{_RANK}[.-]{{2,}}+{_RANK}"
)
"""Marks among one suit's ranks that aren't one between each two, and so may be parting suits."""
_SOUTH_OR_SPADES = re.compile(rf"S: ?(?=.*{_RANK}{{2}}){_RANK}++(?:[ ,;/-]++{_RANK}++)++[ ,;/-]*")
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
RANK_WORDS = dict(zip((*_NUMBERS, "jack", "queen", "king", "ace"), RANKS, strict=True))
RANK_WORDS |= {"deuce": "2", "knave": "J", "10": "T", **{rank.lower(): rank for rank in RANKS}}
_IN_WORDS = re.compile(
    rf"\b(?:the )?((?:(?:{'|'.join(RANK_WORDS)}),? (?:and )?){{1,5}})(?:of )?"
    r"(?:(club|diamond|heart|spade)s?)\b",
    re.IGNORECASE | re.ASCII,
)


def parse_cards(text: CardsLike, may_be_unknown: bool = False) -> list[Cards]:
    """Read the cards in the order written. docs/commands.md lists the spellings."""
    text = " ".join(unicodedata.normalize("NFKC", _as_text(text).translate(_PLAIN)).split())
    text = _IN_WORDS.sub(_as_letters, text)
    if re.match(rf"(?:10|{_RANK}) [{SYMBOLS}]", text, re.IGNORECASE):
        text = re.sub(f" (?=[{SYMBOLS}])", "", text)
    if _SOUTH_OR_SPADES.fullmatch(text.upper().replace("10", "T")):
        raise _which_suits(text)
    cards: list[Cards] = []
    voids: list[str] = []
    suit, is_by_suit = "", False
    for word in re.findall(r"""[^\s,;/\[\](){}'"\u2018\u2019\u201c\u201d]+""", text):
        if may_be_unknown and not word.strip("?"):
            cards += [UNKNOWN] * (1 if word == "??" else len(word))
        elif word.lower() not in ("and", "the"):
            found, suit = _parse_word(word, suit)
            cards += found
            is_by_suit |= bool(found and suit)
            if not found and word.strip(".-"):
                voids.append(word)
    if voids and not is_by_suit:  # only a hand that is written by suit names one that it lacks
        raise _not_cards(voids[0])
    return cards


def parse_card(text: str) -> Cards:
    cards = parse_cards(text)
    if len(cards) != 1:
        raise NapError(f"{quoted(text)} isn't one card: write one, such as AS.")
    return cards[0]


def parse_hand(text: CardsLike) -> Cards:
    """Read five different cards, as a mask."""
    return hand_of(parse_cards(text))


def parse_known_cards(text: CardsLike) -> Cards:
    """Read the cards that are named in a hand of five, in which `?` stands for any card."""
    text = _as_text(text)
    if re.search(r"(?<!\S)x+(?!\S)", text, re.IGNORECASE):
        raise NapError(
            'An x might be any card or a small one: write ? for any, as in "AS KS ? ? ?".'
        )
    cards = parse_cards(text, may_be_unknown=True)
    if len(cards) < HAND_SIZE:  # then `??` is two cards, and not one with two letters
        cards = parse_cards(re.sub(r"\?(?=\?)", "? ", text), may_be_unknown=True)
    if len(cards) < HAND_SIZE:
        raise NapError(f"A hand is five cards, not {len(cards)}: add the rest, or ? for any card.")
    return hand_of(cards)


def hand_of(cards: Sequence[Cards]) -> Cards:
    hand = 0
    for card in map(bare, cards):
        if hand & card:
            raise NapError(f"{name(card)} is in the hand twice: give five different cards.")
        hand |= card
    if len(cards) != HAND_SIZE:
        raise NapError(f'A hand is five cards, not {len(cards)}: write it like "AS KS 9S 4H 2D".')
    return hand


def parse_deal(hands: Iterable[CardsLike] | str, may_be_unknown: bool = False) -> list[Cards]:
    """Read several hands, with no card in two. In one text, every five cards are a hand."""
    if isinstance(hands, str):
        cards = [name(card) for card in parse_cards(hands.replace("|", " "))]
        hands = [cards[at : at + HAND_SIZE] for at in range(0, len(cards), HAND_SIZE)]
    dealt: list[Cards] = []
    for text in hands:
        try:
            written = parse_cards(text, may_be_unknown)
            hand = UNKNOWN if written == [UNKNOWN] else hand_of(written)
        except NapError as error:
            raise NapError(f"Hand {len(dealt) + 1}: {error.marked}") from None
        if twice := hand & union(dealt):
            raise NapError(f"{name(lowest(twice))} is in two hands: give each card once.")
        dealt.append(hand)
    return dealt


def _as_text(cards: CardsLike) -> str:
    is_list = isinstance(cards, Iterable) and not isinstance(cards, str)
    return " ".join(map(str, cards)) if is_list else str(cards)


def _as_letters(spelt: re.Match[str]) -> str:
    ranks = (RANK_WORDS[word] for word in re.findall(r"\w+", spelt[1].lower()) if word != "and")
    return " ".join(rank + spelt[2][0] for rank in ranks)


def _parse_word(word: str, suit: str) -> tuple[list[Cards], str]:
    """Give a word's cards, and the suit that bare ranks after it would be of, as in `♠ A K`."""
    text = word.upper().replace("10", "T").replace("JOKER", "JK")
    # Ranks before a letter would take in `AKs`, which is shorthand for many hands.
    if re.fullmatch(f"{_RANK}{{2,5}}[{SYMBOLS}]", text):
        text = text[-1] + text[:-1]
    text = text.translate(_LETTERS)
    if dotted := _DOTTED.fullmatch(text):
        text = "".join(map(operator.add, SUITS[::-1], dotted[1].split(".")))
    card, plain = f"JK(?::{_SUIT})?|{_RANK}{_SUIT}", re.sub("[.-]", "", text)
    is_under_suit = bool(suit) and re.fullmatch(f"{_RANK}+", plain) and plain != "JK"
    if re.fullmatch(f"(?:{card})*+", plain):
        return [_card(pair) for pair in re.findall(card, plain)], "" if plain else suit
    if is_under_suit or re.fullmatch(f"(?:{_SUIT}:?{_RANK}*+)++", plain):
        if _PARTED_RUN.search(text):
            raise _which_suits(word)
        groups = re.findall(f"({_SUIT}):?({_RANK}*)", suit + plain)
        return [_card(rank + own) for own, ranks in groups for rank in ranks], groups[-1][0]
    raise _not_cards(word)


def _which_suits(text: str) -> NapError:
    return NapError(
        f"{quoted(text)} may be one suit or several: "
        "name each suit, as in SAK9.H4.D2, or give all four with three dots, as in AK9.4.2."
    )


def _not_cards(word: str) -> NapError:
    return NapError(
        f"Can't read {quoted(word)} as cards: give each a rank (2-10, T, J, Q, K or A) "
        "and a suit (C, D, H or S), such as AS or 10h."
    )


def _card(pair: str) -> Cards:
    if pair.startswith("JK"):
        return NAMING_CLUBS << SUITS.index(pair[-1]) if ":" in pair else JOKER
    return 1 << RANKS.index(pair[0]) * len(SUITS) + SUITS.index(pair[1])
