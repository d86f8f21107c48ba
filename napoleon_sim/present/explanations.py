"""Which reasons each answer gives, and in what order."""

from collections.abc import Callable

import pandas as pd

from napoleon_sim.analysis.advice.calls import NEGLIGIBLE_COST, Advice, SeatAdvice
from napoleon_sim.analysis.advice.discard import DiscardAdvice
from napoleon_sim.analysis.advice.next_card import CardAdvice
from napoleon_sim.analysis.odds.tricks import Odds
from napoleon_sim.analysis.reasons.bids import Outlook
from napoleon_sim.analysis.reasons.calls import Cause, break_even
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.errors import listed
from napoleon_sim.present.display import percent, percents, plus_minus
from napoleon_sim.present.facts import fact_in_words
from napoleon_sim.present.reasons import (
    HOPELESS,
    a_call,
    bid_of,
    capital,
    chance,
    contrast_clause,
    contrast_sentences,
    counted_deals,
    counts_every_deal,
    danger_sentences,
    how_often_made,
    sacrifice_clause,
    shortcoming,
    tricks_sentences,
    with_lead,
)
from napoleon_sim.rules.cards import name, names, pretty
from napoleon_sim.rules.contracts import titled

_EVEN_RANGE = (0.05, 0.95)
"""Outside these, a chance at which two calls break even says nothing."""
_SAFER = 0.02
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


def explain_odds(odds: Odds) -> list[str]:
    return _how_it_goes(odds.outlook, odds.makes) if odds.outlook else []


def explain_discard(advice: DiscardAdvice) -> list[str]:
    options = advice.options.set_index("discard")
    lines = _how_it_goes(advice.outlook, advice.makes) if advice.outlook else []
    if advice.close:
        lines.insert(0, f"It is close: throwing {pretty(options.index[1])} does about as well.")
    return _said([*lines, _to_the_score(advice, options, advice.best, _throwing)])


def _throwing(discards: str) -> str:
    return f"throwing {pretty(discards)}"


def _how_it_goes(outlook: Outlook, makes: Estimate) -> list[str]:
    bid = capital(a_call(outlook.bid.name))
    cannot_fail = 0 < outlook.bid.target <= outlook.sure_tricks
    made = "can't fail" if cannot_fail else f"is made {chance(makes)} of the time"
    lines = [with_lead(outlook, f"{bid} {made}."), tricks_sentences(outlook, "deals")]
    return _said([*lines, danger_sentences(outlook.dangers, "deals")])


def explain_call(advice: Advice) -> list[str]:
    if advice.rival is None:
        return ["You have no other call."]
    score = _to_the_score(advice, advice.options.set_index("call"), advice.best, a_call)
    forced = f"All the others have passed, so a pass means playing for {titled(advice.lowest)}."
    story = [*_the_bid(advice), _the_lead(advice), _the_rival(advice), _the_peep(advice)]
    story += [forced] if advice.must_play else []
    lines = [score, *story] if advice.is_for_match else [*story, score]
    return _said([_closeness(advice), *lines, _robustness(advice)])


def explain_card(advice: CardAdvice) -> list[str]:
    options = advice.options.set_index("card", drop=False)
    if advice.is_decided:
        if len(options) == 1:
            return []
        return ["The result is already sure, so no card changes the chips."]
    equals = options.card[options.touching & (options.card != advice.best)].map(pretty).tolist()
    lines = [f"{listed(equals, 'and')} would do just the same."] if equals else []
    others = options[~options.touching]
    is_near = (others.cost_high < NEGLIGIBLE_COST) & (not advice.is_for_match)
    is_near.iloc[:1] |= advice.close
    if near := others.card[is_near].map(pretty).tolist():
        does = "does" if len(near) == 1 else "do"
        lines.append(f"It is close: {listed(near, 'and')} {does} about as well.")
    why = contrast_clause(advice.contrast) if advice.contrast else ""
    if advice.rival and not why:
        why = f"{pretty(advice.rival)} costs {_cost(options.loc[advice.rival], 'cost_')}."
    return _said([*lines, capital(why), _to_the_score(advice, options, advice.best, pretty)])


def _said(lines: list[str]) -> list[str]:
    return [line for line in lines if line]


def _cost(row: pd.Series, prefix: str = "") -> str:
    return f"{plus_minus(row.cost, row[prefix + 'low'], row[prefix + 'high'], 2, '')} chips"


def _closeness(advice: Advice) -> str:
    if not (advice.close and advice.rival):
        return ""
    rival = advice.calls[advice.rival]
    is_idle = rival.bid and not rival.has_makes
    return (
        f"It is close: {a_call(rival.name)} does about as well"
        f"{', and is nearly always overcalled' if is_idle else ''}."
    )


def _the_bid(advice: Advice) -> list[str]:
    """Say how often the discussed bid is made, with which tricks, and what beats it."""
    best, lines = advice.calls[advice.best], []
    if best.bid and not best.has_makes:
        lines.append(f"{capital(a_call(best.name))} is nearly always overcalled.")
    if advice.discussed is None:
        return lines
    call, outlook = advice.calls[advice.discussed], advice.outlook
    other = advice.calls[advice.rival or advice.best] if call is best else best
    line = f"{capital(bid_of(call))} {how_often_made(call)}."
    needed = break_even(call, other, advice.players)
    is_telling = not (advice.is_for_match or (advice.close and other.name == advice.rival))
    if _EVEN_RANGE[0] < needed < _EVEN_RANGE[1] and call.makes.low < 1 and is_telling:
        line += f" It needs {percent(needed)} to break even with {a_call(other.name)}."
    lines.append(line)
    if outlook and (call.makes.value >= HOPELESS or call is best):
        deals = counted_deals(call)
        tricks = tricks_sentences(outlook, deals)
        lines.append(tricks if call is best else with_lead(outlook, tricks))
        lines.append(danger_sentences(outlook.dangers[: 1 + (call is best)], deals))
    return lines


def _the_rival(advice: Advice) -> str:
    gap = advice.gap
    if gap is None or advice.close or gap.cause in (Cause.FAILS, Cause.PAYS):
        return ""
    if gap.cause is Cause.SACRIFICE:
        return f"{capital(sacrifice_clause(gap))}."
    better, worse, _ = gap
    is_safer = (
        worse.makes.low > better.makes.high and worse.makes.value > better.makes.value + _SAFER
    )
    pays_more = better.bid and worse.bid and worse.win > better.win
    merit = "is safer, but " if is_safer else "pays more, but " if pays_more else ""
    return f"{capital(bid_of(worse))} {merit}{shortcoming(gap)}."


def _the_peep(advice: Advice) -> str:
    if advice.replies.empty or advice.is_for_match or (advice.close and advice.best == "peep"):
        return ""
    options = advice.options.set_index("call")
    if advice.best != "peep":
        if options.cost_low["peep"] <= 0:
            return "A peep does about as well."
        return f"A peep isn't worth its price: it costs {_cost(options.loc['peep'], 'cost_')}."
    blind = str(advice.rival)
    changed = percent((advice.replies.call != blind).mean())
    return (
        f"Without a look, the best call is {a_call(blind)}. A peep changes that for {changed} of "
        f"the cards that the widow may be, and gains {_cost(options.loc[blind], 'cost_')}."
    )


def _the_lead(advice: Advice) -> str:
    """Name the leads that do as well, and say why the one that looks right isn't."""
    leads, parts = advice.leads, []
    if len(equals := leads.lead[leads.touching.astype(bool)]):
        parts.append(f"{listed(map(pretty, [advice.lead or '', *equals]), 'and')} are equal leads.")
    if near := advice.near_leads:
        parts.append(f"Leading {listed(map(pretty, near))} does about as well.")
    if advice.rival_lead:
        row = leads.set_index("lead").loc[advice.rival_lead]
        is_all = counts_every_deal(call := advice.calls[advice.best]) and not call.is_always_settled
        deals = "deals" if is_all else "the deals in which you declare"
        parts.append(f"Leading {pretty(advice.rival_lead)} costs {_cost(row)}.")
        if contrast := advice.lead_contrast:
            parts.append(contrast_sentences(contrast, deals))
    return " ".join(_said(parts))


def _to_the_score(
    advice: SeatAdvice, options: pd.DataFrame, best: str, named: Callable[[str], str]
) -> str:
    if not advice.score or len(options) == 1:
        return ""
    wins, for_chips = options.wins_match, options.cost.idxmin()
    if wins.min() == wins.max() and wins[best] in (0, 1):
        fate = "won" if wins[best] else "lost"
        return f"The match was {fate} in every deal tried, so this is the best for chips."
    said = dict(zip(options.index, percents(options, "wins_match", "wins_match_"), strict=True))
    if not advice.is_for_match:
        return (
            f"This is the best for chips, and wins the match {said[best]} of the time. "
            "No other choice clearly raises that chance by as much as one in a hundred."
        )
    return (
        f"The score changes the advice: {named(best)} wins the match {said[best]} of the time. "
        f"{capital(named(for_chips))} gains {options.cost[best]:.1f} more chips, but wins it "
        f"{said[for_chips]} of the time."
    )


def _robustness(advice: Advice) -> str:
    styles = advice.styles
    if advice.must_play and advice.best != "pass":
        styles = styles.replace({"best": {"pass": advice.lowest}})
    holds = styles[styles.best == advice.best].opponents.tolist()
    parts = [f"This holds against {listed(holds, 'and')} opponents."] if holds else []
    for style in styles[styles.best != advice.best].itertuples():
        change = style.best if style.best in ("pass", "peep") else f"bid {titled(style.best)}"
        gain = plus_minus(style.gain, style.low, style.high, sign="")
        parts.append(
            f"Against {style.opponents} opponents, {change} instead, which gains {gain} chips."
        )
    return " ".join(parts)
