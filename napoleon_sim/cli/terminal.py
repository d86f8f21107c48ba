"""Showing results, progress and warnings on whatever terminal there is."""

import codecs
import math
import os
import signal
import stat
import sys
import time
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, TextIO

from napoleon_sim.errors import NapError, NapWarning, printable, worded
from napoleon_sim.io.signals import STOPS, handling

if TYPE_CHECKING:
    from napoleon_sim.analysis.figures import Result

_PLAIN = {"♠": "S", "♥": "H", "♦": "D", "♣": "C", "±": "+/-", "×": "x"}
_SECONDS_A_LINE = 2
_REVIEWING = "Reviewing"
_LONG_REVIEW = 10
"""The deals that a review must have done before it counts them into a pipe."""
_SECONDS_BEFORE_A_BAR = 0.7
"""A run that ends sooner than this shows no progress bar."""


def encodable(text: str, stream: TextIO) -> str:
    """Give the text in characters that the stream has."""
    encoding = getattr(stream, "encoding", None) or "utf-8"

    def fallback(letter: str) -> str:
        bare = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode()
        return _PLAIN.get(letter) or bare or ascii(letter)[1:-1]

    return "".join(
        letter if letter.encode(encoding, "ignore") else fallback(letter) for letter in text
    )


def with_flags(text: str) -> str:
    return worded(text, lambda name: "--" + name.replace("_", "-"))


def warn(message: str) -> None:
    print(encodable(printable(with_flags(message)), sys.stderr), file=sys.stderr, flush=True)


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show each warning on one line, without Python's file and line number."""
    with warnings.catch_warnings():
        warnings.simplefilter("once", NapWarning)
        warnings.showwarning = lambda message, *_: warn(f"Warning: {message}")
        yield


def say(text: str) -> None:
    with _printing():
        sys.stdout.write(encodable(text, sys.stdout))


def show(result: "Result", form: str) -> None:
    if form == "table":
        blocks = result.account().blocks(with_flags)
        with _printing():  # rich touches the stream too
            say(_laid_out(blocks))
    elif form == "json":
        say(result.to_json() + "\n")  # which is ASCII, and so UTF-8 as well
    else:
        _say_csv(result.to_csv())


def _say_csv(text: str) -> None:
    """Print CSV. Anywhere but on a screen it is UTF-8, whatever the system's encoding is."""
    if text.isascii() or sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        say(text)
        return
    with _printing():
        sys.stdout.buffer.write(text.encode("utf-8-sig" if _needs_a_mark() else "utf-8"))


def _needs_a_mark() -> bool:
    """Say whether standard output goes where UTF-8 is expected only after a byte-order mark."""
    with suppress(OSError):
        if stat.S_ISREG((status := os.fstat(sys.stdout.fileno())).st_mode):
            return status.st_size == 0  # never in the middle of a file
    return codecs.lookup(sys.stdout.encoding).name != "utf-8"


@contextmanager
def _printing() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has had enough, and click ends quietly
        raise
    except OSError as error:
        drop_output()
        reason = str(error.strerror).lower()
        raise NapError(f"Can't print the answer: {reason}. Send it somewhere else.") from None


def drop_output() -> None:
    """Give up on whatever can't be printed, which Python would otherwise try again as it exits."""
    try:
        sys.stdout.flush()
    except (OSError, ValueError):  # the second, if it is closed already
        with suppress(OSError):
            sys.stdout.close()


def _laid_out(blocks: list[Any]) -> str:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    # Into a file or a pipe, nothing is wrapped.
    console = Console(highlight=False, width=None if sys.stdout.isatty() else 10_000)
    console.begin_capture()
    for index, block in enumerate(blocks):
        if index:
            console.print()
        if isinstance(block, str):
            style = "bold" if index == 0 else "dim" if index == len(blocks) - 1 else ""
            console.print(Text(encodable(block, sys.stdout), style))
            continue
        table = Table(box=None, header_style="bold")
        for head, cells in block.items():
            is_figure = cells.str.contains(r"^[-+<>]?[\d.,]+(?:%| ±|$)|^$| to ").all()
            table.add_column(Text(head), justify="right" if is_figure else "left", overflow="fold")
        for row in block.itertuples(index=False):
            table.add_row(*(Text(encodable(cell, sys.stdout)) for cell in row))
        console.print(table)
    return console.end_capture()


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Lend a callback that draws a bar on standard error, once a run has proved long."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from rich.console import Console
    from rich.progress import Progress

    # Lines that a user's code prints go above the bar, unless they are for a file or a pipe.
    bar = Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    )
    task, first_report = bar.add_task(""), cache(time.monotonic)

    def make_way_for_debugger(event: str, arguments: object) -> None:
        if event == "builtins.breakpoint":
            bar.disable = True
            bar.live.stop()

    def report(label: str, done: int, total: int) -> None:
        if _is_announcement(label):
            warn(label)
            return
        bar.update(task, description=_counted(label, done, total), completed=done, total=total)
        if time.monotonic() - first_report() > _SECONDS_BEFORE_A_BAR:
            bar.start()

    sys.addaudithook(make_way_for_debugger)
    try:
        yield report
    finally:
        bar.live.stop()


def _is_announcement(label: str) -> bool:
    """Say whether this is a whole sentence, which is printed once, and not a bar's label."""
    return label.endswith(".")


def _progress_lines() -> Callable[[str, int, int], None]:
    """Make the callback for a pipe or a file, where only a solve or a long review reports."""
    told_at = -math.inf

    def report(label: str, done: int, total: int) -> None:
        nonlocal told_at
        is_due = time.monotonic() - told_at > _SECONDS_A_LINE
        if _is_announcement(label):
            warn(label)
        elif is_due and label.startswith("Solving"):
            told_at = time.monotonic()
            warn(f"{label}: {done:,} deals so far." if done > 1 else f"{label}.")
        elif is_due and label == _REVIEWING and done >= _LONG_REVIEW:
            told_at = time.monotonic()
            warn(f"{_counted(label, done, total)}.")

    return report


def _counted(label: str, done: int, total: int) -> str:
    """A review's label names its deal. The total is 0 if the deals come through a pipe."""
    if label != _REVIEWING:
        return label
    of_total = f" of {total:,}" if total else ""
    return f"{label} deal {done + 1:,}{of_total}"


@contextmanager
def compile_notice() -> Iterator[None]:
    """Say so when numba first compiles, and let Ctrl-C through while it does."""
    from numba.core import event

    nested: list[ExitStack] = []

    class Notice(event.Listener):  # type: ignore[misc]
        is_told = False

        def on_start(self, started: Any) -> None:
            if not self.is_told:
                self.is_told = True
                warn("Compiling for your processor: once, and for each player of your own.")
            # Python wouldn't see a signal until LLVM returned. numba compiles one thing at a time.
            nested.append(stack := ExitStack())
            stack.enter_context(handling(STOPS, signal.SIG_DFL))

        def on_end(self, ended: Any) -> None:
            nested.pop().close()

    with event.install_listener("numba:compile", Notice()):
        yield
