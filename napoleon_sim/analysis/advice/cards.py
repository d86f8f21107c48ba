"""Which card now?"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import SeatAdvice, about
from napoleon_sim.analysis.advice.judges import best_in
from napoleon_sim.present import display
from napoleon_sim.present.result import result
from napoleon_sim.rules.cards import Cards, names, pretty
from napoleon_sim.rules.contracts import Call

if TYPE_CHECKING:
    from napoleon_sim.present.plots.style import Chart


@result
class CardAdvice(SeatAdvice):
    hand: list[str]
    best: str
    close: bool
    options: pd.DataFrame

    _main_table = "options"

    def _headline(self) -> str:
        return f"Play {pretty(self.best)}{', your only legal card' * (len(self.options) == 1)}."

    def _body(self) -> list[display.Block]:
        options = self.options
        columns = {
            "Card": options.card.map(pretty),
            "Chips": display.figures(options, "chips"),
            "Costs": [cost.lstrip("+") for cost in display.figures(options, "cost", 2, "cost_")],
        }
        close = (
            [f"It is close: {pretty(options.card[1])} does about as well."] if self.close else []
        )
        return [close, display.table(columns), self.notes]

    def _draw(self, title: str, caption: str) -> "Chart":
        from napoleon_sim.present.plots.results import ranked

        cards = self.options.card.map(pretty)
        return ranked(title, caption, self.options, cards, "chips", "Chips you can expect")


def advise_card(
    advisor: Advisor, hand: Cards, calls: Sequence[Call], seat: int, plays: Sequence[Cards]
) -> CardAdvice:
    verdict = advisor.cards(hand, calls, seat, plays)
    options = pd.DataFrame(
        {"card": verdict.suits.name(option.plays[-1])}
        | value.chips.named("chips")
        | value.cost.named("cost", "cost_")
        for option, value in verdict.values.items()
    ).sort_values("cost", kind="stable", ignore_index=True)
    return CardAdvice(
        hand=names(hand),
        best=verdict.suits.name(best_in(verdict.values).plays[-1]),
        close=bool((options.cost_low[1:2] <= 0).any()),
        options=options,
        **about(advisor, verdict, seat),
    )
