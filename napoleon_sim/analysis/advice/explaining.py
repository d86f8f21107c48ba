"""The reasons behind a verdict. Advice, the review, hints, the coach and drills all ask here."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.verdict import RARELY, Verdict
from napoleon_sim.analysis.reasons.bids import Outlook, outlook_of
from napoleon_sim.analysis.reasons.calls import CallFigures, CallGap, Cause, call_gap
from napoleon_sim.analysis.reasons.contrasts import Contrast, Rates, contrast_of
from napoleon_sim.analysis.reasons.replays import Replay, replay
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.proofs import is_certain
from napoleon_sim.analysis.values.sure_tricks import (
    is_proved,
    sure_tricks_of,
)
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.contracts import PASS, PEEP
from napoleon_sim.rules.deal import Phase

_REPLAYED_SHARE = 6
"""One in so many of the best option's deals is played again for the reasons."""


class CallReason(NamedTuple):
    """Why one call is better than another."""

    gap: CallGap
    outlook: Outlook | None
    """The outlook of the bid on which the gap turns."""


Reason = CallReason | Contrast


def call_figures(verdict: Verdict, option: Option) -> CallFigures:
    """Give a call's chips, and how often it wins the auction and is made."""
    rules, players = verdict.deal.rules, verdict.deal.players
    call, value = option.calls[-1], verdict.values[option]
    declared, deals = value.outcomes[1].sum(), value.outcomes.sum()
    if call == PEEP:
        no_bid = Estimate.exact(math.nan)
        return CallFigures("peep", None, value.chips, stats.rate(declared, deals), no_bid, False)
    is_exact = verdict.judge.is_exact or is_certain(verdict.judge.trial, option)
    is_final = (
        len(option.calls) == verdict.deal.dealt_in or len(rules.legal_calls(option.calls)) == 1
    )
    is_forced_seat = rules.forced_seat(players) == len(option.calls) - 1
    may_declare = call != PASS or (is_forced_seat and not any(option.calls))
    wins_auction = stats.share(declared, deals, is_exact or is_final or not may_declare)
    is_always_settled = bool(call) and rules.every_bidder
    bid = rules.contract(max(call, 1))  # a pass may be forced to the lowest bid
    makes, sure = Estimate.exact(math.nan), 0
    if may_declare and (is_always_settled or wins_auction.value >= RARELY):
        if is_final or not is_always_settled:  # or it may be played in another seat's trumps
            sure = sure_tricks_of(verdict.judge.trial, option, bid)
        makes = value.make_chance(bid, is_always_settled, is_exact or is_proved(bid, sure))
    is_played_for = call != PASS or (may_declare and is_final)
    table = verdict.judge.trial.table
    win, lose = table.at_stake(max(call, 1)) if is_played_for else (0, 0)
    return CallFigures(
        rules.calls[call],
        bid if is_played_for else None,
        value.chips,
        wins_auction,
        makes,
        is_always_settled,
        win,
        lose,
        table.has_pool and rules.takes_pool(call),
        sure,
    )


def success_of(verdict: Verdict, option: Option) -> Estimate | None:
    """Say how often the seat's side succeeds: that its bid is made, or in defence beaten."""
    deal = verdict.deal
    if option not in verdict.values:
        return None
    if deal.phase is Phase.BIDDING:
        figures = call_figures(verdict, option)
        return figures.makes if figures.has_makes else None
    bid, value = deal.bid, verdict.values[option]
    if deal.to_move == deal.declarer:
        return value.make_chance(bid, is_exact=value.chips.low == value.chips.high)
    if len(deal.settled) > 1 or deal.peeps:
        return None  # its chips are then of more than the one bid
    win, lose = verdict.judge.trial.table.at_stake(deal.contract)
    swing = win + lose
    return value.chips.scaled(1, win).scaled(1 / swing) if swing else None


@dataclass
class Explainer:
    """Finds the reasons for a verdict. It replays an option only when asked, and at most once."""

    verdict: Verdict
    _replays: dict[Option, Replay] = field(default_factory=dict, init=False)

    def reason(self, better: Option, worse: Option) -> Reason | None:
        """Say why one call, or one card, wins more chips than another, if that can be said."""
        if better.plays:
            return self.contrast(better, worse)
        if better.discards or better.replies or worse.replies:
            return None
        one, other = (call_figures(self.verdict, option) for option in (better, worse))
        if not (gap := call_gap(one, other, self.verdict.judge.setup.players)):
            return None
        is_failing = gap.cause in (Cause.FAILS, Cause.MADE_LESS)
        return CallReason(gap, self.outlook(worse if is_failing else better))

    def outlook(self, option: Option) -> Outlook | None:
        """Say where a bid's tricks come from, and which lies of the cards beat it."""
        verdict = self.verdict
        bid = verdict.deal.rules.contract(max(*option.calls, 1))  # a pass may be forced to bid 1
        [played] = self._replayed(option)
        return outlook_of(verdict.judge.trial, option, played, bid, verdict.suits)

    def contrast(self, better: Option, worse: Option) -> Contrast | None:
        """Contrast two cards in play, or two leads for one bid where that wins the auction."""
        verdict, both = self.verdict, self._replayed(better, worse)
        trial = verdict.judge.trial
        if verdict.deal.phase is Phase.BIDDING:
            rest = [PASS] * (verdict.deal.dealt_in - len(better.calls))
            deal = verdict.deal.after(better.calls[-1], *rest)
            both = [played.only(played.declares) for played in both]
            return contrast_of(trial, deal, (better.lead, worse.lead), both, verdict.suits)
        cards = better.plays[-1], worse.plays[-1]
        found = contrast_of(trial, verdict.deal, cards, both, verdict.suits)
        if not found or len(verdict.deal.settled) > 1:
            return found
        # A rate that the verdict counted or proved is given exactly.
        known = (success_of(verdict, option) for option in (better, worse))
        rates = (
            exact if exact and exact.low == exact.high else sampled
            for exact, sampled in zip(known, found.success, strict=True)
        )
        return found._replace(success=Rates(*rates))

    def _replayed(self, *options: Option) -> list[Replay]:
        if new := [option for option in options if option not in self._replays]:
            played = replay(self.verdict.judge, new, self.verdict.deals // _REPLAYED_SHARE)
            self._replays.update(zip(new, played, strict=True))
        return [self._replays[option] for option in options]
