"""All that the report measures, before any of it is worded or drawn."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.compare import Comparison, compare_entrants
from napoleon_sim.analysis.pocket import GROUPS, Accuracy, PocketTables, pocket_from
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.simulate import Simulation, simulate_table
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.survey.crib.full import fit_crib
from napoleon_sim.analysis.survey.hands import trick_chances
from napoleon_sim.analysis.survey.mistakes import call_costs, lead_costs
from napoleon_sim.analysis.values.call_values import call_values_of
from napoleon_sim.analysis.values.judges import Effort
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.contracts import MAX_PLAYERS, MIN_PLAYERS
from napoleon_sim.runner import Runner
from napoleon_sim.strategies import STRONGEST, Strategy, as_strategies
from napoleon_sim.strategies.bidders.chart_file import chart_of
from napoleon_sim.strategies.players.baselines import GREEDY

BOOKS = ["foster", "hoffmann", "baxter-wray"]
RIVALS = ["chances", *BOOKS, "counter", "counter+greedy"]


class Budget(NamedTuple):
    """How many deals stand behind each sort of figure."""

    tricks: int = 1_000_000
    crib_fit: int = 100_000
    crib_cost: int = 200_000
    table: int = 600_000
    mistakes: int = 200_000
    league: int = 40_000


class Crib(NamedTuple):
    rows: pd.DataFrame
    exceptions: pd.DataFrame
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
    careless: Comparison = field(init=False)
    """`greedy`'s card play against the best."""
    pocket: tuple[PocketTables, Accuracy] = field(init=False)

    def study(self) -> None:
        sizes = range(MIN_PLAYERS, min(MAX_PLAYERS, self.setup.rules.pack.most_players) + 1)
        for players in sizes:  # any solving comes first, with its own progress
            entrants_for(replace(self.setup, players=players), [STRONGEST])
        longest_first = sorted(sizes, key=lambda players: (players != self.setup.players, -players))
        steps = [partial(self._study_size, players) for players in longest_first]
        self.setup.runner.side_by_side(steps, "Playing")
        self.tricks, self.cribs = (
            dict(sorted(self.tricks.items())),
            dict(sorted(self.cribs.items())),
        )
        self.tables = dict(sorted(self.tables.items()))

    @property
    def strongest(self) -> str:
        return self.cribs[self.setup.players].against

    def _study_size(self, players: int, runner: Runner) -> None:
        setup, deals = replace(self.setup, players=players, runner=runner), self.deals
        [best] = entrants_for(setup, [STRONGEST])
        self.tricks[players] = trick_chances(setup, best.player, deals.tricks)
        valued = deals.crib_fit * (3 if players == self.setup.players else 1)
        values = call_values_of(
            setup, best, deals.tricks, valued, min(GROUPS, deals.crib_fit // 10)
        )
        rows, exceptions = fit_crib(
            Advisor(setup, [best], best.player, Effort(min(deals.league, 8000))), values
        )
        self.cribs[players] = Crib(
            rows, exceptions, best.name, _cost(setup, _crib(setup, rows), best, deals.crib_cost)
        )
        self.tables[players] = simulate_table(setup, setup.table([best] * players), deals.table)
        if players == self.setup.players:
            self.pocket = pocket_from(setup, best, values, valued)
            self.leads = lead_costs(setup, best, deals.mistakes)
            self.slips = call_costs(setup, best, values, deals.mistakes)
            careless = best._replace(player=GREEDY)
            self.careless = compare_entrants(setup, [careless], deals.league, field=best)
            self._study_rivals(setup)

    def _study_rivals(self, setup: Setup) -> None:
        players = setup.players
        names = list(dict.fromkeys([self.strongest.removesuffix("+expert"), *RIVALS]))
        entrants = entrants_for(setup, as_strategies(names))
        for entrant in entrants:
            table = setup.table([entrant] * players)
            self.rivals[entrant.name] = simulate_table(setup, table, self.deals.table // 2)
        entrants.append(_crib(setup, self.cribs[players].rows))
        self.league = compare_entrants(setup, entrants, self.deals.league)


def _crib(setup: Setup, rows: pd.DataFrame) -> Entrant:
    return entrants_for(setup, [Strategy(chart_of(rows), name="crib")])[0]


def _cost(setup: Setup, lone: Entrant, field: Entrant, deals: int) -> Estimate:
    [duel] = compare_entrants(setup, [lone], deals, field=field).pairs.itertuples()
    return Estimate(-duel.chips_per_deal, -duel.high, -duel.low)
