"""The kinds of mistake that a person can learn to stop making."""

from napoleon_sim.analysis.decisions import Decision
from napoleon_sim.io.notation import parse_card
from napoleon_sim.rules.cards import position
from napoleon_sim.rules.deal import Deal

HABITS = {
    "overbid": "You bid more than the hand can take",
    "underbid": "You bid less than the hand is worth",
    "timid": "You pass hands that are worth a bid",
    "misere call": "You misjudge when to bid Misère",
    "misere play": "At Misère, you play the wrong card",
    "trump suit": "You name the wrong suit as trumps",
    "opening card": "You open with the wrong card of your trumps",
    "not drawing": "You lead a side card when a trump is better",
    "overdrawing": "You lead a trump when a side card is better",
    "lead": "You lead the wrong one of your cards",
    "ducking": "You leave tricks that you should take",
    "grabbing": "You spend a winner that you should keep",
    "discard": "You throw away the card that you will need",
    "following": "You follow with a card that is too high or too low",
}


def habit_of(deal: Deal, decision: Decision) -> str:
    """Give the key in `HABITS` of the kind of mistake that a decision was."""
    if not decision.trick:
        own, best = (deal.rules.calls.index(call) for call in (decision.chosen, decision.best))
        if any(call and deal.rules.contract(call).is_misere for call in (own, best)):
            return "misere call"
        return "overbid" if own > best else "underbid" if own else "timid"
    if not deal.bid.target:
        return "misere play"
    now, (own, best) = (
        deal.before(decision.step),
        map(parse_card, (decision.chosen, decision.best)),
    )
    if not now.plays:
        return "opening card" if position(own) & 3 == position(best) & 3 else "trump suit"
    # What the better card would have been or done, and this one wasn't or didn't.
    marks, missed, forced = (
        (now.beating, "ducking", "grabbing")
        if now.table
        else (now.trumps, "not drawing", "overdrawing")
    )
    if bool(own & marks) != bool(best & marks):
        return missed if best & marks else forced
    return "lead" if not now.table else "following" if own & now.led else "discard"
