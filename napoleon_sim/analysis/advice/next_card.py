"""Which card now?"""

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import (
    SeatAdvice,
    is_close,
    ranked,
    rival_in_play,
    seat_advice_fields,
)
from napoleon_sim.analysis.advice.explaining import Explainer, Rival
from napoleon_sim.analysis.advice.holdings import holdings_of
from napoleon_sim.analysis.figures import Detail, figures, in_words
from napoleon_sim.analysis.reasons.contrasts import Contrast
from napoleon_sim.rules.cards import Cards, best_suit, either, highest, lowest, names
from napoleon_sim.rules.deal import Deal, Move


@figures
class CardAdvice(SeatAdvice):
    hand: list[str]
    best: str
    idea: str | None
    close: bool
    options: pd.DataFrame
    holdings: pd.DataFrame
    notes: list[str] = in_words(list)
    is_decided: Detail[bool]
    rival: Detail[Rival | None]


def advise_card(advisor: Advisor, deal: Deal, why: Move | None = None) -> CardAdvice:
    """Advise the seat to move on its next card, and explain that against `why` or a mistake."""
    verdict, seat = advisor.cards(deal), deal.to_move
    best, *others = order = ranked(verdict)
    rival = None
    if not advisor.setup.runner.interrupted:
        with advisor.setup.runner.interruptible():
            rival = rival_in_play(Explainer(verdict), why, _obvious_card(deal))
    options = pd.DataFrame(
        {"card": verdict.suits.name(card)}
        | verdict.values[option].chips.named("chips")
        | verdict.values[option].cost.named("cost", "cost_")
        | verdict.wins_match(option)
        | {"touching": option == best}
        for option in order
        for card in verdict.equals(option)
    )
    decider = rival.reason.decider if rival and isinstance(rival.reason, Contrast) else None
    return CardAdvice(
        hand=names(deal.dealt[seat] or 0),
        best=verdict.suits.name(best.plays[-1]),
        idea=rival.idea if rival else None,
        close=any(is_close(verdict, option) for option in others[:1]),
        options=options,
        holdings=holdings_of(verdict, decider.fact if decider else None),
        is_decided=verdict.deal.is_decided,
        rival=rival,
        **seat_advice_fields(advisor, verdict, seat),
    )


def _obvious_card(deal: Deal) -> Cards:
    """Give a beginner's card: the top of the best suit, the cheapest winner, or else the lowest."""
    cards = deal.playable
    if not deal.table:
        return lowest(cards) if deal.bid.is_misere else highest(best_suit(cards))
    winners = 0 if deal.bid.is_misere else cards & deal.beating
    return lowest(either(winners, either(cards & ~deal.trumps, cards)))
