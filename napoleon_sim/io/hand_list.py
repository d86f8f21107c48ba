"""A file or a list of hands."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from napoleon_sim.errors import NapError
from napoleon_sim.io.files import PathLike, named
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.io.sheets import Row, heading, read_sheets
from napoleon_sim.rules.cards import Cards, CardsLike
from napoleon_sim.rules.contracts import Rules

_CARD_COLUMN = re.compile(r"hands?|cards|c(ard)?_?[1-5]")


def read_hands(
    source: PathLike | Iterable[CardsLike], rules: Rules
) -> tuple[dict[int, Cards], list[str]]:
    """The hands by row number, and a line for each row that isn't one."""
    if isinstance(source, str | os.PathLike):
        where = named(source)
        readings: Any = map(_hand_cells, read_sheets(source))
    else:
        where, given = "hands", source.values if isinstance(source, pd.DataFrame) else source
        readings = [enumerate(given, start=1)]
    parsed = (_parsed(rows, rules) for rows in readings)
    hands, errors = max(parsed, key=lambda reading: len(reading[0]), default=({}, []))
    errors = [f"{where}, {error}" for error in errors]
    if not hands:
        empty = f"There is no hand in {where}: give one a line, such as AS KS 9S 4H 2D."
        raise NapError(errors[0] if errors else empty)
    return hands, errors


def _parsed(
    rows: Iterable[tuple[int, CardsLike]], rules: Rules
) -> tuple[dict[int, Cards], list[str]]:
    hands, errors = {}, []
    for number, cells in rows:
        try:
            hand = parse_hand(cells)
            rules.pack.check(hand)
            hands[number] = hand
        except NapError as error:
            errors.append(f"row {number}: {error}")
    return hands, errors


def _hand_cells(rows: list[Row]) -> Iterator[Row]:
    """Each row's cards: under the columns that a header names for them, or else the whole row."""
    for index, header in enumerate(rows[:50]):
        titles = [heading(cell) for cell in header.cells]
        columns = [at for at, title in enumerate(titles) if _CARD_COLUMN.fullmatch(title)]
        if columns:
            # Beside five columns of cards, one called `hand` only numbers the rows.
            columns = [at for at in columns if titles[at][-1].isdigit()] or columns[-1:]
            spills = not any(titles[columns[-1] + 1 :])  # commas in a hand that wasn't quoted
            for number, cells in rows[index + 1 :]:
                wanted = (
                    at in columns or (spills and at > columns[-1]) for at in range(len(cells))
                )
                if cells != header.cells:
                    yield Row(
                        number, [cell for cell, keep in zip(cells, wanted, strict=True) if keep]
                    )
            return
    yield from rows
