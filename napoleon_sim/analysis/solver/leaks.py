"""Where a bidder's chips go: by kind of hand, seat, bid to beat, the call made and a better one."""

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.chart import hand_kinds
from napoleon_sim.analysis.solver.response import CounterBidder
from napoleon_sim.kernel.bidders import Sight, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.deviations import Turns, seatings
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import names
from napoleon_sim.rules.contracts import PASS
from napoleon_sim.runner import Total

_MOST_LEAKS = 12
_THOUSANDTHS = 1000
"""Regrets are summed in thousandths of a chip, as sums must be integers."""
_CLASS_BITS = 20
"""This many bits are enough to number the classes of any pack."""
_COLUMNS = ["hand", "example", "seat", "to_beat", "call", "better", "cost", "low", "high", "peeped"]


class Leaks:
    """Adds up where a counter-bidder gains on a table's calls.

    A leak is numbered by its kind of hand, sight, seat, bid to beat, call made and better call.
    """

    def __init__(self, table: Table) -> None:
        self.table, rules = table, table.rules
        self.kinds, self.described = hand_kinds(rules.pack)
        points = auction_tree(rules, table.players).points
        self.sight_of = np.array([sight for sight, _ in points])
        self.seat_of = np.array([len(before) for _, before in points])
        self.to_beat = np.array([max(before, default=PASS) for _, before in points])
        self.shape = (len(self.described), len(Sight), table.players, *[len(rules.calls)] * 3)

    def sums(self, bidder: CounterBidder, turns: Turns) -> Sums:
        """Sum one batch into `keep`, shape (leaks met, 5).

        The columns are the leak's number, its regrets, gains and squared gains, and an example.
        """
        best, expected, won = bidder.departures(self.table, turns)
        at = np.flatnonzero(expected)
        nodes, classes = (
            turns.nodes.take(at),
            classes_of(self.table.rules.pack).of_key.take(turns.keys.take(at)),
        )
        parts = (
            self.kinds[classes],
            np.minimum(self.sight_of[nodes], Sight.NO_USE),
            self.seat_of[nodes],
            self.to_beat[nodes],
            turns.calls.take(at),
            best.take(at),
        )
        leaks, which = np.unique(np.ravel_multi_index(parts, self.shape), return_inverse=True)
        regrets = np.rint(expected.take(at) * _THOUSANDTHS).astype(np.int64)
        gains = won.take(at).astype(np.int64)
        # The clearest case, with its class in the lower bits.
        cases = np.zeros(len(leaks), np.int64)
        np.maximum.at(cases, which, regrets << _CLASS_BITS | classes)
        sums = (np.bincount(which, each, len(leaks)) for each in (regrets, gains, gains**2))
        return {"keep": np.array([leaks, *sums, cases], np.int64).T}

    def costliest(self, scoring: Total) -> pd.DataFrame:
        """List the leaks that the counter-bidder expected most of, so luck flatters no cost."""
        met = pd.DataFrame(
            np.concatenate(scoring.kept), columns=["leak", "regrets", "gains", "squares", "case"]
        )
        totals = met.groupby("leak").agg(
            {"regrets": "sum", "gains": "sum", "squares": "sum", "case": "max"}
        )
        rules, rows = self.table.rules, []
        turns = scoring.deals * seatings(self.table) * self.table.players
        for leak in totals.nlargest(_MOST_LEAKS, "regrets").itertuples():
            kind, sight, seat, to_beat, *calls = np.unravel_index(leak.Index, self.shape)
            example = classes_of(rules.pack).hands[leak.case & (1 << _CLASS_BITS) - 1]
            cost = stats.mean(leak.gains, leak.squares, turns, 2 * self.table.most_worth)
            about = (self.described.hand[kind], names(int(example)), int(seat) + 1)
            words = ("no-peep", "peep") if sight == Sight.CHOOSING else rules.calls
            rows.append(
                [
                    *about,
                    rules.calls[to_beat],
                    *(words[call] for call in calls),
                    *cost.scaled(1 / self.table.parts_a_chip),
                    bool(sight > Sight.CHOOSING),
                ]
            )
        frame = pd.DataFrame(rows, columns=_COLUMNS)
        return frame[frame.cost > 0].sort_values("cost", ascending=False, ignore_index=True)
