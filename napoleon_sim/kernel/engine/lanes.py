"""The state of the play: many deals side by side, one in each lane, at the same trick and turn."""

from functools import lru_cache
from typing import Annotated

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.simd.routines import LANES, WIDEST, record_type
from napoleon_sim.kernel.simd.values import Rows, Vector, folded, largest, where
from napoleon_sim.kernel.turn import Byte, Single, Turn
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.contracts import MAX_PLAYERS, MOST_CALLS, Rules

MOST_FEATURES = 128
_CACHE_LINE = 64
GOAL, NO_TRUMPS, WIN, LOSE = range(4)
Wide = Annotated[Vector, "i8", LANES]


class Terms:
    """The rules that bear on the play and the settlement."""

    players: Single
    every_bidder: Single
    calls: Single
    terms: Annotated[Rows, "i8", MOST_CALLS, 4]
    """For each call: its goal, whether it is played without trumps, and its two stakes."""


class Lanes(Turn, Terms):
    """Vector code sees a row as a `Vector`, and a kernel indexes it by lane."""

    hands: Annotated[Rows, "u1", MAX_PLAYERS, HAND_SIZE, LANES]
    is_asked: Byte
    """Whether the player being called has the turn, in a deal that has a contract."""
    card: Byte
    numbers: Wide
    seed: Single
    active: Single
    """How many lanes are in use."""
    # For a player that takes a `View`
    masked: Single
    """How many of the plays are in the masks."""
    hand_mask: Wide
    legal_mask: Wide
    played_mask: Wide
    table_mask: Wide
    shown_masks: Annotated[Rows, "i8", MAX_PLAYERS, LANES]
    card_mask: Wide
    pack: Single
    # For a network
    choices: Byte
    """A bit for each place of the hand that is to be scored."""
    situation: Byte
    features: Annotated[Rows, "u1", MOST_FEATURES, LANES]
    score: Annotated[Vector, "u4", LANES]
    """The best so far, with its card in the lowest byte."""
    weights: Single
    """Their address."""


LANES_TYPE, TERMS_TYPE = record_type(Lanes), record_type(Terms)


def new_lanes(rules: Rules, players: int, seed: int) -> Array:
    """An array of one record."""
    lanes = aligned_zeros(LANES_TYPE.itemsize).view(LANES_TYPE)
    terms = terms_of(rules, players)
    for name in TERMS_TYPE.names or ():
        lanes[name] = terms[name]
    lanes["seed"], lanes["pack"], lanes["stripped"] = seed, rules.pack.cards, rules.pack.stripped
    lanes["has_joker"] = rules.pack.joker
    return lanes


@lru_cache(maxsize=64)
def terms_of(rules: Rules, players: int) -> Array:
    terms = np.zeros(1, TERMS_TYPE)
    terms["players"], terms["calls"] = players, len(rules.calls)
    terms["every_bidder"] = rules.every_bidder
    for call, bid in enumerate(rules.ladder, start=1):
        terms["terms"][0, call] = bid.target + 1, not bid.trumps, bid.win, bid.lose
    return terms


def term(rules: Terms, column: int, calls: Vector) -> Vector:
    """One of the terms of each deal's call."""
    [found] = folded(
        rules.calls,
        [calls & 0],
        lambda call, last: [where(calls == call, rules.terms[call, column], last[0])],
    )
    return found


def highest_call(rules: Terms, calls: Rows) -> Vector:
    return folded(rules.players, [calls[0]], lambda seat, top: [largest(calls[seat], *top)])[0]


def aligned_zeros(size: int) -> Array:
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:size]


def new_rows(count: int, *shape: int, dtype: type = np.uint8) -> Array:
    """Rows with room for whole vectors: an odd number, so that they don't collide in the cache."""
    return np.zeros((*shape, (-(-count // WIDEST) | 1) * WIDEST), dtype)


def padded(values: Array) -> Array:
    rows = new_rows(values.shape[-1], *values.shape[:-1], dtype=values.dtype.type)
    rows[..., : values.shape[-1]] = values
    return rows
