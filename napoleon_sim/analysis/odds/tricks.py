"""The chance of each number of tricks, with its reasons and its breakdown.

Both sides play to the bid: defenders who need one trick against Nap may give away a fourth that
they would have saved against a bid of 4. So with no bid named, each is played on the same deals,
and each row counts only its own. A row is raised to the next one's chance where that is higher, and
`exactly` is the gap between rows.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.notes import Note, NoteKind
from napoleon_sim.analysis.figures import Detail, Explained, figures, in_words
from napoleon_sim.analysis.kinds import OfAKind
from napoleon_sim.analysis.odds.declaration import STAGES, USUAL_DEALS, Question, declaration_of
from napoleon_sim.analysis.odds.groups import breakdown_of
from napoleon_sim.analysis.reasons.bids import Outlook, outlook_of
from napoleon_sim.analysis.reasons.replays import USUAL_REPLAYS, replay
from napoleon_sim.analysis.seating import names_of
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.sure_tricks import (
    is_proved,
)
from napoleon_sim.kernel import Array
from napoleon_sim.rules.cards import name
from napoleon_sim.rules.contracts import Contract
from napoleon_sim.strategies.bidders.declaring import times_made

_REPLAYED_SHARE = 17
"""One in so many of the deals is played again for the reasons."""
_GROUP_COLUMNS = ("dealt", "tricks", "exactly", "at_least", "low", "high", "deals")


@figures
class Odds(Explained, OfAKind):
    bids: list[str]
    """The calls before the declarer's."""
    bid: str | None
    """The bid that was played for. Without one, each row's own number of tricks was."""
    lead: str | None
    exact: bool
    play: str
    opponents: str
    tricks: pd.DataFrame
    by: list[str]
    groups: pd.DataFrame
    discussed: str
    """The bid that the reasons are about: the one asked for, or the highest usually made."""
    settling: pd.DataFrame
    """The sampled chance of making that bid, as the deals mounted."""
    winners: pd.DataFrame = in_words(pd.DataFrame)
    dangers: pd.DataFrame = in_words(pd.DataFrame)
    notes: list[str] = in_words(list)
    played_for: Detail[list[Contract]]
    makes: Detail[Estimate]
    outlook: Detail[Outlook | None]
    assumptions: Detail[list[Note]]


def odds_of(setup: Setup, question: Question, by: Sequence[str] = ()) -> Odds:
    """Answer for the whole kind of hand, and then for each group if there are names in `by`."""
    breakdown = breakdown_of(setup, question, by) if by else None
    declaration = declaration_of(setup, question)
    judge, options, notes = declaration
    by_stage, deals = declaration.by_stage(question.effort)
    counts, bids = by_stage.sum(axis=0), list(options)
    sure = declaration.sure_by_class().min(axis=1)
    is_known = {
        bid: judge.is_exact or is_proved(bid, own) for bid, own in zip(bids, sure, strict=True)
    }
    makes = {
        bid: stats.share(int(times_made(bid, own)), own.sum(), is_known[bid])
        for bid, own in zip(bids, counts, strict=True)
    }
    discussed = next((bid for bid in reversed(bids) if makes[bid].value >= 1 / 2), bids[0])
    rows, outlook = declaration.rows(counts, sure, judge.is_exact), None
    if not setup.runner.interrupted:
        if deals < USUAL_DEALS and judge.gave_up(deals):
            notes.append(Note(NoteKind.GAVE_UP, number=deals))
        with setup.runner.interruptible():
            wanted = max(deals // _REPLAYED_SHARE, USUAL_REPLAYS)
            [replayed] = replay(judge, [options[discussed]], wanted)
            outlook = outlook_of(
                judge.trial, options[discussed], replayed, discussed, question.suits
            )
    about = question.kind.result_fields(judge.trial.table.model)
    whole_kind = [row | {"dealt": about["dealt"], "deals": deals} for row in rows]
    groups = breakdown.rows(setup, question, whole_kind) if breakdown else []
    sampled = by_stage[: 0 if is_known[discussed] else None, bids.index(discussed)]
    defenders = list(judge.trial.table.seats)
    del defenders[judge.trial.seat]
    return Odds(
        bids=[setup.rules.calls[call] for call in question.before],
        bid=question.bid.name if question.bid else None,
        lead=name(question.lead) if question.lead else None,
        exact=judge.is_exact,
        play=question.player.name,
        opponents=names_of(defenders if question.before else [each.player for each in defenders]),
        tricks=pd.DataFrame(rows),
        by=list(by),
        groups=pd.DataFrame(groups, columns=[*by, *_GROUP_COLUMNS]).sort_values(
            [*by, "tricks"], ignore_index=True
        ),
        discussed=discussed.name,
        settling=_settling(discussed, sampled, deals),
        played_for=bids,
        makes=makes[discussed],
        outlook=outlook,
        assumptions=notes,
        **about,
        **setup.result_fields(deals),
    )


def _settling(bid: Contract, by_stage: Array, deals: int) -> pd.DataFrame:
    """Give the chance of making `bid` after each stage; `by_stage` has shape (stages, tricks)."""
    so_far = by_stage[: np.searchsorted(STAGES, deals) + 1].cumsum(axis=0)
    rows = [[own.sum(), *stats.rate(int(times_made(bid, own)), own.sum())] for own in so_far]
    return pd.DataFrame(rows, columns=["deals", "chance", "low", "high"])
