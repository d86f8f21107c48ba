"""The job behind `compare`: an entrant alone against a field of another, in every seat."""

from collections.abc import Sequence

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.engine.auction import Auction
from napoleon_sim.kernel.engine.deal import Deals, dealt
from napoleon_sim.kernel.engine.play import play
from napoleon_sim.kernel.engine.settle import settle
from napoleon_sim.kernel.jobs.moments import Sums, moments, sums_and_squares
from napoleon_sim.kernel.table import Entrant, Table

DEFENDING, DECLARING = 0, 1
Pairs = Sequence[tuple[int, int]]
"""Each lone entrant and its field, in the order of the sums."""


def duels(table: Table, pairs: Pairs, kinds: Array, offset: int, first: int, count: int) -> Sums:
    """The moments of each pair's chips, where a deal with all its rotations is one sample.

    `parts` splits a pair's gain over the field's own chips in the same seats, by role and
    contract; contract 0 holds the role's total. `seats` splits it by seat, and `kinds` by the
    kind that the argument gives each class of hand. `game_squares` takes each rotation by itself.
    """
    deals, entrants = dealt(table, np.arange(first, first + count) + offset), table.entrants
    places = kinds.take(classes_of(table.rules.pack).of_key.take(deals.keys[:, :count])) * count
    usual = {
        field: _rotate(table, deals, entrants[field], entrants[field])
        for field in {field for _, field in pairs}
    }
    totals, splits = [], []
    for lone, field in pairs:
        (chips, parts), (own_chips, own_parts) = (
            _rotate(table, deals, entrants[lone], entrants[field]),
            usual[field],
        )
        gains, by_kind = chips - own_chips, np.zeros((kinds.max() + 1, count), np.int32)
        for seat in range(table.players):
            by_kind.reshape(-1)[places[seat] + np.arange(count)] += gains[seat]
        split = {"parts": parts - own_parts, "seats": gains, "kinds": by_kind}
        totals.append(chips.sum(axis=0, dtype=np.int32))
        splits.append(
            {key: np.stack(sums_and_squares(rows), axis=-1) for key, rows in split.items()}
            | {"game_squares": sums_and_squares(chips)[1].sum()}
        )
    return moments(np.array(totals)) | {
        key: np.array([each[key] for each in splits]) for key in splits[0]
    }


def _rotate(table: Table, deals: Deals, lone: Entrant, field: Entrant) -> tuple[Array, Array]:
    """The lone entrant's chips by seat and deal, and by role, contract and deal."""
    count, ladder = deals.count, len(table.rules.calls)
    own, parts = np.zeros((table.players, count), np.int32), np.zeros((2, ladder, count), np.int32)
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
        own[seat] = chips[seat]
    parts[:, 0] = parts.sum(axis=1, dtype=np.int32)
    return own, parts
