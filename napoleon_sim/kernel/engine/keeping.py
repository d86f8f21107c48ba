"""For the jobs that want something of every deal, where the others want sums."""

from collections.abc import Sequence

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.play import play_deals
from napoleon_sim.kernel.engine.scripts import Deals, Script
from napoleon_sim.kernel.simd import Buffer, counting, routine
from napoleon_sim.kernel.table import Table


def kept_fields(table: Table, deals: Deals, scripts: Sequence[Script], **rows: int) -> list[Array]:
    """Play the deals, and give the first so many rows of each of these fields of `Lanes`.

    Each array has shape (scripts, rows, deals). A field with two axes has its rows end to end.
    With several `rounds`, the deals from one number are together.
    """
    kept = [
        np.empty(
            (len(scripts), count, deals.rounds, len(deals.numbers)), getattr(Lanes, name).dtype
        )
        for name, count in rows.items()
    ]
    play_deals(table, deals, scripts, _keep, *kept, names=tuple(rows))
    played = deals.rounds * len(deals.numbers)
    return [own.swapaxes(2, 3).reshape(*own.shape[:2], played) for own in kept]


@routine
def _keep(lanes: Lanes, *kept: Buffer, names: tuple[str, ...]) -> None:
    for name, out in zip(names, kept, strict=True):
        for row in counting(out.shape[1]):
            for deals in lanes.vectors():
                out[lanes.script, row, lanes.round, deals.span] = deals.rows_of(name)[row]
