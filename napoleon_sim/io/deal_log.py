"""The deal log: JSON Lines, a deal a line. docs/formats.md describes it."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.io.files import PathLike, named, read_lines
from napoleon_sim.io.notation import parse_cards, parse_deal
from napoleon_sim.io.rule_file import from_document, to_document
from napoleon_sim.rules.cards import Cards, CardsLike, name, names
from napoleon_sim.rules.contracts import Call, CallsLike, Rules
from napoleon_sim.rules.game import Game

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


def count_lines(path: PathLike) -> int:
    """For a progress bar. A pipe can be read only once, so its length isn't known."""
    return sum(1 for _ in read_lines(path, MAX_LINE)) if os.path.isfile(path) else 0


def read_log(path: PathLike, rules: Rules, errors: list[str]) -> Iterator[tuple[int, Game]]:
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
            game = _from_json(text, rules) if text[0] in "{[" else _from_typed(text, rules)
        except NapError as error:
            errors.append(f"{named(path)}, line {at}: {error}")
            if len(errors) == MAX_ERRORS:
                errors.append(f"{named(path)} has too many bad lines to read on: check the file.")
                return
        else:
            yield number, game


def _from_typed(text: str, rules: Rules) -> Game:
    hands, calls, plays, *more = (*text.split("|"), "", "")
    if "|" not in text or any(part.strip() for part in more):
        raise NapError("it isn't a deal: write hand / hand | calls | cards played.")
    return _played(rules, hands.split("/"), calls, plays)


def _from_json(text: str, rules: Rules) -> Game:
    try:
        deal = json.loads(text)
    except (ValueError, RecursionError):
        where = ""
        if cut := re.search(r'"calls":\s*\[(.*?)\].*"plays":\s*\[([^\]]*)$', text):
            where = f" in trick {cut[2].count(',') // (cut[1].count(',') + 1) + 1}"
        raise NapError(f"it is cut off{where}, or isn't JSON: mend or remove it.") from None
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
    calls = ["pass"] * len(deal["calls"]) if deal.get("forced") is True else deal["calls"]
    game = _played(rules, deal["hands"], calls, deal.get("plays") or "")
    for key, found in (("tricks", game.tricks), ("chips", game.chips)):
        if deal.get(key, found) != found:
            raise NapError(
                f"its cards give {key} of {found}, not {quoted(deal[key])}: check the rules."
            )
    return game


def _played(rules: Rules, hands: Sequence[CardsLike], calls: CallsLike, plays: CardsLike) -> Game:
    dealt, auction = parse_deal(hands), rules.parse_calls(calls)
    rules.check_players(len(dealt))
    rules.pack.check(sum(dealt))
    if len(auction) != len(dealt):
        raise NapError(f"{len(dealt)} hands need as many calls, not {len(auction)}: give one each.")
    game = Game(rules, dealt, auction)
    for card in parse_cards(plays):
        game.play(card)
    if not game.is_over:
        raise NapError(f"Trick {game.trick + 1} is cut off: give all five tricks.")
    return game
