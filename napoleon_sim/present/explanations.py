"""Which reasons each answer gives, and in what order."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from napoleon_sim.analysis.advice.calls import NEGLIGIBLE_COST, Advice, SeatAdvice
from napoleon_sim.analysis.advice.discard import DiscardAdvice
from napoleon_sim.analysis.advice.explaining import CallReason, Rival
from napoleon_sim.analysis.advice.next_card import CardAdvice
from napoleon_sim.analysis.odds.tricks import Odds
from napoleon_sim.analysis.reasons.bids import Outlook
from napoleon_sim.analysis.reasons.contrasts import Contrast
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.errors import listed
from napoleon_sim.present.display import percents
from napoleon_sim.present.facts import card_in_words, fact_in_words
from napoleon_sim.present.reasons import (
    a_call,
    break_even_clause,
    capital,
    chance,
    chips_in_words,
    counts_every_deal,
    danger_details,
    danger_sentence,
    gap_sentence,
    lack_sentence,
    made_clause,
    sentences_of,
    shortfall,
    shortlist,
    success_sentence,
    tricks_sentence,
)
from napoleon_sim.rules.cards import name, names, pretty
from napoleon_sim.rules.contracts import titled

_WORTH_SAYING = 0.5
"""In chips, what another call must gain against other opponents to be mentioned."""
_DANGER_COLUMNS = [
    *("fact", "cards", "chance", "low", "high"),
    *("makes_if", "makes_if_low", "makes_if_high"),
    *("makes_unless", "makes_unless_low", "makes_unless_high"),
]


def winner_rows(outlook: Outlook | None, hand: list[str]) -> pd.DataFrame:
    chances = {name(card): rate for card, rate in outlook.winners.items()} if outlook else {}
    rows = [[card, *chances[card]] for card in hand if card in chances]
    return pd.DataFrame(rows, columns=["card", "chance", "low", "high"])


def danger_rows(outlook: Outlook | None) -> pd.DataFrame:
    rows = [
        [fact_in_words(fact), names(fact.named), *how_often, *makes_if, *makes_unless]
        for fact, how_often, makes_if, makes_unless in (outlook.dangers if outlook else [])
    ]
    return pd.DataFrame(rows, columns=_DANGER_COLUMNS)


def _told(wanted: list[str], others: list[str]) -> dict[str, Any]:
    """Give `reasons`, which are as many of the `wanted` sentences as fit, and `details`."""
    first, rest = shortlist(wanted)
    details = dict.fromkeys(line for line in (*rest, *others) if line and line not in first)
    return {"reasons": first, "details": list(details)}


def explain_odds(odds: Odds) -> dict[str, Any]:
    if not odds.outlook:
        return {}
    return _told(_how_it_goes(odds.outlook, odds.makes), danger_details(odds.outlook, True))


def _how_it_goes(outlook: Outlook, makes: Estimate) -> list[str]:
    cannot_fail = 0 < outlook.bid.target <= outlook.sure_tricks
    made = "can't fail" if cannot_fail else f"is made {chance(makes)} of the time"
    led = f"with {card_in_words(outlook.lead)} led, " if outlook.lead else ""
    return [
        tricks_sentence(outlook, with_plan=True),
        danger_sentence(outlook, makes),
        capital(f"{led}{a_call(outlook.bid.name)} {made}."),
    ]


def explain_discard(advice: DiscardAdvice) -> dict[str, Any]:
    options, outlook = advice.options.set_index("discard"), advice.outlook
    change, score = _to_the_score(advice, options, advice.best, _throwing)
    close = _as_well([_throwing(options.index[1])]) if advice.close else ""
    idea, *against = _against(advice.rival, _throwing) or [""]
    tricks, *rest = _how_it_goes(outlook, advice.makes) if outlook else [""]
    dangers = danger_details(outlook, True) if outlook else []
    return _told([change, idea, tricks, close, *against, *rest], [*dangers, score])


def _throwing(discards: str) -> str:
    return f"throwing {pretty(discards)}"


def explain_card(advice: CardAdvice) -> dict[str, Any]:
    options = advice.options.set_index("card", drop=False)
    if advice.is_decided:
        sure = "The result is already sure, so no card changes the chips."
        return _told([sure if len(options) > 1 else ""], [])
    equals = options.card[options.touching & (options.card != advice.best)].map(pretty).tolist()
    same = f"{listed(equals, 'and')} would do just the same." if equals else ""
    others = options[~options.touching]
    is_near = (others.cost_high < NEGLIGIBLE_COST) & (not advice.is_for_match)
    is_near.iloc[:1] |= advice.close
    near = _as_well(others.card[is_near].map(pretty).tolist())
    change, score = _to_the_score(advice, options, advice.best, pretty)
    against = _against(advice.rival, pretty)
    if advice.rival and pretty(advice.rival.name) in equals:
        against = [same]
    elif advice.rival and advice.rival.name in others.card[is_near].tolist():
        against = [near]
    return _told([change, *against, near, same], [score])


def _against(rival: Rival | None, named: Callable[[str], str]) -> list[str]:
    """Say why a rival is worse, and what it costs if nothing else says how much worse."""
    if rival is None:
        return []
    if rival.cost.low <= 0 or rival.cost.value < NEGLIGIBLE_COST:
        return [_as_well([named(rival.name)])] if rival.cost.high >= 0 else []
    lines, reason = [line for line in sentences_of(rival.reason) if line], rival.reason
    is_told = success_sentence(reason) if isinstance(reason, Contrast) else lines
    if isinstance(reason, CallReason):
        is_told = gap_sentence(reason.gap)
    at = 0 if isinstance(reason, Contrast) and not reason.point else 2
    return lines if is_told else [*lines[:at], _costs(rival, named), *lines[at:]]


def _costs(rival: Rival, named: Callable[[str], str]) -> str:
    if rival.cost.value < NEGLIGIBLE_COST:
        return ""
    return capital(f"{named(rival.name)} costs about {chips_in_words(rival.cost.value)}.")


def _as_well(choices: list[str]) -> str:
    does = "does" if len(choices) == 1 else "do"
    return f"It is close: {listed(choices, 'and')} {does} about as well." if choices else ""


def explain_call(advice: Advice) -> dict[str, Any]:
    if advice.runner_up is None:
        return _told(["You have no other call."], [])
    best, outlook = advice.calls[advice.best], advice.outlook
    change, score = _to_the_score(advice, advice.options.set_index("call"), advice.best, a_call)
    close = _as_well([a_call(advice.runner_up)]) if advice.close else ""
    against, lead = _against(advice.rival, a_call), _against(advice.rival_lead, _leading)
    if advice.is_for_match and not advice.asked:
        against = []
    if outlook and advice.discussed == advice.best:
        story = [tricks_sentence(outlook, with_plan=True), danger_sentence(outlook, best.makes)]
        against = _against_a_bid(advice.rival, outlook) or against if against else []
        wanted = [*story, close, *against]
        if against and advice.rival and not set(against) & set(shortlist(wanted)[0]):
            wanted.append(_costs(advice.rival, a_call))  # which is shorter
    else:
        tricks = tricks_sentence(outlook) if outlook else ""
        lack = (
            lack_sentence(outlook) if outlook and advice.best == "pass" and len(against) < 2 else ""
        )
        wanted = [tricks, lack, *against, close]
    if advice.asked:
        wanted = [*(against if advice.asked is advice.rival else lead), *wanted]
    peep = _against(advice.peep, a_call)
    wanted = [*peep, *wanted] if advice.best == "peep" else wanted
    forced = f"All the others have passed, so a pass means playing for {titled(advice.lowest)}."
    others = [forced if advice.must_play else "", *_figures(advice), *lead, *_other_leads(advice)]
    return _told([change, *wanted, *_exceptions(advice)], [*others, *peep, score])


def _leading(card: str) -> str:
    return f"leading {pretty(card)}"


def _against_a_bid(rival: Rival | None, advised: Outlook) -> list[str]:
    """Say what is wrong with a rival, where the advised bid's tricks have been counted already."""
    if not (rival and isinstance(rival.reason, CallReason) and rival.cost.value >= NEGLIGIBLE_COST):
        return []
    gap, outlook = rival.reason
    if not (gap.is_about_worse and outlook):
        return [line] if (line := gap_sentence(gap)) else []
    is_alike = outlook.counted == advised.counted and outlook.tricks == advised.bid.target
    return [
        gap_sentence(gap, shortfall(outlook) if is_alike else ""),
        danger_sentence(outlook, gap.worse.makes, names_lead=True),
    ]


def _figures(advice: Advice) -> list[str]:
    """Say how often the discussed bid is made, how often it must be, and when it isn't."""
    if advice.discussed is None or advice.outlook is None:
        return []
    call, reason = advice.calls[advice.discussed], advice.rival.reason if advice.rival else None
    needs = ""
    if isinstance(reason, CallReason) and not advice.is_for_match:
        is_about_it = (reason.gap.worse if reason.gap.is_about_worse else reason.gap.better).name
        needs = break_even_clause(reason.gap) if is_about_it == call.name else ""
    joint = "and" if advice.discussed == advice.best else "but"
    made = capital(f"{made_clause(call)}{f', {joint} {needs}' if needs else ''}.")
    return [made, *danger_details(advice.outlook, counts_every_deal(call))]


def _other_leads(advice: Advice) -> list[str]:
    lines = []
    if equals := advice.leads.lead[advice.leads.touching.astype(bool)].tolist():
        lines.append(f"{listed(map(pretty, [advice.lead or '', *equals]), 'and')} are equal leads.")
    if near := advice.near_leads:
        lines.append(f"Leading {listed(map(pretty, near))} does about as well.")
    return lines


def _to_the_score(
    advice: SeatAdvice, options: pd.DataFrame, best: str, named: Callable[[str], str]
) -> tuple[str, str]:
    """Say how the score changes the advice, or else, as a detail, that it doesn't."""
    if not advice.score or len(options) == 1:
        return "", ""
    wins, for_chips = options.wins_match, options.cost.idxmin()
    if wins.min() == wins.max() and wins[best] in (0, 1):
        fate = "won" if wins[best] else "lost"
        return f"The match was {fate} in every deal tried, so this is the best for chips.", ""
    said = dict(zip(options.index, percents(options, "wins_match", "wins_match_"), strict=True))
    if not advice.is_for_match:
        return "", (
            f"This is the best for chips, and wins the match {said[best]} of the time. "
            "No other choice clearly raises that chance by as much as one in a hundred."
        )
    return (
        f"The score changes the advice: {named(best)} wins the match {said[best]} of the time, "
        f"and {named(for_chips)}, the best for chips, only {said[for_chips]}."
    ), ""


def _exceptions(advice: Advice) -> list[str]:
    styles = advice.styles
    if advice.must_play and advice.best != "pass":
        styles = styles.replace({"best": {"pass": advice.lowest}})
    return [
        f"Against {style.opponents} opponents, {a_call(style.best)} gains about "
        f"{chips_in_words(style.gain)}."
        for style in styles.itertuples()
        if style.best != advice.best and style.gain >= _WORTH_SAYING
    ]
