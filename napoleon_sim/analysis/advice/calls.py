"""What do I call, and what do I lead?"""

from typing import Any

import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.explaining import Explainer, call_figures
from napoleon_sim.analysis.advice.notes import Note
from napoleon_sim.analysis.advice.pool import PoolAtStake, PoolNeeded, pool_fields, pool_needed
from napoleon_sim.analysis.advice.verdict import Verdict
from napoleon_sim.analysis.figures import Detail, Sampled, figures, in_words
from napoleon_sim.analysis.kinds import HandKind, OfAKind
from napoleon_sim.analysis.reasons.bids import Outlook
from napoleon_sim.analysis.reasons.calls import CallFigures, CallGap, call_gap
from napoleon_sim.analysis.reasons.contrasts import Contrast
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.leads import distinct_leads
from napoleon_sim.io.conditions import Conditions
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, Cards, name, names, position
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.score import Score
from napoleon_sim.strategies import load_bidder

_STYLES = ("cautious", "bold")
"""The advice is tried again against these bidders, to show whether it depends on the opponents."""
NEGLIGIBLE_COST = 0.05
"""A lead or a card that costs fewer chips than this does about as well as the best."""
_OFTEN_SETTLED = 0.1
"""A bid that isn't advised is discussed only if it is settled in this share of deals."""


@figures
class SeatAdvice(Sampled):
    """The fields that every kind of advice to one seat has."""

    seat: int
    exact: bool
    pool: int | None
    pool_at_stake: Detail[PoolAtStake | None]
    score: Detail[Score | None]
    is_for_match: Detail[bool]
    """Whether the score overrules chips."""
    assumptions: Detail[list[Note]]
    opponents: str
    play: str


def seat_advice_fields(advisor: Advisor, verdict: Verdict, seat: int) -> dict[str, Any]:
    """Give the fields of `SeatAdvice`."""
    return advisor.setup.result_fields(verdict.deals, is_as_first=False) | {
        "seat": seat + 1,
        "exact": verdict.judge.is_exact,
        "score": advisor.score,
        "is_for_match": verdict.match_judge is not None,
        "assumptions": verdict.notes,
        "opponents": advisor.assumed,
        "play": advisor.player.name,
        **pool_fields(advisor, verdict.deal),
    }


def is_close(verdict: Verdict, rival: Option) -> bool:
    """Say whether a rival may be as good as the best, by the aim in force."""
    cost, own = (verdict.by_aim[option].cost for option in (rival, verdict.best))
    # Options that can't differ in winning the match are parted by chips, and so aren't close.
    return cost.low <= own.value and not (verdict.match_judge and cost.value == own.value)


def ranked(verdict: Verdict) -> list[Option]:
    """Order the options from the best, by the aim in force and then by chips."""
    return sorted(
        verdict.values,
        key=lambda option: (
            option != verdict.best,
            verdict.by_aim[option].cost.value,
            verdict.values[option].cost.value,
        ),
    )


@figures
class Advice(SeatAdvice, OfAKind):
    best: str
    lead: str | None
    close: bool
    discussed: str | None
    """The call that the reasons are about: the best, or where that isn't played, the best bid."""
    options: pd.DataFrame
    leads: pd.DataFrame
    tricks: pd.DataFrame
    styles: pd.DataFrame
    replies: pd.DataFrame
    """Where the seat may peep, its best `call` after seeing each `widow`."""
    peeped: str | None
    notes: list[str] = in_words(list)
    reasons: list[str] = in_words(list)
    winners: pd.DataFrame = in_words(pd.DataFrame)
    dangers: pd.DataFrame = in_words(pd.DataFrame)
    pool_needed: int | None
    pool_needed_low: int | None
    pool_needed_high: int | None
    turning_pool: Detail[PoolNeeded | None]
    """The pool at which the advice turns to the bid that takes it."""
    calls: Detail[dict[str, CallFigures]]
    outlook: Detail[Outlook | None]
    rival: Detail[str | None]
    """The next best call."""
    gap: Detail[CallGap | None]
    near_leads: Detail[list[str]]
    """The leads that aren't the advised one's equals, but cost next to nothing."""
    rival_lead: Detail[str | None]
    """A worse lead that a player might expect to be advised."""
    lead_contrast: Detail[Contrast | None]
    lowest: Detail[str]
    """The lowest bid."""
    must_play: Detail[bool]
    """Whether a pass is the lowest bid by another name."""


def advise_call(advisor: Advisor, deal: Deal, lead: Cards = 0, where: Conditions = ()) -> Advice:
    """Advise the seat to move on its call, with its lead and its reasons.

    A `lead` of 0 leaves the lead to be chosen. Ctrl-C after the calls are valued leaves out only
    the explanations.
    """
    setup, verdict = advisor.setup, advisor.calls(deal, lead, where)
    hand = deal.hand
    rules, best, explainer = setup.rules, verdict.best, Explainer(verdict)
    calls = {option: call_figures(verdict, option) for option in verdict.values}
    options = pd.DataFrame(_option_row(verdict, *item) for item in calls.items())
    if 0 < lead < JOKER:  # it may have been played as the top of its run
        low = [bid.name for bid in rules.ladder if bid.leads_lowest]
        options.loc[options.lead.notna() & ~options.call.isin(low), "lead"] = name(lead)
    rival, discussed = _rival_of(verdict, calls), _discussed(verdict, calls)

    leads = pd.DataFrame(columns=["lead", "cost", "low", "high", "touching"])
    styles = pd.DataFrame(columns=["opponents", "best", "gain", "low", "high"])
    outlook = lead_contrast = rival_lead = needed = None
    if not setup.runner.interrupted and len(options) > 1:
        with setup.runner.interruptible():
            needed = None if advisor.pool is None else pool_needed(advisor, verdict)
            if best.lead and not lead:
                costs = _lead_costs(verdict, verdict.suits.inside(hand))
                leads = _lead_rows(verdict, verdict.suits.inside(hand), costs)
                if discussed == best and (rival_lead := _rival_lead(calls[best], costs)):
                    lead_contrast = explainer.contrast(best, best._replace(lead=rival_lead))
            outlook = explainer.outlook(discussed) if discussed else None
            if not advisor.score:
                styles = pd.DataFrame(_against(style, advisor, verdict) for style in _STYLES)
    is_near = ~leads.touching.astype(bool) & (leads.cost < NEGLIGIBLE_COST)
    is_by_chips = rival is not None and not verdict.match_judge and not best.replies
    return Advice(
        best=calls[best].name,
        lead=options.lead[options.call == calls[best].name].item() if best.lead else None,
        close=rival is not None and is_close(verdict, rival),
        discussed=calls[discussed].name if discussed else None,
        options=options,
        leads=leads,
        tricks=_trick_rows(verdict, calls[best]),
        styles=styles,
        replies=_reply_rows(verdict),
        peeped=name(deal.widow) if deal.to_move in deal.peeps else None,
        pool_needed=needed.chips if needed else None,
        pool_needed_low=needed.low if needed else None,
        pool_needed_high=needed.high if needed else None,
        turning_pool=needed,
        calls={own.name: own for own in calls.values()},
        outlook=outlook,
        rival=calls[rival].name if rival else None,
        gap=call_gap(calls[best], calls[rival], setup.players) if rival and is_by_chips else None,
        near_leads=leads.lead[is_near].tolist() if discussed == best else [],
        rival_lead=verdict.suits.name(rival_lead) if rival_lead else None,
        lead_contrast=lead_contrast,
        lowest=rules.calls[1],
        must_play=next(iter(calls.values())).bid is not None,
        **HandKind(rules.pack, hand, where).result_fields(verdict.judge.trial.table.model),
        **seat_advice_fields(advisor, verdict, deal.to_move),
    )


def _rival_of(verdict: Verdict, calls: dict[Option, CallFigures]) -> Option | None:
    """Find the next best call. A pass that is forced to be a bid is no rival to that bid."""
    blind = [option for option in ranked(verdict) if not option.replies]
    if verdict.best.replies:
        return blind[0]
    others = [option for option in blind if calls[option].bid != calls[verdict.best].bid]
    return next((own for own in others if own.calls[-1] or not calls[own].bid), None)


def _discussed(verdict: Verdict, calls: dict[Option, CallFigures]) -> Option | None:
    """Pick the bid to explain: the best call, or else the best bid that is often played."""
    if calls[verdict.best].has_makes:
        return verdict.best
    if verdict.best.replies:
        return None
    bids = (option for option in ranked(verdict) if calls[option].has_makes)
    return next((option for option in bids if calls[option].settled >= _OFTEN_SETTLED), None)


def _option_row(verdict: Verdict, option: Option, call: CallFigures) -> dict[str, Any]:
    value = verdict.values[option]
    return {
        "call": call.name,
        **value.chips.named("chips"),
        **call.wins_auction.named("wins_auction", "wins_auction_"),
        **call.makes.named("makes", "makes_"),
        "lead": verdict.suits.name(option.lead) if option.lead else None,
        **value.cost.named("cost", "cost_"),
        "deals": value.deals,
        **verdict.wins_match(option),
    }


def _reply_rows(verdict: Verdict) -> pd.DataFrame:
    widows = parse_cards(names(verdict.suits.outside(verdict.judge.trial.sampler.unseen)))
    rows = [
        [name(widow), verdict.deal.name_of(option.replies[position(verdict.suits.inside(widow))])]
        for option in verdict.values
        for widow in (widows if option.replies else ())
    ]
    return pd.DataFrame(rows, columns=["widow", "call"])


def _trick_rows(verdict: Verdict, best: CallFigures) -> pd.DataFrame:
    """Count the best call's tricks over the deals that its `makes` counts, or else over all."""
    defending, declaring = verdict.values[verdict.best].outcomes
    is_all = not best.has_makes or best.is_always_settled
    by_tricks = declaring + defending if is_all else declaring
    sure = best.sure_tricks if best.has_makes else 0
    is_exact = verdict.judge.is_exact or sure == HAND_SIZE
    return pd.DataFrame(
        {"tricks": tricks}
        | stats.share(weight, by_tricks.sum(), is_exact or tricks < sure).named("chance")
        for tricks, weight in enumerate(by_tricks)
    )


def _runs(verdict: Verdict, hand: Cards) -> dict[Cards, list[Cards]]:
    """Map each distinct lead for the best call to the cards in sequence that it stands for."""
    bid = verdict.judge.setup.rules.contract(max(verdict.best.calls[-1], 1))
    return distinct_leads(hand, hand, bid)


def _lead_costs(verdict: Verdict, hand: Cards) -> dict[Cards, Estimate]:
    """Measure what each distinct lead costs against the chosen one, in order of preference."""
    best, runs = verdict.best, _runs(verdict, hand)
    others = [top for top in runs if top != best.lead]
    found = verdict.judge.costs(best, [best._replace(lead=top) for top in others])
    costs = dict(zip(others, found, strict=True))
    return {top: costs.get(top, Estimate.exact(0.0)) for top in runs}


def _lead_rows(verdict: Verdict, hand: Cards, costs: dict[Cards, Estimate]) -> pd.DataFrame:
    """Give a row for each other lead. `touching` cards are in sequence with the chosen one."""
    chosen = verdict.best.lead
    rows = [
        {"lead": verdict.suits.name(card), **costs[top].named("cost"), "touching": top == chosen}
        for top, run in _runs(verdict, hand).items()
        for card in run
        if card != chosen
    ]
    return pd.DataFrame(rows).sort_values("cost", kind="stable", ignore_index=True)


def _rival_lead(call: CallFigures, costs: dict[Cards, Estimate]) -> Cards | None:
    """Find the lead that needs explaining away: the top of the best suit, if that is worse.

    No lead is the obvious one at Misère, so there it is the best of those that are worse.
    """
    worse = [top for top, cost in costs.items() if cost.low > 0 and cost.value >= NEGLIGIBLE_COST]
    if call.bid and not call.bid.target:
        return min(worse, key=lambda top: costs[top].value, default=None)
    obvious = next(iter(costs))
    return obvious if obvious in worse else None


def _against(style: str, advisor: Advisor, verdict: Verdict) -> dict[str, Any]:
    """Find the best call against other bidders. It changes only for a gain beyond the noise."""
    setup, advised = advisor.setup, verdict.best
    other = advisor.against(load_bidder(style, setup.rules, setup.players))
    own = verdict.judge.trial.sampler.clues[verdict.deal.to_move]
    judge, _ = other.judge(verdict.deal, verdict.suits, len(verdict.values), own)
    values = judge.score(list(verdict.values), is_rough=True)
    gain = values[advised].cost
    best = min(values, key=lambda option: values[option].cost.value) if gain.low > 0 else advised
    return {"opponents": style, "best": verdict.name_of(best), **gain.named("gain")}
