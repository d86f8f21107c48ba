"""The jobs behind `odds` and `advise`: one seat's options, each tried on the same deals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.engine.auction import Auction
from napoleon_sim.kernel.engine.deal import Deals, bytes_of, laid_out, plays_of
from napoleon_sim.kernel.engine.lanes import new_rows
from napoleon_sim.kernel.engine.play import play
from napoleon_sim.kernel.engine.settle import settle
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.jobs.moments import Sums, moments
from napoleon_sim.kernel.jobs.sampler import Sampler
from napoleon_sim.kernel.jobs.standings import Standing
from napoleon_sim.kernel.jobs.transcripts import Transcripts
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import TRICK_COUNTS, Cards
from napoleon_sim.rules.contracts import PASS, Call


class Option(NamedTuple):
    """A way for the deal to begin. The table's strategies take it from there."""

    calls: tuple[Call, ...]
    lead: Cards = 0
    """The advised seat's opening lead, should it declare."""
    plays: tuple[Cards, ...] = ()
    """The first cards, whoever plays them. It needs the whole auction."""


@dataclass(frozen=True)
class Trial:
    """Both jobs give each option's chips as `sums`, and `outcomes` by (declared?, tricks)."""

    table: Table
    sampler: Sampler
    seat: int
    standing: Standing | None = None
    """With one, the chance of winning the match takes the place of chips."""

    def sampled(self, options: Sequence[Option], offset: int, first: int, count: int) -> Sums:
        """On deals drawn at random, numbered from `offset`. It gives the chips' moments too."""
        hands, _ = self.sampler.draw(self.table.seed, offset + first, count)
        worths, outcomes = self.on(options, hands, offset + first)
        return moments(worths) | {"outcomes": np.array([_count(each) for each in outcomes])}

    def on(self, options: Sequence[Option], hands: Array, first: int = 0) -> tuple[Array, Array]:
        """By option and deal, what it is worth, and its outcome."""
        deals = laid_out(hands, first)
        auction = Auction(self.table, deals)
        begun = {each.calls for each in options}
        calls = {start: auction.saying(*start).finish() for start in begun}
        played = [self._play(deals, calls[each.calls], each) for each in options]
        return np.array([worth for worth, _ in played]), np.array([seen for _, seen in played])

    def transcribed(self, option: Option, hands: Array, first: int = 0) -> Transcripts:
        """Play one option on `hands`, shape (seats, deals), and return those deals in full."""
        deals = laid_out(hands, first)
        auction = Auction(self.table, deals).saying(*option.calls)
        while auction.seat < self.table.players:
            auction.ask()
        is_unbid, calls = auction.calls.max(axis=0) == 0, auction.finish()
        declares = _declares(calls, self.seat)
        given = bytes_of([option.lead] if option.lead else option.plays)[:, None]
        given = given * (declares if option.lead else np.ones_like(declares))
        plays = new_rows(deals.count, 5 * self.table.players)
        tricks = play(self.table, deals, calls, given, asked_from=len(option.plays), chosen=plays)
        plays[: len(given)] = np.where(given, given, plays[: len(given)])
        counts = (deals.hands, calls, plays_of(plays), tricks, settle(self.table, calls, tricks))
        columns = (rows[:, : deals.count].T.astype(np.int64, order="C") for rows in counts)
        return Transcripts._make((*columns, (is_unbid & calls.any(axis=0))[: deals.count]))

    def enumerated(self, options: Sequence[Option], first: int, count: int) -> Sums:
        """On every deal that fits, by its weight. Only a lone opponent may have still to call."""
        hands, chances = (column[..., first : first + count] for column in self.sampler.layouts)
        sums = np.zeros(len(options), np.int64)
        outcomes = np.zeros((len(options), 2, TRICK_COUNTS), np.int64)
        everyone = laid_out(hands)
        for begun in {option.calls for option in options}:
            for whole, weights in self._replies(begun, everyone, chances):
                fits = np.flatnonzero(weights != 0)
                deals, weights = everyone.some(fits), weights.take(fits).astype(np.int64)
                calls = Auction(self.table, deals).saying(*whole).finish()
                known: dict[Option, tuple[int, Array]] = {}
                for index, option in enumerate(options):
                    if option.calls == begun:
                        alike = (
                            option if _declares(calls, self.seat)[0] else option._replace(lead=0)
                        )
                        if alike not in known:
                            known[alike] = _weighed(*self._play(deals, calls, alike), weights)
                        sums[index] += known[alike][0]
                        outcomes[index] += known[alike][1]
        return {"sums": sums, "outcomes": outcomes}

    def _replies(
        self, calls: tuple[Call, ...], deals: Deals, chances: Array
    ) -> Iterator[tuple[tuple[Call, ...], Array]]:
        """Each whole auction that can follow, with its weight for each hand."""
        if len(calls) == self.table.players:
            yield calls, chances
        else:
            node = auction_tree(self.table.rules, self.table.players).nodes[calls]
            bids = self.table.seats[1].bids
            groups = bids.group_of_key.take(deals.keys[1, : deals.count]).astype(np.intp)
            for reply, row in enumerate(bids.by_group(node).T.astype(np.uint16)):
                if row.any():
                    yield (*calls, reply), row.take(groups)

    def _play(self, deals: Deals, calls: Array, option: Option) -> tuple[Array, Array]:
        """The seat's chips in each deal, and its outcome."""
        declares = _declares(calls, self.seat)
        given = bytes_of([option.lead] if option.lead else option.plays)[:, None]
        given = given * (declares if option.lead else np.ones_like(declares))
        tricks = play(self.table, deals, calls, given, asked_from=len(option.plays))
        outcome = declares * np.uint8(TRICK_COUNTS) + tricks[self.seat]
        chips = settle(self.table, calls, tricks)[:, : deals.count]
        worth = self.standing.chances(chips) if self.standing else chips[self.seat]
        return worth, outcome[: deals.count]


def _declares(calls: Array, seat: int) -> Array:
    return np.asarray((calls[seat] == calls.max(axis=0)) & (calls[seat] != PASS))


def _count(outcomes: Array) -> Array:
    return np.bincount(outcomes, minlength=2 * TRICK_COUNTS).reshape(2, -1)


def _weighed(worth: Array, outcomes: Array, weights: Array) -> tuple[int, Array]:
    counts = np.zeros(2 * TRICK_COUNTS, np.int64)
    return _weigh(worth.astype(np.int32), outcomes, weights, counts), counts.reshape(2, -1)


@kernel
def _weigh(worth: Array, outcomes: Array, weights: Array, counts: Array) -> int:
    total = 0
    for deal in range(len(worth)):
        total += worth[deal] * weights[deal]
        counts[outcomes[deal]] += weights[deal]
    return total
