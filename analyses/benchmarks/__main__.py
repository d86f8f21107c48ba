"""Speed and memory, each as a ratio to a baseline in the same run. It needs a C compiler.

    python -m analyses.benchmarks [SECTION...]

Run it on an idle machine. Each ratio is the median of several, with the two sides taking turns.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import napoleon_sim as nap
from napoleon_sim.api.options import setting_up
from napoleon_sim.cards import best_suit, either, highest, lowest
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.runner.pools import Cluster

HAND = "AS KS 9S 4H 2D"
SCRATCH = tempfile.TemporaryDirectory()
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}
IMPORT = ("-c", "import numba, pandas")


@cache
def _yardstick(target: str) -> Path:
    program, source = Path(SCRATCH.name) / target, Path(__file__).with_name("yardstick.c")
    subprocess.run(["cc", "-O3", f"-march={target}", "-o", program, source], check=True)
    return program


def yardstick(players: int = 4, target: str = "native") -> float:
    out = subprocess.check_output([_yardstick(target), str(players), "2000000"])
    return json.loads(out)["deals_per_second"]


def python(*arguments: str, **environment: str) -> tuple[float, float, bytes]:
    """A fresh process's seconds, its peak megabytes and its output."""
    start, command = time.perf_counter(), [sys.executable, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | environment) as process:
        out = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - start, usage.ru_maxrss / 1000, out


command = partial(python, "-m", "napoleon_sim")


def speed(analysis: Callable, *arguments: Any, threads: int = 1, **options: Any) -> float:
    result = analysis(*arguments, threads=threads, **options)
    return result.deals / result.seconds


def show(
    label: str, ours: Callable[[], float], baseline: Callable[[], float], runs: int = 5
) -> None:
    pairs = [(ours(), baseline()) for _ in range(runs)]
    ratio = statistics.median(one / other for one, other in pairs)
    sides = (f"{statistics.median(side):.3g}" for side in zip(*pairs, strict=True))
    print(f"| {label} | {ratio:.2f} | {' / '.join(sides)} |", flush=True)


def my_counter(hands: Any, auction: Any) -> Any:
    return (hands.trumps - 1 + hands.aces).clip(upper=5)


def my_greedy(view: nap.View) -> int:
    legal, trumps = view.legal, view.trumps
    if view.turn == 0:
        if view.trick == 0:
            return highest(best_suit(legal))
        return highest(either(legal & (trumps if view.seat == view.declarer else ~trumps), legal))
    winners = legal & view.beating if view.declarer_to_play or view.winner == view.declarer else 0
    return lowest(either(winners, either(legal & ~trumps, legal)))


def kernel() -> None:
    simulate = partial(speed, nap.simulate, deals="10M")
    baseline = partial(simulate, "counter+greedy")
    for players in (2, 4, 6):
        show(f"{players} players", partial(baseline, players=players), partial(yardstick, players))
    show("Two threads", partial(baseline, threads=2, deals="20M"), baseline)
    show("A joker", partial(baseline, joker=True), baseline)
    show("foster rules", partial(baseline, rules="foster"), baseline)
    show("match", partial(speed, nap.match, "counter+greedy", deals="10M"), baseline)
    show("A user's bidder", partial(simulate, (my_counter, "greedy")), baseline)
    show("A user's player", partial(simulate, ("counter", my_greedy)), baseline)
    for players in (2, 4, 6):
        expert = partial(simulate, "solved+expert", players=players, deals="2M")
        show(f"solved+expert, {players} players", expert, partial(yardstick, players))


def avx2() -> None:
    def ours(strategy: str, deals: str, players: int) -> float:
        flags = ("--players", str(players), "--threads", "1", "--deals", deals, "--format", "json")
        result = json.loads(command("simulate", strategy, *flags, **AVX2)[2])
        return result["deals"] / result["seconds"]

    for (strategy, deals), players in product(
        (("counter+greedy", "10M"), ("solved+expert", "2M")), (2, 4, 6)
    ):
        own, baseline = (
            partial(ours, strategy, deals, players),
            partial(yardstick, players, "haswell"),
        )
        show(f"AVX2, {strategy}, {players} players", own, baseline, 3)


def start_up() -> None:
    def seconds(*arguments: str) -> Callable[[], float]:
        command(*arguments)
        return lambda: command(*arguments)[0]

    greedy = ("advise", HAND, "--play", "greedy", "--opponents", "counter+greedy")
    timed = {
        "--help": ("--help",),
        "advise, greedy all round": greedy,
        "advise, defaults": ("advise", HAND),
        "advise, defaults, a close call": ("advise", "KS QS 7S 5H 3D"),
        "advise, two players, exact": (*greedy, "--players", "2"),
        "advise, in play": (
            "advise",
            HAND,
            "--bids",
            "3,p,p,p",
            "--seat",
            "1",
            "--played",
            "AS 3S 5S 7H",
        ),
    }
    for label, arguments in timed.items():
        show(label, seconds(*arguments), lambda: python(*IMPORT)[0])
    six = ("advise", HAND, "--players", "6")
    show("advise, a rare auction", seconds(*six, "--bids", "1,2,3,4,pass"), seconds(*six))
    with tempfile.TemporaryDirectory() as empty:
        for arguments in (
            ("advise", HAND),
            ("simulate", "--deals", "1"),
            ("compare", "solved", "bold", "--deals", "1"),
            ("odds", HAND),
        ):
            first = partial(command, *arguments, XDG_CACHE_HOME=empty)
            show(
                f"A first {arguments[0]}",
                lambda first=first: first()[0],
                lambda: python(*IMPORT)[0],
                1,
            )


def memory() -> None:
    def peak(deals: str) -> float:
        return command("simulate", "counter+greedy", "--deals", deals)[1]

    peak("1")
    show("Megabytes, a billion deals", partial(peak, "1e9"), partial(peak, "1e7"), 1)


def double_dummy() -> None:
    from analyses.benchmarks.plain_alpha_beta import plain_lead_values
    from napoleon_sim.kernel.jobs.double_dummy import lead_values
    from napoleon_sim.strategies import as_strategies, load_entrants

    def rate(solve: Callable, deals: Any) -> float:
        start = time.perf_counter()
        solve(deals)
        return len(deals) / (time.perf_counter() - start)

    ours = partial(lead_values, has_trumps=True, is_misere=False)
    for players, count in ((2, 20_000), (4, 300), (6, 6)):
        with setting_up({"players": players}) as setup:
            table = setup.table(load_entrants(as_strategies("never+greedy"), setup.rules, players))
        deals = transcribe(table, 0, count).hands
        assert (ours(deals) == plain_lead_values(deals)).all()
        show(
            f"double-dummy, {players} players",
            partial(rate, ours, deals),
            partial(rate, plain_lead_values, deals),
            1,
        )


def long_jobs() -> None:
    """In millions of the yardstick's deals."""
    out = ("--out", str(Path(SCRATCH.name) / "out"))
    jobs = (
        ("exploit", "counter+greedy"),
        ("exploit",),
        ("chart", "--players", "5", "--rules", str(Path(__file__).parents[1] / "pub.toml")),
        ("report", *out),
        ("solve", "--out", f"{out[1]}.npz"),
    )
    for job in jobs:
        seconds, megabytes, printed = command(*job, XDG_DATA_HOME=SCRATCH.name)
        deals = seconds * yardstick() / 1e6
        print(f"| {job[:3]} | {deals:.0f}M | {seconds:.0f} s, {megabytes:.0f} MB |")
        print(printed.splitlines()[0].decode(), flush=True)


def cluster() -> None:
    from distributed import Client, LocalCluster

    from napoleon_sim.runner import Runner

    local = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with local, Client(local) as client:
        simulate = partial(speed, nap.simulate, "solved+expert", threads=2)
        simulate(executor=client, deals=10_000)
        show(
            "Two Dask workers",
            partial(simulate, executor=client, deals="30M"),
            partial(simulate, deals="30M"),
            1,
        )
        parcel = os.urandom(400_000)  # about the size of a table of `solved`
        runner = Runner(Cluster(client, 2))
        list(runner.batches(lambda first, count: len(parcel), range(500), largest=1))
        print(f"An empty batch: {runner.seconds / 500 * 1000:.1f} ms")


# Those that measure memory come first, since a child inherits this process's peak.
SECTIONS = (memory, long_jobs, kernel, avx2, start_up, double_dummy, cluster)

if __name__ == "__main__":
    for section in SECTIONS:
        if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
            section()
