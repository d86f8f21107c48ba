"""The play: whose turn it is, and who takes each trick.

A deal without a contract keeps its lane, which is cheaper than leaving it out, and plays no card.
"""

import operator
from collections.abc import Iterator
from functools import reduce

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.lanes import GOAL, NO_TRUMPS, Lanes, highest_call, term
from napoleon_sim.kernel.jit import call_at, kernel
from napoleon_sim.kernel.simd.routines import LANES, vectorised
from napoleon_sim.kernel.simd.values import Rows, Vector, counting, first_of, folded, where
from napoleon_sim.kernel.turn import BARE_JOKER, NO_GOAL, SUIT_BITS, Hand, beats
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.contracts import MAX_PLAYERS


@kernel
def play_tricks(
    state: Array,
    roster: Array,
    cards: Array,
    calls: Array,
    numbers: Array,
    count: int,
    given: Array,
    asked_from: int,
    until: int,
    chosen: Array,
    described: Array,
    tricks: Array,
) -> bool:
    """See `play.play`. If a player has no legal card, stop there and return False.

    `roster` has a row for each distinct player: a bit for each of its seats, the address of its
    code, and that of its weights.
    """
    lanes = state[0]
    players = lanes.players
    for done in range(0, count, LANES):
        lanes.active = active = min(count - done, LANES)
        lanes.trick = lanes.turn = lanes.masked = 0
        _start(active, lanes, cards[:, :, done:], calls[:, done:], numbers[done:])
        if lanes.has_joker:
            _hold_joker(active, lanes)
        for step in range(until):
            if lanes.trick == HAND_SIZE - 1:
                _play_last_card(active, lanes)
            elif step >= asked_from:
                for index in range(len(roster)):
                    _ask(active, lanes, roster[index, 0])
                    lanes.weights = roster[index, 2]
                    if not call_at(roster[index, 1], lanes):
                        return False
            if step < len(chosen):
                _note(active, lanes, chosen[step, done:])
            if step == until - 1 and len(described):
                _describe(active, lanes, described[:, done:], len(described))
            if step < len(given):
                _overrule(active, lanes, given[step, done:])
            if lanes.has_joker:
                _suit_joker(active, lanes, step)
            _lay(active, lanes, step)
            lanes.turn += 1
            if lanes.turn == players:
                lanes.trick, lanes.turn = lanes.trick + 1, 0
        _finish(active, lanes, tricks[:, done:])
    return True


@vectorised
def _start(lanes: Lanes, cards: Rows, calls: Rows, numbers: Rows) -> None:
    contract = highest_call(lanes, calls)
    lanes.goal, lanes.no_trumps = term(lanes, GOAL, contract), term(lanes, NO_TRUMPS, contract)
    lanes.best = lanes.led = lanes.trumps = lanes.card = contract & 0
    lanes.numbers = numbers[()]
    for seat in counting(lanes.players):
        is_declarer = calls[seat] == contract
        lanes.declarer = lanes.seat = lanes.winner = where(is_declarer, seat, lanes.declarer)
        lanes.goals[seat] = term(lanes, GOAL, calls[seat])
        lanes.tricks[seat] = lanes.voids[seat] = 0
        for place in range(HAND_SIZE):
            lanes.hands[seat, place] = cards[seat, place]
            lanes.hand[place] = where(is_declarer, cards[seat, place], lanes.hand[place])


@vectorised
def _hold_joker(lanes: Lanes) -> None:
    *others, top = Hand.of(lanes)
    is_trump = (top == BARE_JOKER) & (lanes.no_trumps == 0)
    lanes.hand[HAND_SIZE - 1] = top | where(is_trump, Hand(others).top_of_best_suit & SUIT_BITS)


@vectorised
def _suit_joker(lanes: Lanes, step: Vector) -> None:
    """Give the joker the suit of trumps, wherever it is."""
    named = first_of(lanes.card & SUIT_BITS, lanes.hand[HAND_SIZE - 1] & SUIT_BITS)
    joker = where(step, lanes.trumps, where(lanes.no_trumps == 0, named)) | BARE_JOKER
    lanes.card = where(lanes.card >= BARE_JOKER, joker, lanes.card)
    for seat in counting(lanes.players):
        top = lanes.hands[seat, HAND_SIZE - 1]
        lanes.hands[seat, HAND_SIZE - 1] = where(top >= BARE_JOKER, joker, top)


@vectorised
def _ask(lanes: Lanes, seats: Vector) -> None:
    is_theirs = [(seats & 1 << seat != 0) & (lanes.seat == seat) for seat in range(MAX_PLAYERS)]
    lanes.is_asked = reduce(operator.or_, is_theirs) & (lanes.goal != NO_GOAL)


@vectorised
def _play_last_card(lanes: Lanes) -> None:
    lanes.card = where(lanes.goal, Hand.of(lanes).highest)


@vectorised
def _note(lanes: Lanes, chosen: Rows) -> None:
    chosen[()] = lanes.card


@vectorised
def _describe(lanes: Lanes, described: Rows, rows: Vector) -> None:
    described[0], described[1] = lanes.choices, lanes.situation
    for row in counting(rows - 2):
        described[row + 2] = lanes.features[row]


@vectorised
def _overrule(lanes: Lanes, given: Rows) -> None:
    lanes.card = first_of(given[()], lanes.card)


@vectorised
def _lay(lanes: Lanes, step: Vector) -> None:
    """Play each lane's `card`, and give the turn to the next seat."""
    card, seat, is_last = lanes.card, lanes.seat, lanes.turn == lanes.players - 1
    lanes.plays[step], lanes.played_by[step] = card, seat
    led = where(lanes.turn, lanes.led, card & SUIT_BITS)
    lanes.trumps = where((step == 0) & (lanes.no_trumps == 0), led, lanes.trumps)
    wins = beats(card, lanes.best, lanes.trumps)
    lanes.winner = winner = where(wins, seat, lanes.winner)
    lanes.best = where(is_last, 0, where(wins, card, lanes.best))
    lanes.led, lanes.card = where(is_last, 0, led), card & 0
    lanes.seat = following = where(is_last, winner, where(seat + 1 != lanes.players, seat + 1))
    shown_out = where(card & led, 0, led)

    def update(other: Vector, hand: list[Vector]) -> Iterator[Vector]:
        lanes.voids[other] |= where(seat == other, shown_out)
        lanes.tricks[other] += is_last & (winner == other)
        for place in range(HAND_SIZE):
            held = lanes.hands[other, place]
            lanes.hands[other, place] = held = where(held != card, held)
            yield where(following == other, held, hand[place])

    for place, held in enumerate(folded(lanes.players, [card] * HAND_SIZE, update)):
        lanes.hand[place] = held


@vectorised
def _finish(lanes: Lanes, tricks: Rows) -> None:
    for seat in counting(lanes.players):
        tricks[seat] = where(lanes.goal, lanes.tricks[seat])
