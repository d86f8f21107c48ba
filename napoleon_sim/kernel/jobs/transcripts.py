"""Jobs that give or take deals in full."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine import Deals, Script, kept_fields
from napoleon_sim.kernel.engine.card_bytes import bytes_of, masks_of, plays_of
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, JOKER
from napoleon_sim.rules.contracts import PASS, Call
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


def transcribe(table: Table, first: int, count: int) -> Transcripts:
    return transcripts_of(table, Deals.numbered(first, count), Script())


def transcripts_of(table: Table, deals: Deals, script: Script) -> Transcripts:
    seats, cards = table.players, HAND_SIZE * table.players
    rows = {"dealt": cards, "calls": seats, "plays": cards, "tricks": seats, "chips": seats}
    [dealt], [calls], [plays], [tricks], [chips], [[is_forced]] = kept_fields(
        table, deals, [script], **rows, is_forced=1
    )
    hands = masks_of(dealt).reshape(seats, HAND_SIZE, len(deals.numbers)).sum(axis=1)
    columns = (hands, calls, plays_of(plays), tricks, chips)
    return Transcripts._make(
        [*(each.T.astype(np.int64, order="C") for each in columns), is_forced != 0]
    )


def chips_after_lead(table: Table, played: Transcripts, leads: Array) -> Array:
    """Give the chips, with shape (deals, seats), if each deal opens with its card of `leads`."""
    deals = Deals.holding(played.hands.T)._replace(
        calls=played.calls.T, plays=bytes_of(leads[None])
    )
    [[chips]] = kept_fields(table, deals, [Script()], chips=table.players)
    return np.asarray(chips.T)


def next_move(table: Table, deal: Deal) -> Move:
    """Give the move that the seat to move chooses. What it can't see needn't be known."""
    deals = Deals.holding(np.array([[hand or 0] for hand in deal.hands]))
    if deal.phase is Phase.BIDDING:
        script = Script(deal.spoken, steps=0)
        [calls], [[[is_forced]]] = kept_fields(
            table, deals, [script], calls=deal.dealt_in, is_forced=1
        )
        return PASS if is_forced else int(calls[deal.to_move, 0])
    steps = len(deal.plays) + 1
    [[plays]] = kept_fields(
        table, deals, [Script(deal.calls, deal.plays, steps=steps)], plays=steps
    )
    return int(plays_of(plays)[-1, 0])


def own_leads(table: Table, calls: Sequence[Call], seat: int, hands: Array) -> Array:
    """Give the opening lead that `seat` chooses from each hand, when nobody bids after `calls`.

    Both arrays have shape (hands,).
    """
    script = Script([*calls, *[PASS] * (table.players - len(calls))], steps=1)
    [[plays]] = kept_fields(table, Deals.of_one_seat(table, seat, hands), [script], plays=1)
    return np.asarray(plays_of(plays)[0], np.int64)


def opening_places(table: Table, hands: Array, call: Call) -> Array:
    """Give the place of seat 1's opening lead in each of these hands, from its lowest card.

    Both arrays have shape (hands,).
    """
    leads = np.minimum(own_leads(table, [call], 0, hands), JOKER)
    return np.asarray(np.bitwise_count(hands & leads - 1))
