"""Deals a second with every card face up, against compiled plain alpha-beta."""

import time
from collections.abc import Callable
from functools import partial

from analyses.benchmarks.measuring import show
from analyses.benchmarks.plain_alpha_beta import plain_lead_values
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.double_dummy import lead_values
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.table import Table
from napoleon_sim.strategies import as_strategies, load_entrants


def measure() -> None:
    print("| Table | Times plain alpha-beta | Deals a second |")

    def rate(solve: Callable[[Array], object]) -> float:
        start = time.perf_counter()
        solve(deals)
        return len(deals) / (time.perf_counter() - start)

    ours, rules = partial(lead_values, has_trumps=True, is_misere=False), load_rules()
    for players, count in ((2, 20_000), (4, 300), (6, 6)):
        entrants = load_entrants(as_strategies("never+greedy"), rules, players)
        deals = transcribe(Table(rules, players, 1, entrants), 0, count).hands
        assert (ours(deals) == plain_lead_values(deals)).all()
        show(f"{players} players", partial(rate, ours), partial(rate, plain_lead_values), runs=1)
