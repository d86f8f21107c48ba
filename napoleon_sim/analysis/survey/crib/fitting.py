"""Fitting a short crib to what each call is worth.

Small changes are made to three first guesses for as long as they cut the loss. A mistake of c chips
weighs c + 0.3 c squared, so that rare blunders aren't traded for small gains, and one more number
must cut the loss by 0.4%. If a kind of hand still costs over 2.7 chips over some bid, the count is
fitted again with more weight on that kind, and the safer one is taken if it costs at most a fifth
more. With two players a kind may still cost over 3 chips after a bid of 2, which `solved` hardly
ever makes there.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.survey.crib.short import (
    HIGH_SIDE_CARD,
    Example,
    Needs,
    ShortCount,
    Worths,
    count_for,
    kind_of,
)
from napoleon_sim.analysis.survey.crib.short_search import (
    NEVER,
    Problem,
    best_count,
    best_needs,
    scores_of,
)
from napoleon_sim.analysis.survey.crib.spots import (
    Hands,
    Spot,
    every_hand,
    sample_of,
    spots_of,
)
from napoleon_sim.analysis.values.call_values import CallValues
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import LOOK, Sight
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.cards import HAND_SIZE, RANKS, SUITS
from napoleon_sim.rules.contracts import PASS, Call, Rules
from napoleon_sim.strategies.bidders.features import count_terms, features_of

MOST_NUMBERS = {"points": 20, "misere": 8}
"""The most numbers to remember for each count, including the thresholds of its bids."""
_FEWEST_WORTHS = {"points": 7, "misere": 4}
"""A count may have so many worths, however many thresholds a long ladder needs."""
_GUESSES: dict[str, dict[str, list[int]]] = {
    "points": {
        "trump": [20] * 6 + [22, 22, 24, 26, 28, 32, 36],
        "side": [0] * 7 + [2, 2, 4, 7, 11, 17],
        "second": [0] * 6 + [2] * 7,
    },
    "misere": {"lowest": [0] * 5 + [6] * 4 + [12] * 4, "higher": [6] * 7 + [12] * 6},
}
"""A first guess at each kind of card's points, from the worst rank to the best."""
_JOKER_GUESS = 39
_PAIR_GUESS = 4
"""For two side cards of one suit."""
_SCALES = {"points": (0.35, 0.45, 0.5), "misere": (0.5,)}
"""The search begins from the guess at each of these scales, as each rounds it differently."""
_HANDS_FITTED = 8000
_BLUNDER = 2.7
"""A kind of hand that costs more chips than this over some bid is stressed in another fit."""
_STRESSES = (3e-3, 3e-3)
"""Each time, such a kind is taken to come up in so many more turns a deal."""
_MOST_FOR_SAFETY = 1.2
"""A crib with smaller blunders may cost so many times the chips a deal."""
_FEWEST_TRUMPS = 2
"""Every hand has two trumps."""
_LEAST_PEEP_GAIN = 1e-4
"""A range of points in which peeping gains fewer chips a deal isn't worth remembering."""
_EXAMPLE_RANK = 7
"""The example's small cards are near this rank."""


def fit_short_count(setup: Setup, values: CallValues) -> ShortCount:
    """Fit each count in turn, given the calls that the other makes, and then the peep."""
    rules, spots = setup.rules, spots_of(setup, values)
    blind = [spot for spot in spots if spot.sight is Sight.BLIND]
    hands = every_hand(setup, values)
    sample = sample_of(hands, _HANDS_FITTED, setup.seed)
    names = [name for name in MOST_NUMBERS if _bids_of(rules, name)]
    worths = {name: _guess(rules, name, _SCALES[name][-1]) for name in names}
    fit = _Fit(rules, worths, {bid: _just_below(rules, bid) for bid in range(1, len(rules.calls))})
    fit.choose_form(blind, sample)
    needs = dict[Call, Needs]()
    for turn, name in enumerate(names * len(names)):
        starts = [_guess(rules, name, scale) for scale in _SCALES[name]]
        starts = starts if turn < len(names) else [worths[name]]
        needs |= fit.improve(name, starts, blind, sample, needs)
    needs = fit.every_need(blind, hands, needs)  # on every hand, as a sample has few of the best
    fit, needs = _without_blunders(fit, needs, blind, hands, sample)
    peeps = fit.peeps([spot for spot in spots if spot.sight is Sight.CHOOSING], hands)
    seen = [spot for spot in spots if spot.sight > Sight.CHOOSING]
    after_peep = fit.every_need(seen, hands, needs) if peeps else {}
    example = _example(fit, values, blind[0], hands, needs, peeps)
    return ShortCount(fit.worths, needs, peeps, after_peep, example)


def _bids_of(rules: Rules, name: str) -> list[Call]:
    """List the bids that are made by the count called `name`."""
    return [call for call, bid in enumerate(rules.ladder, start=1) if count_for(bid) == name]


def _just_below(rules: Rules, bid: Call, lowest: Call | None = None) -> list[Call]:
    """List the bids over which this is the next one up, as Misère is no step towards a number."""
    numbers = [call for call in _bids_of(rules, "points") if call < bid]
    below = range(lowest or max(numbers, default=1), bid)
    return [call for call in below if bid in rules.legal_calls([call])]


def _guess(rules: Rules, name: str, scale: float) -> dict[str, int]:
    """Give a first count to try, with each kind's terms together and its worst rank first."""
    ranks = RANKS[rules.pack.stripped // len(SUITS) :]
    worths = dict[str, int]()
    for kind, points in _GUESSES[name].items():
        if name == "misere":
            own = zip(ranks[::-1], np.array(points)[_spread(len(ranks))].tolist(), strict=True)
        else:
            own = zip(ranks, points[-len(ranks) :], strict=True)
        worths |= {f"{kind} {rank}": worth for rank, worth in own}
        if kind == "trump" and rules.pack.joker:
            worths["joker"] = _JOKER_GUESS
    if name == "points":
        worths["side pair"] = _PAIR_GUESS
    return {term: round(worth * scale) for term, worth in worths.items()}


def _spread(ranks: int) -> Array:
    """Pick so many of the 13 ranks, evenly from the first to the last."""
    return np.linspace(0, len(RANKS) - 1, ranks).round().astype(int)


@dataclass
class _Fit:
    """A crib as it is being fitted."""

    rules: Rules
    worths: Worths
    just_below: dict[Call, list[Call]]
    is_limited: bool = False
    """Whether a hand with no high side card bids no more tricks than it has trumps."""
    spares_bargains: bool = False
    """Whether a bid that wins more than it loses is free of that limit, as the next bid up."""

    def count(self, name: str) -> Array:
        """Give a count as the only one to try, shape (1, terms)."""
        return np.array([[*self.worths[name].values()]])

    def points(self, name: str, hands: Hands) -> Array:
        """Add up each hand's points by one count; shape (hands,)."""
        terms, points = count_terms(self.rules.pack), np.zeros(len(hands.classes), np.int16)
        for term, worth in self.worths[name].items():
            points += terms[term].to_numpy().take(hands.classes) * np.int16(worth)
        return points

    def choose_form(self, spots: Sequence[Spot], hands: Hands) -> None:
        """By the count so far, choose whether trumps limit a bid, and what is just below it.

        A bid with a bigger draw than the one below may be the easiest over several.
        """

        def score(fit: _Fit) -> float:
            return float(
                scores_of(fit._problem("points", spots, hands, {}), fit.count("points"))[0]
            )

        for bid in _bids_of(self.rules, "points")[1:]:
            if self.rules.contract(bid).draw > self.rules.contract(bid - 1).draw:
                belows = (_just_below(self.rules, bid, low) for low in reversed(range(1, bid)))
                tried = (replace(self, just_below=self.just_below | {bid: own}) for own in belows)
                self.just_below = min(tried, key=score).just_below
        if "points" in self.worths:
            forms = [(False, False), (True, False), (True, True)]
            tried = (replace(self, is_limited=one, spares_bargains=other) for one, other in forms)
            best = min(tried, key=score)
            self.is_limited, self.spares_bargains = best.is_limited, best.spares_bargains

    def improve(
        self,
        name: str,
        starts: Sequence[Mapping[str, int]],
        spots: Sequence[Spot],
        hands: Hands,
        needs: Mapping[Call, Needs],
    ) -> dict[Call, Needs]:
        """Take the best count that is found from any of `starts`, and give its thresholds."""
        problem = self._problem(name, spots, hands, needs)
        thresholds = sum(
            len(set(problem.is_next_up[problem.is_legal[:, bid], bid])) for bid in problem.bids
        )
        most = max(MOST_NUMBERS[name] - thresholds, _FEWEST_WORTHS[name])
        found = np.array([best_count(problem, np.array([*own.values()]), most) for own in starts])
        best = found[scores_of(problem, found).argmin()]
        self.worths[name] = dict(zip(self.worths[name], best.tolist(), strict=True))
        return self._needs(name, problem, spots[0].sight)

    def every_need(
        self, spots: Sequence[Spot], hands: Hands, guess: Mapping[Call, Needs]
    ) -> dict[Call, Needs]:
        """Give the thresholds at these spots of every bid that is ever made there."""
        needs = dict(guess)
        for name in self.worths:
            needs |= self._needs(name, self._problem(name, spots, hands, needs), spots[0].sight)
        return {bid: own for bid, own in sorted(needs.items()) if own.next_up is not None}

    def peeps(self, spots: Sequence[Spot], hands: Hands) -> dict[Call, tuple[int, int]]:
        """Find the range of points in which peeping gains most, for each bid to beat."""
        ranges = {}
        for spot in spots:
            points = self.points(next(iter(self.worths)), hands)
            gains = (spot.losses[:, PASS] - spot.losses[:, LOOK])[hands.groups] * hands.shares
            totals = np.unique(points)
            running = np.append(0, np.bincount(points, gains)[totals].cumsum())
            end = (running - np.minimum.accumulate(running)).argmax()
            start = running[: end + 1].argmin()
            if running[end] - running[start] > _LEAST_PEEP_GAIN:
                ranges[spot.to_beat] = int(totals[start]), int(totals[end - 1])
        return ranges

    def calls_at(self, spot: Spot, hands: Hands, needs: Mapping[Call, Needs]) -> Array:
        """Give the call that each hand makes at one spot by these thresholds; shape (hands,)."""
        totals = {name: self.points(name, hands) for name in {n.counted_by for n in needs.values()}}
        calls, most = np.zeros(len(hands.groups), np.intp), self._most_tricks(hands)
        for bid, own in sorted(needs.items()):
            is_next_up = spot.to_beat in own.just_below
            need = own.next_up if is_next_up else own.usual
            if need is not None and bid in spot.legal:
                calls[(totals[own.counted_by] >= need) & (most >= own.trumps[is_next_up])] = bid
        return calls

    def costs_by_kind(
        self, spots: Sequence[Spot], hands: Hands, needs: Mapping[Call, Needs]
    ) -> Array:
        """Give the chips that each kind of hand gives up on average; shape (spots, kinds)."""
        costs = (spot.costs[hands.groups, self.calls_at(spot, hands, needs)] for spot in spots)
        sums = [np.bincount(hands.kinds, own * hands.shares) for own in costs]
        return np.asarray(np.array(sums) / np.bincount(hands.kinds, hands.shares))

    def _most_tricks(self, hands: Hands) -> Array:
        """Give the most that each hand may bid, where its trumps limit that; shape (hands,)."""
        features = features_of(self.rules.pack)
        most = np.where(features.side_high >= HIGH_SIDE_CARD, HAND_SIZE, features.trumps)
        return np.asarray(most[hands.classes])

    def _trumps_for(self, bid: Call, sight: Sight) -> tuple[int, int]:
        """A bid needs a trump for each trick, unless there are cards yet to be seen."""
        own = self.rules.contract(bid)
        unseen = own.draw - (sight is not Sight.BLIND)
        trumps = (
            own.target if self.is_limited and unseen <= 0 and own.target > _FEWEST_TRUMPS else 0
        )
        is_spared = self.spares_bargains and own.win > own.lose and bool(self.just_below[bid])
        return trumps, 0 if is_spared else trumps

    def _calls_within(self, tricks: int, spot: Spot) -> Array:
        """Give the call that is made with the points for each one, by a hand with this limit."""
        made = np.zeros(len(self.rules.calls), np.intp)
        for bid in spot.legal[1:]:
            if tricks >= self._trumps_for(bid, spot.sight)[spot.to_beat in self.just_below[bid]]:
                made[bid : bid + 1 if self.rules.contract(bid).is_misere else None] = bid
        return made

    def _terms(self, name: str, hands: Hands) -> Array:
        """Say how many of each of a count's terms each hand has; shape (hands, terms)."""
        held = count_terms(self.rules.pack)[list(self.worths[name])].to_numpy()
        return np.asarray(held[hands.classes].astype(np.float32))

    def _problem(
        self, name: str, spots: Sequence[Spot], hands: Hands, needs: Mapping[Call, Needs]
    ) -> Problem:
        """Pose one count's part. Whatever it says, a higher bid by the other count stands."""
        calls = np.arange(len(self.rules.calls))
        others = {bid: own for bid, own in needs.items() if own.counted_by != name}
        losses = np.empty((len(hands.groups), len(spots), len(calls)), np.float32)
        for at, spot in enumerate(spots):
            within = np.array([self._calls_within(most, spot) for most in range(HAND_SIZE + 1)])
            made = np.maximum(
                within[self._most_tricks(hands)].T, self.calls_at(spot, hands, others)
            )
            losses[:, at] = (spot.losses[hands.groups, made] * spot.stress[hands.kinds]).T
        losses *= hands.shares.astype(np.float32)[:, None, None]
        ends = np.cumsum([len([*run]) for _, run in groupby(self.worths[name], kind_of)]).tolist()
        below = [[], *self.just_below.values()]
        return Problem(
            self._terms(name, hands),
            list(map(slice, [0, *ends], ends)),
            losses,
            _bids_of(self.rules, name),
            np.array([np.isin(calls, spot.legal) for spot in spots]),
            np.array([[spot.to_beat in own for own in below] for spot in spots]),
        )

    def _needs(self, name: str, problem: Problem, sight: Sight) -> dict[Call, Needs]:
        """Give the best thresholds for a count. One that every hand reaches is 0."""
        count, needs = self.count(name), {}
        fewest = (problem.terms @ count[0].astype(np.float32)).min()
        for bid, [pair] in best_needs(problem, count)[1].items():
            usual, next_up = (None if p == NEVER else 0 if p <= fewest else int(p) for p in pair)
            needs[bid] = Needs(
                name, usual, next_up, self.just_below[bid], self._trumps_for(bid, sight)
            )
        return needs


def _without_blunders(
    fit: _Fit, needs: dict[Call, Needs], spots: list[Spot], hands: Hands, sample: Hands
) -> tuple[_Fit, dict[Call, Needs]]:
    """Refit with stress on the dearest kinds of hand, and keep the crib whose worst costs least."""
    dealt, turns = np.bincount(hands.kinds, hands.shares), np.array([spot.turns for spot in spots])
    costs = fit.costs_by_kind(spots, hands, needs)
    best, least, most = (fit, needs), costs.max(), _MOST_FOR_SAFETY * turns @ costs @ dealt
    for stress in _STRESSES:
        if least <= _BLUNDER:
            break
        spots = [
            spot._replace(stress=spot.stress + (own > _BLUNDER) * stress / (spot.turns * dealt))
            for spot, own in zip(spots, costs, strict=True)
        ]
        fit = replace(fit, worths=dict(fit.worths))
        fit.choose_form(spots, sample)
        for name, start in fit.worths.items():
            starts = [start, _guess(fit.rules, name, _SCALES[name][-1])]
            needs = needs | fit.improve(name, starts, spots, sample, needs)
        needs = fit.every_need(spots, hands, needs)
        costs = fit.costs_by_kind(spots, hands, needs)
        if costs.max() < least and turns @ costs @ dealt <= most:
            best, least = (fit, needs), costs.max()
    return best


def _example(
    fit: _Fit,
    values: CallValues,
    first: Spot,
    hands: Hands,
    needs: Mapping[Call, Needs],
    peeps: Mapping[Call, tuple[int, int]],
) -> Example:
    """Pick an ordinary hand with which the crib is right, and whose bid is just reached."""
    rules, name = fit.rules, next(iter(fit.worths))
    calls = fit.calls_at(first, hands, needs)
    points, features = fit.points(name, hands), features_of(rules.pack)
    opening = {bid: own.usual or 0 for bid, own in needs.items()}
    need = np.array([opening.get(call, 0) for call in range(len(rules.calls))])[calls]
    least, most = peeps.get(PASS, (1, 0))
    reasons_against = (  # the weightiest first
        (least <= points) & (points <= most),
        ~np.isin(calls, [PASS, *_bids_of(rules, name)]),
        values.chips[0].argmax(axis=1)[hands.groups] != calls,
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
    return Example(int(classes_of(rules.pack).hands[best]), int(points[best]), int(calls[best]))
