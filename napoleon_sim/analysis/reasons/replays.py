"""The first of an answer's deals, played again with every card kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.reasons.facts import Lies
from napoleon_sim.analysis.values.judges import Judge
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.transcripts import Transcripts
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.rules.cards import CLUBS, HAND_SIZE, JOKER, TRICK_COUNTS, Cards
from napoleon_sim.rules.contracts import Contract, Rules

FEWEST_COUNTED = 30
"""A rate that would rest on fewer deals is left out."""
USUAL_REPLAYS = 6144
"""So many are replayed even for a quick answer, unless deals are scarce."""
_MOST_DEALS = 4 * USUAL_REPLAYS
_MOST_PICKING = 2048
"""Facts are picked on the first third of the deals, but on no more than these."""
_BATCH_COST = 1 << 17
"""In playouts at `greedy`'s cost, the least work in a batch."""


@dataclass(frozen=True)
class Replay:
    """One option's deals, as the advised seat would tell them.

    Each array has shape (deals,), unless it says otherwise.
    """

    rules: Rules
    seat: int
    deals: Transcripts

    def __len__(self) -> int:
        return len(self.deals.hands)

    def only(self, which: Array | slice) -> "Replay":
        return Replay(self.rules, self.seat, Transcripts(*(column[which] for column in self.deals)))

    def halves(self) -> tuple["Replay", "Replay"]:
        """Part the deals that pick a fact from those that measure it."""
        picking = min(len(self) // 3, _MOST_PICKING)
        return self.only(slice(picking)), self.only(slice(picking, None))

    @property
    def declares(self) -> Array:
        calls = self.deals.calls
        return np.asarray((calls.argmax(axis=1) == self.seat) & (calls[:, self.seat] > 0))

    @property
    def lies(self) -> Lies:
        """The hands as they were played, and then a row for the cards that the seat drew."""
        drawn = (self.hand | self.deals.discards) & ~self.deals.hands[:, self.seat]
        last_trick = self.deals.plays[:, -self.deals.hands.shape[1] :].sum(axis=1)
        return Lies(np.vstack([self.deals.hands_played.T, drawn]), last_trick, ~self.declares)

    @property
    def chips(self) -> Array:
        return self.deals.chips[:, self.seat]

    @cached_property
    def hand(self) -> Array:
        """The seat's five cards, after any draw."""
        return self.deals.hands_played[:, self.seat]

    def made(self, bidder: int, bid: Contract) -> Array:
        is_made = np.array([bid.is_made(tricks) for tricks in range(TRICK_COUNTS)])
        return is_made.take(self.deals.tricks[:, bidder])

    @cached_property
    def trumps(self) -> Array:
        has_trumps = np.array([False, *(bid.trumps for bid in self.rules.ladder)])
        named = _suits_of(self.deals.plays[:, 0]) * has_trumps.take(self.deals.calls.max(axis=1))
        return np.asarray(named | JOKER)

    @cached_property
    def tricks(self) -> Array:
        """The cards in the order of play; shape (tricks, turns, deals)."""
        plays = np.minimum(self.deals.plays.T, JOKER)
        return np.asarray(plays.reshape(HAND_SIZE, self.deals.hands.shape[1], len(self)))

    @cached_property
    def takers(self) -> Array:
        """The card that takes each trick; shape (tricks, deals)."""
        takers = np.empty((HAND_SIZE, len(self)), np.int64)
        for taker, cards in zip(takers, self.tricks, strict=True):  # a trick at a time is quicker
            trump = (cards & self.trumps).max(axis=0)
            taker[:] = np.where(trump, trump, (cards & _suits_of(cards[0])).max(axis=0))
        return takers

    @cached_property
    def won(self) -> Array:
        """The seat's cards that take tricks."""
        return np.asarray(self.takers.sum(axis=0) & self.hand)

    @property
    def first_won(self) -> Array:
        """The card with which the seat takes its first trick, or 0."""
        own = self.takers & self.hand
        return np.asarray(own[(own != 0).argmax(axis=0), np.arange(len(self))])

    @cached_property
    def is_ruffed(self) -> Array:
        """Whether a trump takes a trick to which a side suit was led; shape (tricks, deals)."""
        return np.asarray((self.takers & self.trumps != 0) & (self.tricks[:, 0] & self.trumps == 0))

    def tricks_by(self, cards: Cards) -> Array:
        """Count the tricks that these cards of the seat's take."""
        return np.asarray(np.bitwise_count(self.won & cards))

    def opening_lead(self) -> Cards:
        """Give the opening lead if it is the same in every deal, and otherwise 0."""
        leads = self.deals.plays[:, 0]
        return int(leads[0]) if (leads == leads[0]).all() else 0


def _suits_of(cards: Array) -> Array:
    return np.asarray(CLUBS << (np.bitwise_count(cards - 1) & 3).astype(np.int64))


def replay(judge: Judge, options: Sequence[Option], wanted: int) -> list[Replay]:
    """Replay the options on the same deals, about `wanted` of them."""
    trial = judge.trial
    deals = min(wanted, _MOST_DEALS, judge.spare_deals)
    cost = max(entrant.player.cost for entrant in trial.table.entrants)
    batches = judge.setup.runner.batches(
        partial(_transcripts, trial, options),
        range(Block.SCORING, Block.SCORING + deals),
        "Finding reasons",
        smallest=1 if trial.table.is_slow else min(max(_BATCH_COST // cost, 1), USUAL_REPLAYS),
        largest=2 * USUAL_REPLAYS,
    )
    by_option = zip(*(batch for _, batch in batches), strict=True)
    whole = (Transcripts(*map(np.concatenate, zip(*parts, strict=True))) for parts in by_option)
    return [Replay(trial.table.rules, trial.seat, own) for own in whole]


def _transcripts(
    trial: Trial, options: Sequence[Option], first: int, count: int
) -> list[Transcripts]:
    hands, _ = trial.sampler.draw(trial.table.seed, first, count)
    return [trial.transcribed(option, hands, first) for option in options]
