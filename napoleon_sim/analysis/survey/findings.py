"""All that the report measures, before any of it is worded or drawn."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from napoleon_sim.analysis.compare import Comparison, compare_entrants
from napoleon_sim.analysis.pocket import GROUPS, PocketContents, pocket_from
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.simulate import Simulation, simulate_table
from napoleon_sim.analysis.survey.crib.scoring import ShortCrib, entrant_of, short_crib_of
from napoleon_sim.analysis.survey.hands import trick_chances
from napoleon_sim.analysis.survey.leads import lead_costs
from napoleon_sim.analysis.survey.mistakes import call_costs
from napoleon_sim.analysis.values.call_values import CallValues, call_values_of
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.runner import Runner
from napoleon_sim.strategies import STRONGEST, as_strategies
from napoleon_sim.strategies.players.baselines import GREEDY

BOOKS = ["foster", "hoffmann", "baxter-wray"]
"""These built-in bidders follow the old books on the game."""
RIVALS = ["chances", *BOOKS, "counter", "counter+greedy"]
_CLOSER_FIT = 3
"""The table that is studied closely has its calls valued on so many times the deals."""
_DEALS_A_GROUP = 10
"""A quick report has fewer groups of hands, so that each still has this many deals."""


class Budget(NamedTuple):
    """How many deals stand behind each sort of figure."""

    tricks: int = 1_000_000
    crib_fit: int = 100_000
    crib_cost: int = 200_000
    table: int = 600_000
    rival: int = 300_000
    mistakes: int = 200_000
    league: int = 40_000


class TableStudy(NamedTuple):
    """What is measured at every size of table."""

    tricks: pd.DataFrame
    short_crib: ShortCrib
    simulation: Simulation
    """With the strongest strategy in every seat."""


class CloseStudy(NamedTuple):
    """What is measured at one size of table alone."""

    leads: pd.DataFrame
    slips: pd.DataFrame
    careless_play: Comparison
    """`greedy`'s card play against the best."""
    rivals: dict[str, Simulation]
    league: Comparison
    pocket: PocketContents


@dataclass(frozen=True)
class Findings:
    setup: Setup
    """The setup, whose number of players is the size of table that is studied closely."""
    deals: Budget
    strongest: str
    tables: dict[int, TableStudy]
    """The study of each size of table, by the number of players, from the fewest."""
    close: CloseStudy


def study(setup: Setup, deals: Budget) -> Findings:
    """Measure everything, at every size of table that the pack allows."""
    sizes = setup.rules.sizes
    # Any solving comes first, with its own progress.
    best = {size: entrants_for(replace(setup, players=size), [STRONGEST])[0] for size in sizes}
    tables, close = dict[int, TableStudy](), list[CloseStudy]()

    def study_size(size: int, runner: Runner) -> None:
        own, is_close = replace(setup, players=size, runner=runner), size == setup.players
        valued = deals.crib_fit * (_CLOSER_FIT if is_close else 1)
        groups = min(GROUPS, deals.crib_fit // _DEALS_A_GROUP)
        values = call_values_of(own, best[size], deals.tricks, valued, groups)
        tables[size] = _table_study(own, best[size], values, deals)
        if is_close:
            close.append(_close_study(own, best[size], values, tables[size], deals))

    longest_first = sorted(sizes, key=lambda size: (size != setup.players, -size))
    setup.runner.run_concurrently([partial(study_size, size) for size in longest_first], "Playing")
    return Findings(setup, deals, best[setup.players].name, dict(sorted(tables.items())), *close)


def _table_study(setup: Setup, best: Entrant, values: CallValues, deals: Budget) -> TableStudy:
    return TableStudy(
        trick_chances(setup, best.player, deals.tricks),
        short_crib_of(setup, best, values, deals.crib_cost),
        simulate_table(setup, setup.table([best] * setup.players), deals.table),
    )


def _close_study(
    setup: Setup, best: Entrant, values: CallValues, table: TableStudy, deals: Budget
) -> CloseStudy:
    rivals = entrants_for(setup, as_strategies([best.name.removesuffix("+expert"), *RIVALS]))
    return CloseStudy(
        lead_costs(setup, best, deals.mistakes),
        call_costs(setup, best, values, deals.mistakes),
        compare_entrants(setup, [best._replace(player=GREEDY)], deals.league, field=best),
        {
            rival.name: simulate_table(setup, setup.table([rival] * setup.players), deals.rival)
            for rival in rivals
        },
        compare_entrants(setup, [*rivals, entrant_of(setup, table.short_crib.rows)], deals.league),
        pocket_from(setup, best, values, table.short_crib, _CLOSER_FIT * deals.crib_fit),
    )
