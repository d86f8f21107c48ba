"""A digest of what the solver does, which tells when the shipped solves are stale.

    python -m analyses.solver_digest

It is of the results of two small solves, so renaming or speeding up the solver changes nothing. The
solver uses floating point, whose last digits depend on the processor's instructions. So the solves
run in a process that is held to those of the oldest x86-64 processors. A second digest, of plain
arithmetic, shows where even that differs, as on an ARM processor or with another BLAS.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from napoleon_sim.analysis.solver.learner import deals_in
from napoleon_sim.analysis.solver.solve import run_solver
from napoleon_sim.api.options import Shared, setting_up
from napoleon_sim.kernel import Array
from napoleon_sim.strategies import load_player

_SOLVES: tuple[tuple[Shared, int], ...] = (
    ({"players": 2, "pack": 24}, 77),  # past the last split of the groups
    ({"players": 3, "pack": 24, "settle": "every-bidder"}, 6),
)
"""Each table, and its number of rounds."""
_GROUPS = 120
_TARGET = 0.002


@cache
def digests_of_solver() -> dict[str, str]:
    """The digests of `results` and of `arithmetic`."""
    extensions = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    held = {"NPY_DISABLE_CPU_FEATURES": " ".join(extensions), "OPENBLAS_CORETYPE": "Nehalem"}
    printed = subprocess.check_output(
        [sys.executable, "-c", f"from {__spec__.name} import _print_digests; _print_digests()"],
        env=os.environ | held | {"OPENBLAS_NUM_THREADS": "1"},
        cwd=Path(__file__).parents[1],
    )
    return dict(json.loads(printed))


def _print_digests() -> None:
    results = [array for table, rounds in _SOLVES for array in _solved(table, rounds)]
    print(json.dumps({"results": _digest(results), "arithmetic": _digest(_arithmetic())}))


def _solved(table: Shared, rounds: int) -> list[Array]:
    """For `greedy`, which never changes."""
    with tempfile.TemporaryDirectory() as folder, setting_up(table) as setup:
        out, player = Path(folder, "solve.npz"), load_player("greedy")
        solved, _ = run_solver(
            setup, out, player, _TARGET, deals_in(rounds), _GROUPS, may_stop=False
        )
    return [solved.groups, solved.shares]


def _arithmetic() -> list[Array]:
    """Each kind of operation whose rounding the solver leaves to a library."""
    numbers = np.random.default_rng(1).normal(size=(400, 60))
    singles = numbers.astype(np.float32)
    sums = [singles.sum(axis=0), singles.sum(axis=1), singles.std(axis=0), np.exp(singles)]
    products = [singles.T @ singles, singles @ singles[:60], numbers[:, 0] @ numbers]
    return [*sums, *products, np.linalg.solve(numbers.T @ numbers, numbers[:60])]


def _digest(arrays: list[Array]) -> str:
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]


if __name__ == "__main__":
    print(digests_of_solver())
