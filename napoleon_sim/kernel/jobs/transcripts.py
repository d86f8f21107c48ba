"""Jobs that give or take deals in full."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.auction import Auction
from napoleon_sim.kernel.engine.deal import bytes_of, dealt, laid_out, masks_of, plays_of
from napoleon_sim.kernel.engine.lanes import new_rows, padded
from napoleon_sim.kernel.engine.play import play
from napoleon_sim.kernel.engine.settle import settle
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, Cards, each
from napoleon_sim.rules.contracts import Call
from napoleon_sim.rules.game import Game


class Transcripts(NamedTuple):
    """A row for each deal, with cards as masks."""

    hands: Array
    calls: Array
    plays: Array
    tricks: Array
    chips: Array
    is_forced: Array


def transcribe(table: Table, first: int, count: int) -> Transcripts:
    deals = dealt(table, np.arange(first, first + count))
    auction, plays = Auction(table, deals), new_rows(count, HAND_SIZE * table.players)
    for _ in range(table.players):
        auction.ask()
    is_unbid, calls = auction.calls.max(axis=0) == 0, auction.finish()
    tricks = play(table, deals, calls, chosen=plays)
    counts = (calls, plays_of(plays), tricks, settle(table, calls, tricks))
    columns = (rows[:, :count].T.astype(np.int64, order="C") for rows in (deals.hands, *counts))
    return Transcripts._make((*columns, (is_unbid & calls.any(axis=0))[:count]))


def chips_after_lead(table: Table, played: Transcripts, leads: Array) -> Array:
    """By deal and seat, the chips with another opening lead."""
    deals, calls = laid_out(played.hands.T), padded(played.calls.T.astype(np.uint8))
    tricks = play(table, deals, calls, padded(bytes_of(leads[None])), asked_from=1)
    return settle(table, calls, tricks)[:, : deals.count].T


def next_card(table: Table, game: Game) -> Cards:
    """What the seat to play plays. The hands that it can't see needn't be known."""
    unknown = iter(each(game.rules.pack.cards & ~game.played & ~sum(filter(None, game.hands))))
    hands = [
        hand or shown | sum(islice(unknown, HAND_SIZE - shown.bit_count()))
        for hand, shown in zip(game.hands, game.shown, strict=True)
    ]
    step, deals = len(game.plays), laid_out(np.array(hands)[:, None])
    calls, given = (
        padded(np.array(row, np.uint8)[:, None]) for row in (game.calls, bytes_of(game.plays))
    )
    chosen = new_rows(1, step + 1)
    play(table, deals, calls, given, asked_from=step, until=step + 1, chosen=chosen)
    return int(plays_of(chosen)[step, 0])


def opening_places(table: Table, hands: Array, call: Call) -> Array:
    """Where in each hand, counted from its lowest card, is the lead with which seat 1 opens."""
    alone, chosen = laid_out(hands[None]), new_rows(len(hands), 1)
    cards, calls = (
        new_rows(len(hands), table.players, HAND_SIZE),
        new_rows(len(hands), table.players),
    )
    cards[0], calls[0] = alone.cards[0], call
    play(table, replace(alone, cards=cards), calls, only=0, until=1, chosen=chosen)
    return np.asarray(np.bitwise_count(hands & masks_of(chosen[0, : len(hands)]) - 1))
