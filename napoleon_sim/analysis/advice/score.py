"""Playing to the score: what the rest of a match may bring.

Each result of this deal is worth the chance of then winning the match, a tie sharing the win. The
interval includes the error of the simulated later rounds, and a precision counts a match as 20
chips. The score overrules chips only where another choice adds at least one point to that chance,
and fresh deals bear it out. Of the choices within a point of the best for the match, the best for
chips is advised. Each bid's lead is chosen for chips. A pool counts if it is taken in this deal,
and later rounds start from an empty one.
"""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.judges import DEFAULT_PRECISION
from napoleon_sim.kernel.jobs.evenings import batch_sizes
from napoleon_sim.kernel.jobs.standings import Standing, later_rounds
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.score import Score

USEFUL_GAIN = 0.01
"""The score overrules chips only for at least this much more chance of winning the match."""
_LATER_DEALS = 2_000_000
"""The deals of the later rounds that are played out, at the default precision."""
_MOST_MATCHES = 200_000
_FEWEST_MATCHES = 4_000


def matches_for(score: Score, precision: float | None) -> int:
    """Say how many ways for the later rounds to go are played: fewer for a rough answer."""
    if not score.rounds_left:
        return 1
    share = min(DEFAULT_PRECISION / (precision or DEFAULT_PRECISION), 1) ** 2
    matches = int(min(_LATER_DEALS // score.rounds_left, _MOST_MATCHES) * share)
    return max(matches, _FEWEST_MATCHES)


def widened(score: Score, chance: Estimate, matches: int) -> Estimate:
    """Add to a chance of winning the error of having played only so many `matches`."""
    value, low, high = chance
    if score.rounds_left:
        later = stats.rate(value * matches, matches)
        low = value - math.hypot(value - low, value - later.low)
        high = value + math.hypot(high - value, later.high - value)
    return Estimate(value, max(low, 0.0), min(high, 1.0))


def standing_of(
    setup: Setup, score: Score, seated: Sequence[Entrant], seat: int, matches: int
) -> Standing:
    """Simulate the later rounds `matches` times, to value this deal's chips for `seat`.

    In the later rounds everyone, this seat too, plays for chips.
    """
    finals = np.array(score.chips, np.int64)[:, None]
    if score.rounds_left:
        table = setup.table(seated)
        job = partial(later_rounds, table, score.rounds_left, Block.LATER_ROUNDS)
        sizes = batch_sizes(table, score.rounds_left)
        total = setup.runner.total(job, matches, label="Playing on", **sizes)
        setup.runner.raise_if_stopped()
        finals = finals + np.concatenate(total.kept, axis=1)
    return Standing(seat, finals)
