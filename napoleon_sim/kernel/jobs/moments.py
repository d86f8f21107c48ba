"""The sums from which means, and the intervals of their differences, follow."""

import math
from collections.abc import Iterable
from functools import reduce

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jit import kernel

Sums = dict[str, Array]


def added(parts: Iterable[Sums]) -> Sums:
    return reduce(lambda one, other: {key: one[key] + other[key] for key in one}, parts)


def moments(samples: Array) -> Sums:
    """Give the `sums` and cross-`products` of samples with shape (quantities, deals)."""
    sums, products = np.zeros(len(samples), np.int64), np.zeros((len(samples),) * 2, np.int64)
    _multiply(np.ascontiguousarray(samples, np.int32), True, sums, products)
    return {"sums": sums, "products": products}


def sums_and_squares(samples: Array) -> tuple[Array, Array]:
    """Sum the samples, and their squares, over the last axis."""
    rows = np.ascontiguousarray(samples, np.int32).reshape(
        math.prod(samples.shape[:-1]), samples.shape[-1]
    )
    sums, products = np.zeros(len(rows), np.int64), np.zeros((len(rows),) * 2, np.int64)
    _multiply(rows, False, sums, products)
    return sums.reshape(samples.shape[:-1]), products.diagonal().reshape(samples.shape[:-1])


@kernel
def _multiply(samples: Array, is_crossed: bool, sums: Array, products: Array) -> None:
    for one in range(len(samples)):
        for other in range(0 if is_crossed else one, one + 1):
            first, second, total, product = samples[one], samples[other], 0, 0
            for deal in range(len(first)):
                total += first[deal]
                product += first[deal] * second[deal]
            sums[one], products[one, other], products[other, one] = total, product, product
