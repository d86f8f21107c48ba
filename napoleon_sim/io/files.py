"""Reading text as people save it, and writing files whole or not at all.

A draft is written under a hidden name, `.nap-draft-...`, and then renamed. One that a killed run
left is removed when the same machine next writes in that folder. An output that is also an input or
another output is refused. So is a file that another program holds open, as Excel does on Windows.
If it is opened during the work, the result is saved beside it as `NAME.new.EXT`.

Text may be UTF-8, UTF-16 or UTF-32 with a byte-order mark, or Windows-1252. The first that fits the
whole file is taken, or for a log its first 4 MB.
"""

import io
import itertools
import os
import platform
import shutil
import signal
import time
import uuid
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from napoleon_sim.errors import NapError, printable, quoted
from napoleon_sim.io.signals import STOPS, handling

PathLike = str | os.PathLike[str]
Source = PathLike | bytes
"""A file to read, or the contents of one that was sent."""
MEGABYTE = 1_000_000

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SAMPLE_BYTES = 4 * MEGABYTE
"""How much of a stream is read to learn its encoding."""
_DRAFT = f".nap-draft-{zlib.crc32(os.fsencode(platform.node())):08x}-"
"""The start of a draft's name. Machines that share a folder each have their own."""
_RENAME_PAUSES = (0.01, 0.05, 0.2, 0.5)
"""Seconds between tries, as Windows renames nothing over a file that is being read or scanned."""

_uses: ContextVar[dict[object, str] | None] = ContextVar("uses", default=None)
"""For each file that the running command has met, whether it is an input or an output."""


def named(path: Source) -> str:
    """Write a path as an error message shows it, with Windows' backslashes left single."""
    return "The log" if isinstance(path, bytes) else f"'{printable(os.fspath(path))}'"


def expanded(path: PathLike) -> str:
    """Give the path with `~` spelt out. Whatever looks at a user's path must look at this."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise NapError(f"{quoted(path)} isn't a path: give the name of a file.")
    return os.path.expanduser(path)


def is_file(path: PathLike) -> bool:
    """Say whether a path names an ordinary file, and so not a folder, a pipe or nothing."""
    return os.path.isfile(os.path.expanduser(path))


def too_large(path: PathLike, limit: int) -> NapError:
    return NapError(f"{named(path)} is over the limit of {limit // MEGABYTE} MB: make it smaller.")


def read_bytes(path: PathLike, limit: int) -> bytes:
    """Read a file, and refuse it if it has more than `limit` bytes."""
    with _reading(path) as file:
        if os.fstat(file.fileno()).st_size > limit:
            raise too_large(path, limit)
        data = file.read(limit + 1)  # a pipe has no size
    if len(data) > limit:
        raise too_large(path, limit)
    return data


def decode(data: bytes, source: Source) -> str:
    """Give the text of `data`, which was read from `source`, with plain spaces and line ends."""
    return _plain(io.TextIOWrapper(io.BytesIO(data), _encoding_of(data, source)).read())


def read_lines(path: Source, limit: int) -> Iterator[str | None]:
    """Yield the file's lines, with `None` for one of more than `limit` characters."""
    with _reading(path) as file:
        start = file.read(_SAMPLE_BYTES)
        encoding = _encoding_of(_whole_characters(start), path)
        text = io.TextIOWrapper(io.BufferedReader(_Rewound(start, file)), encoding, "replace")
        while line := text.readline(limit + 1):
            yield _plain(line) if len(line.rstrip("\n")) <= limit else None
            while line and not line.endswith("\n"):
                line = text.readline(limit)


def _encoding_of(data: bytes, source: Source) -> str:
    from charset_normalizer import from_bytes  # slow to load, and most commands read no text

    # Cards look like noise to its test for prose, which would then take `♠` or `è` for Windows
    # text. So that test is given next to nothing, and the first encoding that fits wins.
    match = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=100,
    ).best()
    if match is None:
        raise NapError(f"{named(source)} isn't text that can be read: save it as UTF-8.")
    return match.encoding


def _whole_characters(start: bytes) -> bytes:
    """Make a stream's sample end where no character of any encoding is cut in two."""
    if len(start) < _SAMPLE_BYTES:
        return start
    ends = (end for end in range(len(start), 0, -4) if start[end - 2 : end].isascii())
    return start[: next(ends, None)]


def _plain(text: str) -> str:
    """Clear text of byte-order marks, no-break spaces and DOS's mark for the end of a file."""
    return text.replace("\ufeff", "").replace("\xa0", " ").strip("\x1a")


class _Rewound(io.RawIOBase):
    """A stream with its start put back, as a pipe can't seek."""

    def __init__(self, start: bytes, rest: io.BufferedReader) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._rest.readinto(buffer)


@contextmanager
def _reading(path: Source) -> Iterator[io.BufferedReader]:
    if isinstance(path, bytes):
        yield io.BufferedReader(cast(io.RawIOBase, io.BytesIO(path)))
        return
    _use(path, "an input")
    try:
        with open(expanded(path), "rb") as file:
            yield file
    except OSError as error:
        raise NapError(f"Can't read {named(path)}: {_reason(error)}. Check the path.") from None


@contextmanager
def one_command(afresh: bool = False) -> Iterator[None]:
    """Inside, no output may be an input or another output. `afresh` forgets those around it."""
    around = None if afresh else _uses.get()
    token = _uses.set({} if around is None else around)
    try:
        yield
    finally:
        _uses.reset(token)


def _use(path: PathLike, role: str) -> None:
    file, uses = _resolved(path), _uses.get()
    if uses is None or _is_stream(path):
        return
    identity: object = os.path.normcase(file)
    with suppress(OSError):
        status = file.stat()
        if status.st_ino:  # a file may have several names, but some drives number every file 0
            identity = status.st_dev, status.st_ino
    if identity in uses and "an output" in (role, uses[identity]):
        other = "another output" if role == uses[identity] else "an input"
        raise NapError(f"{named(path)} is both an output and {other}: name another file to write.")
    uses[identity] = role


def claim_output(path: PathLike) -> str:
    """Check that the command may write here, and give the expanded path to use from now on."""
    check_writable(path)
    _use(path, "an output")
    return expanded(path)


def check_writable(path: PathLike) -> None:
    """Refuse an output path now, so that it doesn't fail after the work is done."""
    target = _resolved(path)
    if os.path.isdir(target) or os.path.basename(path) in ("", ".", ".."):
        raise NapError(f"Can't write {named(path)}: it is a folder. Name a file.")
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise NapError(f"Can't write {named(path)}: it is read-only. Choose another path.")
    if not _is_stream(path):
        with _reporting_write_errors(path):
            if _is_locked(target):
                raise NapError(
                    f"Can't write {named(path)}: it is open in another program. Close it."
                )
            probe = _temporary_beside(target)
            probe.touch()
            probe.unlink()


def picture_format(path: PathLike) -> str:
    kind = Path(path).suffix.lower().removeprefix(".") or "png"
    if kind not in ("png", "svg", "pdf"):
        raise NapError(f"Can't draw a plot as {named(path)}: end it in .png, .svg or .pdf.")
    return kind


def names_beside(path: PathLike, word: str) -> Iterator[str]:
    """Yield names for what can't go to `a.npz`: `a.WORD.npz`, `a.WORD-2.npz` and so on."""
    stem, suffix = os.path.splitext(expanded(path))
    yield f"{stem}.{word}{suffix}"
    yield from (f"{stem}.{word}-{number}{suffix}" for number in itertools.count(2))


def free_name(path: PathLike, word: str) -> str:
    """Give the path itself, or failing that a name beside it, where writing replaces nothing."""
    names = itertools.chain([expanded(path)], names_beside(path, word))
    return next(name for name in names if not is_file(name) and not os.path.isdir(name))


@dataclass
class Draft:
    file: Path
    """Where to write."""
    destination: PathLike
    """Where that goes if all is well. The writer may change it to another name beside it."""


@contextmanager
def drafting(path: PathLike) -> Iterator[Draft]:
    """Lend a temporary file to write, which is renamed to its destination if all goes well."""
    with _reporting_write_errors(path):
        if _is_stream(path):
            yield Draft(Path(expanded(path)), path)
            return
        _clear_dead_drafts(_resolved(path).parent)
        draft = Draft(_temporary_beside(_resolved(path)), path)
        try:
            yield draft
            _put_in_place(draft)
        finally:
            draft.file.unlink(missing_ok=True)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Lend a temporary path to write, which takes the place of `path` if all goes well."""
    with drafting(path) as draft:
        yield draft.file


def _put_in_place(draft: Draft) -> None:
    target = _resolved(draft.destination)
    if target.exists():
        shutil.copymode(target, draft.file)
    for pause in _RENAME_PAUSES:
        with suppress(PermissionError):
            draft.file.replace(target)
            return
        time.sleep(pause)
    spare = free_name(target, "new")
    draft.file.replace(spare)
    if spare != str(target):
        raise NapError(
            f"Can't replace {named(draft.destination)}, which may be open in another program: "
            f"the new one is saved as {named(spare)}."
        )


def replace_together(files: Mapping[Path, bytes]) -> None:
    """Write them all before any takes its place, so that a failure leaves the old set whole."""
    with ExitStack() as renames:
        for path, data in reversed(list(files.items())):
            renames.enter_context(replacing(path)).write_bytes(data)
        # The renames take a moment, and the work is done by then: Ctrl-C can wait.
        with handling(STOPS, signal.SIG_IGN):
            renames.close()


def make_folder(path: PathLike) -> Path:
    with _reporting_write_errors(path):
        _resolved(path).mkdir(parents=True, exist_ok=True)
    return Path(expanded(path))


def _resolved(path: PathLike) -> Path:
    """Follow links, so that a link's file is replaced and the link is kept."""
    return Path(os.path.realpath(expanded(path)))


def _is_stream(path: PathLike) -> bool:
    """Say whether this is a pipe or a device, which must be written to and never renamed over."""
    path = expanded(path)
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _is_locked(file: Path) -> bool:
    """Say whether a program holds it as Excel does on Windows, so that no other may write it."""
    try:
        os.close(os.open(file, os.O_WRONLY))
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _temporary_beside(target: Path) -> Path:
    """Name a draft after its machine and process, so that a later run can tell if it is dead."""
    return target.with_name(f"{_DRAFT}{os.getpid()}-{uuid.uuid4().hex[:8]}")


def _clear_dead_drafts(folder: Path) -> None:
    """Remove the drafts of this machine's runs that were killed before they could."""
    with suppress(OSError):
        for draft in folder.glob(f"{_DRAFT}*-*"):
            import psutil  # slow to load, and there is seldom a draft

            writer = draft.name.removeprefix(_DRAFT).partition("-")[0]
            if writer.isdecimal() and not psutil.pid_exists(int(writer)):
                draft.unlink(missing_ok=True)


@contextmanager
def _reporting_write_errors(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NapError(
            f"Can't write {named(path)}: {_reason(error)}. Choose another path."
        ) from None


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
