"""Which cards `expert` considers, and what its network is told. A change here needs new weights.

Cards are described by how many unseen cards outrank them, never by their names, so what it
learns carries over between suits, tricks and packs. Each feature crosses a few small facts.
"""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import cast

from napoleon_sim.kernel.players import Choices, Shape
from napoleon_sim.kernel.simd import Value, Vector, first_of, smallest, total, where
from napoleon_sim.kernel.turn import (
    BARE_JOKER,
    MISERE_GOAL,
    RANK_SHIFT,
    SUIT_BITS,
    Hand,
    Stage,
    Turn,
    beats,
    seats_to_declarer,
)
from napoleon_sim.rules.cards import HAND_SIZE, RANKS, SUITS, TRICK_COUNTS
from napoleon_sim.rules.contracts import MIN_PLAYERS
from napoleon_sim.rules.pack import SIZES
from napoleon_sim.strategies.players.baselines import greedy
from napoleon_sim.strategies.players.reading import (
    MISERE_ALIVE,
    Seats,
    SuitPlace,
    read_rivals,
    read_seats,
    share_a_suit,
    suit_places,
)

SHAPE = Shape(situations=54, shared=10, own=5, values=127, units=16)

# How many values a fact can take
_PLACES = len(RANKS) + 1
_NEEDS = MISERE_ALIVE + 1
_TRICKS = HAND_SIZE - 1
"""The last trick has no choice."""
_MOST_SEATS = 6
"""A larger table is described as one of this size."""
_FEWEST_RANKS = min(SIZES) // len(SUITS)

# Each situation has weights of its own. These are the first of three: on lead, early and late.
_DECLARING = 0
_DEFENDING = 6
_OVERCALLED = 12
_AT_MISERE = 3
"""Added to `_DECLARING`, `_DEFENDING` or `_OVERCALLED`, it gives the same aim at Misère."""
_TAKING_THE_REST = 20
"""The seat declares with no trick to spare, so only the chance of losing none counts."""
_NEEDING_ONE = 23
"""The seat defends against a declarer who has no trick to spare."""
# The opening lead
_OPENING = 18
_OPENING_MISERE = 19
_OPENING_HIGH = 26
"""The seat makes the opening lead for a bid of 4 or more."""

GENERAL_CASES = [*range(_TAKING_THE_REST), 0, 1, 2, 6, 7, 8, _OPENING]
"""For each situation, the one that it is a case of, from whose weights its training starts."""


def expert(turn: Turn, stage: Stage) -> Choices:
    choices = _opening(turn) if stage is Stage.OPENING else _later(turn, stage)
    # Two players bid on hands that more would pass, so they have weights of their own.
    return choices._replace(situation=_crossed(choices.situation, (turn.players == MIN_PLAYERS, 2)))


def _crossed(first: Value, *digits: tuple[Value, int]) -> Vector:
    """Pack several numbers into one, as digits. Each comes with how many values it takes.

    A number that is too large counts as its last value.
    """
    for value, size in digits:
        is_truth = isinstance(value, Vector) and value.bits == 1
        first = first * size + (value if is_truth else smallest(value, size - 1))
    return cast(Vector, first)


def _table(turn: Turn) -> Vector:
    """Give one feature for the contract and the size of the pack."""
    ranks = len(RANKS) - (turn.stripped >> 2) - _FEWEST_RANKS
    return _crossed(turn.goal - 1, (turn.no_trumps, 2), (ranks, len(SIZES)))


def _opening(turn: Turn) -> Choices:
    """Describe the hand as if its best suit were trumps, and each opening lead by its own suit."""
    hand, is_misere = turn.hand, turn.goal == MISERE_GOAL
    usual = hand.top_of_best_suit & SUIT_BITS
    cards, target = suit_places(turn, where(turn.no_trumps, 0, usual), 0, []), turn.goal - 1
    places = [where(is_misere, card.under, card.over) for card in cards]
    held = [
        _card(place, card, held & usual != 0)
        for place, card, held in zip(places, cards, hand, strict=True)
    ]

    def own(at: int) -> tuple[Vector, ...]:
        card, others = cards[at], _others_in_suit(hand, at)
        length, is_usual = card.own_over + card.own_under, hand[at] & usual != 0
        return (
            held[at],
            _crossed(places[at], (target, TRICK_COUNTS)),
            _crossed(length, (is_usual, 2), (card.own_over, 2), (target, TRICK_COUNTS)),
            _crossed(_top_other_in_suit(hand, at, places), (length, 4), (is_usual, 2)),
            _crossed(_place_of(others.lowest, hand, places), (length, 4), (card.own_over, 2)),
        )

    trumps, side = hand.within(usual), hand.outside(usual)
    tops = (trumps.highest, trumps.having(trumps.highest.__gt__).highest, trumps.lowest)
    shared = (
        _crossed(
            target,
            (turn.players - MIN_PLAYERS, _MOST_SEATS - 1),
            (turn.every_bidder, 2),
            (turn.has_joker, 2),
        ),
        _table(turn),
        _crossed(trumps.size, (target, TRICK_COUNTS), (hand[-1] >= BARE_JOKER, 2)),
        _crossed(trumps.size, (turn.players - MIN_PLAYERS, _MOST_SEATS - 1)),
        *(_crossed(_place_of(card, hand, places), (trumps.size, TRICK_COUNTS)) for card in tops),
        *(
            _crossed(_place_of(card, hand, places), (target, TRICK_COUNTS))
            for card in (trumps.highest, side.highest, side.lowest)
        ),
    )
    options = _distinct(hand, cards, [turn.seat == turn.seat] * HAND_SIZE, keep_highest=True)
    # Of three trumps, the highest is led if it is the best, or for a high bid between two players.
    is_best = _place_of(trumps.highest, hand, places) == 0
    is_urgent = (target >= 4) & (turn.players == MIN_PLAYERS)
    is_plain = (trumps.size >= 3) & (is_best | is_urgent) & ~is_misere & (turn.no_trumps == 0)
    options = _only(where(is_plain, trumps.highest), hand, options)
    situation = where(is_misere, _OPENING_MISERE, where(target >= 4, _OPENING_HIGH, _OPENING))
    return Choices(options, situation, shared, held, [*map(own, range(len(hand)))])


def _later(turn: Turn, stage: Stage) -> Choices:
    """Describe the position and each card that may be played, after the opening lead."""
    hand, trumps, led = turn.hand, turn.trumps, turn.led
    is_declarer = turn.seat == turn.declarer
    seats, is_misere = read_seats(turn), turn.goal == MISERE_GOAL
    rivals, trumps_gone = read_rivals(turn)
    *cards, best, last = suit_places(turn, trumps, turn.step, [turn.best, rivals.last_trump])
    ducks = where(seats.mine, seats.mine == MISERE_ALIVE, is_misere)
    places = [where(ducks, card.under, card.over) for card in cards]
    wins = [beats(card, turn.best, trumps) for card in hand]
    held = [
        _card(place, in_suit, card & trumps != 0, card & seats.rivals_void != 0)
        for card, in_suit, place in zip(hand, cards, places, strict=True)
    ]

    def own(at: int) -> tuple[Vector, ...]:
        card, suit, is_trump = cards[at], hand[at] & SUIT_BITS, hand[at] & trumps != 0
        shown = (seats.rivals_void, seats.void_once, seats.all_void, rivals.suits)
        lower = total([led & 0, *(each != 0 for each in Hand(hand[:at]).outside(trumps))])
        return (
            held[at],
            _crossed(
                where(ducks, card.over, card.under), (wins[at], 2), (is_trump, 2), (suit == led, 2)
            ),
            _crossed(smallest(card.played, 6), *((suit & suits != 0, 2) for suits in shown)),
            _crossed(
                _top_other_in_suit(hand, at, places),
                (card.own_under, 4),
                (is_trump, 2),
            ),
            _crossed(lower, (card.own_over, 3), (wins[at], 2), (turn.trick, _TRICKS)),
        )

    to_declarer, is_ruffed = seats_to_declarer(turn), (turn.best & trumps != 0) & (led != trumps)
    behind = (seats.rivals_void & led, seats.void_once & led, seats.all_void & trumps)
    trumps_out = len(RANKS) + turn.has_joker - (turn.stripped >> 2) - trumps_gone
    own_trumps, discard = hand.within(trumps).size, rivals.last_side_card
    size = smallest(turn.players, _MOST_SEATS)
    place_in_trick = turn.turn - where(turn.turn > 1, turn.players - size)
    shared = (
        _crossed(
            (size - MIN_PLAYERS) * _MOST_SEATS + place_in_trick + led * 0,
            (where(is_ruffed, 2, led == trumps), 3),
        ),
        _crossed(seats.needs, (turn.trick, _TRICKS), (rivals.side_cards, 4)),
        _crossed(seats.mine, (turn.trick, _TRICKS), (seats.bids_alive, 4)),
        _table(turn),
        _crossed(
            smallest(to_declarer, size - 1),
            (turn.winner == turn.declarer, 2),
            (seats.winner_needs, _NEEDS),
        ),
        _crossed(
            smallest(seats.out_of_trumps, size - 1),
            *((suits != 0, 2) for suits in (*behind, seats.rivals_void & trumps)),
        ),
        _crossed(
            where(turn.best, where(ducks, best.under, best.over)),
            (is_ruffed, 2),
            (turn.trick, _TRICKS),
        ),
        # A declarer leads trumps from the top, and a defender follows from the bottom.
        _crossed(
            where(rivals.trumps, where(is_declarer, last.over, last.under)),
            (rivals.trumps, 4),
            (turn.trick > 1, 2),
        ),
        _crossed(where(trumps, trumps_out - own_trumps), (own_trumps, TRICK_COUNTS)),
        _crossed(
            where(discard, 1 + (discard >> RANK_SHIFT)),
            (hand.within(discard & SUIT_BITS).size, 3),
            (seats.rivals_void & ~trumps != 0, 2),
        ),
    )

    is_tight = seats.needs == HAND_SIZE - turn.trick
    aim = where(
        is_declarer,
        where(is_tight, _TAKING_THE_REST, _DECLARING + where(is_misere, _AT_MISERE)),
        where(seats.mine, _OVERCALLED, where(is_tight, _NEEDING_ONE, _DEFENDING))
        + where(ducks, _AT_MISERE),
    )
    is_late = where(
        is_declarer, turn.turn == turn.players - 1, to_declarer >= turn.players - turn.turn
    )
    situation = aim + (1 + is_late if stage is Stage.FOLLOWING else 0)
    options = _distinct(hand.following(led), cards, wins, keep_highest=stage is Stage.LEADING)
    if stage is Stage.FOLLOWING:
        options = _cheapest(turn, options, wins, may_waste=ducks | is_misere)
    options = _only(_by_rule(turn, stage, seats, wins), hand, options)
    return Choices(options, situation, shared, held, [*map(own, range(len(hand)))])


def _card(place: Vector, card: SuitPlace, is_trump: Vector, is_void: Value = 0) -> Vector:
    """Describe a card as a top or lower trump, or a side card that is alone, on top or beneath."""
    side = 2 + 3 * is_void + where(card.own_over, 2, card.own_under != 0)
    return 1 + _crossed(where(is_trump, card.own_over != 0, side), (place, _PLACES))


def _others_in_suit(hand: Hand, at: int) -> Hand:
    return Hand(hand[:at] + hand[at + 1 :]).within(hand[at] & SUIT_BITS)


def _place_of(card: Vector, hand: Hand, places: Sequence[Vector]) -> Vector:
    """Give the place of a card of the hand, or one past the last place for no card."""
    found = total(where(card == held, place) for held, place in zip(hand, places, strict=True))
    return where(card, found, _PLACES)


def _top_other_in_suit(hand: Hand, at: int, places: Sequence[Vector]) -> Vector:
    """Give the place of the hand's highest other card of one card's suit, as `_place_of` would."""
    found: Value = _PLACES
    for other, (held, place) in enumerate(zip(hand, places, strict=True)):
        found = found if other == at else where(share_a_suit(held, hand[at]), place, found)
    return cast(Vector, found)


def _without(cards: Hand, is_spared_by: Callable[[int, int], Vector | None]) -> Hand:
    """Drop each card that another one among them makes pointless."""

    def is_pointless(at: int) -> Vector:
        tests = (is_spared_by(at, other) for other in range(len(cards)) if other != at)
        return reduce(operator.or_, (test for test in tests if test is not None), cards[at] == 0)

    return Hand(where(~is_pointless(at), card) for at, card in enumerate(cards))


def _distinct(
    legal: Hand, cards: Sequence[SuitPlace], wins: Sequence[Vector], keep_highest: bool
) -> Hand:
    """Keep one card of each run that has no unseen card within it."""

    def is_equal(at: int, other: int) -> Vector | None:
        if (other > at) != keep_highest:
            return None
        is_same = share_a_suit(legal[at], legal[other])
        return is_same & (cards[at].over == cards[other].over) & (wins[at] == wins[other])

    return _without(legal, is_equal)


def _cheapest(turn: Turn, legal: Hand, wins: Sequence[Vector], may_waste: Vector) -> Hand:
    """Keep the lowest of a suit's cards that do the same to the trick, unless it `may_waste`."""
    is_last = turn.turn == turn.players - 1

    def is_dearer(at: int, other: int) -> Vector | None:
        if other > at:
            return None
        is_same = share_a_suit(legal[at], legal[other]) & (wins[at] == wins[other])
        return is_same & (~wins[at] | is_last) & ~may_waste

    return _without(legal, is_dearer)


def _only(by_rule: Vector, hand: Hand, options: Hand) -> Hand:
    """Leave no other option wherever a rule has given a card."""
    return Hand(
        where(by_rule, where(card == by_rule, card), option)
        for card, option in zip(hand, options, strict=True)
    )


def _by_rule(turn: Turn, stage: Stage, seats: Seats, wins: Sequence[Vector]) -> Vector:
    """Give the card where a rule knows it, or 0. With no bid at stake, that is `greedy`'s.

    Each rule spares the network a turn at which it could gain next to nothing.
    """
    is_over = seats.needs + seats.mine + seats.bids_alive == 0
    is_declarer, is_alone = turn.seat == turn.declarer, turn.every_bidder == 0
    is_tight, hand = seats.needs == HAND_SIZE - turn.trick, turn.hand
    if stage is not Stage.FOLLOWING:
        trumps = hand.within(turn.trumps).highest
        draws_trumps = is_declarer & is_tight & (trumps != 0) & (turn.players == MIN_PLAYERS)
        return where(is_over | draws_trumps, greedy(turn, stage))
    legal = hand.following(turn.led)
    winner = Hand(where(does, card) for card, does in zip(legal, wins, strict=True)).lowest
    has_played = seats_to_declarer(turn) >= turn.players - turn.turn
    must_win, is_ahead = is_alone & has_played & is_tight, turn.winner == turn.declarer
    is_last = is_declarer & (turn.turn == turn.players - 1)
    takes_it = is_alone & is_last & ((seats.needs == 1) | is_tight) | must_win & is_ahead
    return first_of(
        where(takes_it, winner),
        where(is_over | must_win & ~is_ahead, greedy(turn, stage)),
    )
