"""The best reply that can be found to a table of one bidder, scored on deals that it never saw."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.groups import Groups, max_of_last_axis
from napoleon_sim.analysis.values.ledger import LARGEST_BATCH, Ledger
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import LOOK
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.deviations import Turns, deviations, seatings
from napoleon_sim.kernel.jobs.moments import Sums, moments
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.runner import Total

FINE_GROUPS = 2000
"""A counter-bidder learns with so many groups of hands."""
_SPLIT_INTO = 4
"""After learning, a counter-bidder splits its groups into up to this many times as many."""
_MOST_CELLS = 20_000_000
"""A counter-bidder has at most this many nodes times groups times calls, to bound its memory."""
_THRESHOLDS = (0.0, 0.03, 0.1, 0.3)
"""These regrets, in chips, are tried as the threshold, and the one that wins most is kept."""


class Departures(NamedTuple):
    """What a counter-bidder would do at each turn. Each array has the shape of `Turns.calls`."""

    calls: Array
    """The counter-bidder's best call."""
    regrets: Array
    """The chips that it expects that call to gain over the table's, or 0 if it doesn't make it."""
    gains: Array
    """What it does gain on this deal, in parts of a chip."""


class CounterBidder(NamedTuple):
    """A bidder that is fitted to win as much as it can from a table of one other bidder."""

    of_class: Array
    """Each hand class's group, shape (classes,)."""
    group_of_key: Array
    """The group for each of the kernel's keys of a hand, shape (keys,)."""
    best: Array
    """Its best call, shape (nodes, groups)."""
    regrets: Array
    """What it expects its best call to gain over each call, shape (nodes, groups, calls)."""
    threshold: float = 0.0
    """It leaves the table's call only where that call's regret is above this."""

    def departures(self, table: Table, turns: Turns) -> Departures:
        """Say what it would call at each of the table's turns, and what that would gain."""
        _, groups, calls = self.regrets.shape
        cells = turns.nodes.astype(np.intp) * groups + self.group_of_key.take(turns.keys)
        best, places = self.best.take(cells), np.arange(cells.size).reshape(cells.shape)
        with_best, with_usual = (
            turns.chips.take(made.astype(np.intp) * cells.size + places)
            for made in (best, turns.calls)
        )
        regrets = self.regrets.take(cells * calls + turns.calls)
        regrets = np.where(regrets > self.threshold, regrets, 0)
        if table.rules.peep:  # it makes only one of its two calls: the blind one, or the other
            blind, choosing, seen = np.split(regrets, 3)
            looks = np.where(choosing, np.split(best, 3)[1], np.split(turns.calls, 3)[1]) == LOOK
            blind[looks], seen[~looks] = 0, 0
        return Departures(best, regrets, (with_best.astype(np.int32) - with_usual) * (regrets > 0))


ExtraSums = Callable[[CounterBidder, Turns], Sums]
"""A function that gives further sums for each batch of the deals that score a counter-bidder."""


class Response(NamedTuple):
    """A counter-bidder, and what it wins on deals that it wasn't fitted to."""

    overall: Estimate
    """The chips a deal that the counter-bidder wins, averaged over the seats."""
    by_seat: list[Estimate]
    deals: int
    """How many deals it was fitted, tuned and scored on, in all."""
    bidder: CounterBidder
    scoring: Total
    """The deals that scored it, with whatever the extra sums kept."""


def best_response(
    setup: Setup,
    entrant: Entrant,
    groups: Groups,
    numbers: range,
    extra: ExtraSums | None = None,
    opponents: Sequence[Entrant] = (),
) -> Response:
    """Fit a counter-bidder on 60% of the deals, tune it on 10%, and score it on the rest.

    It takes the place of `entrant`, among its own kind or with `opponents` in order from its left.
    """
    table = setup.table([entrant, *opponents])
    fitted, tuned = len(numbers) * 6 // 10, len(numbers) * 7 // 10
    bidder = _fit(Ledger(setup, groups), table, numbers[:fitted])

    def scored(part: range, thresholds: Sequence[float], extra: ExtraSums | None = None) -> Total:
        job = partial(_winnings, table, bidder, thresholds, extra, part.start)
        return setup.runner.total(job, len(part), label="Scoring it", largest=LARGEST_BATCH)

    won_by_threshold = scored(numbers[fitted:tuned], _THRESHOLDS).sums["sums"][
        :: setup.dealt_in + 1
    ]
    bidder = bidder._replace(threshold=_THRESHOLDS[int(np.argmax(won_by_threshold))])
    total = scored(numbers[tuned:], [bidder.threshold], extra)
    turns_a_deal = seatings(table) * setup.players
    won = stats.Moments(total, 2 * table.most_worth * turns_a_deal, unit=1 / table.parts_a_chip)
    by_seat = [won.mean(seat + 1).scaled(1 / seatings(table)) for seat in range(setup.dealt_in)]
    overall = won.mean(0).scaled(1 / turns_a_deal)
    return Response(overall, by_seat, tuned + total.deals, bidder, total)


def _fit(ledger: Ledger, table: Table, numbers: range) -> CounterBidder:
    """Try every call on the deals `numbers`, and make the bidder that takes the best of them."""
    ledger.add(table, numbers, "Fitting a counter-bidder")
    nodes, groups, calls = ledger.sums.shape
    split = ledger.split(max(groups, min(groups * _SPLIT_INTO, _MOST_CELLS // (nodes * calls))))
    gains, of_class = split.refined(ledger.gains()), split.groups.of_class
    best, regrets = (
        gains.argmax(axis=2).astype(np.uint8),
        max_of_last_axis(gains)[..., None] - gains,
    )
    group_of_key = of_class.take(classes_of(table.rules.pack).of_key)
    return CounterBidder(of_class, group_of_key, best, regrets)


def _winnings(
    table: Table,
    bidder: CounterBidder,
    thresholds: Sequence[float],
    extra: ExtraSums | None,
    offset: int,
    first: int,
    count: int,
) -> Sums:
    """For each threshold, sum the moments of a deal's gain over the table's calls, and each seat's.

    Among their own kind the usual calls win nothing on average, so there the gain is what is won.
    """
    turns, rows = deviations(table, offset, first, count), []
    for threshold in thresholds:
        gains = bidder._replace(threshold=threshold).departures(table, turns).gains
        by_turn = gains.reshape(len(gains) // table.dealt_in, table.dealt_in, count)
        by_seat = by_turn.sum(axis=0, dtype=np.int32)
        rows += [by_seat.sum(axis=0, dtype=np.int32), *by_seat]
    return moments(np.array(rows)) | (extra(bidder, turns) if extra else {})
