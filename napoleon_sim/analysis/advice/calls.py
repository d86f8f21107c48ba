"""What do I call, and what do I lead?"""

import math
from typing import Any

import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.advisor import Advisor, Verdict
from napoleon_sim.analysis.advice.notes import Note
from napoleon_sim.analysis.advice.score import Score
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.judges import Value
from napoleon_sim.analysis.values.leads import distinct_leads
from napoleon_sim.analysis.values.proofs import is_certain
from napoleon_sim.kernel.jobs.sampler import one_known
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import JOKER, Cards, name, names
from napoleon_sim.rules.contracts import Call, Rules
from napoleon_sim.strategies import load_bidder

_STYLES = ("cautious", "bold")


@figures
class SeatAdvice(Sampled):
    """What all advice to one seat has."""

    seat: int
    exact: bool
    _score: Score | None
    _notes: list[Note]
    opponents: str
    play: str


def about(advisor: Advisor, verdict: Verdict, seat: int) -> dict[str, Any]:
    """The fields of `SeatAdvice`."""
    return advisor.setup.about(verdict.deals) | {
        "seat": seat + 1,
        "exact": verdict.judge.is_exact,
        "_score": advisor.score,
        "_notes": verdict.notes,
        "opponents": advisor.assumed,
        "play": advisor.player.name,
    }


def is_close(cost: Estimate, advisor: Advisor) -> bool:
    """Options that can't differ in winning the match are parted by chips, and so aren't close."""
    return cost.low <= 0 and not (advisor.score and cost.value == 0)


@figures
class Advice(SeatAdvice):
    hand: list[str]
    best: str
    lead: str | None
    close: bool
    options: pd.DataFrame
    leads: pd.DataFrame
    tricks: pd.DataFrame
    styles: pd.DataFrame
    _rules: Rules
    _rival: str | None
    """The next best call."""
    _must_play: bool
    """Whether a pass is the lowest bid by another name."""


def advise_call(advisor: Advisor, hand: Cards, before: tuple[Call, ...], lead: Cards) -> Advice:
    setup, verdict = advisor.setup, advisor.calls(hand, before, lead)
    best, options = verdict.best, option_rows(setup.rules, verdict)
    if 0 < lead < JOKER:  # it may have been played as the top of its run
        options = options.assign(lead=options.lead.where(options.lead.isna(), name(lead)))
    leads = pd.DataFrame(columns=["lead", "cost", "low", "high", "touching"])
    styles = pd.DataFrame(columns=["opponents", "best", "gain", "low", "high"])
    if not setup.runner.interrupted and len(options) > 1:
        with setup.runner.optional():
            if best.lead and not lead:
                leads = _lead_rows(setup.rules, verdict, best, verdict.suits.inside(hand))
            if not advisor.score:
                styles = pd.DataFrame(_against(style, advisor, verdict, hand) for style in _STYLES)
    best_call = setup.rules.calls[best.calls[-1]]
    must_play = len(before) == setup.players - 1 and not any(before)
    must_play &= setup.rules.all_pass == "dealer"
    twins = setup.rules.calls[:2] if must_play else ()
    rivals = options[~options.call.isin(twins if best_call in twins else [best_call, *twins[:1]])]
    rival = rivals.nlargest(1, ["wins_match", "chips"] if advisor.score else "chips")
    costs = list((verdict.wins or verdict.values).values())
    defending, declaring = verdict.values[best].outcomes
    is_all = not declaring.any() or setup.rules.every_bidder  # the deals that `makes` counts
    by_tricks = declaring + defending * is_all
    tricks = [
        {"tricks": tricks}
        | stats.share(weight, by_tricks.sum(), verdict.judge.is_exact).named("chance")
        for tricks, weight in enumerate(by_tricks)
    ]
    return Advice(
        hand=names(hand),
        best=best_call,
        lead=options.lead[options.call == best_call].item() if best.lead else None,
        close=any(is_close(costs[at].cost, advisor) for at in rival.index),
        _rules=setup.rules,
        _rival=next(iter(rival.call), None),
        _must_play=must_play,
        options=options,
        leads=leads,
        tricks=pd.DataFrame(tricks),
        styles=styles,
        **about(advisor, verdict, len(before)),
    )


def option_rows(rules: Rules, verdict: Verdict) -> pd.DataFrame:
    def row(option: Option, value: Value) -> dict[str, Any]:
        call, outcomes = option.calls[-1], value.outcomes
        is_exact = verdict.judge.is_exact or is_certain(verdict.judge.trial, option)
        makes = Estimate.exact(math.nan)
        if option.lead:
            bid = rules.contract(max(call, 1))  # a pass with a lead may be forced to the lowest bid
            makes = value.make_chance(bid, bool(call) and rules.every_bidder, is_exact)
        is_final = (
            len(option.calls) == verdict.judge.setup.players
            or len(rules.legal_calls(option.calls)) == 1
        )
        wins = stats.share(
            outcomes[1].sum(), outcomes.sum(), is_exact or is_final or not option.lead
        )
        return {
            "call": rules.calls[call],
            **value.chips.named("chips"),
            **wins.named("wins_auction", "wins_auction_"),
            **makes.named("makes", "makes_"),
            "lead": verdict.suits.name(option.lead) if option.lead else None,
            **value.cost.named("cost", "cost_"),
            "deals": value.deals,
            **verdict.wins_match(option),
        }

    return pd.DataFrame(row(*item) for item in verdict.values.items())


def _lead_rows(rules: Rules, verdict: Verdict, best: Option, hand: Cards) -> pd.DataFrame:
    """What each lead costs against the chosen one. `touching` cards are in sequence with it."""
    runs = distinct_leads(hand, hand, rules.contract(max(best.calls[-1], 1)))
    tops = [top for top in runs if top != best.lead]
    found = verdict.judge.costs(best, [best._replace(lead=top) for top in tops])
    costs = {best.lead: Estimate.exact(0.0)} | dict(zip(tops, found, strict=True))
    rows = [
        {"lead": verdict.suits.name(card), **costs[top].named("cost"), "touching": top == best.lead}
        for top, run in runs.items()
        for card in run
        if card != best.lead
    ]
    return pd.DataFrame(rows).sort_values("cost", kind="stable", ignore_index=True)


def _against(style: str, advisor: Advisor, verdict: Verdict, hand: Cards) -> dict[str, Any]:
    """The best call against other bidders. It changes only if the gain is beyond the noise."""
    setup, advised = advisor.setup, verdict.best
    bids, before = load_bidder(style, setup.rules, setup.players), advised.calls[:-1]
    other = advisor.against(bids)
    clues = one_known(setup.players, len(before), verdict.suits.inside(hand))
    judge, _ = other.judge(before, clues, len(verdict.values))
    values = judge.score(list(verdict.values), is_glance=True)
    gain = values[advised].cost
    best = min(values, key=lambda option: values[option].cost.value) if gain.low > 0 else advised
    return {"opponents": style, "best": setup.rules.calls[best.calls[-1]], **gain.named("gain")}
