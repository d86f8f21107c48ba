"""Jobs that give or take deals in full."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import LOOK
from napoleon_sim.kernel.classes import single_cards
from napoleon_sim.kernel.engine import AS_DRAWN, ASK, Deals, Script, kept_fields
from napoleon_sim.kernel.engine.card_bytes import bytes_of, masks_of, plays_of
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, each
from napoleon_sim.rules.contracts import PASS, PEEP, Call
from napoleon_sim.rules.deal import Deal, Move, Phase


class Transcripts(NamedTuple):
    """Whole deals, with cards as masks. Each array has shape (deals, seats) unless it says so."""

    hands: Array
    calls: Array
    plays: Array
    """With shape (deals, steps). A deal that is thrown in has only zeros."""
    tricks: Array
    chips: Array
    is_forced: Array
    """Whether the contract is a bid that the rules forced on a seat, with shape (deals,)."""
    stock: Array
    """The cards that a declarer may draw, from the top, with shape (deals, cards)."""
    discards: Array
    """With shape (deals,)."""
    peeps: Array
    """A bit for each seat that paid to look, with shape (deals,)."""

    @property
    def hands_played(self) -> Array:
        """The hands, with each declarer's as it was after any draw."""
        if not self.stock.size:
            return self.hands
        has_drawn = np.arange(self.stock.shape[1]) < np.bitwise_count(self.discards)[:, None]
        change = (self.stock * has_drawn).sum(axis=1) - self.discards
        hands = self.hands.copy()
        hands[np.arange(len(hands)), self.calls.argmax(axis=1)] += change
        return hands

    def deal(self, table: Table, index: int) -> Deal:
        """Give one of them in plain Python, stepped by the engine's own moves."""
        hands, calls, plays, _, _, is_forced, stock, discards, peeps = (
            column[index].tolist() for column in self
        )
        deal = Deal(table.rules, hands, stock=stock, players=table.players, carry=table.carry)
        for seat, call in enumerate(calls):
            if peeps >> seat & 1:
                deal.apply(PEEP)
            deal.apply(PASS if is_forced else call)
        return deal.after(*filter(None, [discards, *plays]))


def transcribe(table: Table, first: int, count: int) -> Transcripts:
    return transcripts_of(table, Deals.numbered(first, count), Script())


def transcribe_hands(table: Table, hands: Array, first: int) -> Transcripts:
    """Play these hands, and any stock, with shape (rows, deals)."""
    return transcripts_of(table, Deals.holding(hands, first), Script())


def transcripts_of(table: Table, deals: Deals, script: Script) -> Transcripts:
    """The `chips` have a column for every player, and the other arrays for those dealt in."""
    seats, cards = table.dealt_in, HAND_SIZE * table.dealt_in
    rows = {
        "dealt": cards + table.rules.stock_size,
        "calls": seats,
        "plays": cards,
        "tricks": seats,
    }
    [dealt], [calls], [plays], [tricks], [chips], [[is_forced]], [[thrown]], [[peeps]] = (
        kept_fields(
            table, deals, [script], **rows, chips=table.players, is_forced=1, thrown=1, peeps=1
        )
    )
    hands = masks_of(dealt[:cards]).reshape(seats, HAND_SIZE, len(thrown)).sum(axis=1)
    *columns, stock = (
        own.T.astype(np.int64, order="C")
        for own in (hands, calls, plays_of(plays), tricks, chips, masks_of(dealt[cards:]))
    )
    return Transcripts._make([*columns, is_forced != 0, stock, thrown, peeps])


def chips_after_lead(table: Table, played: Transcripts, leads: Array) -> Array:
    """Give the chips, with shape (deals, seats), if each deal opens with its card of `leads`.

    Those are from the `hands_played`. The chips leave out any peeps.
    """
    thrown = single_cards(played.discards, table.rules.stock_size)
    deals = Deals.holding(np.vstack([played.hands_played.T, thrown]))._replace(
        calls=played.calls.T, plays=bytes_of(leads[None])
    )
    [[chips]] = kept_fields(table, deals, [Script(discards=AS_DRAWN)], chips=table.players)
    return np.asarray(chips.T)


def next_move(table: Table, deal: Deal) -> Move:
    """Give the move that the seat to move chooses. What it can't see needn't be known.

    A seat that hasn't peeped is asked first whether it will.
    """
    seat, is_playing = deal.to_move, deal.phase is Phase.PLAYING
    hands, stock = (
        (deal.hands, each(deal.discards))
        if is_playing
        else (deal.dealt, deal.stock[: deal.rules.stock_size])
    )
    deals = Deals.holding(np.array([[own or 0] for own in (*hands, *stock)]))
    if deal.phase is Phase.BIDDING:
        looks = [*[0] * seat, LOOK if seat in deal.peeps else ASK]
        script = Script(deal.spoken, steps=0, peeps=looks)
        [calls], [[[is_forced]]], [[[peeps]]] = kept_fields(
            table, deals, [script], calls=deal.dealt_in, is_forced=1, peeps=1
        )
        if peeps >> seat & 1 and seat not in deal.peeps:
            return PEEP
        return PASS if is_forced else int(calls[seat, 0])
    if not is_playing:
        [[[thrown]]] = kept_fields(table, deals, [Script(deal.calls, steps=0)], thrown=1)
        return int(thrown[0])
    steps = len(deal.plays) + 1
    script = Script(deal.calls, deal.plays, steps=steps, discards=AS_DRAWN)
    [[plays]] = kept_fields(table, deals, [script], plays=steps)
    return int(plays_of(plays)[-1, 0])


def own_leads(table: Table, calls: Sequence[Call], seat: int, hands: Array) -> Array:
    """Give the opening lead that `seat` chooses from each hand, when nobody bids after `calls`.

    Both arrays have shape (hands,).
    """
    script = Script([*calls, *[PASS] * (table.dealt_in - len(calls))], steps=1)
    [[plays]] = kept_fields(table, Deals.of_one_seat(table, seat, hands), [script], plays=1)
    return np.asarray(plays_of(plays)[0], np.int64)


def opening_places(table: Table, hands: Array, call: Call) -> Array:
    """Give the place of seat 1's opening lead in each of these hands, from its lowest card.

    Both arrays have shape (hands,).
    """
    leads = np.minimum(own_leads(table, [call], 0, hands), JOKER)
    return np.asarray(np.bitwise_count(hands & leads - 1))
