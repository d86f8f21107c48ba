"""What `expert` works out from the cards played, before it describes anything to its network."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from napoleon_sim.kernel.simd import Value, Vector, first_of, folded, total, where
from napoleon_sim.kernel.turn import BARE_JOKER, MISERE_GOAL, RANK_SHIFT, SUIT_BITS, Turn
from napoleon_sim.rules.cards import HAND_SIZE, RANKS

MISERE_ALIVE = HAND_SIZE + 1
"""In place of the tricks needed."""


def needs_of(turn: Turn, goal: Vector, tricks: Vector) -> Vector:
    """The tricks that a bid still needs, or 0 if it is decided."""
    needed = goal - 1 - tricks
    is_alive = (goal == MISERE_GOAL) & (tricks == 0)
    return where(is_alive, MISERE_ALIVE, where(needed <= HAND_SIZE - turn.trick, needed))


class Seats(NamedTuple):
    """What the seats have shown and still need. Rivals are those on the other side."""

    needs: Vector
    """The declarer's."""
    mine: Vector
    winner_needs: Vector
    bids_alive: Vector
    """Overcalled bids that are neither made nor lost, with a seat still to play counted twice."""
    rivals_void: Vector
    """The suits that every rival has shown out of."""
    void_once: Vector
    """Those that a defender still to play has."""
    all_void: Vector
    """Those that every seat still to play has."""
    out_of_trumps: Vector


def read_seats(turn: Turn) -> Seats:
    is_declarer = turn.seat == turn.declarer

    def with_seat(seat: Vector, so_far: list[Vector]) -> Seats:
        seats, voids = Seats(*so_far), turn.voids[seat]
        is_other, declares = turn.seat != seat, turn.declarer == seat
        distance = where(turn.seat > seat, turn.players) + seat - turn.seat
        is_to_play = is_other & (distance < turn.players - turn.turn)
        is_settled = declares | (turn.every_bidder != 0)
        needs = where(is_settled, needs_of(turn, turn.goals[seat], turn.tricks[seat]))
        overcalled = where(is_other & ~declares, needs)
        return Seats(
            where(declares, needs, seats.needs),
            where(is_other, seats.mine, needs),
            where(turn.winner == seat, overcalled, seats.winner_needs),
            seats.bids_alive + where(overcalled, 1 + is_to_play),
            seats.rivals_void & where(declares ^ is_declarer, voids, SUIT_BITS),
            seats.void_once | where(is_to_play & ~declares, voids),
            seats.all_void & where(is_to_play, voids, SUIT_BITS),
            seats.out_of_trumps + (is_other & (voids & turn.trumps != 0)),
        )

    none = turn.seat & 0
    start = Seats(none, none, none, none, none | SUIT_BITS, none, none | SUIT_BITS, none)
    return Seats(*folded(turn.players, start, with_seat))


class Rivals(NamedTuple):
    """What the other side has played."""

    suits: Vector
    trumps: Vector
    last_trump: Vector
    side_cards: Vector
    last_side_card: Vector


def read_rivals(turn: Turn, steps: Value) -> Rivals:
    is_declarer = turn.seat == turn.declarer

    def with_card(step: Vector, so_far: list[Vector]) -> Rivals:
        card = where((turn.played_by[step] == turn.declarer) ^ is_declarer, turn.plays[step])
        seen, trump = Rivals(*so_far), where(card & turn.trumps, card)
        return Rivals(
            seen.suits | card,
            seen.trumps + (trump != 0),
            first_of(trump, seen.last_trump),
            seen.side_cards + (card != trump),
            where(card != trump, card, seen.last_side_card),
        )

    return Rivals(*folded(steps, [turn.seat & 0] * len(Rivals._fields), with_card))


class SuitPlace(NamedTuple):
    """A card's place in its suit."""

    over: Vector
    """How many unseen cards outrank it."""
    under: Vector
    own_over: Vector
    own_under: Vector
    played: Vector


def suit_places(
    turn: Turn, trumps: Vector, steps: Value, others: Sequence[Vector]
) -> list[SuitPlace]:
    """Of each card of the hand, and then of some `others` that have been played."""
    hand, none = turn.hand, turn.seat & 0
    cards = [*hand, *others]
    suits = [card & SUIT_BITS for card in cards]

    def with_card(step: Vector, counts: list[Vector]) -> Iterator[Vector]:
        for at, (card, suit) in enumerate(zip(cards, suits, strict=True)):
            is_same = turn.plays[step] & suit != 0
            yield counts[2 * at] + is_same
            yield counts[2 * at + 1] + (is_same & (turn.plays[step] > card))

    counts, found = folded(steps, [none] * 2 * len(cards), with_card), []
    for at, (card, suit) in enumerate(zip(cards, suits, strict=True)):
        played, higher, rank = counts[2 * at], counts[2 * at + 1], card >> RANK_SHIFT
        if at < HAND_SIZE:
            own_over = total([none, *(each & suit != 0 for each in hand[at + 1 :])])
            own_under = total([none, *(each & suit != 0 for each in hand[:at])])
        else:
            own_over = hand.within(suit).having(card.__lt__).size
            own_under, played = hand.within(suit).size - own_over, played - 1
        top = len(RANKS) - 1 + where((card & trumps != 0) | (card == BARE_JOKER), turn.has_joker)
        over = top - rank - higher - own_over
        under = rank - (turn.stripped >> 2) - (played - higher) - own_under
        found.append(SuitPlace(over, under, own_over, own_under, played))
    return found
