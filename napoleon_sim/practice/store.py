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

from napoleon_sim.errors import NapError, option
from napoleon_sim.io.files import PathLike, named
from napoleon_sim.practice.refusals import Busy
from napoleon_sim.practice.salvage import merge, salvage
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
SECONDS_BETWEEN_TRIES = 5
"""How often practice that is in memory tries to return to the file."""
_BUSY = "Another program is using the practice file: try again in a moment."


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


class _TooNew(Exception):
    """The file is from a later release, and must be left as it is."""


def _fault_of(error: Exception) -> _Fault | None:
    if isinstance(error, Damaged):
        return _Fault.DAMAGED
    if isinstance(error, filelock.Timeout):
        return _Fault.BUSY
    if isinstance(error, OSError | _TooNew):
        return _Fault.UNWRITABLE
    return _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)


class Store:
    """Runs transactions on the file, or on a copy in memory for as long as it can't be written.

    The file is open only during a transaction, and under a lock that all servers share. So none
    of them can be writing to a file that another is setting aside.
    """

    def __init__(self, folder: PathLike | None = None, warn: Callable[[str], None] = print) -> None:
        self.notice = ""
        """What the user should know about where their practice is kept."""
        folder = folder or platformdirs.user_data_path("napoleon-sim")
        self._path = Path(os.path.expanduser(folder), FILE_NAME)
        self._file_lock = filelock.FileLock(self._path.with_suffix(".lock"), SECONDS_TO_WAIT)
        self._thread_lock, self._warn = threading.RLock(), warn
        self._is_checked = False
        self._memory: Database | None = None
        self._copied_matches = set[str]()
        """The file's matches when it was copied, of which some may have been ended since."""
        self._next_try = 0.0
        with suppress(Busy):  # it is checked at its first use instead
            self.run(lambda database: None)

    def run(self, work: Callable[[Database], Answer]) -> Answer:
        """Do `work` as one transaction, which shuts out all others and is kept on return."""
        with self._thread_lock:
            if self._memory and time.monotonic() >= self._next_try:
                self._try_to_return()
            if self._memory is None:
                try:
                    return self._on_the_file(work)
                except Exception as error:
                    if _fault_of(error) is None:
                        raise
                    if _fault_of(error) is _Fault.BUSY:
                        raise Busy(_BUSY) from None
                    self._move_to_memory(error)
            assert self._memory is not None
            with _transaction(self._memory) as database:
                return work(database)

    def delete_all(self) -> None:
        """Empty the file, and any copy in memory. A file too full to change is removed."""
        with self._thread_lock:
            self.run(_empty)
            if self._memory is None:
                return
            try:
                with self._locked():
                    self._check_version()
                    self._path.unlink(missing_ok=True)
            except (OSError, _TooNew):
                if os.path.exists(self._path):
                    raise NapError(
                        f"{named(self._path)} can't be changed, so it still holds your earlier "
                        "practice: delete that file yourself."
                    ) from None
            self._try_to_return()

    def _on_the_file(self, work: Callable[[Database], Answer]) -> Answer:
        with self._locked():
            try:
                with self._opened() as database:
                    return work(database)
            except sqlite3.Error as error:
                if _fault_of(error) is not _Fault.DAMAGED:
                    raise
            self._start_afresh()
            with self._opened() as database:
                return work(database)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._file_lock:
            yield

    @contextmanager
    def _opened(self) -> Iterator[Database]:
        """Open the file in a transaction. The first time, check it and that it can be written."""
        self._check_version()
        with closing(connect(self._path, SECONDS_TO_WAIT)) as database:
            with _preparing():
                database.execute("BEGIN IMMEDIATE")
                if not self._is_checked or _version_of(database) != VERSION:
                    check_whole(database)
                    database.execute(f"PRAGMA user_version = {VERSION}")
                add_missing_tables(database)
            with database:
                yield database
        self._is_checked = True

    def _check_version(self) -> None:
        """Refuse a file from a later release. One that can't say is left for the next step."""
        with suppress(sqlite3.Error), closing(connect(self._path)) as database:
            if _version_of(database) > VERSION:
                raise _TooNew("its file is from a newer version of napoleon-sim")

    def _start_afresh(self) -> None:
        """Set a damaged file aside, and begin a new one with all that can be read of it."""
        day, tag = time.strftime("%Y%m%d"), secrets.token_hex(3)
        aside = self._path.with_name(f"practice-damaged-{day}-{tag}.sqlite")
        mended = self._path.with_suffix(".mended")
        mended.unlink(missing_ok=True)
        with closing(connect(mended)) as database, _transaction(database):
            salvage(self._path, add_missing_tables(database))
            kept = (f"{table}: {_count(database, table):,}" for table in RECORDS)
            notice = (
                f"The practice file was damaged, and is set aside as {aside.name}. All that could "
                f"be read of it is kept ({', '.join(kept)})."
            )
        self._path.rename(aside)
        mended.rename(self._path)
        self._tell(notice)

    def _move_to_memory(self, cause: Exception) -> None:
        self._memory = add_missing_tables(connect())
        if not isinstance(cause, _TooNew):
            with suppress(OSError, sqlite3.Error), _transaction(self._memory):
                self._copy_file_to(self._memory)
        self._copied_matches = _matches_in(self._memory)
        self._next_try = time.monotonic() + SECONDS_BETWEEN_TRIES
        reason = getattr(cause, "strerror", None) or cause
        self._tell(
            f"Practice works, but won't be kept unless its file can be written before the server "
            f"stops ({str(reason).lower()}). Mend that, or start again with another "
            f"{option('data')} folder."
        )

    def _copy_file_to(self, memory: Database) -> None:
        if not self._is_checked:
            return salvage(self._path, memory)
        with closing(connect(self._path, SECONDS_TO_WAIT)) as file:
            return merge(file, memory)

    def _try_to_return(self) -> None:
        """Merge the memory into the file, which another server may have added to meanwhile."""
        memory = self._memory
        assert memory is not None

        def bring_back(file: Database) -> None:
            ended = self._copied_matches - _matches_in(memory)
            file.executemany("DELETE FROM matches WHERE id = ?", zip(ended))
            merge(memory, file)
            file.execute(f"PRAGMA user_version = {VERSION}")  # fails if it still can't be written

        try:
            self._on_the_file(bring_back)
        except (OSError, sqlite3.Error, _TooNew):
            self._next_try = time.monotonic() + SECONDS_BETWEEN_TRIES
            return
        memory.close()
        self._memory, self.notice = None, ""
        self._warn("The practice file can be written again, and all your practice is in it.")

    def _tell(self, notice: str) -> None:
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


@contextmanager
def _transaction(database: Database) -> Iterator[Database]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield database


def _version_of(database: Database) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _count(database: Database, table: str) -> int:
    return int(database.execute(f"SELECT count(*) FROM {table}").fetchone()[0])


def _matches_in(database: Database) -> set[str]:
    return {key for (key,) in database.execute("SELECT id FROM matches")}


def _empty(database: Database) -> None:
    database.execute("PRAGMA secure_delete = ON")
    for table in ("totals", *RECORDS):
        database.execute(f"DELETE FROM {table}")
