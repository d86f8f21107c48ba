"""Packs that go from deal to deal unshuffled, by the rule of `rules/gathering.py`."""

from collections.abc import Callable
from functools import partial

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.card_bytes import card_of_bit, in_order
from napoleon_sim.kernel.engine.lanes import DRAW, TAKES_POOL, Lanes
from napoleon_sim.kernel.engine.randomness import CUTTING, SHUFFLING, scaled, vector_bits
from napoleon_sim.kernel.engine.settle import is_made
from napoleon_sim.kernel.simd import (
    LANES,
    Buffer,
    Rows,
    Value,
    Vector,
    counting,
    routine,
    smallest,
    stack_rows,
    where,
)
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import BARE_JOKER, STEPS
from napoleon_sim.rules.cards import HAND_SIZE, count
from napoleon_sim.rules.contracts import PASS
from napoleon_sim.rules.gathering import FIRST_ROUND
from napoleon_sim.rules.pack import FULL_SIZE

_MOST_CARDS = FULL_SIZE + 1


def new_packs(table: Table, deals: int) -> Array | None:
    """Give `Deals.packs` that have yet to be shuffled, or None at a table that always shuffles."""
    if table.rules.always_shuffles:
        return None
    return np.zeros((-(-deals // LANES), count(table.rules.pack.cards), LANES), np.uint8)


def _packs_of(deals: Lanes, packs: Buffer) -> Rows:
    return Rows(packs.part(deals.first // LANES), deals.lanes)


def _place(deals: Lanes, seat: Vector, card: int) -> Vector:
    """Say where in the pack one of a seat's cards lies."""
    if card < FIRST_ROUND:
        return seat * FIRST_ROUND + card
    return (deals.players - seat) * FIRST_ROUND + seat * HAND_SIZE + card - FIRST_ROUND


@routine
def cut_and_deal(lanes: Lanes, packs: Buffer) -> None:
    """Fill in `dealt`. A pack whose top card is 0 is shuffled first."""
    size = packs.shape[1]
    for deals in lanes.vectors():
        pack = _packs_of(deals, packs)
        for _, deal in deals.one_by_one(pack[0] == 0):
            _shuffle(deal, _packs_of(deal, packs), size)
        _cut(pack, stack_rows(deals, _MOST_CARDS), size, _depth(deals, size))
        _deal(deals, pack.__getitem__)


@routine
def deal_from_any(lanes: Lanes, packs: Buffer) -> None:
    """Fill in `dealt` from a random cut of any of these packs, which have shape (packs, cards)."""
    for deals in lanes.vectors():
        row = scaled(vector_bits(lanes.seed, deals.number, SHUFFLING), packs.shape[0]).to(32)
        _deal(deals, partial(_below_cut, packs, row, _depth(deals, packs.shape[1])))


def _below_cut(packs: Buffer, row: Vector, depth: Vector, place: Vector) -> Vector:
    return packs[row, smallest(depth + place, depth + place - packs.shape[1])]


def _depth(deals: Lanes, size: Value) -> Vector:
    return scaled(vector_bits(deals.seed, deals.number, CUTTING), size).to(8)


def _deal(deals: Lanes, card_at: Callable[[Vector], Vector]) -> None:
    for seat in counting(deals.players):
        hand = in_order(card_at(_place(deals, seat, card)) for card in range(HAND_SIZE))
        for place, card in enumerate(hand):
            deals.dealt[seat, place] = card
    for below in counting(deals.stock_size):
        deals.dealt[deals.players, below] = card_at(deals.players * HAND_SIZE + below)


def _shuffle(deal: Lanes, pack: Rows, size: Value) -> None:
    """Shuffle one lane's pack by putting each card in turn at a random place among those so far."""
    stream = vector_bits(deal.seed, deal.number, SHUFFLING)
    for card in counting(size):
        place = scaled(vector_bits(stream, card, SHUFFLING), card + 1)
        pack[card] = pack[place]
        pack[place] = card_of_bit(card + deal.stripped)


def _cut(pack: Rows, spare: Rows, size: Value, depth: Vector) -> None:
    """Move `depth` cards to the bottom, in a pass for each of its bits, to `spare` and back."""
    for bit in range(_MOST_CARDS.bit_length()):
        source, target = (spare, pack) if bit % 2 else (pack, spare)
        is_moved, step = depth & 1 << bit != 0, where(size > 1 << bit, 1 << bit)
        for place in counting(size):
            below = where(place + step < size, place + step, place + step - size)
            target[place] = where(is_moved, source[below], source[place])


@routine
def gather(lanes: Lanes, packs: Buffer) -> None:
    """Put each finished deal's cards back on its pack, and mark those due a shuffle."""
    for deals in lanes.vectors():
        pack, thrown_in = _packs_of(deals, packs), stack_rows(deals, STEPS)
        for seat in counting(lanes.players):
            for card in range(HAND_SIZE):
                thrown_in[seat * HAND_SIZE + card] = pack[_place(deals, seat, card)]
        cards, draw = lanes.players * HAND_SIZE, deals.term(DRAW, deals.contract)
        for step in counting(cards):
            played = where(deals.plays[step] < BARE_JOKER, deals.plays[step], BARE_JOKER)
            pack[step] = where(deals.contract == PASS, thrown_in[step], played)
        for below in counting(lanes.stock_size):  # the discards go from the highest down
            for place in counting(lanes.stock_size):
                is_here = draw == below + place + 1
                pack[cards + below] = where(is_here, deals.discards[place], pack[cards + below])
        for seat in counting(lanes.players):
            is_settled = (deals.declarer == seat) | (deals.every_bidder != 0)
            has_won = is_settled & is_made(deals.goals[seat], deals.tricks[seat])
            is_nap = deals.term(TAKES_POOL, deals.calls[seat]) != 0
            pack[0] = where(has_won & is_nap, 0, pack[0])
