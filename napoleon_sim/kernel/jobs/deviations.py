"""The job behind `solve` and `exploit`: what each seat would have won with each call.

Every seat speaks once, so changing one call and letting the later seats answer is a whole
strategy's worth of look-ahead.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.auction import Auction
from napoleon_sim.kernel.engine.deal import Deals, dealt
from napoleon_sim.kernel.engine.lanes import Terms, new_rows, padded, terms_of
from napoleon_sim.kernel.engine.play import play
from napoleon_sim.kernel.engine.settle import settle
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.simd.routines import vectorised
from napoleon_sim.kernel.simd.values import Rows, Vector, counting, where
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.contracts import PASS


class Turns(NamedTuple):
    """Turns to call, by seating and seat (one axis), and then by deal."""

    nodes: Array
    keys: Array
    """The key of the seat's hand."""
    calls: Array
    """What the table's bidder called."""
    chips: Array
    """With a first axis for the call. An illegal call has the chips of a pass."""


def seatings(table: Table) -> int:
    """From how many dealers each deal is bid.

    Where the play depends on the declarer and the contract alone, a deal is played once for each,
    and every auction shares those tricks: then each other dealer comes almost free.
    """
    is_shared = not table.rules.every_bidder and not table.entrants[0].player.reads_calls
    return table.players if is_shared else 1


def deviations(table: Table, offset: int, first: int, count: int) -> Turns:
    deals, players = dealt(table, np.arange(count) + offset + first), table.players
    ladder, shape = len(table.rules.calls), (seatings(table) * players, count)
    nodes, keys, usual = (np.empty(shape, kind) for kind in (np.uint16, np.uint32, np.uint8))
    chips = np.empty((ladder, *shape), np.int16)
    shared = _play_every_contract(table, deals) if seatings(table) > 1 else None
    for row in range(shape[0]):
        moves, seat = divmod(row, players)
        if not seat:
            auction = Auction(table, deals, moves)
        nodes[row], keys[row] = auction.nodes, deals.keys[(seat + moves) % players, :count]
        for call in range(ladder):
            calls = auction.saying(call).finish()  # where it is illegal, as after a pass
            if shared is not None:
                tricks = np.empty_like(calls)
                _find_tricks(terms_of(table.rules, players), shared, moves, calls, tricks)
                chips[call, row] = settle(table, calls, tricks)[seat, :count]
                continue
            legal = np.flatnonzero((calls[seat, :count] == call) | (call == PASS))
            calls = padded(calls.take(legal, axis=1))
            chips[call, row] = chips[PASS, row]
            chips[call, row, legal] = settle(table, calls, play(table, deals.some(legal), calls))[
                seat, : len(legal)
            ]
        auction.ask()
        usual[row] = auction.calls[seat, :count]
    return Turns(nodes, keys, usual, chips)


def _play_every_contract(table: Table, deals: Deals) -> Array:
    """The declarer's tricks, by declarer and call."""
    shared = new_rows(deals.count, table.players, len(table.rules.calls))
    for declarer, call in product(range(table.players), range(1, len(table.rules.calls))):
        calls = new_rows(deals.count, table.players)
        calls[declarer] = call
        shared[declarer, call] = play(table, deals, calls)[declarer]
    return shared


@vectorised
def _pick_tricks(rules: Terms, shared: Rows, moves: Vector, calls: Rows, tricks: Rows) -> None:
    """What each seat would take if its bid were the contract."""
    for seat in counting(rules.players):
        hand = seat + moves - where(seat + moves >= rules.players, rules.players)
        for call in counting(rules.calls):
            tricks[seat] = where(calls[seat] == call, shared[hand, call], tricks[seat])


@kernel
def _find_tricks(rules: Array, shared: Array, moves: int, calls: Array, tricks: Array) -> None:
    _pick_tricks(calls.shape[1], rules[0], shared, moves, calls, tricks)


@kernel
def add_turns(turns: Turns, group_of_key: Array, sums: Array, counts: Array) -> None:
    """Add into `sums`, by node, group and call: a pass's chips, and each bid's gain over those."""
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
