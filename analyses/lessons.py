"""The job behind training a `Network`: what each of its options would have brought."""

from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.auction import Auction, declarers
from napoleon_sim.kernel.engine.deal import dealt
from napoleon_sim.kernel.engine.lanes import new_rows, padded
from napoleon_sim.kernel.engine.play import play
from napoleon_sim.kernel.engine.settle import settle
from napoleon_sim.kernel.players import Shape
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import BARE_JOKER
from napoleon_sim.rules.cards import HAND_SIZE

_STRAY = 0.02
"""The share of cards that are picked at random, so that odd positions are met too."""


class Lessons(NamedTuple):
    """A row for each decision in which the options' chips differed."""

    situation: Array
    features: Array
    """The shared and held ones, and then those of each place of the hand."""
    options: Array
    """By place, whether it is one."""
    stakes: Array
    """By place, what the seat won, for each opponent that it played against."""


def lessons(table: Table, shape: Shape, first: int, count: int) -> Lessons:
    """From the seats whose players have a network."""
    deals, dice = dealt(table, np.arange(first, first + count)), np.random.default_rng(table.seed)
    calls, steps = Auction(table, deals).finish(), (HAND_SIZE - 1) * table.players
    plays, chosen, found = new_rows(count, steps), new_rows(count, steps), []
    learns = np.array([each.player.network is not None for each in table.seats])
    for step in range(steps):
        seen = new_rows(count, 2 + shape.written)
        play(
            table,
            deals,
            calls,
            plays[:step],
            asked_from=step,
            until=step + 1,
            chosen=chosen,
            described=seen,
        )
        plays[step] = chosen[step]
        as_dealt = np.minimum(plays[step], BARE_JOKER)  # a joker is played with a suit
        seats = (deals.cards == as_dealt).any(axis=1).argmax(axis=0)[:count]
        options = np.unpackbits((seen[0, :count] * learns[seats])[:, None], 1, HAND_SIZE, "little")
        deal, place = np.nonzero(options)
        cards, tried = deals.cards[seats[deal], place, deal], padded(calls.take(deal, axis=1))
        given = padded(np.vstack([plays[:step].take(deal, axis=1), cards]))
        chips = settle(
            table, tried, play(table, deals.some(deal), tried, given, asked_from=step + 1)
        )
        rivals = np.where(declarers(tried)[: len(deal)] == seats[deal], table.players - 1, 1)
        stakes = np.full(options.shape, np.nan, np.float32)
        stakes[deal, place] = chips[seats[deal], np.arange(len(deal))] / rivals
        matter = np.flatnonzero(np.fmax.reduce(stakes.T) > np.fmin.reduce(stakes.T))
        found.append(
            (seen[1, matter], seen[2:].take(matter, axis=1).T, options[matter], stakes[matter])
        )
        strays = dice.random(len(deal)) < _STRAY / 2
        plays[step, deal[strays]] = cards[strays]
    return Lessons(*map(np.concatenate, zip(*found, strict=True)))
