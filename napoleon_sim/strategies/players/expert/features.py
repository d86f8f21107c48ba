"""What `expert`'s network is told. A change here needs new weights.

Cards are described by how many unseen cards outrank them, never by their names, so what it
learns carries over between suits, tricks and packs.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from napoleon_sim.kernel.players import Choices, Shape
from napoleon_sim.kernel.turn import (
    MISERE_GOAL,
    RANK_SHIFT,
    SUIT_BITS,
    Hand,
    Stage,
    Turn,
    beats,
    of_seat,
    seats_to_declarer,
)
from napoleon_sim.kernel.vectors import Vector, first_of, folded, smallest, total, where
from napoleon_sim.rules.cards import HAND_SIZE, RANKS, TRICK_COUNTS
from napoleon_sim.rules.contracts import MAX_PLAYERS
from napoleon_sim.strategies.players.baselines import greedy

SHAPE = Shape(situations=20, shared=11, own=15, values=48, units=64)
_NO_CARD = len(RANKS)
"""In place of a count of higher cards."""
_MISERE_ALIVE = HAND_SIZE + 1
"""In place of the tricks needed."""
_COUNTS, _NEEDS = _NO_CARD + 1, _MISERE_ALIVE + 1
"""How many values each of those two can take."""
_DECLARING, _DEFENDING, _OVERCALLED, _OPENING = 0, 2, 4, 18
"""Aims, each followed by the same at Misère. The last is a situation by itself."""


def _needs(turn: Turn, goal: Vector, tricks: Vector) -> Vector:
    """The tricks that a bid still needs, or 0 if it is decided."""
    needed = goal - 1 - tricks
    is_alive = (goal == MISERE_GOAL) & (tricks == 0)
    return where(is_alive, _MISERE_ALIVE, where(needed <= HAND_SIZE - turn.trick, needed))


class Others(NamedTuple):
    """What the other seats have shown."""

    declarer_voids: Vector
    void_once: Vector
    """The suits that a defender still to play has shown out of."""
    all_void: Vector
    """The suits that every seat still to play has shown out of."""
    out_of_trumps: Vector
    bids_alive: Vector
    """Overcalled bids that are neither made nor lost, with a seat still to play counted twice."""
    winner_needs: Vector


def _survey(turn: Turn) -> Others:
    def with_seat(seat: Vector, so_far: list[Vector]) -> Others:
        others, voids = Others(*so_far), turn.voids[seat]
        is_other, is_declarer = turn.seat != seat, turn.declarer == seat
        distance = where(turn.seat > seat, turn.players) + seat - turn.seat
        is_to_play = is_other & (distance < turn.players - turn.turn)
        needs = where(
            is_other & ~is_declarer & (turn.every_bidder != 0),
            _needs(turn, turn.goals[seat], turn.tricks[seat]),
        )
        return Others(
            others.declarer_voids | where(is_declarer, voids),
            others.void_once | where(is_to_play & ~is_declarer, voids),
            others.all_void & where(is_to_play, voids, SUIT_BITS),
            others.out_of_trumps + (is_other & (voids & turn.trumps != 0)),
            others.bids_alive + where(needs, 1 + is_to_play),
            where(turn.winner == seat, needs, others.winner_needs),
        )

    none = turn.seat & 0
    return Others(
        *folded(turn.players, [none, none, none | SUIT_BITS, none, none, none], with_seat)
    )


def _played(
    turn: Turn, tests: Callable[[Vector, Vector], list[Vector]], steps: Vector
) -> list[Vector]:
    """For each test of a card and its player, how many of the first plays pass it."""
    start = [turn.seat & 0 for _ in tests(turn.best, turn.seat)]
    return folded(
        steps,
        start,
        lambda step, counts: map(
            operator.add, counts, tests(turn.plays[step], turn.played_by[step])
        ),
    )


def _is_over(one: Vector, other: Vector) -> Vector:
    return (one & other & SUIT_BITS != 0) & (one > other)


def expert(turn: Turn, stage: Stage) -> Choices:
    hand, others, trumps, led = Hand.of(turn), _survey(turn), turn.trumps, turn.led
    steps, is_declarer, is_last = (
        turn.trick * turn.players + turn.turn,
        turn.seat == turn.declarer,
        turn.turn == turn.players - 1,
    )
    needs = _needs(turn, turn.goal, of_seat(turn, turn.tricks, turn.declarer))
    mine = where(
        is_declarer | (turn.every_bidder != 0),
        _needs(turn, of_seat(turn, turn.goals, turn.seat), of_seat(turn, turn.tricks, turn.seat)),
    )

    def theirs(step: Vector, so_far: list[Vector]) -> list[Vector]:
        card = where(turn.played_by[step] == turn.declarer, turn.plays[step])
        suits, low, held, side = so_far
        trump = where(card & trumps, card)
        return [
            suits | card & SUIT_BITS,
            smallest(low, trump - 1),
            held + (trump != 0),
            side + (card != trump),
        ]

    none = led & 0
    their_suits, low, their_trumps, their_side = folded(steps, [none, none - 1, none, none], theirs)
    probes = [*hand, turn.best, low + 1]
    higher = _played(turn, lambda card, _: [_is_over(card, each) for each in probes], steps)
    lower = _played(turn, lambda card, _: [_is_over(each, card) for each in probes], steps)
    gone = _played(turn, lambda card, _: [_is_over(card, each) for each in hand], steps - turn.turn)
    [trumps_played] = _played(turn, lambda card, _: [card & trumps != 0], steps)
    ranks = [card >> RANK_SHIFT for card in probes]
    own_over = [total(_is_over(other, card) for other in hand) for card in probes]
    own_under = [total(_is_over(card, other) for other in hand) for card in probes]
    over = [
        len(RANKS) - 1 - rank - a - b for rank, a, b in zip(ranks, higher, own_over, strict=True)
    ]
    under = [
        rank - (turn.stripped >> 2) - a - b
        for rank, a, b in zip(ranks, lower, own_under, strict=True)
    ]

    legal = hand.following(led)

    def is_shadowed(at: int) -> Vector:
        gaps = [(later, ranks[later] - ranks[at] - 1) for later in range(at + 1, HAND_SIZE)]
        return reduce(
            operator.or_,
            (
                _is_over(legal[later], legal[at]) & (gap <= 2) & (gone[at] - gone[later] == gap)
                for later, gap in gaps
            ),
            none != 0,
        )

    winners = legal.having(lambda card: beats(card, turn.best, trumps))
    defeats = (turn.winner == turn.declarer) & (needs == HAND_SIZE - turn.trick)
    decides = is_last & where(is_declarer, needs == 1, defeats) & (turn.every_bidder == 0)
    by_rule = first_of(
        where(decides, winners.lowest),
        where(needs + mine + others.bids_alive == 0, greedy(turn, stage)),
    )
    options = Hand(
        where(where(by_rule, card == by_rule, ~is_shadowed(at)), card)
        for at, card in enumerate(legal)
    )

    is_misere, to_declarer = turn.goal == MISERE_GOAL, seats_to_declarer(turn)
    aim = where(
        is_declarer,
        _DECLARING + is_misere,
        where(mine, _OVERCALLED + (mine == _MISERE_ALIVE), _DEFENDING + is_misere),
    )
    is_late = where(is_declarer, is_last, to_declarer >= turn.players - turn.turn)
    situation = (
        _OPENING + is_misere
        if stage is Stage.OPENING
        else 3 * aim + (1 + is_late if stage is Stage.FOLLOWING else 0)
    )
    is_ruffed = (turn.best & trumps != 0) & (led != trumps)
    behind = (others.declarer_voids & led != 0) + 2 * (others.void_once & led != 0)
    ranks_in_pack = len(RANKS) - (turn.stripped >> 2)
    shared = (
        (turn.players - 2) * MAX_PLAYERS + turn.turn,
        needs + turn.trick * _NEEDS,
        mine + turn.trick * _NEEDS,
        (turn.no_trumps + smallest(ranks_in_pack - 6, 3) * 2) * TRICK_COUNTS + turn.goal - 1,
        (to_declarer * 2 + (turn.winner == turn.declarer)) * 3 + (led == trumps) + 2 * is_ruffed,
        (others.declarer_voids & trumps != 0) * MAX_PLAYERS + others.out_of_trumps,
        where(turn.best, over[HAND_SIZE]) + _COUNTS * is_ruffed,
        where(their_trumps, their_trumps * 9 + smallest(under[-1], 8)),
        (behind + 4 * (others.all_void & trumps != 0)) * 4 + turn.trick,
        smallest(others.bids_alive, 3) * _NEEDS + others.winner_needs,
        where(trumps, ranks_in_pack - trumps_played - hand.within(trumps).size) * 3
        + smallest(their_side, 2),
    )

    def outranked(card: Vector) -> Vector:
        found = reduce(
            lambda last, at: where(card == hand[at], over[at], last), range(HAND_SIZE), none
        )
        return where(card, found, _NO_CARD)

    def own(at: int) -> tuple[Vector, ...]:
        card, kept = hand[at], Hand(hand[:at] + hand[at + 1 :])
        suit = card & SUIT_BITS
        named = where(turn.no_trumps, 0, suit) if stage is Stage.OPENING else trumps
        is_trump, wins = card & named != 0, beats(card, turn.best, trumps)
        held, side = kept.within(named), kept.outside(named)
        first, best = held.highest, side.highest
        second, next_best = (
            held.having(lambda c: c < first).highest,
            side.having(lambda c: c < best).highest,
        )
        voids = (others.declarer_voids & suit != 0) + 2 * (others.void_once & suit != 0)
        voids += 4 * (others.all_void & suit != 0) + 8 * (their_suits & suit != 0)

        def side_card(c: Vector) -> Vector:
            is_guarded = (
                where(c, total(_is_over(c, other) for other in kept), kept.within(none + 1).size)
                != 0
            )
            return outranked(c) + _COUNTS * where(others.declarer_voids & c, 2, is_guarded)

        return (
            over[at] + _COUNTS * where(is_trump, 2, wins),
            under[at] + _COUNTS * is_trump,
            own_over[at] * 5 + own_under[at] + 24 * is_trump,
            ((wins * 2 + is_trump) * 2 + (card & led != 0)) * 4 + turn.trick,
            voids + 16 * is_trump,
            smallest(higher[at] + lower[at], 7) * 5 + side.having(lambda c: c < card).size,
            outranked(kept.within(suit).highest) + _COUNTS * is_trump,
            held.size * _NEEDS + mine,
            outranked(first),
            outranked(second),
            outranked(held.having(lambda c: c < second).lowest),
            side_card(best),
            side_card(next_best),
            side_card(side.having(lambda c: c < next_best).highest),
            outranked(kept.within(best & SUIT_BITS).lowest)
            + _COUNTS * (next_best & best & SUIT_BITS != 0),
        )

    return Choices(options, situation, shared, [own(at) for at in range(HAND_SIZE)])
