"""What do I throw, now that I have drawn?"""

from typing import cast

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import (
    SeatAdvice,
    is_close,
    ranked,
    rival_in_play,
    seat_advice_fields,
)
from napoleon_sim.analysis.advice.explaining import Explainer, Rival, success_of
from napoleon_sim.analysis.figures import Detail, figures, in_words
from napoleon_sim.analysis.reasons.bids import Outlook
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.rules.cards import best_five, names
from napoleon_sim.rules.deal import Deal, Move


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
    idea: str | None
    close: bool
    options: pd.DataFrame
    notes: list[str] = in_words(list)
    winners: pd.DataFrame = in_words(pd.DataFrame)
    dangers: pd.DataFrame = in_words(pd.DataFrame)
    makes: Detail[Estimate]
    outlook: Detail[Outlook | None]
    rival: Detail[Rival | None]


def advise_discard(advisor: Advisor, deal: Deal, why: Move | None = None) -> DiscardAdvice:
    """Advise the declarer on its discards, and on its lead after those."""
    verdict, outlook, rival = advisor.discards(deal), None, None
    best, *others = order = ranked(verdict)
    if not advisor.setup.runner.interrupted:
        with advisor.setup.runner.interruptible():
            explainer = Explainer(verdict)
            outlook = explainer.outlook(best)
            rival = rival_in_play(explainer, why, deal.hand ^ best_five(deal.hand))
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
        idea=rival.idea if rival else None,
        close=any(is_close(verdict, option) for option in others[:1]),
        options=options,
        makes=makes[best],
        outlook=outlook,
        rival=rival,
        **seat_advice_fields(advisor, verdict, deal.to_move),
    )
