"""What one call or card cost, against the best, given what its seat knew."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from napoleon_sim.analysis.advice.advisor import Advisor, Verdict
from napoleon_sim.analysis.advice.explaining import Explainer, Reason, success_of
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.judges import CHIPS_A_MATCH
from napoleon_sim.io.recalled import Recalled
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import HAND_SIZE, name
from napoleon_sim.rules.contracts import MAX_PLAYERS
from napoleon_sim.rules.game import Game

PRECISION = 0.15
"""The margin, in chips, to which a decision's options are valued."""
GRADES = {"blunder": 3.0, "error": 1.0, "doubtful": 0.2}
"""The least cost in chips that earns each grade."""
_MOST_DECISIONS = MAX_PLAYERS * (HAND_SIZE + 1)


class Decision(NamedTuple):
    """One call or card, and what it cost against the best."""

    deal: int
    seat: int
    trick: int
    """The trick, counted from 1, or 0 for a call."""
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
    """It is a `call`, the `opening` lead, a later `lead` or another `card`."""
    declaring: bool = False
    success: float | None = None
    """How often the seat's side then succeeds: that the bid is made, or in defence beaten."""
    best_success: float | None = None
    step: int = 0
    """How many calls and cards came before it."""
    match_cost: float | None = None
    """Where the score overruled chips, the chance of the match given up.

    `best` is then the best for the match, and `cost` is 0 unless the choice was bad for both.
    """
    reason: Reason | str | None = None
    """Why the best was better: as figures, or once it has been stored, in words."""


Judged = tuple[Decision, Verdict | None]
"""A decision, with the values of all its options if there was a choice."""


def decisions_of(advisor: Advisor, deal: Recalled, number: int, only: int) -> Iterator[Judged]:
    """Judge each seat whose hand is known, or `only` one, up to the first unknown card."""
    game = deal.game
    for step in range(game.players + len(game.plays)):
        seat = step if step < game.players else position_at(game, step).seat
        if game.hands[seat] and only in (0, seat + 1):
            decision, verdict = judge_step(advisor, game, step, number)
            yield decision._replace(name=deal.names[seat]), verdict


def position_at(game: Game, step: int) -> Game:
    """Give the deal as it stood after `step` calls and cards."""
    return Game(game.rules, game.hands, game.spoken, game.plays[: step - game.players])


def judge_step(advisor: Advisor, game: Game, step: int, number: int) -> Judged:
    """Judge the call or card that came after `step` others, in the deal numbered `number`."""
    rules = game.rules
    if step < game.players:
        before, call = game.spoken[:step], game.spoken[step]
        row = Decision(number, step + 1, 0, rules.calls[call], rules.calls[call], step=step)
        if len(rules.legal_calls(before)) == 1:
            return row, None
        verdict = advisor.calls(game.hands[step] or 0, before)
        chosen = next(option for option in verdict.values if option.calls[-1] == call)
    else:
        now, card = position_at(game, step), game.plays[step - game.players]
        kind = "card" if now.table else "lead" if now.plays else "opening"
        row = Decision(
            number, now.seat + 1, now.trick + 1, name(card), name(card), kind=kind, step=step
        )
        row = row._replace(declaring=now.seat == now.declarer)
        if len(now.choices) == 1 or now.seen().is_decided:
            return row, None
        verdict = advisor.cards(game.hands[now.seat] or 0, game.spoken, now.seat, now.plays)
        inside = verdict.suits.inside(card)
        chosen = next(
            (option for option in verdict.values if inside in verdict.equals(option)), None
        ) or Option(
            game.spoken,
            plays=(inside,),  # a joker that names a suit which the hand lacks
        )
    sample = number * _MOST_DECISIONS + step
    return _judged(row._replace(deals=verdict.deals), verdict, chosen, sample), verdict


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
        best=_name_of(verdict, verdict.best),
        grade=_grade(cost),
        match_cost=cost.value / CHIPS_A_MATCH,
    )
    if row.grade and _grade(chips := _measured_cost(verdict.by_chips, chosen, sample)):
        greater = max(cost, chips, key=lambda each: each.value)
        return row._replace(grade=_grade(greater), **chips.named("cost"))
    return row


def _measured_cost(verdict: Verdict, chosen: Option, sample: int) -> Estimate:
    """Measure `chosen` against the best, on other deals than those that picked the best."""
    if chosen in verdict.values and _shortfall(verdict, chosen) <= 0:
        return Estimate.exact(0.0)
    [cost] = (verdict.match_judge or verdict.judge).costs(verdict.best, [chosen], sample)
    return cost


def likely_charge(verdict: Verdict, option: Option) -> float:
    """Give the chips that an option would be charged, going by the deals that valued it."""
    if verdict.match_judge and CHIPS_A_MATCH * _shortfall(verdict, option) < GRADES["doubtful"]:
        return 0.0
    return verdict.values[option].cost.value


def _shortfall(verdict: Verdict, option: Option) -> float:
    """Say how much worse than the best an option was valued, by the aim in force."""
    return verdict.by_aim[option].cost.value - verdict.by_aim[verdict.best].cost.value


def charged(row: Decision, explainer: Explainer, chosen: Option, cost: Estimate) -> Decision:
    """Charge a decision its cost in chips, and explain it if that earns a grade."""
    verdict, grade = explainer.verdict, _grade(cost)
    own, best = (success_of(verdict, option) for option in (chosen, verdict.best))
    return row._replace(
        best=_name_of(verdict, verdict.best),
        grade=grade,
        success=own.value if own else None,
        best_success=best.value if best else None,
        reason=explainer.reason(verdict.best, chosen) if grade else None,
        **cost.named("cost"),
    )


def _grade(cost: Estimate) -> str | None:
    grades = (grade for grade, least in GRADES.items() if cost.value >= least and cost.low > 0)
    return next(grades, None)


def _name_of(verdict: Verdict, option: Option) -> str:
    if option.plays:
        return verdict.suits.name(option.plays[-1])
    return verdict.judge.setup.rules.calls[option.calls[-1]]


def skill_of(decisions: Iterable[Decision]) -> Estimate:
    """Give minus the total cost. Each cost has deals of its own, so the margins add as squares."""
    cost = squares = 0.0
    for each in decisions:
        cost, squares = cost + each.cost, squares + ((each.high - each.low) / 2) ** 2
    return Estimate(-cost, -cost - squares**0.5, -cost + squares**0.5)


def luck_of(chips: int, skill: Estimate) -> Estimate:
    """Give the part of the chips won that the decisions don't explain."""
    return Estimate(chips - skill.value, chips - skill.high, chips - skill.low)
