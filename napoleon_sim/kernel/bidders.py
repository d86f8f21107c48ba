"""A bidder as the kernel knows it: a small table, by decision point and group of hands."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.core.lanes import CALLS, Array
from napoleon_sim.rules.contracts import PASS, Call, Rules

CERTAIN = 55_440
"""A chance of 1. Every count of legal calls divides it, so equal chances are exactly equal."""
PURE_MIXES = CERTAIN * np.eye(CALLS, dtype=np.int32)


class AuctionTree(NamedTuple):
    """Every point at which a seat must call: 84 at four players under the standard rules."""

    nodes: dict[tuple[Call, ...], int]
    """Each node's number, by the calls that lead to it."""
    legal: Array
    """By node and call."""
    next_node: Array
    """By node and call."""


@lru_cache(maxsize=32)
def auction_tree(rules: Rules, players: int) -> AuctionTree:
    auctions: list[tuple[Call, ...]] = [()]
    for calls in auctions:
        if len(calls) < players - 1:
            auctions += [(*calls, call) for call in rules.legal_calls(calls)]
    nodes = {calls: node for node, calls in enumerate(auctions)}
    legal = np.zeros((len(nodes), CALLS), bool)
    next_node = np.zeros((len(nodes), CALLS), np.uint16)
    for calls, node in nodes.items():
        for call in rules.legal_calls(calls):
            legal[node, call] = True
            next_node[node, call] = nodes.get((*calls, call), 0)
    return AuctionTree(nodes, legal, next_node)


@dataclass(frozen=True, eq=False)
class BidTable:
    """What one bidder does with every hand at every node."""

    groups: Array
    """For each hand class, the group of those that the bidder treats alike."""
    cells: Array
    """By node and group, a row of `mixes`."""
    mixes: Array
    """The chance of each call, out of `CERTAIN`. It starts with `PURE_MIXES`."""

    @classmethod
    def mixing(cls, groups: Array, cells: Array, mixed: Any, mixes: Array) -> "BidTable":
        """`cells` holds calls, but for those at the index `mixed`, which have these `mixes`."""
        cells[mixed] = CALLS + np.arange(len(mixes))
        return cls(groups, cells, np.concatenate([PURE_MIXES, mixes]))

    @property
    def is_mixed(self) -> bool:
        return len(self.mixes) > CALLS

    def chances(self, node: int, call: Call) -> Array:
        """For each hand class, the chance of making this call here, out of `CERTAIN`."""
        chances: Array = self.mixes[self.cells[node], call][self.groups]
        return chances


def alike(rules: Rules, chances: Array) -> BidTable:
    """A bidder that never looks at its cards, from the chance of each call at each node."""
    one_group = np.zeros(len(classes_of(rules.pack).hands), np.uint8)
    mixed = np.flatnonzero(chances.max(axis=1) < CERTAIN)
    return BidTable.mixing(one_group, chances.argmax(axis=1)[:, None], (mixed, 0), chances[mixed])


def passing(rules: Rules, players: int) -> BidTable:
    """The bidder for a seat whose call is always given."""
    return alike(rules, np.tile(PURE_MIXES[PASS], (len(auction_tree(rules, players).nodes), 1)))


class Bidding(NamedTuple):
    """Several bidders' tables, joined so that one compiled auction serves them all."""

    group_of_key: Array
    """By bidder and hand key."""
    first_group: Array
    """By bidder, where its groups start in `cells`."""
    cells: Array
    thresholds: Array
    """The mixes, summed from the left."""
    next_node: Array


def join(tables: Sequence[BidTable], rules: Rules, players: int) -> Bidding:
    of_key = classes_of(rules.pack).of_key
    cells, mixes = [], 0
    for table in tables:
        own = table.cells.astype(np.uint32)
        cells.append(_narrow(np.where(own < CALLS, own, own + mixes)))
        mixes += len(table.mixes)
    return Bidding(
        group_of_key=np.stack([_narrow(table.groups)[of_key] for table in tables]),
        first_group=np.cumsum([0, *(table.cells.shape[1] for table in tables)], dtype=np.uint32),
        cells=np.ascontiguousarray(np.concatenate(cells, axis=1)),
        thresholds=np.concatenate([table.mixes for table in tables]).cumsum(axis=1, dtype=np.int32),
        next_node=auction_tree(rules, players).next_node,
    )


def _narrow(values: Array) -> Array:
    """Two bytes each if they fit, since look-ups are as fast as the tables are small."""
    return values.astype(np.uint16 if values.max() < 1 << 16 else np.uint32)
