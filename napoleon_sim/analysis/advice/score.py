"""Playing to the score: what the rest of a match may bring."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.kernel.jobs.standings import Standing, later_rounds
from napoleon_sim.kernel.table import Entrant

MAX_ROUNDS_LEFT = 1000
_LATER_DEALS, _MOST_MATCHES, _FEWEST_MATCHES = 2_000_000, 200_000, 4_000


class Score(NamedTuple):
    chips: tuple[int, ...]
    """By seat, before this deal."""
    rounds_left: int

    @property
    def matches(self) -> int:
        """How many ways for the later rounds to go are played."""
        if not self.rounds_left:
            return 1
        return min(max(_LATER_DEALS // self.rounds_left, _FEWEST_MATCHES), _MOST_MATCHES)

    def widened(self, chance: Estimate) -> Estimate:
        """A chance of winning, with the error of having played only so many matches."""
        value, low, high = chance
        if self.rounds_left:
            later = stats.rate(value * self.matches, self.matches)
            low = value - math.hypot(value - low, value - later.low)
            high = value + math.hypot(high - value, later.high - value)
        return Estimate(value, max(low, 0.0), min(high, 1.0))


def standing_of(setup: Setup, score: Score, seated: Sequence[Entrant], seat: int) -> Standing:
    """In the later rounds everyone, this seat too, plays for chips."""
    finals = np.array(score.chips, np.int64)[:, None]
    if score.rounds_left:
        job = partial(later_rounds, setup.table(seated), score.rounds_left, Block.LATER_ROUNDS)
        # Each round has a fixed cost, which many matches must share.
        total = setup.runner.total(job, score.matches, label="Playing on", smallest=2000)
        setup.runner.insist()
        finals = finals + np.concatenate(total.kept, axis=1)
    return Standing(seat, finals)
