"""The job behind `compare`: each entrant alone against a field of each other, in every seat."""

from itertools import permutations

import numpy as np

from napoleon_sim.kernel.bidders import Bidding
from napoleon_sim.kernel.core.auction import auction
from napoleon_sim.kernel.core.deal import deal
from napoleon_sim.kernel.core.jit import kernel
from napoleon_sim.kernel.core.lanes import LANES, Array, Lanes, number_lanes, seat_entrant
from napoleon_sim.kernel.core.settle import settle
from napoleon_sim.kernel.core.tricks import play
from napoleon_sim.kernel.jobs.moments import Sums, moments
from napoleon_sim.kernel.table import NO_CALLS, Table

DEFENDING, DECLARING = 0, 1


def pairs_of(entrants: int) -> list[tuple[int, int]]:
    """Each lone entrant and field, in the order of the sums."""
    return list(permutations(range(entrants), 2))


def duels(table: Table, first: int, count: int) -> Sums:
    """The moments of each pair's chips, where a deal with all its rotations is one sample.

    `parts` splits a pair's gain over the field's own chips in the same seats, by role and
    contract; contract 0 holds the role's total. `game_squares` takes each rotation by itself.
    """
    pairs, calls = pairs_of(len(table.entrants)), len(table.rules.calls)
    totals = np.zeros((len(pairs), count), np.int32)
    parts = np.zeros((2, len(pairs), 2, calls), np.int64)
    game_squares = np.zeros(len(pairs), np.int64)
    with table.lanes() as lanes:

        def rotate(lone: int, field: int) -> tuple[Array, int]:
            chips = np.zeros((2, calls, count), np.int32)
            entrants = table.roster[[lone, field]]
            return chips, _rotate(lanes, table.bidding, NO_CALLS, entrants, first, chips)

        for field in range(len(table.entrants)):
            usual, _ = rotate(field, field)
            for pair in (pair for pair in range(len(pairs)) if pairs[pair][1] == field):
                chips, game_squares[pair] = rotate(*pairs[pair])
                _split(chips, usual, totals[pair], parts[0, pair], parts[1, pair])
    extras = {"parts": parts[0], "part_squares": parts[1], "game_squares": game_squares}
    return moments(totals) | extras


@kernel
def _rotate(
    lanes: Lanes, bidding: Bidding, given: Array, entrants: Array, first: int, chips: Array
) -> int:
    lone, field, count, squares = entrants[0], entrants[1], chips.shape[2], 0
    is_same = lone[0] == field[0] and lone[1] == field[1]
    for done in range(0, count, LANES):
        number_lanes(lanes, first + done, count - done, 1)
        deal(lanes)
        for seat in range(lanes.players):
            if seat == 0 or not is_same:
                for other in range(lanes.players):
                    seat_entrant(lanes, other, lone if other == seat else field)
                auction(lanes, bidding, given)
                play(lanes)
                settle(lanes)
            for lane in range(lanes.active):
                won = lanes.chips[seat, lane]
                role = DECLARING if lanes.declarer[lane] == seat else DEFENDING
                chips[role, lanes.contract[lane], done + lane] += won
                chips[role, 0, done + lane] += won
                squares += won * won
    return squares


@kernel
def _split(chips: Array, usual: Array, totals: Array, sums: Array, squares: Array) -> None:
    roles, calls, count = chips.shape
    for role in range(roles):
        for index in range(count):
            totals[index] += chips[role, 0, index]
        for call in range(calls):
            total = square = 0
            for index in range(count):
                gain = chips[role, call, index] - usual[role, call, index]
                total += gain
                square += gain * gain
            sums[role, call], squares[role, call] = total, square
