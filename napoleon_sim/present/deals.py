"""Deals that were played or laid open, in words."""

import pandas as pd

from napoleon_sim.analysis import double_dummy, review
from napoleon_sim.errors import listed
from napoleon_sim.present import display
from napoleon_sim.present.notes import worded
from napoleon_sim.present.result import Result, SampledResult
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import spoken


class DoubleDummy(Result, double_dummy.DoubleDummy):
    _main_table = "leads"

    def _headline(self) -> str:
        best = self.leads[self.leads.tricks == self.leads.tricks[0]]
        cards = "Any lead" if len(best) == len(self.leads) else listed(best.lead.map(pretty))
        return f"{cards} takes {display.plural(int(best.tricks[0]), 'trick')}."

    def _body(self) -> list[display.Block]:
        return [display.table({"Lead": self.leads.lead.map(pretty), "Tricks": self.leads.tricks})]

    def _footer(self) -> str:
        aim = f"playing {spoken(self.bid)}" if self.bid == "misere" else "taking all it can"
        return (
            f"{self.players} players, {self.rules} rules, the first hand {aim}. "
            "Exact, with every card face up."
        )


class Review(SampledResult, review.Review):
    _worded = ("notes",)

    @property
    def notes(self) -> list[str]:
        return worded(self._notes)

    _main_table = "decisions"

    def _headline(self) -> str:
        graded = int(self.decisions.grade.notna().sum())
        return (
            f"{graded:,} of {display.plural(len(self.decisions), 'decision')} in "
            f"{display.plural(self.reviewed, 'deal')} cost chips beyond doubt."
        )

    def _body(self) -> list[display.Block]:
        rows, seats = self.decisions[self.decisions.deals > 0].reset_index(), self.seats
        is_call = rows.trick == 0

        def shown(column: pd.Series) -> pd.Series:
            return column.map(spoken).where(is_call, column.map(pretty))

        decisions = {
            "Deal": rows.deal,
            "Trick": rows.trick.astype(str).mask(is_call, "call"),
            "Seat": rows.seat,
            "Chosen": shown(rows.chosen),
            "Best": shown(rows.best),
            "Cost": pd.Series(display.figures(rows, "cost"))
            .str.lstrip("+")
            .where(rows.best != rows.chosen, ""),
            "Grade": rows.grade.fillna(""),
        }
        totals = {
            "Seat": seats.seat,
            "Chips": seats.chips.map("{:+d}".format),
            "Skill": display.figures(seats, "skill", 1),
            "Luck": display.figures(seats, "luck", 1, "luck_"),
        }
        key = [
            "Forced calls and cards are left out. Skill is minus what a seat's own decisions cost.",
            "Luck is the rest of its chips: the cards, and the others' mistakes.",
        ]
        return [display.table(decisions), display.table(totals), key, self.notes]

    def _footer(self) -> str:
        return (
            f"{self._setting()}, judged as {self.play} against {self.opponents}. "
            f"For each decision, up to {self._sample()}"
        )
