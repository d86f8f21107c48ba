"""What do I call, and what do I lead?"""

from typing import Any

import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.explaining import Explainer, Rival, call_figures
from napoleon_sim.analysis.advice.notes import Note
from napoleon_sim.analysis.advice.pool import PoolAtStake, PoolNeeded, pool_fields, pool_needed
from napoleon_sim.analysis.advice.verdict import Verdict
from napoleon_sim.analysis.figures import Detail, Explained, figures, in_words
from napoleon_sim.analysis.kinds import HandKind, OfAKind
from napoleon_sim.analysis.reasons.bids import Outlook
from napoleon_sim.analysis.reasons.calls import CallFigures
from napoleon_sim.analysis.reasons.contrasts import Contrast
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.leads import distinct_leads
from napoleon_sim.errors import NapError
from napoleon_sim.errors import option as named_option
from napoleon_sim.io.conditions import Conditions
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, Cards, bare, name, names, position
from napoleon_sim.rules.deal import Deal, Move
from napoleon_sim.rules.score import Score
from napoleon_sim.strategies import load_bidder

_STYLES = ("cautious", "bold")
"""The advice is tried again against these bidders, to show whether it depends on the opponents."""
NEGLIGIBLE_COST = 0.05
"""A lead or a card that costs fewer chips than this does about as well as the best."""
_OFTEN_SETTLED = 0.1
"""A bid that isn't advised is discussed only if it is settled in this share of deals."""
_COSTLY = 0.2
"""A card that costs this many chips is explained before any that costs less."""
_TEMPTING = 0.15
"""A higher bid is tempting if it is made this often."""
_SAFE = 0.97
"""It is tempting too if the advised bid is made this often."""


@figures
class SeatAdvice(Explained):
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


def is_worse(cost: Estimate) -> bool:
    """Say whether a lead, a card or a discard clearly costs enough to need explaining."""
    return cost.low > 0 and cost.value >= NEGLIGIBLE_COST


def rival_in_play(explainer: Explainer, why: Move | None, obvious: Move) -> Rival | None:
    """Explain a card or a discard against the move `why`, or else against a tempting mistake."""
    verdict = explainer.verdict
    if why is not None and verdict.deal.name_of(why) != verdict.name_of(verdict.best):
        _, cost, reason = explainer.rival(verdict.option_for(why))  # which may be an equal card's
        reason = reason._replace(worse=why) if isinstance(reason, Contrast) else reason
        return Rival(verdict.deal.name_of(why), cost, reason)
    worse = [own for own in ranked(verdict)[1:] if is_worse(verdict.values[own].cost)]
    first = verdict.option_for(obvious)
    worse.sort(key=lambda own: (verdict.values[own].cost.value < _COSTLY, own != first))
    return None if verdict.match_judge else explainer.telling_rival(worse)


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
    idea: str | None
    """The idea behind the lead."""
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
    winners: pd.DataFrame = in_words(pd.DataFrame)
    dangers: pd.DataFrame = in_words(pd.DataFrame)
    pool_needed: int | None
    pool_needed_low: int | None
    pool_needed_high: int | None
    turning_pool: Detail[PoolNeeded | None]
    """The pool at which the advice turns to the bid that takes it."""
    calls: Detail[dict[str, CallFigures]]
    outlook: Detail[Outlook | None]
    runner_up: Detail[str | None]
    """The next best call."""
    rival: Detail[Rival | None]
    """The call that was asked about, or else the most tempting."""
    peep: Detail[Rival | None]
    """Where the seat may peep, the best call of the other kind than the advised one."""
    near_leads: Detail[list[str]]
    """The leads that aren't the advised one's equals, but cost next to nothing."""
    rival_lead: Detail[Rival | None]
    """The lead that was asked about, or else a worse one that a player might choose."""
    asked: Detail[Rival | None]
    lowest: Detail[str]
    """The lowest bid."""
    must_play: Detail[bool]
    """Whether a pass is the lowest bid by another name."""


def advise_call(
    advisor: Advisor,
    deal: Deal,
    lead: Cards = 0,
    where: Conditions = (),
    why: Move | None = None,
    why_lead: Cards = 0,
) -> Advice:
    """Advise the seat to move on its call, with its lead and its reasons.

    A `lead` of 0 leaves the lead to be chosen. The reasons are against the call `why` or the lead
    `why_lead`, if there is one. Ctrl-C after the calls are valued leaves out only the explanations.
    """
    setup, verdict = advisor.setup, advisor.calls(deal, lead, where)
    hand = deal.hand
    rules, best, explainer = setup.rules, verdict.best, Explainer(verdict)
    calls = {option: call_figures(verdict, option) for option in verdict.values}
    options = pd.DataFrame(_option_row(verdict, *item) for item in calls.items())
    if 0 < lead < JOKER:  # it may have been played as the top of its run
        low = [bid.name for bid in rules.ladder if bid.leads_lowest]
        options.loc[options.lead.notna() & ~options.call.isin(low), "lead"] = name(lead)
    if why_lead and not best.lead:
        raise NapError(f"The advice names no lead here: give {named_option('why')} a call.")
    runner_up, asked = _runner_up(verdict, calls), None if why is None else verdict.option_for(why)
    asked = None if asked == best else asked
    discussed = _discussed(verdict, calls, asked)
    tempting = asked or _tempting(verdict, calls, discussed) or runner_up

    leads = pd.DataFrame(columns=["lead", "cost", "low", "high", "touching"])
    styles = pd.DataFrame(columns=["opponents", "best", "gain", "low", "high"])
    outlook = rival = rival_lead = peep = needed = None
    if not setup.runner.interrupted and len(options) > 1:
        with setup.runner.interruptible():
            needed = None if advisor.pool is None else pool_needed(advisor, verdict)
            outlook = explainer.outlook(discussed) if discussed else None
            rival = explainer.rival(tempting) if tempting else None
            if peeping := next((option for option in calls if option.replies), None):
                peep = explainer.rival((runner_up or best) if peeping == best else peeping)
            if best.lead and not lead:
                costs = _lead_costs(verdict, verdict.suits.inside(hand))
                leads = _lead_rows(verdict, verdict.suits.inside(hand), costs)
                other = _asked_lead(verdict, why_lead) or (discussed == best and _rival_lead(costs))
                if other:
                    rival_lead = explainer.rival(best._replace(lead=other), costs.get(other))
            if not advisor.score:
                styles = pd.DataFrame(_against(style, advisor, verdict) for style in _STYLES)
    is_near = ~leads.touching.astype(bool) & (leads.cost < NEGLIGIBLE_COST)
    return Advice(
        best=calls[best].name,
        lead=options.lead[options.call == calls[best].name].item() if best.lead else None,
        idea=rival_lead.idea if rival_lead else None,
        close=runner_up is not None and is_close(verdict, runner_up),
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
        runner_up=calls[runner_up].name if runner_up else None,
        rival=rival,
        peep=peep,
        near_leads=leads.lead[is_near].tolist() if discussed == best else [],
        rival_lead=rival_lead,
        asked=rival if asked else rival_lead if _asked_lead(verdict, why_lead) else None,
        lowest=rules.calls[1],
        must_play=next(iter(calls.values())).bid is not None,
        **HandKind(rules.pack, hand, where).result_fields(verdict.judge.trial.table.model),
        **seat_advice_fields(advisor, verdict, deal.to_move),
    )


def _runner_up(verdict: Verdict, calls: dict[Option, CallFigures]) -> Option | None:
    """Find the next best call. A pass that is forced to be a bid is no rival to that bid."""
    blind = [option for option in ranked(verdict) if not option.replies]
    if verdict.best.replies:
        return blind[0]
    others = [option for option in blind if calls[option].bid != calls[verdict.best].bid]
    return next((own for own in others if own.calls[-1] or not calls[own].bid), None)


def _tempting(
    verdict: Verdict, calls: dict[Option, CallFigures], discussed: Option | None
) -> Option | None:
    """Find the call that a player might make in place of the best.

    For a passing hand it is a bid, and for a bid that usually fails a pass. Otherwise it is a bid
    of one more trick if that looks in reach, or the next best that isn't a pass in all but name.
    """
    best = calls[verdict.best]
    if discussed != verdict.best:
        return discussed
    others = [own for own in ranked(verdict) if calls[own].bid != best.bid and not own.replies]
    target = best.bid.target if best.bid else 0

    def is_tempting(call: CallFigures) -> bool:
        if best.makes.value < 1 / 2 or not call.bid:
            return best.makes.value < 1 / 2 and not call.bid
        is_in_reach = call.makes.value >= _TEMPTING or best.makes.value >= _SAFE
        return is_in_reach and 0 < target == call.bid.target - 1

    real = [own for own in others if calls[own].has_makes or not calls[own].bid]
    return next(iter([own for own in real if is_tempting(calls[own])] or real), None)


def _discussed(
    verdict: Verdict, calls: dict[Option, CallFigures], asked: Option | None
) -> Option | None:
    """Pick the bid to explain: the best call, or that `asked` about, or the best often played."""
    if calls[verdict.best].has_makes:
        return verdict.best
    if asked and calls[asked].has_makes:
        return asked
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


def _asked_lead(verdict: Verdict, card: Cards) -> Cards:
    """Give the lead that stands for the user's `card`, or 0 if that is the advised one."""
    if not card:
        return 0
    card, runs = verdict.suits.inside(card), _runs(verdict, verdict.deal.hand)
    top = next((top for top, run in runs.items() if card in (*run, bare(top))), 0)
    if not top:
        raise NapError(
            f"{verdict.suits.name(card)} isn't a lead for the advised bid: "
            f"give {named_option('why')} another."
        )
    return 0 if top == verdict.best.lead else top


def _rival_lead(costs: dict[Cards, Estimate]) -> Cards | None:
    """Find the lead to explain away: the best suit's top if that is worse, or the next best."""
    worse = [top for top, cost in costs.items() if is_worse(cost)]
    obvious = next(iter(costs))
    return min(worse, key=lambda top: (top != obvious, costs[top].value), default=None)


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
