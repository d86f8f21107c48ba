"""The first of an answer's deals, played again with every card kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.reasons.facts import Lies
from napoleon_sim.analysis.values.judges import Judge
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.transcripts import Transcripts
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, TRICK_COUNTS, Cards
from napoleon_sim.rules.contracts import Contract

FEWEST_COUNTED = 30
"""A rate that would rest on fewer deals is left out."""
_USUAL_DEALS = 6144
"""So many are replayed even for a quick answer, unless deals are scarce."""
_MOST_DEALS = 1 << 15
_MOST_PICKING = 2048
"""Facts are picked on the first third of the deals, but on no more than these."""
_BATCH_COST = 1 << 17
"""In playouts at `greedy`'s cost, the least work in a batch."""


@dataclass(frozen=True)
class Replay:
    """One option's deals, as the advised seat would tell them. Each array has shape (deals,)."""

    seat: int
    deals: Transcripts

    def __len__(self) -> int:
        return len(self.deals.hands)

    def only(self, which: Array | slice) -> "Replay":
        return Replay(self.seat, Transcripts(*(column[which] for column in self.deals)))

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
        return Lies(self.deals.hands_played.T, ~self.declares)

    def made(self, bidder: int, bid: Contract) -> Array:
        is_made = np.array([bid.is_made(tricks) for tricks in range(TRICK_COUNTS)])
        return is_made.take(self.deals.tricks[:, bidder])

    def winning_cards(self) -> Array:
        """Give the seat's cards that took tricks, as a mask for each deal."""
        hands, plays = self.deals.hands_played, np.minimum(self.deals.plays, JOKER)
        own, players = hands[:, self.seat], hands.shape[1]
        winners, left = np.zeros_like(own), own.copy()
        for first in range(0, (HAND_SIZE - 1) * players, players):
            card = reduce(np.bitwise_or, plays.T[first : first + players]) & own
            winners |= card * (plays[:, first + players] & own != 0)  # the winner leads next
            left ^= card
        has_last = np.bitwise_count(winners) < self.deals.tricks[:, self.seat]
        return np.asarray(winners | left * has_last)

    def opening_lead(self) -> Cards:
        """Give the opening lead if it is the same in every deal, and otherwise 0."""
        leads = self.deals.plays[:, 0]
        return int(leads[0]) if (leads == leads[0]).all() else 0


def replay(judge: Judge, options: Sequence[Option], wanted: int) -> list[Replay]:
    """Replay the options on the same deals, about `wanted` of them."""
    trial = judge.trial
    deals = min(max(wanted, _USUAL_DEALS), _MOST_DEALS, judge.spare_deals)
    cost = max(entrant.player.cost for entrant in trial.table.entrants)
    batches = judge.setup.runner.batches(
        partial(_transcripts, trial, options),
        range(Block.SCORING, Block.SCORING + deals),
        "Finding reasons",
        smallest=1 if trial.table.is_slow else min(max(_BATCH_COST // cost, 1), _USUAL_DEALS),
        largest=2 * _USUAL_DEALS,
    )
    by_option = zip(*(batch for _, batch in batches), strict=True)
    return [
        Replay(trial.seat, Transcripts(*map(np.concatenate, zip(*parts, strict=True))))
        for parts in by_option
    ]


def _transcripts(
    trial: Trial, options: Sequence[Option], first: int, count: int
) -> list[Transcripts]:
    hands, _ = trial.sampler.draw(trial.table.seed, first, count)
    return [trial.transcribed(option, hands, first) for option in options]
