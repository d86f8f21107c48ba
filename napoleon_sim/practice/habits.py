"""The kinds of mistake that a person can learn to stop making."""

from itertools import permutations
from typing import NamedTuple

from napoleon_sim.io.notation import parse_card
from napoleon_sim.rules.cards import position
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.rules.deal import Deal, Phase


class Habit(NamedTuple):
    fault: str
    cure: str


HABITS = {
    "overbid": Habit(
        "You bid more than the hand can take",
        "Count your points by the crib before you speak, and bid no more than they reach. A side "
        "king or queen is often no trick.",
    ),
    "underbid": Habit(
        "You bid less than the hand is worth",
        "Make the highest bid that your points reach. Extra tricks earn nothing, and a low bid is "
        "easily outbid.",
    ),
    "timid": Habit(
        "You pass hands that are worth a bid",
        "Count your points before you pass. Small trumps count too, and a pass pays whenever "
        "another's bid is made.",
    ),
    "peeping": Habit(
        "You peep when it isn't worth its price",
        "Peep only if one card could change your call. A hopeless hand and a sure one don't need "
        "to look.",
    ),
    "blind": Habit(
        "You call blind when a peep would pay",
        "When your hand is one good card short of a bid, pay to look.",
    ),
    "draw call": Habit(
        "You misjudge whether to play with a draw or without",
        "Take the draw if you have a card that you would gladly throw. Go without only if all "
        "five are working.",
    ),
    "exchange": Habit(
        "After a draw, you keep the wrong cards",
        "Choose your trumps first. Keep that suit from the top, and then your highest cards; at "
        "Misère, keep your lowest.",
    ),
    "misere call": Habit(
        "You misjudge when to bid Misère",
        "Look at the lowest card of each suit that you hold. Misère needs them all to be low, and "
        "one bare high card spoils it.",
    ),
    "misere play": Habit(
        "At Misère, you play the wrong card",
        "Play the highest card that still loses the trick. Against Misère, lead low and stay "
        "under the declarer.",
    ),
    "trump suit": Habit(
        "You name the wrong suit as trumps",
        "Length comes before height: make your longest suit trumps, and keep an ace in another "
        "suit as a side trick.",
    ),
    "opening card": Habit(
        "You open with the wrong card of your trumps",
        "As a rule, open with your top trump, to draw the others' trumps or force out a higher "
        "one.",
    ),
    "not drawing": Habit(
        "You lead a side card when a trump is better",
        "As declarer, lead trumps before your side winners, so that nobody is left with a trump "
        "to ruff them.",
    ),
    "overdrawing": Habit(
        "You lead a trump when a side card is better",
        "Before you lead a trump, ask what it will draw. Keep a last small one to win back the "
        "lead, and try a high side card.",
    ),
    "lead": Habit(
        "You lead the wrong one of your cards",
        "Lead a card that nothing left can beat, if you have one. Otherwise lead high, and note "
        "the suits that the declarer lacks.",
    ),
    "ducking": Habit(
        "You leave tricks that you should take",
        "There are only five tricks, so a winner that you save may never be played. Take an "
        "opponent's trick when you can.",
    ),
    "grabbing": Habit(
        "You spend a winner that you should keep",
        "The defenders are one side. If a partner already has the trick, or may well take it "
        "after you, keep your winner.",
    ),
    "discard": Habit(
        "You throw away the card that you will need",
        "Keep the cards that could win the last trick. Throw low, and first from a suit that the "
        "declarer has shown to lack.",
    ),
    "following": Habit(
        "You follow with a card that is too high or too low",
        "If you can't win, play your lowest. If you are last, win as cheaply as you can; ahead of "
        "an opponent, play high.",
    ),
}


def habit_of(now: Deal, chosen: str, better: str) -> str:
    """Give the key in `HABITS` of the mistake of making one move here, and not a better."""
    if now.phase is Phase.DISCARDING:
        return "exchange"
    if now.phase is Phase.BIDDING:
        return _habit_in_auction(now.rules, chosen, better)
    if not now.bid.target:
        return "misere play"
    own, best = map(parse_card, (chosen, better))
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


def habits_open_at(now: Deal) -> set[str]:
    """Give the kinds of mistake that the legal moves leave room for."""
    moves = now.legal[:2] if now.phase is Phase.DISCARDING else now.legal
    return {habit_of(now, *pair) for pair in permutations(map(now.name_of, moves), 2)}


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
