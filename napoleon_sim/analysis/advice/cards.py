"""Which card now?"""

from collections.abc import Sequence

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import SeatAdvice, about, is_close
from napoleon_sim.analysis.advice.holdings import holdings_of
from napoleon_sim.analysis.figures import figures
from napoleon_sim.rules.cards import Cards, names
from napoleon_sim.rules.contracts import Call


@figures
class CardAdvice(SeatAdvice):
    hand: list[str]
    best: str
    close: bool
    options: pd.DataFrame
    holdings: pd.DataFrame


def advise_card(
    advisor: Advisor, hand: Cards, calls: Sequence[Call], seat: int, plays: Sequence[Cards]
) -> CardAdvice:
    verdict = advisor.cards(hand, calls, seat, plays)
    costs = {option: value.cost for option, value in (verdict.wins or verdict.values).items()}
    ranked = sorted(
        costs, key=lambda option: (costs[option].value, verdict.values[option].cost.value)
    )
    options = pd.DataFrame(
        {"card": verdict.suits.name(card)}
        | verdict.values[option].chips.named("chips")
        | verdict.values[option].cost.named("cost", "cost_")
        | verdict.wins_match(option)
        | {"touching": option == ranked[0]}
        for option in ranked
        for card in verdict.equals(option)
    )
    return CardAdvice(
        hand=names(hand),
        best=verdict.suits.name(verdict.best.plays[-1]),
        close=any(is_close(costs[option], advisor) for option in ranked[1:2]),
        options=options,
        holdings=holdings_of(verdict, ranked[:2]),
        **about(advisor, verdict, seat),
    )
