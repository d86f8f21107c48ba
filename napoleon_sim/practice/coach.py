"""Grading your finished deals, and what those grades add up to."""

import itertools
from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.verdict import Verdict
from napoleon_sim.analysis.decisions import (
    Decision,
    decisions_of,
    likely_charge,
    luck_of,
    skill_of,
)
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.leads import distinct_leads
from napoleon_sim.api.options import DEFAULT_SEED
from napoleon_sim.io.recalled import Recalled
from napoleon_sim.kernel.bidders import CERTAIN, auction_tree
from napoleon_sim.kernel.jobs.transcripts import next_move
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.practice.habits import habit_of
from napoleon_sim.practice.puzzles import WORTH_REPEATING, Puzzle, choices_for
from napoleon_sim.present.decisions import as_row, from_row, verdict_on
from napoleon_sim.present.display import plural
from napoleon_sim.present.reasons import chips_in_words
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.strategies import as_strategies

YARDSTICKS = ("solved+expert", "chances+sense", "counter+greedy")
"""Built-in strategies, which are graded on the very positions that you were."""

Grade = dict[str, Any]
"""A `Decision`, with whether it was `hinted`, its `habit`, and what the `yardsticks` would lose."""


def grade_deal(
    advisor: Advisor, deal: Recalled, number: int, seat: int, hinted: Container[int]
) -> tuple[list[Grade], list[Puzzle]]:
    """Grade one seat's decisions by the aim of its hints, and make puzzles of its mistakes."""
    entrants, grades, puzzles = entrants_for(advisor.setup, as_strategies(YARDSTICKS)), [], []
    hinted_leads: list[str] = []
    for decision, verdict in decisions_of(advisor, deal, number, seat):
        if verdict and not decision.trick and decision.step in hinted:
            hinted_leads = _leads_advised(verdict, deal.known, decision)
        elif decision.kind == "opening" and decision.chosen in hinted_leads:
            decision = _as_advised(decision)
        others = [
            _cost_to(each, deal.known, decision, verdict) if verdict else 0 for each in entrants
        ]
        habit = None
        if verdict and decision.grade and decision.cost:
            by_chips = verdict.by_chips  # since neither a habit nor a puzzle shows the score
            best, *_ = choices_for(by_chips, by_chips.best)
            habit = habit_of(deal.known.before(decision.step), decision.chosen, best)
            if decision.cost >= WORTH_REPEATING:
                puzzles.append(Puzzle.of(deal.known, decision._replace(match_cost=None), by_chips))
        grades.append(
            as_row(decision)
            | {"hinted": decision.step in hinted, "habit": habit, "yardsticks": others}
        )
    return grades, puzzles


def _leads_advised(verdict: Verdict, known: Deal, hinted: Decision) -> list[str]:
    """List the lead that a hint named with the call or discard made, and that lead's equals."""
    option = verdict.option_for(known.moves[hinted.step])
    hand = verdict.deal.hand ^ option.discards
    runs = distinct_leads(hand, hand, known.rules.contract(max(known.contract, 1)))
    return [verdict.suits.name(lead) for lead in runs.get(option.lead, [])]


def _as_advised(decision: Decision) -> Decision:
    """Clear a lead that was hinted with its bid, which other deals may rank a little lower."""
    return decision._replace(
        best=decision.chosen,
        grade=None,
        reason=None,
        idea=None,
        success=None,
        best_success=None,
        match_cost=decision.match_cost and 0.0,
        **Estimate.exact(0.0).named("cost"),
    )


def _cost_to(entrant: Entrant, known: Deal, yours: Decision, verdict: Verdict) -> float:
    """Give the chips that `entrant` would have given up at the position of your decision."""
    costs = {
        choice: likely_charge(verdict, option)
        for option in verdict.values
        for choice in choices_for(verdict, option)
    }
    costs[yours.chosen] = yours.cost
    now = known.before(yours.step)
    if now.phase is not Phase.BIDDING or known.rules.peep:
        table = verdict.judge.trial.table.seating([entrant])
        return costs.get(now.name_of(next_move(table, now.seen_by(now.to_move))), 0)
    node = auction_tree(known.rules, known.players).nodes[now.spoken]
    [mix] = entrant.bids.by_hand(node, np.array([now.hand])) / CERTAIN
    return float(sum(mix[known.rules.calls.index(call)] * cost for call, cost in costs.items()))


def coaching(deals: Sequence[list[Grade]], chips: int, is_over: bool) -> dict[str, Any]:
    """Report the last deal's decisions, and your skill and luck over the match."""
    decisions = [[from_row(grade) for grade in deal] for deal in deals]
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
