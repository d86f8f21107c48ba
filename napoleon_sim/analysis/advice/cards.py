"""Which card now?"""

from collections.abc import Sequence

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import SeatAdvice, about
from napoleon_sim.analysis.advice.judges import best_in
from napoleon_sim.analysis.figures import figures
from napoleon_sim.rules.cards import Cards, names
from napoleon_sim.rules.contracts import Call


@figures
class CardAdvice(SeatAdvice):
    hand: list[str]
    best: str
    close: bool
    options: pd.DataFrame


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
