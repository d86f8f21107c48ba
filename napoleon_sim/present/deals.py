"""A deal that is laid open, in words."""

from napoleon_sim.analysis import double_dummy
from napoleon_sim.errors import listed
from napoleon_sim.present import display
from napoleon_sim.present.result import Result
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled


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
