"""Dealing: each deal's hands from its number, or from the masks or the packs that a job gives."""

from functools import partial, reduce

import numpy as np

from napoleon_sim.kernel.engine.card_bytes import (
    card_of_bit,
    in_order,
    mask_of,
    mask_of_all,
    take_lowest,
)
from napoleon_sim.kernel.engine.gathering import cut_and_deal, deal_from_any
from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.randomness import DEALING, vector_bits
from napoleon_sim.kernel.engine.scripts import Deals
from napoleon_sim.kernel.keys import key_after_look, key_of_cards
from napoleon_sim.kernel.simd import (
    Bound,
    Buffer,
    Memory,
    Vector,
    call_plain,
    counting,
    lane_by_lane,
    routine,
)
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.pack import FULL_SIZE

_POINT = 58
"""A random fraction of this many bits, times the cards left, has the pick in its top six bits.

The rest is the next fraction. A hand uses under 29 bits, so its bias is about one in a billion.
"""
_HASHED_AT_ONCE = 16
"""A full vector of 64-bit numbers would need more registers than there are."""


def dealing_stages(lanes: Memory, table: Table, deals: Deals) -> list[Bound]:
    """Give the routines that fill in `dealt` and the hands' keys."""
    if deals.packs is not None:
        stages = [cut_and_deal.bind(lanes, deals.packs)]
    elif deals.hands is None and table.model:
        stages = [deal_from_any.bind(lanes, table.model.packs)]
    elif deals.hands is None:
        stages = [_shuffle.bind(lanes)]
    else:
        stages = [_lay_out.bind(lanes, np.ascontiguousarray(deals.hands, np.int64))]
    stages.append(_find_keys.bind(lanes))
    return [*stages, _find_keys_after_look.bind(lanes)] if table.rules.peep else stages


@routine
def _shuffle(lanes: Lanes) -> None:
    """Pick each card's place among those left, then step it over the earlier picks.

    This is a Lehmer code, which needs no pack to shuffle. It is decoded from the last seat back.
    Any stock is dealt as one more hand, which changes none before it.
    """
    hands, size = (
        lanes.players + (lanes.stock_size != 0),
        FULL_SIZE + lanes.has_joker - lanes.stripped,
    )
    for seat in counting(hands):
        for deals in lanes.vectors(_HASHED_AT_ONCE):
            bits = vector_bits(lanes.seed, deals.number, DEALING + seat)
            for place in range(HAND_SIZE):
                bits = (bits & (1 << _POINT) - 1) * (size - seat * HAND_SIZE - place & 63)
                deals.dealt[seat, place] = bits >> _POINT
    for deals in lanes.vectors():
        cards = deals.dealt
        for later_seats in counting(hands):
            seat = hands - 1 - later_seats
            picks = [cards[seat, place] for place in range(HAND_SIZE)]
            for later in counting(later_seats):
                for place in range(HAND_SIZE):
                    cards[seat + 1 + later, place] = _past(cards[seat + 1 + later, place], picks)
            for place, pick in enumerate(picks):
                cards[seat, place] = _past(pick, picks[:place])
        for seat in counting(lanes.players):
            hand = in_order(cards[seat, place] + lanes.stripped for place in range(HAND_SIZE))
            for place, bit in enumerate(hand):
                cards[seat, place] = card_of_bit(bit)
        for depth in counting(lanes.stock_size):
            cards[lanes.players, depth] = card_of_bit(deals.stock(depth) + lanes.stripped)


def _past(place: Vector, picks: list[Vector]) -> Vector:
    return reduce(lambda moved, taken: moved + (moved >= taken), reversed(picks), place)


@routine
def _lay_out(lanes: Lanes, hands: Buffer) -> None:
    for seat in counting(lanes.players):
        for deals in lanes.vectors():
            left = hands[seat, deals.span]
            for place in range(HAND_SIZE):
                deals.dealt[seat, place], left = take_lowest(left)
    for depth in counting(hands.shape[0] - lanes.players):
        for deals in lanes.vectors():
            card, _ = take_lowest(hands[lanes.players + depth, deals.span])
            deals.dealt[lanes.players, depth] = card


@routine
def _find_keys(lanes: Lanes) -> None:
    for hand in counting(lanes.players):
        lanes.grouped_for[hand] = 0
        for deals in lanes.vectors():
            deals.keys[hand] = key_of_cards([deals.dealt[hand, at] for at in range(HAND_SIZE)])


@routine
def _find_keys_after_look(lanes: Lanes) -> None:
    for hand in counting(lanes.players):
        for deals in lanes.vectors():
            cards = mask_of_all(deals.dealt[hand, at] for at in range(HAND_SIZE))
            deals.keys_after_look[hand] = lane_by_lane(
                partial(call_plain, key_after_look), cards, mask_of(deals.stock(0)), only=cards != 0
            )
