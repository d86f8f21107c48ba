"""A match's score, as what each result of this deal does for one seat's chance of winning."""

from dataclasses import dataclass, field

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.evenings import play_evenings
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.contracts import MAX_PLAYERS

WHOLE_CHANCE = 60_000


def later_rounds(table: Table, rounds: int, offset: int, first: int, count: int) -> Sums:
    """Give what each of today's seats gains in the later rounds: `keep`, shape (seats, ways)."""
    starts = offset + np.arange(first, first + count) * rounds
    return {"keep": play_evenings(table, 1, starts, rounds).gains}


@dataclass(frozen=True, eq=False)
class Standing:
    seat: int
    finals: Array
    """The final chips but for this deal's, with shape (seats, ways for the later rounds to go)."""
    _known: dict[bytes, int] = field(default_factory=dict)

    def in_parts(self, parts: int) -> "Standing":
        """Give the standing that takes worths in so many parts of a chip."""
        return self if parts == 1 else Standing(self.seat, self.finals * parts)

    def chances(self, chips: Array) -> Array:
        """Turn worths of shape (seats, deals) into chances of the match, out of `WHOLE_CHANCE`."""
        # One number for each result, so that the few different ones are quickly found.
        codes = _SCATTER[: len(chips)] @ chips.astype(np.int64)
        _, examples, which = np.unique(codes, return_index=True, return_inverse=True)
        return np.array([self._chance(chips[:, deal]) for deal in examples], np.int32).take(which)

    def _chance(self, chips: Array) -> int:
        if (key := chips.tobytes()) not in self._known:
            finals = self.finals + chips[:, None]
            is_top = finals == finals.max(axis=0)
            self._known[key] = round(WHOLE_CHANCE * (is_top[self.seat] / is_top.sum(axis=0)).mean())
        return self._known[key]


_SCATTER = np.random.default_rng(0).integers(1 << 62, size=MAX_PLAYERS)
