"""Which parameters suit this bidder or card player best?"""

import itertools
from collections.abc import Callable
from typing import Any

import pandas as pd

from napoleon_sim.analysis.compare import compare_entrants
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.kernel.table import Entrant

_USUAL_DEALS = 100_000


@figures
class Sweep(Sampled):
    strategy: str
    field: str
    points: pd.DataFrame
    best: dict[str, Any]
    chips_per_deal: float
    """The best point's result on fresh deals, as its first is flattered by having been picked."""
    low: float
    high: float


def sweep_grid(
    setup: Setup,
    entrant_at: Callable[[dict[str, Any]], Entrant],
    grid: dict[str, list[Any]],
    field: Entrant,
    deals: int | None,
) -> Sweep:
    """Score the entrant that `entrant_at` makes of each point of the grid."""
    points = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    first = entrant_at(points[0])
    deals = deals or setup.table([field, first]).usual(_USUAL_DEALS)

    def scored(point: dict[str, Any], block: Block = Block.SCORING) -> dict[str, Any]:
        lone = [first if point is points[0] else entrant_at(point)]
        pairs = compare_entrants(setup, lone, deals, field=field, block=block).pairs
        return dict(pairs[["chips_per_deal", "low", "high"]].to_dict("records")[0])

    results = setup.runner.each(scored, points, len(points), "Sweeping")
    best = max(range(len(results)), key=lambda at: results[at]["chips_per_deal"])
    confirmed = results[best]
    with setup.runner.interruptible():
        confirmed = scored(points[best], Block.CONFIRMING)
    return Sweep(
        strategy=first.name,
        field=field.name,
        points=pd.DataFrame(point | result for point, result in zip(points, results, strict=False)),
        best=points[best],
        **confirmed,
        **setup.result_fields(deals),
    )
