"""The deal log: JSON Lines, a deal a line. docs/formats.md describes it."""

import json
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

from napoleon_sim.cards import Cards, name, names
from napoleon_sim.files import PathLike, replacing
from napoleon_sim.kernel.runner import Runner
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.tally import record
from napoleon_sim.rulebook import to_document
from napoleon_sim.rules import Call, Rules

VERSION = 1
MAX_LOGGED_DEALS = 10_000_000

_document_of = lru_cache(maxsize=8)(to_document)


def log_line(
    rules: Rules,
    hands: Sequence[Cards],
    calls: Sequence[Call],
    plays: Sequence[Cards],
    tricks: Sequence[int],
    chips: Sequence[int],
    **more: Any,
) -> str:
    deal = {
        "hands": [names(hand) for hand in hands],
        "calls": [rules.calls[call] for call in calls],
        "plays": [name(card) for card in plays] if any(calls) else [],
        "tricks": tricks,
        "chips": chips,
    }
    return json.dumps(deal | more | {"rules": _document_of(rules), "version": VERSION}) + "\n"


def write_log(path: PathLike, table: Table, deals: int, runner: Runner) -> None:
    batches = runner.batches(partial(record, table), range(deals), "Logging", largest=4096)
    with replacing(path) as fresh, fresh.open("w", encoding="ascii", newline="\n") as file:
        number = 0
        for _, batch in batches:
            for deal in zip(*(column.tolist() for column in batch), strict=True):
                number += 1
                file.write(log_line(table.rules, *deal, deal=number, seed=table.seed))
