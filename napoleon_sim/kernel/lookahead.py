"""Looking ahead: trying each card on sampled deals that fit what the seat has seen.

Of the real deal it reads only the seat's own hand, the calls and the cards already played.
"""

import math

from numba import int64

from napoleon_sim.kernel.bidders import CERTAIN, Bidding
from napoleon_sim.kernel.classes import hand_key
from napoleon_sim.kernel.core.jit import call_at, copy_record, inline, kernel
from napoleon_sim.kernel.core.lanes import LANES, Array, Lanes, unpack
from napoleon_sim.kernel.core.randomness import PLAYING, following, random_bits, scaled, scramble
from napoleon_sim.kernel.core.settle import settle
from napoleon_sim.kernel.core.tricks import choose_cards, finish_play, lay_cards, start_play
from napoleon_sim.kernel.core.views import moment_of, seat_facts
from napoleon_sim.rules.cards import HAND_SIZE, Cards, count, lowest, nth
from napoleon_sim.rules.pack import FULL_SIZE

_ENOUGH_DEALS, _MOST_BATCHES = 200, 10
_TRIES_FOR_A_CALL, _FAILURES_FOR_A_CALL = 300, 12
_ODD_CARD_SURVIVES = 5
"""One deal in this many is kept when a seat played a card that the base player wouldn't have."""
_CONVINCING = 2.0
"""Standard errors by which a card must beat the base player's to replace it."""

# Rows of the work array: by seat, by card of the hand, and the unseen cards.
_SHOWN, _VOIDS, _NODE, _FAILURES, _GAIN, _SQUARES, _POOL = range(7)
WORK_SHAPE = (7, FULL_SIZE)


@kernel
def look_ahead(
    lanes: Lanes, worlds: Lanes, branch: Lanes, bidding: Bidding, base: Array, work: Array
) -> None:
    """Play as the player `base` does, unless sampled deals show that another card is better."""
    lanes.memory = base[1]
    call_at(base[0], lanes)
    for lane in range(lanes.active):
        if lanes.choices[lane]:
            copy_record(worlds, lanes)
            for seat in range(lanes.players):
                worlds.player_at[seat], worlds.memory_at[seat] = base[0], base[1]
            lanes.card[lane] = _best_card(lanes, lane, worlds, branch, bidding, work)


@kernel
def _best_card(
    lanes: Lanes, lane: int, worlds: Lanes, branch: Lanes, bidding: Bidding, work: Array
) -> Cards:
    usual, others = lanes.card[lane], lanes.choices[lane] ^ lanes.card[lane]
    step = lanes.trick * lanes.players + lanes.turn
    state, deals, best, sureness = (
        random_bits(lanes.seed, lanes.number[lane], PLAYING + step),
        0,
        0,
        0.0,
    )
    _note_what_is_known(lanes, lane, bidding, work)
    for _ in range(_MOST_BATCHES):
        state = _imagine(lanes, lane, worlds, bidding, work, state)
        deals += _replay(lanes, lane, worlds, state)
        _try_cards(worlds, branch, usual, others, work)
        best, top, sureness = usual, 0.0, 0.0
        for index in range(count(others)):
            gain, squares = work[_GAIN, index], work[_SQUARES, index]
            errors = gain / math.sqrt(squares + 1)
            sureness = max(sureness, errors)
            if errors > _CONVINCING and gain > top:
                best, top = nth(others, index), gain
        if deals >= _ENOUGH_DEALS and not 1 < sureness < 2 * _CONVINCING:
            break
    return best


@inline
def _note_what_is_known(lanes: Lanes, lane: int, bidding: Bidding, work: Array) -> None:
    node, now = 0, moment_of(lanes)
    for seat in range(lanes.players):
        _, _, work[_SHOWN, seat], work[_VOIDS, seat] = seat_facts(lanes, lane, now, seat)
        may_be_forced = seat == lanes.forced_seat and lanes.contract[lane] == 1
        work[_NODE, seat], work[_FAILURES, seat] = node, _FAILURES_FOR_A_CALL * may_be_forced
        node = bidding.next_node[node, unpack(lanes.calls[lane], seat)]
    for index in range(HAND_SIZE):
        work[_GAIN, index] = work[_SQUARES, index] = 0


@kernel
def _imagine(
    lanes: Lanes, lane: int, worlds: Lanes, bidding: Bidding, work: Array, state: int
) -> int:
    """Fill the worlds with deals, the declarer's hand first.

    Each hand is redrawn until it fits its call. That is slightly biased, and far cheaper than
    starting the deal again. A call that keeps failing is one that the bidder never makes.
    """
    players, me = lanes.players, lanes.seat[lane]
    unseen = lanes.pack & ~lanes.hand[lane] & ~lanes.played[lane]
    size, rest = count(unseen), unseen
    for index in range(size):
        work[_POOL, index], rest = lowest(rest), rest & rest - 1
    for world in range(LANES):
        worlds.calls[world], worlds.declarer[world] = lanes.calls[lane], lanes.declarer[lane]
        worlds.contract[world], free = lanes.contract[lane], unseen
        for offset in range(players):
            seat = (lanes.declarer[lane] + offset) % players
            held = work[_SHOWN, seat] | (lanes.hand[lane] if seat == me else 0)
            allowed, hand = free & ~work[_VOIDS, seat], held
            if count(allowed | held) < HAND_SIZE:
                allowed, worlds.contract[world] = free, 0  # players skip a lane with no contract
            is_read = seat != me and work[_FAILURES, seat] < _FAILURES_FOR_A_CALL
            for _ in range(_TRIES_FOR_A_CALL):
                hand = held
                while count(hand) < HAND_SIZE:
                    state = following(state, 1)
                    hand |= work[_POOL, scaled(scramble(state), size)] & allowed
                state = following(state, 1)
                if not is_read or _fits(lanes, lane, bidding, work, seat, hand, state):
                    work[_FAILURES, seat] -= is_read
                    break
            else:
                work[_FAILURES, seat] += 1
            worlds.hands[seat, world], free = hand, free & ~hand
    return state


@inline
def _fits(
    lanes: Lanes, lane: int, bidding: Bidding, work: Array, seat: int, hand: Cards, state: int
) -> bool:
    bidder, call = lanes.bidder_at[seat], unpack(lanes.calls[lane], seat)
    group = bidding.first_group[bidder] + bidding.group_of_key[bidder, hand_key(hand)]
    mix, drawn = bidding.cells[work[_NODE, seat], group], scaled(scramble(state), CERTAIN)
    floor = bidding.thresholds[mix, call - 1] if call else 0
    fits: bool = floor <= drawn < bidding.thresholds[mix, call]
    return fits


@kernel
def _replay(lanes: Lanes, lane: int, worlds: Lanes, state: int) -> int:
    """Play the real cards in each world, dropping most in which they would have been odd."""
    me, worlds.active, steps = lanes.seat[lane], LANES, lanes.trick * lanes.players + lanes.turn
    start_play(worlds)
    for step in range(steps):
        trick, seat = worlds.trick, worlds.seat[0]
        played = lanes.played_before[trick + 1, lane] if trick < lanes.trick else lanes.played[lane]
        card = worlds.hand[0] & played
        if seat != me:
            choose_cards(worlds, int64(0))
        for world in range(LANES):
            is_odd = seat != me and worlds.card[world] != card
            is_kept = scaled(random_bits(state, world, step), _ODD_CARD_SURVIVES) == 0
            worlds.contract[world] *= not is_odd or is_kept
            worlds.card[world] = card
        if step == 0:
            worlds.no_trumps = -(lanes.trumps[lane] == 0)  # for the dropped worlds too
        lay_cards(worlds)
    worlds.no_trumps = lanes.no_trumps
    alive = 0
    for world in range(LANES):
        alive += worlds.contract[world] != 0
    return alive


@kernel
def _try_cards(worlds: Lanes, branch: Lanes, usual: Cards, others: Cards, work: Array) -> None:
    """Add up what each of `others` gains on the usual card."""
    me = worlds.seat[0]
    for index in range(-1, count(others)):
        copy_record(branch, worlds)
        for world in range(LANES):
            branch.card[world] = usual if index < 0 else nth(others, index)
        lay_cards(branch)
        finish_play(branch)
        settle(branch)
        for world in range(LANES):
            if index < 0:
                worlds.chips[me, world] = branch.chips[me, world]
            elif worlds.contract[world]:
                gain = branch.chips[me, world] - worlds.chips[me, world]
                work[_GAIN, index] += gain
                work[_SQUARES, index] += gain * gain
