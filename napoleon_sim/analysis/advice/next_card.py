"""Which card now?"""

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import (
    NEGLIGIBLE_COST,
    SeatAdvice,
    is_close,
    ranked,
    seat_advice_fields,
)
from napoleon_sim.analysis.advice.explaining import Explainer
from napoleon_sim.analysis.advice.holdings import holdings_of
from napoleon_sim.analysis.figures import Detail, figures, in_words
from napoleon_sim.analysis.reasons.contrasts import Contrast
from napoleon_sim.rules.cards import names
from napoleon_sim.rules.deal import Deal


@figures
class CardAdvice(SeatAdvice):
    hand: list[str]
    best: str
    close: bool
    options: pd.DataFrame
    holdings: pd.DataFrame
    notes: list[str] = in_words(list)
    reasons: list[str] = in_words(list)
    is_decided: Detail[bool]
    rival: Detail[str | None]
    """The best of the cards that clearly cost chips."""
    contrast: Detail[Contrast | None]


def advise_card(advisor: Advisor, deal: Deal) -> CardAdvice:
    """Advise the seat to move on its next card."""
    verdict, seat = advisor.cards(deal), deal.to_move
    best, *others = order = ranked(verdict)
    costs = {option: verdict.values[option].cost for option in others if not verdict.match_judge}
    worse = (own for own, cost in costs.items() if cost.low > 0 and cost.value >= NEGLIGIBLE_COST)
    rival, contrast = next(worse, None), None
    if rival and not advisor.setup.runner.interrupted:
        with advisor.setup.runner.interruptible():
            contrast = Explainer(verdict).contrast(best, rival)
    options = pd.DataFrame(
        {"card": verdict.suits.name(card)}
        | verdict.values[option].chips.named("chips")
        | verdict.values[option].cost.named("cost", "cost_")
        | verdict.wins_match(option)
        | {"touching": option == best}
        for option in order
        for card in verdict.equals(option)
    )
    decider = contrast.decider if contrast else None
    return CardAdvice(
        hand=names(deal.dealt[seat] or 0),
        best=verdict.suits.name(best.plays[-1]),
        close=any(is_close(verdict, option) for option in others[:1]),
        options=options,
        holdings=holdings_of(verdict, decider.fact if decider else None),
        is_decided=verdict.deal.is_decided,
        rival=verdict.suits.name(rival.plays[-1]) if rival else None,
        contrast=contrast,
        **seat_advice_fields(advisor, verdict, seat),
    )
