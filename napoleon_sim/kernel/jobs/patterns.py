"""A hand's *pattern*: how many cards it has in each *cell*, which is a band of ranks in one suit.

Too few remembered deals have any one hand, but many have its pattern.
"""

from functools import lru_cache
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.card_bytes import masks_of
from napoleon_sim.kernel.jit import inline, kernel
from napoleon_sim.rules.cards import CLUBS, HAND_SIZE, JOKER, RANKS, SUITS, Cards, lowest, position
from napoleon_sim.rules.pack import Pack

BANDS = ("AKJ62", "AK2", "2")
"""The ways to band the ranks, from the finest. Each has the lowest rank of every band."""


class Patterns(NamedTuple):
    """The patterns of one pack and one way to band its ranks. The joker is a cell by itself."""

    cells: Array
    """Masks, with shape (cells,)."""
    cell_of_bit: Array
    cell_of_byte: Array
    grown: Array
    """Where a card leads from each part of a pattern, with shape (parts, cells).

    Part 0 is empty, and a fifth card leads to a pattern's number.
    """
    counts: Array
    """The cards in each cell, with shape (patterns, cells)."""
    members: Array
    """The cell of each card, with shape (patterns, cards)."""
    renamed: Array
    """The pattern that each becomes under every naming of the suits, shape (patterns, 24)."""
    sizes: Array
    """How many hands have each pattern, with shape (patterns,)."""

    def of_hands(self, hands: Array) -> Array:
        found = np.empty(len(hands), np.intp)
        _fill_patterns(self, hands, found)
        return found

    def count_in(self, packs: Array, places: Array) -> Array:
        """Count each pattern over every cut of the packs. The seats take the packs in turn."""
        seen = np.zeros(len(self.sizes), np.int64)
        _count_patterns(self, packs, places, seen)
        return seen


@lru_cache(maxsize=2 * len(BANDS))
def patterns_of(pack: Pack, bands: str) -> Patterns:
    edges = [JOKER, *(1 << len(SUITS) * RANKS.index(rank) for rank in bands)]
    suits = range(len(SUITS))
    masks = [(high - low) & CLUBS << suit for high, low in pairwise(edges) for suit in suits]
    cells = np.array([*masks, JOKER]) & pack.cards
    members, grown = np.zeros((1, 0), np.intp), list[Array]()
    for cards in range(1, HAND_SIZE + 1):
        added = np.tile(np.arange(len(cells)), len(members))
        longer = np.sort(np.column_stack([members.repeat(len(cells), axis=0), added]))
        codes = longer @ len(cells) ** np.arange(cards)
        _, firsts, which = np.unique(codes, return_index=True, return_inverse=True)
        before = sum(map(len, grown)) + len(members) if cards < HAND_SIZE else 0
        grown.append(which.reshape(len(members), -1) + before)
        members = longer[firsts]
    steps = np.vstack(grown).astype(np.uint16)
    namings = np.array(
        [
            [*(band + suit for band in range(0, len(masks), len(suits)) for suit in order), -1]
            for order in permutations(suits)
        ]
    )
    renamed = np.zeros((len(members), len(namings)), np.uint16)
    counts, sizes = np.zeros((len(members), len(cells)), np.int8), np.ones(len(members))
    room, each = np.bitwise_count(cells).astype(np.int8), np.arange(len(members))
    for own in members.T:
        renamed = steps[renamed, namings.T[own]]
        sizes *= (room[own] - counts[each, own]).clip(min=0) / (counts[each, own] + 1)
        counts[each, own] += 1

    def cell_of(cards: Array) -> Array:
        return np.asarray((cards[:, None] & cells != 0).argmax(axis=1), np.uint8)

    by_bit, by_byte = (
        cell_of(1 << np.arange(position(JOKER) + 1)),
        cell_of(masks_of(np.arange(256))),
    )
    return Patterns(cells, by_bit, by_byte, steps, counts, members, renamed, sizes)


@inline
def pattern_at(patterns: Patterns, pack: Array, depth: int, places: Array) -> int:
    """In a kernel, give the pattern of the hand that lies at these places below a cut."""
    part = 0
    for card in range(HAND_SIZE):
        at = depth + places[card]
        byte = pack[at - len(pack) if at >= len(pack) else at]
        part = int(patterns.grown[part, patterns.cell_of_byte[byte]])
    return part


@kernel
def _count_patterns(patterns: Patterns, packs: Array, places: Array, seen: Array) -> None:
    for row in range(len(packs)):
        pack, own = packs[row], places[row % len(places)]
        for depth in range(len(pack)):
            seen[pattern_at(patterns, pack, depth, own)] += 1


@kernel
def _fill_patterns(patterns: Patterns, hands: Array, found: Array) -> None:
    for index in range(len(hands)):
        hand: Cards = hands[index]
        part = 0
        while hand:
            part = int(patterns.grown[part, patterns.cell_of_bit[position(lowest(hand))]])
            hand &= hand - 1
        found[index] = part
