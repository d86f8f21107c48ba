"""All that the report measures, before any of it is worded or drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from napoleon_sim.analysis.compare import Comparison, compare_entrants
from napoleon_sim.analysis.own_table import opponents_for
from napoleon_sim.analysis.pocket import PocketContents, pocket_from
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.simulate import Simulation, simulate_table
from napoleon_sim.analysis.survey.crib.scoring import (
    CribDeals,
    ShortCrib,
    entrant_of,
    short_crib_for,
)
from napoleon_sim.analysis.survey.hands import trick_chances
from napoleon_sim.analysis.survey.leads import lead_costs
from napoleon_sim.analysis.survey.mistakes import call_costs
from napoleon_sim.analysis.values.call_values import call_values_of
from napoleon_sim.analysis.values.groups import Groups
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.runner import Runner
from napoleon_sim.strategies import STRONGEST, Strategy, as_strategies
from napoleon_sim.strategies.players.baselines import GREEDY

BOOKS = ["foster", "hoffmann", "baxter-wray"]
"""These built-in bidders follow the old books on the game."""
RIVALS = ["chances", *BOOKS, "counter", "counter+greedy"]
_OTHER_SIZES_SHARE = 4
"""At the other sizes, maxims are scored on one hand for every so many."""


class Budget(NamedTuple):
    """How many deals stand behind each sort of figure."""

    crib: CribDeals = CribDeals()
    pocket: int = 300_000
    table: int = 600_000
    rival: int = 300_000
    mistakes: int = 200_000
    league: int = 40_000

    def shared_by(self, parts: int) -> "Budget":
        return Budget(self.crib.shared_by(parts), *(deals // parts for deals in self[1:]))

    @property
    def most(self) -> int:
        return max(*self.crib, *self[1:])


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


def study(setup: Setup, deals: Budget, opponents: Sequence[Strategy] = ()) -> Findings:
    """Measure everything, at every size of table that the pack allows.

    The cribs are for the `opponents`: at every size if there is one, and else at the one they fill.
    """
    sizes = setup.rules.sizes
    others = {
        size: opponents_for(replace(setup, players=size), opponents)
        for size in (sizes if len(opponents) == 1 else [setup.players])
    }
    # Any solving comes first, with its own progress.
    best = {size: entrants_for(replace(setup, players=size), [STRONGEST])[0] for size in sizes}
    tables, close = dict[int, TableStudy](), list[CloseStudy]()

    def study_size(size: int, runner: Runner) -> None:
        own = replace(setup, players=size, runner=runner)
        share = 1 if size == setup.players else _OTHER_SIZES_SHARE
        crib_deals = deals.crib._replace(scoring_maxims=deals.crib.scoring_maxims // share)
        crib, groups = short_crib_for(own, best[size], crib_deals, others.get(size, ()))
        tables[size] = TableStudy(
            trick_chances(own, best[size].player, deals.crib.profiling),
            crib,
            simulate_table(own, own.table([best[size]] * size), deals.table),
        )
        if size == setup.players:
            close.append(_close_study(own, best[size], groups, crib, deals, others[size]))

    longest_first = sorted(sizes, key=lambda size: (size != setup.players, -size))
    setup.runner.run_concurrently([partial(study_size, size) for size in longest_first], "Playing")
    return Findings(setup, deals, best[setup.players].name, dict(sorted(tables.items())), *close)


def _close_study(
    setup: Setup,
    best: Entrant,
    groups: Groups,
    crib: ShortCrib,
    deals: Budget,
    opponents: Sequence[Entrant],
) -> CloseStudy:
    valued = partial(call_values_of, setup, best, groups, deals.pocket, deals.crib.groups)
    values = valued()
    rivals = entrants_for(setup, as_strategies([best.name.removesuffix("+expert"), *RIVALS]))
    return CloseStudy(
        lead_costs(setup, best, deals.mistakes),
        call_costs(setup, best, values, deals.mistakes),
        compare_entrants(setup, [best._replace(player=GREEDY)], deals.league, field=best),
        {
            rival.name: simulate_table(setup, setup.table([rival] * setup.players), deals.rival)
            for rival in rivals
        },
        compare_entrants(setup, [*rivals, entrant_of(setup, crib.rows)], deals.league),
        pocket_from(
            setup, best, valued(opponents) if opponents else values, crib, deals.pocket, opponents
        ),
    )
