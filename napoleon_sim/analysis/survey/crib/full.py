"""The full crib: a few point counts, and the points that each bid needs at each spot."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.survey.crib.counts import count_for, fit_count
from napoleon_sim.analysis.survey.crib.spots import (
    Hands,
    Spot,
    calls_made,
    every_hand,
    penalty,
    places,
    sample_of,
    spots_of,
)
from napoleon_sim.analysis.values.call_values import CallValues
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.sampler import one_known
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import Cards, names
from napoleon_sim.rules.contracts import Call
from napoleon_sim.strategies.bidders.features import count_terms

_HANDS_FITTED = 60_000
_COMMON_TURNS = 0.01
"""Exceptions are sought only at spots with so many turns a deal."""
_SUSPECTS = 8
"""How many of the hands with which the crib seems to do worst are played out."""
_EXCEPTIONS = 3
_COLUMNS = ["bid", "seat", "max_seat", "to_beat", "count", "needs", "card", "worth", "note"]


class Suspect(NamedTuple):
    """A hand with which the crib's call seems to cost much."""

    cost: float
    hand: Cards
    spot: Spot
    call: Call
    better: Call


def fit_full_crib(setup: Setup, values: CallValues) -> tuple[pd.DataFrame, list[Suspect]]:
    """Give the rows of a chart, and the hands with which it seems to do worst."""
    rules, spots = setup.rules, spots_of(setup, values)
    hands = every_hand(rules.pack, values)
    sample = sample_of(hands, _HANDS_FITTED, setup.seed)
    uses = {call: count_for(bid) for call, bid in enumerate(rules.ladder, start=1)}
    counts = {
        name: fit_count(rules, name, spots, sample, setup.seed)
        for name in dict.fromkeys(uses.values())
    }
    totals = {
        name: (count_terms(rules.pack)[worth.index].to_numpy(np.float32) @ worth.to_numpy("f4"))
        for name, worth in counts.items()
    }
    points = {call: totals[name].astype(np.intp) for call, name in uses.items()}
    rows, suspects = list[dict[str, Any]](), []
    for spot in spots:
        needs, seats = _needs(spot, points, hands), places(setup.players)[spot.place]
        where = {
            "seat": seats[0],
            "max_seat": seats[-1],
            "to_beat": rules.calls[spot.to_beat],
            "note": spot.place,
        }
        rows += [
            {"bid": rules.calls[call], "count": uses[call], "needs": need} | where
            for call, need in needs.items()
        ]
        if spot.turns > _COMMON_TURNS:
            calls = calls_made(needs, points, len(hands.groups))
            suspects += _suspects(classes_of(rules.pack).hands, hands.groups, spot, calls)
    rows += [
        {"count": name, "card": term, "worth": worth}
        for name in dict.fromkeys(row["count"] for row in rows)
        for term, worth in counts[name].items()
    ]
    whole_numbers = dict.fromkeys(("seat", "max_seat", "needs", "worth"), "Int64")
    return pd.DataFrame(rows, columns=_COLUMNS).astype(whole_numbers), suspects


def _needs(spot: Spot, points: Mapping[Call, Array], hands: Hands) -> dict[Call, int]:
    """Find the points that each bid needs at one spot. `points` has arrays of shape (hands,).

    Each threshold is set to the best, given the others, and that is done twice over.
    """
    needs, penalties = dict[Call, int](), penalty(spot.costs)
    first_cells = hands.groups.astype(np.intp) * penalties.shape[1]
    for call in spot.legal[1:] * 2:
        needs.pop(call, None)
        others = calls_made(needs, points, len(first_cells))
        # What the bid saves over each other call, which is nothing where that outranks it.
        saved = (penalties - penalties[:, [call]]) * (np.arange(penalties.shape[1]) < call)
        by_points = np.bincount(
            points[call].clip(min=0), hands.shares * saved.take(first_cells + others)
        )
        gains = by_points[::-1].cumsum()[::-1]
        if gains.max() > 0:
            needs[call] = int(gains.argmax())
    return dict(sorted(needs.items()))


def _suspects(cards: Array, groups: Array, spot: Spot, calls: Array) -> list[Suspect]:
    """Find the hands whose calls cost most at one spot. Each array has shape (classes,)."""
    costs, best = spot.costs[groups, calls], spot.costs.argmin(axis=1)
    return [
        Suspect(float(costs[at]), int(cards[at]), spot, int(calls[at]), int(best[groups[at]]))
        for at in np.argsort(-costs, kind="stable")[:_SUSPECTS]
        if costs[at] > 0
    ]


def exceptions_among(suspects: list[Suspect], advisor: Advisor) -> pd.DataFrame:
    """Play out the likely worst of each kind of mistake, and keep the costliest."""
    setup, rows, seen = advisor.setup, list[list[Any]](), set[object]()
    for _, hand, spot, call, better in sorted(suspects, key=lambda suspect: -suspect.cost):
        mistake = (spot.to_beat, call, better)
        if len(rows) < _SUSPECTS and not seen & {hand, mistake}:
            seen |= {hand, mistake}
            clues = one_known(setup.players, len(spot.before), hand)
            judge, _ = advisor.judge(spot.before, clues, 2)
            [cost] = judge.costs(Option((*spot.before, better)), [Option((*spot.before, call))])
            said = [setup.rules.calls[each] for each in mistake]
            rows.append([names(hand), spot.place, *said, *cost])
    frame = pd.DataFrame(
        rows, columns=["hand", "place", "to_beat", "call", "better", "cost", "low", "high"]
    )
    costliest = frame[frame.low > 0].sort_values("cost", ascending=False, ignore_index=True)
    return costliest[:_EXCEPTIONS]
