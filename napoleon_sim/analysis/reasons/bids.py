"""Where a bid's tricks come from, and which lie of the cards beats it.

Cards *usually* take so many tricks if they take at least that many in half of the deals, with equal
cards counted together. Before a draw, only those kept in four deals of five are named.

The *danger* is the fact about the hidden cards that goes most closely with failure. It must stand
out by four standard errors, since it is the best of some hundreds, and lower the chance of making
the bid by 3 points. One that holds in 87% of deals is never given. There are up to three, each
picked on the deals that the earlier ones leave.
"""

from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.reasons.facts import (
    COMMONPLACE,
    OVERCALLED,
    Fact,
    Picker,
    Who,
    vocabulary,
)
from napoleon_sim.analysis.reasons.replays import FEWEST_COUNTED, Replay
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.suits import SuitNames
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.rules.cards import (
    HAND_SIZE,
    JOKER,
    Cards,
    above,
    count,
    each,
    highest,
    lowest,
    masters,
    run_of,
    suit_of,
    sure_trump_tricks,
    union,
)
from napoleon_sim.rules.contracts import Contract

_MOST_DANGERS = 3
_TELLING = 0.04
"""The share of the variance in making the bid that a danger must explain."""
_WORTH_A_WORD = 0.1
"""A further danger is sought while this share of the failures is still unexplained."""
_LEAST_DROP = 0.03
"""A danger must lower the chance of making the bid by this much."""
_RAREST = 0.02
"""A rarer lie of the cards isn't worth a word."""
_MOSTLY_KEPT = 0.8
"""Before a draw, a card is spoken of only if it is kept in this share of deals."""
_AT_RISK = 0.25
"""At Misère, a card is named if it is the first to win in this share of the failures."""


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
    trumps: Cards
    """The seat's cards of the suit that is most often trumps."""
    higher_trumps: int
    """How many unseen trumps beat the best of those."""
    sure_cards: Cards
    """The trumps that nothing can beat."""
    sure_tricks: int
    """How many tricks the trumps must take. K Q J are sure of two, though no one of them is."""
    tricks: int
    """How many of the tricks bid its known cards usually take. At Misère, 1 if it usually fails."""
    counted: Cards
    """The cards that take those tricks, or at Misère those most at risk."""
    spare: Cards
    """The other known cards, but none that a draw is likely to replace."""
    is_whole: bool
    """Whether those are all five of the cards that will be played."""
    has_side_ace: bool
    is_before_draw: bool
    winners: dict[Cards, Estimate]
    """How often each card takes a trick."""
    dangers: list[Danger]


def opponents_of(trial: Trial) -> tuple[int, ...]:
    return tuple(seat for seat in range(trial.table.dealt_in) if seat != trial.seat)


def outlook_of(
    trial: Trial, option: Option, played: Replay, bid: Contract, suits: SuitNames
) -> Outlook | None:
    """Explain `bid` from its replayed deals, unless it is settled in too few of them."""
    rules, hand, unseen = trial.table.rules, trial.hand_after(option), trial.sampler.unseen
    if not rules.every_bidder and not played.declares.all():
        played = played.only(played.declares)
    if len(played) < FEWEST_COUNTED:
        return None
    # A bid that is settled even when overcalled may be played in another seat's trumps.
    is_overcalled = not played.declares.all()
    is_before_draw = bid.draw > 0 and not option.discards
    lead = 0 if is_overcalled or is_before_draw else played.opening_lead()
    trumps = 0 if is_before_draw else rules.trumps_after(lead, bid)
    picking, measuring = played.halves()
    known = hand
    if is_before_draw:
        seen = union(clue.held for clue in trial.sampler.clues[trial.table.dealt_in :])
        kept = {card: np.mean(picking.hand & card != 0) for card in each(hand | seen)}
        known = union(card for card, share in kept.items() if share >= _MOSTLY_KEPT)
    sure_cards = known & trumps & -max(highest(unseen & trumps), 1)
    winners = {}
    for card in each(hand):  # of equal cards, the highest is credited with their first trick
        run = _equals(card, hand)
        wins = measuring.tricks_by(run) >= count(run & -card)
        winners[suits.outside(card)] = stats.share(
            int(wins.sum()), len(wins), bool(card & sure_cards)
        )
    dangers = []
    if not picking.made(played.seat, bid).all():
        facts = _facts_against(trial, bid, known & ~JOKER, trumps, is_before_draw)
        dangers = _dangers(
            [OVERCALLED, *facts] if is_overcalled else facts, picking, measuring, bid
        )
    if count(hand) == HAND_SIZE and bid.target and not is_before_draw:
        dangers = [_with_proofs(each, bid, hand & trumps, unseen & trumps) for each in dangers]
    named, times = np.unique(picking.trumps, return_counts=True)
    usual_trumps = int(named[times.argmax()])
    own = known & usual_trumps
    tricks, counted = _sources(measuring, bid, known, own)
    return Outlook(
        bid=bid,
        lead=suits.outside(lead),
        trumps=suits.outside(own),
        higher_trumps=count(unseen & usual_trumps & -highest(own)),
        sure_cards=suits.outside(sure_cards),
        sure_tricks=sure_trump_tricks(known & trumps, unseen & trumps),
        tricks=tricks,
        counted=suits.outside(counted),
        spare=suits.outside(known & ~counted),
        is_whole=count(known) == HAND_SIZE and not is_before_draw,
        has_side_ace=bool(masters(known ^ own, unseen)),
        is_before_draw=is_before_draw,
        winners=winners,
        dangers=[danger._replace(fact=danger.fact.outside(suits)) for danger in dangers],
    )


def _equals(card: Cards, hand: Cards) -> Cards:
    return run_of(card, hand, suit_of(card)) if card < JOKER else card


def _sources(played: Replay, bid: Contract, known: Cards, trumps: Cards) -> tuple[int, Cards]:
    """Give an outlook's `tricks` and `counted`. Cards in sequence are counted together."""

    def usual(cards: Cards) -> int:
        by_tricks = np.bincount(played.tricks_by(cards)).cumsum()
        return min(int(np.searchsorted(by_tricks, len(played) / 2)), bid.target)

    runs = dict.fromkeys(_equals(card, known) for card in each(known))
    if bid.is_misere:
        fatal = played.first_won[played.won != 0]
        risks = {run: np.count_nonzero(fatal & run) for run in runs}
        least = max(min(_AT_RISK * len(fatal), max(risks.values(), default=0)), 1)
        return int(2 * len(fatal) > len(played)), union(run for run in runs if risks[run] >= least)
    tricks, counted = usual(known), trumps
    for run in sorted(runs, key=lambda run: -played.tricks_by(run).mean()):
        if usual(counted) < tricks:
            counted |= run | known & above(lowest(run))
    return tricks, counted


def _facts_against(
    trial: Trial, bid: Contract, marks: Cards, trumps: Cards, is_before_draw: bool
) -> list[Fact]:
    """List what might beat a bid: the opponents' cards, a poor draw, or the card kept for last."""
    people = {Who.OPPONENT: opponents_of(trial)}
    if is_before_draw:
        people[Who.DRAW] = (trial.table.dealt_in,)
    every = vocabulary(people, trial.sampler.unseen, marks, [trumps], bid.is_misere)
    if marks:  # a suit that the hand lacks is no plain danger to it
        every = [own for own in every if own.suit_parts[0].suit & (marks | JOKER)]
    facts = [fact for fact in every if fact.who is Who.OPPONENT]
    for fact in every:
        if not (fact.is_plain and fact.among and fact.among.suit & marks and bid.target):
            continue
        if fact.who is Who.DRAW:
            facts.append(fact._replace(is_denied=True))
        elif bid.target == HAND_SIZE and trumps and not fact.among.is_trumps:
            facts.append(fact._replace(is_kept=True))
    return facts


def _with_proofs(danger: Danger, bid: Contract, own: Cards, unseen: Cards) -> Danger:
    """Make exact what the `own` and the `unseen` trumps prove, with the danger and without it."""
    fact = danger.fact
    if fact.is_denied or not fact.among or fact.among.cards & ~unseen:
        return danger
    among = fact.among.cards
    weakest = lowest(fact.including.cards & among if fact.including else among)
    for _ in range(fact.length - 1):
        weakest |= lowest(among & ~weakest)
    if HAND_SIZE - sure_trump_tricks(weakest, own) < bid.target:
        danger = danger._replace(makes_if=Estimate.exact(0.0))
    if fact.is_plain and sure_trump_tricks(own, unseen & ~among) >= bid.target:
        danger = danger._replace(makes_unless=Estimate.exact(1.0))
    return danger


def _dangers(facts: list[Fact], picking: Replay, measuring: Replay, bid: Contract) -> list[Danger]:
    """Find the lies that beat the bid. Each is picked on the deals that the earlier ones leave."""
    fails, lies = ~picking.made(picking.seat, bid), picking.lies
    picker, left = Picker(facts, lies), np.ones(len(fails), bool)
    picked: list[Fact] = []
    while len(picked) < _MOST_DANGERS and fails[left].sum() > _WORTH_A_WORD * fails.sum():
        if not (fact := picker.most_telling(fails, left, _TELLING)):
            break
        picked.append(fact)
        left &= ~lies.where(fact)
    made, lies = measuring.made(measuring.seat, bid), measuring.lies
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
    _, chance, makes_if, makes_unless = danger
    is_clear = makes_if.high < makes_unless.low and chance.value < COMMONPLACE
    is_met = chance.value >= _RAREST
    return is_clear and is_met and makes_if.value + _LEAST_DROP < makes_unless.value
