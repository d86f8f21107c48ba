"""Where a bid's tricks come from, and which lie of the cards beats it."""

from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.reasons.facts import OVERCALLED, Fact, Picker, Who, vocabulary
from napoleon_sim.analysis.reasons.replays import FEWEST_COUNTED, Replay
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.suits import SuitNames
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.rules.cards import (
    HAND_SIZE,
    JOKER,
    Cards,
    count,
    each,
    highest,
    lowest,
    sure_trump_tricks,
)
from napoleon_sim.rules.contracts import Contract

_MOST_DANGERS = 3
_TELLING = 0.04
"""The share of the variance in making the bid that a danger must explain."""
_WORTH_A_WORD = 0.1
"""A further danger is sought while this share of the failures is still unexplained."""
_LEAST_DROP = 0.03
"""A danger must lower the chance of making the bid by this much."""


class Danger(NamedTuple):
    """A lie of the cards that beats a bid, with how often the bid is made with and without it."""

    fact: Fact
    chance: Estimate
    makes_if: Estimate
    makes_unless: Estimate

    @property
    def failures(self) -> float:
        """The share of deals in which the bid fails, and wouldn't have without this."""
        return self.chance.value * (self.makes_unless.value - self.makes_if.value)


class Outlook(NamedTuple):
    """One bid with one lead, in the user's own suits, over the deals in which it is settled."""

    bid: Contract
    lead: Cards
    """The opening lead, or 0 if it varies."""
    sure_cards: Cards
    """The trumps that nothing can beat."""
    sure_tricks: int
    """How many tricks the trumps must take. K Q J are sure of two, though no one of them is."""
    winners: dict[Cards, Estimate]
    """How often each card takes a trick."""
    dangers: list[Danger]


def opponents_of(trial: Trial) -> dict[Who, tuple[int, ...]]:
    seats = tuple(seat for seat in range(trial.table.dealt_in) if seat != trial.seat)
    return {Who.OPPONENT: seats} | ({Who.OPPONENTS_TOGETHER: seats} if len(seats) > 1 else {})


def outlook_of(
    trial: Trial, option: Option, played: Replay, bid: Contract, suits: SuitNames
) -> Outlook | None:
    """Explain `bid` from its replayed deals, unless it is settled in too few of them."""
    rules, hand, unseen = (
        trial.table.rules,
        trial.hand_after(option),
        trial.sampler.unseen,
    )
    if not rules.every_bidder and not played.declares.all():
        played = played.only(played.declares)
    if len(played) < FEWEST_COUNTED:
        return None
    # A bid that is settled even when overcalled may be played in another seat's trumps.
    is_overcalled = not played.declares.all()
    is_yet_to_draw = bid.draw > 0 and not option.discards
    lead = 0 if is_overcalled or is_yet_to_draw else played.opening_lead()
    trumps = 0 if is_yet_to_draw else rules.trumps_after(lead, bid)
    sure_cards = hand & trumps & -max(highest(unseen & trumps), 1)
    sure_tricks = sure_trump_tricks(hand & trumps, unseen & trumps)
    won = played.halves()[1].winning_cards()  # on the deals that measure every other rate
    winners = {
        suits.outside(card): stats.share(
            int(np.count_nonzero(won & card)), len(won), is_exact=bool(card & sure_cards)
        )
        for card in each(hand)
    }
    facts = vocabulary(opponents_of(trial), unseen, hand & ~JOKER, [trumps], not bid.target)
    dangers = _dangers([OVERCALLED, *facts] if is_overcalled else facts, played, bid)
    if count(hand) == HAND_SIZE and bid.target and not is_yet_to_draw:
        dangers = [_with_proofs(each, bid, hand & trumps, unseen & trumps) for each in dangers]
    return Outlook(
        bid,
        suits.outside(lead),
        suits.outside(sure_cards),
        sure_tricks,
        winners,
        [danger._replace(fact=danger.fact.outside(suits)) for danger in dangers],
    )


def _with_proofs(danger: Danger, bid: Contract, own: Cards, unseen: Cards) -> Danger:
    """Make exact what the `own` and the `unseen` trumps prove, with the danger and without it."""
    fact = danger.fact
    if fact.is_denied or not fact.among or fact.among.cards & ~unseen:
        return danger
    among, length = fact.among.cards, 1 if fact.who is Who.OPPONENTS_TOGETHER else fact.length
    weakest = lowest(fact.including.cards & among if fact.including else among)
    for _ in range(length - 1):
        weakest |= lowest(among & ~weakest)
    if HAND_SIZE - sure_trump_tricks(weakest, own) < bid.target:
        danger = danger._replace(makes_if=Estimate.exact(0.0))
    is_any_of_them = fact.length == 1 and len(fact.suit_parts) == 1
    if is_any_of_them and sure_trump_tricks(own, unseen & ~among) >= bid.target:
        danger = danger._replace(makes_unless=Estimate.exact(1.0))
    return danger


def _dangers(facts: list[Fact], played: Replay, bid: Contract) -> list[Danger]:
    """Find the lies that beat the bid. Each is picked on the deals that the earlier ones leave."""
    picking, measuring = played.halves()
    fails, lies = ~picking.made(played.seat, bid), picking.lies
    if not fails.any():
        return []
    picker, left = Picker(facts, lies, may_deny=not bid.target), np.ones(len(fails), bool)
    picked: list[Fact] = []
    while len(picked) < _MOST_DANGERS and fails[left].sum() > _WORTH_A_WORD * fails.sum():
        if not (fact := picker.most_telling(fails, left, _TELLING)):
            break
        picked.append(fact)
        left &= ~lies.where(fact)
    made, lies = measuring.made(played.seat, bid), measuring.lies
    dangers = [_measured(fact, lies.where(fact), made) for fact in picked]
    kept, covered = [], np.zeros(len(made), bool)
    for danger in sorted(filter(_is_borne_out, dangers), key=lambda danger: -danger.failures):
        holds = lies.where(danger.fact)
        if (holds & ~covered).any():  # or else it is only a case of a greater danger
            kept.append(danger)
        covered |= holds
    return kept


def _measured(fact: Fact, holds: Array, made: Array) -> Danger:
    return Danger(fact, *map(stats.rate_of, (holds, made[holds], made[~holds])))


def _is_borne_out(danger: Danger) -> bool:
    _, _, makes_if, makes_unless = danger
    return makes_if.high < makes_unless.low and makes_if.value + _LEAST_DROP < makes_unless.value
