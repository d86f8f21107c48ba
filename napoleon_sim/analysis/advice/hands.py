"""The advice for each hand of a file."""

from typing import Any

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import SeatAdvice
from napoleon_sim.analysis.advice.notes import Note
from napoleon_sim.analysis.figures import figures
from napoleon_sim.rules.cards import Cards, names
from napoleon_sim.rules.contracts import Call


@figures
class HandsAdvice(SeatAdvice):
    hands: pd.DataFrame
    errors: list[str]


def advise_hands(
    advisor: Advisor, hands: dict[int, Cards], errors: list[str], before: tuple[Call, ...]
) -> HandsAdvice:
    setup, notes = advisor.setup, list[Note]()

    def advise_one(number: int) -> dict[str, Any]:
        verdict = advisor.calls(hands[number], before)
        best = verdict.best
        notes.extend(verdict.notes)
        return {
            "row": number,
            "hand": names(hands[number]),
            "best": setup.rules.calls[best.calls[-1]],
            "lead": verdict.suits.name(best.lead) if best.lead else None,
            **verdict.values[best].chips.named("chips"),
            **verdict.wins_match(best),
            "deals": verdict.deals,
            "exact": verdict.judge.is_exact,
        }

    rows = pd.DataFrame(setup.runner.each(advise_one, hands, len(hands), "Advising"))
    return HandsAdvice(
        hands=rows,
        errors=errors,
        seat=len(before) + 1,
        exact=bool(rows.exact.all()),
        _notes=notes,
        _score=advisor.score,
        opponents=advisor.assumed,
        play=advisor.player.name,
        **setup.about(int(rows.deals.max())),
    )
