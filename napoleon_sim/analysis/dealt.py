"""The deals themselves, as a table with a row for each seat of each."""

from functools import partial

import numpy as np
import pandas as pd

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.runs import batch_unit, transcribe_in_turn
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, name, names
from napoleon_sim.rules.contracts import PASS, Rules
from napoleon_sim.rules.pack import Pack
from napoleon_sim.strategies.bidders.features import features_of

MAX_LISTED_DEALS = 5_000_000
_SHOWN = parse_cards(names(Pack(joker=True).cards))
_NAMES = np.array([f"{name(card)} " for card in _SHOWN], "S3")


def list_deals(setup: Setup, table: Table, count: int) -> pd.DataFrame:
    job = partial(_columns, table)
    batches = setup.runner.batches(job, range(count), smallest=batch_unit(table), largest=1 << 16)
    parts = [part for _, part in batches]
    texts, classes, calls, declares, tricks, chips = map(np.concatenate, zip(*parts, strict=True))
    own = {
        "deal": np.arange(1, count + 1).repeat(table.players),
        "seat": np.tile(np.arange(1, table.players + 1, dtype=np.int16), count),
        "hand": texts.astype(str).astype(object),
        "call": pd.Categorical.from_codes(calls, table.rules.calls, ordered=True),
        "tricks_bid": _tricks_bid(table.rules).take(calls),
        "declarer": declares,
        "tricks": tricks,
        "chips": chips,
    }
    seen = features_of(table.rules.pack).astype(np.int16)
    frame = pd.DataFrame(
        own | {column: seen[column].to_numpy().take(classes) for column in seen}, copy=False
    )
    frame.attrs["seed"] = setup.seed
    return frame


def _tricks_bid(rules: Rules) -> Array:
    """Give the tricks that each call promises, shape (calls,): none for a pass, or at Misère."""
    return np.array([0, *(bid.target for bid in rules.ladder)], np.int16)


def _columns(table: Table, first: int, count: int) -> tuple[Array, ...]:
    played = transcribe_in_turn(table, first, count)
    hands, top = played.hands.ravel(), played.calls.max(axis=1, keepdims=True)
    return (
        written(hands),
        classes_of(table.rules.pack).of_hands(hands),
        played.calls.ravel().astype(np.int8),
        ((played.calls == top) & (top > PASS)).ravel(),
        played.tricks.ravel().astype(np.int16),
        played.chips.ravel(),
    )


def written(hands: Array) -> Array:
    """Write each hand as bytes of text, in the order of `names`; shape (hands,)."""
    left, places = hands.copy(), np.empty((len(hands), HAND_SIZE), np.uint8)
    place_of_bit = np.argsort(_SHOWN).astype(np.uint8)
    for card in range(HAND_SIZE):
        places[:, card] = place_of_bit.take(np.bitwise_count((left & -left) - 1))
        left &= left - 1
    places.sort(axis=1)
    return _NAMES.take(places).view(f"S{3 * HAND_SIZE}").ravel().astype(f"S{3 * HAND_SIZE - 1}")
