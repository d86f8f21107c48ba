"""With every card face up and the rest united against the first hand, what does each lead take?"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from napoleon_sim.analysis.advice.suits import by_preference
from napoleon_sim.analysis.setup import Options, setting_up
from napoleon_sim.errors import NapError, listed
from napoleon_sim.io.notation import parse_deal
from napoleon_sim.kernel.jobs.double_dummy import lead_values
from napoleon_sim.present import display
from napoleon_sim.present.result import Result, result
from napoleon_sim.rules.cards import CardsLike, each, name, names, pretty
from napoleon_sim.rules.contracts import spoken

if TYPE_CHECKING:
    from napoleon_sim.present.plots.style import Chart


@result
class DoubleDummy(Result):
    hands: list[list[str]]
    players: int
    rules: str
    bid: str
    leads: pd.DataFrame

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

    def _draw(self, title: str, caption: str) -> "Chart":
        from napoleon_sim.present.plots.results import counts

        return counts(title, caption, self.leads.lead.map(pretty), self.leads.tricks)


def double_dummy(
    hands: Sequence[CardsLike] | str, *, bid: str | int | None = None, **options: Unpack[Options]
) -> DoubleDummy:
    """The tricks that the first hand takes with each lead, under perfect play all round.

    With `bid="misere"` it takes as few as it can, and the others make it take as many as they can.
    """
    dealt = parse_deal(hands)
    with setting_up(options, len(dealt)) as setup:
        rules = setup.rules
        if setup.players != len(dealt):
            raise NapError(
                f"{len(dealt)} hands don't fill {setup.players} seats: give one for each."
            )
    rules.check_cards(sum(dealt))
    contract = rules.contract(rules.parse_bid(bid))
    is_misere = contract.target == 0
    [values] = lead_values(np.array([dealt]), contract.trumps, is_misere)
    tricks = dict(zip(reversed(list(each(dealt[0]))), values.tolist(), strict=True))
    leads = pd.DataFrame(
        {"lead": name(card), "tricks": tricks[card]} for card in by_preference(dealt[0])
    )
    return DoubleDummy(
        hands=[names(hand) for hand in dealt],
        players=len(dealt),
        rules=rules.name,
        bid=contract.name,
        leads=leads.sort_values("tricks", ascending=is_misere, kind="stable", ignore_index=True),
    )
