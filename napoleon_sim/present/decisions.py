"""One decision, judged in a sentence or two."""

from typing import Any

from napoleon_sim.analysis.decisions import Decision
from napoleon_sim.present.display import percent, plural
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
    better = _better(decision)
    if decision.match_cost is not None:
        points = round(100 * decision.match_cost)
        lost = f"about {plural(points, 'point')}" if points else "less than a point"
        if decision.cost:
            lost = f"about {chips_in_words(decision.cost)}, and {lost}"
        return f"{did} cost {lost} of the chance of the match; at that score {better} was better."
    reason = reason_in_words(decision.reason) or _how_often_made(decision)
    cost = chips_in_words(decision.cost)
    because = f", because {reason}" if reason else "."
    if is_imagined:
        return f"{did} would cost about {cost}: {better} is better{because}"
    return f"{did} cost about {cost}; {better} was better{because}"


def _better(decision: Decision) -> str:
    if decision.kind == "discard":
        return f"throwing {pretty(decision.best)}"
    if decision.trick:
        return pretty(decision.best)
    if decision.best == "peep":
        return "a peep first"
    return a_call(decision.best) + (" with no peep" if decision.kind == "peep" else "")


def _how_often_made(decision: Decision) -> str:
    """Give the reason for a discard, where it is that the bid is made more often."""
    own, best = decision.success, decision.best_success
    if decision.kind != "discard" or own is None or best is None or not 0.01 <= own < best - 0.01:
        return ""
    return f"the bid is then made {percent(best)} of the time, against {percent(own)}."


def _doing(decision: Decision) -> str:
    if decision.kind == "discard":
        return f"throwing {pretty(decision.chosen)}"
    if decision.kind == "peep":
        return "peeping"
    if not decision.trick:
        return "passing" if decision.chosen == "pass" else f"bidding {titled(decision.chosen)}"
    return f"{'playing' if decision.kind == 'card' else 'leading'} {pretty(decision.chosen)}"
