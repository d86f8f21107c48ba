"""Grading your finished deals, and what those grades add up to."""

import itertools
import math
from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.advisor import Advisor, Verdict
from napoleon_sim.analysis.decisions import Decision, decisions_of, luck_of, position_at, skill_of
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.api.options import DEFAULT_SEED
from napoleon_sim.io.recalled import Recalled
from napoleon_sim.kernel.bidders import CERTAIN, auction_tree
from napoleon_sim.kernel.jobs.transcripts import next_card
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.practice.habits import HABITS, habit_of
from napoleon_sim.practice.puzzles import WORTH_REPEATING, Puzzle, choices_for
from napoleon_sim.present.decisions import chips_in_words, verdict_on
from napoleon_sim.present.display import plural
from napoleon_sim.rules.cards import name
from napoleon_sim.rules.game import Game
from napoleon_sim.strategies import as_strategies

YARDSTICKS = ("solved+expert", "chances+sense", "counter+greedy")
"""Built-in strategies, which are graded on the very positions that you were."""
PARTS = {"calls": ("call",), "leads": ("opening",), "cards": ("lead", "card")}
_EVIDENCE, _MOST_HABITS, _POINTS, _FEWEST_IN_A_POINT = 3, 4, 20, 5
_UNSEEN_SLIP = 1
"""In chips: a mistake of this size may be yet to come, however well the first deals went."""

Grade = dict[str, Any]
"""A `Decision`, with whether it was `hinted`, its `habit`, and what the `yardsticks` would lose."""


def grade_deal(
    advisor: Advisor, deal: Recalled, number: int, seat: int, hinted: Container[int]
) -> tuple[list[Grade], list[Puzzle]]:
    entrants, grades, puzzles = entrants_for(advisor.setup, as_strategies(YARDSTICKS)), [], []
    for decision, verdict in decisions_of(advisor, deal, number, seat):
        others = [
            _cost_to(each, deal.game, decision, verdict) if verdict else 0 for each in entrants
        ]
        habit = habit_of(deal.game, decision) if decision.grade else None
        grades.append(
            decision._asdict()
            | {"hinted": decision.step in hinted, "habit": habit, "yardsticks": others}
        )
        if verdict and decision.grade and decision.cost >= WORTH_REPEATING:
            puzzles.append(Puzzle.of(deal.game, decision, verdict))
    return grades, puzzles


def _cost_to(entrant: Entrant, game: Game, yours: Decision, verdict: Verdict) -> float:
    costs = {
        choice: value.cost.value
        for option, value in verdict.values.items()
        for choice in choices_for(verdict, option)
    }
    costs[yours.chosen] = yours.cost
    if yours.trick:
        table = verdict.judge.setup.table([entrant])
        return costs.get(name(next_card(table, position_at(game, yours.step).seen())), 0)
    node = auction_tree(game.rules, game.players).nodes[game.spoken[: yours.step]]
    [mix] = entrant.bids.by_hand(node, np.array([game.hands[yours.step]])) / CERTAIN
    return float(sum(mix[game.rules.calls.index(call)] * cost for call, cost in costs.items()))


def coaching(deals: Sequence[list[Grade]], chips: int, is_over: bool) -> dict[str, Any]:
    """The last deal's decisions, and your skill and luck over the match."""
    decisions = [
        [Decision(*(grade[key] for key in Decision._fields)) for grade in deal] for deal in deals
    ]
    skill = skill_of(itertools.chain(*decisions))
    luck = luck_of(chips, skill)
    change = f"{'up' if chips > 0 else 'down'} {plural(abs(chips), 'chip')}" if chips else "level"
    cost = f"cost about {chips_in_words(-skill.value)}" if skill.value <= -0.05 else "cost nothing"
    summary = (
        f"Over the {'whole match' if is_over else 'match so far'} you are {change}. Your decisions "
        f"{cost}, and luck {'gave' if luck.value >= 0 else 'took'} about "
        f"{chips_in_words(abs(luck.value))}."
    )
    rows = [
        grade | {"verdict": verdict_on(own), "notes": list[str]()}
        for grade, own in zip(deals[-1], decisions[-1], strict=True)
    ]
    totals = skill.named("skill") | luck.named("luck", "luck_")
    return {"decisions": rows, "seed": DEFAULT_SEED, "chips": chips, "summary": summary} | totals


def progress_of(deals: Sequence[list[Grade]]) -> dict[str, Any]:
    """In chips given away a deal. A part of a deal in which a hint was given doesn't count."""
    if not (whole := _given_away(deals)):
        return {"deals": 0}
    size = max(_FEWEST_IN_A_POINT, math.ceil(len(deals) / _POINTS))
    stretches = {
        end: _given_away(deals[max(end - size, 0) : end])
        for end in range(len(deals), size // 2, -size)
    }
    others = [_given_away(deals, at) for at in range(len(YARDSTICKS))]
    return {
        "deals": len(deals),
        **whole["all"].named("cost"),
        "parts": [{"part": part} | whole[part].named("cost") for part in PARTS],
        "yardsticks": [
            {"strategy": own} | found["all"].named("cost")
            for own, found in zip(YARDSTICKS, others, strict=True)
        ],
        "course": [
            {"deal": end} | own["all"].named("cost")
            for end, own in sorted(stretches.items())
            if own
        ],
        "habits": _habits(deals),
    }


def _given_away(deals: Sequence[list[Grade]], yardstick: int | None = None) -> dict[str, Estimate]:
    found = {}
    for part, kinds in PARTS.items():
        own = ([grade for grade in deal if grade["kind"] in kinds] for deal in deals)
        costs = [
            round(
                1000
                * sum(
                    grade["cost"] if yardstick is None else grade["yardsticks"][yardstick]
                    for grade in grades
                )
            )
            for grades in own
            if not any(grade["hinted"] for grade in grades)
        ]
        if not costs:
            return {}
        rare = 1000 * _UNSEEN_SLIP
        mean = stats.mean(
            sum(costs), sum(cost**2 for cost in costs), len(costs), max(costs) + rare, rare
        )
        found[part] = mean.scaled(1 / 1000)
    total = sum(own.value for own in found.values())
    margin = math.hypot(*(own.high - own.value for own in found.values()))
    found["all"] = Estimate(total, total - margin, total + margin)
    return {part: own._replace(low=max(own.low, 0)) for part, own in found.items()}


def _habits(deals: Sequence[list[Grade]]) -> list[str]:
    costs: dict[str, list[float]] = {}
    for grade in itertools.chain(*deals):
        if grade["habit"] and not grade["hinted"]:
            costs.setdefault(grade["habit"], []).append(grade["cost"])
    known = sorted(
        (own for own in costs if len(costs[own]) >= _EVIDENCE), key=lambda own: -sum(costs[own])
    )
    return [
        f"{HABITS[own]}: {len(costs[own])} times, for about "
        f"{chips_in_words(sum(costs[own]))} in all."
        for own in known[:_MOST_HABITS]
    ]
