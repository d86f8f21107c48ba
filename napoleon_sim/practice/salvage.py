"""Carrying what SQLite can still read out of a damaged practice file.

The file is set aside whole, and a new one begins with what was read. A change that leaves a row
making sense, such as one digit of a cost, isn't noticed.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from napoleon_sim.practice.deal_store import StoredDeal, read_grades
from napoleon_sim.practice.match_store import read_match
from napoleon_sim.practice.puzzles import read_puzzle
from napoleon_sim.practice.schema import RECORDS, Damaged, Database, connect, reading_a_row

Row = tuple[Any, ...]

_MOST_LOST_IN_A_ROW = 400
_LOST_BEFORE_STRIDING = 50
"""After so many bad rows together, the search for a good one takes ever longer steps."""
_UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError)
"""SQLite's message may quote the damaged bytes, which Python then fails to decode."""


def salvage(path: Path, target: Database) -> None:
    """Add to `target` every row of a damaged file that can still be read, and makes sense."""
    with closing(connect(path)) as source:
        source.execute("PRAGMA query_only = ON")
        # With this, SQLite reads on though one table's layout is damaged, or the file is cut short.
        source.execute("PRAGMA writable_schema = ON")
        for table in RECORDS:
            for stored in _readable(source, table):
                with suppress(Damaged):
                    row = _sound(table, stored)
                    marks = ", ".join("?" for _ in row)
                    target.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", row)


def _readable(source: Database, table: str) -> Iterator[Row]:
    """Yield a table's rows, stepping past any that are on a damaged page."""
    select, wanted, lost = f"SELECT rowid, * FROM {table} WHERE rowid", 1, 0
    while lost < _MOST_LOST_IN_A_ROW:
        with suppress(*_UNREADABLE):
            for number, *row in source.execute(f"{select} >= ?", [wanted]):
                wanted, lost = max(wanted, number + 1), 0
                yield tuple(row)
            return
        # Python drops the row before a bad one, as it reads one ahead.
        with suppress(*_UNREADABLE):
            yield from (row[1:] for row in source.execute(f"{select} = ?", [wanted]))
        wanted, lost = wanted + 1 + lost // _LOST_BEFORE_STRIDING, lost + 1


def _sound(table: str, row: Row) -> Row:
    """Give the row as it should be kept, or raise `Damaged` if practice can't make sense of it."""
    with reading_a_row():
        if table == "matches":
            _, _, _, state = row
            read_match(state)
            return row
        if table == "puzzles":
            _, puzzle, _, due, streak, tries = row
            read_puzzle(puzzle, due, streak, tries)
            return row
        key, _, _, line, opponents, hinted, grades = row
        StoredDeal.read(key, line, opponents, hinted)
        return (*row[:-1], _grades_if_sound(grades))


def _grades_if_sound(grades: str | None) -> str | None:
    """Give a deal's grades, or `None` if they are damaged, so that it is graded again."""
    with suppress(Damaged):
        return grades if grades and read_grades(grades) else None
    return None
