"""A table of named opponents, who sit in order from your left wherever the deal puts you."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.compare import one_swing
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.errors import NapError, option
from napoleon_sim.kernel.jobs.duels import visits
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.strategies import Strategy


class AtTable(NamedTuple):
    """The chips a deal that a bidder wins against some opponents."""

    opponents: list[str]
    wins: stats.Estimate
    gain: stats.Estimate
    """How many more those are than sound bidding wins there."""


def opponents_for(setup: Setup, strategies: Sequence[Strategy]) -> list[Entrant]:
    """Load an opponent for each other seat. One strategy stands for them all."""
    if not strategies:
        return []
    if len(strategies) not in (1, setup.players - 1):
        raise NapError(
            f"{len(strategies)} opponents and you don't make a table of {setup.players}: "
            f"leave out {option('players')}, or name one for each other seat."
        )
    return entrants_for(setup, strategies) * ((setup.players - 1) // len(strategies))


def results_against(
    setup: Setup, visitors: Sequence[Entrant], opponents: Sequence[Entrant], deals: int
) -> stats.Moments:
    """Measure each visitor's chips a deal against the opponents, in all seats of the same deals.

    After those come the opponents' own, against the first visitor.
    """
    job = partial(visits, setup.table([*visitors, *opponents]), len(visitors), Block.CONFIRMING)
    total, parts = setup.runner.total(job, deals, largest=1 << 14), setup.parts_a_chip
    bound = setup.most_chips * setup.players * parts
    return stats.Moments(total, bound, one_swing(setup) * parts, 1 / setup.players / parts)
