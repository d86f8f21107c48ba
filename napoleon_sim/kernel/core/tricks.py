"""The play: whose turn it is, what is legal, and who takes each trick.

All lanes are at the same trick and turn, though at different seats. A deal that was thrown in keeps
its lane, which is cheaper than leaving it out, and its cards count for nothing.
"""

from numba import int64

from napoleon_sim.kernel.core.jit import call_at, inline, kernel
from napoleon_sim.kernel.core.lanes import LANES, Lanes
from napoleon_sim.rules.cards import HAND_SIZE, beaters, either, suit_of
from napoleon_sim.rules.contracts import MAX_PLAYERS


class IllegalCard(Exception):
    """A player chose a card that it may not play. The lanes are left as it saw them."""


@kernel
def play(lanes: Lanes) -> None:
    """Play all five tricks."""
    start_play(lanes)
    finish_play(lanes)


@kernel
def start_play(lanes: Lanes) -> None:
    lanes.trick = lanes.turn = 0
    for lane in range(LANES):
        lanes.played[lane] = lanes.trumps[lane] = lanes.tricks[lane] = 0
        lanes.winner[lane] = lanes.declarer[lane]
    _start_trick(lanes)


@kernel
def finish_play(lanes: Lanes) -> None:
    while lanes.trick < HAND_SIZE:
        choose_cards(lanes, int64(0))
        lay_cards(lanes)


@kernel
def choose_cards(lanes: Lanes, done: int) -> None:
    """Ask each distinct player once, for the lanes where it has the turn.

    `done` has a bit for each seat whose card is already in `lanes.card`.
    """
    if lanes.trick == HAND_SIZE - 1:
        for lane in range(LANES):
            lanes.card[lane] = lanes.legal[lane]
        return
    for seat in range(lanes.players):
        if not done >> seat & 1:
            lanes.asked = 0
            for other in range(seat, lanes.players):
                lanes.asked |= (lanes.player_at[other] == lanes.player_at[seat]) << other
            lanes.asked &= ~done
            done |= lanes.asked
            lanes.memory = lanes.memory_at[seat]
            call_at(lanes.player_at[seat], lanes)
    faults = 0
    for lane in range(lanes.active):
        card = lanes.card[lane]
        faults |= card & (~lanes.legal[lane] | card - 1) | card - 1 >> 63  # not one legal card
    if faults:
        raise IllegalCard


@kernel
def lay_cards(lanes: Lanes) -> None:
    """Play each lane's `card`, and move on to the next turn."""
    if lanes.turn == 0:
        _lead(lanes)
    players = lanes.players
    for lane in range(LANES):
        card, seat, beating = lanes.card[lane], lanes.seat[lane], lanes.beating[lane]
        trumps, winner = lanes.trumps[lane], lanes.winner[lane]
        higher = beaters(card, trumps)
        lanes.beating[lane] = higher if card & beating else beating
        lanes.winner[lane] = seat if card & beating else winner
        lanes.played[lane] |= card
        _give_turn(lanes, lane, 0 if seat + 1 == players else seat + 1)
    lanes.turn += 1
    if lanes.turn == players:
        led_to = lanes.led_to[lanes.trick]
        for lane in range(LANES):
            led_to[lane] = lanes.led[lane]
            lanes.tricks[lane] += 1 << 4 * lanes.winner[lane]
        lanes.trick, lanes.turn = lanes.trick + 1, 0
        if lanes.trick < HAND_SIZE:
            _start_trick(lanes)


@inline
def _lead(lanes: Lanes) -> None:
    for lane in range(LANES):
        lanes.led[lane] = suit_of(lanes.card[lane])
    if lanes.trick == 0:
        no_trumps = lanes.no_trumps
        for lane in range(LANES):
            led = lanes.led[lane]
            lanes.trumps[lane] = 0 if no_trumps >> lanes.contract[lane] & 1 else led


@inline
def _start_trick(lanes: Lanes) -> None:
    played_before = lanes.played_before[lanes.trick]
    for lane in range(LANES):
        played_before[lane] = lanes.played[lane]
    for lane in range(LANES):
        lanes.led[lane], lanes.beating[lane] = 0, -1
        _give_turn(lanes, lane, lanes.winner[lane])


@inline
def _give_turn(lanes: Lanes, lane: int, seat: int) -> None:
    hand = lanes.hands[0, lane]
    for other in range(1, MAX_PLAYERS):  # selects, since a gather is slow
        held = lanes.hands[other, lane]
        hand = held if seat == other else hand
    hand &= ~lanes.played[lane]
    lanes.seat[lane], lanes.hand[lane] = seat, hand
    lanes.legal[lane] = either(hand & lanes.led[lane], hand)
