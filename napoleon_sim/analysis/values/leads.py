"""The opening lead: which leads differ, and what each gains over the player's own."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.suits import by_preference
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import best_suits, cards_by_place, classes_of
from napoleon_sim.kernel.jobs.transcripts import (
    Transcripts,
    chips_after_lead,
    opening_places,
    transcribe,
)
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import (
    CLUBS,
    HAND_SIZE,
    JOKER,
    Cards,
    count,
    either,
    highest,
    joker_naming,
    lowest,
    run_of,
    suit_of,
)
from napoleon_sim.rules.contracts import Contract

_FEWEST_A_CLASS = 40
"""With fewer deals for each class of hand, no other lead is tried."""
_CONVINCING = 1.5
"""The standard errors by which another lead must beat the player's own."""


def opening_leads(cards: Cards, hand: Cards, contract: Contract) -> list[Cards]:
    """List each way to open with one of `cards`, by preference. A joker may name any suit held."""
    if contract.leads_lowest:
        suited = by_preference(either(cards & JOKER - 1, hand & ~JOKER))
        return list(dict.fromkeys(lowest(hand & suit_of(card)) for card in suited))
    if cards > JOKER and count(cards) == 1:
        return [cards if contract.trumps else JOKER]
    named = (
        dict.fromkeys(map(joker_naming, by_preference(hand & ~JOKER)))
        if contract.trumps
        else [JOKER]
    )
    return [*(named if cards & JOKER else ()), *by_preference(cards & ~JOKER)]


def low_leads(hands: Array, cards: Array) -> Array:
    """Give the lowest card that each hand has in its card's suit, or for a joker in its best one.

    `hands` has shape (hands,), and the result has the shape of `cards`, which ends in that.
    """
    suited = hands & ~JOKER & CLUBS << (np.bitwise_count(cards - 1).astype(np.int64) & 3)
    suited = np.where(cards >= JOKER, best_suits(hands), suited)
    return np.asarray(suited & -suited)


def top_of_run(lead: Cards, hand: Cards) -> Cards:
    """Give the highest card of the hand in sequence with `lead`, as such leads are one choice."""
    return highest(run_of(lead, hand, suit_of(lead))) if 0 < lead < JOKER else lead


def distinct_leads(cards: Cards, hand: Cards, contract: Contract) -> dict[Cards, list[Cards]]:
    """Map each real choice of opening lead among `cards` to the leads that it stands for."""
    runs: dict[Cards, list[Cards]] = {}
    for lead in opening_leads(cards, hand, contract):
        runs.setdefault(lead if contract.leads_lowest else top_of_run(lead, hand), []).append(lead)
    return runs


class DeclaredDeals(NamedTuple):
    """Played deals, all of which had a declarer. Each array here has shape (deals,)."""

    table: Table
    played: Transcripts

    @property
    def hands(self) -> Array:
        """Each declarer's cards, after any draw."""
        return self._declarers(self.played.hands_played)

    @property
    def contracts(self) -> Array:
        return self._declarers(self.played.calls)

    def terms(self, term: Callable[[Contract], int]) -> Array:
        """Give one fact of each deal's contract."""
        return np.array([term(bid) for bid in self.table.rules.ladder]).take(self.contracts - 1)

    def as_allowed(self, leads: Array) -> Array:
        """Change each lead to the lowest card of its suit, where the contract demands that."""
        return np.where(
            self.terms(lambda bid: bid.leads_lowest), low_leads(self.hands, leads), leads
        )

    def gains_by_leading(self, leads: Array) -> Array:
        """Give the chips that each declarer gains by opening with its card of `leads`."""
        return self._declarers(chips_after_lead(self.table, self.played, leads) - self.played.chips)

    def _declarers(self, by_seat: Array) -> Array:
        """Pick each declarer's entry from an array of shape (deals, seats)."""
        return np.asarray(by_seat[np.arange(len(by_seat)), self.played.calls.argmax(axis=1)])


def declared_deals(table: Table, first: int, count: int) -> DeclaredDeals:
    """Play `count` deals from the number `first`, and keep those that weren't passed out."""
    played = transcribe(table, first, count)
    is_declared = played.calls.any(axis=1)
    played = Transcripts(*(column[is_declared] for column in played))
    if table.rules.peep:  # a deal that is replayed has no peeps, so neither may its baseline
        played = played._replace(chips=chips_after_lead(table, played, played.plays[:, 0]))
    return DeclaredDeals(table, played)


def leads_by_class(setup: Setup, best: Entrant, deals: int) -> Array:
    """Choose a lead for every bid and class of hand; shape (bids, classes).

    A lead is its place in the class's example, from the lowest card. It is the player's own,
    unless another does better on the deals that such hands declare.
    """
    table, hands = setup.table([best]), classes_of(setup.rules.pack).hands
    bids = range(1, len(setup.rules.calls))
    usual = np.array([opening_places(table, hands, call) for call in bids])
    if deals < _FEWEST_A_CLASS * len(hands):
        return usual
    sums, squares = np.zeros((2, HAND_SIZE, usual.size))
    numbers = range(Block.CHOOSING_LEADS, Block.CHOOSING_LEADS + deals)
    tried = setup.runner.batches(partial(_gains, table), numbers, "Trying leads", largest=1 << 16)
    for _, (cells, gains) in tried:
        for place, own in enumerate(gains):
            sums[place] += np.bincount(cells, own, usual.size)
            squares[place] += np.bincount(cells, own**2, usual.size)
    proved = (sums * (sums > _CONVINCING * np.sqrt(squares))).reshape(HAND_SIZE, *usual.shape)
    return np.where(proved.any(axis=0), proved.argmax(axis=0), usual).astype(usual.dtype)


def _gains(table: Table, first: int, count: int) -> tuple[Array, Array]:
    """Give each declarer's bid and class as one number, and each lead's gain as (places, deals)."""
    classes, deals = classes_of(table.rules.pack), declared_deals(table, first, count)
    cells = (deals.contracts - 1) * len(classes.hands) + classes.of_hands(deals.hands)
    cards = cards_by_place(deals.hands)
    leads = deals.as_allowed(cards)
    return cells, np.array([deals.gains_by_leading(own) for own in leads]) * (leads == cards)
