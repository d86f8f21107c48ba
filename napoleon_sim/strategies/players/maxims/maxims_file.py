"""A list of maxims written as a spreadsheet, such as a report's `maxims-4.csv`.

Case, accents and punctuation don't matter in a `maxim`. Unknown words are refused, with the nearest
maxim, and so are a repeated maxim and an unknown column. `version` is 1, or empty, or left out.
`when`, `idea`, `gain`, `low`, `high`, `example`, `deals`, `seed`, `notes`, `comments` and `remarks`
play no part. Each maxim is for the opening lead, for later leads or for playing to a lead, and
either for Misère or for the other bids, so the order matters only among those of one kind.
"""

import re
import unicodedata
from difflib import get_close_matches

from napoleon_sim.errors import BadLines, NapError, quoted, unknown
from napoleon_sim.io.files import PathLike, named
from napoleon_sim.io.sheets import (
    HEADER_WITHIN,
    MAX_FAULTS,
    Row,
    Sheet,
    heading,
    read_sheets,
    several_sheets,
)
from napoleon_sim.strategies.players.maxims.catalogue import MAXIMS, Maxim

VERSION = 1
_NOTES = (
    *("when", "idea", "gain", "low", "high", "example", "deals", "seed"),
    *("note", "notes", "comment", "comments", "remark", "remarks"),
)
_COLUMNS = ("maxim", "version", *_NOTES)
_LONGEST = 300
"""No more of a cell than this is compared with the maxims, to suggest one."""


def is_maxims_file(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", ".xlsx"))


def read_maxims(path: PathLike) -> list[Maxim]:
    """Give the file's maxims in the order of its rows."""
    where = named(path)
    sheet, at = _find_header(where, list(read_sheets(path)))
    header = sheet.rows[at]
    columns = _columns(where, header)
    faults = [
        f"{where}, row {row.number}: it has a maxim, but is above the header: move it below."
        for row in sheet.rows[:at]
        if any(_gist(cell) in _BY_GIST for cell in row.cells)
    ]
    maxims: list[Maxim] = []
    for row in sheet.rows[at + 1 :]:
        try:
            if row.cells != header.cells:
                maxims.append(_maxim_in(row, columns, maxims))
        except NapError as error:
            faults.append(f"{where}, row {row.number}: {error.marked}")
    if faults:
        raise BadLines(*faults[:MAX_FAULTS])
    if not maxims:
        raise NapError(f"{where} has no maxims: put one in each row below the header.")
    return maxims


def _gist(words: str) -> str:
    """Give the words without case, accents or punctuation, which a spreadsheet may change."""
    letters = unicodedata.normalize("NFKD", words.lower())
    return " ".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters)))


_BY_GIST = {_gist(maxim.words): maxim for maxim in MAXIMS}


def _find_header(where: str, sheets: list[Sheet]) -> tuple[Sheet, int]:
    """Find the first row with a `maxim` column: its sheet, and its index."""
    headers = [
        (sheet, at)
        for sheet in sheets
        for at, row in enumerate(sheet.rows[:HEADER_WITHIN])
        if "maxim" in map(heading, row.cells)
    ]
    if not headers:
        raise NapError(
            f"{where} has no column called maxim: for card play, give a file like a report's "
            "maxims-4.csv. A chart of bids goes before the plus sign."
        )
    if len(names := [*dict.fromkeys(sheet.name for sheet, _ in headers)]) > 1:
        raise several_sheets(where, "maxims", names)
    return headers[0]


def _columns(where: str, header: Row) -> list[str]:
    columns = [heading(cell) for cell in header.cells]
    for column, cell in zip(columns, header.cells, strict=True):
        if column and column not in _COLUMNS:
            raise NapError(f"{where}: {unknown('column', cell, _COLUMNS)}")
        if column and column not in _NOTES and columns.count(column) > 1:
            raise NapError(f"{where} has the column {column} twice: keep one.")
    return columns


def _maxim_in(row: Row, columns: list[str], earlier: list[Maxim]) -> Maxim:
    if columns == ["maxim"]:  # in a bare list, a comma is part of the words
        row = row._replace(cells=[", ".join(row.cells)])
    for at, cell in enumerate(row.cells):
        if cell and not "".join(columns[at : at + 1]):
            raise NapError(f"{quoted(cell)} is in a column with no heading: name it or clear it.")
    if "version" in columns:
        _check_version(*row.at(columns.index("version")))
    [words] = row.at(columns.index("maxim"))
    if not words:
        raise NapError("it has no maxim: write one, or delete the row.")
    if not (maxim := _BY_GIST.get(_gist(words))):
        nearest = get_close_matches(_gist(words[:_LONGEST]), _BY_GIST, n=1)
        cure = f'did you mean "{_BY_GIST[nearest[0]].words}"?' if nearest else None
        raise NapError(f"{quoted(words)} is no known maxim: {cure or 'copy one from a report.'}")
    if maxim in earlier:
        raise NapError("an earlier row has the same maxim: delete one of them.")
    return maxim


def _check_version(cell: str) -> None:
    if cell and not re.fullmatch(rf"{VERSION}([.,]0*)?", cell):
        raise NapError(
            f"its version is {quoted(cell)}, and this release reads version {VERSION}: "
            "upgrade napoleon-sim, or mend the cell."
        )
