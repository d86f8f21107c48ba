"""Rows of text from a spreadsheet, however it was saved: CSV of any dialect, or xlsx."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from napoleon_sim.errors import NapError
from napoleon_sim.io.files import MEGABYTE, PathLike, decode, named, read_bytes, too_large

MAX_BYTES = 10 * MEGABYTE
MAX_ROWS, MAX_COLUMNS = 100_000, 100
_SEPARATORS = "\t;,|"


class Row(NamedTuple):
    number: int
    """As the user's spreadsheet or editor shows it."""
    cells: list[str]


def heading(cell: str) -> str:
    """`Top Trumps` as `top_trumps`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell)
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


def read_sheets(path: PathLike) -> Iterator[list[Row]]:
    """Each way to read the file: a workbook's sheets, or text split at each likely separator.

    Empty rows and comments are left out. The caller knows which reading makes sense.
    """
    data = read_bytes(path, MAX_BYTES)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise NapError(f"{named(path)} is an old or locked Excel file: save it as xlsx or CSV.")
    sheets = _workbook(path, data) if data.startswith(b"PK\3\4") else _text(path, decode(data))
    for sheet in sheets:
        yield [row for row in sheet if _holds_data(row)]


def _holds_data(row: Row) -> bool:
    return any(row.cells) and not (row.cells[0].startswith("#") and row.cells[0] != "#")


def _text(path: PathLike, text: str) -> Iterator[list[Row]]:
    text = re.sub(r"\Asep=.$", "", text, flags=re.MULTILINE)
    for separator in sorted(_SEPARATORS, key=text.count, reverse=True):
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            yield _rows(path, ((reader.line_num, cells) for cells in reader))
        except csv.Error as error:
            raise NapError(f"{named(path)} isn't CSV ({error}): save it as CSV or xlsx.") from None


def _workbook(path: PathLike, data: bytes) -> list[list[Row]]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES:
            raise too_large(path, MAX_BYTES)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = []
            for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
                sheet.reset_dimensions()  # some programs write the wrong ones
                rows = sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True)
                sheets.append(_rows(path, enumerate(rows, start=1)))
            return sheets
    except NapError:
        raise
    except Exception:  # a damaged workbook can raise nearly anything
        raise NapError(f"{named(path)} is damaged, or isn't xlsx: save it again.") from None


def _rows(path: PathLike, numbered: Iterable[tuple[int, Iterable[object]]]) -> list[Row]:
    rows = [
        Row(number, ["" if cell is None else str(cell).strip(" \t\n\xa0\ufeff") for cell in cells])
        for number, cells in islice(numbered, MAX_ROWS + 1)
    ]
    if len(rows) > MAX_ROWS:
        raise NapError(f"{named(path)} is over the limit of {MAX_ROWS:,} rows: make it shorter.")
    return rows
