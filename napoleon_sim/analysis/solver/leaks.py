"""Where a bidder's chips go: by kind of hand, seat, bid to beat, the call made and a better one.

A cost is in chips a deal, averaged over the seats: what one player would win by mending just those
hands. Leaks are picked by what the counter-bidder expected, and costed on deals that it never saw.
"""

from typing import Any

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
_PARTS = ["kind", "sight", "seat", "bidder", "to_beat", "call", "better"]
_SUMS = ["turns", "regrets", "gains", "squares"]


class Leaks:
    """Adds up where a counter-bidder gains on a table's calls.

    A leak is numbered by its `_PARTS`. Its `bidder` is how many places to the left the bid to beat
    was made, or 0 if there is none or the table is all alike.
    """

    def __init__(self, table: Table) -> None:
        self.table, rules = table, table.rules
        self.kinds, self.named = hand_kinds(rules.pack)
        points = auction_tree(rules, table.players).points
        self.sight_of = np.array([sight for sight, _ in points])
        self.seat_of = np.array([len(before) for _, before in points])
        self.to_beat = np.array([max(before, default=PASS) for _, before in points])
        self.bidder_of = np.zeros(len(points), np.intp)
        for node, (_, before) in enumerate(points):
            if any(before) and len(table.entrants) > 1:
                self.bidder_of[node] = table.players + before.index(max(before)) - len(before)
        self.shape = (len(self.named), len(Sight), *[table.players] * 2, *[len(rules.calls)] * 3)

    def sums(self, bidder: CounterBidder, turns: Turns) -> Sums:
        """Sum one batch into `keep`, shape (leaks met, 6), and count all its `turns`.

        The columns are the leak's number, its `_SUMS` and an example. `turns` has an axis for each
        of the `_PARTS` but the first and the last.
        """
        best, expected, won = bidder.departures(self.table, turns)
        at = np.flatnonzero(expected)
        nodes, classes = (
            turns.nodes.take(at),
            classes_of(self.table.rules.pack).of_key.take(turns.keys.take(at)),
        )
        sights = np.minimum(self.sight_of, Sight.NO_USE)
        spots = (sights, self.seat_of, self.bidder_of, self.to_beat, PASS)
        usual = np.ravel_multi_index(spots, self.shape[1:-1]).take(turns.nodes) + turns.calls
        every = np.bincount(usual.ravel(), minlength=np.prod(self.shape[1:-1]))
        parts = (
            self.kinds[classes],
            *(own[nodes] for own in spots[:-1]),
            turns.calls.take(at),
            best.take(at),
        )
        leaks, which = np.unique(np.ravel_multi_index(parts, self.shape), return_inverse=True)
        regrets = np.rint(expected.take(at) * _THOUSANDTHS).astype(np.int64)
        gains = won.take(at).astype(np.int64)
        # The clearest case, with its class in the lower bits.
        cases = np.zeros(len(leaks), np.int64)
        np.maximum.at(cases, which, regrets << _CLASS_BITS | classes)
        sums = (np.bincount(which, each, len(leaks)) for each in (None, regrets, gains, gains**2))
        kept = np.array([leaks, *sums, cases], np.int64).T
        return {"keep": kept, "turns": every.reshape(self.shape[1:-1])}

    def totals(self, scoring: Total) -> pd.DataFrame:
        """Give a row for each leak that was met, with its `_PARTS`, its `_SUMS` and its `case`."""
        met = pd.DataFrame(np.concatenate(scoring.kept), columns=["leak", *_SUMS, "case"])
        totals = met.groupby("leak").agg(dict.fromkeys(_SUMS, "sum") | {"case": "max"})
        parts = np.unravel_index(totals.index.to_numpy(), self.shape)
        return totals.assign(**dict(zip(_PARTS, parts, strict=True)))

    def turns_in(self, scoring: Total) -> int:
        """Count the deals that one player had in these, from every seat and every dealer."""
        return scoring.deals * seatings(self.table) * self.table.players

    def cost_of(self, leaks: pd.DataFrame, scoring: Total) -> stats.Estimate:
        """Give the chips a deal that mending some leaks of one seat wins."""
        turns = self.turns_in(scoring)
        cost = stats.mean(leaks.gains.sum(), leaks.squares.sum(), turns, 2 * self.table.most_worth)
        return cost.scaled(1 / self.table.parts_a_chip)

    def described(self, leak: Any) -> dict[str, Any]:
        """Put a row of the `totals` in a user's terms."""
        rules = self.table.rules
        example = classes_of(rules.pack).hands[leak.case & (1 << _CLASS_BITS) - 1]
        words = ("no-peep", "peep") if leak.sight == Sight.CHOOSING else rules.calls
        return {
            "hand": self.named.hand[leak.kind],
            "example": names(int(example)),
            "seat": int(leak.seat) + 1,
            "to_beat": rules.calls[leak.to_beat],
            "call": words[leak.call],
            "better": words[leak.better],
            "peeped": bool(leak.sight > Sight.CHOOSING),
        }

    def costliest(self, scoring: Total) -> pd.DataFrame:
        """List the leaks that the counter-bidder expected most of, so luck flatters no cost."""
        alike = self.totals(scoring).groupby([part for part in _PARTS if part != "bidder"])
        picked = [alike.get_group(key) for key in alike.regrets.sum().nlargest(_MOST_LEAKS).index]
        rows = [
            self.described(next(own.nlargest(1, "case").itertuples()))
            | self.cost_of(own, scoring).named("cost")
            for own in picked
        ]
        frame = pd.DataFrame(rows, columns=_COLUMNS)
        return frame[frame.cost > 0].sort_values("cost", ascending=False, ignore_index=True)
