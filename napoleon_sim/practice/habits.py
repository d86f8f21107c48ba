"""The kinds of mistake that a person can learn to stop making."""

from napoleon_sim.analysis.decisions import Decision
from napoleon_sim.io.notation import parse_card
from napoleon_sim.rules.cards import position
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.rules.deal import Deal

HABITS = {
    "overbid": "You bid more than the hand can take",
    "underbid": "You bid less than the hand is worth",
    "timid": "You pass hands that are worth a bid",
    "peeping": "You peep when it isn't worth its price",
    "blind": "You call blind when a peep would pay",
    "draw call": "You misjudge whether to play with a draw or without",
    "exchange": "After a draw, you keep the wrong cards",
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
    if decision.kind == "discard":
        return "exchange"
    if not decision.trick:
        return _habit_in_auction(deal.rules, decision.chosen, decision.best)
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


def _habit_in_auction(rules: Rules, chosen: str, better: str) -> str:
    if "peep" in (chosen, better):
        return "peeping" if chosen == "peep" else "blind"
    own, best = map(rules.calls.index, (chosen, better))
    bids = [rules.contract(call) for call in (own, best) if call]
    if any(bid.is_misere for bid in bids):
        return "misere call"
    if own and best and bids[0].target == bids[1].target and bids[0].draw != bids[1].draw:
        return "draw call"
    return "overbid" if own > best else "underbid" if own else "timid"
