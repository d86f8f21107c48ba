"""The play: whose turn it is, and who takes each trick.

The hands are kept in the order of play, and turned once a trick so that the winner's comes first.
So no turn has to pick out a hand. A deal without a contract keeps its lane, which is cheaper than
leaving it out, and plays no card.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from napoleon_sim.kernel.engine.card_bytes import bytes_of
from napoleon_sim.kernel.engine.lanes import LEADS_LOWEST, Lanes
from napoleon_sim.kernel.engine.scripts import NO_SEAT, Deals, Script
from napoleon_sim.kernel.engine.seats import roster_of
from napoleon_sim.kernel.simd import (
    Bound,
    Buffer,
    Callees,
    Memory,
    Rows,
    Value,
    Vector,
    counting,
    first_of,
    routine,
    stack_rows,
    when,
    where,
)
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import BARE_JOKER, NO_GOAL, STEPS, SUIT_BITS, Hand, beats
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.contracts import MAX_PLAYERS

_STEPS, _LEADER, _WATCHED = range(3)
"""The columns of the array that has a row for each script."""
_TOP = HAND_SIZE - 1
"""The place in a hand of its highest card, and so of any joker."""


def tricks_stage(lanes: Memory, table: Table, deals: Deals, scripts: Sequence[Script]) -> Bound:
    """Give the routine that fills in the `plays` and each seat's `tricks`."""
    if deals.tricks is not None:
        return _look_up_tricks.bind(lanes, deals.tricks)
    whole = HAND_SIZE * table.dealt_in
    settings = [(whole if s.steps is None else s.steps, s.leader, s.watched) for s in scripts]
    cards = bytes_of([[*script.cards, *[0] * (STEPS - len(script.cards))] for script in scripts])
    plays = np.zeros((0, 0), np.uint8) if deals.plays is None else np.ascontiguousarray(deals.plays)
    roster, seats = roster_of(lanes, table, scripts)
    return _play_tricks.bind(lanes, np.array(settings), cards, plays, roster, seats)


@routine
def _look_up_tricks(lanes: Lanes, known: Buffer) -> None:
    """Only the declarer's tricks are right, which is enough where only its bid is settled."""
    for deals in lanes.vectors():
        tricks = known[deals.hand_of(deals.declarer), deals.contract, deals.span.indexes]
        for seat in counting(lanes.players):
            deals.tricks[seat] = tricks


@routine
def _play_tricks(
    lanes: Lanes, settings: Buffer, cards: Buffer, plays: Buffer, roster: Callees, seats: Buffer
) -> None:
    """`cards` has shape (scripts, steps), and `seats`, of each player, (scripts, roster)."""
    script = lanes.script
    lanes.trick = lanes.turn = 0
    for row in range(MAX_PLAYERS + 1):
        lanes.steps_shown[row] = 0
    for deals in lanes.vectors():
        _start(deals)
    for step in counting(settings[script, _STEPS]):
        for deals in lanes.vectors():
            leader = settings[script, _LEADER]
            deals.given = where(
                (deals.declarer == leader) | (leader == NO_SEAT), cards[script, step]
            )
            with when(step < plays.shape[0]):
                deals.given = first_of(plays[step, deals.span], deals.given)
            _offer_turn(deals, settings[script, _WATCHED])
        for player in counting(where(lanes.trick < HAND_SIZE - 1, roster.count)):
            lanes.asked_seats = seats[script, player]
            roster[player]()
        for deals in lanes.vectors():
            _lay_card(deals, step)
        lanes.turn += 1
        with when(lanes.turn == lanes.players):
            lanes.trick, lanes.turn = lanes.trick + 1, 0
            for deals in lanes.vectors():
                _gather_trick(deals)


def _start(deals: Lanes) -> None:
    deals.seat = deals.winner = deals.declarer
    deals.best = deals.led = deals.trumps = deals.steps_noted = 0
    for seat in counting(deals.players):
        deals.tricks[seat] = deals.voids[seat] = 0
    _turn_hands(deals, deals.dealt, HAND_SIZE, deals.shift, deals.declarer)
    with when(deals.stock_size):
        for place in range(HAND_SIZE):
            deals.hands[0, place] = where(
                deals.discards[0], deals.kept[place], deals.hands[0, place]
            )
    with when(deals.may_lead_lowest):
        deals.must_lead_low = deals.term(LEADS_LOWEST, deals.contract)
    with when(deals.has_joker):  # until the lead names trumps, it has the declarer's best suit
        *others, top = deals.hand
        is_trump = (top == BARE_JOKER) & (deals.no_trumps == 0)
        deals.hands[0, _TOP] = top | where(is_trump, Hand(others).top_of_best_suit & SUIT_BITS)


def _turn_hands(deals: Lanes, source: Rows, places: int, shift: Value, leader: Vector) -> None:
    """Fill the first places of `hands` from the source, starting with its hand `shift + leader`.

    It takes a pass for the lowest bit of `leader`, one for the rest, and a third for seat 7.
    """
    halfway, seat_of = stack_rows(deals, MAX_PLAYERS, HAND_SIZE), deals.round_the_table
    is_odd, by_two, by_four = (leader & bit != 0 for bit in (1, 2, 4))
    for turn in counting(deals.players):
        own = seat_of(turn + shift)
        for at in range(places):
            halfway[turn, at] = where(is_odd, source[seat_of(own + 1), at], source[own, at])
    for turn in counting(deals.players):
        two_on = seat_of(turn + 2)
        for at in range(places):
            card = where(by_two, halfway[two_on, at], halfway[turn, at])
            deals.hands[turn, at] = where(by_four, halfway[seat_of(two_on + 2), at], card)
    with when(deals.players == MAX_PLAYERS):
        for turn in counting(deals.players):
            for at in range(places):
                by_six = halfway[seat_of(turn + 6), at]
                deals.hands[turn, at] = where(by_two & by_four, by_six, deals.hands[turn, at])


def _offer_turn(deals: Lanes, watched: Vector) -> None:
    """Mark the deals in which a player is to be asked. To the last trick, there is no choice."""
    is_open = (deals.goal != NO_GOAL) & ((deals.given == 0) | (deals.seat == watched))
    deals.waiting, deals.card = where(is_open, 1 << deals.seat), 0
    with when(deals.trick == HAND_SIZE - 1):
        deals.card = deals.hands[deals.turn, 0]


def _lay_card(deals: Lanes, step: Vector) -> None:
    """Play each deal's card, and give the turn to the next seat."""
    with when((step == 0) & (deals.may_lead_lowest != 0)):
        deals.card, deals.given = _lowered(deals, deals.card), _lowered(deals, deals.given)
        deals.must_lead_low = 0
    deals.chosen[step] = deals.card
    deals.card = where(deals.goal, first_of(deals.given, deals.card))
    with when(deals.has_joker):
        _give_joker_its_suit(deals, step)
    card, seat, turn = deals.card, deals.seat, deals.turn
    deals.plays[step], deals.played_by[step] = card, seat
    with when(deals.trick < HAND_SIZE - 1):  # close the gap that the card leaves
        for place, (held, above) in enumerate(pairwise([*deals.hand, 0])):
            deals.hands[turn, place] = where(held < card, held, above)
    with when(turn == 0):
        deals.led, deals.best, deals.winning_turn = card & SUIT_BITS, card, 0
        with when(step == 0):
            deals.trumps = where(deals.no_trumps, 0, deals.led)
    with when(turn != 0):
        wins, shown_out = (
            beats(card, deals.best, deals.trumps),
            where(card & deals.led, 0, deals.led),
        )
        deals.best, deals.winner = where(wins, card, deals.best), where(wins, seat, deals.winner)
        deals.winning_turn = where(wins, turn, deals.winning_turn)
        for other in counting(deals.players):
            deals.voids[other] |= where(seat == other, shown_out)
    deals.seat = deals.round_the_table(seat + 1)


def _lowered(deals: Lanes, lead: Vector) -> Vector:
    """Where the lead must be low, give the lowest card of the suit that was chosen."""
    lowest = first_of(deals.hand.within(lead & SUIT_BITS).lowest, deals.hand.lowest, lead)
    return where((deals.must_lead_low != 0) & (lead != 0), lowest, lead)


def _give_joker_its_suit(deals: Lanes, step: Vector) -> None:
    """Give the joker the suit of trumps, whether it is held or is being played."""
    named = first_of(deals.card & SUIT_BITS, deals.hands[0, _TOP] & SUIT_BITS)
    joker = where(step, deals.trumps, where(deals.no_trumps, 0, named)) | BARE_JOKER
    deals.card = where(deals.card >= BARE_JOKER, joker, deals.card)
    for turn in counting(where(step, 0, deals.players)):
        top = deals.hands[turn, _TOP]
        deals.hands[turn, _TOP] = where(top >= BARE_JOKER, joker, top)


def _gather_trick(deals: Lanes) -> None:
    is_played, winner = deals.goal != NO_GOAL, deals.winner
    for seat in counting(deals.players):
        deals.tricks[seat] += is_played & (winner == seat)
    deals.seat, deals.best, deals.led = winner, 0, 0
    for left in range(1, HAND_SIZE):
        with when(deals.trick == HAND_SIZE - left):
            _turn_hands(deals, deals.hands, left, 0, deals.winning_turn)
