import _thread
import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import napoleon_sim as nap
from napoleon_sim.api.options import setting_up
from napoleon_sim.rules.cards import lowest
from napoleon_sim.runner import blas, next_size, pools
from tests.reference import GREEDY, HAND, chips_of, figures


@pytest.mark.parametrize(
    "run",
    [
        lambda **how: nap.simulate("random+random", deals=300_001, **how),
        lambda **how: nap.compare(["counter+greedy", "random+sense"], precision=0.05, **how),
        lambda **how: nap.advise(HAND, bids="2", **GREEDY, **how),
        lambda **how: nap.match(["counter+greedy", "sure+sense"], rounds=3, matches=30_001, **how),
    ],
    ids=["simulate", "compare", "advise", "match"],
)
def test_the_seed_decides_the_figures_and_the_threads_do_not(run):
    alone = figures(run(threads=1))
    assert alone == figures(run(threads=3))
    assert alone != figures(run(seed=2)) | {"seed": 1}


def test_ctrl_c_hands_over_the_figures_so_far():
    def press(label, done, total):
        if done > 10_000:
            raise KeyboardInterrupt

    with pytest.raises(nap.Interrupted) as stopped:
        nap.simulate("counter+greedy", deals=10**11, progress=press)
    partial = stopped.value.result
    assert partial.partial
    assert "Partial" in str(partial)
    whole = nap.simulate("counter+greedy", deals=partial.deals)
    assert figures(partial) == figures(whole) | {"partial": True}


@pytest.mark.parametrize("is_side_by_side", [False, True])
def test_ctrl_c_is_heard_during_long_work_even_if_it_wakes_no_waiting_thread(is_side_by_side):
    released, ended = threading.Event(), []

    def work(first, count=1):
        if count:
            time.sleep(0.05)  # until the main thread is waiting
            _thread.interrupt_main()  # as on Windows, where Ctrl-C only sets a flag
            ended.append(released.wait(5))

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with setting_up({"threads": 1}) as setup, pytest.raises(KeyboardInterrupt):
        if is_side_by_side:
            setup.runner.run_concurrently([work], "")
        else:
            list(setup.runner.batches(work, range(1)))
    signal.signal(signal.SIGINT, handler)
    assert ended == []
    released.set()


def blas_threads_as_two_analyses_end():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        first = blas.one_blas_thread()
        first.__enter__()
        with setting_up({}):
            first.__exit__(None, None, None)
            after_the_first = threads()
        return after_the_first, threads()


def test_blas_has_one_thread_until_the_last_analysis_ends():
    # In this process another test's server may still be grading, and hold the limit.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(blas_threads_as_two_analyses_end).result() == ({1}, {2})


def test_any_executor_gives_the_same_figures():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        remote = nap.advise(HAND, bids="2", deals=2000, executor=pool, **GREEDY)
    assert figures(remote) == figures(nap.advise(HAND, bids="2", deals=2000, **GREEDY))


def timid(view):
    return lowest(view.legal)


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_figures_of_a_local_run():
    table = [nap.Strategy(lambda hands, auction: hands.trumps, timid), "counter+greedy"]
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster) as client:
        victims, killed_at = [next(iter(client.run(os.getpid).values()))], []

        def kill_one(label, done, total):
            if victims and done > 100_000:
                os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))
                killed_at.append(done)

        remote = nap.simulate(
            table, deals="10M", scheduler=cluster.scheduler_address, progress=kill_one
        )
    assert killed_at[0] < 8_000_000
    assert figures(remote) == figures(nap.simulate(table, deals="10M"))


@pytest.mark.parametrize(
    ("fixed", "each", "settled"), [(0.05, 1e-6, 16_384), (0, 1e-7, 300_000), (0, 0.1, 5)]
)
def test_batches_outgrow_their_fixed_cost_unless_a_player_is_slow(fixed, each, settled):
    size = 1
    for _ in range(10):
        size = next_size(size, fixed + each * size, target=0.03)
    assert size == pytest.approx(settled, abs=1)


@pytest.mark.parametrize("victim", ["worker", "scheduler"])
def test_a_lost_cluster_is_named_and_gives_the_figures_so_far(monkeypatch, victim):
    monkeypatch.setattr(pools, "SECONDS_WITHOUT_WORKERS", 0)
    local = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    dask, distributed = map(pytest.importorskip, ("dask", "distributed"))
    brief = dask.config.set({"distributed.comm.timeouts.connect": "3s"})
    with brief, distributed.LocalCluster(n_workers=1, processes=False, **local) as up:
        alive = [up.workers[0] if victim == "worker" else up.scheduler]

        def close(label, done, total):
            if alive and done > 1000:
                up.sync(alive.pop().close)

        with pytest.raises(nap.NapError, match=victim) as lost:
            nap.simulate(
                "counter+greedy", deals=10**12, scheduler=up.scheduler_address, progress=close
            )
    so_far = lost.value.result
    assert so_far.partial
    assert chips_of(so_far) == chips_of(nap.simulate("counter+greedy", deals=so_far.deals))


def test_a_worker_with_other_code_adds_no_sums(monkeypatch):
    monkeypatch.setattr(pools, "digest_of", lambda *patterns: "another version")
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        pytest.raises(nap.NapError, match="another version of napoleon-sim"),
    ):
        nap.simulate("counter+greedy", executor=pool)
