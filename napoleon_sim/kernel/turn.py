"""What a player written in vector code sees.

Here a card is a byte, with its rank from 0 in the upper four bits, and a bit for its suit in the
lower four. So a higher byte is a higher card, `card & suits` tests its suit, and 0 is no card.
The joker is a rank above the ace. It has the suit of trumps (before the opening lead, that of the
declarer's best suit), or none if there are no trumps.
"""

import operator
from collections.abc import Callable
from enum import IntEnum
from functools import reduce
from typing import cast

from napoleon_sim.kernel.simd import (
    LANES,
    Record,
    Rows,
    Span,
    Value,
    Vector,
    folded,
    largest,
    per_lane,
    rows,
    single,
    singles,
    smallest,
    total,
    where,
)
from napoleon_sim.rules.cards import HAND_SIZE, RANKS
from napoleon_sim.rules.contracts import MAX_PLAYERS

SUIT_BITS = 15
RANK_SHIFT = 4
BARE_JOKER = len(RANKS) << RANK_SHIFT
STEPS = MAX_PLAYERS * HAND_SIZE
"""The most cards in a deal. A *step* is the playing of one."""
NO_GOAL = 0
MISERE_GOAL = 1

_ANY_CARD = 255


class Stage(IntEnum):
    """A player is compiled for each, and for each trick, so it may test them with a plain `if`."""

    OPENING = 0
    LEADING = 1
    FOLLOWING = 2


class Turn(Record):
    """All that the seat to play may know. A *goal* is the tricks bid plus one, or 0 for a pass."""

    players = single()
    """How many seats hold cards."""
    every_bidder = single()
    stripped = single()
    """How many cards the pack lacks."""
    has_joker = single()
    stock_size = single()
    """The most cards that a declarer may draw."""
    trick = single()
    """How many tricks are complete."""
    turn = single()
    """How many cards are on the table."""

    seat = per_lane()
    declarer = per_lane()
    goal = per_lane()
    """The contract's."""
    no_trumps = per_lane()
    trumps = per_lane()
    led = per_lane()
    winner = per_lane()
    """The seat that is winning the trick, or is on lead."""
    best = per_lane()
    """The card that is winning the trick."""

    goals = rows(MAX_PLAYERS)
    tricks = rows(MAX_PLAYERS)
    voids = rows(MAX_PLAYERS)
    """For each seat, the suits that it has failed to follow."""
    plays = rows(STEPS)
    played_by = rows(STEPS)
    notes = rows(10)
    """What `reading.read_rivals` has made of the plays, so that it reads each of them once."""
    _steps_noted = singles(LANES)

    @property
    def steps_noted(self) -> Vector:
        """How many plays are in this vector's `notes`."""
        return self._steps_noted[cast(Span, self.lanes).first]

    @steps_noted.setter
    def steps_noted(self, steps: Value) -> None:
        self._steps_noted[cast(Span, self.lanes).first] = steps

    @property
    def step(self) -> Vector:
        """How many cards have been played."""
        return self.trick * self.players + self.turn

    @property
    def hand(self) -> "Hand":
        """The cards that the seat has left, in ascending order. The engine knows where they are."""
        raise NotImplementedError

    def own_discard(self, place: Vector) -> Vector:
        """Give one of the cards that the seat has thrown, or 0, for a place under `stock_size`."""
        raise NotImplementedError


class Hand(tuple[Vector, ...]):
    """Some places, each with a card or 0."""

    def having(self, test: Callable[[Vector], Vector]) -> "Hand":
        return Hand(where(test(card), card) for card in self)

    def within(self, suits: Vector) -> "Hand":
        return self.having(lambda card: card & suits)

    def outside(self, suits: Vector) -> "Hand":
        return self.having(lambda card: card & suits == 0)

    def following(self, led: Vector) -> "Hand":
        """Give the cards that may be played to a lead of this suit."""
        return self.within(where(reduce(operator.or_, self) & led, led, _ANY_CARD))

    @property
    def highest(self) -> Vector:
        return largest(*self)

    @property
    def lowest(self) -> Vector:
        return smallest(*(card - 1 for card in self)) + 1  # no card wraps round to the top

    @property
    def size(self) -> Vector:
        return total(card != 0 for card in self)

    @property
    def top_of_best_suit(self) -> Vector:
        """The highest card of a whole hand's best suit. Suits that tie have two cards at most."""

        def strength(place: int) -> Vector:
            suit = self[place] & SUIT_BITS
            lower = Hand(self[:place]).within(suit)
            length_and_rank = lower.size << RANK_SHIFT | self[place] >> RANK_SHIFT
            return length_and_rank.to(16) << 8 | lower.highest | suit

        best = largest(*map(strength, range(1, len(self))))
        return (best >> 8).to(8) << RANK_SHIFT | best.to(8) & SUIT_BITS


def beats(card: Vector, best: Vector, trumps: Vector) -> Vector:
    """Tell whether a card takes the trick from the best so far, which is 0 before the lead."""
    rivals = where(best, best & SUIT_BITS, SUIT_BITS)
    return (
        (card & rivals != 0) & (card > best) | (card & trumps & ~rivals != 0) | (card == BARE_JOKER)
    )


def of_seat(turn: Turn, rows: Rows, seat: Vector) -> Vector:
    """Give each deal's value in the row of its own `seat`."""
    [value] = folded(
        turn.players, [rows[0]], lambda at, last: [where(seat == at, rows[at], last[0])]
    )
    return value


def seats_to_declarer(turn: Turn) -> Vector:
    """Count the seats to the left from the one to play, as far as the declarer."""
    return turn.declarer - turn.seat + where(turn.declarer < turn.seat, turn.players)


def declarer_is_to_play(turn: Turn) -> Vector:
    """Tell whether the declarer has still to play to this trick."""
    return seats_to_declarer(turn) < turn.players - turn.turn
