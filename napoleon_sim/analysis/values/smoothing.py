"""Chances for every hand class from a few deals of each, by fitting a small network to them all.

A class met twenty times has a chance known to a tenth. Its neighbours bring that near a hundredth.
"""

from itertools import pairwise

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.cards import RANKS, SUITS
from napoleon_sim.rules.pack import FULL_SIZE, Pack
from napoleon_sim.strategies.bidders.features import features_of

_HIDDEN = np.array([64, 48])
"""The units in each hidden layer."""
_STEPS = 2200
_BATCH = 384
"""Each step of training sees this many classes."""
_LEARNING_RATE = 0.008
_WARM_UP_STEPS = 200
_USUAL_TRIES = 1_500_000
"""The network's size and steps suit this many tries. More get a wider one, trained for longer."""
_USUAL_CLASSES = 50_000
"""A pack with fewer classes than this is learnt in fewer steps."""
_CLASSES_AT_ONCE = 16_384
"""The hidden layers of all the classes at once would fill 100 MB."""
_SHRINKAGE_TRIES = 1500
"""With this many tries, a class's own record counts as much as the network's estimate."""
_FEATURES = [
    *("trumps", "top_trumps", "sure_tricks", "trump_high", "trump_second", "trump_third"),
    *("aces", "kings", "side_aces", "side_kings", "side_high", "side_second"),
    *("suits", "high_card", "points"),
]
"""The features are listed by name, so that a new one doesn't change what a seed solves to."""


def smoothed_chances(pack: Pack, hits: Array, tries: Array, seed: int) -> Array:
    """Estimate the chance of each event, shape (classes, events).

    `hits` has that shape too, and counts out of `tries`, of shape (classes,).
    """
    inputs, generator = _inputs(pack), np.random.default_rng(seed)
    more = max(tries.sum() / _USUAL_TRIES, 1)
    fewer = np.clip(len(inputs) / _USUAL_CLASSES, 1 / 3, 1) if more == 1 else 1
    steps, batch = int(_STEPS * more**0.85 * fewer), int(_BATCH * more**0.25)
    sizes = [inputs.shape[1], *(_HIDDEN * more**0.3).astype(int), hits.shape[1]]
    network = _Network(sizes, generator)
    hits, tries = hits.astype(np.float32, order="C"), tries.astype(np.float32)[:, None]
    mean, square = np.zeros_like(network.weights), np.zeros_like(network.weights)
    for step in range(1, steps + 1):  # Adam, on the binomial likelihood
        rows = generator.integers(len(inputs), size=batch)
        *seen, chances = network.forward(inputs.take(rows, 0))
        tried = tries.take(rows, 0)
        gradient = network.gradient(
            seen, (chances * tried - hits.take(rows, 0)) / (tried.sum() + 1)
        )
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 + 1e-16 - square)
        rate = _LEARNING_RATE * min(step / _WARM_UP_STEPS, 1 - step / steps)
        network.weights -= rate * mean / np.sqrt(square)
    parts = np.split(inputs, range(_CLASSES_AT_ONCE, len(inputs), _CLASSES_AT_ONCE))
    chances = np.vstack([network.forward(part)[-1] for part in parts])
    return np.asarray(chances + (hits - chances * tries) / (tries + _SHRINKAGE_TRIES))


class _Network:
    """A small neural network, with ReLU hidden layers and a logistic output layer."""

    def __init__(self, sizes: list[int], generator: np.random.Generator) -> None:
        shapes = [(before + 1, after) for before, after in pairwise(sizes)]
        drawn = [generator.normal(0, (rows - 1) ** -0.5, rows * units) for rows, units in shapes]
        self.weights = np.concatenate(drawn, dtype=np.float32)
        """All the weights are in one row, so that a step of training is a few operations."""
        parts = np.split(self.weights, np.cumsum([len(each) for each in drawn[:-1]]))
        self.layers = [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]
        """Views of the weights, each of shape (inputs + 1, units). The last row is the bias."""

    def forward(self, inputs: Array) -> list[Array]:
        """Give what each layer is fed, and last the chances; each of shape (rows, its width)."""
        values = [inputs]
        for layer in self.layers:
            sums = values[-1] @ layer[:-1]
            sums += layer[-1]
            if layer is self.layers[-1]:
                values.append(1 / (1 + np.exp(-sums.clip(-20, 20))))
            else:  # numpy compares with an array much faster than with a number
                values.append(np.maximum(sums, np.zeros(sums.shape, np.float32), out=sums))
        return values

    def gradient(self, seen: list[Array], error: Array) -> Array:
        """Give the loss's slope in each weight, from its slope in the logits, (rows, events)."""
        slopes: list[Array] = []
        for layer, fed in zip(self.layers[::-1], seen[::-1], strict=True):
            slopes[:0] = (fed.T @ error).ravel(), np.einsum("ru->u", error)
            if layer is not self.layers[0]:
                error = error @ layer[:-1].T
                error *= fed > 0
        return np.concatenate(slopes)


def _inputs(pack: Pack) -> Array:
    """Describe each class to the network, shape (classes, inputs), with each input standardised.

    They are a bidder's features, and for each suit and rank the cards held that are as high.
    """
    hands = classes_of(pack).hands
    inputs = np.empty((len(hands), FULL_SIZE + len(_FEATURES)), np.float32)
    as_high = [
        sum(1 << higher for higher in range(rank * len(SUITS) + suit, FULL_SIZE, len(SUITS)))
        for rank in reversed(range(len(RANKS)))
        for suit in range(len(SUITS))
    ]
    inputs[:, :FULL_SIZE] = np.array([np.bitwise_count(hands & cards) for cards in as_high]).T
    inputs[:, FULL_SIZE:] = features_of(pack)[_FEATURES].to_numpy()
    inputs -= inputs.mean(axis=0)
    inputs /= inputs.std(axis=0).clip(min=0.5)
    return inputs
