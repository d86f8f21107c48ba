"""A lane as a `View`. What a player doesn't read, the compiler leaves out."""

import operator
from functools import reduce
from typing import NamedTuple

import numpy as np
from numba import int64

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.randomness import PLAYING, RANDOM_IN_VIEW, random_bits
from napoleon_sim.kernel.jit import inline
from napoleon_sim.kernel.simd.routines import vectorised
from napoleon_sim.kernel.simd.values import Vector, counting, first_of, where
from napoleon_sim.kernel.turn import BARE_JOKER, RANK_SHIFT, SUIT_BITS, Hand
from napoleon_sim.rules.cards import CLUBS, JOKER, Cards, beaters
from napoleon_sim.rules.game import NO_BID, View


@vectorised
def fill_masks(lanes: Lanes) -> None:
    hand, steps = Hand.of(lanes), lanes.trick * lanes.players + lanes.turn
    lanes.hand_mask = reduce(operator.or_, map(_mask, hand))
    led = lanes.led.to(64) * CLUBS | where(lanes.led & lanes.trumps, lanes.hand_mask & JOKER)
    lanes.legal_mask = first_of(lanes.hand_mask & led, lanes.hand_mask)
    lanes.played_mask = where(lanes.masked, lanes.played_mask)
    for seat in counting(where(lanes.masked, 0, lanes.players)):
        lanes.shown_masks[seat] = 0
    for later in counting(steps - lanes.masked):
        step = lanes.masked + later
        card = _mask(lanes.plays[step])
        lanes.played_mask |= card
        lanes.table_mask = card | where(step > steps - lanes.turn, lanes.table_mask)
        for seat in counting(lanes.players):
            lanes.shown_masks[seat] |= where(lanes.played_by[step] == seat, card)
    lanes.table_mask = where(lanes.turn, lanes.table_mask)
    lanes.card_mask = lanes.hand_mask & 0  # which stays there if the player raises


@vectorised
def take_card(lanes: Lanes) -> None:
    """The player's card, or 0 if it isn't one that it may play."""
    legal = Hand.of(lanes).following(lanes.led)
    card = legal.having(lambda card: _mask(card) == lanes.card_mask).highest
    lanes.card = where(lanes.is_asked, card, lanes.card)


def _mask(card: Vector) -> Vector:
    return where(card < BARE_JOKER, card & SUIT_BITS, 1).to(64) << (card >> RANK_SHIFT << 2)


class Moment(NamedTuple):
    """What is the same in every lane. It is read before the loop, so that the loop vectorises."""

    players: int
    pack: Cards
    every_bidder: bool
    seed: int
    trick: int
    turn: int


@inline
def moment_of(lanes: np.void) -> Moment:
    is_every = lanes["every_bidder"] != 0
    return Moment(
        lanes["players"], lanes["pack"], is_every, lanes["seed"], lanes["trick"], lanes["turn"]
    )


@inline
def view_of(lanes: np.void, lane: int, now: Moment) -> View:
    hand, played = lanes["hand_mask"][lane], lanes["played_mask"][lane]
    seat, declarer = int64(lanes["seat"][lane]), int64(lanes["declarer"][lane])
    goals, tricks = _by_seat(lanes["goals"], lane), _by_seat(lanes["tricks"], lane)
    voids, best = _by_seat(lanes["voids"], lane), int64(lanes["best"][lane])
    joker = now.pack & JOKER if now.trick + now.turn else 0
    trumps, led = int64(lanes["trumps"][lane]) * CLUBS | joker, int64(lanes["led"][lane]) * CLUBS
    led = trumps if led & trumps or (now.turn and not led) else led
    on_top = (best & SUIT_BITS if best < BARE_JOKER else 1) << 4 * (best >> RANK_SHIFT)
    beating = beaters(on_top, trumps) if best else -1
    seats_to_declarer = declarer - seat + (now.players if declarer < seat else 0)
    bits = random_bits(
        now.seed, lanes["numbers"][lane], PLAYING + now.trick * now.players + now.turn
    )
    my_target = _at(goals, seat) - 1 if now.every_bidder | (seat == declarer) else NO_BID
    return View(
        hand=hand,
        legal=lanes["legal_mask"][lane],
        played=played,
        unseen=now.pack & ~hand & ~played,
        table=lanes["table_mask"][lane],
        trumps=trumps,
        led=led,
        beating=beating & now.pack,
        players=now.players,
        seat=seat + 1,
        declarer=declarer + 1,
        winner=int64(lanes["winner"][lane]) + 1,
        declarer_to_play=seats_to_declarer < now.players - now.turn,
        trick=now.trick,
        turn=now.turn,
        target=int64(lanes["goal"][lane]) - 1,
        no_trumps=lanes["no_trumps"][lane] != 0,
        every_bidder=now.every_bidder,
        my_target=my_target,
        my_tricks=_at(tricks, seat),
        declarer_tricks=_at(tricks, declarer),
        bids=_targets(goals),
        tricks=tricks,
        shown=_by_seat(lanes["shown_masks"], lane),
        voids=_suits(voids, trumps),
        random=bits & RANDOM_IN_VIEW,
    )


@inline
def _by_seat(rows: Array, lane: int) -> tuple[int, ...]:
    a, b, c = int64(rows[0, lane]), int64(rows[1, lane]), int64(rows[2, lane])
    return a, b, c, int64(rows[3, lane]), int64(rows[4, lane]), int64(rows[5, lane])


@inline
def _targets(goals: tuple[int, ...]) -> tuple[int, ...]:
    a, b, c, d, e, f = goals
    return a - 1, b - 1, c - 1, d - 1, e - 1, f - 1


@inline
def _suits(bits: tuple[int, ...], trumps: Cards) -> tuple[Cards, ...]:
    a, b, c, d, e, f = bits
    early = _suit(a, trumps), _suit(b, trumps), _suit(c, trumps)
    return (*early, _suit(d, trumps), _suit(e, trumps), _suit(f, trumps))


@inline
def _suit(bits: int, trumps: Cards) -> Cards:
    return bits * CLUBS | (trumps if bits & trumps else 0)


@inline
def _at(values: tuple[int, ...], seat: int) -> int:
    """By selects, since an index would keep the loop from vectorising."""
    a, b, c, d, e, f = values
    early, late = (
        a if seat == 0 else b if seat == 1 else c,
        d if seat == 3 else e if seat == 4 else f,
    )
    return early if seat < 3 else late
