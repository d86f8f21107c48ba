"""A lane as the seat to play sees it. What a player doesn't read, the compiler leaves out."""

from typing import NamedTuple

from napoleon_sim.kernel.core.jit import inline
from napoleon_sim.kernel.core.lanes import Lanes, unpack
from napoleon_sim.kernel.core.randomness import PLAYING, random_bits
from napoleon_sim.rules.cards import HAND_SIZE, Cards
from napoleon_sim.rules.game import NO_BID, View


class Moment(NamedTuple):
    """What is the same in every lane. It is read before the loop, so that the loop vectorises."""

    players: int
    pack: Cards
    every_bidder: bool
    targets: int
    no_trumps: int
    seed: int
    trick: int
    turn: int


@inline
def moment_of(lanes: Lanes) -> Moment:
    return Moment(
        lanes.players,
        lanes.pack,
        lanes.every_bidder != 0,
        lanes.targets,
        lanes.no_trumps,
        lanes.seed,
        lanes.trick,
        lanes.turn,
    )


@inline
def view_of(lanes: Lanes, lane: int, now: Moment) -> View:
    hand, played, tricks = lanes.hand[lane], lanes.played[lane], lanes.tricks[lane]
    seat, declarer, contract = lanes.seat[lane], lanes.declarer[lane], lanes.contract[lane]
    my_bid = unpack(now.targets, unpack(lanes.calls[lane], seat)) - 1
    my_target = my_bid if now.every_bidder | (seat == declarer) else NO_BID
    seats_to_declarer = declarer - seat + (now.players if declarer < seat else 0)
    before = lanes.played_before[0, lane]
    for trick in range(1, HAND_SIZE):
        later = lanes.played_before[trick, lane]
        before = later if trick <= now.trick else before
    a, b, c = (
        seat_facts(lanes, lane, now, 0),
        seat_facts(lanes, lane, now, 1),
        seat_facts(lanes, lane, now, 2),
    )
    d, e, f = (
        seat_facts(lanes, lane, now, 3),
        seat_facts(lanes, lane, now, 4),
        seat_facts(lanes, lane, now, 5),
    )
    return View(
        hand=hand,
        legal=lanes.legal[lane],
        played=played,
        unseen=now.pack & ~hand & ~played,
        table=played & ~before,
        trumps=lanes.trumps[lane],
        led=lanes.led[lane],
        beating=lanes.beating[lane] & now.pack,
        players=now.players,
        seat=seat + 1,
        declarer=declarer + 1,
        winner=lanes.winner[lane] + 1,
        declarer_to_play=seats_to_declarer < now.players - now.turn,
        trick=now.trick,
        turn=now.turn,
        target=unpack(now.targets, contract) - 1,
        no_trumps=now.no_trumps >> contract & 1 != 0,
        every_bidder=now.every_bidder,
        my_target=my_target,
        my_tricks=unpack(tricks, seat),
        declarer_tricks=unpack(tricks, declarer),
        bids=(a[0], b[0], c[0], d[0], e[0], f[0]),
        tricks=(a[1], b[1], c[1], d[1], e[1], f[1]),
        shown=(a[2], b[2], c[2], d[2], e[2], f[2]),
        voids=(a[3], b[3], c[3], d[3], e[3], f[3]),
        random=_random(lanes, lane, now),
    )


@inline
def _random(lanes: Lanes, lane: int, now: Moment) -> int:
    purpose = PLAYING + now.trick * now.players + now.turn
    return random_bits(now.seed, lanes.number[lane], purpose) & (1 << 31) - 1


@inline
def seat_facts(lanes: Lanes, lane: int, now: Moment, seat: int) -> tuple[int, int, Cards, Cards]:
    """One seat's bid, tricks, cards played and the suits that it has shown out of."""
    shown = lanes.hands[seat, lane] & lanes.played[lane]
    voids, led, before = 0, lanes.led[lane], 0
    for trick in range(HAND_SIZE - 1):
        after, suit = lanes.played_before[trick + 1, lane], lanes.led_to[trick, lane]
        is_finished = trick < now.trick
        voids |= suit if is_finished & (shown & after & ~before & ~suit != 0) else 0
        before = after if is_finished else before
    voids |= led if shown & ~before & ~led else 0
    bid = unpack(now.targets, unpack(lanes.calls[lane], seat)) - 1
    return bid, unpack(lanes.tricks[lane], seat), shown, voids
