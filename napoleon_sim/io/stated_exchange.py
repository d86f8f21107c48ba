"""What a typed deal says besides its calls and cards: `peep 3 pass, drew QS, threw 2D`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.rules.cards import Cards, name
from napoleon_sim.rules.contracts import Call, Rules, split_calls

_MEANINGS = {
    **dict.fromkeys(("widow", "saw"), "widow"),
    **dict.fromkeys(("drew", "drawn"), "drew"),
    **dict.fromkeys(("threw", "discarded"), "threw"),
    **{word: word for word in ("pool", "stakes")},
}
_WORD = re.compile(rf"(?<![\w-])({'|'.join(_MEANINGS)})(?![\w-]):?", re.IGNORECASE)
_PEEPS = ("peep", "peeped", "peeps")
_PUNCTUATION = " ,;"


class Exchange(NamedTuple):
    """The cards seen, drawn and thrown, with 0 for one unknown, and what was played for."""

    stock: Sequence[Cards]
    widow: Sequence[Cards]
    drawn: Sequence[Cards]
    discards: Sequence[Cards]
    pool: int | None
    stakes: int


def with_exchange_apart(text: str, rules: Rules) -> str:
    """Put a bar between the calls and any words that follow them about the exchange."""
    calls, bar, rest = text.partition("|")
    found = (word for word in _WORD.finditer(calls) if word[1].lower() not in rules.calls)
    if not (first := next(found, None)):
        return text
    return f"{calls[: first.start()]}|{calls[first.start() :]}{bar}{rest}"


def take_exchange(parts: Sequence[str]) -> tuple[list[str], Exchange]:
    """Take the exchange out of the parts of a line that follow the calls."""
    rest, said = [], dict[str, str]()
    for part in parts:
        before, *pieces = _WORD.split(part)
        if not pieces:
            rest.append(part)
        elif before.strip(_PUNCTUATION) or rest:
            raise NapError(
                f"{quoted(pieces[0])} is out of place: put it after the calls, with no name "
                "before it, as in | 3 pass, drew QS, threw 2D | and then the cards played."
            )
        for word, text in zip(pieces[::2], pieces[1::2], strict=True):
            if _MEANINGS[word.lower()] in said:
                raise NapError(f"it says {quoted(word)} twice: say it once.")
            said[_MEANINGS[word.lower()]] = text.strip(_PUNCTUATION)
    widow, drawn, discards = (_cards_after(word, said) for word in ("widow", "drew", "threw"))
    pool, stakes = (_number_after(word, said) for word in ("pool", "stakes"))
    stock = _stock_of(widow, drawn)
    return rest, Exchange(stock, widow, drawn, discards, pool, 1 if stakes is None else stakes)


def _number_after(word: str, said: dict[str, str]) -> int | None:
    if word in said and not re.fullmatch("[0-9]{1,9}", said[word]):
        raise NapError(f"{quoted(word)} needs only a number after it: put every call first.")
    return int(said[word]) if word in said else None


def _cards_after(word: str, said: dict[str, str]) -> list[Cards]:
    if word not in said:
        return []
    try:
        cards = parse_cards(said[word], True)
    except NapError:
        cards = []
    if not cards:
        raise NapError(
            f"{quoted(word)} needs only cards after it, or ?: put every call first, as in "
            "peep 3 pass, drew QS, threw 2D."
        )
    return cards


def _stock_of(widow: list[Cards], drawn: list[Cards]) -> list[Cards]:
    """Give the stock from the top, where the widow lies."""
    if len(widow) > 1:
        raise NapError(f"the widow is one card, not {len(widow)}: check the cards.")
    if not (any(widow) and any(drawn)):
        return widow if any(widow) else drawn
    if widow[0] not in drawn:
        raise NapError(f"the widow {name(widow[0])} isn't among the cards drawn: check the cards.")
    return sorted(drawn, key=lambda card: card != widow[0])


def parse_auction(text: str, rules: Rules) -> tuple[tuple[Call, ...], list[int]]:
    """Read the calls, and the seats that peeped. A `peep` stands before its seat's call."""
    words, peeps = list[str](), list[int]()
    for word in split_calls(text):
        if word not in _PEEPS:
            words.append(word)
        elif len(words) in peeps:
            raise NapError("a peep follows a peep: write each seat's call after its own peep.")
        else:
            peeps.append(len(words))
    if len(words) in peeps:
        raise NapError("the calls end in a peep: write that seat's call after it, even a pass.")
    return rules.parse_calls(words), peeps
