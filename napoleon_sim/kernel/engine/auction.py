"""The auction: each seat's call, looked up in its bidder's table."""

from copy import copy

import numpy as np
from numba import uint32

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import CERTAIN, auction_tree
from napoleon_sim.kernel.engine.deal import Deals
from napoleon_sim.kernel.engine.lanes import new_rows
from napoleon_sim.kernel.engine.randomness import CALLING, random_bits, scaled
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.contracts import MOST_CALLS, PASS, Call


class Auction:
    """The auction of many deals, a seat at a time. Copies share their hands' groups."""

    def __init__(self, table: Table, deals: Deals, moves: int = 0) -> None:
        """After `moves`, the deal has passed so many seats to the left, and the cards haven't."""
        self._table, self._deals, self._moves = table, deals, moves
        self._tree = auction_tree(table.rules, table.players)
        self._groups: dict[int, Array] = {}
        self.seat = 0
        self.nodes = np.zeros(deals.count, np.uint16)
        self.calls = new_rows(deals.count, table.players)

    def saying(self, *calls: Call) -> "Auction":
        """A copy in which the next seats make these calls, or pass where they aren't legal."""
        twin = copy(self)
        twin.nodes, twin.calls = self.nodes.copy(), self.calls.copy()
        for call in calls:
            _say(call, self._tree.legal, self._tree.next_node, twin.nodes, twin.calls[twin.seat])
            twin.seat += 1
        return twin

    def ask(self) -> None:
        """The next seat's bidder calls."""
        seat, bids, deals = self.seat, self._table.seats[self.seat].bids, self._deals
        if seat not in self._groups:
            self._groups[seat] = np.empty(deals.count, bids.group_of_key.dtype)
            keys = deals.keys[(seat + self._moves) % self._table.players]
            _group(keys, bids.group_of_key, self._groups[seat])
        dice = (self._table.seed, deals.numbers, CALLING + seat)
        tables = (bids.cells, bids.thresholds, self._tree.next_node)
        _look_up(self._groups[seat], *tables, *dice, self.nodes, self.calls[seat])
        self.seat += 1

    def finish(self) -> Array:
        """The calls by seat, with any bid that a seat is forced into."""
        while self.seat < self._table.players:
            self.ask()
        forced = self._table.rules.forced_seat(self._table.players)
        if forced is not None:
            self.calls[forced] |= self.calls.max(axis=0) == PASS
        return self.calls


def declarers(calls: Array) -> Array:
    """The last seat that bid, or 0."""
    seats: Array = ((calls != PASS) * np.arange(len(calls), dtype=np.uint8)[:, None]).max(axis=0)
    return seats


@kernel
def _say(call: Call, legal: Array, next_node: Array, nodes: Array, calls: Array) -> None:
    for deal in range(len(nodes)):
        calls[deal] = call * legal[nodes[deal], call]
        nodes[deal] = next_node[nodes[deal], calls[deal]]


@kernel
def _group(keys: Array, group_of_key: Array, groups: Array) -> None:
    """A loop of its own, so that many cache misses are in flight at once."""
    for deal in range(len(groups)):
        groups[deal] = group_of_key[keys[deal]]


@kernel
def _look_up(
    groups: Array,
    cells: Array,
    thresholds: Array,
    next_node: Array,
    seed: int,
    numbers: Array,
    purpose: int,
    nodes: Array,
    calls: Array,
) -> None:
    for deal in range(len(nodes)):
        node = nodes[deal]
        call = cells[node, groups[deal]]
        if call >= MOST_CALLS:
            drawn, passed = scaled(random_bits(seed, numbers[deal], purpose), CERTAIN), 0
            for threshold in thresholds[call]:
                passed += threshold <= drawn
            call = uint32(passed)
        calls[deal], nodes[deal] = call, next_node[node, call]
