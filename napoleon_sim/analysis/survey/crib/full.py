"""A crib: a few point counts, and the points that each bid needs by place and bid to beat."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.call_values import CallValues
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.sampler import one_known
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import RANKS, names
from napoleon_sim.rules.contracts import PASS, Call, Contract
from napoleon_sim.rules.pack import Pack
from napoleon_sim.strategies.bidders.features import count_terms

_WORST_CASE = 0.4
"""A mistake of c chips counts as c + this * c * c, so that rare blunders aren't traded away."""
_RARE, _SPAN, _NEVER = 0.0005, 30, 10**6
"""A spot with fewer turns a deal shapes no count. A count's cards differ by at most `_SPAN`."""
_STEPS, _SAMPLE, _RIDGE = 16, 12_000, 2e-10
_HIGH_BIDS = ([["top"], ["second"], ["later", "head", "under"]], ["two trumps"])
_TERMS = {
    "small": ([["top"], ["lower", "side"]], ["side pair", "two trumps"]),
    "four": _HIGH_BIDS,
    "nap": _HIGH_BIDS,
    "misere": ([["lowest", "higher"]], []),
}
"""Each count's kinds of card, in sets of which every hand has as many, and then its extras."""
_TRIED, _SHOWN = 8, 3
_COLUMNS = ["bid", "seat", "max_seat", "to_beat", "count", "needs", "card", "worth", "note"]


class _Spot(NamedTuple):
    place: str
    high: Call
    turns: float
    before: tuple[Call, ...]
    """The commonest auction that leads to it."""
    costs: Array
    """By hand class and call."""


def places(players: int) -> dict[str, range]:
    """The seats that share rows of the crib."""
    spans = {
        "first": range(1, 2),
        "middle": range(2, players),
        "dealer": range(players, players + 1),
    }
    return {place: seats for place, seats in spans.items() if seats}


def count_for(bid: Contract) -> str:
    return {0: "misere", 4: "four", 5: "nap"}.get(bid.target, "small")


def fit_crib(advisor: Advisor, values: CallValues) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of a chart, and the hands with which it does worst."""
    setup, rules = advisor.setup, advisor.setup.rules
    spots, terms = _spots(setup, values), count_terms(rules.pack)
    weights = classes_of(rules.pack).weights / classes_of(rules.pack).weights.sum()
    uses = {call: count_for(bid) for call, bid in enumerate(rules.ladder, start=1)}
    counts = {
        name: _fit_count(rules.pack, name, spots, uses) for name in dict.fromkeys(uses.values())
    }
    points = {
        call: terms[counts[name].index].to_numpy(np.int32) @ counts[name].to_numpy()
        for call, name in uses.items()
    }
    rows, worst = list[dict[str, Any]](), []
    for spot in spots:
        needs = _thresholds(spot, points, weights)
        seats = places(setup.players)[spot.place]
        where = {
            "seat": seats[0],
            "max_seat": seats[-1],
            "to_beat": rules.calls[spot.high],
            "note": spot.place,
        }
        rows += [
            {"bid": rules.calls[call], "count": uses[call], "needs": need} | where
            for call, need in needs.items()
        ]
        if spot.turns > 20 * _RARE:
            calls = _calls(needs, points, len(weights))
            costs = spot.costs[np.arange(len(calls)), calls]
            worst += [
                (costs[at], int(at), int(calls[at]), spot) for at in np.argsort(-costs)[:_TRIED]
            ]
    rows += [
        {"count": name, "card": term, "worth": worth}
        for name in dict.fromkeys(row["count"] for row in rows)
        for term, worth in counts[name].items()
    ]
    chart = pd.DataFrame(rows, columns=_COLUMNS)
    return chart.astype(
        dict.fromkeys(("seat", "max_seat", "needs", "worth"), "Int64")
    ), _exceptions(advisor, worst)


def _spots(setup: Setup, values: CallValues) -> list[_Spot]:
    auctions, found = list(auction_tree(setup.rules, setup.players).nodes), []
    for (place, seats), high in itertools.product(
        places(setup.players).items(), range(len(setup.rules.calls))
    ):
        nodes = [
            at
            for at, own in enumerate(auctions)
            if len(own) + 1 in seats and max(own, default=PASS) == high
        ]
        if nodes and len(setup.rules.legal_calls([high])) > 1:
            turns = values.turns[nodes] + 1e-9
            chips = np.tensordot(
                turns / turns.sum(), np.nan_to_num(values.chips[nodes], neginf=-_NEVER), 1
            )
            costs = (
                (chips.max(axis=1, keepdims=True) - chips)
                .astype(np.float32)
                .take(values.of_class, 0)
            )
            found.append(_Spot(place, high, turns.sum(), auctions[nodes[turns.argmax()]], costs))
    return found


def _fit_count(
    pack: Pack, name: str, spots: Sequence[_Spot], uses: Mapping[Call, str]
) -> pd.Series:
    """Whole points, from a logistic regression on whether each of these bids is high enough.

    Each hand counts by what a mistake with it costs, and each spot has a threshold of its own.
    """
    terms, weights = count_terms(pack), classes_of(pack).weights / classes_of(pack).weights.sum()
    slots, extras = _TERMS[name]
    slots = [[f"{kind} {rank}" for kind in kinds for rank in RANKS] for kinds in slots]
    slots[0].append("joker")
    slots = [[term for term in slot if terms[term].any()] for slot in slots]
    used = [*itertools.chain(*slots), *extras]
    answers, stakes = [np.zeros(len(terms), bool)], [np.zeros(len(terms))]
    misere = next((call for call in uses if uses[call] == "misere"), None)
    for spot, call in itertools.product(spots, [call for call in uses if uses[call] == name]):
        if spot.costs[0, call] < _NEVER / 2 and spot.turns > _RARE:
            ladder = np.arange(spot.costs.shape[1])
            is_up = ladder == call if name == "misere" else ladder >= call
            # Misère has a count of its own, which overrules those of the bids beneath it.
            is_up &= (ladder == call) | (ladder != misere)
            is_down = ~is_up & ((ladder != misere) | (ladder < call))
            gain = spot.costs.T[is_down].min(axis=0) - spot.costs.T[is_up].min(axis=0)
            stake = _dread(abs(gain)) * weights * spot.turns**0.7
            if min(stake @ (gain > 0), stake @ (gain <= 0)) > 1e-6:
                answers.append(gain > 0)
                stakes.append(stake)
    worth = pd.Series(_logistic(terms[used].to_numpy(), np.array(answers), np.array(stakes)), used)
    for kind in dict.fromkeys(term[:-2] for term in used if term[-2] == " "):
        # Ranks that never bear on a bid are fitted to nothing, so none may outscore a better one.
        own = [term for term in used if term[:-2] == kind][:: 1 if name == "misere" else -1]
        worth[own] = worth[own].cummin()
    for slot in slots:  # every hand has as many of these, so the least may be worth nothing
        worth[slot] -= worth[slot].min()
    return (worth * _SPAN / max(worth.abs().max(), 1e-9)).round().astype(int)


def _logistic(terms: Array, answers: Array, stakes: Array) -> Array:
    """Newton's method, for slopes that are shared by the rows of `answers`.

    Most hands are far from any threshold, so the curvature comes from a sample of those that
    aren't. That can miss a rare term and overshoot, so a step is damped until it lowers the loss.
    """
    size, dice = terms.shape[1], np.random.default_rng(0)
    terms, stakes = terms.astype(np.float32), (stakes / (stakes.sum() + 1e-12)).astype(np.float32)
    signs = np.where(answers, np.float32(1), np.float32(-1))

    def judged(fitted: Array) -> tuple[float, Array]:
        """The loss, and each answer's chance of being missed."""
        margins = signs * (terms @ fitted[:size] + fitted[size:, None])
        odds = np.exp(-margins.clip(-30, 30))
        losses = np.log1p(odds) - (margins + 30).clip(max=0)
        loss = (stakes * losses).sum(dtype=float) + _RIDGE * float(fitted @ fitted) / 2
        return float(loss), odds / (1 + odds)

    fitted = np.zeros(size + len(answers), np.float32)
    loss, misses = judged(fitted)
    for _ in range(_STEPS):
        push = stakes * signs * misses
        slope = np.concatenate([push.sum(axis=0) @ terms, push.sum(axis=1)]) - _RIDGE * fitted
        curve = _curvature(terms, stakes * misses * (1 - misses), dice)
        for damping in _RIDGE * 10.0 ** np.arange(1, 9):
            step = np.linalg.solve(curve + damping * np.eye(len(fitted)), slope).astype(np.float32)
            tried = judged(fitted + step)
            if tried[0] < loss:
                fitted, (loss, misses) = fitted + step, tried
                break
        else:
            break
    return fitted[:size]


def _curvature(terms: Array, stiffness: Array, dice: np.random.Generator) -> Array:
    bearing = stiffness.sum(axis=0, dtype=float)
    kept = (bearing * _SAMPLE / (bearing.sum() + 1e-30)).clip(max=1)
    some = np.flatnonzero(dice.random(len(kept)) < kept)
    terms, stiffness = terms[some], stiffness[:, some] / kept[some]
    own, cross = (terms.T * stiffness.sum(axis=0)) @ terms, stiffness @ terms
    return np.block([[own, cross.T], [cross, np.diag(stiffness.sum(axis=1))]])


def _dread(costs: Array) -> Array:
    return np.asarray(costs * (1 + _WORST_CASE * costs))


def _calls(needs: Mapping[Call, int], points: Mapping[Call, Array], hands: int) -> Array:
    calls = np.zeros(hands, np.intp)
    for call in sorted(needs):
        calls[points[call] >= needs[call]] = call
    return calls


def _thresholds(spot: _Spot, points: Mapping[Call, Array], weights: Array) -> dict[Call, int]:
    """Set each bid's in turn to the best, given the others."""
    needs, hands, dread = dict[Call, int](), np.arange(len(weights)), _dread(spot.costs)
    for call in [call for call in points if spot.costs[0, call] < _NEVER / 2] * 2:
        needs.pop(call, None)
        others, own = _calls(needs, points, len(hands)), points[call].clip(min=0)
        saved = weights * (dread[hands, others] - dread[:, call]) * (others < call)
        gains = np.bincount(own, saved)[::-1].cumsum()[::-1]
        if gains.max() > 0:
            needs[call] = int(gains.argmax())
    return dict(sorted(needs.items()))


def _exceptions(advisor: Advisor, worst: list[tuple[float, int, Call, _Spot]]) -> pd.DataFrame:
    """The likely worst of each kind of mistake are played out, and the costliest kept."""
    rules, rows, tried = advisor.setup.rules, [], set[object]()
    for _, at, call, spot in sorted(worst, key=lambda each: -each[0]):
        hand, better = int(classes_of(rules.pack).hands[at]), int(spot.costs[at].argmin())
        if (
            len(tried) < 2 * _TRIED
            and not tried & {hand, (call, better, spot.high)}
            and call != better
        ):
            tried |= {hand, (call, better, spot.high)}
            clues = one_known(advisor.setup.players, len(spot.before), hand)
            judge, _ = advisor.judge(spot.before, clues, 2)
            [cost] = judge.costs(Option((*spot.before, better)), [Option((*spot.before, call))])
            said = [rules.calls[each] for each in (spot.high, call, better)]
            rows.append([names(hand), spot.place, *said, *cost])
    frame = pd.DataFrame(
        rows, columns=["hand", "place", "to_beat", "call", "better", "cost", "low", "high"]
    )
    return frame[frame.low > 0].sort_values("cost", ascending=False, ignore_index=True)[:_SHOWN]
