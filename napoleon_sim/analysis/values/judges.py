"""Putting a value on options: by trying every deal that fits, or by sampling until it is clear."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate, Moments
from napoleon_sim.errors import NapError
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.standings import WHOLE_CHANCE
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.runner import NOTHING, Total

DEFAULT_PRECISION = 0.05
CHIPS_A_MATCH = 20
"""Winning a match counts as this many chips, so that one precision serves for both."""
_FIRST_LOOK, _FIRST_HEAT = 4096, 2048
_GLANCE, _COSTING = 4 * _FIRST_LOOK, 2 * _FIRST_LOOK
"""The most deals for a side remark, and for what a choice costs."""
_LONGEST_RACE, _FIRST_HEAT_SHARE = 4, 8
"""With `deals` asked for, leads race on at most this many times those, from one in this many."""
_NEGLIGIBLE, _WORTH_RACING = 1 / 8, 1 / 2
"""Shares of a call's margin: a lead so near the best is as good; one so far ahead would matter."""
_STILL_POSSIBLE = 2.5
"""In standard errors, the most that a rival lead may yet gain."""
_BEATEN = 2.0
"""An option is dropped when it trails by this many times the gap's margin: about 4 sigma."""
_QUICK = 150_000_000
"""Playouts, at `greedy`'s cost, that are worth spending unasked on an exact answer."""
_FEW_LAYOUTS, _MOST_LAYOUTS = 15_000, 500_000
"""In play: so few that counting is as quick as sampling, and the most that are counted unasked."""
_LARGEST = 1 << 15


class Effort(NamedTuple):
    """How hard to work. With nothing set, the answer is exact if that is quick."""

    deals: int | None = None
    precision: float | None = None
    exact: bool = False

    def check(self, players: int) -> None:
        if self.exact and players != 2:
            raise NapError(f"--exact needs two players, not {players}: leave it out to sample.")


class Value(NamedTuple):
    chips: Estimate
    cost: Estimate
    """What it gives up against the best option, on the same deals."""
    outcomes: Array
    """Weights by whether the seat declared, and by the tricks that it took."""
    deals: int


@dataclass
class Counting:
    """The exact judge, for where the deals that fit are few enough to play them all."""

    setup: Setup
    trial: Trial
    is_exact = True
    _known: dict[Option, tuple[float, Array]] = field(default_factory=dict, init=False)

    def best_of_each(self, families: Sequence[Sequence[Option]]) -> list[Option]:
        values = self.score([option for family in families for option in family])
        return [max(family, key=lambda option: values[option].chips.value) for family in families]

    def score(self, options: Sequence[Option], glance: bool = False) -> dict[Option, Value]:
        hands = len(self.trial.sampler.layouts[1])
        if new := [option for option in options if option not in self._known]:
            job = partial(self.trial.enumerated, new)
            total = self.setup.runner.total(job, hands, label="Counting", smallest=2 * _LARGEST)
            self.setup.runner.insist()  # some of the hands, in order, are no fair sample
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
        values = self.score([chosen, *others])
        return [values[other].cost.scaled(1, -values[chosen].cost.value) for other in others]


@dataclass
class Sampling:
    """The judge that samples, and spends little on options that are clearly beaten."""

    setup: Setup
    trial: Trial
    effort: Effort
    affordable: int
    is_exact = False

    @property
    def precision(self) -> float:
        return self.effort.precision or DEFAULT_PRECISION

    def best_of_each(self, families: Sequence[Sequence[Option]]) -> list[Option]:
        """Race each family until no rival can be better than its leader by enough to matter.

        Among near equals, the first in the family leads.
        """
        racing = {index: list(family) for index, family in enumerate(families)}
        chosen = {index: family[0] for index, family in racing.items()}
        deals, total = self.effort.deals, NOTHING
        most = _LONGEST_RACE * deals if deals else self.affordable
        stop = max(min(_FIRST_HEAT, most), deals // _FIRST_HEAT_SHARE) if deals else _FIRST_HEAT
        while any(len(family) > 1 for family in racing.values()):
            live = [option for family in racing.values() for option in family]
            total = self._extend(live, Block.CHOOSING_LEADS, stop, total, "Choosing leads")
            self.setup.runner.insist()
            moments = self._moments(total)
            top = max(range(len(live)), key=lambda at: moments.mean(at).value)
            for index, family in list(racing.items()):
                places = [live.index(option) for option in family]
                leader, rivals = self._heat(moments, places, top)
                chosen[index] = live[leader]
                racing[index] = [live[at] for at in places if at == leader or at in rivals]
                if stop >= most or (not rivals and leader != top):
                    del racing[index]
            kept = [live.index(option) for family in racing.values() for option in family]
            total, stop = stats.keeping(total, kept), min(most, 2 * stop)
        return list(chosen.values())

    def _heat(self, moments: Moments, leads: list[int], top: int) -> tuple[int, list[int]]:
        """A family's leader, and those that might yet beat it by half the margin it will get."""
        best = max(leads, key=lambda at: moments.mean(at).value)
        deals = self.effort.deals or (_FIRST_LOOK if _is_beaten(moments, best, top) else 0)
        margin = self.precision
        if deals:
            own = stats.Z * moments.error(best) * math.sqrt(moments.samples / deals)
            margin = own if self.effort.deals else max(own, margin)

        leader = next(at for at in leads if moments.gap(best, at).value <= margin * _NEGLIGIBLE)
        rivals = [
            at
            for at in leads
            if moments.gap(leader, at).value + margin * _WORTH_RACING
            < _STILL_POSSIBLE * moments.gap_error(leader, at)
        ]
        return leader, rivals

    def score(self, options: Sequence[Option], glance: bool = False) -> dict[Option, Value]:
        """Value options on the same deals. A `glance` is a short look, for a side remark."""
        live, total, deals = list(options), NOTHING, self.effort.deals
        most = deals or max(self.affordable, _FIRST_LOOK)
        if glance:
            most = min(most, _GLANCE)
        stop = most if deals else _FIRST_LOOK
        last: dict[Option, tuple[Total, list[Option]]] = {}
        while True:
            total = self._extend(live, Block.SCORING, stop, total, "Playing")
            last |= dict.fromkeys(live, (total, live))
            moments = self._moments(total)
            order = sorted(range(len(live)), key=lambda at: -moments.mean(at).value)
            # The runner-up stays in, since the answer is explained against it.
            safe = order[: 1 if glance else 2]
            safe += [at for at in order if moments.gap(safe[-1], at).value == 0]
            kept = sorted(at for at in order if at in safe or not _is_beaten(moments, at, order[0]))
            margin = max(moments.mean(at).margin for at in kept)
            is_clear = margin <= self.precision or (glance and len(kept) == 1)
            if is_clear or stop >= most or self.setup.runner.interrupted:
                return {
                    option: self._value(option, live[order[0]], *last[option]) for option in options
                }
            live, total = [live[at] for at in kept], stats.keeping(total, kept)
            stop = min(most, stats.deals_for(self.precision, margin, stop))

    def costs(self, chosen: Option, others: Sequence[Option], sample: int = 0) -> list[Estimate]:
        """What each of `others` gives up against `chosen`, on a few deals that didn't pick it.

        Each `sample` has deals of its own, so that their errors are independent.
        """
        deals = min(self.effort.deals or self.affordable, _COSTING)
        total = self._extend(
            [chosen, *others], Block.COSTING + sample * _COSTING, deals, NOTHING, "Playing"
        )
        moments = self._moments(total)
        return [moments.gap(0, other + 1) for other in range(len(others))]

    def gave_up(self, deals: int) -> bool:
        """Whether a run of this length ended short of the precision."""
        return not self.effort.deals and deals >= self.affordable

    def _value(self, option: Option, best: Option, total: Total, live: list[Option]) -> Value:
        moments, at = self._moments(total), live.index(option)
        cost = moments.gap(live.index(best), at)
        return Value(moments.mean(at), cost, total.sums["outcomes"][at], total.deals)

    def _moments(self, total: Total) -> Moments:
        bound = WHOLE_CHANCE if self.trial.standing else self.setup.most_chips
        return Moments(total, bound, unit=_unit_of(self.trial))

    def _extend(
        self, live: list[Option], offset: int, stop: int, total: Total, label: str
    ) -> Total:
        job = partial(self.trial.sampled, live, offset)
        return self.setup.runner.total(job, stop, total, label=label, largest=_LARGEST)


def _unit_of(trial: Trial) -> float:
    return CHIPS_A_MATCH / WHOLE_CHANCE if trial.standing else 1


def _is_beaten(moments: Moments, at: int, top: int) -> bool:
    gap = moments.gap(top, at)
    return gap.value > _BEATEN * (gap.value - gap.low)


Judge = Counting | Sampling


def judge_for(setup: Setup, trial: Trial, effort: Effort, options: int, affordable: int) -> Judge:
    """The judge that `effort` asks for, given how many options there are to try."""
    if is_counted(trial, effort, options):
        return Counting(setup, trial)
    finer = (DEFAULT_PRECISION / (effort.precision or DEFAULT_PRECISION)) ** 2
    return Sampling(setup, trial, effort, int(affordable * max(finer, 1)))


def is_counted(trial: Trial, effort: Effort, options: int) -> bool:
    players = [each.player for each in trial.table.entrants]
    is_certain = not any(player.is_random for player in players)
    if effort.exact and not is_certain:
        raise NapError("--exact needs players that use no random numbers: leave it out to sample.")
    if not is_certain or effort.deals:
        return False
    layouts = trial.sampler.most_layouts
    if effort.precision:
        return trial.sampler.evidence is not None and layouts <= _FEW_LAYOUTS
    is_quick = layouts * options * max(player.cost for player in players) <= _QUICK
    return effort.exact or (is_quick and (len(players) == 2 or layouts <= _MOST_LAYOUTS))
