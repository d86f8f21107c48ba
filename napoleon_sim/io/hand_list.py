"""A file, a frame or a list of hands, each perhaps with its own calls and size of table."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from napoleon_sim.errors import NapError
from napoleon_sim.io.files import PathLike, named
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.io.sheets import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    Row,
    heading,
    read_sheets,
    rows_of_frame,
)
from napoleon_sim.rules.cards import Cards, CardsLike
from napoleon_sim.rules.pack import Pack

_CARD_COLUMN = re.compile(r"hands?|cards|c(ard)?_?[1-5]")
_OWN_OPTIONS = {"bids": "bids", "calls": "bids", "auction": "bids", "players": "players"}
_TRIED = 30
"""The rows on which each way of reading a sheet is tried."""


class ListedHand(NamedTuple):
    """One row of a list of hands."""

    number: int
    hand: Cards
    options: dict[str, str]
    """What the row says of `bids` and `players`."""
    others: dict[str, str]
    """Its other columns, by heading."""


class _Layout(NamedTuple):
    rows: Sequence[Row]
    header: list[str]
    cards: list[int]
    """The columns that hold the hand. With no header, they all do."""

    def entry(self, row: Row, pack: Pack) -> ListedHand:
        titles = {at: heading(cell) for at, cell in enumerate(self.header) if cell}
        last = max(titles, default=-1)
        spilt = [*range(last + 1, len(row.cells))]  # commas in a last cell that wasn't quoted

        def text(*columns: int) -> str:
            cells = row.at(*columns, *(spilt if last in columns or not columns else ()))
            return " ".join(cells).partition("#")[0].strip()

        hand, options, others = parse_hand(text(*self.cards)), {}, {}
        pack.check(hand)
        for at in titles.keys() - self.cards:
            if titles[at] in _OWN_OPTIONS:
                options[_OWN_OPTIONS[titles[at]]] = text(at)
            else:
                others[self.header[at]] = "".join(row.cells[at : at + 1])
        return ListedHand(
            row.number, hand, {key: value for key, value in options.items() if value}, others
        )

    def read(self, pack: Pack, most: int | None = None) -> tuple[list[ListedHand], dict[int, str]]:
        entries, faults = [], {}
        for row in self.rows[:most]:
            try:
                if row.cells != self.header:
                    entries.append(self.entry(row, pack))
            except NapError as error:
                faults[row.number] = error.marked
        return entries, faults


def read_hands(
    source: PathLike | Iterable[CardsLike], pack: Pack
) -> tuple[str, list[ListedHand], dict[int, str]]:
    """Give what to call the source, its hands, and the fault of each row that isn't one."""
    if isinstance(source, str | os.PathLike):
        where, layouts = (
            named(source),
            [each for rows in read_sheets(source) for each in _layouts(rows)],
        )
    elif isinstance(source, pd.DataFrame):
        rows = rows_of_frame(source)
        where, layouts = "hands", [*_layouts(rows)][:-1] or [_Layout(rows[1:], [], [])]
    else:
        cells = (
            list(hand) if isinstance(hand, Iterable) and not isinstance(hand, str) else [hand]
            for hand in source
        )
        rows = [Row(number, list(map(str, own))) for number, own in enumerate(cells, start=1)]
        where, layouts = "hands", [_Layout(rows, [], [])]

    def merit(layout: _Layout) -> tuple[bool, int, int]:
        """Rank a layout. A header that works comes first, as its other columns may matter."""
        hands = len(layout.read(Pack(joker=True), _TRIED)[0])
        return bool(hands and layout.header), hands, sum(map(bool, layout.header))

    return where, *(max(layouts, key=merit).read(pack) if layouts else ([], {}))


def _layouts(rows: list[Row]) -> Iterator[_Layout]:
    """Yield each choice of columns for the cards under each likely header, and then no header."""
    for index, header in enumerate(rows[:HEADER_WITHIN]):
        titles = [heading(cell) for cell in header.cells[:MAX_COLUMNS]]
        columns = [at for at, title in enumerate(titles) if _CARD_COLUMN.fullmatch(title)]
        singles = [at for at in columns if titles[at][-1].isdigit()]
        if singles:
            yield _Layout(rows[index + 1 :], header.cells, singles)
        for at in columns[:3]:
            if at not in singles:
                yield _Layout(rows[index + 1 :], header.cells, [at])
    yield _Layout(rows, [], [])
