"""The job behind `compare`: each entrant alone against a field of each other, in every seat."""

from itertools import permutations

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.core.auction import Auction
from napoleon_sim.kernel.core.deal import Deals, dealt
from napoleon_sim.kernel.core.play import play
from napoleon_sim.kernel.core.settle import settle
from napoleon_sim.kernel.jobs.moments import Sums, moments, sums_and_squares
from napoleon_sim.kernel.table import Entrant, Table

DEFENDING, DECLARING = 0, 1


def pairs_of(entrants: int) -> list[tuple[int, int]]:
    """Each lone entrant and field, in the order of the sums."""
    return list(permutations(range(entrants), 2))


def duels(table: Table, first: int, count: int) -> Sums:
    """The moments of each pair's chips, where a deal with all its rotations is one sample.

    `parts` splits a pair's gain over the field's own chips in the same seats, by role and
    contract; contract 0 holds the role's total. `game_squares` takes each rotation by itself.
    """
    deals, entrants = dealt(table, np.arange(first, first + count)), table.entrants
    found = {}
    for field, others in enumerate(entrants):
        usual, _ = _rotate(table, deals, others, others)
        for lone in set(range(len(entrants))) - {field}:
            chips, squares = _rotate(table, deals, entrants[lone], others)
            found[lone, field] = (
                chips[:, 0].sum(axis=0),
                squares,
                *sums_and_squares(chips - usual),
            )
    totals, *rest = map(
        np.array, zip(*map(found.__getitem__, pairs_of(len(entrants))), strict=True)
    )
    return moments(totals) | dict(zip(("game_squares", "parts", "part_squares"), rest, strict=True))


def _rotate(table: Table, deals: Deals, lone: Entrant, field: Entrant) -> tuple[Array, int]:
    """The lone entrant's chips by role, contract and deal, and the sum of each game's square."""
    count, ladder = deals.count, len(table.rules.calls)
    parts, squares = np.zeros((2, ladder, count), np.int32), 0
    for seat in range(table.players):
        if seat == 0 or not lone.is_like(field):
            seated = table.seating(
                [lone if other == seat else field for other in range(table.players)]
            )
            calls = Auction(seated, deals).finish()
            chips = settle(seated, calls, play(seated, deals, calls))[:, :count]
        contract = calls[:, :count].max(axis=0).astype(np.intp)
        rows = (calls[seat, :count] == contract) * ladder + contract
        parts.reshape(-1)[rows * count + np.arange(count)] += chips[seat]
        squares += int(sums_and_squares(chips[seat])[1])
    parts[:, 0] = parts.sum(axis=1, dtype=np.int32)
    return parts, squares
