"""Run the benchmarks, on an idle machine that has a C compiler and this clone's history.

    python -m analyses.benchmarks [MODULE...]

Every module of this package that has a `measure` function is one. Each prints rows of a table.
"""

import multiprocessing
import pkgutil
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

from analyses import benchmarks

if __name__ == "__main__":
    found = [each.name for each in pkgutil.iter_modules(benchmarks.__path__)]
    for name in sys.argv[1:] or [name for name in found if name != "__main__"]:
        if measure := getattr(import_module(f"{benchmarks.__name__}.{name}"), "measure", None):
            print(f"\n## {name}\n", flush=True)
            # Linux counts a parent's peak memory in its child's, so one benchmark's memory
            # would show in the commands that a later one starts from the same process.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                pool.submit(measure).result()
