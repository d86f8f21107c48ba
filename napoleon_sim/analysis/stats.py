"""95% intervals from the kernel's sums.

A rate has Wilson's interval, so 10 of 10 is 72% to 100%. A mean has the normal one, widened for
outcomes that haven't turned up. Only a count, or what the cards prove, has an interval of no width.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from napoleon_sim.runner import Total

Floats = NDArray[np.float64]
Z = 1.959963984540054
"""A 95% interval reaches this many standard errors to each side."""


class Estimate(NamedTuple):
    """A figure and the ends of its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        return cls(value, value, value)

    @property
    def margin(self) -> float:
        return max(self.value - self.low, self.high - self.value)

    def scaled(self, factor: float, offset: float = 0) -> "Estimate":
        """Multiply by `factor`, which must not be negative, and then add `offset`."""
        return Estimate(*(part * factor + offset for part in self))

    def named(self, name: str, prefix: str = "") -> dict[str, Any]:
        """Give the value and the interval's ends as the columns of a row."""
        return {name: self.value, f"{prefix}low": self.low, f"{prefix}high": self.high}


def rate(hits: float, tries: float, wider: float = 1) -> Estimate:
    """Give a share, with Wilson's interval. `wider` is from `widening`."""
    if not tries:
        return Estimate.exact(math.nan)
    share, spread = float(hits / tries), Z * Z * wider / float(tries)
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Estimate(share, min(share, max(0, centre - half)), max(share, min(1, centre + half)))


def rate_of(happened: NDArray[np.bool_]) -> Estimate:
    """Give the share of deals in which something `happened`, which has shape (deals,)."""
    return rate(int(np.count_nonzero(happened)), len(happened))


def standard_error(total: int, squares: int, samples: int) -> float:
    scatter = int(squares) * samples - int(total) ** 2
    return math.sqrt(scatter / (samples**2 * (samples - 1))) if samples > 1 else math.inf


def widening(spread: Sequence[int], stretches: int, hits: int, squares: int, tries: int) -> float:
    """Say how many times the variance of `hits / tries` is what unrelated tries would give it.

    The tries come in `stretches` that are unrelated. `spread` has the sums over those of hits
    squared, hits times tries and tries squared. `squares` sums each single try's hits squared.
    """
    unrelated = (squares * tries - hits**2) * tries
    if stretches < 2 or not unrelated:
        return 1
    related = spread[0] * tries**2 - 2 * spread[1] * hits * tries + spread[2] * hits**2
    return max(related / unrelated * stretches / (stretches - 1), 1)


def mean(
    total: int, squares: int, samples: int, bound: float, step: float = math.inf, wider: float = 1
) -> Estimate:
    """Estimate the mean of a quantity that lies within `bound` of zero.

    An outcome that hasn't turned up may still have a chance of about 4 in `samples`. The normal
    interval is widened by what the most extreme one would add, so it never has no width. Where a
    sample is a sum of many deals, `step` is the most that one of them could change it.
    `wider` is from `widening`.
    """
    value = int(total) / samples
    noise = Z * standard_error(total, squares, samples) * math.sqrt(wider)
    unseen = Z * Z / (samples + Z * Z)
    low = value - math.hypot(noise, unseen * min(bound + value, step))
    high = value + math.hypot(noise, unseen * min(bound - value, step))
    return Estimate(value, max(low, -bound), min(high, bound))


class Moments:
    """Quantities measured on the same deals, so that their differences are paired."""

    def __init__(self, total: Total, bound: float, step: float = math.inf, unit: float = 1) -> None:
        """Every figure is multiplied by `unit`.

        `bound` and `step` are as in the function `mean`.
        """
        self.samples, self._bound, self._step, self._unit = total.deals, bound, step, unit
        self._sums, self._products = total.sums["sums"], total.sums["products"]

    def mean(self, one: int) -> Estimate:
        return mean(
            self._sums[one], self._products[one, one], self.samples, self._bound, self._step
        ).scaled(self._unit)

    def error(self, one: int) -> float:
        return self._unit * standard_error(self._sums[one], self._products[one, one], self.samples)

    def gap(self, one: int, other: int) -> Estimate:
        """Estimate how far the quantity in place `one` is above that in place `other`."""
        if one == other:
            return Estimate.exact(0)
        return mean(
            *self._difference(one, other), self.samples, 2 * self._bound, 2 * self._step
        ).scaled(self._unit)

    def gap_error(self, one: int, other: int) -> float:
        return self._unit * standard_error(*self._difference(one, other), self.samples)

    def _difference(self, one: int, other: int) -> tuple[int, int]:
        products = self._products
        squares = products[one, one] + products[other, other] - 2 * products[one, other]
        return self._sums[one] - self._sums[other], squares


def share(part: int, whole: int, is_exact: bool) -> Estimate:
    """Give `part` over `whole`, with Wilson's interval unless it `is_exact`."""
    return Estimate.exact(part / whole) if is_exact and whole else rate(part, whole)
