"""A plan for one table, in a player's words."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from napoleon_sim.analysis.solver.plan import NEARLY_ALL, TablePlan
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.errors import listed
from napoleon_sim.present import display
from napoleon_sim.present.account import Account, sample, setting
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled

_LITTLE = 10
"""Changes that add under one part in so many to sound bidding's winnings hardly matter."""
_ORDINALS = {2: "second", 3: "third", 4: "fourth", 5: "fifth"}
_HEADS = {"K or less": "to the king or less", "A": "to the ace", "no joker": "without the joker"}
_PEEPING = {"peep": "peep", "no-peep": "don't peep"}


def table_of(opponents: Sequence[str]) -> str:
    """Name the opponents, with their order if that matters."""
    if len(set(opponents)) == 1:
        return opponents[0]
    return f"{listed(opponents, 'and')}, in order from your left"


def advice_of(plan: TablePlan) -> list[str]:
    return [
        f"{_when(plan, change)}, {_what(change)}. It arises in one deal of "
        f"{float(f'{1 / change.arises:.2g}'):,.0f}, and then wins {_each_time(change)} chips."
        for change in plan.changes.itertuples()
    ]


def _each_time(change: Any) -> str:
    gain = Estimate(change.gain, change.low, change.high).scaled(1 / change.arises)
    return display.plus_minus(*gain, sign="")


def plan_account(plan: TablePlan) -> Account:
    wins = Estimate(plan.exploitability, plan.low, plan.high)
    sound = Estimate(plan.sound, plan.sound_low, plan.sound_high)
    gain = Estimate(plan.gain, plan.gain_low, plan.gain_high)
    headline = f"The best reply wins {display.plus_minus(*wins, 3)} chips a deal at this table."
    usual = f"Sound bidding, as by solved, wins {display.plus_minus(*sound, 3)}"
    if gain.low > 0:
        usual += f", so the changes are worth {display.plus_minus(*gain, 3, sign='')}."
    else:
        usual += f", and the reply isn't shown to add to that ({display.plus_minus(*gain, 3)})."
    if gain.high < sound.low / _LITTLE:
        usual += " So bid soundly, and leave them to their mistakes."
    seats = {
        "Opponent": [_opponent(plan, left) for left in range(1, plan.players)],
        "Chips a deal": display.figures(plan.table, "chips_per_deal", 3),
    }
    advice = [f"{at}. {line}" for at, line in enumerate(plan.advice, start=1)]
    none = "No one change is shown to win. More deals may find small ones."
    closing = ["Otherwise bid as usual." if advice else none]
    if advice and gain.low > plan.changes.gain.sum():
        closing.append("The rest of the gain is in smaller changes.")
    closing.append("This holds while they bid as they do, and a better reply may win more.")
    if plan.out:
        closing.append(f"The whole reply is saved as {plan.out}. Name it as a bidder.")
    figures = wins.named("exploitability") | sound.named("sound", "sound_")
    return Account(
        plan,
        headline,
        [advice, closing, display.table(seats)],
        f"{setting(plan)}, playing the cards as {plan.play} against {table_of(plan.opponents)}; "
        f"fitted on some deals and scored on others. {sample(plan)}",
        pd.DataFrame([{"strategy": plan.strategy} | figures | gain.named("gain", "gain_")]),
        under_headline=[usual],
    )


def _opponent(plan: TablePlan, places: int) -> str:
    """Name the opponent who sits so many places to your left."""
    place = "opposite" if 2 * places == plan.players else f"{_ORDINALS.get(places)} on your left"
    sides = {1: "on your left", plan.players - 1: "on your right"}
    return f"{plan.opponents[places - 1]} ({sides.get(places, place)})"


def _when(plan: TablePlan, change: Any) -> str:
    """Say who has bid what, and put the seats in which a change holds as who has spoken."""
    speakers = len(plan.seats)
    facts, earliest = ["nobody has bid"], 1
    if change.bidder:
        facts = [f"{_opponent(plan, change.bidder)} has bid {titled(change.to_beat)}"]
        earliest = plan.players - change.bidder + 1
    if change.first_seat == speakers > earliest:
        facts.append("you speak last")
    elif change.first_seat > earliest:
        before = _opponent(plan, plan.players - change.first_seat + 1)
        facts.append(f"{before} has {'spoken' if change.bidder else 'passed'}")
    if change.last_seat == 1:
        facts = ["you speak first"]
    elif change.last_seat < speakers:
        facts.append(f"{_opponent(plan, speakers - change.last_seat)} is still to speak")
    if change.peeped:
        facts.append("you have peeped")
    return f"When {listed(facts, 'and')}"


def _what(change: Any) -> str:
    share = (
        "nearly all" if change.share > NEARLY_ALL else f"about {display.percent(change.share)} of"
    )
    example = f"like {pretty(change.example)}"
    usual = listed(sorted(map(_doing, change.calls))).replace("don't", "not")
    if "misere" not in (*change.calls, change.better):  # a kind of hand tells only of its trumps
        example = f"most often {_kind(change.hand)}, {example}"
    return f"{_doing(change.better)} with {share} the hands on which you would {usual}, {example}"


def _doing(call: str) -> str:
    return _PEEPING.get(call) or ("pass" if call == "pass" else f"bid {titled(call)}")


def _kind(hand: str) -> str:
    trumps, head, *side = hand.split(", ")
    return f"{trumps} {_HEADS.get(head, f'headed by {head}')}{' and a side ace' if side else ''}"
