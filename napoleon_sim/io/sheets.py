"""Rows of text from a spreadsheet, however it was saved: CSV of any dialect, xlsx, or a frame.

A sheet has at most 10 MB, packed or unpacked, 100,000 rows that hold something, and in a workbook
100 columns. A title above the header, an empty row and a hidden sheet are passed over. A second
sheet of hands or of bids is refused, and any other visible sheet that holds something is named.

A merged cell holds for each of its rows, and a number or rank for each of its columns. In a chart,
a row that adds only a note to merged cells belongs to the row above. An error such as `#N/A`, a
formula with no stored value or a quote that is never closed is refused, unless it is only a note.
"""

import bisect
import csv
import io
import itertools
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from napoleon_sim.errors import NapError, listed, quoted
from napoleon_sim.io.files import MEGABYTE, PathLike, decode, named, read_bytes, too_large

MAX_BYTES = 10 * MEGABYTE
MAX_ROWS = 100_000
MAX_COLUMNS = 100
MAX_FAULTS = 100
"""At most this many bad rows are reported."""
HEADER_WITHIN = 50
_SEPARATORS = "\t;,|"
_LAST_EXCEL_ROW = 1 << 20
_MOST_MERGED = 1_000_000
"""This limits the work of filling in a workbook's merged cells."""
_ERROR = re.compile(r"#(?:N/[AD]|NV|[A-Z¡¿][^\sa-z]*[!?])|Err:\d{3}")
"""What a spreadsheet shows for a formula that failed, such as `#N/A` or `#WERT!`."""
_NUMBERING = re.compile(r"#(?:$|\d+\b)")


class Fault(str):
    """A cell that can't be read. Its text says why, which matters only if the cell is used."""


class Merged(str):
    """A cell's text that it has only from being merged with a cell above."""


class Row(NamedTuple):
    number: int
    """The row's number, as the user's spreadsheet or editor shows it."""
    cells: list[str]

    def at(self, *columns: int) -> list[str]:
        """Some cells, for use."""
        cells = [self.cells[at] if at < len(self.cells) else "" for at in columns]
        if fault := next((cell for cell in cells if isinstance(cell, Fault)), None):
            raise NapError(fault)
        if error := next(filter(_ERROR.fullmatch, cells), None):
            raise NapError(f"{quoted(error)} is a formula that failed: mend it, or type the value.")
        return cells


class Sheet(NamedTuple):
    name: str
    """Its name in a workbook. Text has none."""
    rows: list[Row]
    comments: list[Row]


def _is_comment(first_cell: str) -> bool:
    text = first_cell.strip()
    return text.startswith("#") and not (_NUMBERING.match(text) or _ERROR.fullmatch(text))


def several_sheets(where: str, holding: str, names: Sequence[str]) -> NapError:
    return NapError(
        f"{where} has {holding} on the sheets {listed(map(quoted, names[:5]), 'and')}: "
        "put them on one, or hide the others."
    )


def heading(cell: str) -> str:
    """Turn a heading such as `Top Trumps` into `top_trumps`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", cell))
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


def read_sheets(path: PathLike) -> Iterator[Sheet]:
    """Yield each way to read the file: its visible sheets, or text split at a likely separator.

    Empty rows are left out. The caller knows which reading makes sense.
    """
    data = read_bytes(path, MAX_BYTES)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise NapError(f"{named(path)} is an old or locked Excel file: save it as xlsx or CSV.")
    if data.startswith(b"PK\3\4"):
        yield from _workbook(path, data)
        return
    text = re.sub(r"\Asep=.$", "", decode(data, path), flags=re.MULTILINE)
    first, *others = sorted(_SEPARATORS, key=text.count, reverse=True)
    for separator in (first, *filter(text.__contains__, others)):
        yield _sheet(named(path), _split(named(path), text.split("\n"), separator))


def sheet_of_frame(frame: Any) -> Sheet:
    """Turn a frame into rows. Its header is row 0, so that its own rows count from 1."""
    if any(name is not None and name not in frame for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    return _sheet("The frame", enumerate([frame.columns, *cells]))


def _split(where: str, lines: list[str], separator: str) -> Iterator[tuple[int, Sequence[str]]]:
    """Split lines into cells. A row with a quote left open is a fault, and the rest are read."""

    def row_at(start: int, strict: bool) -> tuple[list[str], int]:
        rest = (f"{lines[at]}\n" for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=strict)
        return next(reader), reader.line_num

    start = faults = 0
    while start < len(lines):
        cells, length = list[str](), 1
        try:
            if _is_comment(lines[start].lstrip().partition(separator)[0]):
                cells = lines[start].lstrip().split(separator)  # its quotes open nothing
            elif lines[start]:
                cells, length = row_at(start, strict=False)
            if cells and (length > 1 or cells[-1].endswith("\n")):
                row_at(start, strict=True)
        except csv.Error:
            fault = "has a quote that is never closed: close it, or take it out."
            if '"' not in lines[start]:
                fault = "isn't CSV: save the file as CSV or xlsx."
            if (faults := faults + 1) > MAX_FAULTS:
                raise NapError(f"{where}, row {start + 1} {fault}") from None
            cells, length = [Fault(f"it {fault}")] * MAX_COLUMNS, 1
        yield start + 1, cells
        start += length


def _workbook(path: PathLike, data: bytes) -> list[Sheet]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES:
            raise too_large(path, MAX_BYTES)
        with warnings.catch_warnings(action="ignore"):
            stored, written = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only).worksheets
                for only in (True, False)
            )
            return [
                _unmerged(
                    sheet, _sheet(named(path), _cells(named(path), sheet, formulas), sheet.title)
                )
                for sheet, formulas in zip(stored, written, strict=True)
                if sheet.sheet_state == "visible"
            ]
    except NapError:
        raise
    except Exception:  # a damaged workbook can raise nearly anything
        raise NapError(f"{named(path)} is damaged, or isn't xlsx: save it again.") from None


def _cells(where: str, stored: Any, written: Any) -> Iterator[tuple[int, Iterable[object]]]:
    def value(cell: Any, formula: Any) -> object:
        if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
            return Fault(
                f"cell {formula.coordinate} is a formula with no stored value: "
                "open the file in a spreadsheet and save it, or type the value."
            )
        return cell.value

    for sheet in (stored, written):
        sheet.reset_dimensions()  # some programs write the wrong ones
    pairs = zip(stored.iter_rows(), written.iter_rows(), strict=True)
    for number, (cells, formulas) in enumerate(itertools.islice(pairs, _LAST_EXCEL_ROW), start=1):
        if any(cell.value is not None for cell in formulas[MAX_COLUMNS:]):
            raise NapError(
                f"{where}, row {number} is over the limit of {MAX_COLUMNS} columns: shorten it."
            )
        if cells:
            yield number, map(value, cells[:MAX_COLUMNS], formulas)


def _unmerged(stored: Any, sheet: Sheet) -> Sheet:
    """Copy a merged cell into each of its rows, and if it is a number or rank, its columns."""
    from openpyxl.utils import range_boundaries

    with stored._get_source() as source:  # openpyxl's streaming reader skips the merges
        merges = re.findall(
            r"""mergeCell\s+ref=["']([A-Z0-9:]+)""", source.read().decode(errors="ignore")
        )
    rows = sheet.rows
    numbers, filled = [row.number for row in rows], 0
    for left, top, right, bottom in map(range_boundaries, merges):
        own = rows[bisect.bisect_left(numbers, top) : bisect.bisect_right(numbers, bottom)]
        if own and own[0].number == top and left <= len(own[0].cells):
            value = own[0].cells[left - 1]
            right = (
                min(right, MAX_COLUMNS) if re.fullmatch(r"[\d.,]+\+?|[TJQKAtjqka]", value) else left
            )
            if (filled := filled + len(own)) > _MOST_MERGED:
                raise ValueError("Merged cells overlap.")
            for row in own:
                row.cells.extend([""] * (right - len(row.cells)))
                is_copy = row.number > top and not isinstance(value, Fault)
                row.cells[left - 1 : right] = [Merged(value) if is_copy else value] * (
                    right - left + 1
                )
    return sheet


def _sheet(where: str, numbered: Iterable[tuple[int, Iterable[object]]], name: str = "") -> Sheet:
    def text(cell: object) -> str:
        if isinstance(cell, Fault):
            return cell
        return "" if cell is None else str(cell).replace("\xa0", " ").strip(" \t\n\ufeff")

    rows = (Row(number, list(map(text, cells))) for number, cells in numbered)
    kept = (row for row in rows if any(row.cells))
    found = list(itertools.islice(kept, MAX_ROWS + 1))
    if len(found) > MAX_ROWS:
        raise NapError(f"{where} is over the limit of {MAX_ROWS:,} rows: make it shorter.")
    comments = [row for row in found if _is_comment(row.cells[0])]
    return Sheet(name, [row for row in found if not _is_comment(row.cells[0])], comments)
