"""The SQLite file that practice lives in, and what happens when that file can't be used."""

import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from enum import Enum, auto
from pathlib import Path
from typing import TypeVar

import filelock
import platformdirs

from napoleon_sim.io.files import PathLike, named
from napoleon_sim.practice.refusals import Unavailable
from napoleon_sim.practice.salvage import salvage
from napoleon_sim.practice.schema import (
    RECORDS,
    VERSION,
    Damaged,
    Database,
    add_missing_tables,
    check_whole,
    connect,
)

Answer = TypeVar("Answer")

FILE_NAME = "practice.sqlite"
SECONDS_TO_WAIT = 5


class _Fault(Enum):
    BUSY = auto()
    DAMAGED = auto()
    UNWRITABLE = auto()


_FAULTS = {
    sqlite3.SQLITE_BUSY: _Fault.BUSY,
    sqlite3.SQLITE_LOCKED: _Fault.BUSY,
    sqlite3.SQLITE_CORRUPT: _Fault.DAMAGED,
    sqlite3.SQLITE_NOTADB: _Fault.DAMAGED,
    sqlite3.SQLITE_CANTOPEN: _Fault.UNWRITABLE,
    sqlite3.SQLITE_FULL: _Fault.UNWRITABLE,
    sqlite3.SQLITE_IOERR: _Fault.UNWRITABLE,
    sqlite3.SQLITE_PERM: _Fault.UNWRITABLE,
    sqlite3.SQLITE_READONLY: _Fault.UNWRITABLE,
}
"""Any other code, such as a failed constraint's, is the fault of a request and not of the file."""


def _fault_of(error: Exception) -> _Fault | None:
    if isinstance(error, Damaged):
        return _Fault.DAMAGED
    if isinstance(error, filelock.Timeout):
        return _Fault.BUSY
    if isinstance(error, OSError):
        return _Fault.UNWRITABLE
    return _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)


class Store:
    """Runs transactions on the file, and refuses any change that the file can't take.

    The file is open only during a transaction, and under a lock that all servers share. So none
    of them can be writing to a file that another is setting aside.
    """

    def __init__(self, folder: PathLike | None = None, warn: Callable[[str], None] = print) -> None:
        self.notice = ""
        """What the user should know of a damaged file that was set aside."""
        folder = folder or platformdirs.user_data_path("napoleon-sim")
        self._path = Path(os.path.expanduser(folder), FILE_NAME)
        self._file_lock = filelock.FileLock(self._path.with_suffix(".lock"), SECONDS_TO_WAIT)
        self._thread_lock, self._warn = threading.RLock(), warn
        self._is_checked = False
        try:
            self.run(_mark_version)  # a write, to find out now if none can be made
        except Unavailable as refusal:
            warn(f"{refusal} Advice works meanwhile.")

    def run(self, work: Callable[[Database], Answer]) -> Answer:
        """Do `work` as one transaction, which shuts out all others and is kept on return.

        If it can't be kept, `Unavailable` says why, and nothing has changed.
        """
        with self._thread_lock:
            try:
                return self._on_the_file(work)
            except (OSError, sqlite3.Error) as error:
                if _fault_of(error) is None:
                    raise
                if _fault_of(error) is _Fault.BUSY:
                    raise Unavailable(
                        "Another program is using the practice file: try again in a moment."
                    ) from None
                cause = str(getattr(error, "strerror", None) or error).lower()
            try:
                return self._only_reading(work)
            except sqlite3.Error:
                raise Unavailable(
                    f"Practice is on hold, as {named(self._path)} can't be written ({cause}). "
                    "Nothing has changed: mend that, and try again."
                ) from None

    def delete_all(self) -> None:
        self.run(_empty)

    def _on_the_file(self, work: Callable[[Database], Answer]) -> Answer:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._file_lock:
            try:
                with self._opened() as database:
                    return work(database)
            except sqlite3.Error as error:
                if _fault_of(error) is not _Fault.DAMAGED:
                    raise
            self._start_afresh()
            with self._opened() as database:
                return work(database)

    def _only_reading(self, work: Callable[[Database], Answer]) -> Answer:
        """Do `work` if it changes nothing. That needs no lock, which a read-only folder denies."""
        self._check_version()
        with closing(connect(self._path, SECONDS_TO_WAIT)) as database:
            database.execute("PRAGMA query_only = ON")
            database.execute("BEGIN")
            return work(database)

    @contextmanager
    def _opened(self) -> Iterator[Database]:
        """Open the file in a transaction. The first time, check the whole of it."""
        self._check_version()
        with closing(connect(self._path, SECONDS_TO_WAIT)) as database:
            with _preparing():
                database.execute("BEGIN IMMEDIATE")
                if not self._is_checked or _version_of(database) != VERSION:
                    check_whole(database)
                    _mark_version(database)
                add_missing_tables(database)
            with database:
                yield database
        self._is_checked = True

    def _check_version(self) -> None:
        """Refuse a file from a later release. One that can't say is left for the next step."""
        with suppress(sqlite3.Error), closing(connect(self._path)) as database:
            if _version_of(database) > VERSION:
                raise Unavailable(
                    f"{named(self._path)} is from a newer version of napoleon-sim: upgrade, or "
                    "start the server with another data folder."
                )

    def _start_afresh(self) -> None:
        """Set a damaged file aside, and begin a new one with all that can be read of it."""
        day, tag = time.strftime("%Y%m%d"), secrets.token_hex(3)
        aside = self._path.with_name(f"practice-damaged-{day}-{tag}.sqlite")
        mended = self._path.with_suffix(".mended")
        mended.unlink(missing_ok=True)
        with closing(connect(mended)) as database, database:
            database.execute("BEGIN")
            salvage(self._path, add_missing_tables(database))
            kept = (f"{table}: {_count(database, table):,}" for table in RECORDS)
            notice = (
                f"The practice file was damaged, and is set aside as {aside.name}. All that could "
                f"be read of it is kept ({', '.join(kept)})."
            )
        self._path.rename(aside)
        mended.rename(self._path)
        self.notice = notice
        self._warn(notice)


@contextmanager
def _preparing() -> Iterator[None]:
    """Raise `Damaged` if our own first statements fail, unless SQLite gives another cause."""
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite quotes the damaged bytes
        if _fault_of(error):
            raise
        raise Damaged("Its layout can't be read.") from error


def _mark_version(database: Database) -> None:
    database.execute(f"PRAGMA user_version = {VERSION}")


def _version_of(database: Database) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _count(database: Database, table: str) -> int:
    return int(database.execute(f"SELECT count(*) FROM {table}").fetchone()[0])


def _empty(database: Database) -> None:
    database.execute("PRAGMA secure_delete = ON")
    for table in ("totals", *RECORDS):
        database.execute(f"DELETE FROM {table}")
