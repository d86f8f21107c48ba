"""One decision, judged in a sentence or two."""

from typing import Any

from napoleon_sim.analysis.decisions import Decision
from napoleon_sim.present.display import plural
from napoleon_sim.present.reasons import a_call, capital, chips_in_words, sentences_of, shortlist
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled

_NEWER = ("match_cost", "reason", "idea")


def as_row(decision: Decision) -> dict[str, Any]:
    """Give a decision as plain values, with its reason in words."""
    return decision._asdict() | {"reason": _reason(decision)}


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
    return f"{_charge(decision, is_imagined)} {_reason(decision)}".strip()


def _charge(decision: Decision, is_imagined: bool) -> str:
    did, cost, better = capital(_doing(decision)), chips_in_words(decision.cost), _better(decision)
    if is_imagined:
        return f"{did} would cost about {cost}: {better} is better."
    return f"{did} cost about {cost}; {better} was better."


def _reason(decision: Decision) -> str:
    """Give the sentences that fit after the charge. A stored reason is in words already."""
    if isinstance(decision.reason, str):
        return capital(decision.reason)
    lines = sentences_of(decision.reason)
    return " ".join(shortlist(lines, _charge(decision, is_imagined=True))[0]) if lines else ""


def _better(decision: Decision) -> str:
    if decision.kind == "discard":
        return f"throwing {pretty(decision.best)}"
    if decision.trick:
        return pretty(decision.best)
    if decision.best == "peep":
        return "a peep first"
    return a_call(decision.best) + (" with no peep" if decision.kind == "peep" else "")


def _doing(decision: Decision) -> str:
    if decision.kind == "discard":
        return f"throwing {pretty(decision.chosen)}"
    if decision.kind == "peep":
        return "peeping"
    if not decision.trick:
        return "passing" if decision.chosen == "pass" else f"bidding {titled(decision.chosen)}"
    return f"{'playing' if decision.kind == 'card' else 'leading'} {pretty(decision.chosen)}"
