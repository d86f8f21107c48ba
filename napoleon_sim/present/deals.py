"""Deals that were played or laid open, in words."""

import pandas as pd

from napoleon_sim.analysis import double_dummy, review
from napoleon_sim.errors import listed
from napoleon_sim.present import display
from napoleon_sim.present.decisions import verdict_on
from napoleon_sim.present.display import people_in
from napoleon_sim.present.notes import worded
from napoleon_sim.present.result import Result, SampledResult
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled

_COSTLIEST = 3


class DoubleDummy(Result, double_dummy.DoubleDummy):
    _main_table = "leads"

    def _headline(self) -> str:
        best = self.leads[self.leads.tricks == self.leads.tricks[0]]
        cards = "Any lead" if len(best) == len(self.leads) else listed(best.lead.map(pretty))
        return f"{cards} takes {display.plural(int(best.tricks[0]), 'trick')}."

    def _body(self) -> list[display.Block]:
        return [display.table({"Lead": self.leads.lead.map(pretty), "Tricks": self.leads.tricks})]

    def _footer(self) -> str:
        aim = f"playing {titled(self.bid)}" if self.bid == "misere" else "taking all it can"
        return (
            f"{self.players} players, {self.rules} rules, the first hand {aim}. "
            "Exact, with every card face up."
        )


class Review(SampledResult, review.Review):
    _worded = ("notes", "costliest")
    _main_table = "decisions"

    @property
    def notes(self) -> list[str]:
        return worded(self._notes)

    @property
    def costliest(self) -> list[str]:
        graded = self.decisions[self.decisions.grade.notna()].nlargest(_COSTLIEST, "cost")
        return [
            f"Deal {row.deal}, {f'trick {row.trick}, ' * bool(row.trick)}{who}: {verdict_on(row)}"
            for row, who in zip(graded.itertuples(), people_in(graded, "seat"), strict=True)
        ]

    def _headline(self) -> str:
        graded, deals = (
            int(self.decisions.grade.notna().sum()),
            display.plural(self.reviewed, "deal"),
        )
        if not graded:
            return f"No decision in {deals} clearly cost chips."
        then = ". The costliest:" if graded > 1 else ":"
        return f"{display.plural(graded, 'decision')} in {deals} clearly cost chips{then}"

    def _body(self) -> list[display.Block]:
        rows, seats = self.decisions[self.decisions.deals > 0].reset_index(), self.seats
        is_call = rows.trick == 0

        def shown(column: pd.Series) -> pd.Series:
            return column.map(titled).where(is_call, column.map(pretty))

        is_fine = rows.low <= 0
        costs = pd.Series(display.figures(rows, "cost"), dtype=object)
        decisions = {
            "Deal": rows.deal,
            "Trick": rows.trick.astype(str).mask(is_call, "call"),
            "Who": people_in(rows),
            "Chosen": shown(rows.chosen),
            "Best": shown(rows.best.mask(is_fine, rows.chosen)),
            "Cost": costs.map(lambda cost: cost.lstrip("+")).mask(is_fine, ""),
            "Grade": rows.grade.fillna(""),
        }
        totals = {
            "Who": people_in(seats),
            "Chips": ["" if pd.isna(chips) else f"{chips:+d}" for chips in seats.chips],
            "Skill": display.figures(seats, "skill", 1),
            "Luck": display.figures(seats, "luck", 1, "luck_"),
        }
        key = [
            "Skill is minus what a player's own decisions cost.",
            "Luck is the rest of their chips: the cards, and the others' mistakes.",
        ]
        every = ["Every decision that could have mattered:"] if len(rows) else []
        return [
            self.costliest,
            display.table(totals),
            key,
            every,
            display.table(decisions),
            self.notes,
        ]

    def _footer(self) -> str:
        return (
            f"{self._setting()}, judged as {self.play} against {self.opponents}. "
            f"For each decision, up to {self._sample()}"
        )
