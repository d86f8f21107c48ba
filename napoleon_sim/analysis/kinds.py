"""A kind of hand: every hand that has some cards and meets some conditions.

One hand is the smallest kind. Conditions are on a bidder's columns, so they pick whole classes.

The hands that fit are listed and drawn from, so a rare kind takes no longer than a common one. Each
has its suits renamed as a single hand does, which makes a kind's figures the mean of its hands'.
After other seats' calls, a hand weighs more if it leaves more hands that would have made them, but
`dealt` ignores the calls.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from napoleon_sim.analysis.figures import Detail, figures
from napoleon_sim.analysis.values.suits import SuitNames
from napoleon_sim.errors import NapError
from napoleon_sim.io.conditions import Condition, Conditions, value_name
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import all_hands, classes_of
from napoleon_sim.kernel.jobs.run_model import RunModel
from napoleon_sim.kernel.jobs.sampler import Clue
from napoleon_sim.rules.cards import HAND_SIZE, Cards, count, names
from napoleon_sim.rules.pack import Pack
from napoleon_sim.strategies.bidders.features import features_of

ANY_CARD = "?"
_INCLUSIVE = {">": ">=", "<": "<=", "!=": "="}
"""For each sign that leaves its own value out, the nearest sign that takes it in."""


@figures
class OfAKind:
    """What an answer says of the hands that it is about."""

    hand: list[str]
    """Five cards, with `?` for each that may be any."""
    where: str | None
    dealt: float
    """The chance of being dealt such a hand, which is exact if the pack is shuffled."""
    pack_hands: Detail[int]
    """How many hands the pack has, of which `hand_count` are such hands."""
    hand_count: Detail[int]


@dataclass(frozen=True)
class HandKind:
    pack: Pack
    held: Cards
    conditions: Conditions = ()

    @property
    def is_one_hand(self) -> bool:
        return count(self.held) == HAND_SIZE

    @cached_property
    def by_class(self) -> Array:
        """How many hands of each class are of this kind, shape (classes,)."""
        classes = classes_of(self.pack)
        if not self.held:
            return np.asarray(classes.weights * self._fits)
        holding = classes.of_hands(all_hands(self.pack.cards & ~self.held, self.held))
        return np.asarray(np.bincount(holding, minlength=len(classes.hands)) * self._fits)

    @property
    def size(self) -> int:
        """How many hands are of this kind."""
        return 1 if self.is_one_hand else int(self.by_class.sum())

    def dealt(self, model: RunModel | None, groups: Array | None = None) -> Array:
        """Give the chance of being dealt such a hand, or one of each of the `groups` of classes.

        `groups` has shape (classes,), and the result has shape (groups,).
        """
        counts = classes_of(self.pack).weights
        hands = self.by_class * ((model or classes_of(self.pack)).weights / counts)
        found = hands.sum(keepdims=True) if groups is None else np.bincount(groups, hands)
        return np.asarray(found / counts.sum())

    def clue(self, suits: SuitNames) -> Clue:
        """Tell the sampler of it, in the analysis's own suits."""
        narrows = self.conditions and not self.is_one_hand
        chances = self._fits.astype(np.uint16) if narrows else None
        return Clue(suits.inside(self.held), chances=chances)

    def result_fields(self, model: RunModel | None) -> dict[str, Any]:
        """Give the fields of `OfAKind`."""
        return {
            "hand": _written(self.held),
            "where": _joined(self.conditions) or None,
            "dealt": self.dealt(model).item(),
            "pack_hands": math.comb(count(self.pack.cards), HAND_SIZE),
            "hand_count": self.size,
        }

    @cached_property
    def _fits(self) -> Array:
        """Whether each class meets the conditions, shape (classes,)."""
        fits = np.ones(len(classes_of(self.pack).hands), bool)
        for condition in self.conditions:
            fits &= condition.holds(features_of(self.pack)[condition.column].to_numpy())
        return fits


def kind_of(pack: Pack, held: Cards, conditions: Conditions) -> HandKind:
    """Make the kind, or refuse it with the nearest conditions that some hand does meet."""
    kind = HandKind(pack, held, conditions)
    if not conditions or kind.by_class.any():
        return kind
    mended, causes = list[Condition](), []
    left = HandKind(pack, held).by_class > 0
    for condition in conditions:
        column = features_of(pack)[condition.column].to_numpy()
        possible, own = np.unique(column[left]), condition
        if not condition.holds(possible).any():
            causes.append(_limits(condition.column, possible, is_narrowed=bool(held or mended)))
            nearest = possible[np.abs(possible - condition.value).argmin()]
            sign = _INCLUSIVE.get(condition.sign, condition.sign)
            own = Condition(condition.column, sign, int(nearest))
        mended.append(own)
        left &= own.holds(column)
    which = f" {' '.join(_written(held))}" if held else ""
    raise NapError(
        f'No hand{which} has {_joined(conditions)}, as {causes[0]}: try "{_joined(mended)}".'
    )


def _limits(column: str, possible: Array, is_narrowed: bool) -> str:
    least, most = (value_name(column, value) for value in possible[[0, -1]])
    extent = f"is always {least}" if least == most else f"runs from {least} to {most}"
    has_gaps = len(possible) <= possible[-1] - possible[0]
    then, gaps = "then " if is_narrowed else "", ", with gaps" if has_gaps else ""
    return f"{column} {then}{extent}{gaps}"


def _written(held: Cards) -> list[str]:
    return names(held) + [ANY_CARD] * (HAND_SIZE - count(held))


def _joined(conditions: Sequence[Condition]) -> str:
    return ", ".join(map(str, conditions))
