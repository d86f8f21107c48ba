"""The one loop that takes deals through every stage."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from napoleon_sim.kernel.engine.auction import auction_stage
from napoleon_sim.kernel.engine.dealing import dealing_stages
from napoleon_sim.kernel.engine.exchange import exchange_stages
from napoleon_sim.kernel.engine.gathering import gather
from napoleon_sim.kernel.engine.lanes import Lanes, new_lanes
from napoleon_sim.kernel.engine.scripts import Deals, Script
from napoleon_sim.kernel.engine.seats import illegal_card
from napoleon_sim.kernel.engine.settle import carrying_stages, settling_stages
from napoleon_sim.kernel.engine.tricks import tricks_stage
from napoleon_sim.kernel.simd import (
    LANES,
    Buffer,
    Callees,
    Stopped,
    Vector,
    counting,
    routine,
    smallest,
    when,
)
from napoleon_sim.kernel.table import Table


def play_deals(
    table: Table,
    deals: Deals,
    scripts: Sequence[Script],
    add_up: routine,
    *sums: Any,
    **constants: Hashable,
) -> None:
    """Play each deal by each script, and call `add_up(lanes, *sums, **constants)` on the results.

    With no deals it only compiles. A player that has no legal card raises `IllegalCard`.
    """
    lanes, numbers = new_lanes(table), deals.numbers
    dealing = [*dealing_stages(lanes, table, deals), *carrying_stages(lanes, table, deals)]
    playing = [
        auction_stage(lanes, table, deals, scripts),
        *exchange_stages(lanes, table, deals, scripts),
        tricks_stage(lanes, table, deals, scripts),
        *settling_stages(lanes, table, deals),
        add_up.bind(lanes, *sums, **constants),
    ]
    if deals.packs is not None:
        playing.append(gather.bind(lanes, deals.packs))
    if isinstance(numbers, range):
        numbering = np.zeros(0, np.int64), numbers.start, numbers.step
    else:
        numbering = np.ascontiguousarray(numbers, np.int64), 0, 0
    shifts = np.array([script.shift for script in scripts], np.int64)
    turns = (len(scripts), 1) if deals.is_evening else (1, len(scripts))
    try:
        _run.bind(
            lanes, len(numbers), *numbering, deals.rounds, *turns, shifts, dealing, playing
        ).run()
    except Stopped:
        raise illegal_card(lanes, table, scripts) from None


@routine
def _run(
    lanes: Lanes,
    count: Vector,
    listed: Buffer,
    start: Vector,
    step: Vector,
    rounds: Vector,
    turns: Vector,
    a_round: Vector,
    shifts: Buffer,
    dealing: Callees,
    playing: Callees,
) -> None:
    """The deals' numbers are `listed`, or failing that they go from `start` by `step`.

    So many scripts are played `a_round`, or the rounds take `turns` with one each.
    """
    for block in counting((count + LANES - 1) // LANES):
        lanes.first, lanes.active = block * LANES, smallest(count - block * LANES, LANES)
        for round_ in counting(rounds):
            lanes.round = round_
            for deals in lanes.vectors():
                deals.number = start + round_ + step * deals.span.indexes
                with when(listed.shape[0] != 0):
                    deals.number = listed[deals.span] + round_
            for stage in counting(dealing.count):
                dealing[stage]()
            for own in counting(a_round):
                script = own + round_ % turns
                lanes.script, lanes.shift = script, shifts[script]
                for stage in counting(playing.count):
                    playing[stage]()
