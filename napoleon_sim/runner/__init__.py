"""The one runner: it splits deal numbers into batches, and maps a job over threads or a cluster.

A job's sums are integers, so they add up the same however the deals are split. That leaves the
runner free to size each batch by how long the last one took.
"""

import math
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import cloudpickle

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.moments import Sums

Batch = TypeVar("Batch")
Item = TypeVar("Item")
Job = Callable[[int, int], Batch]
"""From a first deal number and a count. With a count of 0 it only compiles."""
Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is done, and how much there is."""

_THREAD_BATCH_SECONDS, _REMOTE_BATCH_SECONDS = 0.03, 0.5
_SLOW_SECONDS, _GROWTH, _FEW = 0.5, 16, 256


class Total(NamedTuple):
    """The sums over the deals numbered from 0 up to `deals`."""

    deals: int
    sums: Sums
    kept: tuple[Array, ...] = ()
    """What the batches gave under the key `keep`, in order and not added up."""

    def plus(self, deals: int, sums: Sums) -> "Total":
        kept = (*self.kept, sums.pop("keep")) if "keep" in sums else self.kept
        # As Python's integers, which can't overflow.
        added = {key: value.astype(object) + self.sums.get(key, 0) for key, value in sums.items()}
        return Total(self.deals + deals, added, kept)


NOTHING = Total(0, {})


class Runner:
    def __init__(
        self, workers: int, executor: Executor | None = None, progress: Progress | None = None
    ) -> None:
        self.seconds = 0.0
        """Spent on deals so far, without compiling."""
        self.interrupted = False
        self._workers, self._progress = workers, progress
        self._is_remote = executor is not None
        self._executor = executor or ThreadPoolExecutor(workers, "nap")

    def close(self) -> None:
        if not self._is_remote:
            self._executor.shutdown(wait=False, cancel_futures=True)

    def total(self, job: Job[Sums], deals: int, so_far: Total = NOTHING, **how: Any) -> Total:
        """Carry a total on to `deals`. Ctrl-C cuts it short, and sets `interrupted`."""
        try:
            for count, sums in self.batches(job, range(so_far.deals, deals), **how):
                so_far = so_far.plus(count, sums)
        except KeyboardInterrupt:
            if not so_far.deals:
                raise
            self.interrupted = True
        return so_far

    def each(
        self, work: Callable[[Item], Batch], items: Iterable[Item], count: int, label: str
    ) -> list[Batch]:
        """Do a longer piece of work for each item, under one progress bar. Ctrl-C is as above."""
        done: list[Batch] = []
        try:
            for item in items:
                with self.part_of(label, len(done), count):
                    result = work(item)
                if self.interrupted:
                    raise KeyboardInterrupt
                done.append(result)
        except KeyboardInterrupt:
            if not done:
                raise
            self.interrupted = True
        return done

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Work that an answer can do without: Ctrl-C ends it, and sets `interrupted`."""
        try:
            yield
        except KeyboardInterrupt:
            self.interrupted = True

    @contextmanager
    def part_of(self, label: str, done: int, count: int) -> Iterator[None]:
        """Show the progress of a larger task, in place of that of the runs inside."""
        progress, self._progress = self._progress, None
        try:
            if progress:
                progress(label, done, count)
            yield
        finally:
            self._progress = progress

    def batches(
        self,
        job: Job[Batch],
        numbers: range,
        label: str = "Playing",
        smallest: int = 1,
        largest: int = 1 << 22,
    ) -> Iterator[tuple[int, Batch]]:
        """Each batch's size and result, in order of deal number."""
        if self.interrupted:
            raise KeyboardInterrupt
        job(0, 0)
        parcel = zlib.compress(cloudpickle.dumps(job), 1) if self._is_remote else job
        target = _REMOTE_BATCH_SECONDS if self._is_remote else _THREAD_BATCH_SECONDS
        share = max(smallest, -(-len(numbers) // self._workers))
        running: deque[tuple[int, Future[tuple[Batch, float]]]] = deque()
        first, size, done, start = numbers.start, smallest, numbers.start, time.perf_counter()
        try:
            while first < numbers.stop or running:
                while first < numbers.stop and len(running) < 2 * self._workers:
                    count = min(size, share, numbers.stop - first)
                    running.append((count, self._executor.submit(_run, parcel, first, count)))
                    first += count
                count, future = running.popleft()
                result, seconds = future.result()
                size = max(
                    smallest, min(next_size(count, seconds, target), largest) // smallest * smallest
                )
                yield count, result
                done += count
                if self._progress:
                    self._progress(label, done, numbers.stop)
        finally:
            self.seconds += time.perf_counter() - start
            for _, future in running:
                future.cancel()


def next_size(count: int, seconds: float, target: float) -> int:
    """The batch that should take `target` seconds, after one of `count` took `seconds`.

    A few deals cost nearly as much as a few hundred, unless a player thinks for long. So
    only a batch that is really slow stays smaller than that.
    """

    def lasting(limit: float) -> int:
        return math.ceil(count * min(limit / max(seconds, 1e-9), _GROWTH))

    return max(lasting(target), min(lasting(_SLOW_SECONDS), _FEW))


def _run(parcel: Job[Batch] | bytes, first: int, count: int) -> tuple[Batch, float]:
    job = _unpack(parcel) if isinstance(parcel, bytes) else parcel
    start = time.perf_counter()
    return job(first, count), time.perf_counter() - start


@lru_cache(maxsize=4)
def _unpack(parcel: bytes) -> Any:
    """Every batch carries its job, so a worker may join or die at any time."""
    job = cloudpickle.loads(zlib.decompress(parcel))
    job(0, 0)
    return job
