"""The deal log: JSON Lines, a deal a line. docs/formats.md describes it."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.io.files import Source, is_file, named, read_lines
from napoleon_sim.io.notation import parse_cards, parse_deal
from napoleon_sim.io.recalled import Recalled, recall
from napoleon_sim.io.rule_file import from_document, to_document
from napoleon_sim.rules.cards import SUITS, SYMBOLS, Cards, name, names
from napoleon_sim.rules.contracts import MAX_PLAYERS, MIN_PLAYERS, Call, Rules

VERSION = 1
MAX_LOGGED_DEALS, MAX_LINE, MAX_ERRORS = 10_000_000, 64 * 1024, 100

_document_of = lru_cache(maxsize=8)(to_document)


def log_line(
    rules: Rules,
    hands: Sequence[Cards],
    calls: Sequence[Call],
    plays: Sequence[Cards],
    tricks: Sequence[int],
    chips: Sequence[int],
    is_forced: bool,
    **more: Any,
) -> str:
    deal = {
        "hands": [names(hand) for hand in hands],
        "calls": [rules.calls[call] for call in calls],
        "plays": [name(card) for card in plays] if any(calls) else [],
        "tricks": tricks,
        "chips": chips,
    }
    more |= {"forced": True} if is_forced else {}
    return json.dumps(deal | more | {"rules": _document_of(rules), "version": VERSION}) + "\n"


class Seating(NamedTuple):
    """What to assume of a deal that gives just one hand, where its play doesn't tell."""

    seat: int = 0
    players: int = 0


_UNSAID = Seating()


def count_lines(path: Source) -> int:
    """For a progress bar. A pipe can be read only once, so its length isn't known."""
    return (
        sum(1 for _ in read_lines(path, MAX_LINE))
        if isinstance(path, bytes) or is_file(path)
        else 0
    )


def read_log(
    path: Source, rules: Rules, errors: list[str], hint: Seating = _UNSAID
) -> Iterator[tuple[int, Recalled]]:
    """Each good deal with its number, as a stream. Each bad line adds to `errors`.

    A line is JSON, or `hands | calls | cards played`. One that names no rules has `rules`.
    """
    number = 0
    for at, line in enumerate(read_lines(path, MAX_LINE), start=1):
        text = line if line is None else line.strip()
        if text == "" or (text or "").startswith("#"):
            continue
        number += 1
        try:
            if text is None:
                raise NapError(
                    f"it is over the limit of {MAX_LINE // 1024} KB: put one deal on a line."
                )
            is_json = text[0] == "{" or (text[0] == "[" and "|" not in text)
            deal = _from_json(text, rules) if is_json else _from_typed(text, rules, hint)
        except NapError as error:
            errors.append(f"{named(path)}, line {at}: {error}")
            if len(errors) == MAX_ERRORS:
                errors.append(f"{named(path)} has too many bad lines to read on: check the file.")
                return
        else:
            yield number, deal


def _from_typed(text: str, rules: Rules, hint: Seating) -> Recalled:
    text = unicodedata.normalize("NFKC", text).partition("#")[0]
    hands, calls, plays, *more = (*text.split("|"), "", "")
    if "|" not in text or any(part.strip() for part in more):
        raise NapError("it isn't a deal: write hand / hand | calls | cards played.")
    names, cards = zip(*map(_name_and_cards, hands.split("/", MAX_PLAYERS)), strict=True)
    dealt, auction, played = (
        parse_deal(cards, True),
        rules.parse_calls(calls),
        parse_cards(plays, True),
    )
    if len({name.casefold() for name in names if name}) < sum(map(bool, names)):
        raise NapError("two hands have the same name: give each its own.")
    if len(dealt) > 1:
        return recall(rules, dealt, auction, played, names)
    trick = len(parse_cards(plays.partition("/")[0], True)) if "/" in plays else 0
    return _alone(
        rules, dealt[0], names[0], auction, played, hint._replace(players=trick or hint.players)
    )


def _name_and_cards(text: str) -> tuple[str | None, str]:
    name, colon, cards = text.partition(":")
    is_suit = name.strip().upper() in (*SUITS, *SYMBOLS) and (
        ":" in cards or name.strip() in SYMBOLS
    )
    return (name.strip() or None, cards.strip() or "?") if colon and not is_suit else (None, text)


def _alone(
    rules: Rules,
    hand: Cards,
    name: str | None,
    calls: Sequence[Call],
    plays: Sequence[Cards],
    hint: Seating,
) -> Recalled:
    """With no other hand written, the play shows the size of the table and whose the hand is."""
    sizes = (
        [max(hint.players, len(calls))]
        if hint.players
        else range(max(len(calls), MIN_PLAYERS), MAX_PLAYERS + 1)
    )
    faults = []
    for players in sizes:
        fits = {}
        for seat in range(players):
            try:
                names = [name if at == seat else None for at in range(players)]
                fits[seat + 1] = recall(
                    rules, [hand * (at == seat) for at in range(players)], calls, plays, names
                )
            except NapError as error:
                faults.append(str(error))
        if len(fits) == 1 or hint.seat in fits:
            return fits.get(hint.seat) or next(iter(fits.values()))
        if fits:
            raise NapError("the play doesn't show whose hand it is: write ? for each other hand.")
    # The seat that got furthest is the likeliest to be the writer's.
    raise NapError(
        max(faults[: sizes[0]]) if faults else f"{len(calls)} calls are too many for a table."
    )


def _from_json(text: str, rules: Rules) -> Recalled:
    try:
        deal, end = json.JSONDecoder().raw_decode(text)
        if text[end:].lstrip()[:1] not in ("", "#"):
            raise ValueError
    except (ValueError, RecursionError):
        raise NapError(
            f"it is cut off{_where_cut(text)}, or isn't JSON: mend or remove it."
        ) from None
    if not isinstance(deal, dict) or not all(
        isinstance(deal.get(key), list) for key in ("hands", "calls")
    ):
        raise NapError("it isn't a deal: give lists of hands, calls and plays, one deal a line.")
    if isinstance(deal.get("version"), int) and deal["version"] > VERSION:
        raise NapError("it is from a newer version of napoleon-sim: upgrade to read it.")
    own = deal.get("rules")
    if own is not None:  # a name is only ever a built-in set: a log may not open files
        rules = from_document(
            own if isinstance(own, dict) else {"base": own},
            "the log's" if isinstance(own, dict) else str(own),
        )
    calls = rules.parse_calls(
        ["pass"] * len(deal["calls"]) if deal.get("forced") is True else deal["calls"]
    )
    dealt, names = parse_deal(deal["hands"], True), deal.get("names")
    if not isinstance(names, list) or len(names) != len(dealt):
        names = [None] * len(dealt)
    plays = parse_cards(deal.get("plays") or "", True)
    recalled = recall(rules, dealt, calls, plays, [str(each) if each else None for each in names])
    tricks = recalled.game.tricks if recalled.game.is_over and not recalled.guessed else None
    for key, found in (("tricks", tricks), ("chips", recalled.chips)):
        if found is not None and deal.get(key, found) != found:
            raise NapError(
                f"its cards give {key} of {found}, not {quoted(deal[key])}: check the rules."
            )
    return recalled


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
