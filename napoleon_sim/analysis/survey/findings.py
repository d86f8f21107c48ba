"""All that the report measures, before any of it is worded or drawn."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from napoleon_sim.analysis.compare import Comparison, compare_entrants
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.simulate import Simulation, simulate_table
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.survey.crib import fit_crib
from napoleon_sim.analysis.survey.hands import made_by_class, trick_chances
from napoleon_sim.analysis.survey.mistakes import call_costs, lead_costs
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.contracts import MAX_PLAYERS, MIN_PLAYERS
from napoleon_sim.strategies import STRONGEST, Strategy, as_strategies
from napoleon_sim.strategies.bidders.chart_file import chart_of

BOOKS = ["foster", "hoffmann", "baxter-wray"]
RIVALS = ["chances", *BOOKS, "counter", "counter+greedy"]


class Budget(NamedTuple):
    """How many deals stand behind each sort of figure."""

    tricks: int = 2_000_000
    crib_fit: int = 400_000
    crib_cost: int = 300_000
    table: int = 2_000_000
    mistakes: int = 500_000
    league: int = 150_000


class Crib(NamedTuple):
    rows: pd.DataFrame
    against: str
    cost: Estimate


@dataclass
class Findings:
    setup: Setup
    """Its players are the table size that is studied most closely."""
    deals: Budget
    tricks: dict[int, pd.DataFrame] = field(default_factory=dict)
    cribs: dict[int, Crib] = field(default_factory=dict)
    tables: dict[int, Simulation] = field(default_factory=dict)
    """The `Simulation` of the strongest strategy at each size."""
    rivals: dict[str, Simulation] = field(default_factory=dict)
    leads: pd.DataFrame = field(default_factory=pd.DataFrame)
    slips: pd.DataFrame = field(default_factory=pd.DataFrame)
    league: Comparison = field(init=False)

    def steps(self) -> list[Callable[[], None]]:
        most = min(MAX_PLAYERS, self.setup.rules.pack.most_players)
        sizes = [partial(self._study_size, players) for players in range(MIN_PLAYERS, most + 1)]
        return [*sizes, self._study_mistakes, self._study_rivals]

    @property
    def strongest(self) -> str:
        return self.cribs[self.setup.players].against

    def _study_size(self, players: int) -> None:
        setup = replace(self.setup, players=players)
        [best] = entrants_for(setup, [STRONGEST])
        made = made_by_class(setup, best.player, self.deals.tricks)
        self.tricks[players] = trick_chances(setup, made)
        rows = fit_crib(setup, best, made, self.deals.crib_fit)
        duel = compare_entrants(setup, [_crib(setup, rows), best], self.deals.crib_cost).pairs.iloc[
            0
        ]
        self.cribs[players] = Crib(
            rows, best.name, Estimate(-duel.chips_per_deal, -duel.high, -duel.low)
        )
        self.tables[players] = simulate_table(
            setup, setup.table([best] * players), self.deals.table
        )

    def _study_mistakes(self) -> None:
        [best] = entrants_for(self.setup, [STRONGEST])
        self.leads = lead_costs(self.setup, best, self.deals.mistakes)
        self.slips = call_costs(self.setup, best, self.deals.mistakes)

    def _study_rivals(self) -> None:
        setup, players = self.setup, self.setup.players
        names = list(dict.fromkeys([self.strongest.removesuffix("+expert"), *RIVALS]))
        entrants = entrants_for(setup, as_strategies(names))
        for entrant in entrants:
            table = setup.table([entrant] * players)
            self.rivals[entrant.name] = simulate_table(setup, table, self.deals.table // 2)
        entrants.append(_crib(setup, self.cribs[players].rows))
        self.league = compare_entrants(setup, entrants, self.deals.league)


def _crib(setup: Setup, rows: pd.DataFrame) -> Entrant:
    return entrants_for(setup, [Strategy(chart_of(rows), name="crib")])[0]
