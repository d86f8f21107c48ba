"""The kernel's working state: many deals side by side, one in each lane.

It is a single record, so every row lies at a constant offset. That is how LLVM knows that rows
don't overlap, and can turn a loop over lanes into vector code.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from napoleon_sim.kernel.core.jit import inline
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.contracts import MAX_PLAYERS, TARGETS, Rules

Lanes = Any
"""A record of type `LANES_TYPE`."""
Array = NDArray[Any]

LANES = 256
CALLS = len(TARGETS) + 1
TRICK_COUNTS = HAND_SIZE + 1
_ROW, _SEAT_ROWS, _TRICK_ROWS = (LANES,), (MAX_PLAYERS, LANES), (HAND_SIZE, LANES)

# "Packed" is four bits for each seat or call, in one integer: see `unpack`.
LANES_TYPE = np.dtype(
    [
        # The deal
        ("number", "i8", _ROW),
        ("hands", "i8", _SEAT_ROWS),  # as dealt
        # The auction
        ("calls", "i8", _ROW),  # packed
        ("contract", "i8", _ROW),
        ("declarer", "i8", _ROW),
        # The play
        ("played", "i8", _ROW),
        ("trumps", "i8", _ROW),
        ("tricks", "i8", _ROW),  # packed
        ("played_before", "i8", _TRICK_ROWS),  # as each trick began
        ("led_to", "i8", _TRICK_ROWS),  # the suit led to each finished trick
        # The trick
        ("led", "i8", _ROW),
        ("beating", "i8", _ROW),
        ("winner", "i8", _ROW),
        # The turn
        ("seat", "i8", _ROW),
        ("hand", "i8", _ROW),
        ("legal", "i8", _ROW),
        ("card", "i8", _ROW),
        # The settlement
        ("chips", "i4", _SEAT_ROWS),
        # Room to work
        ("picks", "u1", (MAX_PLAYERS * HAND_SIZE, LANES)),
        ("cards", "u1", (HAND_SIZE, LANES)),
        ("key", "u4", _ROW),
        ("node", "u4", _ROW),
        ("call", "u4", _ROW),
        ("pot", "i4", _ROW),
        # For a player with a network
        ("choices", "i8", _ROW),
        ("notes", "i8", (4, LANES)),
        ("situation", "i8", _ROW),
        ("table_features", "i8", (2, LANES)),  # a byte each
        ("card_features", "i8", (HAND_SIZE, 2, LANES)),
        # The same in every lane
        ("active", "i8"),  # how many lanes are in use
        ("seed", "u8"),
        ("trick", "i8"),
        ("turn", "i8"),
        ("asked", "i8"),  # a bit for each seat that the player being called sits in
        ("memory", "i8"),  # the address of that player's weights, if it has any
        ("bidder_at", "i8", (MAX_PLAYERS,)),  # each seat's bidder, as an index into `Bidding`
        ("player_at", "i8", (MAX_PLAYERS,)),  # the address of each seat's player
        ("memory_at", "i8", (MAX_PLAYERS,)),
        # The rules
        ("players", "i8"),
        ("pack", "i8"),
        ("forced_seat", "i8"),  # -1 if there is none
        ("every_bidder", "i8"),
        ("targets", "i8"),  # packed, plus one, so that a pass is 0
        ("no_trumps", "i8"),  # a bit for each call
        ("payoff", "i4", (CALLS * TRICK_COUNTS,)),
    ],
    align=True,
)
_CACHE_LINE = 64


def new_lanes(rules: Rules, players: int, seed: int) -> Lanes:
    """Empty lanes that know the rules."""
    memory = np.zeros(LANES_TYPE.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    lanes = memory[start : start + LANES_TYPE.itemsize].view(LANES_TYPE)[0]
    forced = rules.forced_seat(players)
    lanes["seed"], lanes["players"], lanes["pack"] = seed, players, rules.pack.cards
    lanes["forced_seat"] = -1 if forced is None else forced
    lanes["every_bidder"] = rules.every_bidder
    bids = list(enumerate(rules.ladder, start=1))
    lanes["targets"] = sum(bid.target + 1 << 4 * call for call, bid in bids)
    lanes["no_trumps"] = sum(1 << call for call, bid in bids if not bid.trumps)
    payoffs = [bid.settle(tricks) for bid in rules.ladder for tricks in range(TRICK_COUNTS)]
    lanes["payoff"][TRICK_COUNTS : TRICK_COUNTS + len(payoffs)] = payoffs
    return lanes


@inline
def unpack(packed: int, index: int) -> int:
    return packed >> 4 * index & 15


@inline
def seat_entrant(lanes: Lanes, seat: int, entrant: Array) -> None:
    """Put a row of `Table.roster` in a seat."""
    lanes.bidder_at[seat], lanes.player_at[seat] = entrant[0], entrant[1]
    lanes.memory_at[seat] = entrant[2]


@inline
def number_lanes(lanes: Lanes, first: int, count: int, step: int) -> None:
    """Put up to `count` deal numbers in the lanes."""
    lanes.active = min(count, LANES)
    for lane in range(LANES):
        lanes.number[lane] = first + lane * step
