"""What one call, peep, discard or card cost, against the best, given what its seat knew.

The best choice is picked on some deals, and the cost of the seat's own is measured on 8,192 others.
Cards that are next in rank are one choice, and a card played once the bid is decided costs nothing.
To peep or not is one decision, and the call after a peep another. A discard is valued with its best
lead.

Where the score overruled chips, `match_cost` is graded at 20 chips a match. A choice that the score
doesn't excuse takes the worse of its two grades. Only then can it make a puzzle, since a puzzle
doesn't show the score.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.explaining import Explainer, Reason, success_of
from napoleon_sim.analysis.advice.verdict import Verdict
from napoleon_sim.analysis.reasons.contrasts import Contrast
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.judges import CHIPS_A_MATCH
from napoleon_sim.io.recalled import Recalled
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.contracts import PEEP
from napoleon_sim.rules.deal import Deal, Move, Phase

PRECISION = 0.15
"""The margin, in chips, to which a decision's options are valued."""
GRADES = {"blunder": 3.0, "error": 1.0, "doubtful": 0.2}
"""The least cost in chips that earns each grade."""
_MOST_DECISIONS = 36
"""So many samples are a deal's own. A later move shares one with a deal of other cards."""


class Decision(NamedTuple):
    """One move, and what it cost against the best."""

    deal: int
    seat: int
    trick: int
    """The trick, counted from 1, or 0 before the play."""
    chosen: str
    best: str
    cost: float = 0.0
    low: float = 0.0
    high: float = 0.0
    grade: str | None = None
    deals: int = 0
    """How many deals it was judged on, or 0 if there was no real choice."""
    name: str | None = None
    kind: str = "call"
    """It is a `call`, a `peep`, a `discard`, the `opening` lead, a later `lead` or another `card`.

    Not to peep is a `call`, whose `best` may be `peep`.
    """
    declaring: bool = False
    success: float | None = None
    """How often the seat's side then succeeds: that the bid is made, or in defence beaten."""
    best_success: float | None = None
    step: int = 0
    """How many moves came before it."""
    match_cost: float | None = None
    """Where the score overruled chips, the chance of the match given up.

    `best` is then the best for the match, and `cost` is 0 unless the choice was bad for both.
    """
    reason: Reason | str | None = None
    """Why the best was better: as figures, or once it has been stored, in words."""
    idea: str | None = None
    """The idea behind the best lead, card or discard, against this one."""


Judged = tuple[Decision, Verdict | None]
"""A decision, with the values of all its options if there was a choice."""


def decisions_of(advisor: Advisor, recalled: Recalled, number: int, only: int) -> Iterator[Judged]:
    """Judge each seat whose cards are known, or `only` one, up to the first unknown card.

    The aim is the one that was in force: the match if the deal has its score, and otherwise chips.
    """
    advisor, deal = replace(advisor, score=recalled.score), recalled.known
    for step in range(len(deal.moves)):
        now = deal.before(step)
        if is_seen(now, now.to_move) and only in (0, now.to_move + 1):
            decision, verdict = judge_step(advisor, deal, step, number)
            yield decision._replace(name=recalled.names[now.to_move]), verdict


def is_seen(deal: Deal, seat: int) -> bool:
    """Say whether every card that the seat has looked at is known: its hand, and any widow."""
    return bool(deal.hands[seat] and (deal.widow or seat not in deal.peeps))


def judge_step(advisor: Advisor, deal: Deal, step: int, number: int) -> Judged:
    """Judge the move that came after `step` others, in the deal numbered `number`."""
    now, move = deal.before(step), deal.moves[step]
    row = unjudged(now, move, number)
    if not has_choice(now):
        return row, None
    verdict = advisor.verdict(now)
    sample = number * _MOST_DECISIONS + step
    row = row._replace(deals=verdict.deals)
    return _judged(row, verdict, verdict.option_for(move), sample), verdict


def has_choice(deal: Deal) -> bool:
    """Say whether, for all that the seat to move knows, its move may change the chips."""
    if deal.phase is not Phase.PLAYING:
        return len(deal.legal) > 1
    return len(deal.choices) > 1 and not deal.seen_by(deal.to_move).is_decided


def unjudged(deal: Deal, move: Move, number: int) -> Decision:
    """Give the row of a move that the seat to move makes, with nothing charged."""
    chosen = deal.name_of(move)
    row = Decision(number, deal.to_move + 1, 0, chosen, chosen, step=len(deal.moves))
    if deal.phase is Phase.BIDDING:
        return row._replace(kind="peep") if move == PEEP else row
    if deal.phase is Phase.DISCARDING:
        return row._replace(kind="discard", declaring=True)
    kind = "card" if deal.table else "lead" if deal.plays else "opening"
    return row._replace(trick=deal.trick + 1, kind=kind, declaring=deal.to_move == deal.declarer)


def _judged(row: Decision, verdict: Verdict, chosen: Option, sample: int) -> Decision:
    """Fill in what `chosen` cost, by the aim in force.

    Where the score overruled chips, it excuses a choice that serves the match. One that is bad for
    both the match and chips still costs its chips.
    """
    cost = _measured_cost(verdict, chosen, sample)
    if not verdict.match_judge:
        if cost.value <= 0:
            return row._replace(high=max(cost.high, 0.0))
        return charged(row, Explainer(verdict), chosen, cost)
    if cost.value <= 0:
        return row._replace(match_cost=0.0)
    row = row._replace(
        best=verdict.name_of(verdict.best),
        grade=grade_of(cost),
        match_cost=cost.value / CHIPS_A_MATCH,
    )
    chips = _measured_cost(verdict.by_chips, chosen, sample)
    if not grade_of(chips) or _is_excused(verdict, cost.value, chips.value):
        return row
    greater = max(cost, chips, key=lambda each: each.value if grade_of(each) else 0)
    return row._replace(grade=grade_of(greater), **chips.named("cost"))


def _is_excused(verdict: Verdict, for_match: float, chips: float) -> bool:
    """Say whether the score excuses a choice's `chips`. `for_match` is its other cost, in chips.

    It must do as well for the match as the best, or else be close to the best in both ways.
    """
    more_chips = chips - verdict.values[verdict.best].cost.value
    return for_match <= 0 or max(for_match, more_chips) < GRADES["doubtful"]


def _measured_cost(verdict: Verdict, chosen: Option, sample: int) -> Estimate:
    """Measure `chosen` against the best, on other deals than those that picked the best."""
    if chosen in verdict.values and _shortfall(verdict, chosen) <= 0:
        return Estimate.exact(0.0)
    [cost] = (verdict.match_judge or verdict.judge).costs(verdict.best, [chosen], sample)
    return cost


def likely_charge(verdict: Verdict, option: Option) -> float:
    """Give the chips that an option would be charged, going by the deals that valued it."""
    chips = verdict.values[option].cost.value
    for_match = CHIPS_A_MATCH * _shortfall(verdict, option)
    return 0.0 if verdict.match_judge and _is_excused(verdict, for_match, chips) else chips


def _shortfall(verdict: Verdict, option: Option) -> float:
    """Say how much worse than the best an option was valued, by the aim in force."""
    return verdict.by_aim[option].cost.value - verdict.by_aim[verdict.best].cost.value


def charged(row: Decision, explainer: Explainer, chosen: Option, cost: Estimate) -> Decision:
    """Charge a decision its cost in chips, and explain it if that earns a grade."""
    verdict, grade = explainer.verdict, grade_of(cost)
    own, best = (success_of(verdict, option) for option in (chosen, verdict.best))
    reason = explainer.reason(verdict.best, chosen) if grade else None
    return row._replace(
        best=verdict.name_of(verdict.best),
        grade=grade,
        success=own.value if own else None,
        best_success=best.value if best else None,
        reason=reason,
        idea=reason.idea if isinstance(reason, Contrast) else None,
        **cost.named("cost"),
    )


def grade_of(cost: Estimate) -> str | None:
    """Give the grade that a cost earns, if it is clearly above nothing."""
    grades = (grade for grade, least in GRADES.items() if cost.value >= least and cost.low > 0)
    return next(grades, None)


def skill_of(decisions: Iterable[Decision]) -> Estimate:
    """Give minus the total cost. Each cost has deals of its own, so the margins add as squares."""
    cost = squares = 0.0
    for each in decisions:
        cost, squares = cost + each.cost, squares + ((each.high - each.low) / 2) ** 2
    return Estimate(-cost, -cost - squares**0.5, -cost + squares**0.5)


def luck_of(chips: int, skill: Estimate) -> Estimate:
    """Give the part of the chips won that the decisions don't explain."""
    return Estimate(chips - skill.value, chips - skill.high, chips - skill.low)
