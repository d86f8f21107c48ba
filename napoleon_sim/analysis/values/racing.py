"""Sampling until the choice is clear: play some deals, look, drop what is beaten, and go on."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.runner import EMPTY_TOTAL, Runner, Total
from napoleon_sim.runner.pools import Job

Choice = TypeVar("Choice")


class NextHeat(NamedTuple):
    """How a race goes on.

    A *heat* is the deals that are played between two looks at the figures.
    """

    deals: int
    """How many deals the race will have played in all when it is next looked at."""
    kept: Sequence[int] | None = None
    """The places of the choices that go on, unless all of them do."""


def race(
    runner: Runner,
    job_for: Callable[[list[Choice]], Job[Sums]],
    choices: Sequence[Choice],
    next_heat: Callable[[list[Choice], Total], NextHeat | None],
    first: int,
    most: int,
    **batching: Any,
) -> Total:
    """Play the choices on the same deals, in heats, until `next_heat` gives `None`.

    The first heat has `first` deals, and the race ends at `most` or at Ctrl-C. `next_heat` sees
    each heat's figures and nothing else, so the threads can't change where a race ends.
    """
    live, total, deals = list(choices), EMPTY_TOTAL, first
    while True:
        total = runner.total(job_for(live), deals, total, **batching)
        heat = next_heat(live, total)
        if heat is None or deals >= most or runner.interrupted:
            return total
        if heat.kept is not None:
            live, total = [live[at] for at in heat.kept], _keeping(total, heat.kept)
        deals = min(heat.deals, most)


def deals_for(precision: float, margin: float, deals: int) -> int:
    """Say where to look next, on the way from the `margin` that `deals` gave to `precision`."""
    needed = deals * (margin / precision) ** 2 * 1.05
    return int(min(max(needed, deals * 1.2), deals * 8))


def _keeping(total: Total, kept: Sequence[int]) -> Total:
    """Cut a total of moments down to some of its choices."""
    rows: Any = list(kept)
    sums = {key: values[rows] for key, values in total.sums.items()}
    return Total(total.deals, sums | {"products": sums["products"][:, rows]})
