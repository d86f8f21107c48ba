"""The job behind `match`: whole evenings, side by side."""

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine import Deals, Script, kept_fields, new_packs
from napoleon_sim.kernel.jobs.moments import Sums, added, moments
from napoleon_sim.kernel.table import Table

WHOLE_WIN = 420
"""Any number of tied entrants can share it exactly."""
_MOST_DEALS = 1 << 21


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
        for round_, own in enumerate(play_rounds(table, shift, matches * rounds, rounds)):
            now += own
            np.minimum(least, now, out=least)
            if round_ + 1 in marks:
                history.append(now[:, : np.searchsorted(matches, followed)].copy())
        is_top = now == now.max(axis=0)
        wins = (is_top * (WHOLE_WIN // is_top.sum(axis=0, dtype=np.uint16))).sum(axis=1)
        parts.append(moments(now) | {"wins": wins, "broke": (least <= -chips).sum(axis=1)})
        kept.append(np.array(history))
    return added(parts) | (
        {"keep": np.concatenate(kept, axis=2)} if first < followed and count else {}
    )


def play_rounds(table: Table, passed: int, starts: Array, rounds: int) -> Array:
    """Give each entrant's chips in each round, with shape (rounds, entrants, matches).

    `starts` has the number of each match's first deal, with shape (matches,). Before that deal, the
    deal has passed so many seats to the left.
    """
    players = table.players
    chips = np.empty((rounds, players, len(starts)), table.worth_type)
    packs = new_packs(table, len(starts))
    # Rounds with the same dealer are played together, unless each is dealt from the last.
    step = players if packs is None else rounds
    for first in range(min(step, rounds)):
        numbers = np.arange(first, rounds, step)[:, None] + starts
        seating = (np.arange(players) + passed + first) % players
        script = Script(seating=(seating % len(table.entrants)).tolist())
        deals = Deals(numbers.ravel(), packs=packs)
        [[by_seat]] = kept_fields(table, deals, [script], chips=players)
        for entrant, own in zip(seating, by_seat, strict=True):
            chips[first::step, entrant] = own.reshape(numbers.shape)
    return chips


def largest_batch(rounds: int) -> int:
    """Give the most matches to play at once, as every round's chips are held in memory."""
    return max(_MOST_DEALS // rounds, 1)
