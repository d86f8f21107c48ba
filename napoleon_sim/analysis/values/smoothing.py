"""Chances for every hand class from a few deals of each, by fitting a small network to them all.

A class met twenty times has a chance known to a tenth. Its neighbours bring that near a hundredth.
"""

from itertools import pairwise

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.cards import SUITS
from napoleon_sim.rules.pack import FULL_SIZE, Pack
from napoleon_sim.strategies.bidders.features import features_of

_HIDDEN, _STEPS, _BATCH, _RATE = np.array([64, 48]), 2200, 384, 0.008
_USUAL_TRIES = 1_500_000
"""Those sizes suit this many. More deserve a wider network, trained for longer."""
_OWN_EVIDENCE = 1500
"""The tries at which a class's own record counts as much as the network's word."""
_FEATURES = [
    *("trumps", "top_trumps", "sure_tricks", "trump_high", "trump_second", "trump_third"),
    *("aces", "kings", "side_aces", "side_kings", "side_high", "side_second"),
    *("suits", "high_card", "points"),
]
"""Named, so that a new feature doesn't change what a seed solves to."""


def smoothed_chances(pack: Pack, hits: Array, tries: Array, seed: int) -> Array:
    """`hits` has a row for each class, out of its `tries`, and a column for each event."""
    inputs, generator = _inputs(pack), np.random.default_rng(seed)
    more = max(tries.sum() / _USUAL_TRIES, 1)
    steps, batch = int(_STEPS * more**0.85), int(_BATCH * more**0.25)
    sizes = [inputs.shape[1], *(_HIDDEN * more**0.3).astype(int), hits.shape[1]]
    layers = [
        generator.normal(0, before**-0.5, (before + 1, after)).astype(np.float32)
        for before, after in pairwise(sizes)
    ]
    hits, tries = hits.astype(np.float32), tries.astype(np.float32)[:, None]
    drift, energy = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step in range(1, steps + 1):  # Adam, on the binomial likelihood
        rows = generator.integers(len(inputs), size=batch)
        *seen, chances = _forward(layers, inputs[rows])
        error = (chances * tries[rows] - hits[rows]) / (tries[rows].sum() + 1)
        rate = _RATE * min(step / 200, 1 - step / steps)
        for at in reversed(range(len(layers))):
            slope = np.vstack([seen[at].T @ error, error.sum(axis=0)])
            if at:
                error = error @ layers[at][:-1].T * (seen[at] > 0)
            drift[at] += 0.1 * (slope - drift[at])
            energy[at] += 0.01 * (slope**2 + 1e-16 - energy[at])
            layers[at] -= rate * drift[at] / np.sqrt(energy[at])
    chances = _forward(layers, inputs)[-1]
    return np.asarray(chances + (hits - chances * tries) / (tries + _OWN_EVIDENCE))


def _inputs(pack: Pack) -> Array:
    """A bidder's features, and for each suit and rank the cards held that are at least as high."""
    hands = classes_of(pack).hands
    held = np.unpackbits(hands.astype("<i8").view(np.uint8).reshape(-1, 8), 1, FULL_SIZE, "little")
    by_rank = held.reshape(len(hands), -1, len(SUITS))
    at_least = by_rank[:, ::-1].cumsum(axis=1, dtype=np.float32).reshape(held.shape)
    inputs = np.hstack([at_least, features_of(pack)[_FEATURES].to_numpy(np.float32)])
    inputs -= inputs.mean(axis=0)
    inputs /= inputs.std(axis=0).clip(min=0.5)
    return inputs


def _forward(layers: list[Array], inputs: Array) -> list[Array]:
    values = [inputs]
    for layer in layers[:-1]:
        values.append((values[-1] @ layer[:-1] + layer[-1]).clip(min=0))
    logits = values[-1] @ layers[-1][:-1] + layers[-1][-1]
    return [*values, 1 / (1 + np.exp(-logits.clip(-20, 20)))]
