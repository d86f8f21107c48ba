"""Sharing the processor among requests, so that a quick answer never waits for a slow one.

Work is *fresh* for its first seconds, and only a few fresh pieces run at once. Once it has proved
long, it gives up its place, and pauses for fresh work. A solve, and work in spare time, pause for
all other work. Work that nobody waits for any more stops.
"""

import concurrent.futures
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import Any, TypeVar

from numba.core import event

from napoleon_sim.runner.pacing import BETWEEN_BATCHES

Answer = TypeVar("Answer")

_FRESH_AT_ONCE = 2
"""Each answer uses every core already, and each thread that thinks keeps a heap of its own."""
_FRESH_SECONDS = 3
_IDLE_SECONDS = 0.5
"""A task that plays no batch for this long is only waiting, as for a solve, and has no claim."""
_LONGEST_PAUSE = 0.3
"""Seconds between two batches of long work, so that it ends however busy the server is."""
_POLL_SECONDS = 0.1
"""A waiting request checks this often whether anyone still wants its answer."""
_MOST_THREADS = 64
_SOLVING = "Solving"
_WHOLE_JOBS = (_SOLVING, "Reviewing")
_STAGES = ("Sizing", "Valuing", "Checking")
"""Parts of a longer job. Their shares aren't told, as each would start again from nothing."""


class Abandoned(Exception):
    """Nobody waits for the answer any more."""


@dataclass
class Asker:
    """Whoever sent a request."""

    tag: str = ""
    """The name by which the page asks how its own request is going."""
    has_left: threading.Event = field(default_factory=threading.Event)


ASKER: ContextVar[Asker] = ContextVar("asker")


@dataclass(eq=False)
class _Task:
    asker: Asker
    fresh_until: float = 0
    comes_last: bool = False
    last_batch: float = 0
    progress: dict[str, Any] = field(default_factory=dict)

    @property
    def is_busy(self) -> bool:
        return time.monotonic() < self.last_batch + _IDLE_SECONDS

    @property
    def is_fresh(self) -> bool:
        return self.is_busy and time.monotonic() < self.fresh_until


_TASK: ContextVar[_Task] = ContextVar("task")


class _Compiling(event.Listener):  # type: ignore[misc]
    depth = 0

    def on_start(self, started: Any) -> None:
        self.depth += 1

    def on_end(self, ended: Any) -> None:
        self.depth -= 1


_COMPILING = _Compiling()
event.register("numba:compile", _COMPILING)


class Thinking:
    def __init__(self) -> None:
        self.is_stopping = False
        """Set this, and all work ends. It takes no lock, so a signal's handler may."""
        self._tasks = list[_Task]()
        self._changed = threading.Condition()
        self._threads = concurrent.futures.ThreadPoolExecutor(_MOST_THREADS, "thinking")

    def answer(self, work: Callable[..., Answer], *arguments: Any, **options: Any) -> Answer:
        """Do the work of the current request, and return as soon as its asker leaves."""
        task = _Task(ASKER.get())
        with self._changed:
            while self._count_fresh() >= _FRESH_AT_ONCE:
                self._check_wanted(task)
                self._changed.wait(_POLL_SECONDS)
            task.last_batch = time.monotonic()
            task.fresh_until = task.last_batch + _FRESH_SECONDS
            future = self._start(task, lambda: work(*arguments, **options))
        while not concurrent.futures.wait([future], _POLL_SECONDS).done:
            self._check_wanted(task)
        return future.result()

    def in_spare_time(self, work: Callable[[], Answer]) -> concurrent.futures.Future[Answer]:
        """Start work that no request waits for."""
        with self._changed:
            return self._start(_Task(Asker(), comes_last=True), work)

    def tell(self, label: str, done: int, total: int) -> None:
        """Record the progress of any work that runs here."""
        task = _TASK.get(None)
        if task and label.startswith((*_WHOLE_JOBS, *_STAGES)):
            total = total if label.startswith(_WHOLE_JOBS) else 0
            task.progress = {"label": label, "done": done, "total": total}
            if label.startswith(_WHOLE_JOBS):
                task.fresh_until, task.comes_last = 0, label.startswith(_SOLVING)

    def waiting_for(self, tag: str | None) -> dict[str, Any]:
        """Give the progress of the request with this tag, or of a solve that it may be behind."""
        told = [task for task in list(self._tasks) if task.progress]
        own = [task for task in told if tag in (None, task.asker.tag)]
        solves = [task for task in told if task.progress["label"].startswith(_SOLVING)]
        if own or solves:
            return (own or solves)[-1].progress
        compiling = {"label": "Compiling for your processor, once", "done": 0, "total": 0}
        return compiling if _COMPILING.depth else {}

    def _start(self, task: _Task, work: Callable[[], Answer]) -> concurrent.futures.Future[Answer]:
        def run() -> Answer:
            _TASK.set(task)
            BETWEEN_BATCHES.set(lambda: self._pace(task))
            try:
                return work()
            finally:
                with self._changed:
                    self._tasks.remove(task)
                    self._changed.notify_all()

        self._tasks.append(task)
        return self._threads.submit(copy_context().run, run)

    def _pace(self, task: _Task) -> None:
        self._check_wanted(task)
        task.last_batch = time.monotonic()
        if not task.is_fresh:
            with self._changed:
                self._changed.wait_for(lambda: not self._must_give_way(task), _LONGEST_PAUSE)

    def _must_give_way(self, task: _Task) -> bool:
        is_another_busy = any(own.is_busy for own in self._tasks if not own.comes_last)
        return bool(self._count_fresh()) or (task.comes_last and is_another_busy)

    def _count_fresh(self) -> int:
        return sum(task.is_fresh for task in self._tasks)

    def _check_wanted(self, task: _Task) -> None:
        if self.is_stopping or task.asker.has_left.is_set():
            raise Abandoned("The server is stopping: start it again, and ask once more.")
