"""Choosing the maxims, and their order, that give up least to a table's own card play.

A list is judged by what its card at each turn would have gained over the card that was played.
Turns at which the same maxims apply are summed first, so a list takes microseconds to judge.
"""

import itertools
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.card_leaks.trying import OtherCards, other_cards
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.strategies.players.maxims.catalogue import (
    MAXIMS,
    Maxim,
    Scene,
    last_resort,
    scene_of,
)

MOST_MAXIMS = 10
MOST_AT_MISERE = 4
LARGEST_BATCH = 1 << 13
_LEAST_GAIN = 0.0004
"""The chips a deal that a maxim must gain to be worth remembering."""
_PER_WORD = 0.00001
"""What each of its words adds to that, so that of two like maxims the shorter is taken."""
_BEAM = 8
"""How many lists of each length are carried on."""
_OF_SCENE = {scene: [each for each in MAXIMS if each.scene == scene] for scene in Scene}
_WIDEST = max(map(len, _OF_SCENE.values()))
_PATTERN = np.dtype([("scene", np.int64), ("applying", np.int64), ("gains", np.int64, _WIDEST)])
"""The turns of a scene at which just some maxims apply, a bit for each, and what each gains."""

Order = tuple[int, ...]
"""Some of a scene's maxims, by their places in it."""


def choose_maxims(setup: Setup, field: Entrant, deals: int) -> list[Maxim]:
    """Give the best list that is found for one player at a table of `field`, scene by scene."""
    job = partial(_patterns, setup.table([field]))
    total = setup.runner.total(job, deals, label="Choosing maxims", largest=LARGEST_BATCH)
    setup.runner.raise_if_stopped()
    patterns, scale = np.concatenate(total.kept), deals * setup.players * setup.parts_a_chip
    chosen: list[Maxim] = []
    for is_misere, most in ((False, MOST_MAXIMS), (True, MOST_AT_MISERE)):
        scenes = [scene for scene in Scene if scene.is_misere == is_misere]
        orders = [_Sample.of(patterns, scene, scale).best_of_each_length(most) for scene in scenes]
        mixes = itertools.product(*(own.items() for own in orders))
        allowed = (mix for mix in mixes if sum(len(order) for order, _ in mix) <= most)
        best = max(allowed, key=lambda mix: sum(merit for _, merit in mix))
        for scene, (order, _) in zip(scenes, best, strict=True):
            chosen += [_OF_SCENE[scene][place] for place in order]
    return chosen


def tried_for_maxims(table: Table, first: int, count: int) -> OtherCards:
    return other_cards(table, np.arange(first, first + count) + Block.CHOOSING_MAXIMS)


def _patterns(table: Table, first: int, count: int) -> Sums:
    """Give as `keep` the patterns of one batch. A gain is counted from the last resort's card."""
    tried = tried_for_maxims(table, first, count)
    scenes, found = scene_of(tried.turns), [np.zeros(0, _PATTERN)]
    for scene in map(Scene, np.unique(scenes)):
        own = tried.where(np.flatnonzero(scenes == scene))
        cards = [maxim.card(own.turns) for maxim in _OF_SCENE[scene]]
        usual = own.gain_of(last_resort(own.turns))
        applying = sum((card != 0) << place for place, card in enumerate(cards))
        gains = [(own.gain_of(card) - usual) * (card != 0) for card in cards]
        found.append(_summed(scene, np.asarray(applying), gains))
    return {"keep": np.concatenate(found)}


def _summed(scene: Scene, applying: Array, gains: Sequence[Array]) -> Array:
    """Add up the gains of each maxim, shape (maxims, rows), over the rows that are alike."""
    distinct, kinds = np.unique(applying, return_inverse=True)
    patterns = np.zeros(len(distinct), _PATTERN)
    patterns["scene"], patterns["applying"] = scene, distinct
    for place, own in enumerate(gains):
        patterns["gains"][:, place] = np.bincount(kinds, own, len(distinct))
    return patterns


class _Sample(NamedTuple):
    """One scene's patterns."""

    applies: Array
    """1 where a maxim applies and 0 elsewhere, with shape (maxims, patterns)."""
    gains: Array
    """In chips a deal, with the same shape."""
    burdens: Array
    """What each maxim must gain to be worth its place, with shape (maxims,)."""

    @classmethod
    def of(cls, patterns: Array, scene: Scene, scale: int) -> "_Sample":
        own, maxims = patterns[patterns["scene"] == scene], _OF_SCENE[scene]
        own = _summed(scene, own["applying"], list(own["gains"].T))
        words = np.array([len(maxim.words.split()) for maxim in maxims])
        return cls(
            own["applying"] >> np.arange(len(maxims))[:, None] & 1,
            own["gains"].T[: len(maxims)] / scale,
            _LEAST_GAIN + _PER_WORD * words,
        )

    def best_of_each_length(self, most: int) -> dict[Order, float]:
        """Grow the best lists a maxim at a time, and try replacing each maxim of the best."""
        best: dict[Order, float] = {(): 0.0}
        beam: list[Order] = [()]
        for length in range(1, min(most, len(self.burdens)) + 1):
            merits: dict[Order, float] = {}
            for order in beam:
                merits |= self._with_one_more(order)
            top = max(merits, key=merits.__getitem__)
            for place in range(length):
                merits |= self._with_one_more(top[:place] + top[place + 1 :])
            by_members: dict[frozenset[int], Order] = {}
            for order in sorted(merits, key=merits.__getitem__, reverse=True):
                by_members.setdefault(frozenset(order), order)
            beam = list(by_members.values())[:_BEAM]
            best[beam[0]] = merits[beam[0]]
        return best

    def _with_one_more(self, order: Order) -> dict[Order, float]:
        """Put each other maxim in its best place, which of equals is the last, and give merits."""
        undecided = np.cumprod([self.applies[0] | 1, *(1 - self.applies[list(order)])], axis=0)
        earned = sum(
            (self.gains[own] * undecided[place] for place, own in enumerate(order)),
            start=np.zeros(self.gains.shape[1]),
        )
        changes = (self.gains - self.applies * earned) @ undecided.T
        merits = (changes + earned.sum() - self.burdens[list(order)].sum()).T - self.burdens
        merits = merits.round(10)  # so that a tie is one on every machine
        places = len(order) - merits[::-1].argmax(axis=0)
        return {
            (*order[:place], new, *order[place:]): merits[place, new]
            for new, place in enumerate(places.tolist())
            if new not in order
        }
