"""The pool and the doubled stakes, which go on from one deal to the next."""

from typing import Any, Literal, NamedTuple

Chips = Any
"""A number of chips, or an array of them."""

MAX_POOL = 10_000
"""A failed Nap never pays in more, and no larger pool may be asked about."""
MAX_STAKES = 8
"""However many deals in a row are thrown in, the stakes are never more times the usual ones."""


class Pool(NamedTuple):
    """What a table pays into its pool, besides any peeps."""

    ante: int = 0
    """From each player, whenever the pool is empty."""
    dealer: int = 0
    """From each dealer."""
    failed_nap: int | Literal["doubles"] = 0
    """From a bidder who would have taken the pool, and fails."""

    def forfeit(self, pool: int) -> int:
        """Give what a failed Nap pays into a pool of this size."""
        return min(pool, MAX_POOL) if self.failed_nap == "doubles" else self.failed_nap

    def dues(self, left: int, players: int) -> list[int]:
        """Give what each seat pays before the cards are dealt, into a pool with so much `left`."""
        ante = 0 if left else self.ante
        return [*[ante] * (players - 1), ante + self.dealer]


class Carry(NamedTuple):
    """What a deal takes over from those before it."""

    pool: int = 0
    """The chips in the pool."""
    stakes: int = 1
    """What every bid's winnings and losses are multiplied by. Payments to the pool aren't."""

    def opened(self, terms: Pool, players: int) -> tuple[list[int], "Carry"]:
        """Start a deal: give what each seat pays in, and what the deal is then played for."""
        dues = terms.dues(self.pool, players)
        return dues, self._replace(pool=self.pool + sum(dues))


def shares(pool: Chips, players: int) -> list[Chips]:
    """Share a pool that is left at the end. Odd chips go one each, from the last eldest hand on."""
    return [pool // players + (seat < pool % players) for seat in range(players)]
