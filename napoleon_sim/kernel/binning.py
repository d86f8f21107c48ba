"""`np.bincount` for whole rows, which numpy would have to add up a column at a time."""

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jit import kernel


def sums_by_bin(bins: Array, rows: Array) -> Array:
    """Add up the rows that share a bin, for each of several ways to bin them.

    `bins` has shape (ways, rows) and is never negative, and `rows` has shape (rows, columns). The
    sums have shape (ways, bins, columns).
    """
    sums = np.zeros((len(bins), bins.max() + 1, rows.shape[1]), rows.dtype)
    _add_rows(bins, rows, sums)
    return sums


@kernel
def _add_rows(bins: Array, rows: Array, sums: Array) -> None:
    for way in range(len(bins)):
        for row in range(len(rows)):
            its_bin = bins[way, row]
            for column in range(rows.shape[1]):
                sums[way, its_bin, column] += rows[row, column]
