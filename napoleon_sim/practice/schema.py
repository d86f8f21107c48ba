"""The tables of the practice file.

The version is in `PRAGMA user_version`. Version 1 kept a round's hands, calls and plays.

- `matches` has each match as JSON: its rules, its opponents' names, and each round's pack in order,
  moves and hints, and whether it was replayed. The chips and the pool follow from those.
- `deals` has each finished deal as a line of a log, the steps that were hinted, and its grades once
  it has them. It outlasts its match.
- `puzzles` has each position with its opponents and the value of each answer, when it is next due,
  and how many right answers in a row it has had.
- `totals` has the running sums of the grades up to one deal, from which Progress is read.

`practice.lock`, beside the file, is empty: servers that share the file take turns by it.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

Database = sqlite3.Connection

VERSION = 2
RECORDS = {
    "matches": "id TEXT PRIMARY KEY, used REAL, is_over INTEGER, state TEXT",
    "deals": """id INTEGER PRIMARY KEY AUTOINCREMENT, match TEXT, round INTEGER, line TEXT,
        opponents TEXT, hinted TEXT, grades TEXT, UNIQUE (match, round)""",
    "puzzles": """id INTEGER PRIMARY KEY AUTOINCREMENT, puzzle TEXT, position TEXT UNIQUE,
        due REAL, streak INTEGER DEFAULT 0, tries INTEGER DEFAULT 0""",
}
"""The columns of each table that holds the user's own work."""
_SHORTCUTS = (
    "TABLE IF NOT EXISTS totals (number INTEGER PRIMARY KEY, deal INTEGER UNIQUE, sums TEXT)",
    "INDEX IF NOT EXISTS ungraded_deals ON deals (id) WHERE grades IS NULL",
    "INDEX IF NOT EXISTS due_puzzles ON puzzles (due)",
    *(
        f"TRIGGER IF NOT EXISTS totals_after_{change} AFTER {change} ON deals "
        f"BEGIN DELETE FROM totals WHERE deal >= {row}.id; END"
        for change, row in (("insert", "new"), ("update", "old"), ("delete", "old"))
    ),
)
"""What keeps a long history quick. It can all be made again from the records, and the triggers
keep it true even when a release that doesn't know of it writes to the file."""


class Damaged(sqlite3.DatabaseError):
    """SQLite finds no fault in the file, but it holds something that practice never wrote."""


@contextmanager
def reading_a_row() -> Iterator[None]:
    """Raise `Damaged` for whatever goes wrong in making sense of a stored row."""
    try:
        yield
    except Exception as error:
        raise Damaged(str(error)) from error


def connect(path: Path | None = None, seconds_to_wait: float = 0) -> Database:
    """Open a file, or with no path an empty database in memory."""
    database = sqlite3.connect(path or ":memory:", timeout=seconds_to_wait, isolation_level=None)
    database.text_factory = lambda stored: stored.decode(errors="replace")
    return database


def add_missing_tables(database: Database) -> Database:
    for table, columns in RECORDS.items():
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
    for shortcut in _SHORTCUTS:
        database.execute(f"CREATE {shortcut}")
    return database


def check_whole(database: Database) -> None:
    """Raise unless every page is in order, and every table is as this release would make it."""
    if database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
        raise Damaged("A page is out of order.")
    with closing(add_missing_tables(connect())) as fresh:
        if _schema_of(add_missing_tables(database)) != _schema_of(fresh):
            raise Damaged("A table has the wrong columns.")


def _schema_of(database: Database) -> dict[str, list[str]]:
    rows = database.execute(
        "SELECT name, sql FROM sqlite_master WHERE tbl_name IN (?, ?, ?, 'totals')", [*RECORDS]
    )
    return {name: str(sql).split() for name, sql in rows}
