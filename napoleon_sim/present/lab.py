"""A sweep and a fit, in words."""

from napoleon_sim.analysis import fit, sweep
from napoleon_sim.present import display
from napoleon_sim.present.result import SampledResult

_POINTS_SHOWN = 30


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
        boldness, person = self.parameters.iloc[0], self.person[0].upper() + self.person[1:]
        if boldness.low <= 0 <= boldness.high:
            return f"{person} is not clearly bolder or more cautious than solved."
        return f"{person} bids more {'boldly' if boldness.low > 0 else 'cautiously'} than solved."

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
            f"Saved as {self.out}. Name it as a bidder, as in --opponents {self.out}.",
        ]
        skipped = f"{display.plural(self.skipped, 'deal')} at another kind of table went unused."
        return [display.table(columns), lines + [skipped] * bool(self.skipped)]

    def _footer(self) -> str:
        return (
            f"{self._setting()}. From {display.plural(self.calls, 'call')}, valued on "
            f"{self.deals:,} deals, seed {self.seed}."
        )
