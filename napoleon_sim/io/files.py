"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import io
import os
import shutil
import signal
import threading
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, cast

from napoleon_sim.errors import NapError, quoted

PathLike = str | os.PathLike[str]
Source = PathLike | bytes
"""A file to read, or the contents of one that was sent."""
MEGABYTE = 1_000_000

_uses: ContextVar[dict[object, str] | None] = ContextVar("uses", default=None)
"""For each file that the running command has met, whether it is an input or an output."""


def named(path: Source) -> str:
    """A path as an error message shows it."""
    return "The log" if isinstance(path, bytes) else repr(os.fspath(path))


def too_large(path: PathLike, limit: int) -> NapError:
    return NapError(f"{named(path)} is over the limit of {limit // MEGABYTE} MB: make it smaller.")


def read_bytes(path: PathLike, limit: int) -> bytes:
    """The file's contents, refused if there are more than `limit` bytes."""
    with _reading(path) as file:
        if os.fstat(file.fileno()).st_size > limit:
            raise too_large(path, limit)
        data = file.read(limit + 1)  # a pipe has no size
    if len(data) > limit:
        raise too_large(path, limit)
    return data


def read_lines(path: Source, limit: int) -> Iterator[str | None]:
    """The file's lines as a stream, with `None` for one of more than `limit` characters."""
    with _reading(path) as file:
        text = io.TextIOWrapper(file, encoding_of(file.peek(4)), errors="nap-windows")
        while line := text.readline(limit + 1):
            is_whole = len(line.rstrip("\n")) <= limit
            yield (
                line.replace("\ufeff", "").replace("\xa0", " ").strip("\x1a") if is_whole else None
            )
            while line and not line.endswith("\n"):
                line = text.readline(limit)


@contextmanager
def _reading(path: Source) -> Iterator[io.BufferedReader]:
    if isinstance(path, bytes):
        yield io.BufferedReader(cast(io.RawIOBase, io.BytesIO(path)))
        return
    _use(path, "an input")
    try:
        with open(_expanded(path), "rb") as file:
            yield file
    except OSError as error:
        raise NapError(f"Can't read {named(path)}: {_reason(error)}. Check the path.") from None


def _as_windows(error: Any) -> tuple[str, int]:
    """A stream can't be tried twice, so each byte that isn't UTF-8 is read as it comes."""
    stray = error.object[error.start : error.start + 1]
    if not error.encoding.startswith("utf-8"):
        return "\ufffd", error.end
    return stray.decode("cp1252", errors="replace"), error.start + 1


codecs.register_error("nap-windows", _as_windows)


def encoding_of(start: bytes) -> str:
    """The Unicode encoding that a file's first bytes point to."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def decode(data: bytes) -> str:
    """Text from Unicode or the Windows code page, with plain spaces and line ends."""
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").rstrip("\x1a")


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
    identity: object = file
    with suppress(OSError):  # by its inode if it has one, as a file may have several names
        identity = file.stat()[1:3]
    if identity in uses and "an output" in (role, uses[identity]):
        other = "another output" if role == uses[identity] else "an input"
        raise NapError(f"{named(path)} is both an output and {other}: name another file to write.")
    uses[identity] = role


def claim_output(path: PathLike) -> None:
    check_writable(path)
    _use(path, "an output")


def check_writable(path: PathLike) -> None:
    """Refuse an output path now, so that it doesn't fail after the work is done."""
    target = _resolved(path)
    if os.path.isdir(target) or os.path.basename(path) in ("", ".", ".."):
        raise NapError(f"Can't write {named(path)}: it is a folder. Name a file.")
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise NapError(f"Can't write {named(path)}: it is read-only. Choose another path.")
    if not _is_stream(path):
        with _reporting_write_errors(path):
            probe = _temporary_beside(target)
            probe.touch()
            probe.unlink()


def picture_format(path: PathLike) -> str:
    kind = Path(path).suffix.lower().removeprefix(".") or "png"
    if kind not in ("png", "svg", "pdf"):
        raise NapError(f"Can't draw a plot as {named(path)}: end it in .png, .svg or .pdf.")
    return kind


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A temporary path to write, which takes the place of `path` if all goes well."""
    with _reporting_write_errors(path):
        if _is_stream(path):
            yield Path(path)
            return
        target = _resolved(path)
        temporary = _temporary_beside(target)
        try:
            yield temporary
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def replace_together(files: Mapping[Path, bytes]) -> None:
    """Write them all before any takes its place, so that a failure leaves the old set whole."""
    with ExitStack() as renames:
        for path, data in reversed(list(files.items())):
            renames.enter_context(replacing(path)).write_bytes(data)
        if threading.current_thread() is threading.main_thread():
            # The renames take a moment, and the work is done by then: Ctrl-C can wait.
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            try:
                renames.close()
            finally:
                signal.signal(signal.SIGINT, handler)


def make_folder(path: PathLike) -> Path:
    with _reporting_write_errors(path):
        _resolved(path).mkdir(parents=True, exist_ok=True)
    return Path(_expanded(path))


def _expanded(path: PathLike) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise NapError(f"{quoted(path)} isn't a path: give the name of a file.")
    return os.path.expanduser(path)


def _resolved(path: PathLike) -> Path:
    """Follow links, so that a link's file is replaced and the link is kept."""
    return Path(os.path.realpath(_expanded(path)))


def _is_stream(path: PathLike) -> bool:
    """A pipe or a device must be written to, never renamed over."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _temporary_beside(target: Path) -> Path:
    return target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}")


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
