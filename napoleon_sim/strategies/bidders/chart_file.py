"""A bidder written as a spreadsheet."""

import math
import re
import unicodedata
import warnings
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.errors import BadLines, NapError, NapWarning, quoted, unknown
from napoleon_sim.io.files import PathLike, named
from napoleon_sim.io.sheets import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    MAX_FAULTS,
    Fault,
    Row,
    heading,
    read_sheets,
    rows_of_frame,
)
from napoleon_sim.rules.cards import ACE, JACK, KING, QUEEN, TEN
from napoleon_sim.rules.contracts import Rules, as_typed, call_name
from napoleon_sim.rules.pack import SIZES, Pack
from napoleon_sim.strategies.bidders.features import count_terms, features_of
from napoleon_sim.strategies.bidders.tabulate import Auction

MAX_RULES = 2_000
_OF_AUCTION = ("seat", "players", "high_bid")
_COMMENTS = ("note", "notes", "comment", "comments", "remark", "remarks")
_OF_COUNTS = ("count", "needs", "card", "worth")
_RANKS = {"t": TEN, "j": JACK, "q": QUEEN, "k": KING, "a": ACE}


class Limit(NamedTuple):
    """One cell of a chart: the least, or if `is_most` the most, that a column may be."""

    column: str
    is_most: bool
    value: float

    def allows(self, actual: Any) -> Any:
        return actual <= self.value if self.is_most else actual >= self.value


class Rule(NamedTuple):
    """One row of a chart: a bid, and the limits within which it is made."""

    number: int
    bid: str
    to_beat: str
    """The one highest call so far at which it applies, or empty for any."""
    limits: list[Limit]


@dataclass(frozen=True)
class Chart:
    """A bidder that makes the highest legal bid that has a row which fits the hand."""

    where: str
    rules: list[Rule]
    counts: dict[str, dict[str, float]]
    """The chart's own point counts: what each term of each is worth."""
    _points: dict[Pack, dict[str, Any]] = field(default_factory=dict, repr=False, compare=False)
    __name__ = "chart"

    def warn_of_unused(self, rules: Rules) -> None:
        for row in self.rules:
            for call in {row.bid, row.to_beat or "pass"}.difference(rules.calls):
                lacking = f"{quoted(rules.name)} rules have no bid of {as_typed(call)}"
                message = f"{self.where}, row {row.number}: {lacking}, so the row is never used."
                warnings.warn(message, NapWarning, stacklevel=1)

    def __call__(self, hands: pd.DataFrame, auction: Auction) -> Any:
        calls, legal = auction.rules.calls, auction.legal
        chosen = np.zeros(len(hands), np.uint8)
        columns = {name: hands[name].to_numpy() for name in hands}
        columns |= self._counted(Pack(auction.rules.pack, auction.rules.joker))
        for _, bid, to_beat, limits in self.rules:
            of_auction = [limit for limit in limits if limit.column in _OF_AUCTION]
            applies = bid in legal and (not to_beat or to_beat == auction.to_beat)
            if applies and all(at.allows(getattr(auction, at.column)) for at in of_auction):
                fits = np.ones(len(hands), bool)
                for limit in set(limits) - set(of_auction):
                    fits &= limit.allows(columns[limit.column])
                chosen = np.maximum(chosen, fits * np.uint8(calls.index(bid)))
        return pd.Categorical.from_codes(chosen, calls)

    def _counted(self, pack: Pack) -> dict[str, Any]:
        """Give every class's points by each count, shape (classes,). No auction changes them."""
        if pack not in self._points:
            self._points[pack] = {
                name: sum(
                    count_terms(pack)[term].to_numpy(np.float32) * worth
                    for term, worth in worths.items()
                )
                for name, worths in self.counts.items()
            }
        return self._points[pack]


def chart_of(frame: pd.DataFrame) -> Chart:
    """Read a frame as the chart that it would be if it were saved as CSV."""
    return _chart("The chart", [rows_of_frame(frame)], fewest=0)


def read_chart(path: PathLike) -> Chart:
    return _chart(named(path), read_sheets(path), fewest=1)


def _chart(where: str, sheets: Iterable[list[Row]], fewest: int) -> Chart:
    plain = [*features_of(Pack(min(SIZES))).columns, *_OF_AUCTION]
    known = [
        "bid",
        "to_beat",
        *plain,
        *(f"max_{column}" for column in plain),
        *_OF_COUNTS,
        *_COMMENTS,
    ]
    header, rows = _find_header(where, sheets, known)
    columns = [_spelt(cell, known) for cell in header.cells]
    for column, cell in zip(columns, header.cells, strict=True):
        if column and column not in known:
            cause = cell if isinstance(cell, Fault) else unknown("column", cell, known)
            raise NapError(f"{where}: {cause}")
        if column and columns.count(column) > 1:
            raise NapError(f"{where} has the column {column} twice: keep one.")
    if not fewest <= len(rows) <= MAX_RULES:
        raise NapError(f"{where} has {len(rows):,} rows of bids: give 1 to {MAX_RULES:,}.")
    chart, faults, counts = [], [], dict[str, dict[str, float]]()
    for row in sorted(rows, key=lambda row: not _cell(columns, row, "card")):
        try:
            if row.cells == header.cells:
                continue
            if _cell(columns, row, "card"):
                name, term, worth = _read_term(columns, row)
                counts.setdefault(name, {})[term] = worth
            else:
                chart.append(_read_row(columns, row, counts))
        except NapError as error:
            faults.append(f"{where}, row {row.number}: {error.marked}")
    if faults:
        raise BadLines(*faults[:MAX_FAULTS])
    return Chart(where, chart, counts)


def _spelt(cell: str, known: list[str]) -> str:
    """Give the known column that this heading names, whatever its case and spacing."""
    squashed = heading(cell).replace("_", "")
    return next((name for name in known if name.replace("_", "") == squashed), heading(cell))


def _find_header(
    where: str, sheets: Iterable[list[Row]], known: list[str]
) -> tuple[Row, list[Row]]:
    """Find the row with a `bid` column and the most known ones, and the rows under it."""
    tops = [(row, sheet, at) for sheet in sheets for at, row in enumerate(sheet[:HEADER_WITHIN])]
    headers = [top for top in tops if "bid" in map(heading, top[0].cells[:MAX_COLUMNS])]
    if not headers:
        if tops and isinstance(fault := tops[0][0].cells[0], Fault):
            raise NapError(f"{where}, row {tops[0][0].number}: {fault}")
        raise NapError(f"{where} has no column called bid: head it bid,trumps,top_trumps.")
    header, sheet, at = max(
        headers,
        key=lambda top: sum(_spelt(cell, known) in known for cell in top[0].cells[:MAX_COLUMNS]),
    )
    return header._replace(cells=header.cells[:MAX_COLUMNS]), sheet[at + 1 :]


def _cell(columns: list[str], row: Row, column: str) -> str:
    return "".join(row.cells[columns.index(column) :][:1]) if column in columns else ""


def _count_in(columns: list[str], row: Row) -> str:
    """Give the name of the row's count, marked to keep it apart from the hands' columns."""
    return f"count {_cell(columns, row, 'count').lower()}"


def _read_term(columns: list[str], row: Row) -> tuple[str, str, float]:
    terms = {term.lower(): term for term in count_terms(Pack(min(SIZES)))}
    written, worth = (_cell(columns, row, column) for column in ("card", "worth"))
    if _cell(columns, row, "bid"):
        raise NapError("it has both a bid and a card: give a card's worth a row of its own.")
    if (term := " ".join(written.lower().replace("10", "t").split())) not in terms:
        raise unknown("card", written, ["trump a", "top k", "side q", *list(terms)[-3:]])
    size = _number(worth.lstrip("'-"), "worth")
    return _count_in(columns, row), terms[term], -size if "-" in worth else size


def _read_row(columns: list[str], row: Row, counts: Container[str]) -> Rule:
    bid, to_beat, limits = "", "", []
    for index in range(len(row.cells)):
        column = columns[index] if index < len(columns) else ""
        [cell] = [""] if column in _COMMENTS else row.at(index)
        if column == "bid":
            bid = cell
        elif column == "to_beat":
            to_beat = cell and call_name(cell)
        elif cell and not column and index > 0:  # a first column with no heading numbers the rows
            raise NapError(f"{quoted(cell)} is in a column with no heading: name it or clear it.")
        elif cell and column == "needs":
            if _count_in(columns, row) not in counts:
                raise NapError("it needs points of a count that no row defines: check its name.")
            limits.append(Limit(_count_in(columns, row), False, _number(cell, column)))
        elif cell not in ("", "-") and column and column != "count":
            feature = column.removeprefix("max_")
            limits.append(Limit(feature, feature != column, _number(cell, feature)))
    if not bid:
        raise NapError("it has no bid: give one, or clear the row.")
    return Rule(row.number, call_name(bid), to_beat, limits)


def _number(cell: str, feature: str) -> float:
    cell = unicodedata.normalize("NFKC", cell)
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
