"""Who wins the evening?

Each evening is one sample, and the first dealer rotates from one to the next. The spread of chips
and the fan come from the first 20,000. The chips to bring and the pool's largest size are quantiles
of them all, and above 1,024 are rounded up by at most 1%.
"""

import math
from dataclasses import field
from functools import partial

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.schedule import line_ups
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.tournament import disqualifications
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs import evenings
from napoleon_sim.kernel.jobs.evenings import WHOLE_WIN, Schedule, batch_sizes, match_sums, turn_of
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.pool import MAX_POOL, MAX_STAKES
from napoleon_sim.runner import Total

_FAN_MATCHES = 20_000
"""The fan chart of chips by round is drawn from at most this many matches."""
_FAN_POINTS = 40
"""The fan chart has a point for at most this many rounds."""
_QUANTILES = {"p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95}
_SAFE = 19 / 20
"""The chips to `bring` last through this share of evenings."""
_Z_ONE_SIDED = 1.6448536269514722  # standard deviations, for 19 times in 20


@figures
class Match(Sampled):
    rounds: int
    matches: int
    starting_chips: int
    entrants: pd.DataFrame
    skill: pd.DataFrame
    fan: pd.DataFrame
    pool: pd.DataFrame
    """A row for each `figure` of the pool and of the doubled stakes, where the rules have them."""
    disqualified: pd.DataFrame = field(default_factory=disqualifications)


def play_matches(setup: Setup, table: Table, rounds: int, stake: int, count: int) -> Match:
    """Play `count` evenings, or the few more that give all the entrants a seat equally often."""
    total, history = _play(setup, table, rounds, stake, count + -count % turn_of(table))
    fan = _fan(history + stake, _marks(rounds), stake)
    return Match(
        rounds=rounds,
        matches=total.deals,
        starting_chips=stake,
        entrants=_entrants(setup, table, total, rounds, stake, fan),
        skill=_skill(setup, table, total, rounds),
        fan=fan,
        pool=_pool(setup, total, rounds),
        **setup.result_fields(total.deals * rounds, is_as_first=False, is_in_turn=True),
    )


def _marks(rounds: int) -> Array:
    """Choose the rounds at which the fan chart has a point."""
    return np.unique(np.linspace(1, rounds, _FAN_POINTS).round().astype(np.int64))


def _play(setup: Setup, table: Table, rounds: int, chips: int, count: int) -> tuple[Total, Array]:
    """Give the sums over all the matches, and the course of the first few thousand.

    That is each entrant's gain so far, with shape (marks, entrants, matches).
    """
    schedule = Schedule(line_ups(len(table.entrants), table.players), count)
    job = partial(match_sums, table, schedule, rounds, chips, _marks(rounds), _FAN_MATCHES)
    total = setup.runner.total(job, count, **batch_sizes(table, rounds))
    return total, np.concatenate(total.kept, axis=2)


def _fan(history: Array, marks: Array, stake: int) -> pd.DataFrame:
    """Give the quantiles of each entrant's chips at each marked round."""
    course = np.concatenate([np.full_like(history[:1], stake), history])
    spread = np.quantile(course, list(_QUANTILES.values()), axis=2, method="nearest")
    return pd.DataFrame(
        {"entrant": entrant + 1, "round": round_}
        | dict(zip(_QUANTILES, spread[:, mark, entrant].tolist(), strict=True))
        for entrant in range(history.shape[1])
        for mark, round_ in enumerate([0, *marks.tolist()])
    )


def _moments(setup: Setup, total: Total, rounds: int, one: int, other: int) -> stats.Moments:
    """Give the moments of two entrants' gains, in the evenings that they shared."""
    pair = [one, other], [other, one]
    products = np.full((2, 2), total.sums["products"][one, other], object)
    np.fill_diagonal(products, total.sums["squares"][pair])
    sums = {"sums": total.sums["gains"][pair], "products": products}
    shared = Total(total.sums["met"][one, other], sums)
    return stats.Moments(shared, _most_a_round(setup) * rounds, step=setup.most_chips)


def _most_a_round(setup: Setup) -> int:
    """Give a bound on the chips that one round can add to a player's winnings, or to the pool."""
    rules = setup.rules
    paid_in = rules.pool.ante + rules.pool.dealer + rules.peep + rules.pool.forfeit(MAX_POOL)
    return setup.most_chips * (MAX_STAKES if rules.doubles_stakes else 1) + paid_in * setup.players


def _quantile(counts: Array, share: float) -> stats.Estimate:
    """Find the size that this share of evenings don't exceed, from their counts by `SIZES`.

    The interval is that of the ranks. It has no upper end where the evenings are too few.
    """
    running = counts.astype(np.int64).cumsum()
    rank = share * running[-1]
    reach = stats.Z * math.sqrt(rank * (1 - share))
    sizes = np.append(evenings.SIZES, math.nan)
    low = 0 if rank - reach < 1 else sizes[np.searchsorted(running, math.floor(rank - reach))]
    value, high = sizes[np.searchsorted(running, [rank, rank + reach + 1])]
    return stats.Estimate(value, low, high)


def _pool(setup: Setup, total: Total, rounds: int) -> pd.DataFrame:
    rules, sums, found = setup.rules, total.sums, {}
    if rules.has_carry:
        own = Total(total.deals, {key: sums[f"pool_{key}"] for key in ("sums", "products")})
        facts = stats.Moments(own, _most_a_round(setup) * rounds, step=1)
    if rules.has_pool:
        found = {
            "largest": _quantile(sums["largest"], 1 / 2),
            "largest_p95": _quantile(sums["largest"], _SAFE),
            "times_won": facts.mean(evenings.TIMES_WON),
            "won_at_all": stats.rate(sums["evenings_won"][0], total.deals),
            "size_when_won": _size_when_won(own),
            "left": facts.mean(evenings.LEFT),
        }
    if rules.doubles_stakes:
        found["raised_stakes"] = facts.mean(evenings.DOUBLED).scaled(1 / rounds)
    most = {"times_won": rounds, "raised_stakes": 1}
    rows = [
        [figure, value, max(low, 0), min(high, most.get(figure, math.inf))]
        for figure, (value, low, high) in found.items()
    ]
    return pd.DataFrame(rows, columns=["figure", "value", "low", "high"])


def _size_when_won(facts: Total) -> stats.Estimate:
    """Give the chips won over the times won, with the interval of such a ratio."""
    both = [evenings.CHIPS_WON, evenings.TIMES_WON]
    chips, times = facts.sums["sums"][both]
    if not times:
        return stats.Estimate.exact(math.nan)
    size, products = chips / times, facts.sums["products"][both][:, both].astype(float)
    scatter = max([1, -size] @ products @ [1, -size], 0) + size**2  # as if one more were won empty
    margin = stats.Z * math.sqrt(scatter) / times
    return stats.Estimate(size, size - margin, size + margin)


def _entrants(
    setup: Setup, table: Table, total: Total, rounds: int, stake: int, fan: pd.DataFrame
) -> pd.DataFrame:
    sat = total.sums["met"].diagonal()
    gains = [_moments(setup, total, rounds, own, own).mean(0) for own in range(len(sat))]
    rows = pd.DataFrame(
        {"strategy": entrant.name}
        | stats.rate(total.sums["wins"][index] / WHOLE_WIN, sat[index]).named("wins")
        | gains[index].scaled(1, stake).named("chips", "chips_")
        | stats.rate(total.sums["broke"][index], sat[index]).named("goes_broke", "goes_broke_")
        | _quantile(total.sums["depths"][index], _SAFE).scaled(1, 1).named("bring", "bring_")
        for index, entrant in enumerate(table.entrants)
    )
    spread = fan[fan["round"] == rounds].reset_index()[list(_QUANTILES)]
    return rows.join(spread).assign(matches=sat.astype(int))


def _skill(setup: Setup, table: Table, total: Total, rounds: int) -> pd.DataFrame:
    """Give the rounds after which the best entrant leads its best different rival 19 times in 20.

    A lead grows with the rounds, and its noise only with their square root.
    """
    names, met = [entrant.name for entrant in table.entrants], total.sums["met"]
    means = total.sums["gains"].diagonal() / met.diagonal()
    best, *others = sorted(range(len(names)), key=lambda index: -means[index])
    rows = []
    for rival in [at for at in others if not table.entrants[at].is_like(table.entrants[best])][:1]:
        gap, noise = stats.Estimate.exact(0), 0.0
        if met[best, rival]:
            moments = _moments(setup, total, rounds, best, rival)
            gap, noise = moments.gap(0, 1), moments.gap_error(0, 1) * math.sqrt(moments.samples)
        needed = [
            math.ceil(rounds * (_Z_ONE_SIDED * noise / lead) ** 2) if gap.low > 0 else math.nan
            for lead in (gap.value, gap.high, gap.low)
        ]
        rows.append([names[best], names[rival], *needed])
    return pd.DataFrame(rows, columns=["better", "worse", "rounds", "low", "high"])
