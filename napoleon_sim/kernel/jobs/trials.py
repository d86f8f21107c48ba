"""The jobs behind `odds` and `advise`: one seat's options, each tried on the same deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel.bidders import Bidding
from napoleon_sim.kernel.classes import keys_of
from napoleon_sim.kernel.core.auction import auction
from napoleon_sim.kernel.core.jit import kernel
from napoleon_sim.kernel.core.lanes import LANES, TRICK_COUNTS, Array, Lanes, number_lanes, unpack
from napoleon_sim.kernel.core.settle import settle
from napoleon_sim.kernel.core.tricks import choose_cards, finish_play, lay_cards, start_play
from napoleon_sim.kernel.jobs.moments import Sums, moments
from napoleon_sim.kernel.jobs.sampler import Sampler
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import Cards
from napoleon_sim.rules.contracts import Call

_EVERY_SEAT = -1


class Option(NamedTuple):
    """A way for the deal to begin. The table's strategies take it from there."""

    calls: tuple[Call, ...]
    lead: Cards = 0
    """The advised seat's opening lead, should it declare."""
    plays: tuple[Cards, ...] = ()
    """The first cards, whoever plays them. It needs the whole auction."""


class _Script(NamedTuple):
    seat: int
    calls: Array
    cards: Array
    scripted_seats: int


@dataclass(frozen=True)
class Trial:
    """Both jobs give each option's chips as `sums`, and `outcomes` by (declared?, tricks)."""

    table: Table
    sampler: Sampler
    seat: int

    def sampled(self, options: Sequence[Option], offset: int, first: int, count: int) -> Sums:
        """On deals drawn at random, numbered from `offset`. It gives the chips' moments too."""
        hands, _ = self.sampler.draw(self.table.seed, offset + first, count)
        chips, weights = np.zeros((len(options), count), np.int32), np.ones(count, np.int64)
        outcomes = np.zeros((len(options), 2, TRICK_COUNTS), np.int64)
        with self.table.lanes() as lanes:
            for index, option in enumerate(options):
                script, out = self._script(option), (chips[index], outcomes[index])
                _play_out(lanes, self.table.bidding, script, offset + first, hands, weights, *out)
        return moments(chips) | {"outcomes": outcomes}

    def enumerated(self, options: Sequence[Option], first: int, count: int) -> Sums:
        """On each hand of the one opponent, weighted by its chance of making each call."""
        theirs, chances = (
            column[first : first + count] for column in self.sampler.fitting(1 - self.seat)
        )
        hands = np.full((2, count), self.sampler.clues[self.seat].held)
        hands[1 - self.seat] = theirs
        sums = np.zeros(len(options), np.int64)
        outcomes = np.zeros((len(options), 2, TRICK_COUNTS), np.int64)
        auctions = {option.calls for option in options}
        branches = {calls: self._replies(calls, hands, chances) for calls in auctions}
        with self.table.lanes() as lanes:
            for index, option in enumerate(options):
                for calls, deals, weights in branches[option.calls]:
                    script = self._script(option._replace(calls=calls))
                    chips = np.zeros(len(weights), np.int32)
                    out = (chips, outcomes[index])
                    _play_out(lanes, self.table.bidding, script, 0, deals, weights, *out)
                    sums[index] += chips @ weights
        return {"sums": sums, "outcomes": outcomes}

    def _replies(
        self, calls: tuple[Call, ...], hands: Array, chances: Array
    ) -> list[tuple[tuple[Call, ...], Array, Array]]:
        """Each whole auction that can follow, with the deals that lead to it and their weights."""
        if len(calls) == 2:
            return [(calls, hands, chances.astype(np.int64))]
        bidding, bids = self.table.bidding, self.table.entrants[1].bids
        groups = bidding.group_of_key[self.table.roster[1, 0]].take(keys_of(hands[1]))
        mixes = bids.mixes[bids.cells[bidding.next_node[0, calls[0]]]]
        branches = []
        for reply in np.flatnonzero(mixes.any(axis=0)).tolist():
            weights = mixes[:, reply].take(groups)
            fits = np.flatnonzero(weights)
            deals = hands.take(fits, axis=1)
            branches.append(((*calls, reply), deals, weights[fits].astype(np.int64)))
        return branches

    def _script(self, option: Option) -> _Script:
        cards = (option.lead,) if option.lead else option.plays
        seats = 1 << self.seat if option.lead else _EVERY_SEAT
        return _Script(self.seat, np.array(option.calls), np.array(cards, np.int64), seats)


@kernel
def _play_out(
    lanes: Lanes,
    bidding: Bidding,
    script: _Script,
    first: int,
    hands: Array,
    weights: Array,
    chips: Array,
    outcomes: Array,
) -> None:
    count, me = len(weights), script.seat
    for done in range(0, count, LANES):
        number_lanes(lanes, first + done, count - done, 1)
        for seat in range(lanes.players):
            source, target = hands[seat, done:], lanes.hands[seat]
            for lane in range(lanes.active):
                target[lane] = source[lane]
        auction(lanes, bidding, script.calls)
        start_play(lanes)
        for card in script.cards:
            for lane in range(LANES):
                lanes.card[lane] = card
            choose_cards(lanes, script.scripted_seats)
            lay_cards(lanes)
        finish_play(lanes)
        settle(lanes)
        for lane in range(lanes.active):
            declared = 1 if lanes.declarer[lane] == me and lanes.contract[lane] else 0
            outcomes[declared, unpack(lanes.tricks[lane], me)] += weights[done + lane]
            chips[done + lane] = lanes.chips[me, lane]
