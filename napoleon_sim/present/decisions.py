"""One decision, judged in a sentence."""

import math
from typing import Any

from napoleon_sim.present.display import hedged, percent
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled


def verdict_on(decision: Any, is_imagined: bool = False) -> str:
    """For a row of a review's decisions: what it cost, what was better, and why."""
    did = _doing(decision, decision.chosen)
    did = did[0].upper() + did[1:]
    if not decision.deals:
        return f"{did} made no difference."
    if not isinstance(decision.grade, str):
        return f"{did} was {'best' if decision.best == decision.chosen else 'fine'}."
    better = pretty(decision.best) if decision.trick else a_call(decision.best)
    cost = chips_in_words(decision.cost)
    if is_imagined:
        return f"{did} would cost about {cost}: {better} is better{_because(decision)}."
    return f"{did} cost about {cost}; {better} was better{_because(decision)}."


def chips_in_words(chips: float) -> str:
    amount = f"{chips:.0f}" if chips >= 2 else f"{chips:.1f}".removesuffix(".0")
    return f"{amount} chip{'s' * (amount != '1')}"


def a_call(call: str) -> str:
    return "a pass" if call == "pass" else f"a bid of {call}" if call in "1234" else titled(call)


def _doing(decision: Any, choice: str) -> str:
    if not decision.trick:
        return "passing" if choice == "pass" else f"bidding {titled(choice)}"
    return f"{'playing' if decision.kind == 'card' else 'leading'} {pretty(choice)}"


def _because(decision: Any) -> str:
    own, best = (
        math.nan if each is None else hedged(each, 0, 1)
        for each in (decision.success, decision.best_success)
    )
    if decision.trick:
        if not best > own:
            return ", because it does more for the bids at stake"
        aim = "makes" if decision.declaring else "beats"
        return f", because it {aim} the bid {percent(best)} of the time, against {percent(own)}"
    chosen, better = titled(decision.chosen), titled(decision.best)
    if decision.best == "pass" or own < best - 0.05:
        if math.isnan(own):
            return ""
        against = "" if math.isnan(best) else f", and {better} is made {percent(best)}"
        return (
            f", because {chosen} is made {'only ' * (0.01 <= own < 0.6)}{percent(own)} of the "
            f"time{against}"
        )
    if math.isnan(best):
        return ""
    if decision.chosen == "pass":
        aside = "" if best > 0.5 else ", and defending would cost more"
        return f", because it is made {percent(best)} of the time{aside}"
    return f", because it is made {percent(best)} of the time, and the higher bid earns more"
