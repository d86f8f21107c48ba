"""The advice for each hand of a file."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import SeatAdvice
from napoleon_sim.analysis.advice.notes import Note
from napoleon_sim.analysis.advice.pool import pool_fields
from napoleon_sim.analysis.figures import Detail, figures, in_words
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.io.hand_list import ListedHand
from napoleon_sim.rules.cards import names
from napoleon_sim.rules.contracts import Call

AdvisorAndCalls = tuple[Advisor, tuple[Call, ...]]
"""Who advises a hand, and the calls before it."""


@figures
class HandsAdvice(SeatAdvice):
    hands: pd.DataFrame
    errors: list[str]
    notes: list[str] = in_words(list)
    carried: Detail[list[str]]
    """The file's other columns, as they are called in `hands`."""
    passed_over: Detail[list[str]]
    """What else the file holds, that wasn't read."""


def advise_hands(
    setup: Setup,
    asked: Sequence[tuple[ListedHand, AdvisorAndCalls]],
    errors: Sequence[str],
    passed_over: Sequence[str],
) -> HandsAdvice:
    """Give a row of advice for each hand. `errors` tells of the rows that couldn't be read."""
    notes, carried = dict[Note, None](), dict[str, None]()

    def advise_one(item: tuple[ListedHand, AdvisorAndCalls]) -> dict[str, Any]:
        entry, (advisor, before) = item
        verdict = advisor.calls(advisor.setup.deal_for(len(before), entry.hand, before))
        best, calls = verdict.best, setup.rules.calls
        notes.update(dict.fromkeys(verdict.notes))
        row = {
            "row": entry.number,
            "hand": names(entry.hand),
            "best": verdict.name_of(best),
            "lead": verdict.suits.name(best.lead) if best.lead else None,
            **verdict.values[best].chips.named("chips"),
            **verdict.wins_match(best),
            "deals": verdict.deals,
            "exact": verdict.judge.is_exact,
            "players": advisor.setup.players,
            "bids": [calls[call] for call in before],
        }
        others = {
            f"{head} (yours)" if head in row else head: cell for head, cell in entry.others.items()
        }
        carried.update(dict.fromkeys(others))
        return row | others

    rows = pd.DataFrame(setup.runner.each(advise_one, asked, len(asked), "Advising"))
    advisor, before = asked[0][1]
    return HandsAdvice(
        hands=rows,
        errors=list(errors),
        seat=len(before) + 1,
        exact=bool(rows.exact.all()),
        assumptions=list(notes),
        score=advisor.score,
        is_for_match=False,
        carried=list(carried),
        passed_over=list(passed_over),
        opponents=advisor.assumed,
        play=advisor.player.name,
        **pool_fields(advisor, advisor.setup.deal_for(0, 0, ())),
        **advisor.setup.result_fields(int(rows.deals.max()), is_as_first=False),
    )
