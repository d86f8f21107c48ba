"""What do I throw, now that I have drawn?"""

from typing import cast

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import SeatAdvice, is_close, ranked, seat_advice_fields
from napoleon_sim.analysis.advice.explaining import Explainer, success_of
from napoleon_sim.analysis.figures import Detail, figures, in_words
from napoleon_sim.analysis.reasons.bids import Outlook
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.rules.cards import names
from napoleon_sim.rules.deal import Deal


@figures
class DiscardAdvice(SeatAdvice):
    hand: list[str]
    drawn: list[str]
    bid: str
    discard: list[str]
    keep: list[str]
    lead: str
    best: str
    """The discards as one text, by which `options` names them."""
    close: bool
    options: pd.DataFrame
    notes: list[str] = in_words(list)
    reasons: list[str] = in_words(list)
    winners: pd.DataFrame = in_words(pd.DataFrame)
    dangers: pd.DataFrame = in_words(pd.DataFrame)
    makes: Detail[Estimate]
    outlook: Detail[Outlook | None]


def advise_discard(advisor: Advisor, deal: Deal) -> DiscardAdvice:
    """Advise the declarer on its discards, and on its lead after those."""
    verdict, outlook = advisor.discards(deal), None
    best, *others = order = ranked(verdict)
    if not advisor.setup.runner.interrupted:
        with advisor.setup.runner.interruptible():
            outlook = Explainer(verdict).outlook(best)
    makes = {option: cast(Estimate, success_of(verdict, option)) for option in order}
    options = pd.DataFrame(
        {"discard": verdict.name_of(option), "lead": verdict.suits.name(option.lead)}
        | verdict.values[option].chips.named("chips")
        | makes[option].named("makes", "makes_")
        | verdict.values[option].cost.named("cost", "cost_")
        | verdict.wins_match(option)
        for option in order
    )
    thrown = verdict.suits.outside(best.discards)
    return DiscardAdvice(
        hand=names(deal.dealt[deal.to_move] or 0),
        drawn=names(deal.drawn),
        bid=deal.bid.name,
        discard=names(thrown),
        keep=names(deal.hand ^ thrown),
        lead=verdict.suits.name(best.lead),
        best=verdict.name_of(best),
        close=any(is_close(verdict, option) for option in others[:1]),
        options=options,
        makes=makes[best],
        outlook=outlook,
        **seat_advice_fields(advisor, verdict, deal.to_move),
    )
