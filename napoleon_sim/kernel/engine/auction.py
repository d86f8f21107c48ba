"""The auction: each seat's call, looked up in its bidder's table."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import CERTAIN, LOOK, BidTable, Sight, auction_tree
from napoleon_sim.kernel.engine.lanes import GOAL, NO_TRUMPS, Lanes
from napoleon_sim.kernel.engine.randomness import CALLING, PEEPING, scaled, vector_bits
from napoleon_sim.kernel.engine.scripts import ASK, NO_SEAT, Deals, Script
from napoleon_sim.kernel.simd import (
    Bound,
    Buffer,
    Callees,
    Memory,
    Span,
    Value,
    Vector,
    counting,
    largest,
    routine,
    when,
    where,
)
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.contracts import MOST_CALLS, PASS


def auction_stage(lanes: Memory, table: Table, deals: Deals, scripts: Sequence[Script]) -> Bound:
    """Give the routine that fills in the `calls`, the `contract` and its `declarer`."""
    forced = table.rules.forced_seat(table.players)
    forced = NO_SEAT if forced is None else forced
    if deals.calls is not None:
        return _copy_calls.bind(lanes, np.ascontiguousarray(deals.calls, np.uint8), forced)
    tree, unsaid = auction_tree(table.rules, table.players), [ASK] * table.players
    scripted = np.array([[*each.calls, *unsaid][: table.players] for each in scripts])
    looks = np.where(scripted == ASK, ASK, 0)
    for row, script in zip(looks, scripts, strict=True):
        row[: len(script.peeps)] = script.peeps

    def asking(number: int, bids: BidTable) -> Bound:
        cells = (deals.is_evening and bids.leaning) or (bids.cells, bids.cells[:0], bids.cells[:0])
        arrays = bids.group_of_key, bids.thresholds, *cells
        if table.rules.peep:
            return _ask_peeping_bidder.bind(lanes, number, looks, len(tree.nodes), *arrays)
        return _ask_bidder.bind(lanes, number, *arrays)

    tables = list(dict.fromkeys(each.bids for each in table.entrants))
    bidders = [asking(number, bids) for number, bids in enumerate(tables, start=1)]
    bidder_of = np.array([tables.index(each.bids) for each in table.entrants])
    seating = bidder_of[np.array([script.entrants_at(table) for script in scripts])]
    shifts = np.array([[script.shift] for script in scripts])
    # In an evening, each script plays a deal of its own.
    repeated = np.where(deals.is_evening, 0, _repeated_seats(scripted, looks, seating, shifts))
    return _hold_auction.bind(
        lanes, scripted, looks, seating, repeated, bidders, tree.next_node, forced
    )


def _repeated_seats(*terms: Array) -> Array:
    """Count the first seats that each script treats as the one before it did; shape (scripts,)."""
    is_same = reduce(np.logical_and, (own[1:] == own[:-1] for own in terms))
    return np.append(0, is_same.cumprod(axis=1).sum(axis=1))


@routine
def _hold_auction(
    lanes: Lanes,
    scripted: Buffer,
    looks: Buffer,
    seating: Buffer,
    repeated: Buffer,
    bidders: Callees,
    next_node: Buffer,
    forced_seat: Vector,
) -> None:
    """The scripts' calls, their `looks` and their bidders all have shape (scripts, seats)."""
    known = repeated[lanes.script]
    _open(lanes, known)
    for seat in counting(lanes.players):
        lanes.speaker, call = seat, scripted[lanes.script, seat]
        with when((call == ASK) & (seat >= known)):
            bidders[seating[lanes.script, seat]]()
        for deals in lanes.vectors():
            with when(call != ASK):
                deals.spoken[seat] = call
                deals.peeps |= looks[lanes.script, seat] << seat
                deals.is_void |= (deals.contract >= call) & (call != PASS)
            deals.calls[seat] = deals.spoken[seat]
            deals.contract = largest(deals.contract, deals.spoken[seat])
            with when((seat + 1 < lanes.players) & (seat >= known)):
                deals.nodes[seat + 1] = next_node[deals.nodes[seat], deals.spoken[seat]]
    _close(lanes, forced_seat)


@routine
def _copy_calls(lanes: Lanes, calls: Buffer, forced_seat: Vector) -> None:
    _open(lanes)
    for seat in counting(lanes.players):
        for deals in lanes.vectors():
            deals.calls[seat] = calls[seat, deals.span]
            deals.contract = largest(deals.contract, deals.calls[seat])
    _close(lanes, forced_seat)


def _open(lanes: Lanes, known: Value = 0) -> None:
    """Begin an auction, in which the peeps of the first so many seats are `known` already."""
    for deals in lanes.vectors():
        deals.contract, deals.is_void = PASS, ~deals.span.is_filled
        deals.peeps &= (1 << known) - 1


def _close(lanes: Lanes, forced_seat: Vector) -> None:
    """Make a seat bid if the rules force it, and find the declarer and what each seat needs."""
    for deals in lanes.vectors():
        is_forced = (deals.contract == PASS) & (forced_seat != NO_SEAT)
        deals.is_forced = is_forced
        deals.contract = contract = where(deals.is_void, PASS, deals.contract | is_forced)
        deals.goal, deals.no_trumps = deals.term(GOAL, contract), deals.term(NO_TRUMPS, contract)
        deals.declarer = 0
        for seat in counting(lanes.players):
            call = where(deals.is_void, PASS, deals.calls[seat] | is_forced & (seat == forced_seat))
            deals.calls[seat], deals.goals[seat] = call, deals.term(GOAL, call)
            deals.declarer = where(call, seat, deals.declarer)


@routine
def _ask_bidder(
    lanes: Lanes, number: Vector, group_of_key: Buffer, thresholds: Buffer, *cells: Buffer
) -> None:
    """Fill in the call of the `speaker`, from the arrays of one `BidTable`."""
    seat, hand = lanes.speaker, lanes.hand_of(lanes.speaker)
    _find_groups(lanes, number, group_of_key, may_look=False)
    for deals in lanes.vectors():
        _look_up(deals, (deals.nodes[seat], deals.groups[0, hand]), *cells)
    for deals in lanes.vectors():
        deals.spoken[seat] = _call_of_cell(deals, thresholds, CALLING)


@routine
def _ask_peeping_bidder(
    lanes: Lanes,
    number: Vector,
    looks: Buffer,
    auctions: Vector,
    group_of_key: Buffer,
    thresholds: Buffer,
    *cells: Buffer,
) -> None:
    """Fill in the `speaker`'s `answers`, and from those its peep and its call."""
    seat, look = lanes.speaker, looks[lanes.script, lanes.speaker]
    _find_groups(lanes, number, group_of_key, may_look=True)
    for deals in lanes.vectors():
        for turn in counting(len(Sight) - 1):
            node, _ = node_and_key(deals, seat, turn, auctions)
            group = deals.groups[turn // Sight.NO_USE, lanes.hand_of(seat)]
            _look_up(deals, (node, group), *cells)
            purpose = where(turn == Sight.CHOOSING, PEEPING, CALLING)
            deals.answers[turn, seat] = _call_of_cell(deals, thresholds, purpose)
        blind, wish, seen = (deals.answers[turn, seat] for turn in range(len(Sight) - 1))
        has_looked = where(look == ASK, wish, look) == LOOK
        deals.peeps |= where(has_looked, 1 << seat)
        deals.spoken[seat] = where(has_looked, seen, blind)


def _find_groups(lanes: Lanes, number: Vector, group_of_key: Buffer, may_look: bool) -> None:
    """Fill in the `speaker`'s `groups` for the bidder of this number, unless they are there."""
    hand = lanes.hand_of(lanes.speaker)
    with when(lanes.grouped_for[hand] != number):
        lanes.grouped_for[hand] = number
        for deals in lanes.vectors():  # a loop of its own keeps many cache misses in flight
            deals.groups[0, hand] = group_of_key[deals.keys[hand]]
            if may_look:
                deals.groups[1, hand] = group_of_key[deals.keys_after_look[hand] >> 1]


def node_and_key(
    deals: Lanes, seat: Vector, turn: Vector, auctions: Vector
) -> tuple[Vector, Vector]:
    """Give where a seat finds one of its `answers`. The last `turn` serves both sights of a widow.

    `auctions` is the number of blind nodes.
    """
    hand, has_looked = deals.hand_of(seat), turn == Sight.NO_USE
    after_look = deals.keys_after_look[hand]
    sight = turn + where(has_looked, after_look.to(16) & 1)
    return deals.nodes[seat] + sight * auctions, where(
        has_looked, after_look >> 1, deals.keys[hand]
    )


def _look_up(deals: Lanes, at: tuple[Vector, Vector], *cells: Buffer) -> None:
    """Fill in the `cell`, from the arrays of a `Leaning`. The last two are empty if none holds."""
    poor, rich, turning = cells
    deals.cell = poor[at]
    with when(turning.shape[0] != 0):
        deals.cell = where(deals.pool >= turning[at] * deals.stakes, rich[at], deals.cell)


def _call_of_cell(deals: Lanes, thresholds: Buffer, purpose: Value) -> Vector:
    """Give the call in each deal's `cell`, by chance where that is a mix."""
    for _, deal in deals.one_by_one(deals.cell >= MOST_CALLS):
        drawn = scaled(vector_bits(deals.seed, deal.number, purpose + deals.speaker), CERTAIN)
        deal.cell = (
            (thresholds[deal.cell, Span(0, MOST_CALLS - 1)] <= drawn).lane_bits().count_bits()
        )
    return deals.cell
