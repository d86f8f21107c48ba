"""Dealing: each deal's hands from its number, or from the masks that a job gives."""

from functools import reduce

import numpy as np

from napoleon_sim.kernel.engine.card_bytes import card_of_bit
from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.randomness import DEALING, vector_bits
from napoleon_sim.kernel.engine.scripts import Deals
from napoleon_sim.kernel.simd import (
    Bound,
    Buffer,
    Memory,
    Vector,
    counting,
    largest,
    routine,
    smallest,
)
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.pack import FULL_SIZE

_POINT = 58
"""A random fraction of this many bits, times the cards left, has the pick in its top six bits.

The rest is the next fraction. A hand uses under 29 bits, so its bias is about one in a billion.
"""
_HASHED_AT_ONCE = 16
"""A full vector of 64-bit numbers would need more registers than there are."""
_SORTING_NETWORK = ((0, 1), (3, 4), (2, 4), (2, 3), (1, 4), (0, 3), (0, 2), (1, 3), (1, 2))


def dealing_stage(lanes: Memory, deals: Deals) -> Bound:
    """Give the routine that fills in `dealt`."""
    if deals.hands is None:
        return _shuffle.bind(lanes)
    return _lay_out.bind(lanes, np.ascontiguousarray(deals.hands, np.int64))


@routine
def _shuffle(lanes: Lanes) -> None:
    """Pick each card's place among those left, then step it over the earlier picks.

    This is a Lehmer code, which needs no pack to shuffle. It is decoded from the last seat back.
    """
    players, size = lanes.players, FULL_SIZE + lanes.has_joker - lanes.stripped
    for seat in counting(players):
        for deals in lanes.vectors(_HASHED_AT_ONCE):
            bits = vector_bits(lanes.seed, deals.number, DEALING + seat)
            for place in range(HAND_SIZE):
                bits = (bits & (1 << _POINT) - 1) * (size - seat * HAND_SIZE - place & 63)
                deals.dealt[seat, place] = bits >> _POINT
    for deals in lanes.vectors():
        cards = deals.dealt
        for later_seats in counting(players):
            seat = players - 1 - later_seats
            picks = [cards[seat, place] for place in range(HAND_SIZE)]
            for later in counting(later_seats):
                for place in range(HAND_SIZE):
                    cards[seat + 1 + later, place] = _past(cards[seat + 1 + later, place], picks)
            for place, pick in enumerate(picks):
                cards[seat, place] = _past(pick, picks[:place])
        for seat in counting(players):
            hand = [cards[seat, place] + lanes.stripped for place in range(HAND_SIZE)]
            for low, high in _SORTING_NETWORK:
                pair = hand[low], hand[high]
                hand[low], hand[high] = smallest(*pair), largest(*pair)
            for place, bit in enumerate(hand):
                cards[seat, place] = card_of_bit(bit)


def _past(place: Vector, picks: list[Vector]) -> Vector:
    return reduce(lambda moved, taken: moved + (moved >= taken), reversed(picks), place)


@routine
def _lay_out(lanes: Lanes, hands: Buffer) -> None:
    for seat in counting(lanes.players):
        for deals in lanes.vectors():
            left = hands[seat, deals.span]
            for place in range(HAND_SIZE):
                deals.dealt[seat, place] = card_of_bit(left.trailing_zeros().to(8))
                left &= left - 1
