"""How large must the pool be before this hand goes Nap?

While the opponents' bidding is held as it is, each call's value is a straight line in the size of
the pool. Opponents who heed the pool are made to bid for the size that the lines so far point to.

`pool_needed` is the least whole pool at which Nap's line is above all the others, or Wellington's
if Nap has been bid. It is for chips alone, and a peep isn't among the lines. Where a failed Nap
doubles the pool, Nap's line may fall below another again. The lines are sampled until that pool is
known to 3% or to a chip, on at most 65,536 deals. Its interval holds the pools at which Nap and the
best other call can't be told apart, which is Fieller's method.
"""

import math
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.verdict import Verdict
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.stats import Floats
from napoleon_sim.analysis.values.judges import LARGEST_BATCH
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.pool import MAX_POOL, Carry
from napoleon_sim.runner import EMPTY_TOTAL, Total

_LABEL = "Sizing the pool"
_PILOT_DEALS = 1 << 12
"""Each look that finds the rivals, and roughly the pool, plays this many deals."""
_MOST_DEALS = 1 << 16
"""Sampling stops here, unless a number of deals was asked for."""
_RELATIVE_PRECISION = 0.03
"""Sampling stops when the pool that is needed is known to this share, or to a chip."""
_SIGMAS_TO_DROP = 3
"""A call that trails the best rival by this many standard errors has no say in the pool."""


class PoolAtStake(NamedTuple):
    """What an answer assumes of the pool."""

    chips: int
    forfeit: int
    """What a failed Nap pays in."""
    is_given: bool
    """Whether the user said how large it is."""
    heeded: list[bool]
    """Whether each opponent bids for it."""


def pool_fields(advisor: Advisor, deal: Deal) -> dict[str, Any]:
    """Give the fields of a result that tell of the pool."""
    rules, is_given = advisor.setup.rules, advisor.pool is not None
    if not (is_given or rules.has_pool):
        return {"pool": None, "pool_at_stake": None}
    chips = (advisor.carry_in(deal) or Carry()).pool
    at_stake = PoolAtStake(chips, rules.pool.forfeit(chips), is_given, advisor.heeds_pool)
    return {"pool": chips, "pool_at_stake": at_stake}


class PoolNeeded(NamedTuple):
    """The least pool at which a bid that takes it is best. `None` means more than any pool."""

    call: str
    """That bid: Nap, or the one above it if Nap has been bid."""
    chips: int | None
    low: int | None
    high: int | None
    is_to_block: bool
    """Whether the bid gains more by keeping the pool from the others than by taking it."""
    is_blind: bool
    """Whether the seat may peep, which is left out of the calls that the bid must beat."""
    too_large: tuple[int | None, ...]
    """The pool, with its interval, at which what a failed bid pays in makes it not best again."""


class _Lines(NamedTuple):
    """Each option's chips as a straight line in the pool: all the intercepts, then the slopes."""

    means: Floats
    """The estimates of the intercepts and slopes, shape (2 * options,)."""
    covariance: Floats
    """The covariance of those estimates, shape (2 * options, 2 * options)."""

    def leads(self, own: int, pools: Array, sigmas: float = 0) -> Floats:
        """Give how far the option in place `own` is ahead of each; shape (options, pools).

        Each lead is moved by `sigmas` standard errors.
        """
        options = len(self.means) // 2
        versus = np.eye(options)[own] - np.eye(options)
        gaps, slopes = self.means.reshape(2, options) @ versus.T
        blocks = self.covariance.reshape(2, options, 2, options)
        spread = np.einsum("ro,aobp,rp->abr", versus, blocks, versus)[..., None]
        variance = spread[0, 0] + 2 * pools * spread[0, 1] + pools**2 * spread[1, 1]
        return np.asarray(
            gaps[:, None] + np.outer(slopes, pools) + sigmas * variance.clip(0) ** 0.5
        )

    def best_pools(self, own: int, sigmas: float = 0) -> Array:
        """List the pools at which the option in place `own` beats all the others."""
        leads = np.delete(self.leads(own, np.arange(MAX_POOL + 1), sigmas), own, axis=0)
        return np.flatnonzero((leads > 0).all(axis=0))

    def least_pool(self, own: int, sigmas: float = 0) -> int | None:
        pools = self.best_pools(own, sigmas)
        return int(pools[0]) if len(pools) else None

    def too_large(self, own: int) -> tuple[int | None, ...]:
        """Give the least pool above all those at which `own` is best, and its interval."""
        runs = (self.best_pools(own, sigmas) for sigmas in (0, -stats.Z, stats.Z))
        ends = (int(pools.max(initial=-1)) + 1 for pools in runs)
        return tuple(end if end <= MAX_POOL else None for end in ends)

    def interval(self, own: int) -> tuple[int | None, ...]:
        """Give the least pool, and the ends of its 95% interval, by Fieller's method."""
        return tuple(self.least_pool(own, sigmas) for sigmas in (0, stats.Z, -stats.Z))

    def contenders(self, own: int) -> list[int]:
        """List the places of `own`, and of each rival that may be the last for it to overtake."""
        ends = [self.least_pool(own, sigmas) for sigmas in (_SIGMAS_TO_DROP, 0, -_SIGMAS_TO_DROP)]
        ends += [*self.best_pools(own)[-1:]]
        pools, kept = np.array([MAX_POOL if end is None else end for end in ends]), {own}
        behind = self.leads(own, pools)
        behind[own] = np.inf
        for at, best in enumerate(behind.argmin(axis=0)):
            kept |= {*np.flatnonzero(self.leads(best, pools[[at]], -_SIGMAS_TO_DROP) <= 0).tolist()}
        return sorted(kept)


def pool_needed(advisor: Advisor, verdict: Verdict) -> PoolNeeded | None:
    """Find the pool for the verdict's position, unless no bid that would take it is legal."""
    options, rules = [each for each in verdict.values if not each.replies], advisor.setup.rules
    is_blind = len(options) < len(verdict.values)
    takers = (each for each in options if rules.takes_pool(each.calls[-1]))
    if (nap := next(takers, None)) is None:
        return None
    if verdict.judge.is_exact and not any(advisor.heeds_pool):
        lines = _counted(verdict)
    else:
        options, lines = _sampled(advisor, verdict, options, nap)
    own, slopes = options.index(nap), lines.means[len(options) :]
    chips, low, high = lines.interval(own)
    is_to_block = bool(chips and slopes[own] < -np.delete(slopes, own).max())
    call = rules.calls[nap.calls[-1]]
    return PoolNeeded(call, chips, low, high, is_to_block, is_blind, lines.too_large(own))


def _counted(verdict: Verdict) -> _Lines:
    """Find each line exactly, from the verdict's own pool and one that is far from it."""
    trial = verdict.judge.trial
    carry = trial.table.played_for
    far = carry._replace(pool=MAX_POOL // 2 if carry.pool < MAX_POOL // 4 else 0)
    judge = replace(verdict.judge, trial=replace(trial, table=replace(trial.table, carry=far)))
    here, there = (
        np.array([value.chips.value for value in values.values()])
        for values in (verdict.values, judge.score(list(verdict.values)))
    )
    slopes = (there - here) / (far.pool - carry.pool)
    return _Lines(np.append(here - carry.pool * slopes, slopes), np.zeros((2 * len(here),) * 2))


def _sampled(
    advisor: Advisor, verdict: Verdict, options: list[Option], nap: Option
) -> tuple[list[Option], _Lines]:
    """Sample the lines until the pool that `nap` needs is known well, and say whose they are.

    The deals don't depend on the pool that was asked about, so neither does the answer.
    """
    setup = advisor.setup
    most = advisor.effort.deals or min(verdict.judge.affordable, _MOST_DEALS)
    pilot = min(_PILOT_DEALS, most)

    @cache
    def trial_for(pool: int) -> Trial:
        own = verdict.judge.trial.sampler.clues[verdict.deal.to_move]
        judge, _ = replace(advisor, pool=pool).judge(verdict.deal, verdict.suits, len(options), own)
        return judge.trial

    def played_on(total: Total, deals: int, pool: int, block: int) -> tuple[Total, _Lines]:
        trial = trial_for(pool if any(advisor.heeds_pool) else 0)
        job = partial(trial.with_any_pool, options, block)
        total = setup.runner.total(job, deals, total, label=_LABEL, largest=LARGEST_BATCH)
        setup.runner.raise_if_stopped()
        return total, _lines_of(total, options.index(nap), setup.players)

    def pointed_to(lines: _Lines) -> int:
        pool = lines.least_pool(options.index(nap))
        return MAX_POOL if pool is None else pool

    _, lines = played_on(EMPTY_TOTAL, pilot, 0, Block.CHOOSING_LEADS)
    pool = pointed_to(lines)
    if any(advisor.heeds_pool):  # their answer to a pool overshoots, so go halfway back
        _, lines = played_on(EMPTY_TOTAL, pilot, pool, Block.CHOOSING_LEADS)
        pool = math.isqrt(pool * pointed_to(lines))
    if not advisor.effort.deals:
        options = [options[at] for at in lines.contenders(options.index(nap))]

    total, deals, own = EMPTY_TOTAL, pilot, options.index(nap)
    while True:
        total, lines = played_on(total, deals, pool, Block.SCORING)
        chips, low, high = (MAX_POOL if end is None else end for end in lines.interval(own))
        wanted, margin = max(_RELATIVE_PRECISION * chips, 1), (high - low) / 2
        if deals >= most or (margin <= wanted and not advisor.effort.deals):
            return options, lines
        pool = pool if low <= pool <= high else chips  # a new reading of the calls is slow
        deals = min(2 * deals, most)


def _lines_of(total: Total, own: int, players: int) -> _Lines:
    means = total.sums["sums"].astype(float) / total.deals
    scatter = total.sums["products"].astype(float) / total.deals - np.outer(means, means)
    # As in any mean, an outcome that hasn't turned up may yet: here, that the bid is made.
    slope = len(means) // 2 + own
    scatter[slope, slope] += (stats.Z * (players - 1)) ** 2 / total.deals
    return _Lines(means / players, scatter / players**2 / total.deals)
