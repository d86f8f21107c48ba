"""Where batches run: on our own threads, on a user's executor, or on a Dask cluster."""

import concurrent.futures
import os
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from typing import Any, TypeVar

import cloudpickle

from napoleon_sim.errors import NapError, WorkersLost, quoted
from napoleon_sim.kernel.cache import digest_of
from napoleon_sim.kernel.players import HALT

Batch = TypeVar("Batch")
Job = Callable[[int, int], Batch]
"""A job plays deals, given the first one's number and a count.

With a count of 0 it only compiles.
"""

SECONDS_WITHOUT_WORKERS = 15
"""A cluster that has lost its last worker is given this long to get another."""
_POLL_SECONDS = 0.1
_WHOLE_PACKAGE = ("**/*.py", "**/weights.npz")
"""A worker's copy of these files must be the same as ours."""


class Threads:
    """A pool of this process's own threads. The other pools keep its interface."""

    batch_seconds = 0.03
    """The runner sizes a batch to take about this long."""

    def __init__(self, workers: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.workers = workers or cores or 1
        self._open()

    def _open(self) -> None:
        self._halt: list[BaseException] = []
        self._executor: Executor = ThreadPoolExecutor(self.workers, "nap", HALT.set, (self._halt,))

    def submitter(self, job: Job[Batch]) -> Job[Future[tuple[Batch, float]]]:
        """Give a function that starts a batch, whose future has the result and its seconds."""
        return lambda first, count: self._executor.submit(_timed, job, first, count)

    def wait(self, future: Future[Batch]) -> Batch:
        return result_of(future)

    def restart(self) -> None:
        """Take new threads, as a player's fault has halted these."""
        Threads.close(self)
        self._open()

    def close(self) -> None:
        self._halt.append(CancelledError())
        self._executor.shutdown(wait=False, cancel_futures=True)


class Remote(Threads):
    """A pool that sends batches to a user's executor, which is theirs to close."""

    batch_seconds = 0.5

    def __init__(self, executor: Executor, workers: int | None) -> None:
        super().__init__(workers)
        self._remote = executor

    def submitter(self, job: Job[Batch]) -> Job[Future[tuple[Batch, float]]]:
        pickled_job = zlib.compress(cloudpickle.dumps(job), 1)
        return partial(self._submit, digest_of(*_WHOLE_PACKAGE), pickled_job)

    def wait(self, future: Future[Batch]) -> Batch:
        with self._reporting_loss():
            while not concurrent.futures.wait([future], timeout=1).done:
                self._check()
            return future.result()

    def _submit(self, *arguments: Any) -> Future[Any]:
        with self._reporting_loss():
            return self._remote.submit(_run_pickled, *arguments)

    def _check(self) -> None:
        """Raise if a batch can never end."""

    @contextmanager
    def _reporting_loss(self) -> Iterator[None]:
        try:
            yield
        except (CancelledError, BrokenExecutor):
            raise WorkersLost("The executor stopped: start another, and run this again.") from None


class _DaskExecutor(Executor):
    """An executor that runs its work on a Dask cluster.

    The one from `Client.get_executor` raises `ValueError` if a worker leaves just as its result
    arrives, which would end a run that the other workers could finish.
    """

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, work: Callable[..., Batch], /, *arguments: Any, **named: Any) -> Future[Batch]:
        import asyncio  # slow to load, and only a cluster needs it

        task = self._client.submit(work, *arguments, **named, pure=False)

        async def result() -> Any:
            try:
                return await task
            finally:
                task.release()

        return asyncio.run_coroutine_threadsafe(result(), self._client.loop.asyncio_loop)


class Cluster(Remote):
    """A pool on a Dask cluster. It closes the client only if it `is_ours`."""

    def __init__(self, client: Any, workers: int | None, is_ours: bool = False) -> None:
        self._client, self._is_ours, self._last_seen = client, is_ours, time.monotonic()
        if not (threads := sum(client.nthreads().values())):
            if is_ours:
                client.close()
            raise NapError("The Dask scheduler has no workers: start one with `dask worker`.")
        super().__init__(_DaskExecutor(client), workers or threads)

    def close(self) -> None:
        if self._is_ours:
            self._client.close(timeout=1)

    def _check(self) -> None:
        if self._client.status != "running":
            raise CancelledError
        if self._client.nthreads():
            self._last_seen = time.monotonic()
        elif time.monotonic() - self._last_seen > SECONDS_WITHOUT_WORKERS:
            raise WorkersLost("The cluster lost its last worker: start one, and run this again.")

    @contextmanager
    def _reporting_loss(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise WorkersLost("Workers kept dying on one batch: see their logs.") from None
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise WorkersLost("The Dask scheduler went away: start it again.") from None
            raise


def result_of(future: Future[Batch]) -> Batch:
    """Wait for a future by polling, as on Windows Ctrl-C can't end a wait with no time limit."""
    while not future.done():
        with suppress(TimeoutError):
            future.exception(_POLL_SECONDS)
    return future.result()


def pool_for(workers: int | None, executor: Any, address: str | None) -> Threads:
    """Choose a Dask scheduler at `address`, the user's `executor`, or else our own threads."""
    if executor is not None and address is not None:
        raise NapError("scheduler and executor both say where to run: give one of them.")
    if address is not None:
        return Cluster(_client_at(address), workers, is_ours=True)
    if hasattr(executor, "get_executor"):
        return Cluster(executor, workers)
    if executor is not None and not isinstance(executor, Executor):
        raise NapError("executor must be a concurrent.futures Executor or a Dask Client.")
    return Threads(workers) if executor is None else Remote(executor, workers)


def _client_at(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise NapError(
            'A scheduler needs Dask: in the project\'s folder, run pip install ".[dask]".'
        ) from None
    try:
        return Client(address, timeout=5, set_as_default=False)
    except (OSError, ValueError, KeyError):
        raise NapError(
            f"No Dask scheduler answers at {quoted(address)}: start one with `dask scheduler`, "
            "and give its address, such as tcp://127.0.0.1:8786."
        ) from None


def _timed(job: Job[Batch], first: int, count: int) -> tuple[Batch, float]:
    start = time.perf_counter()
    return job(first, count), time.perf_counter() - start


def _run_pickled(digest: str, pickled_job: bytes, first: int, count: int) -> tuple[Any, float]:
    """Run a batch on a worker, once its copy of the package is known to match `digest`."""
    if digest != digest_of(*_WHOLE_PACKAGE):
        raise NapError("A worker has another version of napoleon-sim: install this one on all.")
    return _timed(_unpickled(pickled_job), first, count)


@lru_cache(maxsize=4)
def _unpickled(pickled_job: bytes) -> Any:
    """Load and compile a job. Every batch carries its job, so a worker may join at any time."""
    job = cloudpickle.loads(zlib.decompress(pickled_job))
    job(0, 0)
    return job
