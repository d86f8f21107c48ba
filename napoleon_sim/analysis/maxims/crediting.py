"""What each maxim gains: the chips that one player loses by dropping it from the list."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.card_leaks.turns import CardTurns
from napoleon_sim.analysis.compare import one_swing
from napoleon_sim.analysis.maxims.choosing import LARGEST_BATCH
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.jobs.other_cards import played_out, views_along
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.strategies.players.maxims import card_by, player_by
from napoleon_sim.strategies.players.maxims.catalogue import Maxim, last_resort
from napoleon_sim.strategies.players.outlook import either


def without(maxims: Sequence[Maxim], dropped: Maxim) -> list[Maxim]:
    return [maxim for maxim in maxims if maxim != dropped]


def gains_of(
    setup: Setup, field: Entrant, maxims: Sequence[Maxim], deals: int
) -> list[stats.Estimate]:
    """Give each maxim's gain in chips a deal, to one who takes each seat at a table of `field`."""
    job = partial(_dropping_each, setup.table([field]), maxims)
    total = setup.runner.total(job, deals, label="Scoring maxims", largest=LARGEST_BATCH)
    setup.runner.raise_if_stopped()
    parts = setup.parts_a_chip
    bound, step = 2 * setup.most_chips * setup.players * parts, one_swing(setup) * parts
    return [
        stats.mean(gain, squares, deals, bound, step).scaled(1 / setup.players / parts)
        for gain, squares in zip(total.sums["gains"], total.sums["squares"], strict=True)
    ]


def _dropping_each(table: Table, maxims: Sequence[Maxim], first: int, count: int) -> Sums:
    """Sum each maxim's `gains` in a deal, over all its seats, and the `squares`; shape (maxims,).

    A deal is played without a maxim only if that would change a card.
    """
    gains = np.zeros((len(maxims), count), np.int64)
    for seat in range(table.dealt_in):
        whole = _with_one_following(table, seat, maxims)
        played = played_out(whole, np.arange(first, first + count))
        turns = CardTurns.with_a_choice(views_along(whole, played), table.rules)
        turns = turns.where(turns.seat == seat + 1)
        cards = [*(card_by(maxim, turns) for maxim in maxims), last_resort(turns)]
        for place, maxim in enumerate(maxims):
            is_changed = either(*cards[:place], *cards[place + 1 :]) != turns.card
            if len(deals := np.unique(turns.deal[is_changed])):
                lesser = _with_one_following(table, seat, without(maxims, maxim))
                after = played_out(lesser, played.numbers[deals]).chips[seat]
                before = played.chips[seat, deals].astype(np.int64)
                gains[place, played.numbers[deals] - first] += before - after
    return {"gains": gains.sum(axis=1), "squares": (gains**2).sum(axis=1)}


def _with_one_following(table: Table, seat: int, maxims: Sequence[Maxim]) -> Table:
    seats = table.seats
    seats[seat] = seats[seat]._replace(player=player_by(maxims))
    return table.seating(seats)
