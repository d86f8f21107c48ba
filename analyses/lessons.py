"""The job behind training a `Network`: what each of its options would have brought."""

from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine import Deals, Script, kept_fields
from napoleon_sim.kernel.players import Shape
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE

_STRAY = 0.02
"""The share of cards that are picked at random, so that odd positions are met too."""


class Lessons(NamedTuple):
    """A row for each decision in which the options' chips differed."""

    situation: Array
    features: Array
    """The shared and held ones, and then those of each place of the hand."""
    options: Array
    """Whether each place of the hand is an option, with shape (decisions, places)."""
    stakes: Array
    """What the seat won from each opponent that it played against, in the same shape."""


def lessons(table: Table, shape: Shape, first: int, count: int) -> Lessons:
    """Give the lessons of these deals, from the seats whose players have a network."""
    numbers, dice = np.arange(first, first + count), np.random.default_rng(table.seed)
    players, steps = table.players, (HAND_SIZE - 1) * table.players
    [calls], [[declarers]] = kept_fields(
        table, Deals(numbers), [Script(steps=0)], calls=players, declarer=1
    )
    plays, found = np.zeros((0, count), np.uint8), []
    learns = np.array([each.player.network is not None for each in table.seats])
    for step in range(steps):
        [plays], [played_by], [offered], [[situations]], [features] = kept_fields(
            table,
            Deals(numbers, calls=calls, plays=plays),
            [Script(steps=step + 1)],
            plays=step + 1,
            played_by=step + 1,
            options=HAND_SIZE,
            situation=1,
            features=shape.written,
        )
        seats = played_by[step]
        options = ((offered != 0) & learns[seats] & calls.any(axis=0)).T
        deal, place = np.nonzero(options)
        cards = offered[place, deal]
        given = np.vstack([plays[:step].take(deal, axis=1), cards])
        tried = Deals(numbers[deal], calls=calls.take(deal, axis=1), plays=given)
        [[chips]] = kept_fields(table, tried, [Script()], chips=players)
        rivals = np.where(declarers[deal] == seats[deal], players - 1, 1)
        stakes = np.full(options.shape, np.nan, np.float32)
        stakes[deal, place] = chips[seats[deal], np.arange(len(deal))] / rivals
        matter = np.flatnonzero(np.fmax.reduce(stakes.T) > np.fmin.reduce(stakes.T))
        found.append(
            (situations[matter], features.take(matter, axis=1).T, options[matter], stakes[matter])
        )
        strays = dice.random(len(deal)) < _STRAY / 2
        plays[step, deal[strays]] = cards[strays]
    return Lessons(*map(np.concatenate, zip(*found, strict=True)))
