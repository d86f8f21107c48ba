"""The SQLite file that practice lives in. docs/formats.md describes it."""

import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

import platformdirs

from napoleon_sim.errors import NapError
from napoleon_sim.io.files import PathLike, make_folder
from napoleon_sim.practice.refusals import Busy

Answer = TypeVar("Answer")
Database = sqlite3.Connection

VERSION, FILE_NAME = 1, "practice.sqlite"
_SECONDS_TO_WAIT = 30
_TABLES = (
    "CREATE TABLE matches (id TEXT PRIMARY KEY, used REAL, is_over INTEGER, state TEXT)",
    """CREATE TABLE deals (id INTEGER PRIMARY KEY AUTOINCREMENT, match TEXT, round INTEGER,
        line TEXT, opponents TEXT, hinted TEXT, grades TEXT, UNIQUE (match, round))""",
    """CREATE TABLE puzzles (id INTEGER PRIMARY KEY AUTOINCREMENT, puzzle TEXT, position TEXT
    UNIQUE,
        due REAL, streak INTEGER DEFAULT 0, tries INTEGER DEFAULT 0)""",
)


class Store:
    def __init__(self, folder: PathLike | None = None, warn: Callable[[str], None] = print) -> None:
        self.notice = ""
        """What the user should know about where their practice is kept."""
        self._lock, self._warn = threading.Lock(), warn
        self._path: Path | None = None
        try:
            self._path = (
                make_folder(folder or platformdirs.user_data_path("napoleon-sim")) / FILE_NAME
            )
            self._database = self._opened()
        except (NapError, OSError, RuntimeError, sqlite3.Error) as error:
            self._database = self._without_a_file(error)

    def run(self, work: Callable[[Database], Answer]) -> Answer:
        """As one transaction, which is on the disk when this returns, and shuts out all others."""
        with self._lock:
            try:
                return _transact(self._database, work)
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                    raise Busy("Another server is using the file: try again.") from None
                if self._path is None:
                    raise
                self._database = self._recovered(error)
                return _transact(self._database, work)

    def _opened(self) -> Database:
        try:
            return _connect(self._path)
        except sqlite3.OperationalError:
            raise  # it can't be reached or written, which is no fault in it
        except sqlite3.DatabaseError:
            return self._afresh()

    def _afresh(self) -> Database:
        path = cast(Path, self._path)
        aside = path.with_name(
            f"practice-damaged-{time.strftime('%Y%m%d')}-{secrets.token_hex(3)}.sqlite"
        )
        for ending in ("-journal", ""):
            with suppress(FileNotFoundError):  # another server may have got there first
                os.rename(f"{path}{ending}", f"{aside}{ending}")
        self._tell(
            f"The practice file was damaged, so it is set aside as {aside.name}, and a new "
            "one begun."
        )
        return _connect(path)

    def _recovered(self, error: sqlite3.DatabaseError) -> Database:
        if not isinstance(error, sqlite3.OperationalError):
            self._database.close()
            with suppress(OSError, sqlite3.Error):
                return self._afresh()
        copy = self._without_a_file(error)
        with suppress(sqlite3.Error):
            self._database.backup(copy)
        return copy

    def _without_a_file(self, error: Exception) -> Database:
        self._path = None
        cause = str(error).partition(". ")[0].rstrip(".")
        self._tell(
            f"Practice works, but won't be kept after the server stops ({cause}). To keep "
            "it, name another folder with --data."
        )
        return _connect(None)

    def _tell(self, notice: str) -> None:
        self.notice = notice
        self._warn(notice)


def _connect(path: Path | None) -> Database:
    database = sqlite3.connect(
        path or ":memory:", _SECONDS_TO_WAIT, isolation_level=None, check_same_thread=False
    )
    try:
        _transact(database, _make_ready)
    except Exception:
        database.close()
        raise
    return database


def _make_ready(database: Database) -> None:
    [(version,)] = database.execute("PRAGMA user_version")
    tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    if version > VERSION:
        raise NapError("its file is from a newer version of napoleon-sim")
    if not tables:
        for table in _TABLES:
            database.execute(table)
    elif not tables >= {"matches", "deals", "puzzles"} or database.execute(
        "PRAGMA quick_check"
    ).fetchone() != ("ok",):
        raise sqlite3.DatabaseError
    database.execute(f"PRAGMA user_version = {VERSION}")  # which also shows that it can be written


def _transact(database: Database, work: Callable[[Database], Answer]) -> Answer:
    database.execute("BEGIN IMMEDIATE")
    with database:
        return work(database)
