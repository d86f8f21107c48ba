"""The reasons behind a verdict. Advice, the review, hints, the coach and drills all ask here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.advice.verdict import RARELY, Verdict
from napoleon_sim.analysis.reasons.bids import Outlook, outlook_of
from napoleon_sim.analysis.reasons.calls import CallFigures, CallGap, call_gap
from napoleon_sim.analysis.reasons.contrasts import Contrast, contrast_of
from napoleon_sim.analysis.reasons.replays import USUAL_REPLAYS, Replay, replay
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.proofs import is_certain
from napoleon_sim.analysis.values.sure_tricks import (
    is_proved,
    sure_tricks_of,
)
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import each, position
from napoleon_sim.rules.contracts import PASS, PEEP
from napoleon_sim.rules.deal import Phase

_REPLAYED_SHARE = 6
"""One in so many of the best option's deals is played again for the reasons."""
_FOR_A_RIVAL = USUAL_REPLAYS // 2
"""So many are played again for a call or a lead that isn't advised."""
_MOST_TRIED = 3
"""An idea is sought against at most so many rivals."""


class CallReason(NamedTuple):
    """Why one call is better than another."""

    gap: CallGap
    outlook: Outlook | None
    """The outlook of the bid on which the gap turns."""


class PeepReason(NamedTuple):
    pays: bool
    changed: float
    """The share of the cards that the widow may be, on seeing which the best call is another."""


Reason = CallReason | PeepReason | Contrast


class Rival(NamedTuple):
    """A choice that the advice is explained against."""

    name: str
    cost: Estimate
    reason: Reason | None

    @property
    def idea(self) -> str | None:
        return self.reason.idea if isinstance(self.reason, Contrast) else None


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
    _outlooks: dict[Option, Outlook | None] = field(default_factory=dict, init=False)

    def reason(self, better: Option, worse: Option) -> Reason | None:
        """Say why one choice wins more chips than another, if that can be said."""
        if self.verdict.deal.phase is not Phase.BIDDING or better.calls == worse.calls:
            return self._contrast(better, worse)
        if better.replies or worse.replies:
            return self._peep(better if better.replies else worse, pays=bool(better.replies))
        gap = self.gap(better, worse)
        option, call = (worse, gap.worse) if gap.is_about_worse else (better, gap.better)
        return CallReason(gap, self.outlook(option, _FOR_A_RIVAL) if call.has_makes else None)

    def gap(self, better: Option, worse: Option) -> CallGap:
        one, other = (call_figures(self.verdict, option) for option in (better, worse))
        return call_gap(one, other, self.verdict.judge.setup.players)

    def rival(self, option: Option, cost: Estimate | None = None) -> Rival:
        """Set the best choice against this one. Its `cost` is measured unless it is known."""
        verdict = self.verdict
        if cost is None and option in verdict.values:
            cost = verdict.values[option].cost.scaled(1, -verdict.values[verdict.best].cost.value)
        elif cost is None:
            [cost] = verdict.judge.costs(verdict.best, [option])
        is_lead = verdict.deal.phase is Phase.BIDDING and option.calls == verdict.best.calls
        name = verdict.suits.name(option.lead) if is_lead else verdict.name_of(option)
        return Rival(name, cost, self.reason(verdict.best, option) if cost.low > 0 else None)

    def telling_rival(self, options: Sequence[Option]) -> Rival | None:
        """Pick the first of these against which the best choice has an idea, or else the first."""
        tried = []
        for option in options[:_MOST_TRIED]:
            tried.append(self.rival(option))
            if tried[-1].idea:
                return tried[-1]
        return tried[0] if tried else None

    def outlook(self, option: Option, deals: int = 0) -> Outlook | None:
        """Say where a bid's tricks come from, and which lies of the cards beat it."""
        if option not in self._outlooks:
            verdict = self.verdict
            bid = verdict.deal.rules.contract(max(*option.calls, 1))  # a pass may be forced to bid
            [played] = self._replayed([option], deals)
            trial = verdict.judge.trial
            self._outlooks[option] = outlook_of(trial, option, played, bid, verdict.suits)
        return self._outlooks[option]

    def _peep(self, peep: Option, pays: bool) -> PeepReason:
        values = self.verdict.values
        blind = min(
            (own for own in values if not own.replies), key=lambda own: values[own].cost.value
        )
        replies = [
            peep.replies[position(own)] for own in each(self.verdict.judge.trial.sampler.unseen)
        ]
        return PeepReason(pays, 1 - replies.count(blind.calls[-1]) / len(replies))

    def _contrast(self, better: Option, worse: Option) -> Contrast | None:
        """Contrast two cards, two discards, or two leads for a bid where it wins the auction."""
        verdict, deal = self.verdict, self.verdict.deal
        trial, is_in_auction = verdict.judge.trial, deal.phase is Phase.BIDDING
        both = self._replayed([better, worse], _FOR_A_RIVAL if is_in_auction else USUAL_REPLAYS)
        if is_in_auction:
            deal = deal.after(better.calls[-1], *[PASS] * (deal.dealt_in - len(better.calls)))
            both = [played.only(played.declares) for played in both]
            return contrast_of(trial, deal, (better.lead, worse.lead), both, verdict.suits)
        if deal.phase is Phase.DISCARDING:
            cards = better.discards, worse.discards
        else:
            cards = better.plays[-1], worse.plays[-1]
        found = contrast_of(trial, deal, cards, both, verdict.suits)
        own, theirs = (success_of(verdict, option) for option in (better, worse))
        return found._replace(success=(own, theirs)) if found and own and theirs else found

    def _replayed(self, options: Sequence[Option], deals: int) -> list[Replay]:
        """Give the options' replays on the same deals. A new one has `deals`, or else plenty."""
        if new := [option for option in options if option not in self._replays]:
            deals = deals or max(self.verdict.deals // _REPLAYED_SHARE, USUAL_REPLAYS)
            self._replays.update(zip(new, replay(self.verdict.judge, new, deals), strict=True))
        shared = min(len(self._replays[option]) for option in options)
        return [self._replays[option].only(slice(shared)) for option in options]
