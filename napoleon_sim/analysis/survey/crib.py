"""A crib: for each bid, the point count that it takes, by place at the table and bid to beat."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.solver.ledger import LARGEST_BATCH
from napoleon_sim.analysis.survey.hands import Made
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.deviations import add_turns, deviations
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.contracts import PASS, Call
from napoleon_sim.strategies.bidders.features import features_of

_STRENGTHS, _POINTS = 66, 72
_GUESS_WEIGHT = 300
"""The turns' worth of weight that a hand's plain chances get, which decides only rare auctions."""


def places(players: int) -> dict[str, range]:
    """The seats that share rows of the crib."""
    spans = {
        "first": range(1, 2),
        "middle": range(2, players),
        "dealer": range(players, players + 1),
    }
    return {place: seats for place, seats in spans.items() if seats}


def fit_crib(setup: Setup, field: Entrant, made: Made, deals: int) -> pd.DataFrame:
    """The thresholds that win most against a table of `field`, as the rows of a chart."""
    rules, hands = setup.rules, features_of(setup.rules.pack)
    cells = (hands.strength * _POINTS + hands.points).to_numpy()
    place_of = {seat: place for place, seats in places(setup.players).items() for seat in seats}
    spot_at = [
        (place_of[len(before) + 1], max(before, default=PASS))
        for before in auction_tree(rules, setup.players).nodes
    ]
    spots = sorted(set(spot_at), key=lambda spot: (places(setup.players)[spot[0]][0], spot[1]))
    spot_of_node = np.array([spots.index(spot) for spot in spot_at], np.uint16)
    sums = np.zeros((len(spots), _STRENGTHS * _POINTS, len(rules.calls)), np.int64)
    counts = np.zeros(sums.shape[:2], np.int64)
    cell_of_key = cells.astype(np.uint16).take(classes_of(rules.pack).of_key)
    job = partial(deviations, setup.table([field]), Block.FITTING_THE_CRIB)
    for _, turns in setup.runner.batches(job, range(deals), largest=LARGEST_BATCH):
        add_turns(turns._replace(nodes=spot_of_node.take(turns.nodes)), cell_of_key, sums, counts)

    guess = np.zeros(sums.shape[1:])
    for call, bid in enumerate(rules.ladder, start=1):
        hits, tries = made[bid.target]
        stakes = (hits * (bid.win + bid.lose) - tries * bid.lose) * (setup.players - 1)
        guess[:, call] = np.bincount(cells, stakes, len(guess)) / tries.sum()
    rows = []
    for (place, high), gains in zip(spots, sums + _GUESS_WEIGHT * guess, strict=True):
        seats, by_hand = places(setup.players)[place], gains.reshape(_STRENGTHS, _POINTS, -1)
        spot = {
            "seat": seats[0],
            "max_seat": seats[-1],
            "to_beat": rules.calls[high],
            "note": place,
        }
        rows += [
            {"bid": rules.calls[call]} | spot | limits
            for call, limits in _thresholds(setup, by_hand, rules.legal_calls([high]))
        ]
    columns = ["bid", "seat", "max_seat", "to_beat", "strength", "max_points", "note"]
    return pd.DataFrame(rows, columns=columns).astype({"strength": "Int64", "max_points": "Int64"})


def _thresholds(
    setup: Setup, gains: Array, legal: list[Call]
) -> Iterator[tuple[Call, dict[str, Any]]]:
    """`gains` is by strength, points and call."""
    misere = [call for call in legal if setup.rules.calls[call] == "misere"]
    rising = [call for call in legal if call not in misere]
    chosen = np.array(rising)[_best_staircase(gains.sum(axis=1)[:, rising])]
    is_dealt = np.asarray(gains.any(axis=(1, 2)))
    for call in rising[1:]:
        if len(strengths := np.flatnonzero((chosen == call) & is_dealt)):
            yield call, {"strength": strengths[0] if is_dealt[: strengths[0]].any() else 0}
    for call in misere:
        otherwise = np.take_along_axis(gains, chosen[:, None, None], 2)[..., 0]
        extra = (gains[..., call] - otherwise)[chosen < call].sum(axis=0).cumsum()
        if extra.max() > 0:
            yield call, {"max_points": extra.argmax()}


def _best_staircase(gains: Array) -> Array:
    """A column for each row, never falling from one row to the next, with the greatest sum."""
    best = np.zeros_like(gains)
    for row in range(len(gains)):
        best[row] = gains[row] + (np.maximum.accumulate(best[row - 1]) if row else 0)
    steps = [gains.shape[1] - 1]
    for totals in best[::-1]:
        steps.append(int(totals[: steps[-1] + 1].argmax()))
    return np.array(steps[:0:-1])
