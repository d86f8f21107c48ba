"""Reading conditions on a hand, such as `trumps>=4, side_aces=1`. They are never run as code."""

import operator
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from napoleon_sim.errors import NapError, option, quoted, unknown
from napoleon_sim.io.notation import RANK_WORDS
from napoleon_sim.rules.cards import ACE, RANKS

TextsLike = str | Iterable[str]
"""A text whose parts are divided by commas, or several such texts."""

MAX_LENGTH = 1000
"""The most characters of conditions, or of names, that are read."""
RANK_COLUMNS = (
    "trump_high",
    "trump_second",
    "trump_third",
    "side_high",
    "side_second",
    "high_card",
)
"""The bidder's columns whose values are ranks."""

_COMPARISONS: dict[str, Callable[[Any, float], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OTHER_SIGNS = {"==": "=", "≠": "!=", "<>": "!=", "≤": "<=", "=<": "<=", "≥": ">=", "=>": ">="}
_RANK_NAMES = dict(enumerate([*RANKS, "JK"], start=2))
_RANK_VALUES = {word: RANKS.index(letter) + 2 for word, letter in RANK_WORDS.items()}
_RANK_VALUES |= dict.fromkeys(("jk", "joker"), ACE + 1)
_CONDITION = re.compile(r"([a-z][a-z_ -]*?) ?([<>=!≠≤≥]+) ?(-?[0-9]{1,9}(?:\.[0-9]+)?|[a-z]+)")


class Condition(NamedTuple):
    """One comparison of a bidder's column with a number."""

    column: str
    sign: str
    value: float

    def holds(self, values: Any) -> Any:
        """Say whether it holds of one value of its column, or of each in an array."""
        return _COMPARISONS[self.sign](values, self.value)

    def __str__(self) -> str:
        return f"{self.column}{self.sign}{value_name(self.column, self.value)}"


Conditions = tuple[Condition, ...]
"""Conditions, all of which are to hold."""


def value_name(column: str, value: float) -> str:
    """Write a column's value as it may be typed, which for a high rank is its letter."""
    is_lettered = column in RANK_COLUMNS and value in _RANK_NAMES and value > 10
    return _RANK_NAMES[int(value)] if is_lettered else f"{value:.10g}"


def parse_conditions(given: TextsLike, columns: Collection[str]) -> Conditions:
    """Read conditions, each of which must be on one of `columns`."""
    return tuple(_condition(part, columns) for part in _parts(given, "where"))


def parse_names(given: TextsLike, known: Collection[str]) -> list[str]:
    """Read a list of columns, each of which must be `known`."""
    return [_column(part, known) for part in _parts(given, "by")]


def _parts(given: TextsLike, name: str) -> list[str]:
    texts = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if len(text := ",".join(map(str, texts))) > MAX_LENGTH:
        raise NapError(f"{option(name)} is over {MAX_LENGTH:,} characters long: shorten it.")
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    parts = (part.strip(" '\"\u2018\u2019\u201c\u201d") for part in re.split(r"[,;&]| and ", text))
    return [part for part in parts if part]


def _column(text: str, known: Collection[str]) -> str:
    if (column := re.sub("[ -]", "_", text)) not in known:
        raise unknown("column", column, known)
    return column


def _condition(text: str, columns: Collection[str]) -> Condition:
    parts = _CONDITION.fullmatch(text)
    if not parts or (sign := _OTHER_SIGNS.get(parts[2], parts[2])) not in _COMPARISONS:
        raise NapError(
            f"Can't read {quoted(text)} as a condition: give a column, one of = != < <= > >=, and "
            'a number or rank, with commas between conditions, as in "trumps>=4, trump_high=A".'
        )
    if parts[1] == "players":
        raise NapError(
            f"{option('where')} is about the hand alone: "
            f"for the size of the table, use {option('players')}."
        )
    column, word = _column(parts[1], columns), parts[3]
    if not word.isalpha():
        return Condition(column, sign, float(word))
    if column in RANK_COLUMNS and word in _RANK_VALUES:
        return Condition(column, sign, _RANK_VALUES[word])
    wanted = "a rank, such as 9, T or K" if column in RANK_COLUMNS else "a number"
    raise NapError(f"{column} can't be compared with {quoted(word)}: give {wanted}.")
