"""The jobs behind `odds` and `advise`: one seat's options, each tried on the same deals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.classes import keys_of
from napoleon_sim.kernel.engine import Deals, Lanes, Script, kept_fields, play_deals
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.jobs.moments import Sums, moments
from napoleon_sim.kernel.jobs.renaming import Renaming
from napoleon_sim.kernel.jobs.sampler import Sampler
from napoleon_sim.kernel.jobs.standings import Standing
from napoleon_sim.kernel.jobs.transcripts import Transcripts, transcripts_of
from napoleon_sim.kernel.simd import Buffer, Vector, counting, routine, where
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, TRICK_COUNTS, Cards
from napoleon_sim.rules.contracts import PASS, Call
from napoleon_sim.rules.deal import Deal


class Option(NamedTuple):
    """A way for the deal to begin. The table's strategies take it from there."""

    calls: tuple[Call, ...]
    lead: Cards = 0
    """The advised seat's opening lead, should it declare."""
    plays: tuple[Cards, ...] = ()
    """The first cards, whoever plays them. It needs the whole auction."""


@dataclass(frozen=True)
class Trial:
    """Tries one seat's options.

    Its jobs give each option's chips as `sums`, with shape (options,). They also give `outcomes`,
    with shape (options, 2, tricks), whose middle axis is whether the seat declared.
    """

    table: Table
    sampler: Sampler
    seat: int
    standing: Standing | None = None
    """With one, the chance of winning the match takes the place of chips."""
    pool: int = 0
    """The chips that a made Nap takes. A pool left standing is worth an equal share to each."""

    @property
    def parts_a_chip(self) -> int:
        """Worths are whole numbers, so with a pool to share they count in parts of a chip."""
        return self.table.players if self.pool else 1

    def pool_share(self, call: Call) -> float:
        """Give what the pool adds to a made call's winnings from each opponent."""
        return self.pool * self.table.rules.takes_pool(call) / self.table.players

    def sampled(self, options: Sequence[Option], offset: int, first: int, count: int) -> Sums:
        """Try the options on deals drawn at random, and give the moments of their chips too."""
        hands, _ = self.sampler.draw(self.table.seed, offset + first, count)
        worths, outcomes = self.on(options, hands, offset + first)
        return _weighed(worths, outcomes, np.ones(count, np.int64)) | moments(worths)

    def with_any_pool(self, options: Sequence[Option], offset: int, first: int, count: int) -> Sums:
        """Give the moments of each option's chips with no pool, and then of its claim to one."""
        hands, _ = self.sampler.draw(self.table.seed, offset + first, count)
        chips, takes_pool, _ = self._with_takers(options, hands, offset + first)
        return moments(np.vstack([chips[:, self.seat], self._claims(takes_pool)]))

    def on(self, options: Sequence[Option], hands: Array, first: int = 0) -> tuple[Array, Array]:
        """Play the options on `hands`, shape (seats, deals), and give their worths and outcomes.

        Both have shape (options, deals). An outcome is the seat's tricks, plus six if it declared.
        """
        if self.pool:
            return self._on_with_pool(options, hands, first)
        chips, outcomes = self._played(self._noted, options, hands, first)
        worths = np.array([*map(self.standing.chances, chips)]) if self.standing else chips[:, 0]
        return worths, outcomes

    def transcribed(self, option: Option, hands: Array, first: int = 0) -> Transcripts:
        """Play one option on `hands`, shape (seats, deals), and give those deals in full."""

        def by_column(deals: Deals, scripts: list[Script]) -> list[Array]:
            return [rows.T for rows in transcripts_of(self.table, deals, *scripts)]

        played = Transcripts(*self._played(by_column, [option], hands, first))
        if self._is_for_a_kind:
            back = Renaming.by_strength(hands[self.seat], option.lead).undone
            played = played._replace(hands=hands, plays=back.of(played.plays))
        return Transcripts(*(columns.T for columns in played))

    def enumerated(self, options: Sequence[Option], first: int, count: int) -> Sums:
        """Try the options on every deal that fits. Only a lone opponent may have still to call."""
        hands, chances = (column[..., first : first + count] for column in self.sampler.layouts)
        sums = np.zeros(len(options), np.int64)
        outcomes = np.zeros((len(options), 2, TRICK_COUNTS), np.int64)
        for begun, whole, weights in self._auctions(
            {each.calls for each in options}, hands, chances
        ):
            deal, fits = Deal(self.table.rules, [None] * len(hands), whole), np.flatnonzero(weights)
            declares = deal.contract != PASS and deal.declarer == self.seat
            # Options that differ only in a lead are one and the same where the seat doesn't lead.
            played = {
                at: Option(whole, option.lead * declares, option.plays)
                for at, option in enumerate(options)
                if option.calls == begun
            }
            distinct = list(dict.fromkeys(played.values()))
            found = _weighed(*self.on(distinct, hands.take(fits, axis=1)), weights.take(fits))
            for at, option in played.items():
                sums[at] += found["sums"][distinct.index(option)]
                outcomes[at] += found["outcomes"][distinct.index(option)]
        return {"sums": sums, "outcomes": outcomes}

    @property
    def _is_for_a_kind(self) -> bool:
        """Whether the seat's own hand differs from deal to deal."""
        return self.sampler.clues[self.seat].held.bit_count() < HAND_SIZE

    def _played(
        self,
        play: Callable[[Deals, list[Script]], list[Array]],
        options: Sequence[Option],
        hands: Array,
        first: int,
    ) -> list[Array]:
        """Give what `play` makes of the deals and options: arrays whose last axis is the deals."""
        if not (self._is_for_a_kind and hands.size):
            return play(Deals.holding(hands, first), [*map(self._script, options)])
        lead = max(option.lead for option in options)  # a kind's options have one lead, or none
        renaming = Renaming.by_strength(hands[self.seat], lead)
        hands = renaming.of(hands)
        if not lead:
            return play(Deals.holding(hands, first), [*map(self._script, options)])
        # A script has one lead, so the deals are parted by what the lead is now called.
        leads, parts = renaming.of(lead), []
        for card in np.unique(leads).tolist():
            [own] = np.nonzero(leads == card)
            scripts = [self._script(each._replace(lead=each.lead and card)) for each in options]
            parts.append(play(Deals(first + own, hands.take(own, axis=1)), scripts))
        places = leads.argsort(kind="stable").argsort()
        return [np.concatenate(same, axis=-1).take(places, -1) for same in zip(*parts, strict=True)]

    def _noted(self, deals: Deals, scripts: list[Script]) -> list[Array]:
        """Give the chips that count, shape (scripts, seats, deals), and the outcomes."""
        seats = range(self.table.players) if self.standing else range(self.seat, self.seat + 1)
        chips = np.empty((len(scripts), len(seats), len(deals.numbers)), np.int16)
        outcomes = np.empty((len(scripts), len(deals.numbers)), np.uint8)
        play_deals(self.table, deals, scripts, _note, self.seat, seats.start, chips, outcomes)
        return [chips, outcomes]

    def _on_with_pool(
        self, options: Sequence[Option], hands: Array, first: int
    ) -> tuple[Array, Array]:
        chips, takes_pool, outcomes = self._with_takers(options, hands, first)
        if self.standing:
            return np.array([*map(self.standing.chances, chips + self.pool * takes_pool)]), outcomes
        own = chips[:, self.seat].astype(np.int32)
        return own * self.parts_a_chip + self.pool * self._claims(takes_pool), outcomes

    def _with_takers(
        self, options: Sequence[Option], hands: Array, first: int
    ) -> tuple[Array, Array, Array]:
        """Give the chips and who takes the pool, shape (options, seats, deals), and outcomes."""
        rules, seats = self.table.rules, self.table.players
        keep = partial(kept_fields, self.table, chips=seats, calls=seats, tricks=seats)
        chips, calls, tricks = self._played(keep, options, hands, first)
        declares = (calls == calls.max(axis=1, keepdims=True)) & (calls != PASS)
        is_taken = [
            rules.takes_pool(call) and rules.contract(call).is_made(taken)
            for call in range(len(rules.calls))
            for taken in range(TRICK_COUNTS)
        ]
        takes_pool = np.take(is_taken, calls * TRICK_COUNTS + tricks)
        takes_pool &= declares | rules.every_bidder
        outcomes = tricks[:, self.seat] + declares[:, self.seat] * np.uint8(TRICK_COUNTS)
        return chips, takes_pool, outcomes

    def _claims(self, takes_pool: Array) -> Array:
        """Count the equal shares of the pool that the seat gains; shape (options, deals)."""
        gained = takes_pool[:, self.seat] * np.int32(self.table.players)
        return np.asarray(gained - takes_pool.sum(axis=1, dtype=np.int32))

    def _auctions(
        self, beginnings: set[tuple[Call, ...]], hands: Array, chances: Array
    ) -> Iterator[tuple[tuple[Call, ...], tuple[Call, ...], Array]]:
        """Give each beginning with each whole auction that can follow, and its weight by deal."""
        bids, groups = self.table.seats[1].bids, None
        for calls in beginnings:
            if len(calls) == self.table.players:
                yield calls, calls, chances
                continue
            if groups is None:
                groups = bids.group_of_key.take(keys_of(hands[1])).astype(np.intp)
            node = auction_tree(self.table.rules, self.table.players).nodes[calls]
            for reply, row in enumerate(bids.by_group(node).T.astype(np.uint16)):
                if row.any():
                    yield calls, (*calls, reply), row.take(groups)

    def _script(self, option: Option) -> Script:
        if option.lead:
            return Script(option.calls, [option.lead], leader=self.seat)
        return Script(option.calls, option.plays)


@routine
def _note(lanes: Lanes, seat: Vector, first_seat: Vector, chips: Buffer, outcomes: Buffer) -> None:
    for deals in lanes.vectors():
        declares = (deals.declarer == seat) & (deals.contract != PASS)
        outcomes[lanes.script, deals.span] = where(declares, TRICK_COUNTS) + deals.tricks[seat]
        for row in counting(chips.shape[1]):
            chips[lanes.script, row, deals.span] = deals.chips[first_seat + row]


def _weighed(worths: Array, outcomes: Array, weights: Array) -> Sums:
    sums, counts = (
        np.zeros(len(worths), np.int64),
        np.zeros((len(worths), 2 * TRICK_COUNTS), np.int64),
    )
    _weigh(worths.astype(np.int32), outcomes, weights.astype(np.int64), sums, counts)
    return {"sums": sums, "outcomes": counts.reshape(len(worths), 2, TRICK_COUNTS)}


@kernel
def _weigh(worths: Array, outcomes: Array, weights: Array, sums: Array, counts: Array) -> None:
    for option in range(len(sums)):
        total = 0
        for deal in range(len(weights)):
            total += worths[option, deal] * weights[deal]
            counts[option, outcomes[option, deal]] += weights[deal]
        sums[option] = total
