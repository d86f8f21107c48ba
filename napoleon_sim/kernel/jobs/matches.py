"""The job behind `match`: whole evenings, side by side."""

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine import Deals, Lanes, Script, play_deals
from napoleon_sim.kernel.jobs.moments import Sums, added, moments
from napoleon_sim.kernel.simd import Buffer, Vector, counting, routine
from napoleon_sim.kernel.table import Table

WHOLE_WIN = 60
"""Any number of tied entrants can share it exactly."""


def match_sums(
    table: Table, rounds: int, chips: int, marks: Array, followed: int, first: int, count: int
) -> Sums:
    """Give the moments of each entrant's gain, its `wins`, and how often it was `broke`.

    In round r of match m, seat s holds entrant (s + r + m) mod players. The first `followed`
    matches keep their gains after each of the rounds in `marks`, under `keep`, with shape
    (marks, entrants, matches).
    """
    players, parts, kept = table.players, [], []
    for shift in range(players):  # matches with the same first dealer are played together
        matches = np.arange(first + (shift - first) % players, first + count, players)
        now, least = np.zeros((2, players, len(matches)), np.int32)
        history = []
        for round_ in range(rounds if count else 1):
            play_round(table, shift + round_, matches * rounds + round_, now)
            np.minimum(least, now, out=least)
            if round_ + 1 in marks:
                history.append(now[:, : np.searchsorted(matches, followed)].copy())
        is_top = now == now.max(axis=0)
        wins = (is_top * (WHOLE_WIN // is_top.sum(axis=0, dtype=np.uint8))).sum(axis=1)
        parts.append(moments(now) | {"wins": wins, "broke": (least <= -chips).sum(axis=1)})
        kept.append(np.array(history))
    return added(parts) | (
        {"keep": np.concatenate(kept, axis=2)} if first < followed and count else {}
    )


def play_round(table: Table, passed: int, numbers: Array, totals: Array) -> None:
    """Play these deals after the deal has passed so many seats to the left.

    Each entrant's chips are added to `totals`, which has shape (entrants, deals) and 32 bits.
    """
    seating = [(seat + passed) % table.players for seat in range(table.players)]
    script = Script(seating=[entrant % len(table.entrants) for entrant in seating])
    play_deals(table, Deals(numbers), [script], _add_chips, seating[0], totals)


@routine
def _add_chips(lanes: Lanes, first_entrant: Vector, totals: Buffer) -> None:
    for seat in counting(lanes.players):
        entrant = lanes.round_the_table(first_entrant + seat)
        for deals in lanes.vectors():
            totals[entrant, deals.span] += deals.chips[seat].signed(32)
