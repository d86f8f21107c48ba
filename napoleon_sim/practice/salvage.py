"""Carrying practice from one database to another: out of a damaged file, or out of memory."""

import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from napoleon_sim.practice.deal_store import StoredDeal, read_grades
from napoleon_sim.practice.match_store import read_match
from napoleon_sim.practice.puzzles import read_puzzle
from napoleon_sim.practice.schema import RECORDS, Damaged, Database, connect

Row = tuple[Any, ...]

_PAGE_BYTES = 4096
_PAGE_COUNT = slice(28, 32)
"""Where SQLite's header gives the file's length. It measures the file if this is zero."""
_MOST_LOST_IN_A_ROW = 400
_LOST_BEFORE_STRIDING = 50
"""After so many bad rows together, the search for a good one takes ever longer steps."""
_FREE_ID = "(SELECT ?1 WHERE ?1 NOT IN (SELECT id FROM {}))"
_MERGES = {
    "matches": """INSERT INTO matches VALUES (?1, ?2, ?3, ?4) ON CONFLICT (id) DO UPDATE
        SET used = ?2, is_over = ?3, state = ?4 WHERE used < ?2""",
    "deals": f"""INSERT INTO deals VALUES ({_FREE_ID.format("deals")}, ?2, ?3, ?4, ?5, ?6, ?7)
        ON CONFLICT (match, round) DO UPDATE SET grades = ?7 WHERE grades IS NULL""",
    "puzzles": f"""INSERT INTO puzzles VALUES ({_FREE_ID.format("puzzles")}, ?2, ?3, ?4, ?5, ?6)
        ON CONFLICT (position) DO UPDATE SET due = ?4, streak = ?5, tries = ?6 WHERE tries < ?6""",
}
"""Where both databases have a row, the one that has got further is kept."""


def merge(source: Database, target: Database) -> None:
    """Add all that `source` holds to `target`, which loses nothing of its own."""
    for table, statement in _MERGES.items():
        target.executemany(statement, source.execute(f"SELECT * FROM {table}"))


def salvage(path: Path, target: Database) -> None:
    """Add to `target` every row of a damaged file that can still be read, and makes sense."""
    with tempfile.TemporaryDirectory() as folder:
        # SQLite reads nothing if the first page is damaged, but that holds only the layout.
        grafted = Path(folder, path.name)
        grafted.write_bytes(_first_page(grafted) + path.read_bytes()[_PAGE_BYTES:])
        with closing(connect(grafted)) as source:
            for table, statement in _MERGES.items():
                for row in _sound(table, _readable(source, table)):
                    target.execute(statement, row)


def _first_page(scratch: Path) -> bytes:
    """Make the first page of a healthy file, by writing an empty one at `scratch`."""
    with closing(connect(scratch)) as fresh:
        fresh.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
        for table, columns in RECORDS.items():
            fresh.execute(f"CREATE TABLE {table} ({columns})")
    page = bytearray(scratch.read_bytes()[:_PAGE_BYTES])
    page[_PAGE_COUNT] = bytes(4)
    return bytes(page)


def _readable(source: Database, table: str) -> Iterator[Row]:
    """Yield a table's rows, stepping past any that are on a damaged page."""
    select, wanted, lost = f"SELECT rowid, * FROM {table} WHERE rowid", 1, 0
    while lost < _MOST_LOST_IN_A_ROW:
        with suppress(sqlite3.DatabaseError):
            for number, *row in source.execute(f"{select} >= ?", [wanted]):
                wanted, lost = max(wanted, number + 1), 0
                yield tuple(row)
            return
        # Python drops the row before a bad one, as it reads one ahead.
        with suppress(sqlite3.DatabaseError):
            yield from (row[1:] for row in source.execute(f"{select} = ?", [wanted]))
        wanted, lost = wanted + 1 + lost // _LOST_BEFORE_STRIDING, lost + 1


def _sound(table: str, rows: Iterable[Row]) -> Iterator[Row]:
    """Yield the rows that practice can make sense of."""
    for row in rows:
        with suppress(Damaged):
            if table == "matches":
                read_match(row[3])
            elif table == "puzzles":
                read_puzzle(row[1], *row[3:])
            else:
                StoredDeal.read(row[0], *row[3:6])
                row = (*row[:6], _grades_if_sound(row[6]))
            yield row


def _grades_if_sound(grades: str | None) -> str | None:
    """Give a deal's grades, or `None` if they are damaged, so that it is graded again."""
    with suppress(Damaged):
        return grades if grades and read_grades(grades) else None
    return None
