"""The sums from which means, and the intervals of their differences, follow."""

import numpy as np

from napoleon_sim.kernel.core.jit import kernel
from napoleon_sim.kernel.core.lanes import Array

Sums = dict[str, Array]


def moments(samples: Array) -> Sums:
    """Sums and cross-products of quantities (the rows) measured on the same deals."""
    products = np.zeros((len(samples), len(samples)), np.int64)
    _multiply(samples, products)
    return {"sums": samples.sum(axis=1, dtype=np.int64), "products": products}


@kernel
def _multiply(samples: Array, products: Array) -> None:
    for one in range(len(samples)):
        for other in range(one + 1):
            total = 0
            for deal in range(samples.shape[1]):
                total += samples[one, deal] * samples[other, deal]
            products[one, other] = products[other, one] = total
