"""A bidder written as a spreadsheet.

It has at most 2,000 rows. `Top Trumps`, `3.0`, `Nap` and ranks such as `K` read as one would
expect. A row or a count that can never be used gets a warning. Every other cell counts or is
refused, and so is a heading with a sign, such as `trumps<=`. Only the first column may have no
heading, and then it must name the rows, or number them upwards. After a peep, the chart is read
again.
"""

import math
import re
import unicodedata
import warnings
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.errors import BadLines, NapError, NapWarning, listed, printable, quoted, unknown
from napoleon_sim.io.files import PathLike, named
from napoleon_sim.io.ladder_keys import bid_name
from napoleon_sim.io.sheets import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    MAX_FAULTS,
    Fault,
    Merged,
    Row,
    Sheet,
    heading,
    read_sheets,
    several_sheets,
    sheet_of_frame,
)
from napoleon_sim.rules.cards import ACE, JACK, KING, QUEEN, TEN
from napoleon_sim.rules.contracts import Rules, as_typed, call_name, spelling
from napoleon_sim.rules.pack import SIZES, Pack
from napoleon_sim.strategies.bidders.features import count_terms, features_of
from napoleon_sim.strategies.bidders.tabulate import Auction

MAX_RULES = 2_000
_OF_AUCTION = ("seat", "players", "high_bid", "has_peeped", "widow_helps")
_COMMENTS = ("note", "notes", "comment", "comments", "remark", "remarks")
_OF_COUNTS = ("count", "needs", "up_to", "card", "worth")
_SIGN = re.compile(r"[<≤≠]|>(?!=)|(?<!>)=")
"""A comparison other than at least."""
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
    """A bidder that makes the highest legal bid that has a row which fits the hand.

    A row for a peep comes before them all.
    """

    where: str
    rules: list[Rule]
    counts: dict[str, dict[str, float]]
    """The chart's own point counts: what each term of each is worth."""
    other_sheets: list[str]
    _points: dict[Pack, dict[str, Any]] = field(default_factory=dict, repr=False, compare=False)
    __name__ = "chart"

    def warn_of_unused(self, rules: Rules) -> None:
        """Warn of each row that these rules have no use for, and refuse a call that is unknown."""
        for row in self.rules:
            for call in filter(None, (row.bid, row.to_beat)):
                try:
                    call_name(call, (*rules.calls, "peep") if call == "peep" else rules.calls)
                except NapError as error:
                    raise NapError(f"{self.where}, row {row.number}: {error.marked}") from None
        for message in self._unused(rules):
            warnings.warn(f"{self.where}{message}", NapWarning, stacklevel=1)

    def _unused(self, rules: Rules) -> Iterator[str]:
        moves = (*rules.calls, "peep") if rules.peep else rules.calls
        for row in self.rules:
            for call in {row.bid, row.to_beat or "pass"}.difference(moves):
                lacking = f"{quoted(rules.name)} rules have no bid of {as_typed(call)}"
                yield f", row {row.number}: {lacking}, so the row is never used."
            if row.bid == "pass" and (row.limits or row.to_beat):
                yield f", row {row.number}: any bid that fits beats a pass, so it is never used."
        needed = {limit.column for row in self.rules for limit in row.limits}
        for name in sorted(self.counts.keys() - needed):
            yield f": no bid needs the {printable(name.strip())}, so it is never used."
        for name in self.other_sheets:
            yield f": the sheet {quoted(name)} has no column called bid, so it is never used."

    def __call__(self, hands: pd.DataFrame, auction: Auction) -> Any:
        calls, legal = (*auction.rules.calls, "peep"), auction.legal
        chosen = np.zeros(len(hands), np.uint8)
        columns = {name: hands[name].to_numpy() for name in hands}
        columns |= self._counted(Pack(auction.rules.pack, auction.rules.joker))
        for _, bid, to_beat, limits in self.rules:
            of_auction = [limit for limit in limits if limit.column in _OF_AUCTION]
            is_legal = auction.may_peep if bid == "peep" else bid in legal
            applies = is_legal and (not to_beat or to_beat == auction.to_beat)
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
    return _chart("The chart", [sheet_of_frame(frame)], fewest=0)


def read_chart(path: PathLike) -> Chart:
    return _chart(named(path), list(read_sheets(path)), fewest=1)


def _chart(where: str, sheets: list[Sheet], fewest: int) -> Chart:
    plain = [*features_of(Pack(min(SIZES))).columns, *_OF_AUCTION]
    known = [
        "bid",
        "to_beat",
        *plain,
        *(f"max_{column}" for column in plain),
        *_OF_COUNTS,
        *_COMMENTS,
    ]
    sheet, at = _find_header(where, sheets, known)
    header = sheet.rows[at]
    rows = [row for row in sheet.rows[at + 1 :] if row.cells != header.cells]
    columns = _columns(where, header, known)
    if not fewest <= len(rows) <= MAX_RULES:
        raise NapError(f"{where} has {len(rows):,} rows of bids: give 1 to {MAX_RULES:,}.")
    if not columns[0] and _are_labels([row.cells[0] for row in rows if row.cells[0]]):
        columns[0] = _COMMENTS[0]
    faults = [
        f"{where}, row {row.number}: it has a bid, but is above the header: move it below."
        for row in sheet.rows[:at]
        if _has_a_bid(columns, row)
    ]
    chart, counts = [], dict[str, dict[str, float]]()
    for row in sorted(rows, key=lambda row: not _cell(columns, row, "card")):
        try:
            cells = _used_cells(columns, row)
            if cells and all(isinstance(cell, Merged) for cell in cells.values()):
                continue  # it is only the foot of the row above, whose note runs on
            if "card" in cells:
                _add_term(cells, counts)
            else:
                chart.append(_read_rule(row.number, cells, counts))
        except NapError as error:
            faults.append(f"{where}, row {row.number}: {error.marked}")
    if faults:
        raise BadLines(*faults[:MAX_FAULTS])
    others = [each.name for each in sheets if each.rows and each.name != sheet.name]
    return Chart(where, chart, counts, others)


def _columns(where: str, header: Row, known: list[str]) -> list[str]:
    """Give the column that each cell of the header names, or nothing for one that is empty."""
    cells = header.cells[:MAX_COLUMNS]
    columns = [_spelt(cell, known) for cell in cells]
    for column, cell in zip(columns, cells, strict=True):
        if column and column not in known:
            alike = [own for own in known if own.startswith("max") == column.startswith("max")]
            cause = cell if isinstance(cell, Fault) else unknown("column", cell, alike)
            raise NapError(f"{where}: {cause}")
        if column and _SIGN.search(unicodedata.normalize("NFKC", cell)):
            raise NapError(
                f"{where}: the heading {quoted(cell)} has a sign, but a cell means at least: "
                "leave it out, and for at most write max_ in front, as in max_trumps."
            )
        if column not in ("", *_COMMENTS) and columns.count(column) > 1:
            raise NapError(f"{where} has the column {column} twice: keep one.")
    return columns


def _are_labels(cells: list[str]) -> bool:
    """Say whether a column only counts its rows or names them, and so can't be one of limits."""
    if all(cell.isdecimal() and len(cell) < 9 for cell in cells):
        return all(int(above) < int(below) for above, below in pairwise(cells))
    return not any(re.fullmatch(r"[\d.,+]+|[TJQKA]", cell) for cell in cells)


def _has_a_bid(columns: list[str], row: Row) -> bool:
    try:
        return bool(call_name(_cell(columns, row, "bid"))) and sum(map(bool, row.cells)) > 1
    except NapError:
        return False


def _spelt(cell: str, known: list[str]) -> str:
    """Give the known column that this heading names, whatever its case and spacing."""
    squashed = heading(cell).replace("_", "")
    return next((name for name in known if name.replace("_", "") == squashed), heading(cell))


def _find_header(where: str, sheets: list[Sheet], known: list[str]) -> tuple[Sheet, int]:
    """Find the row with a `bid` column and the most known ones: its sheet, and its index."""
    tops = [
        (row.cells[:MAX_COLUMNS], sheet, at)
        for sheet in sheets
        for at, row in enumerate(sheet.rows[:HEADER_WITHIN])
    ]
    headers = [top for top in tops if "bid" in map(heading, top[0])]
    if not headers:
        if tops and isinstance(fault := tops[0][0][0], Fault):
            raise NapError(f"{where}, row {tops[0][1].rows[0].number}: {fault}")
        raise NapError(f"{where} has no column called bid: head it bid,trumps,top_trumps.")
    if len(names := [*dict.fromkeys(sheet.name for _, sheet, _ in headers)]) > 1:
        raise several_sheets(where, "bids", names)
    return max(headers, key=lambda top: sum(_spelt(cell, known) in known for cell in top[0]))[1:]


def _cell(columns: list[str], row: Row, column: str) -> str:
    return "".join(row.cells[columns.index(column) :][:1]) if column in columns else ""


def _used_cells(columns: list[str], row: Row) -> dict[str, str]:
    """Give each cell that says something, by its column. The caller must use or refuse them all."""
    cells = {}
    for index in range(len(row.cells)):
        column = columns[index] if index < len(columns) else ""
        if column in _COMMENTS or (cell := row.at(index)[0]) in ("", "-"):
            continue
        if not column:
            raise NapError(f"{quoted(cell)} is in a column with no heading: name it or clear it.")
        cells[column] = cell
    return cells


def _count_in(cells: dict[str, str]) -> str:
    """Give the name of the row's count, marked to keep it apart from the hands' columns."""
    return f"count {unicodedata.normalize('NFKC', cells.get('count', '')).lower()}"


def _add_term(cells: dict[str, str], counts: dict[str, dict[str, float]]) -> None:
    terms = {term.lower(): term for term in count_terms(Pack(min(SIZES)))}
    if others := [column for column in cells if column not in ("count", "card", "worth")]:
        raise NapError(
            f"it has both a card and {listed(others, 'and')}: give a card's worth a row of its own."
        )
    written, worth = cells["card"], cells.get("worth", "").removeprefix("'").replace("\u2212", "-")
    if (term := " ".join(written.lower().replace("10", "t").split())) not in terms:
        raise unknown("card", written, ["trump a", "top k", "side q", *list(terms)[-3:]])
    size, worths = (
        _number(worth.removeprefix("-"), "worth"),
        counts.setdefault(_count_in(cells), {}),
    )
    if terms[term] in worths:
        raise NapError(f"{quoted(written)} has a worth in this count already: keep one.")
    worths[terms[term]] = -size if worth.startswith("-") else size


def _read_rule(number: int, cells: dict[str, str], counts: Container[str]) -> Rule:
    if "bid" not in cells:
        raise NapError("it has no bid: give one, or clear the row.")
    if "worth" in cells:
        raise NapError("it has a worth but no card: for the points that a bid takes, use needs.")
    if "count" in cells and "needs" not in cells and "up_to" not in cells:
        raise NapError("it names a count, but not the points that it needs: give them, or 0.")
    limits = []
    for column, cell in cells.items():
        if column in ("needs", "up_to"):
            if _count_in(cells) not in counts:
                raise NapError("it needs points of a count that no row defines: check its name.")
            limits.append(Limit(_count_in(cells), column == "up_to", _number(cell, column)))
        elif column not in ("bid", "to_beat", "count"):
            feature = column.removeprefix("max_")
            if feature != column and cell.endswith("+"):
                raise NapError(
                    f"{column} is a most, so it can't be {quoted(cell)}: leave off the +."
                )
            limits.append(Limit(feature, feature != column, _number(cell, feature)))
    to_beat = _call_in(cells["to_beat"]) if "to_beat" in cells else ""
    bid = "peep" if spelling(cells["bid"]) == "peep" else _call_in(cells["bid"])
    return Rule(number, bid, to_beat, limits)


def _call_in(cell: str) -> str:
    """Read a call, or any word that a rule file could have as the name of a bid."""
    try:
        return bid_name("bid", cell)
    except NapError:
        return call_name(cell)


def _number(cell: str, feature: str) -> float:
    cell = unicodedata.normalize("NFKC", cell)
    is_rank = feature != "high_bid" and bool(re.search("high|second|third", feature))
    if is_rank and cell.lower() in _RANKS:
        return _RANKS[cell.lower()]
    if feature in ("needs", "up_to", "worth") and re.fullmatch(r"[1-9]\d{0,2},\d{3}\+?", cell):
        raise NapError(f"{quoted(cell)} can be read in two ways: write it with no comma.")
    try:
        value = float(cell.replace(",", ".").removesuffix("+"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise NapError(f"{feature} can't be {quoted(cell)}: give a number, or leave it empty.")
    return value
