"""What a player in vector code can work out from the cards that have been played."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from napoleon_sim.kernel.simd import Value, Vector, first_of, folded, total, when, where
from napoleon_sim.kernel.turn import BARE_JOKER, MISERE_GOAL, RANK_SHIFT, SUIT_BITS, Turn, of_seat
from napoleon_sim.rules.cards import HAND_SIZE, RANKS, SUITS

MISERE_ALIVE = HAND_SIZE + 1
"""This stands for the tricks needed by a Misère that has taken none."""


def needs_of(turn: Turn, goal: Vector, tricks: Vector) -> Vector:
    """Give the tricks that a bid still needs, or 0 if it is decided."""
    needed = goal - 1 - tricks
    is_alive = (goal == MISERE_GOAL) & (tricks == 0)
    return where(is_alive, MISERE_ALIVE, where(needed <= HAND_SIZE - turn.trick, needed))


class Seats(NamedTuple):
    """What the seats have shown and still need. Rivals are those on the other side."""

    needs: Vector
    """The tricks that the declarer needs, as `needs_of` gives them."""
    mine: Vector
    """The tricks that the seat to play needs, if its bid is settled."""
    winner_needs: Vector
    """The tricks that the trick's winner so far needs for an overcalled bid."""
    bids_alive: Vector
    """Overcalled bids that are neither made nor lost, with a seat still to play counted twice."""
    rivals_void: Vector
    """The suits that every rival has shown out of."""
    void_once: Vector
    """The suits that some defender still to play has shown out of."""
    all_void: Vector
    """The suits that every seat still to play has shown out of."""
    out_of_trumps: Vector
    """How many other seats have shown out of trumps."""


def read_seats(turn: Turn) -> Seats:
    is_declarer, none = turn.seat == turn.declarer, turn.seat & 0

    def is_to_play(seat: Vector) -> Vector:
        distance = where(turn.seat > seat, turn.players) + seat - turn.seat
        return distance - 1 < turn.players - turn.turn - 1  # the seat itself wraps round

    def with_voids(seat: Vector, so_far: list[Vector]) -> Iterator[Vector]:
        rivals_void, void_once, all_void, out_of_trumps = so_far
        voids, declares = turn.voids[seat], turn.declarer == seat
        yield rivals_void & where(declares ^ is_declarer, voids, SUIT_BITS)
        yield void_once | where(is_to_play(seat) & ~declares, voids)
        yield all_void & where(is_to_play(seat), voids, SUIT_BITS)
        yield out_of_trumps + ((turn.seat != seat) & (voids & turn.trumps != 0))

    def with_bid(seat: Vector, so_far: list[Vector]) -> Iterator[Vector]:
        mine, winner_needs, bids_alive = so_far
        needs, is_other = needs_of(turn, turn.goals[seat], turn.tricks[seat]), turn.seat != seat
        overcalled = where(is_other & (turn.declarer != seat), needs)
        yield where(is_other, mine, needs)
        yield where(turn.winner == seat, overcalled, winner_needs)
        yield bids_alive + where(overcalled, 1 + is_to_play(seat))

    needs = needs_of(turn, turn.goal, of_seat(turn, turn.tricks, turn.declarer))
    overcalling = where(turn.every_bidder, turn.players)
    bids = folded(overcalling, [where(is_declarer, needs), none, none], with_bid)
    voids = folded(turn.players, [none | SUIT_BITS, none, none | SUIT_BITS, none], with_voids)
    return Seats(needs, *bids, *voids)


class Played(NamedTuple):
    """What one side has played."""

    suits: Vector
    trumps: Vector
    last_trump: Vector
    side_cards: Vector
    last_side_card: Vector

    def after(self, card: Vector, trumps: Vector) -> "Played":
        """Add a card, in the lanes that have one."""
        trump = where(card & trumps, card)
        return Played(
            self.suits | card,
            self.trumps + (trump != 0),
            first_of(trump, self.last_trump),
            self.side_cards + (card != trump),
            where(card != trump, card, self.last_side_card),
        )


def read_rivals(turn: Turn) -> tuple[Played, Vector]:
    """Give what the other side has played, and how many trumps the seat knows to be gone."""
    size = len(Played._fields)

    def with_card(later: Vector, notes: list[Vector]) -> list[Vector]:
        step = turn.steps_noted + later
        declared = where(turn.played_by[step] == turn.declarer, turn.plays[step])
        return [
            *Played(*notes[:size]).after(declared, turn.trumps),
            *Played(*notes[size:]).after(turn.plays[step] ^ declared, turn.trumps),
        ]

    with when(turn.steps_noted == 0):
        for row in range(2 * size):
            turn.notes[row] = 0
    notes = [turn.notes[row] for row in range(2 * size)]
    notes = folded(turn.step - turn.steps_noted, notes, with_card)
    for row, note in enumerate(notes):
        turn.notes[row] = note
    turn.steps_noted = turn.step

    declarer, defenders = Played(*notes[:size]), Played(*notes[size:])
    gone = _with_thrown_trumps(turn, declarer.trumps + defenders.trumps)
    rivals = map(partial(where, turn.seat == turn.declarer), defenders, declarer)
    return Played(*rivals), gone


def trumps_gone(turn: Turn) -> Vector:
    """Count the trumps that the seat knows to be gone, more quickly than `read_rivals` does."""

    def with_card(step: Vector, trumps: list[Vector]) -> list[Vector]:
        return [trumps[0] + (turn.plays[step] & turn.trumps != 0)]

    return _with_thrown_trumps(turn, folded(turn.step, [turn.seat & 0], with_card)[0])


def _with_thrown_trumps(turn: Turn, played: Vector) -> Vector:
    def with_discard(place: Vector, trumps: list[Vector]) -> list[Vector]:
        return [trumps[0] + (turn.own_discard(place) & turn.trumps != 0)]

    return folded(turn.stock_size, [played], with_discard)[0]


class SuitPlace(NamedTuple):
    """A card's place in its suit."""

    over: Vector
    """How many unseen cards outrank it."""
    under: Vector
    """How many unseen cards it outranks."""
    own_over: Vector
    """How many cards of the hand outrank it."""
    own_under: Vector
    """How many cards of the hand it outranks."""
    played: Vector
    """How many other cards of its suit have been played."""


def suit_places(
    turn: Turn, trumps: Vector, steps: Value, others: Sequence[Vector]
) -> list[SuitPlace]:
    """Place each card of the hand, and then some `others` that have been played."""
    hand, none, found = turn.hand, turn.seat & 0, []
    cards = [*hand, *others]
    counts = _played_in_suit(turn, steps, cards)
    for at, (card, (played, higher)) in enumerate(zip(cards, counts, strict=True)):
        suit, rank = card & SUIT_BITS, card >> RANK_SHIFT
        if at < len(hand):
            own_over = total([none, *(share_a_suit(card, each) for each in hand[at + 1 :])])
            own_under = total([none, *(share_a_suit(each, card) for each in hand[:at])])
        else:
            own_over = hand.within(suit).having(card.__lt__).size
            own_under, played = hand.within(suit).size - own_over, played - 1
        top = len(RANKS) - 1 + where((card & trumps != 0) | (card == BARE_JOKER), turn.has_joker)
        over = top - rank - higher - own_over
        under = rank - (turn.stripped >> 2) - (played - higher) - own_under
        found.append(SuitPlace(over, under, own_over, own_under, played))
    return found


def share_a_suit(one: Vector, other: Vector) -> Vector:
    """Tell whether two cards are of the same suit."""
    return one & other & SUIT_BITS != 0


def _played_in_suit(
    turn: Turn, steps: Value, cards: Sequence[Vector]
) -> Iterator[tuple[Vector, Vector]]:
    """For each card, count those of its suit that have been played, and the higher ones of those.

    The seat's own discards count as played.

    With its halves swapped, a card sorts by suit and then by rank. So one comparison for each
    play counts all that come after a card, and the counts at the suits' bounds do the rest.
    """

    def by_suit(card: Vector) -> Vector:
        return card << RANK_SHIFT | card >> RANK_SHIFT

    def with_card(
        card_at: Callable[[Vector], Vector], place: Vector, counts: list[Vector]
    ) -> Iterator[Vector]:
        played = by_suit(card_at(place))
        return (count + (played > mark) for count, mark in zip(counts, marks, strict=True))

    bits, none = [1 << suit for suit in range(len(SUITS))], turn.seat & 0
    marks: list[Value] = [*((bit << RANK_SHIFT) - 1 for bit in bits), *map(by_suit, cards)]
    counts = folded(turn.stock_size, [none] * len(marks), partial(with_card, turn.own_discard))
    counts = folded(steps, counts, partial(with_card, turn.plays.__getitem__))
    from_suit = [*counts[: len(bits)], none]
    for card, after in zip(cards, counts[len(bits) :], strict=True):
        own, later = after, after  # so that a card with no suit has none
        for suit, bit in enumerate(bits):
            own = where(card & bit, from_suit[suit], own)
            later = where(card & bit, from_suit[suit + 1], later)
        yield own - later, after - later
