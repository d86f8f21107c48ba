"""Which strategy is better?"""

import math
from collections.abc import Iterator
from functools import partial
from statistics import NormalDist
from typing import Any

import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.kernel.jobs.duels import DECLARING, DEFENDING, duels, pairs_of
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.runner import NOTHING, Total

_FIRST_LOOK = 2_000


@figures
class Comparison(Sampled):
    pairs: pd.DataFrame
    ranking: pd.DataFrame
    gaps: pd.DataFrame
    breakdown: pd.DataFrame
    saving: float | None
    _order: list[int]
    """The entrants, as given, in the order of the ranking. Their names may not be distinct."""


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
