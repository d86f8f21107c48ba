"""Advice explained in a few plain lines."""

import math
from collections.abc import Callable

import pandas as pd

from napoleon_sim.analysis.advice.calls import Advice
from napoleon_sim.analysis.advice.cards import CardAdvice
from napoleon_sim.errors import listed
from napoleon_sim.present.decisions import a_call
from napoleon_sim.present.display import hedged, percent, percents, plus_minus
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled


def reasons_for(advice: Advice) -> list[str]:
    if advice._rival is None:
        return ["You have no other call."]
    options = advice.options.set_index("call", drop=False)
    best, rival = options.loc[advice.best], options.loc[advice._rival]
    close = f"It is close: {a_call(rival.call)} does about as well." * advice.close
    risk = f"{_overcall(advice, best)} {_next_lead(advice)}".strip()
    if advice._score:
        lines = [close, *_to_the_score(options, advice.best, a_call), risk]
    else:
        lines = [close, _break_even(advice, best, rival), risk, _robustness(advice)]
    return [line for line in lines if line]


def reasons_for_card(advice: CardAdvice) -> list[str]:
    options = advice.options.set_index("card", drop=False)
    equals = options.card[options.touching & (options.card != advice.best)].map(pretty).tolist()
    lines = [f"{listed(equals, 'and')} would do just the same."] if equals else []
    if advice.close:
        lines.append(
            f"It is close: {pretty(options.card[~options.touching].iloc[0])} does about as well."
        )
    if advice._score:
        lines += _to_the_score(options, advice.best, pretty)
    return lines + [
        f"Seat {row.seat} has the {pretty(row.card)} "
        f"{percent(hedged(row.chance, row.low, row.high))} of the time."
        for row in advice.holdings[advice.holdings.decides].itertuples()
    ]


def _to_the_score(options: pd.DataFrame, best: str, named: Callable[[str], str]) -> list[str]:
    wins, for_chips = options.wins_match, options.cost.idxmin()
    if wins.min() == wins.max() and wins[best] in (0, 1):
        fate = "won" if wins[best] else "lost"
        return [f"The match was {fate} in every deal tried, so this is the best for chips."]
    said = dict(zip(options.index, percents(options, "wins_match", "wins_match_"), strict=True))
    line = f"That wins the match {said[best]} of the time"
    if options.cost[best] == 0:
        return [f"{line}, and is also the best for chips."]
    return [
        f"{line}. The score changes the advice: {named(for_chips)} gains {options.cost[best]:.1f} "
        f"more chips, but wins the match {said[for_chips]} of the time."
    ]


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _break_even(advice: Advice, best: pd.Series, rival: pd.Series) -> str:
    """The chance of making a bid at which it would be worth the same as the other call."""
    rules, is_pass = advice._rules, best.call == "pass" and not advice._must_play
    bid, other = (rival, best) if is_pass else (best, rival)
    contract = rules.contract(max(1, rules.calls.index(bid.call)))
    settled = 1 if rules.every_bidder else bid.wins_auction
    swing = settled * (contract.win + contract.lose) * (advice.players - 1)
    name = _capital(a_call(contract.name))
    if not swing and settled:
        return f"{name} would move no chips itself, so only its effect on others counts."
    needed = bid.makes - (bid.chips - other.chips) / swing
    if math.isnan(bid.makes):
        return f"{name} is nearly always overcalled."
    makes = (
        f"{name} is made {percent(hedged(bid.makes, bid.makes_low, bid.makes_high))} of the time"
    )
    if bid.makes_low == 1:
        makes = f"{name} is sure to be made"
    if bid.makes_low == 1:
        return f"{makes}."
    if needed <= 0:
        return f"{makes}, and would beat {a_call(other.call)} even if it always failed."
    if needed >= 1:
        return f"{makes}, and would trail {a_call(other.call)} even if it never failed."
    return f"{makes}, and needs {percent(needed)} to break even with {a_call(other.call)}."


def _overcall(advice: Advice, best: pd.Series) -> str:
    if advice._must_play:
        return (
            "All the others have passed, so a pass means playing for "
            f"{titled(advice._rules.calls[1])}."
        )
    if best.call == "pass":
        return ""
    if advice.seat == advice.players:
        return "You speak last, so nobody can overcall."
    if best.wins_auction_low == 1:
        return "Nobody can overcall it."
    return f"The risk of an overcall is {percent(hedged(1 - best.wins_auction, 0, 1))}."


def _robustness(advice: Advice) -> str:
    styles = advice.styles
    if advice._must_play and advice.best != "pass":
        styles = styles.replace({"best": {"pass": advice._rules.calls[1]}})
    holds = styles[styles.best == advice.best].opponents.tolist()
    parts = [f"This holds against {listed(holds, 'and')} opponents."] if holds else []
    for style in styles[styles.best != advice.best].itertuples():
        change = "pass" if style.best == "pass" else f"bid {titled(style.best)}"
        gain = plus_minus(style.gain, style.low, style.high, sign="")
        parts.append(
            f"Against {style.opponents} opponents, {change} instead, which gains {gain} chips."
        )
    return " ".join(parts)


def _next_lead(advice: Advice) -> str:
    """Which leads equal the one advised, and the best of the rest."""
    leads, is_equal = advice.leads, advice.leads.touching.astype(bool)
    equals = [advice.lead or "", *leads.lead[is_equal]]
    same = f"{listed(map(pretty, equals), 'and')} are equal leads" if is_equal.any() else ""
    for lead in leads[~is_equal][:1].itertuples():
        if lead.low <= 0 or lead.cost < 0.05:
            other = f"{pretty(lead.lead)} does about as well"
        else:
            other = (
                f"{pretty(lead.lead)} costs "
                f"{plus_minus(lead.cost, lead.low, lead.high, 1, '')} chips"
            )
        return f"{same}, and {other}." if same else f"Leading {other}."
    return f"{same}." if same else ""
