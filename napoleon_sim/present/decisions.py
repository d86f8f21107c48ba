"""One decision, judged in a sentence or two."""

from typing import Any

from napoleon_sim.analysis.decisions import Decision
from napoleon_sim.present.display import plural
from napoleon_sim.present.reasons import a_call, capital, chips_in_words, reason_in_words
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled

_NEWER = ("match_cost", "reason")


def as_row(decision: Decision) -> dict[str, Any]:
    """Give a decision as plain values, with its reason in words."""
    return decision._asdict() | {"reason": reason_in_words(decision.reason)}


def from_row(row: dict[str, Any]) -> Decision:
    """Read a stored decision, which may lack the newer fields and have others of its own."""
    return Decision(
        **{key: row[key] for key in Decision._fields if key in row or key not in _NEWER}
    )


def verdict_on(decision: Decision, is_imagined: bool = False) -> str:
    """Say what a decision cost, what was better, and why."""
    did = capital(_doing(decision))
    if not decision.deals:
        return f"{did} made no difference."
    aim = "" if decision.match_cost is None else " for the match"
    if not decision.grade:
        return f"{did} was {'best' if decision.best == decision.chosen else 'fine'}{aim}."
    better = pretty(decision.best) if decision.trick else a_call(decision.best)
    if decision.match_cost is not None:
        points = round(100 * decision.match_cost)
        lost = f"about {plural(points, 'point')}" if points else "less than a point"
        if decision.cost:
            lost = f"about {chips_in_words(decision.cost)}, and {lost}"
        return f"{did} cost {lost} of the chance of the match; at that score {better} was better."
    reason, cost = reason_in_words(decision.reason), chips_in_words(decision.cost)
    because = f", because {reason}" if reason else "."
    if is_imagined:
        return f"{did} would cost about {cost}: {better} is better{because}"
    return f"{did} cost about {cost}; {better} was better{because}"


def _doing(decision: Decision) -> str:
    if not decision.trick:
        return "passing" if decision.chosen == "pass" else f"bidding {titled(decision.chosen)}"
    return f"{'playing' if decision.kind == 'card' else 'leading'} {pretty(decision.chosen)}"
