"""Jobs that play whole deals at one table: counted, written down, or sorted by hand."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numba import int64

from napoleon_sim.kernel.bidders import Bidding
from napoleon_sim.kernel.classes import classes_of, hand_key
from napoleon_sim.kernel.core.auction import announce, auction, open_auction
from napoleon_sim.kernel.core.deal import deal
from napoleon_sim.kernel.core.jit import kernel
from napoleon_sim.kernel.core.lanes import (
    CALLS,
    LANES,
    TRICK_COUNTS,
    Array,
    Lanes,
    number_lanes,
    unpack,
)
from napoleon_sim.kernel.core.settle import outcome, settle
from napoleon_sim.kernel.core.tricks import choose_cards, finish_play, lay_cards, play, start_play
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.table import NO_CALLS, Table
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.contracts import Call
from napoleon_sim.rules.pack import Pack


def tally(table: Table, first: int, count: int) -> Sums:
    """`chips` and their `squares` by seat; bids `declared` and `settled`, by seat, call, tricks."""
    outcomes = np.zeros((2, table.players, CALLS * TRICK_COUNTS), np.int64)
    chips = np.zeros((2, table.players), np.int64)
    with table.lanes() as lanes:
        _tally(lanes, table.bidding, NO_CALLS, first, count, outcomes, chips)
    declared, settled = outcomes.reshape(2, table.players, CALLS, TRICK_COUNTS)
    settled = settled if table.rules.every_bidder else declared
    return {"declared": declared, "settled": settled, "chips": chips[0], "squares": chips[1]}


@kernel
def _tally(
    lanes: Lanes,
    bidding: Bidding,
    given: Array,
    first: int,
    count: int,
    outcomes: Array,
    chips: Array,
) -> None:
    for done in range(0, count, LANES):
        number_lanes(lanes, first + done, count - done, 1)
        deal(lanes)
        auction(lanes, bidding, given)
        play(lanes)
        settle(lanes)
        for lane in range(lanes.active):
            seat = lanes.declarer[lane]
            outcomes[0, seat, outcome(lanes, lane, seat)] += 1
        for seat in range(lanes.players):
            if lanes.every_bidder:
                for lane in range(lanes.active):
                    outcomes[1, seat, outcome(lanes, lane, seat)] += 1
            total, squares, won = 0, 0, lanes.chips[seat]
            for lane in range(lanes.active):
                total += won[lane]
                squares += won[lane] * won[lane]
            chips[0, seat] += total
            chips[1, seat] += squares


class Record(NamedTuple):
    """Deals in full, a row for each."""

    hands: Array
    calls: Array
    plays: Array
    tricks: Array
    chips: Array
    is_forced: Array


def record(table: Table, first: int, count: int) -> Record:
    seats = table.players
    widths = ((seats,), (seats,), (seats * HAND_SIZE,), (seats,), (seats,), ())
    deals = Record(*(np.zeros((count, *width), np.int64) for width in widths))
    with table.lanes() as lanes:
        _record(lanes, table.bidding, NO_CALLS, first, deals)
    deals.tricks[~deals.calls.any(axis=1)] = 0
    return deals


@kernel
def _record(lanes: Lanes, bidding: Bidding, given: Array, first: int, deals: Record) -> None:
    count, steps = deals.plays.shape
    for done in range(0, count, LANES):
        number_lanes(lanes, first + done, count - done, 1)
        deal(lanes)
        auction(lanes, bidding, given)
        start_play(lanes)
        for step in range(steps):
            choose_cards(lanes, int64(0))
            for lane in range(lanes.active):
                deals.plays[done + lane, step] = lanes.card[lane]
            lay_cards(lanes)
        settle(lanes)
        for lane in range(lanes.active):
            deals.is_forced[done + lane] = lanes.forced_seat >= 0 and lanes.call[lane] != 0
            for seat in range(lanes.players):
                deals.hands[done + lane, seat] = lanes.hands[seat, lane]
                deals.calls[done + lane, seat] = unpack(lanes.calls[lane], seat)
                deals.tricks[done + lane, seat] = unpack(lanes.tricks[lane], seat)
                deals.chips[done + lane, seat] = lanes.chips[seat, lane]


def first_seat_tricks(
    table: Table, calls: Sequence[Call], offset: int, first: int, count: int
) -> Array:
    """Two rows: seat 1's `hand_key` and its tricks, when these calls are made with any hands."""
    found = np.zeros((2, count), np.uint32)
    with table.lanes() as lanes:
        _first_seat_tricks(lanes, table.bidding, np.array(calls), offset + first, found)
    return found


def tricks_by_class(pack: Pack, batches: Iterable[Array]) -> Array:
    """Count batches of `first_seat_tricks` by hand class and tricks."""
    classes = classes_of(pack)
    counts = np.zeros((len(classes.hands), TRICK_COUNTS), np.int64)
    for keys, tricks in batches:
        np.add.at(counts.reshape(-1), classes.of_key.take(keys) * TRICK_COUNTS + tricks, 1)
    return counts


@kernel
def _first_seat_tricks(
    lanes: Lanes, bidding: Bidding, given: Array, first: int, found: Array
) -> None:
    count = found.shape[1]
    for done in range(0, count, LANES):
        number_lanes(lanes, first + done, count - done, 1)
        deal(lanes)
        auction(lanes, bidding, given)
        play(lanes)
        keys, tricks = found[0, done:], found[1, done:]
        for lane in range(lanes.active):
            keys[lane], tricks[lane] = hand_key(lanes.hands[0, lane]), unpack(lanes.tricks[lane], 0)


def declarers_chips(table: Table, deals: Record, leads: Array) -> Array:
    """What each recorded deal's declarer wins with another opening lead."""
    chips = np.zeros(len(leads), np.int32)
    with table.lanes() as lanes:
        _declarers_chips(lanes, deals.hands, deals.calls, leads, chips)
    return chips


@kernel
def _declarers_chips(lanes: Lanes, hands: Array, calls: Array, leads: Array, chips: Array) -> None:
    for done in range(0, len(leads), LANES):
        number_lanes(lanes, done, len(leads) - done, 1)
        open_auction(lanes)
        for seat in range(lanes.players):
            for lane in range(lanes.active):
                lanes.hands[seat, lane], lanes.call[lane] = (
                    hands[done + lane, seat],
                    calls[done + lane, seat],
                )
            announce(lanes, seat)
        start_play(lanes)
        for lane in range(lanes.active):
            lanes.card[lane] = leads[done + lane]
        lay_cards(lanes)
        finish_play(lanes)
        settle(lanes)
        for lane in range(lanes.active):
            chips[done + lane] = lanes.chips[lanes.declarer[lane], lane]
