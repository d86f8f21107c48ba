"""The one runner: it splits deal numbers into batches, and maps a job over threads or a cluster.

A job's sums are integers, so they add up the same however the deals are split. That leaves the
runner free to size each batch by how long the last one took.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from napoleon_sim.errors import WorkersLost
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.players import PlayerFault
from napoleon_sim.runner.pacing import BETWEEN_BATCHES
from napoleon_sim.runner.pools import Batch, Job, Threads, result_of

Item = TypeVar("Item")
Progress = Callable[[str, int, int], None]
"""A callback that is told what is being done, how much of it is done, and how much there is."""

_SLOW_SECONDS = 0.5
"""A batch that would take longer than this may be under `_USUAL_SMALLEST_BATCH` deals."""
_MOST_GROWTH = 16
"""A batch is at most this many times the size of the one that was timed."""
_USUAL_SMALLEST_BATCH = 1 << 14
"""This many deals are enough to outweigh a batch's fixed cost in Python."""
_LARGEST_FIRST_BATCH = 8192
"""A run starts with at most this many deals, as its players may be slower than the last run's."""


class Total(NamedTuple):
    """The sums over the deals numbered from 0 up to `deals`."""

    deals: int
    sums: Sums
    kept: tuple[Array, ...] = ()
    """What the batches gave under the key `keep`, in order and not added up."""

    def plus(self, deals: int, sums: Sums) -> "Total":
        """Add the sums of the next `deals` deals. Any `keep` is moved out of `sums` into `kept`."""
        kept = (*self.kept, sums.pop("keep")) if "keep" in sums else self.kept
        # As Python's integers, which can't overflow.
        added = {key: value.astype(object) + self.sums.get(key, 0) for key, value in sums.items()}
        return Total(self.deals + deals, added, kept)


EMPTY_TOTAL = Total(0, {})


class Runner:
    """Runs jobs in batches on a pool, shows their progress, and remembers what cut them short."""

    def __init__(self, pool: Threads, progress: Progress | None = None) -> None:
        self.seconds = 0.0
        """The time spent on deals so far, without compiling."""
        self.stop: KeyboardInterrupt | WorkersLost | None = None
        """The Ctrl-C or loss of workers that cut the work short, if there was one."""
        self._sizes: dict[str, int] = {}
        """Each label's last size of batch, from which a run of the same kind starts."""
        self._pool, self._progress, self._overall_progress = pool, progress, progress
        self._count_deals: Callable[[str, int], None] = lambda label, deals: None
        self._between_batches = BETWEEN_BATCHES.get()
        self._unfinished: tuple[Job[Any], range] | None = None
        """The last job in which a player was at fault, and the deals that were under way."""

    @property
    def interrupted(self) -> bool:
        return self.stop is not None

    def for_preparation(self, label: str, counted: Container[str], usual: int) -> "Runner":
        """Make a runner for work that must come before the answer, such as a first solve.

        Its progress shows under one label: the deals of all its runs whose labels are `counted`,
        which have no known end, against their `usual` number.
        """
        so_far = 0

        def count(own: str, deals: int) -> None:
            nonlocal so_far
            so_far += deals if own in counted else 0
            # Past the usual number, what is left keeps shrinking, so the bar never stands still.
            left = max(usual - so_far, usual**2 // (10 * max(so_far, usual // 2)), 1)
            if self._overall_progress:
                self._overall_progress(label, so_far, so_far + left)

        runner = Runner(self._pool)
        runner._count_deals = count
        return runner

    def announce(self, sentence: str) -> None:
        """Tell of work that is to come. Its full stop sets a sentence apart from a label."""
        if self._overall_progress:
            self._overall_progress(sentence, 0, 1)

    def close(self) -> None:
        self._pool.close()

    def total(self, job: Job[Sums], deals: int, so_far: Total = EMPTY_TOTAL, **how: Any) -> Total:
        """Extend the total `so_far` until it covers `deals` deals. `how` goes to `batches`.

        Ctrl-C gives the total of the deals that were done, and sets `interrupted`. If none were, it
        is raised.
        """
        with self.interruptible():
            for count, sums in self.batches(job, range(so_far.deals, deals), **how):
                so_far = so_far.plus(count, sums)
        self.raise_if_stopped(unless=so_far.deals)
        return so_far

    def each(
        self, work: Callable[[Item], Batch], items: Iterable[Item], count: int, label: str
    ) -> list[Batch]:
        """Do `work` for each of `count` items, under one progress bar.

        Ctrl-C gives the results of the items that were finished, and sets `interrupted`. If none
        were, it is raised.
        """
        done: list[Batch] = []
        with self.interruptible():
            for item in items:
                with self.part_of(label, len(done), count):
                    result = work(item)
                self.raise_if_stopped()
                done.append(result)
        self.raise_if_stopped(unless=done)
        return done

    def run_concurrently(self, works: Sequence[Callable[["Runner"], None]], label: str) -> None:
        """Do the works two at a time, so that one's serial parts overlap the other's deals.

        Each is given a runner of its own. If any is cut short, the cause is raised.
        """
        runners, start = [Runner(self._pool) for _ in works], time.perf_counter()
        threads = ThreadPoolExecutor(min(self._pool.workers, 2))
        try:
            for done, future in enumerate(list(map(threads.submit, works, runners))):
                with self.part_of(label, done, len(works)):
                    result_of(future)
                runners[done].raise_if_stopped()
        finally:
            self.seconds += time.perf_counter() - start
            threads.shutdown(wait=False, cancel_futures=True)
            for runner in runners:
                runner.stop = KeyboardInterrupt()

    def first_fault(self, seen: PlayerFault) -> PlayerFault:
        """Find the fault in the earliest deal of a run that raised `seen`, and be ready for more.

        Which fault is seen first depends on the threads and the batches, so the deals that were
        under way are played again here, and halved until one is left.
        """
        self._pool.restart()
        unfinished, self._unfinished = self._unfinished, None
        if unfinished is None:
            return seen
        (job, numbers), size = unfinished, 1
        while numbers:
            part = numbers[:size]
            try:
                job(part.start, len(part))
            except PlayerFault as fault:
                seen, numbers, size = fault, part, len(part) // 2
                if not size:
                    break
            else:
                numbers, size = numbers[size:], min(2 * size, _LARGEST_FIRST_BATCH)
        return seen

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Let Ctrl-C or a loss of workers end the block early, and record that in `stop`."""
        try:
            yield
        except (KeyboardInterrupt, WorkersLost) as stop:
            self.stop = stop

    def raise_if_stopped(self, unless: object = None) -> None:
        """Raise whatever cut the work short, `unless` there is a partial result to give."""
        if self.stop is not None and not unless:
            raise self.stop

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
        """Run `job` on the deals `numbers`, and yield each batch's size and result in order.

        Every batch but the last is a multiple of `smallest`.
        """
        self.raise_if_stopped()
        job(0, 0)
        begin, target = self._pool.submitter(job), self._pool.batch_seconds
        share = -(-len(numbers) // (self._pool.workers * smallest)) * smallest
        running: deque[tuple[int, Future[tuple[Batch, float]]]] = deque()
        size = min(self._sizes.get(label, 0), _LARGEST_FIRST_BATCH)
        first, done, start = numbers.start, numbers.start, time.perf_counter()
        try:
            while first < numbers.stop or running:
                while first < numbers.stop and len(running) < 2 * self._pool.workers:
                    size = max(min(size, largest) // smallest, 1) * smallest
                    count = min(size, share, numbers.stop - first)
                    running.append((count, begin(first, count)))
                    first += count
                count, future = running.popleft()
                result, seconds = self._pool.wait(future)
                size = self._sizes[label] = next_size(count, seconds, target)
                yield count, result
                done += count
                if self._progress:
                    self._progress(label, done, numbers.stop)
                self._count_deals(label, count)
                self._between_batches()
        except PlayerFault:
            self._unfinished = job, range(done, first)
            raise
        finally:
            self.seconds += time.perf_counter() - start
            for _, future in running:
                future.cancel()


def next_size(count: int, seconds: float, target: float) -> int:
    """Size a batch to take `target` seconds, given that `count` deals took `seconds`.

    A batch has a fixed cost in Python, which on a slow processor may fill `target` by itself. So
    only one that is really slow, as when a player thinks for long, stays under
    `_USUAL_SMALLEST_BATCH` deals.
    """

    def lasting(limit: float) -> int:
        return math.ceil(count * min(limit / max(seconds, 1e-9), _MOST_GROWTH))

    return max(lasting(target), min(lasting(_SLOW_SECONDS), _USUAL_SMALLEST_BATCH))
