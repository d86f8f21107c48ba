"""The deals themselves, as a table with a row for each seat of each."""

from functools import partial

import numpy as np
import pandas as pd

from napoleon_sim.analysis.figures import package_version
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.io.rule_file import to_document
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.modelled import ModelledSampler
from napoleon_sim.kernel.jobs.runs import batch_unit, transcribe_in_turn
from napoleon_sim.kernel.jobs.sampler import Sampler, clues_in
from napoleon_sim.kernel.jobs.transcripts import Transcripts, transcribe_hands
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, NAMING_CLUBS, SUITS, name, names
from napoleon_sim.rules.contracts import PASS, Rules
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.pack import Pack
from napoleon_sim.strategies.bidders.features import features_of

MAX_LISTED_DEALS = 5_000_000
_SHOWN = parse_cards(names(Pack(joker=True).cards))
_NAMES = np.array([f"{name(card)} " for card in _SHOWN] + [""], "S3")
_BITS = range(NAMING_CLUBS.bit_length() + len(SUITS) - 1)
_PLAYED = np.array(["", *(name(1 << bit) for bit in _BITS)], object)
"""The name of each card as it is played, by the length of its mask."""


def list_deals(setup: Setup, table: Table, count: int, known: Deal | None = None) -> pd.DataFrame:
    """List the table's own deals, or else deals that have the hand which is `known`."""
    sampler = Sampler(table.rules.pack, clues_in(table, known)) if known else None
    if sampler and table.model:
        sampler = ModelledSampler.like(sampler, table.model)
    job, smallest = partial(_columns, table, sampler), 1 if sampler else batch_unit(table)
    batches = setup.runner.batches(job, range(count), smallest=smallest, largest=1 << 16)
    parts = [part for _, part in batches]
    found = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    classes, calls = found.pop("class"), found.pop("call")
    for key in found.keys() & {"hand", "drawn", "discarded"}:
        found[key] = found[key].astype(str).astype(object)
    for key in ("trump_suit", "lead", "plays"):
        found[key] = found[key].repeat(table.players)
    own = {
        "deal": np.arange(1, count + 1).repeat(table.players),
        "seat": np.tile(np.arange(1, table.players + 1, dtype=np.int16), count),
        "hand": found.pop("hand"),
        "call": pd.Categorical.from_codes(calls, table.rules.calls, ordered=True),
        "tricks_bid": _tricks_bid(table.rules).take(calls, mode="clip"),
    }
    features = features_of(table.rules.pack).astype(np.int16)
    seen = {key: np.append(features[key], np.int16(0)).take(classes) for key in features}
    frame = pd.DataFrame(own | found | seen, copy=False)
    frame.attrs = {"seed": setup.seed, "players": setup.players, "version": package_version()}
    frame.attrs["rule_file"] = to_document(setup.rules)
    return frame


def _tricks_bid(rules: Rules) -> Array:
    """Give the tricks that each call promises, shape (calls,): none for a pass, or at Misère."""
    return np.array([0, *(bid.target for bid in rules.ladder)], np.int16)


def _columns(table: Table, sampler: Sampler | None, first: int, count: int) -> dict[str, Array]:
    """Give each column with shape (rows,), but for those of `_the_play`.

    A dealer who sits out has -1 for its class and call.
    """
    if sampler:
        played = transcribe_hands(table, sampler.draw(table.seed, first, count)[0], first)
    else:
        played = transcribe_in_turn(table, first, count)
    rules = table.rules
    hands, top = played.hands.ravel(), played.calls.max(axis=1, keepdims=True)
    declares = (played.calls == top) & (top > PASS)

    def for_all(own: Array, absent: object = 0) -> Array:
        rows = np.full((count, table.players), absent, own.dtype)
        rows[:, : table.dealt_in] = own.reshape(count, table.dealt_in)
        return rows.ravel()

    columns = {
        "hand": for_all(written(hands), b""),
        "class": for_all(classes_of(rules.pack).of_hands(hands).astype(np.int32), -1),
        "call": for_all(played.calls.astype(np.int8), -1),
        "declarer": for_all(declares),
        "tricks": for_all(played.tricks.astype(np.int16)),
        "chips": played.chips.ravel(),
    } | _the_play(played, rules)
    if rules.peep:
        columns["peeped"] = for_all(played.peeps[:, None] >> np.arange(table.dealt_in) & 1 == 1)
    if rules.stock_size:
        has_drawn = np.arange(rules.stock_size) < np.bitwise_count(played.discards)[:, None]
        exchange = {"drawn": (played.stock * has_drawn).sum(axis=1), "discarded": played.discards}
        for key, cards in exchange.items():
            columns[key] = for_all(np.where(declares, written(cards)[:, None], b""), b"")
    return columns


def _the_play(played: Transcripts, rules: Rules) -> dict[str, Array]:
    """Give the text that is the same for every seat of a deal, with shape (deals,)."""
    lengths = np.frexp(played.plays)[1]
    has_trumps = np.array([False, *(bid.trumps for bid in rules.ladder)])[played.calls.max(axis=1)]
    suits = np.array([*SUITS], object)[(lengths[:, 0] - 1) % len(SUITS)]
    cards = _PLAYED[lengths]
    return {
        "trump_suit": np.where(has_trumps, suits, ""),
        "lead": cards[:, 0].copy(),
        "plays": np.array([" ".join(own).strip() for own in cards.tolist()], object),
    }


def written(hands: Array) -> Array:
    """Write each set of up to five cards as bytes, in the order of `names`; shape (hands,)."""
    left, places = hands.copy(), np.empty((len(hands), HAND_SIZE), np.uint8)
    place_of_bit = np.append(np.argsort(_SHOWN), len(_SHOWN)).astype(np.uint8)
    for card in range(HAND_SIZE):
        places[:, card] = place_of_bit.take(np.bitwise_count((left & -left) - 1 & 2 * JOKER - 1))
        left &= left - 1
    places.sort(axis=1)
    return np.strings.rstrip(_NAMES.take(places).view(f"S{3 * HAND_SIZE}").ravel())
