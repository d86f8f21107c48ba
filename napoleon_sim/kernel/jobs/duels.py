"""The job behind `compare`: an entrant alone against a field of another, in every seat."""

from collections.abc import Sequence

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.engine import Deals, Lanes, Script, play_deals
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.jobs.moments import Sums, moments, sums_and_squares
from napoleon_sim.kernel.simd import Buffer, counting, routine, when, where
from napoleon_sim.kernel.table import Table

DEFENDING, DECLARING = _ROLES = range(2)
Pairs = Sequence[tuple[int, int]]
"""Each lone entrant and its field, in the order of the sums."""


def duels(table: Table, pairs: Pairs, kinds: Array, offset: int, first: int, count: int) -> Sums:
    """Give the moments of each pair's chips, where a deal with all its rotations is one sample.

    The other sums are of a pair's gain over the field's own chips in the same seats, and have the
    sum and the sum of squares on their last axis. `parts` has shape (pairs, roles, contracts, 2),
    in which contract 0 holds the role's total. `seats` has shape (pairs, seats, 2). `kinds` has
    shape (pairs, kinds, 2), by the kind that the argument gives each class of hand, and
    last for a dealer who sits out.
    `game_squares` has shape (pairs,), and takes each rotation by itself.
    """
    seats = range(table.players)

    def rotations(lone: int, field: int) -> list[tuple[int, ...]]:
        lone = field if table.entrants[lone].is_like(table.entrants[field]) else lone
        return [tuple(lone if other == seat else field for other in seats) for seat in seats]

    duelling = [(rotations(lone, field), rotations(field, field)) for lone, field in pairs]
    seatings = list(dict.fromkeys(each for pair in duelling for side in pair for each in side))
    chips = np.empty((len(seatings), table.players, count), table.worth_type)
    parts, keys = np.empty(chips.shape, np.uint8), np.zeros(chips.shape[1:], np.uint32)
    scripts = [Script(seating=seating) for seating in seatings]
    play_deals(table, Deals.numbered(offset + first, count), scripts, _note, chips, parts, keys)

    hand_kinds, found, totals = kinds.take(classes_of(table.rules.pack).of_key.take(keys)), [], []
    hand_kinds[table.dealt_in :] = kinds.max() + 1
    for alone, usual in duelling:
        rows = np.array([[*map(seatings.index, alone)], [*map(seatings.index, usual)]])
        own, by_seat = np.zeros((2, table.players, count), np.int32)
        by_part = np.zeros((len(_ROLES) * len(table.rules.calls), count), np.int32)
        by_kind = np.zeros((kinds.max() + 2, count), np.int32)
        _split(chips, parts, hand_kinds, rows, own, by_seat, by_part, by_kind)
        by_role = by_part.reshape(len(_ROLES), len(table.rules.calls), count)
        by_role[:, 0] = by_role.sum(axis=1, dtype=np.int32)
        gains = {"parts": by_role, "seats": by_seat, "kinds": by_kind}
        totals.append(own.sum(axis=0, dtype=np.int32))
        found.append(
            {key: np.stack(sums_and_squares(each), axis=-1) for key, each in gains.items()}
            | {"game_squares": sums_and_squares(own)[1].sum()}
        )
    return moments(np.array(totals)) | {
        key: np.array([each[key] for each in found]) for key in found[0]
    }


def visits(table: Table, visitors: int, offset: int, first: int, count: int) -> Sums:
    """Give the moments of each visitor's chips in all the seats of a deal.

    The visitors are the first entrants, and the others sit in order from each one's left. Their
    chips against the first visitor come last.
    """
    seats, hosts = range(table.players), range(visitors, len(table.entrants))
    scripts = [
        Script(seating=np.roll([visitor, *hosts], seat).tolist())
        for visitor in range(visitors)
        for seat in seats
    ]
    chips = np.empty((len(scripts), table.players, count), table.worth_type)
    parts, keys = np.empty(chips.shape, np.uint8), np.zeros(chips.shape[1:], np.uint32)
    play_deals(table, Deals.numbered(offset + first, count), scripts, _note, chips, parts, keys)
    by_visitor = chips.reshape(visitors, table.players, table.players, count)
    others = [by_visitor[0, seats, np.roll(seats, -left)] for left in seats[1:]]
    return moments(np.array([*by_visitor[:, seats, seats], *others]).sum(axis=1, dtype=np.int32))


@routine
def _note(lanes: Lanes, chips: Buffer, parts: Buffer, keys: Buffer) -> None:
    """A seat's *part* is its role and the contract, as one number."""
    for seat in counting(lanes.everyone):
        for deals in lanes.vectors():
            chips[lanes.script, seat, deals.span] = deals.worth(seat)
            role = where(deals.calls[seat] == deals.contract, DECLARING * lanes.ladder)
            parts[lanes.script, seat, deals.span] = role + deals.contract
            with when(lanes.script == 0):
                keys[seat, deals.span] = deals.keys[seat]


@kernel
def _split(
    chips: Array,
    parts: Array,
    kinds: Array,
    rows: Array,
    own: Array,
    by_seat: Array,
    by_part: Array,
    by_kind: Array,
) -> None:
    """`rows` has shape (2, seats): the seating with the lone entrant there, and the field's own."""
    for seat in range(len(own)):
        alone, usual = rows[0, seat], rows[1, seat]
        for deal in range(own.shape[1]):
            won, expected = chips[alone, seat, deal], chips[usual, seat, deal]
            own[seat, deal], by_seat[seat, deal] = won, won - expected
            by_kind[kinds[seat, deal], deal] += won - expected
            by_part[parts[alone, seat, deal], deal] += won
            by_part[parts[usual, seat, deal], deal] -= expected
