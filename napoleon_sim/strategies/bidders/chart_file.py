"""A bidder written as a spreadsheet."""

import math
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.errors import NapError, quoted, unknown
from napoleon_sim.io.files import PathLike, named
from napoleon_sim.io.sheets import Row, heading, read_sheets
from napoleon_sim.rules.cards import ACE, JACK, KING, QUEEN, TEN
from napoleon_sim.rules.contracts import call_name
from napoleon_sim.strategies.bidders.tabulate import Auction

MAX_RULES = 2_000
_OF_AUCTION = ("seat", "players", "high_bid")
_COMMENTS = ("note", "notes", "comment", "comments", "remark", "remarks")
_RANKS = {"t": TEN, "j": JACK, "q": QUEEN, "k": KING, "a": ACE}


class Limit(NamedTuple):
    column: str
    is_most: bool
    value: float

    def allows(self, actual: Any) -> Any:
        return actual <= self.value if self.is_most else actual >= self.value


class Rule(NamedTuple):
    bid: str
    to_beat: str
    """The one highest call so far at which it applies, or empty for any."""
    limits: list[Limit]


@dataclass(frozen=True)
class Chart:
    """A bidder: the highest legal bid with a row that fits the hand."""

    rules: list[Rule]

    def __call__(self, hands: pd.DataFrame, auction: Auction) -> Any:
        calls, legal = auction.rules.calls, auction.legal
        wishes = np.zeros(len(hands), np.uint8)
        for bid, to_beat, limits in self.rules:
            of_auction = [limit for limit in limits if limit.column in _OF_AUCTION]
            applies = bid in legal and (not to_beat or to_beat == auction.to_beat)
            if applies and all(at.allows(getattr(auction, at.column)) for at in of_auction):
                fits = np.ones(len(hands), bool)
                for limit in set(limits) - set(of_auction):
                    fits &= limit.allows(hands[limit.column].to_numpy())
                wishes = np.maximum(wishes, fits * np.uint8(calls.index(bid)))
        return pd.Categorical.from_codes(wishes, calls)


def chart_of(frame: pd.DataFrame) -> Chart:
    """The chart that this frame would be, saved as CSV."""
    cells = frame.astype(object).where(frame.notna(), "").astype(str)
    return Chart([_read_row(list(frame.columns), list(row)) for row in cells.values])


def read_chart(path: PathLike, features: list[str]) -> Chart:
    plain = [*features, *_OF_AUCTION]
    known = ["bid", "to_beat", *plain, *(f"max_{column}" for column in plain), *_COMMENTS]
    header, rows = _find_header(path, known)
    columns = [_spelt(cell, known) for cell in header.cells]
    for column, cell in zip(columns, header.cells, strict=True):
        if column and column not in known:
            raise NapError(f"{named(path)}: {unknown('column', cell, known)}")
        if column and columns.count(column) > 1:
            raise NapError(f"{named(path)} has the column {column} twice: keep one.")
    if not 0 < len(rows) <= MAX_RULES:
        raise NapError(f"{named(path)} has {len(rows):,} rows of bids: give 1 to {MAX_RULES:,}.")
    chart = []
    for row in rows:
        try:
            if row.cells != header.cells:
                chart.append(_read_row(columns, row.cells))
        except NapError as error:
            raise NapError(f"{named(path)}, row {row.number}: {error}") from None
    return Chart(chart)


def _spelt(cell: str, known: list[str]) -> str:
    """The known column that this heading names, whatever its case and spacing."""
    squashed = heading(cell).replace("_", "")
    return next((name for name in known if name.replace("_", "") == squashed), heading(cell))


def _find_header(path: PathLike, known: list[str]) -> tuple[Row, list[Row]]:
    """The row with a `bid` column and the most known ones, and the rows under it."""
    found = [
        (sum(_spelt(cell, known) in known for cell in row.cells), row, sheet[index + 1 :])
        for sheet in read_sheets(path)
        for index, row in enumerate(sheet[:50])
        if "bid" in map(heading, row.cells)
    ]
    if not found:
        raise NapError(f"{named(path)} has no column called bid: head it bid,trumps,top_trumps.")
    return max(found, key=lambda candidate: candidate[0])[1:]


def _read_row(columns: list[str], cells: list[str]) -> Rule:
    bid, to_beat, limits = "", "", []
    for index, cell in enumerate(cells):
        column = columns[index] if index < len(columns) else ""
        if column == "bid":
            bid = cell
        elif column == "to_beat":
            to_beat = cell and call_name(cell)
        elif cell and not column and index > 0:  # a first column with no heading numbers the rows
            raise NapError(f"{quoted(cell)} is in a column with no heading: name it or clear it.")
        elif cell not in ("", "-") and column and column not in _COMMENTS:
            feature = column.removeprefix("max_")
            limits.append(Limit(feature, feature != column, _number(cell, feature)))
    if not bid:
        raise NapError("it has no bid: give one, or clear the row.")
    return Rule(call_name(bid), to_beat, limits)


def _number(cell: str, feature: str) -> float:
    is_rank = feature != "high_bid" and bool(re.search("high|second|third", feature))
    if is_rank and cell.lower() in _RANKS:
        return _RANKS[cell.lower()]
    try:
        value = float(cell.replace(",", ".").removesuffix("+"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise NapError(f"{feature} can't be {quoted(cell)}: give a number, or leave it empty.")
    return value
