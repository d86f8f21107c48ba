"""Which parameters suit this bidder best?"""

import itertools
from functools import partial
from typing import Any

import pandas as pd

from napoleon_sim.analysis.compare import compare_entrants
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.strategies import Strategy, load_bidder, load_player
from napoleon_sim.strategies.bidders.tabulate import Bidder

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
    strategy: Strategy,
    bidder: Bidder,
    grid: dict[str, list[Any]],
    field: Entrant,
    deals: int | None,
) -> Sweep:
    points = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]

    player = load_player(strategy.player)
    deals = deals or setup.table([field, field._replace(player=player)]).usual(_USUAL_DEALS)

    def scored(point: dict[str, Any], block: Block = Block.SCORING) -> dict[str, Any]:
        bids = load_bidder(partial(bidder, **point), setup.rules, setup.players)
        lone = [Entrant(str(strategy), bids, player)]
        pairs = compare_entrants(setup, lone, deals, field=field, block=block).pairs
        return dict(pairs[["chips_per_deal", "low", "high"]].to_dict("records")[0])

    results = setup.runner.each(scored, points, len(points), "Sweeping")
    best = max(range(len(results)), key=lambda at: results[at]["chips_per_deal"])
    confirmed = results[best]
    with setup.runner.interruptible():
        confirmed = scored(points[best], Block.CONFIRMING)
    return Sweep(
        strategy=str(strategy),
        field=field.name,
        points=pd.DataFrame(point | result for point, result in zip(points, results, strict=False)),
        best=points[best],
        **confirmed,
        **setup.result_fields(deals),
    )
