"""What one call or card cost, against the best, given what its seat knew."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from napoleon_sim.analysis.advice.advisor import Advisor, Verdict
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.io.recalled import Recalled
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import HAND_SIZE, name
from napoleon_sim.rules.contracts import MAX_PLAYERS
from napoleon_sim.rules.game import Game

PRECISION = 0.15
GRADES = {"blunder": 3.0, "error": 1.0, "doubtful": 0.2}
"""The least cost in chips that earns each."""
_MOST_DECISIONS = MAX_PLAYERS * (HAND_SIZE + 1)


class Decision(NamedTuple):
    deal: int
    seat: int
    trick: int
    """0 for a call."""
    chosen: str
    best: str
    cost: float = 0.0
    low: float = 0.0
    high: float = 0.0
    grade: str | None = None
    deals: int = 0
    """0 if there was no real choice."""
    name: str | None = None
    kind: str = "call"
    """`call`, `opening`, `lead` or `card`."""
    declaring: bool = False
    success: float | None = None
    """How often the seat's side then succeeds: that the bid is made, or in defence beaten."""
    best_success: float | None = None
    step: int = 0
    """How many calls and cards came before it."""


Judged = tuple[Decision, Verdict | None]
"""With the values of all the options, if there was a choice."""


def decisions_of(advisor: Advisor, deal: Recalled, number: int, only: int) -> Iterator[Judged]:
    """Judge each seat whose hand is known, or `only` one, up to the first unknown card."""
    game = deal.game
    for step in range(game.players + len(game.plays)):
        seat = step if step < game.players else position_at(game, step).seat
        if game.hands[seat] and only in (0, seat + 1):
            decision, verdict = judge_step(advisor, game, step, number)
            yield decision._replace(name=deal.names[seat]), verdict


def position_at(game: Game, step: int) -> Game:
    return Game(game.rules, game.hands, game.spoken, game.plays[: step - game.players])


def judge_step(advisor: Advisor, game: Game, step: int, number: int) -> Judged:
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
    """The best was picked on some deals, so the cost is measured on others."""
    best, rules = verdict.best, verdict.judge.setup.rules
    if chosen in verdict.values and verdict.values[chosen].cost.value == 0:
        return row
    [cost] = verdict.judge.costs(best, [chosen], sample)
    if cost.value <= 0:
        return row._replace(high=max(cost.high, 0.0))
    grade = next((grade for grade, least in GRADES.items() if cost.value >= least), None)
    return row._replace(
        best=verdict.suits.name(best.plays[-1]) if best.plays else rules.calls[best.calls[-1]],
        grade=grade if cost.low > 0 else None,
        success=success_of(verdict, chosen),
        best_success=success_of(verdict, best),
        **cost.named("cost"),
    )


def success_of(verdict: Verdict, option: Option) -> float | None:
    rules, game = verdict.judge.setup.rules, verdict.game
    if option not in verdict.values:
        return None
    value = verdict.values[option]
    if game is None or game.seat == game.declarer:
        call = game.contract if game else option.calls[-1]
        if not call or not value.outcomes[1].any():
            return None
        return value.make_chance(rules.contract(call)).value
    bid = rules.contract(game.contract)
    return (
        None
        if rules.every_bidder or not bid.win + bid.lose
        else (value.chips.value + bid.win) / (bid.win + bid.lose)
    )


def skill_of(decisions: Iterable[Decision]) -> Estimate:
    """Each cost was measured on deals of its own, so their margins add as squares."""
    cost = squares = 0.0
    for each in decisions:
        cost, squares = cost + each.cost, squares + ((each.high - each.low) / 2) ** 2
    return Estimate(-cost, -cost - squares**0.5, -cost + squares**0.5)


def luck_of(chips: int, skill: Estimate) -> Estimate:
    return Estimate(chips - skill.value, chips - skill.high, chips - skill.low)
