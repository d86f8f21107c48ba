"""Why one lead or card is better than another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.reasons.bids import opponents_of
from napoleon_sim.analysis.reasons.facts import Fact, Picker, Who, vocabulary
from napoleon_sim.analysis.reasons.replays import FEWEST_COUNTED, Replay
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.suits import SuitNames
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.trials import Trial
from napoleon_sim.rules.cards import JOKER, Cards, bare, each
from napoleon_sim.rules.contracts import Contract
from napoleon_sim.rules.deal import Deal

_TELLING = 0.03
"""The share of the variance in what a card gains that a fact must explain."""
_MOST_OF_THE_GAIN = 2 / 3
"""The share of the gain that must lie in the deals where the fact holds."""
_LEAST_SHIFT = 0.05
"""A chance must move by this much to be pointed to."""
_CLEAR = 2.5
"""In standard errors, how far ahead the better card must be in the deals that measure it."""


class Rates(NamedTuple):
    """One chance, with the better card and with the worse."""

    better: Estimate
    worse: Estimate

    @property
    def gain(self) -> float:
        return self.better.value - self.worse.value


class Decider(NamedTuple):
    """The lie of the cards in which the better card gains."""

    fact: Fact
    chance: Estimate
    success_if: Rates
    success_unless: Rates

    @property
    def is_reversed_otherwise(self) -> bool:
        """Whether the worse card clearly does better in the other deals."""
        return self.success_unless.better.high < self.success_unless.worse.low


class Contrast(NamedTuple):
    """Two cards on the same deals, in the user's own suits."""

    better: Cards
    worse: Cards
    bid: Contract
    """The bid that the choice does most for, or most against."""
    is_own: bool
    """Whether success is to make that bid, and not to beat it."""
    success: Rates
    decider: Decider | None
    swung_card: Cards
    """The seat's card whose chance of a trick the choice moves most in its favour, or 0."""
    swung_wins: Rates | None


def contrast_of(
    trial: Trial, deal: Deal, cards: tuple[Cards, Cards], both: Sequence[Replay], suits: SuitNames
) -> Contrast | None:
    """Explain what the first of two `cards` gains at the position `deal`, if it clearly gains."""
    if len(both[0]) < FEWEST_COUNTED:
        return None
    (picking, measuring) = zip(*(played.halves() for played in both), strict=True)
    bids = {seat: deal.rules.contract(call) for seat, call in deal.settled.items()}

    def successes(pair: Sequence[Replay], bidder: int) -> Array:
        """Say whether the seat's side succeeds with each card; shape (2, deals)."""
        return np.array(
            [own.made(bidder, bids[bidder]) == (bidder == deal.to_move) for own in pair]
        )

    def chips_gained(bidder: int) -> float:
        payers = deal.players - 1 if bidder == deal.to_move else 1
        swing = sum(trial.table.at_stake(deal.settled[bidder])) * payers
        return float(swing * _gains(successes(picking, bidder)).sum())

    bidder = max(bids, key=chips_gained)
    measured = successes(measuring, bidder)
    if not _is_ahead(measured):
        return None
    facts = _facts_at(trial, deal, cards, bids[bidder])
    picker, gains = (
        Picker(facts, picking[0].lies, may_deny=True),
        _gains(successes(picking, bidder)),
    )
    fact = picker.most_telling(gains, np.ones(len(gains), bool), _TELLING)
    decider = fact and _decider(fact.outside(suits), measuring[0].lies.where(fact), measured)
    # Tricks are wanted, but for a Misère of one's own. In defending a Misère they say nothing.
    wanted = 1 if bids[bidder].target else -(bidder == deal.to_move)
    card, wins = _swung(deal.hand, wanted, picking, measuring)
    if wins:
        wins = Rates(
            _if_proved(wins.better, card, cards[0], deal, trial.sampler.unseen),
            _if_proved(wins.worse, card, cards[1], deal, trial.sampler.unseen),
        )
    return Contrast(
        suits.outside(cards[0]),
        suits.outside(cards[1]),
        bids[bidder],
        bidder == deal.to_move,
        _rates(measured),
        decider,
        suits.outside(card),
        wins,
    )


def _facts_at(trial: Trial, deal: Deal, cards: tuple[Cards, Cards], bid: Contract) -> list[Fact]:
    seats = [(deal.to_move + after) % deal.dealt_in for after in range(1, deal.dealt_in)]
    people = opponents_of(trial)
    if deal.to_move != deal.declarer:
        defenders = tuple(seat for seat in seats if seat != deal.declarer)
        people = {Who.DECLARER: (deal.declarer,), Who.OTHER_DEFENDER: defenders}
    to_play = tuple(seats[: deal.dealt_in - 1 - len(deal.plays) % deal.dealt_in])
    if to_play not in people.values() and len(to_play) < len(seats):
        people[Who.STILL_TO_PLAY] = to_play
    after_leads = [deal.rules.trumps_after(lead, deal.bid) for lead in cards]
    trumps = [deal.trumps] if deal.plays else after_leads
    return vocabulary(
        {who: own for who, own in people.items() if own},
        trial.sampler.unseen,
        (deal.hand | bare(deal.winning_card)) & ~JOKER,
        list(dict.fromkeys(trumps)),
        not bid.target,
    )


def _decider(fact: Fact, holds: Array, successes: Array) -> Decider | None:
    inside, outside = successes[:, holds], successes[:, ~holds]
    if min(inside.shape[1], outside.shape[1]) < FEWEST_COUNTED or not _is_ahead(inside):
        return None
    decider = Decider(fact, stats.rate_of(holds), _rates(inside), _rates(outside))
    is_most = _gains(inside).sum() >= _MOST_OF_THE_GAIN * _gains(successes).sum()
    least = max(_LEAST_SHIFT, 2 * decider.success_unless.gain)
    return decider if is_most and decider.success_if.gain >= least else None


def _swung(
    hand: Cards, wanted: int, picking: Sequence[Replay], measuring: Sequence[Replay]
) -> tuple[Cards, Rates | None]:
    """Find the card that the better choice most helps to win, or if `wanted` is -1, to lose."""
    won = np.array([played.winning_cards() for played in picking])
    card = max(each(hand), key=lambda own: wanted * _gains(won & own != 0).sum())
    wins = _rates(np.array([played.winning_cards() & card != 0 for played in measuring]))
    return (card, wins) if wanted * wins.gain >= _LEAST_SHIFT else (0, None)


def _if_proved(wins: Estimate, card: Cards, played: Cards, deal: Deal, unseen: Cards) -> Estimate:
    """Make `card`'s chance of a trick exact, where the cards prove it once `played` is played."""
    if card == bare(played) and deal.table and not card & deal.beating:
        return Estimate.exact(0.0)
    trumps = deal.trumps if deal.plays else deal.rules.trumps_after(played, deal.bid)
    return Estimate.exact(1.0) if card & trumps and card > unseen & trumps else wins


def _gains(pair: Array) -> Array:
    return np.asarray(pair[0].astype(np.int8) - pair[1])


def _is_ahead(pair: Array) -> bool:
    gains = _gains(pair)
    return bool(gains.sum() > _CLEAR * np.sqrt(np.count_nonzero(gains)))


def _rates(pair: Array) -> Rates:
    return Rates(*map(stats.rate_of, pair))
