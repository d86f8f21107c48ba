"""Why one lead, card or discard is better than another.

It says when the choice matters if one fact about the hidden cards holds in two thirds of the deals
in which it gains. The declarer *probably* has so many trumps if that is so in 60% of deals.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.reasons.bids import opponents_of
from napoleon_sim.analysis.reasons.facts import COMMONPLACE, Fact, Picker, SuitPart, Who, vocabulary
from napoleon_sim.analysis.reasons.ideas import Choice, Point, point_of
from napoleon_sim.analysis.reasons.replays import FEWEST_COUNTED, Replay
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.suits import SuitNames
from napoleon_sim.kernel.jobs.trials import Trial
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, Cards, bare
from napoleon_sim.rules.deal import Deal, Phase

PROBABLY = 0.6
"""What holds in this share of deals is probable."""
_TELLING = 0.03
"""The share of the variance in what a card gains that a fact must explain."""
_MOST_OF_THE_GAIN = 2 / 3
"""The share of the gaining deals in which the fact must hold."""


class Lie(NamedTuple):
    """A fact about the hidden cards, and how often it holds."""

    fact: Fact
    chance: Estimate


class Contrast(NamedTuple):
    """Two cards, or two discards, on the same deals and in the user's own suits."""

    better: Cards
    worse: Cards
    trumps: Cards
    """Those that follow the better choice."""
    winning: Cards
    """The card that is winning the trick, or 0."""
    point: Point | None
    decider: Lie | None
    """The lie of the cards in which the choice matters."""
    declarers_trumps: Lie | None
    """In defence, how many the declarer probably has left."""
    is_own: bool
    """Whether the seat plays to make the bid, and not to beat it."""
    is_discard: bool
    success: tuple[Estimate, Estimate] | None = None
    """How often its side succeeds after each."""

    @property
    def idea(self) -> str | None:
        return self.point.idea.value if self.point else None


def contrast_of(
    trial: Trial, deal: Deal, cards: tuple[Cards, Cards], both: Sequence[Replay], suits: SuitNames
) -> Contrast | None:
    """Explain what the first of two `cards` gains at the position `deal`."""
    (better, worse), (good, bad) = cards, both
    if len(good) < FEWEST_COUNTED:
        return None
    is_discard, unseen = deal.phase is Phase.DISCARDING, trial.sampler.unseen
    card, other = (better & ~worse, worse & ~better) if is_discard else map(bare, cards)
    [gaining] = np.nonzero(good.chips > bad.chips)
    point = point_of(Choice(deal, unseen, card, other, good.only(gaining), bad.only(gaining)))
    trumps = int(good.trumps[0]) & (deal.rules.pack.cards | JOKER - 1)
    decider = left = None
    if deal.plays:
        decider = _decider(_facts_at(trial, deal), good, bad)
    if deal.to_move != deal.declarer and deal.bid.target:
        left = _declarers_trumps(deal, unseen, good)
    return Contrast(
        better=suits.outside(better),
        worse=suits.outside(worse),
        trumps=suits.outside(trumps),
        winning=suits.outside(deal.winning_card),
        point=point and point._replace(cards=suits.outside(point.cards)),
        decider=decider and decider._replace(fact=decider.fact.outside(suits)),
        declarers_trumps=left and left._replace(fact=left.fact.outside(suits)),
        is_own=deal.to_move == deal.declarer,
        is_discard=is_discard,
    )


def _facts_at(trial: Trial, deal: Deal) -> list[Fact]:
    people = {Who.OPPONENT: opponents_of(trial)}
    if deal.to_move != deal.declarer:
        defenders = tuple(seat for seat in opponents_of(trial) if seat != deal.declarer)
        people = {Who.DECLARER: (deal.declarer,), Who.OTHER_DEFENDER: defenders}
    marks = (deal.hand | deal.winning_card) & ~JOKER
    people = {who: seats for who, seats in people.items() if seats}
    facts = vocabulary(people, trial.sampler.unseen, marks, [deal.trumps], deal.bid.is_misere)
    named = (fact for fact in facts if fact.is_plain and fact.among and fact.among.is_listed)
    return [*facts, *(fact._replace(is_denied=True) for fact in named)]


def _decider(facts: list[Fact], good: Replay, bad: Replay) -> Lie | None:
    """Find the fact that holds in most of the deals where the better card gains, and few others."""
    picking, measuring = good.halves()
    gains, later_gains = np.split(good.chips > bad.chips, [len(picking)])
    fact = Picker(facts, picking.lies).most_telling(gains, np.ones(len(gains), bool), _TELLING)
    if not fact or not later_gains.any():
        return None
    holds = measuring.lies.where(fact)
    is_borne_out = holds[later_gains].mean() >= _MOST_OF_THE_GAIN and holds.mean() < COMMONPLACE
    return Lie(fact, stats.rate_of(holds)) if is_borne_out else None


def _declarers_trumps(deal: Deal, unseen: Cards, played: Replay) -> Lie | None:
    trumps = SuitPart(unseen & deal.trumps, deal.trumps, is_trumps=True)
    held = np.bitwise_count(played.deals.hands_played[:, deal.declarer] & trumps.cards)
    about = Fact(Who.DECLARER, (deal.declarer,))
    lies = [Lie(about._replace(void=trumps), stats.rate_of(held == 0))] + [
        Lie(about._replace(among=trumps, length=length), stats.rate_of(held >= length))
        for length in reversed(range(1, HAND_SIZE))
    ]
    return next((lie for lie in lies if PROBABLY <= lie.chance.value < COMMONPLACE), None)
