"""The jobs behind `exploit --cards`: what a seat saw at each turn, and what another card brings."""

from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine import Deals, Lanes, Script, kept_fields, play_deals
from napoleon_sim.kernel.engine.card_bytes import bytes_of, masks_of
from napoleon_sim.kernel.engine.views import catch_up, entries_of, width_of
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.simd import Buffer, routine
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE

_MASKS = ("hand", "legal", "played", "unseen", "trumps", "led", "beating", "voids")
_NUMBERS = (
    *("seat", "declarer", "winner", "declarer_to_play", "trick", "turn"),
    *("target", "my_target", "my_tricks", "declarer_tricks"),
)
FACT_BITS = 64


class Played(NamedTuple):
    """Some deals as they went. The last axis of each array is the deal."""

    numbers: Array
    calls: Array
    """With shape (seats, deals)."""
    plays: Array
    """Card bytes with shape (steps, deals), for all but the last trick, which has no choice."""
    chips: Array
    """With shape (seats, deals). With a pool they are worths, in the table's parts of a chip."""


def played_out(table: Table, numbers: Array) -> Played:
    """Play these deals, and leave out those that are thrown in."""
    played = _played(table, Deals(numbers))
    if table.rules.peep:  # a replay has no peeps, and the two must be alike in all but the cards
        played = _played(table, Deals(numbers, calls=played.calls))
    declared = np.flatnonzero(played.calls.any(axis=0))
    return Played._make(each.take(declared, axis=-1) for each in played)


def replayed(table: Table, played: Played, deals: Array, steps: Array, cards: Array) -> Played:
    """Play some of the deals again, each with another card (a mask) at one step.

    The players choose all the later cards afresh. The three arrays have shape (replays,).
    """
    plays = played.plays.take(deals, axis=1)
    plays *= np.arange(len(plays), dtype=np.uint8)[:, None] < steps.astype(np.uint8)
    plays[steps, np.arange(len(deals))] = bytes_of(cards)
    calls = played.calls.take(deals, axis=1)
    return _played(table, Deals(played.numbers.take(deals), calls=calls, plays=plays))


def _played(table: Table, deals: Deals) -> Played:
    seats = table.dealt_in
    rows = {"calls": seats, "plays": (HAND_SIZE - 1) * seats, "chips": seats, "pool_gain": 1}
    [calls], [plays], [chips], [gains] = kept_fields(table, deals, [Script()], **rows)
    if table.has_pool:
        chips = chips * table.parts_a_chip + gains
    return Played(np.asarray(deals.numbers), calls, plays, chips)


def views_along(table: Table, played: Played) -> dict[str, Array]:
    """Give fields of the `View` at every step, and the `card` that was then played.

    Each has shape (steps, deals), but for `voids`, which has shape (seats, steps, deals).
    """
    shape = played.plays.shape
    masks = np.empty((sum(width_of(name) or 1 for name in _MASKS), *shape), np.int64)
    numbers = np.empty((len(_NUMBERS), *shape), np.int8)
    deals = Deals(played.numbers, calls=played.calls, plays=played.plays)
    scripts = [Script(steps=step) for step in range(len(played.plays))]
    play_deals(table.without_search(), deals, scripts, _note_view, masks, numbers)
    return {
        **dict(zip(_MASKS[:-1], masks, strict=False)),
        **dict(zip(_NUMBERS, numbers, strict=True)),
        "voids": masks[len(_MASKS) - 1 :][: table.dealt_in],
        "card": masks_of(played.plays),
    }


@routine
def _note_view(lanes: Lanes, masks: Buffer, numbers: Buffer) -> None:
    catch_up(lanes, _MASKS)
    for deals in lanes.vectors():
        for names, out in ((_MASKS, masks), (_NUMBERS, numbers)):
            for row, entry in enumerate(entries_of(deals, names)):
                out[row, lanes.script, deals.span] = entry.widen(*entry.parts)


_BITS_OF_BYTES = np.unpackbits(np.arange(256, dtype=np.uint8)[None], 0, bitorder="little") * 1.0


def sums_by_fact(facts: Array, values: Array, required: int) -> Array:
    """Add up the rows that have all the `required` facts, once for each fact that they have.

    `facts` has a bit for each, with shape (rows,). `values` has shape (rows, 3), and the result
    (FACT_BITS, 3).
    """
    by_byte = np.zeros((FACT_BITS // 8, 256, 3), np.int64)
    _add_by_byte(facts, values, required, by_byte)
    return np.asarray(_BITS_OF_BYTES @ by_byte).reshape(FACT_BITS, 3)


@kernel
def _add_by_byte(facts: Array, values: Array, required: int, by_byte: Array) -> None:
    for row in range(len(facts)):
        if facts[row] & required == required:
            first, second, third = values[row, 0], values[row, 1], values[row, 2]
            for byte in range(FACT_BITS // 8):
                pattern = facts[row] >> 8 * byte & 255
                by_byte[byte, pattern, 0] += first
                by_byte[byte, pattern, 1] += second
                by_byte[byte, pattern, 2] += third
