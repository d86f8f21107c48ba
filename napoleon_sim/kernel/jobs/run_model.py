"""A model of an unshuffled table's deals, for the questions that can't follow the true run.

It remembers many packs as a true run gathered them. A deal of the model is any of those, cut
anywhere, so its deals are unrelated and can be dealt from their numbers like any others.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.engine import Deals, Script, kept_fields, new_packs
from napoleon_sim.kernel.engine.card_bytes import bytes_of
from napoleon_sim.kernel.jobs.patterns import BANDS, patterns_of
from napoleon_sim.kernel.jobs.runs import WARM_UP
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, each
from napoleon_sim.rules.gathering import places_of
from napoleon_sim.rules.pack import Pack

_RUNS = 1920
_PACKS_A_RUN = 96


@dataclass(frozen=True, eq=False)
class RunModel:
    pack: Pack
    dealt_in: int
    make_table: Callable[[], Table]
    """It gives the table whose run is remembered, and is called only if the packs are needed."""

    @cached_property
    def packs(self) -> Array:
        """Card bytes from the top, with shape (packs, cards)."""
        table, kept = self.make_table(), []
        cards, packs = [*each(table.rules.pack.cards)], cast(Array, new_packs(table, _RUNS))
        apart = -(-len(cards) // (HAND_SIZE * table.dealt_in))  # about a turn through the pack
        first, step = 0, WARM_UP + _PACKS_A_RUN * apart
        for rounds in [WARM_UP, *[apart] * (_PACKS_A_RUN - 1)]:
            runs = Deals(range(first, _RUNS * step, step), packs=packs, rounds=rounds)
            kept_fields(table, runs, [Script()])
            kept.append(np.hstack(list(packs)).T)
            first += rounds
        found = np.ascontiguousarray(np.vstack(kept))
        is_due = found[:, 0] == 0
        unshuffled = np.tile(bytes_of(cards), (is_due.sum(), 1))
        found[is_due] = np.random.default_rng(table.seed).permuted(unshuffled, axis=1)
        return found

    @cached_property
    def places(self) -> Array:
        """Where each seat's cards lie below the cut, with shape (seats, cards)."""
        return np.array([places_of(seat, self.dealt_in) for seat in range(self.dealt_in)])

    @cached_property
    def weights(self) -> Array:
        """How often each class is dealt, with shape (classes,), out of as many as there are hands.

        A class is too rare to count by itself, so it has its share of its pattern's deals.
        """
        patterns, classes = patterns_of(self.pack, BANDS[0]), classes_of(self.pack)
        seen = patterns.count_in(self.packs, self.places)[patterns.renamed].mean(axis=1)
        own = patterns.of_hands(classes.hands)
        seen += 1 / patterns.renamed.shape[1]  # as if each had been seen once more
        weights = classes.weights * seen[own] / patterns.sizes[own]
        return np.asarray(weights * (classes.weights.sum() / weights.sum()))
