"""An opening lead for every class of hand and every bid."""

from functools import partial

import numpy as np

from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import cards_by_place, classes_of
from napoleon_sim.kernel.jobs.transcripts import (
    Transcripts,
    chips_after_lead,
    opening_places,
    transcribe,
)
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import HAND_SIZE

_FEWEST_A_CLASS, _CONVINCING = 40, 1.5
"""With fewer deals for each class no lead is tried. One must win by so many standard errors."""


def leads_by_class(setup: Setup, best: Entrant, deals: int) -> Array:
    """By bid and class, the lead's place in the class's example, from its lowest card.

    It is the player's own, unless another does better on the deals that such hands declare.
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
    """For each declarer, its bid and class as one number, and by place what that lead gains."""
    classes, played = classes_of(table.rules.pack), transcribe(table, first, count)
    deals = Transcripts(*(column[played.calls.any(axis=1)] for column in played))
    declarers = np.arange(len(deals.calls)), deals.calls.argmax(axis=1)
    leads = cards_by_place(deals.hands[declarers])
    chips = np.array([chips_after_lead(table, deals, cards)[declarers] for cards in leads])
    cells = (deals.calls[declarers] - 1) * len(classes.hands) + classes.of_hands(
        deals.hands[declarers]
    )
    return cells, chips - deals.chips[declarers]
