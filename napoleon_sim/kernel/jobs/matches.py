"""The job behind `match`: whole evenings, side by side."""

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.auction import Auction
from napoleon_sim.kernel.engine.deal import dealt
from napoleon_sim.kernel.engine.play import play
from napoleon_sim.kernel.engine.settle import settle
from napoleon_sim.kernel.jobs.moments import Sums, added, moments
from napoleon_sim.kernel.table import Table

WHOLE_WIN = 60
"""Any number of tied entrants can share it exactly."""


def match_sums(
    table: Table, rounds: int, chips: int, marks: Array, followed: int, first: int, count: int
) -> Sums:
    """The moments of each entrant's gain, its `wins`, and how often it was `broke`.

    In round r of match m, seat s holds entrant (s + r + m) mod players. The first `followed`
    matches keep their gains after each of the rounds in `marks`.
    """
    players, parts, kept = table.players, [], []
    for shift in range(players):  # matches with the same first dealer are played together
        matches = np.arange(first + (shift - first) % players, first + count, players)
        now, least = np.zeros((2, players, len(matches)), np.int32)
        history = []
        for round_ in range(rounds if count else 1):
            order = [(seat + shift + round_) % players for seat in range(players)]
            seated = table.seating([table.entrants[entrant] for entrant in order])
            deals = dealt(seated, matches * rounds + round_)
            calls = Auction(seated, deals).finish()
            now[order] += settle(seated, calls, play(seated, deals, calls))[:, : deals.count]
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
