"""Jobs that play whole deals at one table: counted, or sorted by hand."""

import math
from collections.abc import Sequence

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.engine.auction import Auction, declarers
from napoleon_sim.kernel.engine.deal import Deals, chunks, dealt
from napoleon_sim.kernel.engine.play import play
from napoleon_sim.kernel.engine.settle import settle
from napoleon_sim.kernel.jobs.moments import Sums, added, sums_and_squares
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import TRICK_COUNTS
from napoleon_sim.rules.contracts import MOST_CALLS, Call


def tally(table: Table, first: int, count: int) -> Sums:
    """`chips` and their `squares` by seat; bids `declared` and `settled`, by seat, call, tricks."""
    return added(_tally(table, dealt(table, numbers)) for numbers in chunks(first, count))


def _tally(table: Table, deals: Deals) -> Sums:
    calls = Auction(table, deals).finish()
    tricks = play(table, deals, calls)
    chips, squares = sums_and_squares(settle(table, calls, tricks)[:, : deals.count])
    outcomes = (calls * np.uint8(TRICK_COUNTS) + tricks)[:, : deals.count]
    shape = (table.players, MOST_CALLS, TRICK_COUNTS)
    # The declarer's is the highest outcome, as the call counts for more than the tricks.
    codes = declarers(calls[:, : deals.count]) * np.uint16(
        MOST_CALLS * TRICK_COUNTS
    ) + outcomes.max(axis=0)
    settled = declared = np.bincount(codes, minlength=math.prod(shape)).reshape(shape)
    if table.rules.every_bidder:
        by_seat = [np.bincount(row, minlength=MOST_CALLS * TRICK_COUNTS) for row in outcomes]
        settled = np.reshape(by_seat, shape)
    return {"declared": declared, "settled": settled, "chips": chips, "squares": squares}


def first_seat_tricks(
    table: Table, calls: Sequence[Call], offset: int, first: int, count: int
) -> Array:
    """Seat 1's class of hand and its tricks as one number, when any hands make these calls."""
    found, of_key = [], classes_of(table.rules.pack).of_key
    for numbers in chunks(offset + first, count):
        deals = dealt(table, numbers)
        tricks = play(table, deals, Auction(table, deals).saying(*calls).finish())
        found.append((of_key.take(deals.keys[0]) * TRICK_COUNTS + tricks[0])[: deals.count])
    return np.concatenate(found)
