"""The short crib: one point count and two thresholds a bid, in at most 20 numbers.

Misère, where there is one, has a small count of its own.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.survey.crib.short_search import NEVER, Problem, best_count, best_needs
from napoleon_sim.analysis.survey.crib.spots import (
    Hands,
    Spot,
    calls_made,
    every_hand,
    sample_of,
    spots_of,
)
from napoleon_sim.analysis.values.call_values import CallValues
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.cards import RANKS, SUITS, Cards
from napoleon_sim.rules.contracts import PASS, Call, Rules
from napoleon_sim.strategies.bidders.features import count_terms, features_of

MOST_NUMBERS = {"points": 20, "misere": 8}
"""The most numbers to remember for each count, including the thresholds of its bids."""
_STARTS = {
    "points": {"trump": [9] * 8 + [11, 11, 11, 14, 16], "side": [0] * 9 + [2, 2, 4, 7]},
    "misere": {"lowest": [0] * 5 + [3] * 4 + [6] * 4, "higher": [3] * 7 + [6] * 6},
}
"""Where the search begins: each kind of card's points, from the worst rank to the best."""
_JOKER_START = 18
"""The joker's points when the search begins."""
_PAIR_START = 3
"""The points for two side cards of one suit when the search begins."""
_HANDS_FITTED = 8000
_FEWEST_TURNS = 0.02
"""Every spot weighs at least so many turns a deal, as people pass far more often than `solved`."""
_BLUNDER_WEIGHT = 0.05
"""A mistake of c chips weighs c + this * c * c, so that rare blunders aren't traded away."""
_EXAMPLE_RANK = 7
"""The example's small cards are near this rank."""
_COLUMNS = ["bid", "to_beat", "count", "needs", "card", "worth"]


class Needs(NamedTuple):
    """The points that one bid needs, each of which is `None` for never."""

    counted_by: str
    """The name of the count by which the bid is made."""
    usual: int | None
    next_up: int | None
    """The points that it needs when the bid to beat is one of `just_below`."""
    just_below: list[Call]


class Example(NamedTuple):
    """A hand worked through for the first to speak. Its trumps are spades."""

    hand: Cards
    points: int
    has_pair: bool
    call: Call


class ShortCount(NamedTuple):
    worths: dict[str, dict[str, int]]
    """For each count, what every one of its terms is worth."""
    needs: dict[Call, Needs]
    """The points needed for each bid that the crib ever makes."""
    example: Example


def fit_short_count(setup: Setup, values: CallValues) -> ShortCount:
    """Fit each count in turn, given the calls that the other makes."""
    rules, spots = setup.rules, spots_of(setup, values)
    hands = every_hand(rules.pack, values)
    sample = sample_of(hands, _HANDS_FITTED, setup.seed)
    names = [name for name in MOST_NUMBERS if _bids_of(rules, name)]
    worths = {name: _start(rules, name) for name in names}
    needs = dict[Call, Needs]()
    for name in names * len(names):
        problem = _problem(rules, name, spots, sample, worths, needs)
        thresholds = sum(
            len(set(problem.is_next_up[problem.is_legal[:, bid], bid])) for bid in problem.bids
        )
        start = np.array([*worths[name].values()])
        count = best_count(problem, start, MOST_NUMBERS[name] - thresholds)
        worths[name] = dict(zip(worths[name], count.tolist(), strict=True))
        needs |= _needs(rules, name, problem, count)
    for name in names:  # on every hand, since a sample has few of the strongest
        problem = _problem(rules, name, spots, hands, worths, needs)
        needs |= _needs(rules, name, problem, np.array([*worths[name].values()]))
    made = {bid: own for bid, own in sorted(needs.items()) if own.next_up is not None}
    return ShortCount(worths, made, _example(rules, spots[0], hands, worths, made))


def chart_rows(rules: Rules, crib: ShortCount) -> pd.DataFrame:
    """Write the crib as the rows of a chart."""
    rows = list[dict[str, Any]]()
    for name in dict.fromkeys(own.counted_by for own in crib.needs.values()):
        worths = reversed(crib.worths[name].items())
        rows += [{"count": name, "card": term, "worth": worth} for term, worth in worths if worth]
    for bid, own in crib.needs.items():
        row = {"bid": rules.calls[bid], "count": own.counted_by}
        if own.usual is not None:
            rows.append(row | {"needs": own.usual})
        if own.next_up != own.usual:
            rows += [
                row | {"needs": own.next_up, "to_beat": rules.calls[c]} for c in own.just_below
            ]
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"needs": "Int64", "worth": "Int64"})


def _bids_of(rules: Rules, name: str) -> list[Call]:
    """List the bids that are made by the count called `name`."""
    ladder = enumerate(rules.ladder, start=1)
    return [call for call, bid in ladder if (bid.name == "misere") == (name == "misere")]


def _just_below(rules: Rules, bid: Call) -> list[Call]:
    """List the bids over which this is the next one up, as Misère is no step towards a number."""
    numbers = [call for call in _bids_of(rules, "points") if call < bid]
    below = range(max(numbers, default=1), bid)
    return [call for call in below if bid in rules.legal_calls([call])]


def _start(rules: Rules, name: str) -> dict[str, int]:
    """Give the first count to try, with each kind's terms together and its worst rank first."""
    ranks = RANKS[rules.pack.stripped // len(SUITS) :]
    worths = dict[str, int]()
    for kind, points in _STARTS[name].items():
        if name == "misere":
            own = zip(ranks[::-1], np.array(points)[_spread(len(ranks))].tolist(), strict=True)
        else:
            own = zip(ranks, points[-len(ranks) :], strict=True)
        worths |= {f"{kind} {rank}": worth for rank, worth in own}
        if kind == "trump" and rules.pack.joker:
            worths["joker"] = _JOKER_START
    return worths if name == "misere" else worths | {"side pair": _PAIR_START}


def _spread(ranks: int) -> Array:
    """Pick so many of the 13 ranks, evenly from the first to the last."""
    return np.linspace(0, len(RANKS) - 1, ranks).round().astype(int)


def _problem(
    rules: Rules,
    name: str,
    spots: Sequence[Spot],
    hands: Hands,
    worths: Mapping[str, Mapping[str, int]],
    needs: Mapping[Call, Needs],
) -> Problem:
    """Pose one count's part. Whatever it says, a higher bid by the other count stands."""
    calls, terms = np.arange(len(rules.calls)), list(worths[name])
    others = {bid: own for bid, own in needs.items() if own.counted_by != name}
    points = {bid: _points(rules, worths[own.counted_by], hands) for bid, own in others.items()}
    losses = np.empty((len(hands.groups), len(spots), len(calls)), np.float32)
    for at, spot in enumerate(spots):
        other = calls_made(_needs_at(spot, others), points, len(losses))
        weighed = spot.costs * (1 + _BLUNDER_WEIGHT * spot.costs) * max(spot.turns, _FEWEST_TURNS)
        made = np.where(np.isin(calls, spot.legal), np.maximum(calls[:, None], calls), PASS)
        losses[:, at] = weighed[:, made][hands.groups, other]
    losses *= hands.shares.astype(np.float32)[:, None, None]
    firsts = [min(at for at, term in enumerate(terms) if kind in term) for kind in _STARTS[name]]
    ends = [firsts[1], len(terms) - ("side pair" in terms)]
    return Problem(
        count_terms(rules.pack)[terms].to_numpy()[hands.classes].astype(np.float32),
        list(map(slice, firsts, ends)),
        losses,
        _bids_of(rules, name),
        np.array([np.isin(calls, spot.legal) for spot in spots]),
        np.array([[spot.to_beat in _just_below(rules, int(c)) for c in calls] for spot in spots]),
    )


def _needs(rules: Rules, name: str, problem: Problem, count: Array) -> dict[Call, Needs]:
    """Give the best thresholds for a count. One that every hand reaches is 0."""
    fewest, needs = (problem.terms @ count).min(), {}
    for bid, [pair] in best_needs(problem, count[None])[1].items():
        usual, next_up = (None if p == NEVER else 0 if p <= fewest else int(p) for p in pair)
        needs[bid] = Needs(name, usual, next_up, _just_below(rules, bid))
    return needs


def _points(rules: Rules, worths: Mapping[str, int], hands: Hands) -> Array:
    """Add up each hand's points by one count; shape (hands,)."""
    held = count_terms(rules.pack)[list(worths)].to_numpy()[hands.classes]
    return np.asarray(held.astype(np.float32) @ np.array([*worths.values()], np.float32))


def _needs_at(spot: Spot, needs: Mapping[Call, Needs]) -> dict[Call, int]:
    """Give the points that each bid needs at one spot, leaving out those never made there."""
    here = {
        bid: own.next_up if spot.to_beat in own.just_below else own.usual
        for bid, own in needs.items()
    }
    return {bid: need for bid, need in here.items() if need is not None and bid in spot.legal}


def _example(
    rules: Rules,
    first: Spot,
    hands: Hands,
    worths: Mapping[str, Mapping[str, int]],
    needs: Mapping[Call, Needs],
) -> Example:
    """Pick an ordinary hand with which the crib is right, and whose bid is just reached."""
    totals = {name: _points(rules, own, hands) for name, own in worths.items()}
    opening = _needs_at(first, needs)
    calls = calls_made(
        opening, {bid: totals[needs[bid].counted_by] for bid in opening}, len(hands.groups)
    )
    points, features = next(iter(totals.values())), features_of(rules.pack)
    need = np.array([opening.get(call, 0) for call in range(len(rules.calls))])[calls]
    is_counted = np.isin(calls, [PASS, *_bids_of(rules, next(iter(worths)))])
    reasons_against = (  # the weightiest first
        ~is_counted,
        first.costs[hands.groups, calls] > 0,
        need == 0,
        abs(calls - rules.parse_bid(None)),
        features.joker,
        features.trumps != 3,
        abs(points - need - 1).clip(min=1),
        features.suits != 3,
        -features.trump_high,
        features.side_kings != 1,
        abs(features.trump_third - _EXAMPLE_RANK) + abs(features.side_second - _EXAMPLE_RANK + 2),
    )
    best = np.lexsort(reasons_against[::-1])[0]
    has_pair = count_terms(rules.pack)["side pair"][best]
    hand = classes_of(rules.pack).hands[best]
    return Example(int(hand), int(points[best]), bool(has_pair), int(calls[best]))
