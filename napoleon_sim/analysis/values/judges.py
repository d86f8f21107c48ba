"""Putting a value on options: by trying every deal that fits, or by sampling until it is clear.

The best of several noisy options is flattered by being picked. So the leads of each call race on
deals of their own, and only the winner is scored, on fresh ones. After 4,096 deals, a call that
trails by about four standard errors is dropped. The rest, always with the runner-up, go on until
each is known to the precision. Two options are *close* when the interval of their difference
includes zero. Of cards that touch, counting those already gone, one is played and all get its
value.

With two players, and none that reads `view.random`, every opposing hand can be played, weighted by
its chance of each call. That is done when it is asked for, and unasked when it is quick.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate, Moments
from napoleon_sim.analysis.values.racing import NextHeat, deals_for, race
from napoleon_sim.errors import NapError, option
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.jobs.standings import WHOLE_CHANCE
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.rules.contracts import Contract
from napoleon_sim.rules.pool import Carry
from napoleon_sim.runner import Total
from napoleon_sim.runner.pools import Job
from napoleon_sim.strategies.bidders.declaring import times_made

DEFAULT_PRECISION = 0.05
"""The margin, in chips, to which the contenders are valued."""
CHIPS_A_MATCH = 20
"""Winning a match counts as this many chips, so that one precision serves for both."""
_FIRST_SCORING_DEALS = 4096
"""Every option gets this many deals before any is dropped."""
_FIRST_LEAD_DEALS = 2048
"""Every lead gets this many deals before any is dropped."""
_MOST_ROUGH_DEALS = 4 * _FIRST_SCORING_DEALS
"""A rough valuation, as for a side remark, uses at most this many deals."""
_MOST_COSTING_DEALS = 2 * _FIRST_SCORING_DEALS
"""What a choice costs is measured on at most this many deals."""
_LONGEST_RACE = 4
"""With `deals` asked for, leads race on at most this many times those."""
_FIRST_LEAD_SHARE = 8
"""With `deals` asked for, the leads' first heat has one in this many."""
_NEGLIGIBLE = 1 / 8
"""A lead within this share of its call's margin from the best lead is as good."""
_WORTH_RACING = 1 / 2
"""A rival lead would matter if it were ahead by this share of its call's margin."""
_MOST_ERRORS_TO_GAIN = 2.5
"""In standard errors, the most that a rival lead may yet gain."""
_MARGINS_TO_DROP = 2.0
"""An option is dropped when it trails by this many times the gap's margin: about 4 sigma."""
_MOST_EXACT_PLAYOUTS = 150_000_000
"""An exact answer is given unasked if it needs at most this many playouts, at `greedy`'s cost."""
_USUAL_PLAYOUTS = 2_000_000
"""The deals times the options, before they shrink to suit a player that runs in Python."""
_FEW_OPTIONS = 10
"""Fewer options than this get no more deals for that."""
_FEW_LAYOUTS = 15_000
"""In play, counting so few layouts is as quick as sampling."""
_MOST_LAYOUTS = 500_000
"""In play, the most layouts that are counted unasked."""
_MOST_LISTED = 3_000_000
"""The most layouts that are counted even when asked: more than one whole hand can have."""
_SPARE_SHARE = 6
"""Where deals that fit are slow to find, the reasons get one in so many of those affordable."""
_SMALLEST_BATCH = 512
"""Compiled players take no longer over so many deals than it takes to set a batch up."""
LARGEST_BATCH = 1 << 15


class Effort(NamedTuple):
    """How hard to work. With nothing set, the answer is exact if that is quick."""

    deals: int | None = None
    precision: float | None = None
    exact: bool = False
    is_usual: bool = False
    """Whether it is a default, which shrinks to suit a player that runs in Python."""

    def check(self, players: int) -> None:
        if self.exact and players != 2:
            raise NapError(
                f"{option('exact')} needs two players, not {players}: leave it out to sample."
            )


class Value(NamedTuple):
    """What one option is worth to the advised seat."""

    chips: Estimate
    """The chips that the seat expects from the deal."""
    cost: Estimate
    """What it gives up against the best option, on the same deals."""
    outcomes: Array
    """The weight of deals by whether the seat declared and by its tricks, shape (2, 6)."""
    deals: int

    def make_chance(
        self, bid: Contract, counts_overcalled: bool = False, is_exact: bool = False
    ) -> Estimate:
        """Say how often the seat makes `bid`: when it declares, or even when it is overcalled."""
        settled = self.outcomes.sum(axis=0) if counts_overcalled else self.outcomes[1]
        return stats.share(int(times_made(bid, settled)), settled.sum(), is_exact)


@dataclass
class ExactJudge:
    """Values options exactly, by playing every deal that fits what the seat knows."""

    setup: Setup
    trial: Trial
    affordable: int
    """How many deals that fit can be found in a second or so."""
    is_exact = True
    _known: dict[Option, tuple[float, Array]] = field(default_factory=dict, init=False)

    @property
    def spare_deals(self) -> int:
        """The most deals that may be drawn to explain the answer."""
        return self.affordable // _SPARE_SHARE

    def best_of_each(self, families: Sequence[Sequence[Option]]) -> list[Option]:
        """Pick the best option of each family, such as the best lead for each call."""
        values = self.score([option for family in families for option in family])
        return [max(family, key=lambda option: values[option].chips.value) for family in families]

    def score(self, options: Sequence[Option], is_rough: bool = False) -> dict[Option, Value]:
        """Value each option. `is_rough` changes nothing, as every deal is played."""
        hands = len(self.trial.sampler.layouts[1])
        if new := [option for option in options if option not in self._known]:
            job = partial(self.trial.sum_over_all, new)
            smallest = 1 if self.trial.table.is_slow else 2 * LARGEST_BATCH
            total = self.setup.runner.total(job, hands, label="Counting", smallest=smallest)
            self.setup.runner.raise_if_stopped()  # some of the hands, in order, are no fair sample
            sums = zip(new, total.sums["sums"], total.sums["outcomes"], strict=True)
            unit = _unit_of(self.trial)
            self._known |= {
                option: (unit * (chips / seen.sum()), seen) for option, chips, seen in sums
            }
        known = {option: self._known[option] for option in options}
        best = max(chips for chips, _ in known.values())
        return {
            option: Value(Estimate.exact(chips), Estimate.exact(best - chips), outcomes, hands)
            for option, (chips, outcomes) in known.items()
        }

    def gave_up(self, deals: int) -> bool:
        return False

    def costs(self, chosen: Option, others: Sequence[Option], sample: int = 0) -> list[Estimate]:
        """Give what each of `others` gives up against `chosen`."""
        values = self.score([chosen, *others])
        return [values[other].cost.scaled(1, -values[chosen].cost.value) for other in others]


@dataclass
class SamplingJudge:
    """Values options on sampled deals, and spends little on those that are clearly beaten."""

    setup: Setup
    trial: Trial
    effort: Effort
    affordable: int
    """How many deals may be sampled, unless a number was asked for."""
    first_heat: int = _FIRST_LEAD_DEALS
    """How many deals every option of a family gets before any is dropped."""
    is_exact = False

    @property
    def precision(self) -> float:
        """Give the margin to aim for. A pool raises the stakes, and the default with them."""
        pool, stakes = Carry() if self.trial.standing else self.trial.table.played_for
        growth = stakes + pool / max(1, *(bid.win for bid in self.setup.rules.ladder))
        return self.effort.precision or DEFAULT_PRECISION * growth

    @property
    def spare_deals(self) -> int:
        """The most deals that may be drawn to explain the answer."""
        return self.effort.deals or self.affordable // _SPARE_SHARE

    def best_of_each(self, families: Sequence[Sequence[Option]]) -> list[Option]:
        """Pick the best option of each family, such as the best lead for each call.

        A family is raced until no rival can be better than its leader by enough to matter. Among
        near equals, the first in the family leads.
        """
        racing = {index: list(family) for index, family in enumerate(families)}
        chosen = {index: family[0] for index, family in racing.items()}
        deals = self.effort.deals
        most = _LONGEST_RACE * deals if deals else self.affordable
        first = self.first_heat
        if deals:
            first = max(min(first, most), deals // _FIRST_LEAD_SHARE)

        def next_heat(live: list[Option], total: Total) -> NextHeat | None:
            self.setup.runner.raise_if_stopped()
            moments = self._moments(total)
            top = max(range(len(live)), key=lambda at: moments.mean(at).value)
            for index, family in list(racing.items()):
                places = [live.index(option) for option in family]
                leader, rivals = self._leader_and_rivals(moments, places, top)
                chosen[index] = live[leader]
                racing[index] = [live[at] for at in places if at == leader or at in rivals]
                if not rivals and leader != top:
                    del racing[index]
            if all(len(family) == 1 for family in racing.values()):
                return None
            kept = [live.index(option) for family in racing.values() for option in family]
            return NextHeat(2 * total.deals, kept)

        if any(len(family) > 1 for family in families):
            options = [option for family in families for option in family]
            self._race(options, Block.CHOOSING_LEADS, next_heat, first, most, "Choosing plays")
        return list(chosen.values())

    def _leader_and_rivals(
        self, moments: Moments, leads: list[int], top: int
    ) -> tuple[int, list[int]]:
        """Find a family's leader, and those that might yet beat it by half its final margin.

        `leads` are the family's places in `moments`, and `top` is the place of the best of all.
        """
        best = max(leads, key=lambda at: moments.mean(at).value)
        deals = self.effort.deals or (_FIRST_SCORING_DEALS if _is_beaten(moments, best, top) else 0)
        margin = self.precision
        if deals:
            own = stats.Z * moments.error(best) * math.sqrt(moments.samples / deals)
            margin = own if self.effort.deals else max(own, margin)

        leader = next(at for at in leads if moments.gap(best, at).value <= margin * _NEGLIGIBLE)
        rivals = [
            at
            for at in leads
            if moments.gap(leader, at).value + margin * _WORTH_RACING
            < _MOST_ERRORS_TO_GAIN * moments.gap_error(leader, at)
        ]
        return leader, rivals

    def score(self, options: Sequence[Option], is_rough: bool = False) -> dict[Option, Value]:
        """Value options on the same deals. If `is_rough`, stop as soon as the best is clear."""
        most = self.effort.deals or max(self.affordable, _FIRST_SCORING_DEALS)
        if is_rough:
            most = min(most, _MOST_ROUGH_DEALS)
        last_heats: dict[Option, tuple[Total, list[Option]]] = {}
        best = options[0]

        def next_heat(live: list[Option], total: Total) -> NextHeat | None:
            nonlocal best
            last_heats.update(dict.fromkeys(live, (total, live)))
            moments = self._moments(total)
            order = sorted(range(len(live)), key=lambda at: -moments.mean(at).value)
            best = live[order[0]]
            # The runner-up stays in, since the answer is explained against it.
            safe = order[: 1 if is_rough else 2]
            safe += [at for at in order if moments.gap(safe[-1], at).value == 0]
            kept = sorted(at for at in order if at in safe or not _is_beaten(moments, at, order[0]))
            timed = kept
            if self.trial.table.played_for.pool and not self.effort.precision:
                # A pool makes Nap slow to measure, so a beaten runner-up isn't waited for.
                timed = [at for at in kept if not _is_beaten(moments, at, order[0])]
            margin = max(moments.mean(at).margin for at in timed)
            if margin <= self.precision or (is_rough and len(kept) == 1):
                return None
            return NextHeat(deals_for(self.precision, margin, total.deals), kept)

        self._race(
            options,
            Block.SCORING,
            next_heat,
            most if self.effort.deals else _FIRST_SCORING_DEALS,
            most,
        )
        return {option: self._value(option, best, *last_heats[option]) for option in options}

    def costs(self, chosen: Option, others: Sequence[Option], sample: int = 0) -> list[Estimate]:
        """Measure what each of `others` gives up against `chosen`, on deals that didn't pick it.

        Each `sample` has deals of its own, so that their errors are independent.
        """
        deals = min(self.effort.deals or self.affordable, _MOST_COSTING_DEALS)
        offset = Block.COSTING + sample * _MOST_COSTING_DEALS
        total = self._race([chosen, *others], offset, lambda *_: None, deals, deals)
        moments = self._moments(total)
        return [moments.gap(0, other + 1) for other in range(len(others))]

    def gave_up(self, deals: int) -> bool:
        """Say whether a run of this length ended short of the precision."""
        return not self.effort.deals and deals >= self.affordable

    def _value(self, option: Option, best: Option, total: Total, live: list[Option]) -> Value:
        moments, at = self._moments(total), live.index(option)
        cost = moments.gap(live.index(best), at)
        return Value(moments.mean(at), cost, total.sums["outcomes"][at], total.deals)

    def _moments(self, total: Total) -> Moments:
        trial = self.trial
        return Moments(
            total, WHOLE_CHANCE if trial.standing else trial.table.most_worth, unit=_unit_of(trial)
        )

    def _race(
        self,
        options: Sequence[Option],
        offset: int,
        next_heat: Callable[[list[Option], Total], NextHeat | None],
        first: int,
        most: int,
        label: str = "Playing",
    ) -> Total:
        def job_for(live: list[Option]) -> Job[Sums]:
            return partial(self.trial.sum_over_samples, live, offset)

        smallest = 1 if self.trial.table.is_slow else _SMALLEST_BATCH
        batching = {"label": label, "smallest": smallest, "largest": LARGEST_BATCH}
        return race(self.setup.runner, job_for, options, next_heat, first, most, **batching)


def _unit_of(trial: Trial) -> float:
    """Give the chips for which one unit of the trial's integer sums stands."""
    return CHIPS_A_MATCH / WHOLE_CHANCE if trial.standing else 1 / trial.table.parts_a_chip


def _is_beaten(moments: Moments, at: int, top: int) -> bool:
    """Say whether the option in place `at` trails the one in place `top` beyond all doubt."""
    gap = moments.gap(top, at)
    return gap.value > _MARGINS_TO_DROP * (gap.value - gap.low)


Judge = ExactJudge | SamplingJudge


def judge_for(setup: Setup, trial: Trial, effort: Effort, options: int, affordable: int) -> Judge:
    """Pick the judge that `effort` asks for, given how many options there are to try."""
    if effort.is_usual and trial.table.slowdown > 1:
        affordable = trial.table.usual(_USUAL_PLAYOUTS // max(options, _FEW_OPTIONS))
        effort = Effort() if is_counted(trial, Effort(), options) else Effort(affordable)
    if is_counted(trial, effort, options):
        return ExactJudge(setup, trial, affordable)
    finer = (DEFAULT_PRECISION / (effort.precision or DEFAULT_PRECISION)) ** 2
    return SamplingJudge(setup, trial, effort, int(affordable * max(finer, 1)))


def is_counted(trial: Trial, effort: Effort, options: int) -> bool:
    """Say whether to play every deal that fits, and refuse `--exact` where that can't be done."""
    players = [each.player for each in trial.table.entrants]
    is_certain = not any(player.is_random for player in players)
    if effort.exact and not is_certain:
        raise NapError(
            f"{option('exact')} needs players that use no random numbers: leave it out to sample."
        )
    if effort.exact and trial.table.rules.peep and trial.sampler.evidence is None:
        raise NapError(f"{option('exact')} can't follow a peep: leave it out to sample.")
    if effort.exact and trial.table.model:
        raise NapError(f"{option('exact')} needs a shuffled pack: leave it out to sample.")
    if not is_certain or effort.deals or (trial.table.rules.peep and not trial.sampler.evidence):
        return False
    layouts = trial.sampler.most_layouts
    if layouts > _MOST_LISTED:
        if effort.exact:
            raise NapError(
                f"{option('exact')} can't play so many pairs of hands: leave it out to sample."
            )
        return False
    if effort.precision:
        return trial.sampler.evidence is not None and layouts <= _FEW_LAYOUTS
    if effort.exact:
        return True
    cost = max(player.cost for player in players) * trial.table.slowdown
    return layouts * options * cost <= _MOST_EXACT_PLAYOUTS and (
        len(players) == 2 or layouts <= _MOST_LAYOUTS
    )
