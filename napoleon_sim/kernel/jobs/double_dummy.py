"""Exact values with every card face up, and the other seats united against seat 1.

Each search asks only "does the declarer take at least so many?", which cuts off far more than a
search for the value. It tries one card of each run, counts sure trump tricks before going deeper,
and remembers what it has proved of each position between tricks.
"""

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.randomness import scramble
from napoleon_sim.kernel.jit import inline, kernel
from napoleon_sim.rules.cards import (
    CLUBS,
    HAND_SIZE,
    JOKER,
    Cards,
    above,
    beaters,
    count,
    either,
    highest,
    lowest,
    suit_of,
    sure_trump_tricks,
)
from napoleon_sim.rules.contracts import MAX_PLAYERS

_FRAME = np.dtype(
    [(name, "i8") for name in ("live", "seat", "led", "beating", "winner", "needed", "untried")]
)
_PROOF = np.dtype([("position", "i8"), ("deal", "i4"), ("least", "i2"), ("most", "i2")])
_PROOFS = 1 << 12
_UNKNOWN = -1


def lead_values(hands: Array, has_trumps: bool, is_misere: bool, named: Cards = CLUBS) -> Array:
    """Give the tricks that each lead takes, from the lowest card up, with shape (deals, places).

    `hands` has shape (deals, seats). A joker that is led names the suit `named`.
    """
    values = np.zeros((len(hands), HAND_SIZE), np.int64)
    frames, proofs = np.zeros(MAX_PLAYERS * HAND_SIZE, _FRAME), np.zeros(_PROOFS, _PROOF)
    _solve(hands, has_trumps, named, is_misere, frames, proofs, values)
    return values


@kernel
def _solve(
    deals: Array,
    has_trumps: bool,
    named: Cards,
    is_misere: bool,
    frames: Array,
    proofs: Array,
    values: Array,
) -> None:
    for deal in range(len(deals)):
        hands, leads, previous, tricks = deals[deal], deals[deal, 0], 0, 2
        live = 0
        for hand in hands:
            live |= hand
        for index in range(HAND_SIZE):
            lead = lowest(leads)
            leads ^= lead
            if not previous or lowest(live & above(previous)) != lead:
                trumps = JOKER | (named if lead == JOKER else suit_of(lead)) * has_trumps
                least, most = _sure_tricks(hands, live, trumps)
                while least < most:
                    needed = min(max(tricks, least + 1), most)  # start from the last lead's value
                    _set(frames[0], live, 0, 0, -1, 0, needed, lead)
                    if _takes(hands, trumps, is_misere, frames, proofs, deal + 1):
                        least = needed
                    else:
                        most = needed - 1
                tricks = least
            values[deal, index], previous = tricks, lead


@kernel
def _takes(
    hands: Array, trumps: Cards, is_misere: bool, frames: Array, proofs: Array, deal: int
) -> bool:
    """Search from the first frame, on a stack of our own: numba can't cache recursion."""
    players, depth = len(hands), 0
    while True:
        frame = frames[depth]
        card = _most_promising(frame, trumps, is_misere)
        frame.untried ^= card
        live, needed, answer = frame.live ^ card, frame.needed, _UNKNOWN
        led, beating, winner = (
            either(frame.led, trumps if card & trumps else suit_of(card)),
            frame.beating,
            frame.winner,
        )
        if card & beating:
            beating, winner = beaters(card, trumps), frame.seat
        seat = frame.seat + 1 if frame.seat + 1 < players else 0
        if count(hands[seat] & live) == count(hands[frame.seat] & live):  # the trick is complete
            seat, led, beating, needed = winner, 0, -1, needed - (winner == 0)
            least, most = _sure_tricks(hands, live, trumps)
            if least < needed <= most:
                proof = _proof_of(proofs, live, seat, trumps, deal)
                least, most = proof.least, proof.most
            answer = 1 if needed <= least else 0 if needed > most else _UNKNOWN
        if answer == _UNKNOWN:
            depth += 1
            hand = hands[seat] & live
            cards = _distinct(either(hand & led, hand), live, beating)
            _set(frames[depth], live, seat, led, beating, winner, needed, cards)
            continue
        while answer == ((frame.seat == 0) != is_misere) or not frame.untried:
            if depth == 0:
                return answer == 1
            if not frame.led:
                proof = _proof_of(proofs, frame.live, frame.seat, trumps, deal)
                if answer:
                    proof.least = frame.needed
                else:
                    proof.most = frame.needed - 1
            depth -= 1
            frame = frames[depth]


@inline
def _set(
    frame: np.record,
    live: int,
    seat: int,
    led: int,
    beating: int,
    winner: int,
    needed: int,
    cards: int,
) -> None:
    frame.live, frame.seat, frame.led, frame.beating = live, seat, led, beating
    frame.winner, frame.needed, frame.untried = winner, needed, cards


@inline
def _proof_of(proofs: Array, live: Cards, leader: int, trumps: Cards, deal: int) -> np.record:
    """Give the bounds known for a position. A new one takes the place of whatever was there."""
    position = (live << 3 | leader) << 4 | trumps & 15
    proof = proofs[scramble(position) & _PROOFS - 1]
    if proof.position != position or proof.deal != deal:
        proof.position, proof.deal = position, deal
        proof.least, proof.most = 0, HAND_SIZE
    return proof  # type: ignore[no-any-return]


@inline
def _distinct(legal: Cards, live: Cards, beating: Cards) -> Cards:
    """Drop each card whose next higher live one is in the same hand, and does the same here."""
    cards = rest = legal
    while rest:
        card = lowest(rest)
        rest ^= card
        higher = lowest(live & above(card)) & legal
        if higher and (higher & beating != 0) == (card & beating != 0):
            cards ^= card
    return cards


@inline
def _most_promising(frame: np.record, trumps: Cards, is_misere: bool) -> Cards:
    cards, beating, is_declarer = frame.untried, frame.beating, frame.seat == 0
    if not frame.led:
        return lowest(cards) if is_misere else highest(either(cards & trumps * is_declarer, cards))
    if is_misere:
        return highest(either(cards & ~beating, cards))
    winners = cards & beating if is_declarer or frame.winner == 0 else 0
    return lowest(either(winners, either(cards & ~trumps, cards)))


@inline
def _sure_tricks(hands: Array, live: Cards, trumps: Cards) -> tuple[int, int]:
    """Give the least and the most that the declarer can take from here, by the trumps alone."""
    own, lost = hands[0] & live & trumps, 0
    for seat in range(1, len(hands)):
        lost = max(lost, sure_trump_tricks(hands[seat] & live & trumps, own))
    return sure_trump_tricks(own, live & trumps & ~own), count(hands[0] & live) - lost
