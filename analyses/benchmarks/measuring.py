"""What the benchmarks share: the baselines, and timing two things by turns."""

import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

RELEASE = "a869269"
"""The commit of the last release, beside which the benchmarks run."""
ROOT = Path(__file__).parents[2]
USER_CODE = Path(__file__).with_name("user_code.py")
HAND = "AS KS 9S 4H 2D"
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}
SCRATCH = tempfile.TemporaryDirectory()

_SERVING = """
import json, sys, time, napoleon_sim as nap
for line in sys.stdin:
    name, arguments, options = json.loads(line)
    start = time.perf_counter()
    result = getattr(nap, name)(*arguments, **options)
    print(json.dumps([time.perf_counter() - start, result.deals / result.seconds]), flush=True)
"""


class Finished(NamedTuple):
    seconds: float
    megabytes: float
    """At its peak."""
    output: bytes


@dataclass(frozen=True)
class Version:
    """A copy of the package, which is run in processes of its own."""

    folder: Path
    settings: Mapping[str, str] = field(default_factory=dict)
    """Environment variables."""

    def given(self, **settings: str) -> "Version":
        return Version(self.folder, {**self.settings, **settings})

    def python(self, *arguments: str) -> Finished:
        start = time.perf_counter()
        with self.start(*arguments) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, arguments
        return Finished(time.perf_counter() - start, usage.ru_maxrss / 1000, output)

    def command(self, *arguments: str) -> Finished:
        return self.python("-m", "napoleon_sim", *arguments)

    def seconds(self, name: str, *arguments: Any, **options: Any) -> float:
        """Time one call of the Python API, in a process that is kept warm."""
        return self._ask(name, arguments, options)[0]

    def speed(self, name: str, *arguments: Any, threads: int = 1, **options: Any) -> float:
        """Give the deals a second of one such call."""
        return self._ask(name, arguments, options | {"threads": threads})[1]

    def _ask(self, *call: Any) -> list[float]:
        assert self._server.stdin and self._server.stdout
        self._server.stdin.write(json.dumps(call).encode() + b"\n")
        self._server.stdin.flush()
        figures: list[float] = json.loads(self._server.stdout.readline())
        return figures

    @cached_property
    def _server(self) -> subprocess.Popen[bytes]:
        return self.start("-c", _SERVING)

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        settings = {"PYTHONPATH": str(self.folder), "XDG_DATA_HOME": SCRATCH.name, **self.settings}
        return subprocess.Popen(
            [sys.executable, *arguments],
            cwd=self.folder,
            env=os.environ | settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )


NOW = Version(ROOT)


@cache
def release() -> Version:
    packed = subprocess.check_output(["git", "archive", RELEASE, "napoleon_sim"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(Path(SCRATCH.name, RELEASE), filter="data")
    return Version(Path(SCRATCH.name, RELEASE))


@cache
def _yardstick_for(target: str) -> Path:
    program, source = Path(SCRATCH.name, target), Path(__file__).with_name("yardstick.c")
    subprocess.run(["cc", "-O3", f"-march={target}", "-o", program, source], check=True)
    return program


def yardstick(players: int = 4, target: str = "native", copies: int = 1) -> float:
    """Give the deals a second of the C simulator, or of several copies side by side."""
    command = [str(_yardstick_for(target)), str(players), "1500000"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(copies)]
    return sum(json.loads(run.communicate()[0])["deals_per_second"] for run in runs)


def importing() -> float:
    """Give the seconds that Python takes to start and import numba and pandas."""
    return NOW.python("-c", "import numba, pandas").seconds


def show(
    label: str, ours: Callable[[], float], *baselines: Callable[[], float], runs: int = 5
) -> None:
    """Print the median ratio to each baseline, and then each side's median. They take turns."""
    rounds = [[side() for side in (ours, *baselines)] for _ in range(runs)]
    ratios = (
        f"{statistics.median(each[0] / each[at] for each in rounds):.3g}"
        for at in range(1, len(baselines) + 1)
    )
    medians = (f"{statistics.median(side):.3g}" for side in zip(*rounds, strict=True))
    print(f"| {label} | {' | '.join(ratios)} | {' / '.join(medians)} |", flush=True)
