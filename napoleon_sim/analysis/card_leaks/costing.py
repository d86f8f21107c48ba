"""Costing the leaks: one seat mends one of them, at every turn where it arises, on fresh deals.

To add up what each turn's other card gains would count a deal twice where a fault comes up twice.
"""

from collections.abc import Sequence

import numpy as np

from napoleon_sim.analysis.card_leaks.situations import MOVES, Leak, scenes_of
from napoleon_sim.analysis.card_leaks.turns import CardTurns
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.jobs.other_cards import Played, played_out, replayed, views_along
from napoleon_sim.kernel.table import Table

CHANGE = np.dtype([(name, np.int64) for name in ("leak", "deal", "seat", "step", "card")])
"""A better card, as a mask, and where it is played."""


def mend_leaks(table: Table, leaks: Sequence[Leak], first: int, count: int) -> Sums:
    """Sum what each leak's mending `gains` in a deal, over all its seats, and the `squares`.

    Both have shape (leaks,). `keep` has, for each leak, the first change that gained by itself.
    """
    played = played_out(table, np.arange(first, first + count))
    changes = _first_changes(table, played, leaks)
    before = played.chips[changes["seat"], changes["deal"]].astype(np.int64)
    at_first, at_last = _chips_after(table, played, leaks, changes)
    gains = np.zeros((len(leaks), len(played.numbers)), np.int64)
    np.add.at(gains, (changes["leak"], changes["deal"]), at_last - before)
    examples = changes[(at_first > before) & (at_last > before)]
    examples = examples[np.unique(examples["leak"], return_index=True)[1]]
    examples["deal"] = played.numbers[examples["deal"]]
    return {"gains": gains.sum(axis=1), "squares": (gains**2).sum(axis=1), "keep": examples}


def _chips_after(
    table: Table, played: Played, leaks: Sequence[Leak], changes: Array
) -> tuple[Array, Array]:
    """Give the seat's chips after each change alone, and with its leak mended from there on."""
    played = replayed(table, played, changes["deal"], changes["step"], changes["card"])
    at_first = played.chips[changes["seat"], np.arange(len(changes))].astype(np.int64)
    at_last = at_first.copy()
    if len(changes) and len(later := _first_changes(table, played, leaks, after=changes)):
        at_last[later["deal"]] = _chips_after(table, played, leaks, later)[1]
    return at_first, at_last


def _first_changes(
    table: Table, played: Played, leaks: Sequence[Leak], after: Array | None = None
) -> Array:
    """Find where each leak first arises for each seat of each deal, in that order.

    With a change for each deal as `after`, only that leak, that seat and the later steps count.
    """
    turns = CardTurns.with_a_choice(views_along(table, played), table.rules)
    if after is not None:
        seats, steps = (after[name][turns.deal] for name in ("seat", "step"))
        turns = turns.where((turns.seat - 1 == seats) & (turns.step > steps))
    scenes, found = scenes_of(turns), []
    for number, leak in enumerate(leaks):
        is_own = True if after is None else after["leak"][turns.deal] == number
        own = leak.turns_in(turns.where((scenes == leak.scene) & is_own))
        own = own.where(np.unique(own.deal * table.players + own.seat, return_index=True)[1])
        changes = np.empty(len(own), CHANGE)
        changes["leak"], changes["deal"], changes["seat"] = number, own.deal, own.seat - 1
        changes["step"], changes["card"] = own.step, MOVES[leak.move].card(own)
        found.append(changes)
    return np.concatenate(found)
