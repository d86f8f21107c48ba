"""Which strategy is better?"""

import math
from collections.abc import Iterator
from functools import partial
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.setup import (
    MAX_DEALS,
    Count,
    Options,
    Setup,
    chips_precision,
    deal_count,
    setting_up,
)
from napoleon_sim.errors import NapError
from napoleon_sim.kernel.jobs.duels import DECLARING, DEFENDING, duels, pairs_of
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.present import display
from napoleon_sim.present.result import Sampled, result
from napoleon_sim.rules.contracts import spoken
from napoleon_sim.runner import NOTHING, Total
from napoleon_sim.strategies import StrategiesLike, as_strategies, load_entrants

if TYPE_CHECKING:
    from napoleon_sim.present.plots.style import Chart

MAX_STRATEGIES = 32
_DEFAULT_DEALS, _FIRST_LOOK = 200_000, 2_000


@result
class Comparison(Sampled):
    pairs: pd.DataFrame
    ranking: pd.DataFrame
    gaps: pd.DataFrame
    breakdown: pd.DataFrame
    saving: float | None
    _order: list[int]
    """The entrants, as given, in the order of the ranking. Their names may not be distinct."""

    _main_table = "pairs"

    def _headline(self) -> str:
        first, second = self.ranking.strategy[:2]
        if not self.gaps.real[0]:
            return f"Too close to call between {first} and {second}."
        return f"{first} is {'better' if len(self.ranking) == 2 else 'the best'}."

    def _body(self) -> list[display.Block]:
        ranking, pairs, count = self.ranking, self.pairs, len(self.ranking)
        # Gaps run from each strategy to every one below it, so the first of each run is the next.
        neighbours = np.cumsum([0, *range(count - 1, 1, -1)])
        verdicts = ["real" if real else "unproven" for real in self.gaps.real[neighbours]]
        top = {
            "Strategy": ranking.strategy,
            "Worst field": ranking.worst_field,
            "Chips a deal": display.figures(ranking, "chips_per_deal", 3),
            "Lead over next": [*verdicts, ""],
        }
        every = {
            "Alone": pairs.strategy,
            "Against a field of": pairs.field,
            "Chips a deal": display.figures(pairs, "chips_per_deal", 3),
        }
        saving = f"Unpaired play would need {self.saving or 0:.1f} times the deals."
        return [
            display.table(top),
            *([display.table(every)] if count > 2 else []),
            *self._sources(),
            [saving] if self.saving else [],
        ]

    def _sources(self) -> list[display.Block]:
        best, runner_up = self._order[:2]
        size = len(self.breakdown) // len(self.pairs)
        start = pairs_of(len(self._order)).index((best, runner_up)) * size
        parts = self.breakdown[start : start + size]
        declaring, defending = parts[parts.role == "declaring"], parts[parts.role == "defending"]
        sources = {
            "Contract": declaring.bid.map(spoken),
            "Declaring": display.figures(declaring, "chips_per_deal", 3),
            "Defending": display.figures(defending, "chips_per_deal", 3),
        }
        first, second = self.ranking.strategy[:2]
        return [[f"Where {first} gains on {second}, in chips a deal:"], display.table(sources)]

    def _footer(self) -> str:
        return f"{self._setting()}; each deal is played from every seat. {self._sample()}"

    def _draw(self, title: str, caption: str) -> "Chart":
        from napoleon_sim.present.plots.results import league

        count, pairs = len(self._order), self.pairs
        grids = np.full((2, count, count), np.nan)
        lone, field = np.array(pairs_of(count)).T
        grids[:, lone, field] = pairs.chips_per_deal, (pairs.high - pairs.low) / 2
        names, order = self.ranking.strategy, np.ix_(self._order, self._order)
        chips, margins = (pd.DataFrame(grid[order], names, names) for grid in grids)
        return league(title, caption, chips, margins)


def compare(
    strategies: StrategiesLike,
    *,
    deals: Count | None = None,
    precision: float | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Play each strategy alone against a field of each other one, in every seat of the same deals.

    `precision` plays on until every pair is known to that many chips a deal, or `deals` is reached.
    """
    rivals = as_strategies(strategies)
    if not 2 <= len(rivals) <= MAX_STRATEGIES:
        raise NapError(f"A comparison takes 2 to {MAX_STRATEGIES} strategies, not {len(rivals)}.")
    most = deal_count(deals, _DEFAULT_DEALS if precision is None else MAX_DEALS)
    wanted = None if precision is None else chips_precision(precision)
    with setting_up(options) as setup:
        entrants = load_entrants(rivals, setup.rules, setup.players)
        return setup.finish(compare_entrants(setup, entrants, most, wanted))


def compare_entrants(
    setup: Setup, entrants: list[Entrant], most: int, precision: float | None = None
) -> Comparison:
    table = setup.table(entrants)
    total, stop = NOTHING, most if precision is None else min(most, _FIRST_LOOK)
    while stop > total.deals:
        total = setup.runner.total(partial(duels, table), stop, total, largest=1 << 14)
        margin = max(estimate.margin for estimate in _estimates(setup, total))
        if setup.runner.interrupted:
            break
        if precision is not None and margin > precision:
            stop = min(most, stats.deals_for(precision, margin, total.deals))
    return _summarise(setup, table, total)


def _moments(setup: Setup, total: Total) -> stats.Moments:
    return stats.Moments(total, setup.most_chips * setup.players)


def _estimates(setup: Setup, total: Total) -> list[stats.Estimate]:
    moments = _moments(setup, total)
    return [moments.mean(pair).scaled(1 / setup.players) for pair in range(len(total.sums["sums"]))]


def _summarise(setup: Setup, table: Table, total: Total) -> Comparison:
    names, estimates = [entrant.name for entrant in table.entrants], _estimates(setup, total)
    pairs = pairs_of(len(names))
    rows = pd.DataFrame(
        {"strategy": names[lone], "field": names[field]} | estimate.named("chips_per_deal")
        for (lone, field), estimate in zip(pairs, estimates, strict=True)
    )
    own = [[at for at, pair in enumerate(pairs) if pair[0] == lone] for lone in range(len(names))]
    worst = [min(fields, key=lambda pair: estimates[pair].value) for fields in own]
    order = sorted(range(len(names)), key=lambda entrant: -estimates[worst[entrant]].value)
    ranking = rows.iloc[[worst[entrant] for entrant in order]].reset_index(drop=True)
    moments = _moments(setup, total)
    gaps = [
        {"better": names[better], "worse": names[worse]}
        | moments.gap(worst[better], worst[worse]).scaled(1 / setup.players).named("gap")
        | {"real": _is_ahead(moments, own[better], worst[worse], len(names))}
        for place, better in enumerate(order)
        for worse in order[place + 1 :]
    ]
    return Comparison(
        pairs=rows,
        ranking=ranking.rename(columns={"field": "worst_field"}),
        gaps=pd.DataFrame(gaps),
        breakdown=pd.DataFrame(_breakdown(setup, rows, total)),
        saving=_saving(setup, total),
        _order=order,
        **setup.about(total.deals),
    )


def _is_ahead(moments: stats.Moments, fields: list[int], rival: int, entrants: int) -> bool:
    """Whether a strategy does better against every field than its rival does against one.

    By Bonferroni's rule, over every strategy, rival and rival's field that might have been
    picked, the chance of calling any gap real in error is at most 5%.
    """
    claims = entrants * (entrants - 1) ** 2
    stretch = NormalDist().inv_cdf(1 - 0.05 / claims) / stats.Z
    gaps = (moments.gap(field, rival) for field in fields)
    return all(gap.value > stretch * (gap.value - gap.low) for gap in gaps)


def _breakdown(setup: Setup, pairs: pd.DataFrame, total: Total) -> Iterator[dict[str, Any]]:
    bound = 2 * setup.most_chips * setup.players
    bids = [*enumerate(setup.rules.calls[1:], start=1), (0, "all")]
    for pair, (strategy, field) in enumerate(zip(pairs.strategy, pairs.field, strict=True)):
        for role, name in ((DECLARING, "declaring"), (DEFENDING, "defending")):
            for call, bid in bids:
                sums = (total.sums[key][pair, role, call] for key in ("parts", "part_squares"))
                gain = stats.mean(next(sums), next(sums), total.deals, bound)
                labels = {"strategy": strategy, "field": field, "role": name, "bid": bid}
                yield labels | gain.scaled(1 / setup.players).named("chips_per_deal")


def _saving(setup: Setup, total: Total) -> float | None:
    """How many times the games the same margin would take, were each game a fresh deal."""
    moments, games = _moments(setup, total), total.deals * setup.players
    paired = unpaired = 0.0
    for pair, squares in enumerate(total.sums["game_squares"]):
        paired += (moments.error(pair) / setup.players) ** 2
        unpaired += stats.standard_error(total.sums["sums"][pair], squares, games) ** 2
    return unpaired / paired if 0 < paired < math.inf else None
