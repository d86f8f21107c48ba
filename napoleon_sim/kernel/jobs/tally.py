"""Jobs that play whole deals at one table, and count them or sort them by hand."""

from collections.abc import Sequence

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.engine import ASK, Deals, Lanes, Script, kept_fields, play_deals
from napoleon_sim.kernel.jobs.moments import Sums, added
from napoleon_sim.kernel.jobs.runs import STRETCH, WARM_UP, runs_of
from napoleon_sim.kernel.simd import Buffer, counting, routine, when, where
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import of_seat
from napoleon_sim.rules.cards import TRICK_COUNTS
from napoleon_sim.rules.contracts import MOST_CALLS, Call

_NO_SEATS = np.zeros((3, 0), np.int64)


def tally(table: Table, first: int, count: int) -> Sums:
    """Sum the worths as `chips`, and their `squares`, with shape (seats,), and count the bids.

    Each seat's `peeps` are counted too.

    Those that were `declared` and those that were `settled` have shape (seats, calls, tricks).
    Where the pack isn't shuffled, the sums of `_tally_runs` are added.
    """
    declared, settled = np.zeros((2, table.players, MOST_CALLS, TRICK_COUNTS), np.int64)
    chips, squares, peeps = np.zeros((3, table.players), np.int64)
    sums, by_stretch = (declared, settled, chips, squares, peeps), {}
    if table.rules.always_shuffles and not (table.has_pool or table.rules.every_bidder):
        play_deals(table, Deals.numbered(first, count), [Script()], _add, *sums[:2], *_NO_SEATS)
        chips, squares = _chips_of(table, declared)
    elif table.rules.always_shuffles:
        play_deals(table, Deals.numbered(first, count), [Script()], _add, *sums)
    else:
        by_stretch = added(_tally_runs(table, own, sums) for own in runs_of(table, first, count))
    return by_stretch | {
        "declared": declared,
        "settled": settled if table.rules.every_bidder else declared,
        "chips": chips,
        "squares": squares,
        "peeps": peeps,
    }


def _chips_of(table: Table, declared: Array) -> tuple[Array, Array]:
    """Sum each seat's chips and their squares from the bids, where those decide them."""
    payoffs = np.zeros(declared.shape[1:], np.int64)
    for call, bid in enumerate(table.rules.ladder, start=1):
        payoffs[call] = [bid.settle(tricks) for tricks in range(TRICK_COUNTS)]
    shares = table.players * np.eye(table.players, dtype=np.int64) - 1
    return (
        shares @ (declared * payoffs).sum(axis=(1, 2)),
        shares**2 @ (declared * payoffs**2).sum(axis=(1, 2)),
    )


def _tally_runs(table: Table, runs: Deals, sums: Sequence[Array]) -> Sums:
    """Add to the `sums`, and give what shows how far each figure varies from stretch to stretch.

    A figure is some hits over some tries. Each seat's `chips_spread` and `peeps_spread`, and each
    bid's `share_spread` and `made_spread`, hold the sums over the `stretches` of hits squared, hits
    times tries and tries squared. They have shape (seats or bids, 3).
    """
    stretches, ladder = -(-(runs.rounds - WARM_UP) // STRETCH), table.rules.ladder
    by_seat = np.zeros((2, table.players, stretches, len(runs.numbers)), np.int32)
    by_call = np.zeros((stretches, len(runs.numbers), len(ladder) + 1, TRICK_COUNTS), np.int16)
    play_deals(table, runs, [Script()], _add_by_stretch, by_seat, by_call, *sums)
    is_made = [[bid.is_made(tricks) for tricks in range(TRICK_COUNTS)] for bid in ladder]
    counts = by_call.reshape(-1, *by_call.shape[2:]).transpose(1, 0, 2)
    deals, bids = counts.sum(axis=(0, 2)), counts[1:].sum(axis=2)
    chips, peeps = by_seat.reshape(2, table.players, len(deals)).astype(np.int64)
    made = (counts[1:] * np.array(is_made)[:, None]).sum(axis=2)

    def spread(hits: Array, tries: Array) -> Array:
        products = np.broadcast_arrays(hits * hits, hits * tries, tries * tries)
        return np.stack([each.sum(axis=1) for each in products], axis=1)

    return {
        "stretches": np.array([len(deals)]),
        "chips_spread": spread(chips, deals),
        "peeps_spread": spread(peeps, deals),
        "share_spread": spread(bids, deals),
        "made_spread": spread(made, bids),
    }


@routine
def _add_by_stretch(lanes: Lanes, by_seat: Buffer, by_call: Buffer, *sums: Buffer) -> None:
    with when(lanes.round >= WARM_UP):
        _add.function(lanes, *sums)
        stretch = (lanes.round - WARM_UP) // STRETCH
        for deals in lanes.vectors():
            span, tricks = deals.span, of_seat(deals, deals.tricks, deals.declarer)
            by_call.add_at((stretch, span.indexes, deals.contract, tricks), span.is_filled)
            for seat in counting(lanes.everyone):
                by_seat[0, seat, stretch, span] += deals.worth(seat)
                by_seat[1, seat, stretch, span] += deals.peeps >> seat & 1


@routine
def _add(
    lanes: Lanes, declared: Buffer, settled: Buffer, chips: Buffer, squares: Buffer, peeps: Buffer
) -> None:
    for deals in lanes.vectors():
        is_dealt, tricks = deals.span.is_filled, of_seat(deals, deals.tricks, deals.declarer)
        declared.add_at((deals.declarer, deals.contract, tricks), is_dealt)
        for seat in counting(chips.shape[0]):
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


def tries_at(table: Table, seat: int, call: Call, deals: range) -> tuple[Array, Array, Array]:
    """Have a seat make one bid with any hand, while the others call as they please.

    For the deals in which it declares, give its node, its hand's key and its tricks.
    """
    rows = dict.fromkeys(("nodes", "keys", "tricks", "calls"), seat + 1)
    found = kept_fields(table, Deals(deals), [Script([*[ASK] * seat, call])], contract=1, **rows)
    contract, nodes, keys, tricks, calls = (own[0, -1] for own in found)
    declares = (contract == call) & (calls == call)
    return nodes[declares], keys[declares], tricks[declares]
