"""Run the benchmarks, on an idle machine that has a C compiler and this clone's history.

    python -m analyses.benchmarks [MODULE...]

Every module of this package that has a `measure` function is one. Each prints some tables, which
take the place of its last ones in reports/speed.md.
"""

import multiprocessing
import pkgutil
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

from analyses import benchmarks
from analyses.tables import markdown_of, method_of, replace_section

_OPENING = """# Benchmarks

Each figure is a ratio to a baseline in the same run, and is followed by each side's own figure.
[Speed](../docs/speed.md) explains them. `python -m analyses.benchmarks` makes this page.
"""

if __name__ == "__main__":
    found = [each.name for each in pkgutil.iter_modules(benchmarks.__path__)]
    for name in sys.argv[1:] or [name for name in found if name != "__main__"]:
        module = import_module(f"{benchmarks.__name__}.{name}")
        if hasattr(module, "measure"):
            # Linux counts a parent's peak memory in its child's, so one benchmark's memory
            # would show in the commands that a later one starts from the same process.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                tables = pool.submit(markdown_of, module.measure).result()
            text = f"{method_of(module)}\n\n{tables}"
            replace_section("speed.md", _OPENING, name, text, order=found)
