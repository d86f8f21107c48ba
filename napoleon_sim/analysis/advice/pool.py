"""How large must the pool be before this hand goes Nap?

While the opponents bid as they would without it, each call's value is a straight line in the size
of the pool. So one sample of each line answers for every pool, and nothing is solved again.
"""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.verdict import Verdict
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.stats import Floats
from napoleon_sim.analysis.values.judges import LARGEST_BATCH, SamplingJudge
from napoleon_sim.analysis.values.racing import NextHeat, deals_for, race
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.pool import MAX_POOL, Carry
from napoleon_sim.runner import Total

_FIRST_DEALS = 1 << 14
"""This many deals are played before the interval is first looked at."""
_MOST_DEALS = 1 << 19
"""Sampling stops here, unless a number of deals was asked for."""
_RELATIVE_PRECISION = 0.03
"""Sampling stops when the pool that is needed is known to this share, or to a chip."""


class PoolNeeded(NamedTuple):
    """The least pool at which a bid that takes it is best. `None` means more than any pool."""

    call: str
    """That bid: Nap, or the one above it if Nap has been bid."""
    chips: int | None
    low: int | None
    high: int | None
    is_to_block: bool
    """Whether the bid gains more by keeping the pool from the others than by taking it."""


class _Lines(NamedTuple):
    """Each option's chips as a straight line in the pool: all the intercepts, then the slopes."""

    means: Floats
    """The estimates of the intercepts and slopes, shape (2 * options,)."""
    covariance: Floats
    """The covariance of those estimates, shape (2 * options, 2 * options)."""

    def least_pool(self, own: int, sigmas: float = 0) -> int | None:
        """Find the least pool at which the option in place `own` beats all the others.

        Its advantage over each is first moved by `sigmas` standard errors.
        """
        options, pools = len(self.means) // 2, np.arange(MAX_POOL + 1)
        is_best = np.ones(len(pools), bool)
        for rival in set(range(options)) - {own}:
            lead = np.zeros(options)
            lead[[own, rival]] = 1, -1
            parts = np.kron(np.eye(2), lead)
            (gap, slope), spread = parts @ self.means, parts @ self.covariance @ parts.T
            variance = spread[0, 0] + 2 * pools * spread[0, 1] + pools**2 * spread[1, 1]
            is_best &= gap + pools * slope + sigmas * np.sqrt(variance.clip(min=0)) > 0
        return int(is_best.argmax()) if is_best.any() else None

    def interval(self, own: int) -> tuple[int | None, ...]:
        """Give the least pool, and the ends of its 95% interval, by Fieller's method."""
        return tuple(self.least_pool(own, sigmas) for sigmas in (0, stats.Z, -stats.Z))


def pool_needed(verdict: Verdict) -> PoolNeeded | None:
    """Find the pool for the verdict's position, unless no bid that would take it is legal."""
    judge, options = verdict.judge, list(verdict.values)
    rules = judge.setup.rules
    takers = (each for each in options if not each.replies and rules.takes_pool(each.calls[-1]))
    own = next(map(options.index, takers), None)
    if own is None:
        return None
    lines = _sampled(judge, options, own) if isinstance(judge, SamplingJudge) else _counted(verdict)
    slopes = lines.means[len(options) :]
    chips, low, high = lines.interval(own)
    is_to_block = bool(chips and slopes[own] < -slopes[0])
    return PoolNeeded(rules.calls[options[own].calls[-1]], chips, low, high, is_to_block)


def _counted(verdict: Verdict) -> _Lines:
    """Find each line exactly, from the verdict's own pool and one that is much larger."""
    trial = verdict.judge.trial
    pool = trial.table.played_for.pool
    larger = replace(
        verdict.judge,
        trial=replace(trial, table=replace(trial.table, carry=Carry(pool + MAX_POOL))),
    )
    here, there = (
        np.array([value.chips.value for value in values.values()])
        for values in (verdict.values, larger.score(list(verdict.values)))
    )
    slopes = (there - here) / MAX_POOL
    return _Lines(np.append(here - pool * slopes, slopes), np.zeros((2 * len(here),) * 2))


def _sampled(judge: SamplingJudge, options: list[Option], own: int) -> _Lines:
    """Sample the lines until the pool that the option in place `own` needs is known well.

    The deals don't depend on the pool that was asked about, so neither does the answer.
    """
    setup, trial = judge.setup, judge.trial
    unit = 1 / trial.table.parts_a_chip

    def lines_of(total: Total) -> _Lines:
        means = total.sums["sums"].astype(float) / total.deals
        scatter = total.sums["products"].astype(float) / total.deals - np.outer(means, means)
        # As in any mean, an outcome that hasn't turned up may yet: here, that the bid is made.
        slope = len(options) + own
        scatter[slope, slope] += (stats.Z * (setup.players - 1)) ** 2 / total.deals
        return _Lines(means * unit, scatter * unit**2 / total.deals)

    def next_heat(_: list[Option], total: Total) -> NextHeat | None:
        setup.runner.raise_if_stopped()
        chips, low, high = lines_of(total).interval(own)
        if low is None:
            return None
        margin = math.inf if high is None else (high - low) / 2
        wanted = max(_RELATIVE_PRECISION * (chips or MAX_POOL), 1)
        return NextHeat(deals_for(wanted, margin, total.deals)) if margin > wanted else None

    most = judge.effort.deals or min(judge.affordable, _MOST_DEALS)
    total = race(
        setup.runner,
        lambda live: partial(trial.with_any_pool, live, Block.SCORING),
        options,
        next_heat,
        judge.effort.deals or min(_FIRST_DEALS, most),
        most,
        label="Sizing the pool",
        largest=LARGEST_BATCH,
    )
    return lines_of(total)
