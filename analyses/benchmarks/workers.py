"""Two local Dask workers against two threads, and what an empty batch costs on a cluster."""

import os
from functools import partial
from typing import Any

from distributed import Client, LocalCluster

import napoleon_sim as nap
from analyses.benchmarks.measuring import show
from napoleon_sim.runner import Runner
from napoleon_sim.runner.pools import Cluster


def _speed(**options: Any) -> float:
    result = nap.simulate("solved+expert", threads=2, **options)
    return result.deals / result.seconds


def measure() -> None:
    print("| Question | Times two threads | Each |")
    local = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with local, Client(local) as client:
        _speed(executor=client, deals=10_000)
        on_threads = partial(_speed, deals="30M")
        show("Two Dask workers", partial(on_threads, executor=client), on_threads, runs=1)
        parcel = os.urandom(400_000)  # about the size of a table of `solved`
        runner = Runner(Cluster(client, 2))
        list(runner.batches(lambda first, count: len(parcel), range(500), largest=1))
        print(f"| An empty batch | | {runner.seconds / 500 * 1000:.1f} ms |")
