"""What do I call, and what do I lead?"""

import math
from typing import TYPE_CHECKING, Any

import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.advisor import Advisor, Verdict
from napoleon_sim.analysis.advice.judges import Value, best_in
from napoleon_sim.analysis.advice.suits import by_preference, sequence_of
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.kernel.lanes import TRICK_COUNTS
from napoleon_sim.present import display, reasons
from napoleon_sim.present.result import Sampled, result
from napoleon_sim.rules.cards import Cards, names, pretty
from napoleon_sim.rules.contracts import Call, Rules, spoken
from napoleon_sim.strategies import load_bidder

if TYPE_CHECKING:
    from napoleon_sim.present.plots.style import Chart

_STYLES = ("cautious", "bold")


@result
class SeatAdvice(Sampled):
    """What all advice to one seat has."""

    seat: int
    exact: bool
    notes: list[str]
    opponents: str
    play: str

    def _footer(self) -> str:
        return (
            f"Seat {self.seat} of {self.players}, {self.rules} rules, playing as {self.play} "
            f"against {self.opponents}. {self._sample(self.exact)}"
        )


def about(advisor: Advisor, verdict: Verdict, seat: int) -> dict[str, Any]:
    """The fields of `SeatAdvice`."""
    return advisor.setup.about(verdict.deals) | {
        "seat": seat + 1,
        "exact": verdict.judge.is_exact,
        "notes": verdict.notes,
        "opponents": advisor.opponents.name,
        "play": advisor.player.name,
    }


@result
class Advice(SeatAdvice):
    hand: list[str]
    best: str
    lead: str | None
    close: bool
    reasons: list[str]
    options: pd.DataFrame
    leads: pd.DataFrame
    tricks: pd.DataFrame
    styles: pd.DataFrame

    _main_table = "options"

    def _headline(self) -> str:
        if self.best != "pass":
            return f"Bid {spoken(self.best)} and lead {pretty(self.lead or '')}."
        return f"Pass, and if you must play, lead {pretty(self.lead)}." if self.lead else "Pass."

    def _body(self) -> list[display.Block]:
        options, is_bid = self.options, self.options.lead.notna()
        columns = {
            "Call": options.call.map(spoken),
            "Chips": display.figures(options, "chips"),
            "Wins auction": options.wins_auction.where(is_bid).map(display.percent),
            "Makes": options.makes.map(display.percent),
            "Lead": options.lead.fillna("").map(pretty),
        }
        return [self.reasons, display.table(columns), self.notes]

    def _draw(self, title: str, caption: str) -> "Chart":
        from napoleon_sim.present.plots.results import advice

        return advice(f"{pretty(self.hand)}: {title}", caption, self.options, self.tricks)


def advise_call(advisor: Advisor, hand: Cards, before: tuple[Call, ...], lead: Cards) -> Advice:
    setup, verdict = advisor.setup, advisor.calls(hand, before, lead)
    best, options = best_in(verdict.values), option_rows(setup.rules, verdict)
    leads = pd.DataFrame(columns=["lead", "cost", "low", "high", "touching"])
    styles = pd.DataFrame(columns=["opponents", "best", "gain", "low", "high"])
    if not setup.runner.interrupted and len(options) > 1:
        with setup.runner.optional():
            if best.lead and not lead:
                leads = _lead_rows(verdict, best, verdict.suits.inside(hand))
            styles = pd.DataFrame(_against(style, advisor, verdict, hand) for style in _STYLES)
    best_call = setup.rules.calls[best.calls[-1]]
    explained = reasons.Explanation(setup, before, options, best_call)
    by_tricks = verdict.values[best].outcomes.sum(axis=0)
    tricks = [
        {"tricks": tricks} | share(weight, by_tricks.sum(), verdict.judge.is_exact).named("chance")
        for tricks, weight in enumerate(by_tricks)
    ]
    return Advice(
        hand=names(hand),
        best=best_call,
        lead=verdict.suits.name(best.lead) if best.lead else None,
        close=explained.is_close,
        reasons=explained.lines(leads, styles),
        options=options,
        leads=leads,
        tricks=pd.DataFrame(tricks),
        styles=styles,
        **about(advisor, verdict, len(before)),
    )


def share(part: int, whole: int, is_exact: bool) -> Estimate:
    return Estimate.exact(part / whole) if is_exact and whole else stats.rate(part, whole)


def option_rows(rules: Rules, verdict: Verdict) -> pd.DataFrame:
    def row(option: Option, value: Value) -> dict[str, Any]:
        call, outcomes, is_exact = option.calls[-1], value.outcomes, verdict.judge.is_exact
        makes = Estimate.exact(math.nan)
        if option.lead:
            settled = outcomes.sum(axis=0) if call and rules.every_bidder else outcomes[1]
            bid = rules.contract(max(call, 1))  # a pass with a lead may be forced to the lowest bid
            made = sum(settled[tricks] for tricks in range(TRICK_COUNTS) if bid.is_made(tricks))
            makes = share(made, settled.sum(), is_exact)
        wins = share(outcomes[1].sum(), outcomes.sum(), is_exact or not option.lead)
        return {
            "call": rules.calls[call],
            **value.chips.named("chips"),
            **wins.named("wins_auction", "wins_auction_"),
            **makes.named("makes", "makes_"),
            "lead": verdict.suits.name(option.lead) if option.lead else None,
            **value.cost.named("cost", "cost_"),
            "deals": value.deals,
        }

    return pd.DataFrame(row(*item) for item in verdict.values.items())


def _lead_rows(verdict: Verdict, best: Option, hand: Cards) -> pd.DataFrame:
    """What each lead costs against the chosen one. `touching` cards are in sequence with it."""
    run = sequence_of(best.lead, hand)
    others = [best._replace(lead=card) for card in by_preference(hand) if card != best.lead]
    costs = verdict.judge.costs(best, others)
    rows = [
        {
            "lead": verdict.suits.name(option.lead),
            **cost.named("cost"),
            "touching": bool(option.lead & run),
        }
        for option, cost in zip(others, costs, strict=True)
    ]
    return pd.DataFrame(rows).sort_values("cost", kind="stable", ignore_index=True)


def _against(style: str, advisor: Advisor, verdict: Verdict, hand: Cards) -> dict[str, Any]:
    """The best call against other bidders. It changes only if the gain is beyond the noise."""
    setup, advised = advisor.setup, best_in(verdict.values)
    bids, before = load_bidder(style, setup.rules, setup.players), advised.calls[:-1]
    other = advisor.against(advisor.opponents._replace(name=style, bids=bids))
    clues = advisor.clues(len(before), verdict.suits.inside(hand))
    judge, _ = other.judge(before, len(before), clues, len(verdict.values))
    values = judge.score(list(verdict.values), glance=True)
    gain = values[advised].cost
    best = best_in(values) if gain.low > 0 else advised
    return {"opponents": style, "best": setup.rules.calls[best.calls[-1]], **gain.named("gain")}
