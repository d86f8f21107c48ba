"""Jobs that play whole deals at one table, and count them or sort them by hand."""

from collections.abc import Sequence

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.engine import Deals, Lanes, Script, kept_fields, play_deals
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.simd import Buffer, counting, routine, when, where
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import of_seat
from napoleon_sim.rules.cards import TRICK_COUNTS
from napoleon_sim.rules.contracts import MOST_CALLS, Call


def tally(table: Table, first: int, count: int) -> Sums:
    """Sum the worths as `chips`, and their `squares`, with shape (seats,), and count the bids.

    Each seat's `peeps` are counted too.

    Those that were `declared` and those that were `settled` have shape (seats, calls, tricks).
    """
    declared, settled = np.zeros((2, table.players, MOST_CALLS, TRICK_COUNTS), np.int64)
    chips, squares, peeps = np.zeros((3, table.players), np.int64)
    play_deals(
        table,
        Deals.numbered(first, count),
        [Script()],
        _add,
        declared,
        settled,
        chips,
        squares,
        peeps,
    )
    return {
        "declared": declared,
        "settled": settled if table.rules.every_bidder else declared,
        "chips": chips,
        "squares": squares,
        "peeps": peeps,
    }


@routine
def _add(
    lanes: Lanes, declared: Buffer, settled: Buffer, chips: Buffer, squares: Buffer, peeps: Buffer
) -> None:
    for deals in lanes.vectors():
        is_dealt, tricks = deals.span.is_filled, of_seat(deals, deals.tricks, deals.declarer)
        declared.add_at((deals.declarer, deals.contract, tricks), is_dealt)
        for seat in counting(lanes.everyone):
            with when(lanes.every_bidder):
                settled.add_at((seat, deals.calls[seat], deals.tricks[seat]), is_dealt)
            peeps[seat] += (is_dealt & (deals.peeps >> seat & 1 != 0)).lane_bits().count_bits()
            won = where(is_dealt, deals.worth(seat))
            chips[seat] += won.sum().signed(64)
            squares[seat] += (won.signed(64) * won.signed(64)).sum()


def first_seat_tricks(
    table: Table, calls: Sequence[Call], offset: int, first: int, count: int
) -> Array:
    """Give seat 1's class of hand and its tricks as one number, when any hands make these calls.

    The result has shape (deals,).
    """
    deals = Deals.numbered(offset + first, count)
    keys, tricks = kept_fields(table, deals, [Script(calls)], keys=1, tricks=1)
    return np.asarray(
        classes_of(table.rules.pack).of_key.take(keys[0, 0]) * TRICK_COUNTS + tricks[0, 0]
    )
