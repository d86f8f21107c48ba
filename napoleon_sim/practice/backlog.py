"""Grading finished deals in spare time, so that no request has to."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial

from napoleon_sim.practice.deal_store import add_to_totals, first_ungraded
from napoleon_sim.practice.store import Store
from napoleon_sim.practice.trainer import Trainer

_DEALS_AT_A_TIME = 100
"""The totals take this many in one transaction, so that a move never waits long for the store."""


class Backlog:
    """Grades the stored deals and adds them to the totals, in one task in the background."""

    def __init__(
        self, store: Store, trainer: Trainer, start: Callable[[Callable[[], None]], Future[None]]
    ) -> None:
        """`start` begins a piece of work in the background."""
        self._store, self._trainer, self._start = store, trainer, start
        self._lock = threading.Lock()
        self._running: Future[None] | None = None

    def catch_up(self, seconds_to_wait: float = 0) -> None:
        """See that every deal will be graded and counted. Raise what stops that, if it is soon."""
        with self._lock:
            if self._running is None or self._running.done():
                self._running = self._start(self._work)
            running = self._running
        if seconds_to_wait and wait([running], seconds_to_wait).done:
            running.result()

    def _work(self) -> None:
        while True:
            while self._store.run(partial(add_to_totals, most=_DEALS_AT_A_TIME)):
                pass
            if (key := self._store.run(first_ungraded)) is None:
                return
            self._trainer.grade(key)
