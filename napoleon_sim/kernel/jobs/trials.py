"""The jobs behind `odds` and `advise`: one seat's options, each tried on the same deals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.classes import keys_of
from napoleon_sim.kernel.engine import AS_DRAWN as AS_DRAWN
from napoleon_sim.kernel.engine import NO_SEAT, Deals, Lanes, Script, kept_fields, play_deals
from napoleon_sim.kernel.engine import Plan as Plan
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.jobs.moments import Sums, moments
from napoleon_sim.kernel.jobs.renaming import Renaming
from napoleon_sim.kernel.jobs.sampler import Sampler
from napoleon_sim.kernel.jobs.standings import Standing
from napoleon_sim.kernel.jobs.transcripts import Transcripts, transcripts_of
from napoleon_sim.kernel.simd import Buffer, Vector, counting, routine, where
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, TRICK_COUNTS, Cards, position, union
from napoleon_sim.rules.contracts import PASS, Call
from napoleon_sim.rules.deal import Deal, Phase

Play = Callable[[Deals, list[Script]], list[Array]]
"""It plays deals by some scripts, and gives arrays whose last axis is the deals."""
_BITS = position(JOKER) + 1


class Option(NamedTuple):
    """A way for the deal to begin. The table's strategies take it from there."""

    calls: tuple[Call, ...]
    lead: Cards = 0
    """The advised seat's opening lead, should it declare."""
    plays: tuple[Cards, ...] = ()
    """The first cards, whoever plays them. It needs the whole auction."""
    discards: Cards = 0
    """The declarer's, or `AS_DRAWN` once the sampler's deals have them in place of the stock."""
    peeps: tuple[int, ...] = ()
    """The seats that have paid to look."""
    replies: tuple[Call, ...] = ()
    """Where the last call is `PEEP`, the call that follows it, by the number of the widow's bit."""
    plan: Plan = Plan()
    """How the advised seat departs from its player after the `plays`."""

    @classmethod
    def so_far(cls, deal: Deal) -> "Option":
        """Give the option that only repeats what has happened."""
        has_discarded = deal.phase is Phase.PLAYING and deal.bid.draw
        discards = AS_DRAWN if has_discarded else 0
        return cls(deal.spoken, 0, tuple(deal.plays), discards, tuple(deal.peeps))

    def then(self, card: Cards) -> "Option":
        return self._replace(plays=(*self.plays, card))

    def replying(self, call: Call) -> "Option":
        """Give the option in which the seat peeps, and then makes this call whatever it sees."""
        return self._replace(calls=(*self.calls[:-1], call), replies=())


@dataclass(frozen=True)
class Trial:
    """Tries one seat's options.

    Its jobs give each option's worth as `sums`, with shape (options,). They also give `outcomes`,
    with shape (options, 2, tricks), whose middle axis is whether the seat declared.
    """

    table: Table
    sampler: Sampler
    seat: int
    standing: Standing | None = None
    """With one, the chance of winning the match takes the place of chips."""

    def hand_after(self, option: Option) -> Cards:
        """Give what is known of the seat's five cards, after any discards of this option."""
        hand = self.sampler.clues[self.seat].held
        if option.discards in (0, AS_DRAWN):
            return hand
        drawn = union(clue.held for clue in self.sampler.clues[self.table.dealt_in :])
        return (hand | drawn) ^ option.discards

    def sum_over_samples(
        self, options: Sequence[Option], offset: int, first: int, count: int
    ) -> Sums:
        """Try the options on deals drawn at random, and give the moments of their chips too."""
        hands, _ = self.sampler.draw(self.table.seed, offset + first, count)
        worths, outcomes = self.worths_with(options, hands, offset + first)
        return _weighed(worths, outcomes, np.ones(count, np.int64)) | moments(worths)

    def with_any_pool(self, options: Sequence[Option], offset: int, first: int, count: int) -> Sums:
        """Give the moments of each option's worth with an empty pool, and then of a chip in it."""
        hands, _ = self.sampler.draw(self.table.seed, offset + first, count)
        worths, claims = self._play_with_replies(self._with_claims, options, hands, offset + first)
        return moments(np.vstack([worths, claims]))

    def worths_with(
        self, options: Sequence[Option], hands: Array, first: int = 0
    ) -> tuple[Array, Array]:
        """Play the options on `hands`, shape (rows, deals), and give their worths and outcomes.

        Both have shape (options, deals). An outcome is the seat's tricks, plus six if it declared.
        """
        noted, outcomes = self._play_with_replies(self._keep_worths, options, hands, first)
        worths = np.array([*map(self.standing.chances, noted)]) if self.standing else noted[:, 0]
        return worths, outcomes

    def by_widow(self, options: Sequence[Option], offset: int, first: int, count: int) -> Sums:
        """Sum the worths by the number of the widow's bit: `sums`, with shape (options, bits)."""
        hands, _ = self.sampler.draw(self.table.seed, offset + first, count)
        widows = self._widows(hands)
        worths, _ = self.worths_with(options, hands, offset + first)
        sums = [np.bincount(widows, own, _BITS) for own in worths]
        counts = np.bincount(widows, minlength=_BITS)
        return {"sums": np.array(sums, np.int64), "counts": counts}

    def transcribed(self, option: Option, hands: Array, first: int = 0) -> Transcripts:
        """Play one option on `hands`, shape (rows, deals), and give those deals in full."""

        def by_column(deals: Deals, scripts: list[Script]) -> list[Array]:
            return [rows.T for rows in transcripts_of(self.table, deals, *scripts)]

        played = Transcripts(*self._play_by_suit_strength(by_column, [option], hands, first))
        if self._is_for_a_kind:
            back = Renaming.by_strength(hands[self.seat], option.lead).undone
            cards = ("hands", "plays", "stock", "discards")
            played = played._replace(**{key: back.of(getattr(played, key)) for key in cards})
        return Transcripts(*(columns.T for columns in played))

    def sum_over_all(self, options: Sequence[Option], first: int, count: int) -> Sums:
        """Try the options on every deal that fits. Only a lone opponent may have still to call."""
        hands, chances = (column[..., first : first + count] for column in self.sampler.layouts)
        sums, unseen = np.zeros(len(options), np.int64), [None] * self.table.dealt_in
        outcomes = np.zeros((len(options), 2, TRICK_COUNTS), np.int64)
        for begun, whole, weights in self._auctions(
            {each.calls for each in options}, hands, chances
        ):
            deal, fits = Deal(self.table.rules, unseen, whole), np.flatnonzero(weights)
            declares = deal.contract != PASS and deal.declarer == self.seat
            # Options that differ only in a lead are one and the same where the seat doesn't lead.
            played = {
                at: option._replace(calls=whole, lead=option.lead if declares else 0)
                for at, option in enumerate(options)
                if option.calls == begun
            }
            distinct = list(dict.fromkeys(played.values()))
            found = _weighed(
                *self.worths_with(distinct, hands.take(fits, axis=1)), weights.take(fits)
            )
            for at, option in played.items():
                sums[at] += found["sums"][distinct.index(option)]
                outcomes[at] += found["outcomes"][distinct.index(option)]
        return {"sums": sums, "outcomes": outcomes}

    @property
    def _is_for_a_kind(self) -> bool:
        """Whether the seat's own hand differs from deal to deal."""
        return self.sampler.clues[self.seat].held.bit_count() < HAND_SIZE

    def _widows(self, hands: Array) -> Array:
        return np.asarray(np.bitwise_count(hands[self.table.dealt_in] - 1))

    def _play_with_replies(
        self, play: Play, options: Sequence[Option], hands: Array, first: int
    ) -> list[Array]:
        """Play the options, where a peep is followed by its reply to each deal's widow."""
        if not any(option.replies for option in options):
            return self._play_by_suit_strength(play, options, hands, first)
        by_widow = [[*map(each.replying, each.replies)] or [each] * _BITS for each in options]
        plain = list(dict.fromkeys(chain(*by_widow)))
        rows = np.array([[*map(plain.index, own)] for own in by_widow])[:, self._widows(hands)]
        return [
            np.take_along_axis(found, np.expand_dims(rows, [*range(1, found.ndim - 1)]), axis=0)
            for found in self._play_by_suit_strength(play, plain, hands, first)
        ]

    def _play_by_suit_strength(
        self,
        play: Play,
        options: Sequence[Option],
        hands: Array,
        first: int,
    ) -> list[Array]:
        """Give what `play` makes of the deals, with a kind's suits renamed by their strength."""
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

    def _keep_worths(self, deals: Deals, scripts: list[Script]) -> list[Array]:
        """Give the worths that count, shape (scripts, seats, deals), and the outcomes."""
        seats = range(self.table.players) if self.standing else range(self.seat, self.seat + 1)
        noted = np.empty((len(scripts), len(seats), len(deals.numbers)), self.table.worth_type)
        outcomes = np.empty((len(scripts), len(deals.numbers)), np.uint8)
        play_deals(self.table, deals, scripts, _note, self.seat, seats.start, noted, outcomes)
        return [noted, outcomes]

    def _with_claims(self, deals: Deals, scripts: list[Script]) -> list[Array]:
        """Give the worths with an empty pool, and what a chip in it adds: (scripts, deals)."""
        table, seat = self.table, self.seat
        fields = {"chips": seat + 1, "pool_gain": 1, "pool_taker": 1, "forfeits": 1}
        chips, *others = kept_fields(table, deals, scripts, **fields)
        gains, takers, forfeits = (own[:, 0] for own in others)
        forfeits = forfeits * (table.rules.pool.failed_nap == "doubles")
        grown, paid = 1 + np.bitwise_count(forfeits).astype(np.int32), forfeits >> seat & 1
        claims = table.players * (grown * (takers == seat) - paid) + grown * (takers == NO_SEAT) - 1
        worths = chips[:, seat] * table.parts_a_chip + gains
        return [worths - table.played_for.pool * claims, claims]

    def _auctions(
        self, beginnings: set[tuple[Call, ...]], hands: Array, chances: Array
    ) -> Iterator[tuple[tuple[Call, ...], tuple[Call, ...], Array]]:
        """Give each beginning with each whole auction that can follow, and its weight by deal."""
        bids, groups = self.table.seats[1].bids, None
        for calls in beginnings:
            if len(calls) == self.table.dealt_in:
                yield calls, calls, chances
                continue
            if groups is None:
                groups = bids.group_of_key.take(keys_of(hands[1])).astype(np.intp)
            node = auction_tree(self.table.rules, self.table.players).nodes[calls]
            for reply, row in enumerate(bids.by_group(node).T.astype(np.uint16)):
                if row.any():
                    yield calls, (*calls, reply), row.take(groups)

    def _script(self, option: Option) -> Script:
        peeps = [seat in option.peeps for seat in range(len(option.calls))]
        script = Script(option.calls, option.plays, peeps=peeps, discards=option.discards)
        script = script._replace(plan=option.plan)
        return script._replace(cards=[option.lead], leader=self.seat) if option.lead else script


@routine
def _note(lanes: Lanes, seat: Vector, first_seat: Vector, chips: Buffer, outcomes: Buffer) -> None:
    for deals in lanes.vectors():
        declares = (deals.declarer == seat) & (deals.contract != PASS)
        outcomes[lanes.script, deals.span] = where(declares, TRICK_COUNTS) + deals.tricks[seat]
        for row in counting(chips.shape[1]):
            chips[lanes.script, row, deals.span] = deals.worth(first_seat + row)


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
