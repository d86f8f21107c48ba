"""The deal log: JSON Lines, a deal a line. docs/formats.md describes it.

A line over 64 KB is refused, a bad line is named and skipped, and reading stops at the hundredth. A
key that is repeated, misspelt or of the wrong kind is refused, and a note names any other that
played no part, except `seed`.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, NamedTuple

from napoleon_sim.errors import Message, NapError, quoted
from napoleon_sim.io.files import Source, is_file, named, read_lines
from napoleon_sim.io.notation import parse_cards, parse_deal
from napoleon_sim.io.recalled import WRITER, Recalled, Written, identity, recall
from napoleon_sim.io.rule_file import from_document, to_document
from napoleon_sim.io.typed_deal import Seating as Seating
from napoleon_sim.io.typed_deal import read_typed
from napoleon_sim.rules.cards import Cards, name, names
from napoleon_sim.rules.contracts import PASS, Call, Rules
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.pool import Carry
from napoleon_sim.rules.score import MAX_CHIPS, MAX_ROUNDS_LEFT, Score

VERSION = 2
MAX_LOGGED_DEALS = 10_000_000
MAX_LINE = 64 * 1024
"""The longest line of a log, in bytes."""
MAX_ERRORS = 100
"""At most this many bad lines are reported."""

_RULING = "|,;-=_` \t"
"""A line of only these is a spreadsheet's empty row, or is ruled between deals."""
_COMMENT = re.compile(r"#(?!\d+[ .):-])")
"""A line that starts like `#4 ` is a numbered deal."""
_KEYS = (
    *("hands", "calls", "plays", "forced", "names", "score", "rounds_left", "rules", "version"),
    *("players", "pool", "stakes", "stock", "peeps", "discards"),
)
"""The keys that say what the deal was, so that a slip in one must not pass."""
_OTHER_KEYS = ("tricks", "chips", "deal", "you", "seed")

_SEATS_IN_VERSION_1 = 6

_document_of = lru_cache(maxsize=8)(to_document)


class Played(NamedTuple):
    """A finished deal, as it is logged. The fields are those of a `Deal`."""

    dealt: Sequence[Cards | None]
    calls: Sequence[Call]
    plays: Sequence[Cards]
    tricks: Sequence[int]
    chips: Sequence[int]
    is_forced: bool
    stock: Sequence[Cards]
    discards: Cards
    peeps: Sequence[int]
    carry: Carry


def log_line(rules: Rules, deal: Deal | Played, /, **more: Any) -> str:
    """Write a finished deal in the lowest version that holds it, with `more` keys about it."""
    line = {
        "hands": [names(hand) if hand else "?" for hand in deal.dealt],
        "calls": [rules.calls[call] for call in deal.calls],
        "plays": [name(card) for card in deal.plays] if any(deal.calls) else [],
        "tricks": deal.tricks,
        "chips": deal.chips,
    }
    players = len(deal.chips)
    newer = {
        "players": players if players > len(deal.dealt) else 0,
        "pool": deal.carry.pool,
        "stakes": deal.carry.stakes if deal.carry.stakes > 1 else 0,
        "stock": [name(card) for card in deal.stock[: rules.stock_size]],
        "peeps": [seat + 1 for seat in deal.peeps],
        "discards": names(deal.discards),
    }
    newer = {key: own for key, own in newer.items() if own or (key == "pool" and rules.has_pool)}
    version = VERSION if newer or players > _SEATS_IN_VERSION_1 else 1
    more |= {"forced": True} if deal.is_forced else {}
    more |= {"rules": _document_of(rules), "version": version}
    return json.dumps(line | newer | more) + "\n"


class BadLine(Message):
    """The message about a line that was refused, which also knows its `line` and its `cause`."""

    line: int
    cause: str

    @classmethod
    def of(cls, path: Source, line: int, cause: str) -> "BadLine":
        message = cls(f"{named(path)}, line {line}: {cause}")
        message.line, message.cause = line, Message(cause)
        return message


_UNSAID = Seating()


def count_lines(path: Source) -> int:
    """Count the lines, or give 0 for a pipe, which can be read only once."""
    return sum(1 for _ in read_lines(path, MAX_LINE)) if _can_read_twice(path) else 0


def count_deals(path: Source) -> int:
    """Count the lines that should hold a deal, or give 0 for a pipe, which is read only once."""
    return sum(1 for _ in _deal_lines(path)) if _can_read_twice(path) else 0


def _can_read_twice(path: Source) -> bool:
    return isinstance(path, bytes) or is_file(path)


def _deal_lines(path: Source) -> Iterator[tuple[int, str | None]]:
    """Yield each line that isn't blank or a comment, with its number. One too long is `None`."""
    for at, line in enumerate(read_lines(path, MAX_LINE), start=1):
        text = line if line is None else line.strip()
        if text is None or (text.strip(_RULING) and not _COMMENT.match(text)):
            yield at, text


def read_log(
    path: Source, rules: Rules, errors: list[str], hint: Seating = _UNSAID
) -> Iterator[tuple[int, Recalled]]:
    """Yield each good deal with its number. Each bad line adds a `BadLine` to `errors`.

    A line is JSON, or `hands | calls | cards played`. One that names no rules has `rules`.
    """
    number = 0
    for at, text in _deal_lines(path):
        # A bad deal keeps its number, but a title above the first deal has none.
        number += bool(number or text is None or not set(text).isdisjoint("|\t{["))
        try:
            if text is None:
                raise NapError(
                    f"it is over the limit of {MAX_LINE // 1024} KB: put one deal on a line."
                )
            is_json = text[0] == "{" or (text[0] == "[" and "|" not in text)
            deal = _from_json(text, rules) if is_json else read_typed(text, rules, hint)
        except NapError as error:
            errors.append(BadLine.of(path, at, error.marked))
            if len(errors) == MAX_ERRORS:
                errors.append(f"{named(path)} has too many bad lines to read on: check the file.")
                return
        else:
            yield number, replace(deal, line=at)


def _from_json(text: str, rules: Rules) -> Recalled:
    deal = _keys_in(text)
    own = deal.get("rules")
    if own is not None:  # a name is only ever a built-in set: a log may not open files
        rules = from_document(
            own if isinstance(own, dict) else {"base": own},
            "the log's" if isinstance(own, dict) else str(own),
        )
    calls, dealt = rules.parse_calls(deal["calls"]), parse_deal(deal["hands"], True)
    plays, names = parse_cards(deal.get("plays", ""), True), _names_in(deal)
    spoken = _before_forcing(calls, rules, len(names)) if deal.get("forced") else calls
    number = deal["deal"] if type(deal.get("deal")) is int else None
    written = Written(rules, dealt, spoken, plays, names, number=number)._replace(
        stock=parse_cards(deal.get("stock", ""), True),
        discards=parse_cards(deal.get("discards", ""), True),
        peeps=[seat - 1 for seat in deal.get("peeps", ())],
        pool=deal.get("pool"),
        stakes=deal.get("stakes", 1),
    )
    recalled = recall(written)
    known = recalled.known
    unused = [key for key in deal if key not in (*_KEYS, *_OTHER_KEYS)]
    if "deal" in deal and number is None:
        unused.append("deal")
    if "you" in deal and recalled.seat_of(WRITER[0]) != deal["you"]:
        unused.append("you")
    for key, found in {
        "tricks": known.tricks if known.is_over else None,
        "chips": recalled.chips,
    }.items():
        if key in deal and found is None:
            unused.append(key)
        elif key in deal and deal[key] != found:
            raise NapError(
                f"its cards give {key} of {found}, not {quoted(deal[key])}: check the rules."
            )
    return replace(
        recalled, written=recalled.written._replace(unused=unused), score=_score_in(deal)
    )


def _before_forcing(calls: Sequence[Call], rules: Rules, players: int) -> list[Call]:
    """Give the passes that a forced bid stands for."""
    bids = {seat: call for seat, call in enumerate(calls) if call}
    if bids not in ({}, {rules.forced_seat(players): 1}):
        raise NapError("its calls aren't a bid that these rules force: check forced and the rules.")
    return [PASS] * len(calls)


def _keys_in(text: str) -> dict[str, Any]:
    """Read a JSON line, and check the kind of each value. A key that is null is left out."""
    try:
        deal, end = json.JSONDecoder(object_pairs_hook=_each_key_once).raw_decode(text)
        if text[end:].lstrip()[:1] not in ("", "#"):
            raise ValueError
    except NapError:
        raise
    except (ValueError, RecursionError):
        raise NapError(
            f"it is cut off{_where_cut(text)}, or isn't JSON: mend or remove it."
        ) from None
    if not isinstance(deal, dict) or not all(
        isinstance(deal.get(key), list) for key in ("hands", "calls")
    ):
        raise NapError("it isn't a deal: give lists of hands, calls and plays, one deal a line.")
    deal = {key: value for key, value in deal.items() if value is not None}
    if type(deal.get("version")) is int and deal["version"] > VERSION:
        raise NapError("it is from a newer version of napoleon-sim: upgrade to read it.")
    missing = [key for key in _KEYS if key not in deal]
    for key in sorted(deal.keys() - {*_KEYS, *_OTHER_KEYS}):
        if meant := get_close_matches(key[:60].lower(), missing, n=1, cutoff=0.85):
            raise NapError(f"it has the key {quoted(key)}: did you mean {quoted(meant[0])}?")
    hands, names, peeps = len(deal["hands"]), deal.get("names"), deal.get("peeps")
    is_sized = _is_within(deal.get("players"), hands, hands + 1)
    seats = range(1, (deal["players"] if is_sized else hands) + 1)
    are_seats = isinstance(peeps, list) and all(_is_within(seat, 1, hands) for seat in peeps)
    wanted = {
        "version": (deal.get("version") in (1, VERSION), f"1 or {VERSION}"),
        "players": (is_sized, f"{hands}, or {hands + 1} if the dealer sat out"),
        "pool": (type(deal.get("pool")) is int, "a whole number of chips"),
        "stakes": (type(deal.get("stakes")) is int, "a whole number"),
        "peeps": (are_seats and _is_rising(deal["peeps"]), "seats in order, counted from 1"),
        "forced": (isinstance(deal.get("forced"), bool), "true or false"),
        "you": (type(deal.get("you")) is int and deal["you"] in seats, "a seat, counted from 1"),
        "names": (isinstance(names, list) and len(names) == len(seats), "a name for each seat"),
    }
    for key, (is_right, cure) in wanted.items():
        if key in deal and not is_right:
            raise NapError(f"its key {quoted(key)} can't be {quoted(deal[key])}: give {cure}.")
    return deal | {"players": len(seats)}


def _is_rising(numbers: list[int]) -> bool:
    return numbers == sorted(set(numbers))


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise NapError(f"it has the key {quoted(key)} twice: give it once.")
    return dict(pairs)


def _names_in(deal: dict[str, Any]) -> list[str | None]:
    """Give each seat's name. The seat of `you` is the writer's, where no name says otherwise."""
    written = deal.get("names", [None] * deal["players"])
    names = [None if each in (None, "") else str(each) for each in written]
    if "you" in deal and not any(name and identity(name) in WRITER for name in names):
        names[deal["you"] - 1] = names[deal["you"] - 1] or "You"
    return names


def _score_in(deal: dict[str, Any]) -> Score | None:
    chips, rounds_left, seats = deal.get("score"), deal.get("rounds_left"), deal["players"]
    if chips is None and rounds_left is None:
        return None
    is_for_each_seat = isinstance(chips, list) and len(chips) == seats
    if not (
        is_for_each_seat and all(_is_within(own, -MAX_CHIPS, MAX_CHIPS) for own in deal["score"])
    ):
        raise NapError(f"its key 'score' must list the chips of {seats} seats, as whole numbers.")
    if not _is_within(rounds_left, 0, MAX_ROUNDS_LEFT):
        raise NapError(
            f"its score needs the key 'rounds_left': give a number from 0 to {MAX_ROUNDS_LEFT:,}."
        )
    return Score(tuple(deal["score"]), deal["rounds_left"])


def _is_within(number: Any, least: int, most: int) -> bool:
    return type(number) is int and least <= number <= most


def _where_cut(text: str) -> str:
    calls, (_, has_plays, plays) = (
        text.partition('"calls"')[2].partition("]")[0],
        text.partition('"plays"'),
    )
    return (
        f" in trick {plays.count(',') // (calls.count(',') + 1) + 1}"
        if has_plays and "]" not in plays
        else ""
    )
