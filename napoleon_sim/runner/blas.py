"""Keep BLAS to one thread while an analysis runs.

Its idle threads spin on the cores that the kernel needs, and none of our matrices is large enough
to gain from them. The limit is the whole process's, so the last analysis to end lifts it.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits

_LOCK = threading.Lock()
_LIMIT = ExitStack()
"""This holds the limit on BLAS's threads for as long as any analysis runs."""
_RUNNING = set[object]()
"""Each analysis that is running has a token here."""


@contextmanager
def one_blas_thread() -> Iterator[None]:
    ticket = object()
    try:
        with _LOCK:
            if not _RUNNING:
                _LIMIT.enter_context(threadpool_limits(1, "blas"))
            _RUNNING.add(ticket)
        yield
    finally:
        with _LOCK:
            _RUNNING.discard(ticket)
            if not _RUNNING:
                _LIMIT.close()
