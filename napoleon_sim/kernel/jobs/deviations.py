"""The job behind `solve` and `exploit`: what each seat would have won with each call.

Every seat speaks once, so changing one call and letting the later seats answer is a whole
strategy's worth of look-ahead.
"""

from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel.bidders import Bidding, auction_tree
from napoleon_sim.kernel.classes import hand_key
from napoleon_sim.kernel.core.auction import announce, force_bid, look_up, open_auction
from napoleon_sim.kernel.core.deal import deal
from napoleon_sim.kernel.core.jit import inline, kernel
from napoleon_sim.kernel.core.lanes import LANES, Array, Lanes, number_lanes, unpack
from napoleon_sim.kernel.core.settle import settle
from napoleon_sim.kernel.core.tricks import play
from napoleon_sim.kernel.table import Table


class Turns(NamedTuple):
    """Turns to call, by seating and seat (one axis), and then by deal."""

    nodes: Array
    keys: Array
    """The `hand_key` of the seat's hand."""
    calls: Array
    """What the table's bidder called."""
    chips: Array
    """With a first axis for the call. An illegal call has the chips of a pass."""


def seatings(table: Table) -> int:
    """From how many dealers each deal is bid.

    Where the play depends on the declarer and the contract alone, a deal is played once for each,
    and every auction shares those tricks: then each other dealer comes almost free.
    """
    is_shared = not table.rules.every_bidder and not table.entrants[0].player.reads_auction
    return table.players if is_shared else 1


def deviations(table: Table, offset: int, first: int, count: int) -> Turns:
    calls, shape = len(table.rules.calls), (seatings(table) * table.players, count)
    turns = Turns(
        np.zeros(shape, np.uint16),
        np.zeros(shape, np.uint32),
        np.zeros(shape, np.uint8),
        np.zeros((calls, *shape), np.int16),
    )
    shared = np.zeros((table.players if seatings(table) > 1 else 0, calls, LANES), np.uint8)
    legal = auction_tree(table.rules, table.players).legal
    with table.lanes() as lanes:
        _deviations(lanes, table.bidding, legal, offset + first, shared, turns)
    return turns


@kernel
def _deviations(
    lanes: Lanes, bidding: Bidding, legal: Array, first: int, shared: Array, turns: Turns
) -> None:
    players, (calls, rows, count) = lanes.players, turns.chips.shape
    for done in range(0, count, LANES):
        number_lanes(lanes, first + done, count - done, 1)
        deal(lanes)
        _play_every_contract(lanes, shared)
        for row in range(rows):
            moves, seat = divmod(row, players)
            if moves and not seat:
                _pass_the_deal(lanes)
            for lane in range(lanes.active):
                turns.keys[row, done + lane] = hand_key(lanes.hands[seat, lane])
            nodes, usual = turns.nodes[row, done:], turns.calls[row, done:]
            for call in range(calls):
                _deviate(lanes, bidding, legal, seat, call, nodes, usual)
                _find_tricks(lanes, shared, moves)
                settle(lanes)
                chips, passing = turns.chips[call, row, done:], turns.chips[0, row, done:]
                for lane in range(lanes.active):
                    won = lanes.chips[seat, lane]
                    chips[lane] = won if legal[nodes[lane], call] else passing[lane]


@kernel
def _play_every_contract(lanes: Lanes, shared: Array) -> None:
    for declarer in range(len(shared)):
        for call in range(1, shared.shape[1]):
            for lane in range(LANES):
                lanes.calls[lane] = call << 4 * declarer
                lanes.contract[lane], lanes.declarer[lane] = call, declarer
            play(lanes)
            for lane in range(LANES):
                shared[declarer, call, lane] = unpack(lanes.tricks[lane], declarer)


@inline
def _pass_the_deal(lanes: Lanes) -> None:
    for seat in range(lanes.players - 1):
        this, following = lanes.hands[seat], lanes.hands[seat + 1]
        for lane in range(LANES):
            this[lane], following[lane] = following[lane], this[lane]


@kernel
def _deviate(
    lanes: Lanes, bidding: Bidding, legal: Array, seat: int, call: int, nodes: Array, usual: Array
) -> None:
    """Run the auction with one seat's call replaced. Lanes where it is illegal get no contract."""
    open_auction(lanes)
    for speaker in range(lanes.players):
        if speaker == seat:
            for lane in range(lanes.active):
                nodes[lane] = lanes.node[lane]
        look_up(lanes, bidding, speaker)
        if speaker == seat:
            for lane in range(lanes.active):
                usual[lane] = lanes.call[lane]
                lanes.call[lane] = call * legal[nodes[lane], call]
                lanes.node[lane] = bidding.next_node[nodes[lane], lanes.call[lane]]
        announce(lanes, speaker)
    force_bid(lanes)
    for lane in range(lanes.active):
        lanes.contract[lane] *= legal[nodes[lane], call]


@inline
def _find_tricks(lanes: Lanes, shared: Array, moves: int) -> None:
    if not len(shared):
        play(lanes)
        return
    for lane in range(lanes.active):
        declarer = lanes.declarer[lane]
        as_dealt = declarer + moves - (lanes.players if declarer + moves >= lanes.players else 0)
        lanes.tricks[lane] = shared[as_dealt, lanes.contract[lane], lane] << 4 * declarer


@kernel
def add_turns(turns: Turns, group_of_key: Array, sums: Array, counts: Array) -> None:
    """Add each turn's gains over a pass into `sums`, by node, group and call."""
    calls, rows, count = turns.chips.shape
    for row in range(rows):
        for index in range(count):
            node, group = turns.nodes[row, index], group_of_key[turns.keys[row, index]]
            counts[node, group] += 1
            for call in range(1, calls):
                sums[node, group, call] += (
                    turns.chips[call, row, index] - turns.chips[0, row, index]
                )
