"""A sweep and a fit, in words."""

from napoleon_sim.analysis import fit, sweep
from napoleon_sim.errors import Message, listed, option, printable
from napoleon_sim.present import display
from napoleon_sim.present.result import SampledResult

_POINTS_SHOWN = 30
_VERDICTS = {
    "bold": "more boldly than solved",
    "cautious": "more cautiously than solved",
    "erratic": "more erratically than solved, but not clearly more boldly or more cautiously",
    "alike": f"about as boldly as solved, to within {fit.ALIKE} chips a step",
}


class Sweep(SampledResult, sweep.Sweep):
    _main_table = "points"

    def _headline(self) -> str:
        best = ", ".join(f"{name}={value}" for name, value in self.best.items())
        figure = display.plus_minus(self.chips_per_deal, self.low, self.high, 3)
        return f"{best} does best: {figure} chips a deal{' on fresh deals' * (not self.partial)}."

    def _body(self) -> list[display.Block]:
        points = self.points.nlargest(_POINTS_SHOWN, "chips_per_deal").sort_index()
        columns = {name: points[name] for name in self.best}
        notes = [f"These are the best {len(points)} of {len(self.points)}."] * (
            len(points) < len(self.points)
        )
        for name, value in self.best.items():
            tried = self.points[name]
            if (
                tried.dtype.kind in "if"
                and tried.nunique() > 2
                and value in (tried.min(), tried.max())
            ):
                notes.append(f"The best {name} is at the edge of those tried: try further.")
        return [
            display.table(columns | {"Chips a deal": display.figures(points, "chips_per_deal", 3)}),
            notes,
        ]

    def _footer(self) -> str:
        return (
            f"{self._setting()}; {self.strategy} alone against {self.field}. At each point, the "
            f"same {self._sample()}"
        )


class Fit(SampledResult, fit.Fit):
    _main_table = "parameters"

    def _headline(self) -> str:
        person = self.person[0].upper() + self.person[1:]
        if self.verdict is None:
            calls = f"{display.plural(self.calls, 'call')} {'is' if self.calls == 1 else 'are'}"
            more = f"about {self.more_calls:,} more" if self.more_calls else "thousands more"
            return f"{calls} too few to tell {self.person} from solved: that needs {more}."
        bids = "You bid" if self.person == "you" else f"{person} bids"
        return f"{bids} {_VERDICTS[self.verdict]}."

    def _body(self) -> list[display.Block]:
        rows = self.parameters
        columns = {
            "Parameter": rows.name,
            "Value": [f"{value:z.2f}" for value in rows.value],
            "95% interval": [f"{row.low:z.2f} to {row.high:z.2f}" for row in rows.itertuples()],
        }
        lines = [
            "Boldness is what they would pay each opponent, in chips, to bid a step higher.",
            "Erratic is by how many such chips they misjudge a call.",
            Message(
                f"Saved as {printable(self.out)}, a bidder for any size of table: "
                f"give it as {option('opponents')}."
            ),
        ]
        skipped = f"{display.plural(self.skipped, 'deal')} under other rules went unused."
        return [display.table(columns), lines + [skipped] * bool(self.skipped)]

    def _footer(self) -> str:
        return (
            f"{listed(self._sizes)} players, {self.rules} rules. From "
            f"{display.plural(self.calls, 'call')}, valued on {self.deals:,} deals, "
            f"seed {self.seed}."
        )
