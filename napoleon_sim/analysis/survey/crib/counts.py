"""The full crib's point counts, from a logistic regression on whether a bid is high enough.

Only the report imports this module, as scikit-learn takes a second to load.
"""

import itertools
from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.isotonic import isotonic_regression
from sklearn.linear_model import LogisticRegression

from napoleon_sim.analysis.survey.crib.spots import Hands, Spot, draw_by, penalty
from napoleon_sim.kernel import Array
from napoleon_sim.rules.cards import RANKS
from napoleon_sim.rules.contracts import Call, Contract, Rules
from napoleon_sim.strategies.bidders.features import count_terms

_HIGH_BIDS = ([["top"], ["second"], ["later", "head", "under"]], ["two trumps"])
_TERMS = {
    "small": ([["top"], ["lower", "side"]], ["side pair", "two trumps"]),
    "four": _HIGH_BIDS,
    "nap": _HIGH_BIDS,
    "misere": ([["lowest", "higher"]], []),
}
"""Each count's kinds of card, in sets of which every hand has as many, and then its extras."""
_MOST_POINTS = 30
"""What the best card of a count is worth."""
_RARE_TURNS = 0.0005
"""A spot with fewer turns a deal shapes no count."""
_TURNS_EXPONENT = 0.7
"""A spot weighs its turns to this power, since people reach the rare ones more than `solved`."""
_SMALLEST_STAKE = 1e-6
"""A question is left out unless so many chips a deal ride on each of its two answers."""
_CASES = (3000, 6000, 12_000)
"""The regression is fitted three times over, on about this many cases in turn."""
_RIDGE_PENALTY = 3e-6


def count_for(bid: Contract) -> str:
    """Name the count by which a bid is made."""
    return {0: "misere", 4: "four", 5: "nap"}.get(bid.target, "small")


def fit_count(rules: Rules, name: str, spots: Sequence[Spot], hands: Hands, seed: int) -> pd.Series:
    """Give the whole points that each term of the count `name` is worth."""
    terms, (kinds_by_set, extras) = count_terms(rules.pack), _TERMS[name]
    sets = [[f"{kind} {rank}" for kind in kinds for rank in RANKS] for kinds in kinds_by_set]
    sets[0].append("joker")
    sets = [[term for term in own if terms[term].any()] for own in sets]
    used = [*itertools.chain(*sets), *extras]
    gains = _gains_by_question(rules, name, spots, hands)
    held, ranks = terms[used].iloc[hands.classes], RANKS[::-1] if name == "misere" else RANKS
    ladders = [
        [term for rank in ranks if (term := f"{kind} {rank}") in used]
        for kind in itertools.chain(*kinds_by_set)
    ]
    # Each rank is fitted as a step up from the one below it. A rank that never bears on a bid then
    # stays level with its neighbour, where by itself it would be fitted to nothing.
    steps = pd.DataFrame(np.eye(len(used), dtype=np.float32), used, used)
    for ladder in ladders:
        steps.loc[ladder, ladder] = np.tri(len(ladder), dtype=np.float32)
    inputs = held.to_numpy(np.float32) @ steps.to_numpy()
    worth = steps @ (shared_slopes(inputs, gains, seed) if len(gains) else np.zeros(len(used)))
    for ladder in filter(None, ladders):
        worth[ladder] = isotonic_regression(worth[ladder])
    for own in sets:  # every hand has as many of these, so the least may be worth nothing
        worth[own] -= worth[own].min()
    return (worth * _MOST_POINTS / max(worth.abs().max(), 1e-9)).round().astype(int)


def _gains_by_question(rules: Rules, name: str, spots: Sequence[Spot], hands: Hands) -> Array:
    """Ask of each spot and bid of a count, "is this hand worth at least that bid?".

    The result, of shape (questions, hands), is what rides on each answer, and is positive for yes.
    """
    misere = rules.calls.index("misere") if "misere" in rules.calls else None
    questions = []
    for spot in spots:
        for call in spot.legal[1:]:
            if count_for(rules.contract(call)) == name and spot.turns > _RARE_TURNS:
                yes, no = _sides(spot.legal, call, misere)
                gain = spot.costs[:, no].min(axis=1) - spot.costs[:, yes].min(axis=1)
                weighed = np.sign(gain) * penalty(abs(gain)) * spot.turns**_TURNS_EXPONENT
                gains = weighed[hands.groups] * hands.shares
                if min(gains.clip(min=0).sum(), -gains.clip(max=0).sum()) > _SMALLEST_STAKE:
                    questions.append(gains)
    return np.array(questions, np.float32)


def _sides(legal: list[Call], call: Call, misere: Call | None) -> tuple[list[Call], list[Call]]:
    """Split the calls into those that mean yes to `call` and those that mean no.

    Misère has a count of its own, which overrules those of the bids beneath it.
    """
    if call == misere:
        return [call], [other for other in legal if other != call]
    yes = [other for other in legal if other >= call and other != misere]
    return yes, [other for other in legal if other < call]


def shared_slopes(terms: Array, gains: Array, seed: int) -> Array:
    """Fit one slope for each term, and one threshold for each question.

    `terms` has shape (hands, terms) and `gains` (questions, hands). Most hands are far from any
    threshold and teach nothing, so each fit draws its cases from those that the last one doubted.
    """
    # The ridge penalty is set against what rides on the rarer answers, since they shape the fit.
    rarer = np.minimum(gains.clip(min=0).sum(axis=1), -gains.clip(max=0).sum(axis=1))
    generator, stakes = np.random.default_rng(seed), abs(gains) / rarer.sum()
    terms, size = terms.astype(np.float32), terms.shape[1]
    model = LogisticRegression(
        fit_intercept=False, solver="newton-cholesky", tol=1e-6, warm_start=True
    )
    doubts = np.ones_like(stakes)
    for cases in _CASES:
        drawn, chances = draw_by(_balanced(stakes * doubts, gains > 0).ravel(), cases, generator)
        questions, hands = np.divmod(drawn, len(terms))
        inputs = np.hstack([terms[hands], np.eye(len(gains))[questions]])
        # Dividing the weights is the same as multiplying the ridge penalty, whose own argument
        # scikit-learn renamed in 1.10.
        weights = stakes[questions, hands] / chances / _RIDGE_PENALTY
        model.fit(inputs, gains[questions, hands] > 0, weights)
        fitted = model.coef_[0].astype(np.float32)
        margins = np.sign(gains) * (terms @ fitted[:size] + fitted[size:, None])
        doubts = 1 / (1 + margins.clip(min=0) ** 3)
    return np.asarray(fitted[:size])


def _balanced(weights: Array, is_yes: Array) -> Array:
    """Scale each question's weights so that a rare answer is drawn as often as the usual one."""
    yes, no = ((weights * side).sum(axis=1, keepdims=True) for side in (is_yes, ~is_yes))
    return np.asarray(weights * np.sqrt(np.minimum(yes, no)) / np.where(is_yes, yes, no))
