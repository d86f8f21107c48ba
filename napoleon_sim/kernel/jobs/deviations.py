"""The job behind `solve` and `exploit`: what each seat would have won with each call.

Every seat speaks once, so changing one call and letting the later seats answer is a whole
strategy's worth of look-ahead.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import LOOK, Sight, auction_tree
from napoleon_sim.kernel.engine import ASK, Deals, Lanes, Script, play_deals
from napoleon_sim.kernel.engine.auction import node_and_key
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.simd import Buffer, Vector, counting, routine, where
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.contracts import PASS, Call


class Turns(NamedTuple):
    """Turns to call. Arrays have shape (turns, deals), with each seating's seats end to end.

    Where seats may peep, those are followed by the turns to look or not, and to call after looking.
    """

    nodes: Array
    keys: Array
    """The key of the seat's hand."""
    calls: Array
    """What the table's bidder called."""
    chips: Array
    """Worths, with shape (calls, turns, deals). An illegal call has that of a pass."""


def seatings(table: Table) -> int:
    """Give the number of dealers from whom each deal is bid.

    Where the play depends on the declarer and the contract alone, a deal is played once for each,
    and every auction shares those tricks: then each other dealer comes almost free.
    """
    is_shared = not table.rules.every_bidder and not table.entrants[0].player.reads_calls
    return table.dealt_in if is_shared else 1


def deviations(table: Table, offset: int, first: int, count: int) -> Turns:
    deals, shifts = Deals.numbered(offset + first, count), range(seatings(table))
    seats, ladder = range(table.dealt_in), range(len(table.rules.calls))
    tree = auction_tree(table.rules, table.players)
    sights = list(Sight)[: 3 if table.rules.peep else 1]
    shape = (len(sights), len(shifts) * len(seats), count)
    noted = [np.empty(shape, kind) for kind in (np.uint16, np.uint32, np.uint8)]
    auctions = [Script(shift=shift, steps=0) for shift in shifts]
    play_deals(table, deals, auctions, _note_auction, len(tree.nodes), *noted)
    nodes, keys, calls = (own.reshape(shape[0] * shape[1], count) for own in noted)

    if len(shifts) > 1:
        deals = deals._replace(tricks=_play_every_contract(table, deals))
    scripts = [_trying(*each) for each in product(sights, shifts, seats, ladder)]
    chips = np.empty((len(ladder), *nodes.shape), table.worth_type)
    play_deals(table, deals, scripts, _note_chips, tree.legal, nodes, chips)
    return Turns(nodes, keys, calls, chips)


def _trying(sight: Sight, shift: int, seat: int, call: Call) -> Script:
    before = [ASK] * seat
    if sight is Sight.CHOOSING:
        return Script(peeps=[*before, call == LOOK], shift=shift)
    return Script([*before, call], peeps=[*before, sight is not Sight.BLIND], shift=shift)


@routine
def _note_auction(
    lanes: Lanes, auctions: Vector, nodes: Buffer, keys: Buffer, calls: Buffer
) -> None:
    """The arrays have shape (sights, turns, deals)."""
    for sight in counting(nodes.shape[0]):
        for seat in counting(lanes.players):
            for deals in lanes.vectors():
                place = sight, lanes.script * lanes.players + seat, deals.span
                nodes[place], keys[place] = node_and_key(deals, seat, sight, auctions)
                spoken = where(deals.is_forced, PASS, deals.calls[seat])
                calls[place] = where(nodes.shape[0] > 1, deals.answers[sight, seat], spoken)


@routine
def _note_chips(lanes: Lanes, legal: Buffer, nodes: Buffer, chips: Buffer) -> None:
    turn, call = lanes.script // lanes.ladder, lanes.script % lanes.ladder
    for deals in lanes.vectors():
        passed = chips[PASS, turn, deals.span]  # its script comes first
        is_legal = legal[nodes[turn, deals.span], call]
        chips[call, turn, deals.span] = where(is_legal, deals.worth(turn % lanes.players), passed)


def _play_every_contract(table: Table, deals: Deals) -> Array:
    """Give the tricks that each hand takes as the declarer, with shape (hands, calls, deals)."""
    seats, ladder = range(table.dealt_in), range(len(table.rules.calls))
    tricks = np.zeros((len(seats), len(ladder), len(deals.numbers)), np.uint8)
    scripts = [
        Script([call if seat == declarer else PASS for seat in seats])
        for declarer, call in product(seats, ladder[1:])
    ]
    play_deals(table, deals, scripts, _note_tricks, tricks)
    return tricks


@routine
def _note_tricks(lanes: Lanes, tricks: Buffer) -> None:
    declarer, rung = lanes.script // (lanes.ladder - 1), lanes.script % (lanes.ladder - 1)
    for deals in lanes.vectors():
        tricks[declarer, rung + 1, deals.span] = deals.tricks[declarer]


@kernel
def add_turns(turns: Turns, group_of_key: Array, sums: Array, counts: Array) -> None:
    """Add a pass's chips, and each bid's gain over those, into `sums`.

    That has shape (nodes, groups, calls), and `counts` has shape (nodes, groups).
    """
    calls, rows, count = turns.chips.shape
    for row in range(rows):
        for index in range(count):
            node, group = turns.nodes[row, index], group_of_key[turns.keys[row, index]]
            counts[node, group] += 1
            sums[node, group, PASS] += turns.chips[PASS, row, index]
            for call in range(1, calls):
                sums[node, group, call] += (
                    turns.chips[call, row, index] - turns.chips[0, row, index]
                )
