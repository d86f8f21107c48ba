"""A bidder as the kernel knows it: a small table, by decision point and group of hands."""

from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.errors import NapError
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of, keys_of
from napoleon_sim.rules.contracts import MOST_CALLS, PASS, Call, Rules
from napoleon_sim.rules.pack import Pack
from napoleon_sim.rules.pool import Carry

CERTAIN = 55_440
"""A chance of 1. Every count of legal calls divides it, so equal chances are exactly equal."""
_MOST_NODES = 20_000
_PURE = CERTAIN * np.eye(MOST_CALLS, dtype=np.int64)


class Sight(IntEnum):
    """What a seat knows of the widow. Where it may peep, each auction has a node for each."""

    BLIND = 0
    CHOOSING = 1
    """It has yet to say whether it peeps. Here the call `LOOK` means that it does."""
    NO_USE = 2
    """It has looked, and the widow isn't among the `best_five`."""
    OF_USE = 3
    """It has looked, and bids on the `best_five`, with the widow among them."""


LOOK: Call = 1


class AuctionTree(NamedTuple):
    """Every point at which a seat must call. Four players under the standard rules have 84."""

    nodes: dict[tuple[Call, ...], int]
    """The number of each node at which the seat is blind, by the calls that lead to it."""
    points: list[tuple[Sight, tuple[Call, ...]]]
    """For every node, the seat's sight of the widow and the calls before its own."""
    legal: Array
    """Whether each call may be made, with shape (nodes, calls)."""
    next_node: Array
    """The blind node to which each call leads from another, with shape (blind nodes, calls)."""

    def node(self, before: tuple[Call, ...], sight: Sight) -> int:
        return self.nodes[before] + sight * len(self.nodes)


@lru_cache(maxsize=32)
def auction_tree(rules: Rules, players: int) -> AuctionTree:
    auctions: list[tuple[Call, ...]] = [()]
    for calls in auctions:
        if len(calls) < rules.dealt_in(players) - 1:
            auctions += [(*calls, call) for call in rules.legal_calls(calls)]
    if len(auctions) * (len(Sight) if rules.peep else 1) > _MOST_NODES:
        raise NapError(
            f"With {players} players, this ladder makes an auction of over {_MOST_NODES:,} turns "
            "to tell apart: use fewer bids or fewer players."
        )
    nodes = {calls: node for node, calls in enumerate(auctions)}
    legal = np.zeros((len(nodes), MOST_CALLS), bool)
    next_node = np.zeros((len(nodes), MOST_CALLS), np.uint16)
    for calls, node in nodes.items():
        for call in rules.legal_calls(calls):
            legal[node, call] = True
            next_node[node, call] = nodes.get((*calls, call), 0)
    if not rules.peep:
        return AuctionTree(nodes, [(Sight.BLIND, calls) for calls in nodes], legal, next_node)
    may_look = np.zeros_like(legal)
    may_look[:, PASS], may_look[:, LOOK] = True, legal[:, 1:].any(axis=1)
    by_sight = np.vstack([may_look if sight is Sight.CHOOSING else legal for sight in Sight])
    return AuctionTree(nodes, [*product(Sight, nodes)], by_sight, next_node)


class Leaning(NamedTuple):
    """How a bidder's cells change with the pool. Each array has shape (nodes, groups)."""

    poor: Array
    rich: Array
    turning: Array
    """The least pool, at the usual stakes, for which a cell is the `rich` one."""


@dataclass(frozen=True, eq=False)
class BidTable:
    """What one bidder does with every hand at every node."""

    pack: Pack
    groups: Array
    """The group of hands that the bidder treats alike, with shape (classes,)."""
    cells: Array
    """A row of `thresholds`, with shape (nodes, groups). The first rows are the certain calls."""
    thresholds: Array
    """Chances out of `CERTAIN`, summed from the left, with shape (rows, calls)."""
    leaning: Leaning | None = None
    """How it bids for a pool, if it heeds one."""
    pool: int = 0
    """The pool for which the `cells` hold, at the usual stakes."""

    def playing_for(self, carry: Carry) -> "BidTable":
        """Give the table by which this bidder calls in a deal that is played for so much."""
        pool = carry.pool // carry.stakes
        return self._for_pool(self.leaning, pool) if self.leaning and pool != self.pool else self

    def _for_pool(self, leaning: Leaning, pool: int) -> "BidTable":
        cells = np.where(pool >= leaning.turning, leaning.rich, leaning.poor)
        table = replace(self, cells=cells, pool=pool)
        vars(table).update(group_of_key=self.group_of_key, sizes=self.sizes)  # slow to work out
        return table

    @classmethod
    def pure(cls, pack: Pack, groups: Array, calls: Array) -> "BidTable":
        """Make a table that never mixes, from its calls, with shape (nodes, groups)."""
        return cls(
            pack, groups, calls.astype(np.uint32, order="C"), _PURE.cumsum(axis=1, dtype=np.uint16)
        )

    @classmethod
    def mixed(cls, pack: Pack, groups: Array, shares: Array, whole: int) -> "BidTable":
        """Make a table from each call's chance out of `whole`, shape (nodes, groups, calls)."""
        cells = shares.argmax(axis=2).astype(np.uint32, order="C")
        at = np.nonzero(np.take_along_axis(shares, cells[..., None], 2)[..., 0] < whole)
        mixes = np.pad(shares[at].astype(np.int64), ((0, 0), (0, MOST_CALLS - shares.shape[2])))
        cells[at] = MOST_CALLS + np.arange(len(mixes))
        chances = np.vstack([_PURE, mixes * (CERTAIN // whole)])
        return cls(pack, groups, cells, chances.cumsum(axis=1, dtype=np.uint16))

    @property
    def is_mixed(self) -> bool:
        return len(self.thresholds) > MOST_CALLS

    @cached_property
    def sizes(self) -> Array:
        """How many hands each group has, with shape (groups,)."""
        return np.bincount(self.groups, classes_of(self.pack).weights, self.cells.shape[1])

    @cached_property
    def group_of_key(self) -> Array:
        """Each key's group, in as few bytes as fit, since a small table is quicker to read."""
        groups = self.groups.astype(np.min_scalar_type(self.cells.shape[1] - 1))
        return groups.take(classes_of(self.pack).of_key)

    def by_group(self, node: int) -> Array:
        """Give each call's chance at a node, out of `CERTAIN`, with shape (groups, calls)."""
        return np.asarray(np.diff(self.thresholds[self.cells[node]].astype(np.int64), prepend=0))

    def by_hand(self, node: int, hands: Array) -> Array:
        """Give each call's chance at a node, out of `CERTAIN`, with shape (hands, calls)."""
        return np.asarray(self.by_group(node).take(self.group_of_key.take(keys_of(hands)), axis=0))

    @lru_cache(maxsize=64)  # noqa: B019 (tables are few, and kept anyway)
    def chances(self, node: int, call: Call) -> Array:
        """Give one call's chance at a node, out of `CERTAIN`, with shape (classes,)."""
        return np.asarray(self.by_group(node)[:, call].astype(np.uint16).take(self.groups))

    def __reduce__(self) -> tuple[Any, ...]:
        """Send only the fields, as what follows from them is rebuilt faster than it is sent."""
        return BidTable, tuple(getattr(self, each.name) for each in fields(self))


def alike(rules: Rules, chances: Array) -> BidTable:
    """Make a bidder that never looks at its cards, from its chances, shape (nodes, calls)."""
    one_group = np.zeros(len(classes_of(rules.pack).hands), np.uint8)
    return BidTable.mixed(rules.pack, one_group, chances[:, None], CERTAIN)


def passing(rules: Rules, players: int) -> BidTable:
    """Make the bidder for a seat whose call is always given."""
    return alike(rules, np.tile(_PURE[PASS], (len(auction_tree(rules, players).points), 1)))
