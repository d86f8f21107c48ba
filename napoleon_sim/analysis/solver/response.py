"""The best reply that can be found to a table of one bidder, scored on deals that it never saw."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.groups import Groups
from napoleon_sim.analysis.values.ledger import LARGEST_BATCH, Ledger
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.deviations import Turns, deviations, seatings
from napoleon_sim.kernel.jobs.moments import Sums, moments
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.runner import Total

FINE_GROUPS, _SPLIT_INTO, _MOST_CELLS = 2000, 4, 20_000_000
"""It learns with so many groups, and then splits them into up to this many times as many."""
_DOUBTS = (0.0, 0.03, 0.1, 0.3)
"""The counter-bidder leaves the table's call only for an expected gain above one of these."""


class Counter(NamedTuple):
    """A counter-bidder."""

    of_class: Array
    group_of_key: Array
    best: Array
    """By node and group."""
    regrets: Array
    """By node, group and call, what it expects its best call to gain over that one."""
    doubt: float = 0.0

    def changes(self, turns: Turns) -> tuple[Array, Array, Array]:
        """For each turn: its call, what it expects to gain over the table's, and what it does."""
        cells = turns.nodes.astype(np.intp) * self.best.shape[1] + self.group_of_key.take(
            turns.keys
        )
        best, places = self.best.take(cells), np.arange(cells.size).reshape(cells.shape)
        with_best, with_usual = (
            turns.chips.take(calls.astype(np.intp) * cells.size + places)
            for calls in (best, turns.calls)
        )
        expected = self.regrets.take(cells * self.regrets.shape[2] + turns.calls)
        return best, expected, with_best.astype(np.int32) - with_usual


class Response(NamedTuple):
    overall: Estimate
    by_seat: list[Estimate]
    deals: int
    counter: Counter
    kept: Sequence[Array]
    """What `also` kept, over the deals that scored it."""
    scored: int


def best_response(
    setup: Setup,
    entrant: Entrant,
    groups: Groups,
    numbers: range,
    also: Callable[[Counter, Turns], Sums] | None = None,
) -> Response:
    """Fit a counter-bidder on the first deals, tune it on the next, and score it on the rest."""
    table, fitted, tuned = setup.table([entrant]), len(numbers) * 6 // 10, len(numbers) * 7 // 10
    counter = _fit(Ledger(setup, groups), table, numbers[:fitted])

    def scored(part: range, doubts: Sequence[float], also: Any = None) -> Total:
        job = partial(_winnings, table, counter, doubts, also, part.start)
        return setup.runner.total(job, len(part), label="Scoring it", largest=LARGEST_BATCH)

    trials = scored(numbers[fitted:tuned], _DOUBTS).sums["sums"][:: setup.players + 1]
    counter = counter._replace(doubt=_DOUBTS[int(np.argmax(trials))])
    total, turns = scored(numbers[tuned:], [counter.doubt], also), seatings(table) * setup.players
    found = stats.Moments(total, 2 * setup.most_chips * turns)
    by_seat = [found.mean(seat + 1).scaled(1 / seatings(table)) for seat in range(setup.players)]
    overall = found.mean(0).scaled(1 / turns)
    return Response(overall, by_seat, tuned + total.deals, counter, total.kept, total.deals)


def _fit(ledger: Ledger, table: Table, numbers: range) -> Counter:
    ledger.add(table, numbers, "Fitting a counter-bidder")
    nodes, groups, calls = ledger.sums.shape
    most = max(groups, min(groups * _SPLIT_INTO, _MOST_CELLS // (nodes * calls)))
    split = ledger.split(most)
    gains, of_class = split.refined(ledger.gains()), split.groups.of_class
    best, regrets = gains.argmax(axis=2).astype(np.uint8), gains.max(axis=2, keepdims=True) - gains
    return Counter(of_class, of_class.take(classes_of(table.rules.pack).of_key), best, regrets)


def _winnings(
    table: Table,
    counter: Counter,
    doubts: Sequence[float],
    also: Any,
    offset: int,
    first: int,
    count: int,
) -> Sums:
    """For each doubt, the moments of a deal's gain over the table's own calls, then of each seat's.

    The table's own calls win nothing on average over the seats, so the gain is what is won.
    """
    turns, rows = deviations(table, offset, first, count), []
    _, expected, won = counter.changes(turns)
    for doubt in doubts:
        by_turn = (won * (expected > doubt)).reshape(seatings(table), table.players, count)
        by_seat = by_turn.sum(axis=0, dtype=np.int32)
        rows += [by_seat.sum(axis=0, dtype=np.int32), *by_seat]
    return moments(np.array(rows)) | (also(counter, turns) if also else {})
