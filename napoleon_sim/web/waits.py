"""What an answer is waiting for, for the page to show meanwhile: a solve, or the compiler."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from napoleon_sim.runner import Progress

_LONG_TASKS = ("Solving", "Sizing", "Valuing", "Checking")


class Waits(event.Listener):  # type: ignore[misc]
    def __init__(self) -> None:
        self._task: dict[str, Any] = {}
        self._compiling = 0

    @property
    def latest(self) -> dict[str, Any]:
        """Empty when there is nothing to tell."""
        compiling = {"label": "Compiling for your processor, once", "done": 0, "total": 0}
        return self._task or (compiling if self._compiling else {})

    def on_start(self, started: Any) -> None:
        self._compiling += 1

    def on_end(self, ended: Any) -> None:
        self._compiling -= 1

    def tell(self, label: str, done: int, total: int) -> None:
        if label.startswith(_LONG_TASKS):
            self._task = {"label": label, "done": done, "total": total}

    def clear(self) -> None:
        self._task = {}

    @contextmanager
    def watched(self) -> Iterator[Progress]:
        own: dict[str, Any] = {}

        def tell(label: str, done: int, total: int) -> None:
            if label.startswith(_LONG_TASKS):
                own.update(label=label, done=done, total=total)
                self._task = own

        try:
            yield tell
        finally:
            if self._task is own:
                self._task = {}


WAITS = Waits()
event.register("numba:compile", WAITS)
