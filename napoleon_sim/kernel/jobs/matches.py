"""The job behind `match`: a whole evening in each lane."""

from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel.bidders import Bidding
from napoleon_sim.kernel.core.auction import auction
from napoleon_sim.kernel.core.deal import deal
from napoleon_sim.kernel.core.jit import kernel
from napoleon_sim.kernel.core.lanes import LANES, Array, Lanes, number_lanes, seat_entrant
from napoleon_sim.kernel.core.settle import settle
from napoleon_sim.kernel.core.tricks import play
from napoleon_sim.kernel.jobs.moments import Sums, moments
from napoleon_sim.kernel.table import NO_CALLS, Table

WHOLE_WIN = 60
"""Any number of tied entrants can share it exactly."""


class Evenings(NamedTuple):
    """Chips won since the start, by entrant and match."""

    now: Array
    least: Array
    marks: Array
    """The rounds after which `history` is kept."""
    history: Array


def match_sums(
    table: Table, rounds: int, chips: int, marks: Array, followed: int, first: int, count: int
) -> Sums:
    """The moments of each entrant's gain, its `wins`, and how often it was `broke`.

    In round r of match m, seat s holds entrant (s + r + m) mod players. The history of the first
    `followed` matches is kept.
    """
    shape, marks = (table.players, count), marks if first < followed else marks[:0]
    now, least = np.zeros(shape, np.int32), np.zeros(shape, np.int32)
    played = Evenings(now, least, marks, np.zeros((len(marks), *shape), np.int32))
    with table.lanes() as lanes:
        _play(lanes, table.bidding, NO_CALLS, table.roster, rounds, first, played)
    is_top = played.now == played.now.max(axis=0)
    shares = WHOLE_WIN // is_top.sum(axis=0, dtype=np.uint8).clip(min=1)
    wins, broke = (is_top * shares).sum(axis=1), (played.least <= -chips).sum(axis=1)
    sums = moments(played.now) | {"wins": wins, "broke": broke}
    if len(marks):
        columns = np.argsort(np.arange(count) % table.players, kind="stable")
        sums["keep"] = played.history[:, :, first + columns < followed]
    return sums


@kernel
def _play(
    lanes: Lanes,
    bidding: Bidding,
    given: Array,
    roster: Array,
    rounds: int,
    first: int,
    out: Evenings,
) -> None:
    """Matches with the same first dealer share the lanes, and lie side by side in `out`."""
    players, count, column = lanes.players, out.now.shape[1], 0
    for match in range(first, first + min(players, count)):
        alike = len(range(match, first + count, players))
        for done in range(0, alike, LANES):
            mark = 0
            for round_ in range(rounds):
                number = (match + done * players) * rounds + round_
                number_lanes(lanes, number, alike - done, players * rounds)
                for seat in range(players):
                    seat_entrant(lanes, seat, roster[(seat + round_ + match) % players])
                deal(lanes)
                auction(lanes, bidding, given)
                play(lanes)
                settle(lanes)
                is_marked = mark < len(out.marks) and out.marks[mark] == round_ + 1
                for seat in range(players):
                    entrant, won = (seat + round_ + match) % players, lanes.chips[seat]
                    now, least = out.now[entrant, column:], out.least[entrant, column:]
                    for lane in range(lanes.active):
                        now[lane] += won[lane]
                        least[lane] = min(least[lane], now[lane])
                    for lane in range(lanes.active if is_marked else 0):
                        out.history[mark, entrant, column + lane] = now[lane]
                mark += is_marked
            column += lanes.active
