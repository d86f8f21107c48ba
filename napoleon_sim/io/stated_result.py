"""The result that ends a typed deal, such as `Ann went down` or `we won`."""

import re
from collections.abc import Sequence

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.io.recalled import StatedOutcome, spelling
from napoleon_sim.rules.contracts import call_name

_COUNTS = ("one", "two", "three", "four", "five")
_COUNT = f"[1-5]|{'|'.join(_COUNTS)}"
_DOWN = "(?:down|off)"
_RESULT = re.compile(
    rf"""
    \(?\b(?P<words>
        (?:not\ made|did(?:n't|n\u2019t|\ not)\ make)(?:\ it)? | failed
        | (?:went\ |was\ |were\ )?{_DOWN}(?:(?:\ by)?\ (?P<after>{_COUNT})(?:\ tricks?)?)?
        | (?:went\ |was\ |were\ )?(?P<before>{_COUNT})\ {_DOWN}
        | (?P<made>got\ it | made(?:\ it | \ (?P<taken>{_COUNT})(?:\ tricks?)?)?)
        | (?P<side>won | lost)
    )[.!)]{{0,3}}$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_RESULT = 40
_SEPARATORS = " ,;:(-\u2013\u2014"
_ENDS_OF_CARDS = ("club", "diamond", "heart", "spade", "joker")


def take_result(
    text: str, names: Sequence[str | None], calls: Sequence[str] = ()
) -> tuple[str, StatedOutcome | None]:
    """Part the calls and cards from any result in words at their end. `calls` are the table's."""
    found = _RESULT.search(text, max(len(text) - _LONGEST_RESULT, 0))
    if not found:
        return text, None
    rest, short = text[: found.start()].rstrip(_SEPARATORS), found["after"] or found["before"]
    if found[0][0].isdigit() and _ends_in_a_move(f"{rest} {short}", names):
        rest, short = f"{rest} {short}", None
    subject = _subject_at_end(rest, names)
    rest = rest[: len(rest) - len(subject)]
    if rest.count("|") == 1 and len(subject) == 2 and _is_read(subject, as_cards=True):
        raise NapError(
            f"{quoted(subject)} may be a person or a card: put one more | before the result."
        )
    rest = rest.rstrip(_SEPARATORS)
    _refuse_a_stranger(rest, calls)
    return rest, StatedOutcome(
        words=found["words"],
        is_success=bool(found["made"]) or found["words"].lower() == "won",
        is_of_a_side=bool(found["side"]),
        subject=subject,
        tricks_short=_number(short),
        tricks_taken=_number(found["taken"]),
    )


def _ends_in_a_move(text: str, names: Sequence[str | None]) -> bool:
    """Say whether the figure in `2 down` is rather a bid, or a card's rank as in `♠A K 2`."""
    _, is_in_play, last_part = text.rpartition("|")
    if re.search(r"\b(?:pool|stakes):? \d$", text, re.IGNORECASE):
        return True
    if is_in_play:
        return _is_read(last_part, as_cards=True)
    return not _subject_at_end(text[:-2], names)


def _subject_at_end(text: str, names: Sequence[str | None]) -> str:
    """Find whom the result is told of: a name that stands before a hand, or a pronoun."""
    for name in sorted((*filter(None, names), "me", "i", "we", "they"), key=len, reverse=True):
        before, end = text[: -len(name)], text[-len(name) :]
        if spelling(end) == spelling(name) and not (before[-1:].isalnum() or name.isdigit()):
            return end
    return ""


def _refuse_a_stranger(text: str, calls: Sequence[str]) -> None:
    """Refuse a word before the result that is neither the last card nor the last call."""
    word = re.split(r"[ |/,;(]", text)[-1]
    if len(word) < 2 or not word.isalpha() or word.lower().removesuffix("s") in _ENDS_OF_CARDS:
        return
    if word.lower() in (*calls, "with", "without") and "|" not in text:
        return
    # `Dad` and `Chad` would read as cards, with the suit before the rank.
    is_a_word = len(word) > 2 and not word.isupper() and "|" in text
    if is_a_word or not _is_read(word, as_cards="|" in text):
        raise NapError(
            f"{quoted(word)} is nobody at this table: before the result, put only I, we, they, or "
            "a name that also stands before a hand."
        )


def _is_read(word: str, as_cards: bool) -> bool:
    try:
        return bool(parse_cards(word, True) if as_cards else call_name(word))
    except NapError:
        return False


def _number(count: str | None) -> int | None:
    return None if count is None else int(call_name(count))
