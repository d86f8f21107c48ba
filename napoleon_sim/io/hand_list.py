"""A file, a frame or a list of hands, each perhaps with its own calls and size of table.

A sheet may have one column of `bids` and one of `players`. Any other is copied to the result, and
named by its number if its heading is empty or repeated. Notes name those columns, the rows above
the header, and any comment that has a hand in its column. Cells past the last heading belong to the
last column if that holds the hand or the calls, as `pass,3` does without quotes. Otherwise the row
is refused, and so is one with a cell under an empty heading just after the calls.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.io.files import PathLike, named
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.io.sheets import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    Row,
    Sheet,
    heading,
    read_sheets,
    several_sheets,
    sheet_of_frame,
)
from napoleon_sim.rules.cards import Cards, CardsLike
from napoleon_sim.rules.pack import Pack

_CARD_COLUMN = re.compile(r"hands?|cards|c(ard)?_?[1-5]")
_OWN_OPTIONS = {"bids": "bids", "calls": "bids", "auction": "bids", "players": "players"}
_REMARK = re.compile(r"#(?:(?<=.#)(?!\d)|(?=\s))")
"""This starts a remark at the end of a cell. A cell such as `#3` is no remark."""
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


class HandList(NamedTuple):
    where: str
    """What messages call the source."""
    hands: list[ListedHand]
    faults: dict[int, str]
    """What is wrong with each row that isn't a hand, by its number."""
    passed_over: list[str]
    """The titles, other sheets and hands in comments, as a note names them."""


@dataclass
class _Layout:
    """One way to read a sheet."""

    sheet: Sheet
    start: int
    """The index of its first row of hands, which any header is just above."""
    header: list[str] = field(default_factory=list)
    cards: list[int] = field(default_factory=list)
    """The columns that hold the hand. With no header, they all do."""

    @cached_property
    def width(self) -> int:
        """How many columns there are, up to the last that has a heading."""
        return max((at + 1 for at, cell in enumerate(self.header) if cell), default=0)

    @cached_property
    def options(self) -> dict[int, str]:
        """The option that each column gives, of those that give one."""
        titles = enumerate(map(heading, self.header))
        return {at: _OWN_OPTIONS[title] for at, title in titles if title in _OWN_OPTIONS}

    @cached_property
    def others(self) -> dict[int, str]:
        """A name of its own for each other column."""
        names: dict[str, int] = {}
        for at, cell in enumerate(self.header[: self.width]):
            if at not in self.cards and at not in self.options:
                name = cell or f"column {at + 1}"
                while name in names:
                    name = f"{name} (column {at + 1})"
                names[name] = at
        return {at: name for name, at in names.items()}

    def _text(self, row: Row, *columns: int) -> str:
        """Join some cells, or with none named all of them, and leave off any remark."""
        spilt = range(self.width, len(row.cells))  # by commas in a last cell that wasn't quoted
        cells = row.at(*columns, *(spilt if self.width - 1 in columns or not columns else ()))
        return _REMARK.split(" ".join(cells), maxsplit=1)[0].strip()

    def has_a_hand(self, row: Row) -> bool:
        try:
            return bool(parse_hand(self._text(row, *self.cards)))
        except NapError:
            return False

    def entry(self, row: Row, pack: Pack) -> ListedHand:
        hand = parse_hand(self._text(row, *self.cards))
        pack.check(hand)
        self._check_strays(row)
        options = {name: own for at, name in self.options.items() if (own := self._text(row, at))}
        cells = {at: "".join(row.cells[at : at + 1]) for at in self.others}
        others = {
            name: cells[at] for at, name in self.others.items() if cells[at] or self.header[at]
        }
        return ListedHand(row.number, hand, options, others)

    def _check_strays(self, row: Row) -> None:
        """Refuse a cell with no heading, if it may have come from a comma that moved the others."""
        lists = [*self.cards, *(at for at, name in self.options.items() if name == "bids")]
        for at, cell in enumerate(row.cells):
            if at >= self.width:
                is_stray = bool(self.header) and self.width - 1 not in lists
            else:
                is_stray = not self.header[at] and self.options.get(at - 1) == "bids"
            if cell and is_stray:
                raise NapError(
                    f"{quoted(cell)} is in a column with no heading: "
                    "name the column, or put quotes round a cell that has commas."
                )

    def read(self, pack: Pack) -> tuple[list[ListedHand], dict[int, str]]:
        entries, faults = [], {}
        for row in self.sheet.rows[self.start :]:
            try:
                if row.cells != self.header:
                    entries.append(self.entry(row, pack))
            except NapError as error:
                faults[row.number] = error.marked
        return entries, faults

    @cached_property
    def merit(self) -> tuple[bool, int, int]:
        """Its rank among layouts. A header that works comes first, as its columns may matter."""
        tried = self.sheet.rows[self.start : self.start + _TRIED]
        hands = sum(map(self.has_a_hand, tried))
        return bool(hands and self.header), hands, sum(map(bool, self.header))

    def passed_over(self) -> list[str]:
        """Name the rows above the header, and the comments that would be hands but for a `#`."""
        titles = self.sheet.rows[: max(self.start - 1, 0)]
        hidden = [row for row in self.sheet.comments if self.header and self.has_a_hand(row)]
        rows = sorted([*titles, *hidden])
        return [f"row {row.number} ({quoted(' '.join(filter(None, row.cells)))})" for row in rows]


def read_hands(source: PathLike | Iterable[CardsLike], pack: Pack) -> HandList:
    """Read each row as a hand. Whatever else the source holds is a fault, or is named."""
    where = named(source) if isinstance(source, str | os.PathLike) else "hands"
    layouts = _layouts_of(source)
    if not layouts:
        return HandList(where, [], {}, [])
    with_hands = [*dict.fromkeys(each.sheet.name for each in layouts if each.merit[1])]
    if len(with_hands) > 1:
        raise several_sheets(where, "hands", with_hands)
    best = max(layouts, key=lambda layout: layout.merit)
    for name, count in Counter(best.options.values()).items():
        if count > 1:
            raise NapError(
                f"{where} has {count} columns of {name}: keep one, or rename the others."
            )
    others = dict.fromkeys(each.sheet.name for each in layouts if each.sheet.rows)
    sheets = [f"the sheet {quoted(name)}" for name in others if name != best.sheet.name]
    hands, faults = best.read(pack)
    return HandList(where, hands, faults, [*best.passed_over(), *sheets])


def _layouts_of(source: PathLike | Iterable[CardsLike]) -> list[_Layout]:
    if isinstance(source, str | os.PathLike):
        sheets = read_sheets(source)
        return [each for sheet in sheets for each in (*_headed(sheet), _Layout(sheet, 0))]
    if isinstance(source, pd.DataFrame):
        sheet = sheet_of_frame(source)
        bare = _Layout(sheet, 0)
        # pandas takes the first line of a file for its header, even if that is a hand.
        has_header = sheet.rows and sheet.rows[0].number == 0 and not bare.has_a_hand(sheet.rows[0])
        return [*_headed(sheet)] or [_Layout(sheet, 1) if has_header else bare]
    cells = (
        list(hand) if isinstance(hand, Iterable) and not isinstance(hand, str) else [hand]
        for hand in source
    )
    rows = [Row(number, list(map(str, own))) for number, own in enumerate(cells, start=1)]
    return [_Layout(Sheet("", rows, []), 0)]


def _headed(sheet: Sheet) -> Iterator[_Layout]:
    """Yield each choice of columns for the cards, under each likely header."""
    for index, header in enumerate(sheet.rows[:HEADER_WITHIN]):
        titles = [heading(cell) for cell in header.cells[:MAX_COLUMNS]]
        columns = [at for at, title in enumerate(titles) if _CARD_COLUMN.fullmatch(title)]
        singles = [at for at in columns if titles[at][-1].isdigit()]
        choices = [[at] for at in columns[:3] if at not in singles]
        for cards in [singles, *choices] if singles else choices:
            yield _Layout(sheet, index + 1, header.cells, cards)
