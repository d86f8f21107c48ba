"""The job behind `match`: whole evenings, side by side."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine import NO_SEAT, Deals, Lanes, Script, new_packs, play_deals
from napoleon_sim.kernel.jobs.moments import Sums, added, moments
from napoleon_sim.kernel.simd import Buffer, Vector, counting, largest, routine, when, where
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.pool import shares

WHOLE_WIN = 420
"""Any number of tied entrants can share it exactly."""
LARGEST, TIMES_WON, CHIPS_WON, LEFT, DOUBLED = _POOL_FACTS = range(5)
"""What is noted of an evening's pool, and last how many of its deals had raised stakes."""
_EXACT_SIZES = 1024
SIZES = np.append(np.arange(_EXACT_SIZES), _EXACT_SIZES * 1.01 ** np.arange(1465)).astype(np.int64)
"""Chips are counted by the least of these that they don't exceed, so that memory is fixed."""

_MOST_DEALS = 1 << 21
_SIDE_BY_SIDE = 64
"""This many evenings fill the widest vector."""
_ZERO = 1 << 31
"""Vector code compares numbers without their signs, so it counts chips from here."""


class Evenings(NamedTuple):
    """How some evenings went. The last axis of each array is the evenings."""

    gains: Array
    """Each entrant's at the end, with its share of any pool that is left."""
    depths: Array
    """The most that each entrant was down after any deal."""
    course: Array
    """The gains after each marked round, with shape (marks, entrants, followed evenings)."""
    pools: Array
    """Each of the facts from `LARGEST` to `DOUBLED`."""


class Schedule(NamedTuple):
    """Who sits where in each of some evenings."""

    line_ups: Array
    """The entrant in each seat at the first deal, with shape (line-ups, seats)."""
    evenings: int

    def tables(self, entrants: int, numbers: Array) -> Iterator[tuple[Array, Array]]:
        """Yield each line-up of the evenings with these `numbers`, and those that have it.

        The line-ups share the evenings in order. Evening m adds m to each entrant's number.
        """
        turns = -(-self.evenings // entrants)
        rows = numbers // entrants * min(len(self.line_ups), turns) // turns
        for row in np.unique(rows) if len(numbers) else [0]:
            own = numbers[rows == row]
            for step in range(entrants):
                yield (self.line_ups[row] + step) % entrants, own[own % entrants == step]


def match_sums(
    table: Table,
    schedule: Schedule,
    rounds: int,
    chips: int,
    marks: Array,
    followed: int,
    first: int,
    count: int,
) -> Sums:
    """Give each entrant's `wins`, how often it was `broke`, and the moments of its gain.

    `met`, `gains`, `squares` and `products` have shape (entrants, entrants), and are of the first
    entrant in the evenings that it shared with the second. One that sits twice counts once. The
    first `followed` matches keep the gains after each of the rounds in `marks`, under `keep`, with
    shape (marks, entrants, matches of each). Each entrant's `depths` are counted by `SIZES`, and so
    is the `largest` pool. The pool's facts have their moments as `pool_sums` and `pool_products`.
    """
    size, parts = len(table.entrants), []
    by_pair = ("met", "gains", "squares", "products")
    sums: Sums = {key: np.zeros((size, size), np.int64) for key in by_pair}
    sums |= {key: np.zeros(size, np.int64) for key in ("wins", "broke")}
    sums["depths"] = np.zeros((size, len(SIZES)), np.int64)
    courses: list[list[Array]] = [[] for _ in range(size)]
    for line_up, matches in schedule.tables(size, np.arange(first, first + count)):
        seated = table.seating([table.entrants[at] for at in line_up])
        gains, depths, course, pools = play_evenings(
            seated, 0, matches * rounds, rounds, marks, int(np.searchsorted(matches, followed))
        )
        who, seats = np.unique(line_up, return_index=True)
        pairs, own, is_top = np.ix_(who, who), moments(gains[seats]), gains == gains.max(axis=0)
        sums["met"][pairs] += len(matches)
        sums["gains"][pairs] += own["sums"][:, None]
        sums["squares"][pairs] += own["products"].diagonal()[:, None]
        sums["products"][pairs] += own["products"]
        sums["wins"][who] += (is_top[seats] * (WHOLE_WIN // is_top.sum(axis=0))).sum(axis=1)
        sums["broke"][who] += (depths[seats] >= chips).sum(axis=1)
        for entrant, seat in zip(who, seats, strict=True):
            sums["depths"][entrant] += _by_size(depths[seat])
            courses[entrant].append(course[:, seat])
        if table.rules.has_carry:
            parts.append(_pool_sums(pools))
    if first < followed and count:
        whole = [np.hstack(own) for own in courses]
        fewest = min(own.shape[1] for own in whole)
        sums["keep"] = np.stack([own[:, :fewest] for own in whole], axis=1)
    return sums | (added(parts) if parts else {})


def _pool_sums(pools: Array) -> Sums:
    return {f"pool_{key}": own for key, own in moments(pools).items()} | {
        "largest": _by_size(pools[LARGEST]),
        "evenings_won": np.array([np.count_nonzero(pools[TIMES_WON])]),
    }


def _by_size(chips: Array) -> Array:
    places, is_large = chips.astype(np.intp), chips >= _EXACT_SIZES
    places[is_large] = np.searchsorted(SIZES, chips[is_large])
    return np.bincount(places, minlength=len(SIZES))


def play_evenings(
    table: Table,
    passed: int,
    starts: Array,
    rounds: int,
    marks: Array | None = None,
    followed: int = 0,
) -> Evenings:
    """Play evenings that each start with an empty pool, and end by sharing what is left of it.

    `starts` has the number of each one's first deal, with shape (evenings,). Before that deal, the
    deal has passed so many seats to the left. The first `followed` have their `course` kept.
    """
    players, count = table.players, len(starts)
    seatings = (np.arange(players) + np.arange(players)[:, None] + passed) % players
    scripts = [Script(seating=(own % len(table.entrants)).tolist()) for own in seatings]
    marked = np.zeros(0, np.int64) if marks is None else marks
    mark_of = np.zeros(rounds, np.int64)
    mark_of[marked - 1] = 1 + np.arange(len(marked)) if followed else 0
    gains, depths = np.zeros((2, players, count), np.int32)
    course = np.zeros((len(marked), players, count if followed else 0), np.int32)
    pools = np.zeros((len(_POOL_FACTS), count if table.rules.has_carry else 0), np.int32)
    deals = Deals(starts, packs=new_packs(table, count), rounds=rounds, is_evening=True)
    noted = gains, depths, course, pools
    play_deals(table, deals, scripts, _note_round, seatings, mark_of, table.rules.peep, *noted)
    if table.rules.has_pool:
        gains[seatings[(rounds - 1) % players]] += np.array(shares(pools[LEFT], players), np.int32)
    course = course[..., :followed]
    course[marked == rounds] = gains[:, :followed]
    return Evenings(gains, depths, course, pools)


@routine
def _note_round(
    lanes: Lanes,
    seatings: Buffer,
    mark_of: Buffer,
    peep: Vector,
    gains: Buffer,
    depths: Buffer,
    course: Buffer,
    pools: Buffer,
) -> None:
    """`mark_of` has each round's place in `course`, counted from 1, or else 0."""
    for seat in counting(lanes.everyone):
        entrant, mark = seatings[lanes.script, seat], mark_of[lanes.round]
        for deals in lanes.vectors():
            gains[entrant, deals.span] = now = gains[entrant, deals.span] + deals.chips[seat]
            deepest = largest(depths[entrant, deals.span] + _ZERO, _ZERO - now)
            depths[entrant, deals.span] = deepest - _ZERO
            with when(mark != 0):
                course[mark - 1, entrant, deals.span] = now
    with when(pools.shape[1] != 0):
        for deals in lanes.vectors():
            span, is_won = deals.span, deals.pool_taker != NO_SEAT
            size = deals.pool + deals.peeps.count_bits().to(32) * peep
            pools[LEFT, span] = left = deals.pool + deals.pool_gain
            pools[LARGEST, span] = largest(pools[LARGEST, span], largest(size, left))
            pools[TIMES_WON, span] += where(is_won & (size != 0), 1)
            pools[CHIPS_WON, span] += where(is_won, size)
            pools[DOUBLED, span] += where(deals.stakes > 1, 1)


def turn_of(table: Table) -> int:
    """Give the number of evenings in which all the entrants have a seat equally often."""
    return 1 if len(table.entrants) == table.players else len(table.entrants)


def batch_sizes(table: Table, rounds: int) -> dict[str, Any]:
    """Give the fewest evenings that are worth playing at once, and the most."""
    smallest = turn_of(table) if table.is_slow else _SIDE_BY_SIDE * len(table.entrants)
    return {"smallest": smallest, "largest": max(_MOST_DEALS // max(rounds, 8), smallest)}
