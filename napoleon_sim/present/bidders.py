"""What a bidder calls and how far it is from solved, in words."""

import pandas as pd

from napoleon_sim.analysis import catalogue, chart
from napoleon_sim.analysis.chart import AGREED
from napoleon_sim.analysis.figures import figures
from napoleon_sim.analysis.solver import exploit, solve
from napoleon_sim.present import display
from napoleon_sim.present.result import Result, SampledResult
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled
from napoleon_sim.strategies import as_strategy

_LETTERS = {"pass": "-", "5": "N", "misere": "M", "wellington": "W", "blucher": "B"}


class BidChart(Result, chart.BidChart):
    _main_table = "calls"

    def _headline(self) -> str:
        seat = self._kinds.seat[0]
        first = self._kinds[self._kinds.seat == seat]
        opens = display.percent(round((first.dealt * first.bids).sum(), 9))
        if seat > 1:
            return f"After those calls, {self.strategy} bids with {opens} of hands."
        return f"{self.strategy} opens the bidding with {opens} of hands."

    def _body(self) -> list[display.Block]:
        calls = self._kinds
        cells = calls.call.replace(_LETTERS) + (calls.share < AGREED).map({True: "*", False: " "})
        rows = cells.groupby([calls.seat, calls.hand], sort=False).sum()
        seats = {f"Seat {seat}": rows[seat].str.rstrip() for seat in calls.seat.unique()}
        to_beat = ", ".join(calls.to_beat.replace({"pass": "nothing", "5": "nap"}).unique())
        key = f"From seat 2 on, the calls across are for a bid to beat of {to_beat}."
        rows_in_all = f"For all {len(self.calls):,} rows, ask for CSV, or in Python read `calls`."
        rest = [] if self.calls is self._kinds else [rows_in_all]
        return [
            display.table({"Hand": calls.hand.unique()} | seats),
            [key, "- is pass, N is Nap.", *rest],
        ]

    def _footer(self) -> str:
        return (
            f"{self.players} players, {self.rules} rules. The commonest call, counted exactly; "
            f"* marks one made with under {AGREED:.0%} of those hands."
        )


@figures
class Exploitation(SampledResult, exploit.Exploitation):
    notes: list[str]
    _main_table = "seats"

    def to_csv(self) -> str:
        return self._csv(
            pd.DataFrame([self.to_dict()])[["strategy", "exploitability", "low", "high"]]
        )

    def _headline(self) -> str:
        figure = display.plus_minus(self.exploitability, self.low, self.high, 4)
        return f"A counter-bidder wins {figure} chips a deal from a table of {self.strategy}."

    def _body(self) -> list[display.Block]:
        seats = {"Seat": self.seats.seat, "Gain": display.figures(self.seats, "gain", 4)}
        caveat = "This is a lower bound: a better counter-bidder, or other card play, may win more."
        leaks = self.leaks
        where = {
            "Hand": leaks.hand,
            "Such as": leaks.example.map(pretty),
            "Seat": leaks.seat,
            "To beat": leaks.to_beat.map(titled).replace("pass", "none"),
            "Calls": leaks.call.map(titled),
            "Better": leaks.better.map(titled),
            "Cost": [cost.lstrip("+") for cost in display.figures(leaks, "cost", 4)],
        }
        heading = ["Where the chips go, in chips a deal:"] if len(leaks) else []
        kept = (
            [f"The counter-bidder is saved as {self.out}. Name it as a bidder."] if self.out else []
        )
        return [self.notes, heading, display.table(where), display.table(seats), [caveat, *kept]]

    def _footer(self) -> str:
        return f"{self._setting()}; fitted on some deals and scored on others. {self._sample()}"


class Solution(SampledResult, solve.Solution):
    _main_table = "convergence"

    def _headline(self) -> str:
        figure = display.plus_minus(self.exploitability, self.low, self.high, 4)
        verdict = "Solved" if self.reached else f"Short of the target of {self.target}"
        return f"{verdict}: a counter-bidder wins {figure} chips a deal."

    def _body(self) -> list[display.Block]:
        checks = {
            "Deals": self.convergence.deals.map("{:,}".format),
            "Exploitability": display.figures(self.convergence, "exploitability", 4),
        }
        then = "Name it as a bidder."
        if self.partial:
            then = "It is unfinished: run the same command to carry on."
        kept = ["A copy is kept for `solved` to find."] if self._is_kept else []
        return [display.table(checks), [f"Saved as {self.out}. {then}", *kept]]

    def _footer(self) -> str:
        return f"{self._setting()}, {self.play} play. {self._sample()}"


class Catalogue(Result, catalogue.Catalogue):
    _main_table = "built_in"

    def _headline(self) -> str:
        return "A strategy is BIDDER+PLAYER, or BIDDER alone for the default player."

    def _body(self) -> list[display.Block]:
        return [display.table({head.title(): cells for head, cells in self.built_in.items()})]

    def _footer(self) -> str:
        return f"The defaults are {as_strategy(None)} and the standard rules."
