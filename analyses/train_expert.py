"""Train `expert` by self-play, and write its weights into the package.

    python -m analyses.train_expert [--seed 1] [--rounds 1200]

Each round deals at a table drawn at random. At every decision it finishes the deal once for each
card, and teaches the network to order the cards by the chips that they brought. No card is chosen
with hindsight: the network sees only the seat's view, so it learns what is best on average.
"""

import argparse
import random
from dataclasses import replace
from functools import partial
from typing import Any

import numba
import numpy as np
from numba import int64
from rich.progress import track

from napoleon_sim.io.files import replacing
from napoleon_sim.io.rule_file import from_document
from napoleon_sim.kernel.bidders import Bidding
from napoleon_sim.kernel.core.auction import auction
from napoleon_sim.kernel.core.deal import deal
from napoleon_sim.kernel.core.jit import copy_record, make_compilable
from napoleon_sim.kernel.core.lanes import LANES, Array, Lanes, number_lanes
from napoleon_sim.kernel.core.network import (
    CARD_FEATURES,
    FEATURES,
    HIDDEN,
    TABLE_FEATURES,
    VALUES,
    aligned,
)
from napoleon_sim.kernel.core.randomness import GUESSING, random_bits, scaled
from napoleon_sim.kernel.core.settle import settle
from napoleon_sim.kernel.core.tricks import choose_cards, finish_play, lay_cards, start_play
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import NO_CALLS, Entrant, Table
from napoleon_sim.rules.cards import HAND_SIZE, count, lowest, nth
from napoleon_sim.runner import Runner
from napoleon_sim.strategies import load_bidder
from napoleon_sim.strategies.players import PLAYERS
from napoleon_sim.strategies.players.expert import WEIGHTS_FILE, describe, network_in_lanes
from napoleon_sim.strategies.players.expert.features import SITUATIONS

TABLES_A_ROUND, DEALS_A_TABLE = 24, 1024
SCALE, LIMIT = 256, 4.0  # 26 rows of at most 4 * 256 fit 16 bits
LEARNING_RATE = 0.004
STRAY_CARDS = 50  # one card in this many is random, so that odd positions are met too
DECISION = np.dtype(
    [
        ("situation", "u1"),
        ("cards", "u1"),
        ("features", "u1", (HAND_SIZE, FEATURES)),
        ("chips", "f4", (HAND_SIZE,)),
    ]
)
LADDER = ["1", "2", "3", "misere", "4", "5"]
VARIANTS = {  # by how often each is drawn
    60: {},
    12: {"ladder": LADDER},
    6: {"ladder": LADDER, "contracts": {"misere": {"trumps": True}}},
    1: {"contracts": {bid: {"trumps": False} for bid in "12345"}},
}
BIDDERS = {"chances": 35, "bold": 25, "counter": 28, "cautious": 4, "hoffmann": 4, "random": 4}

make_compilable(describe)


def draw(generator: random.Random, chances: dict[Any, int]) -> Any:
    return generator.choices(list(chances), list(chances.values()))[0]


def random_table(generator: random.Random, learner: Player) -> Table:
    players = draw(generator, {2: 3, 3: 3, 4: 5, 5: 2, 6: 2})
    packs = {pack: 20 if pack == 52 else 2 for pack in (24, 28, 32, 52) if pack >= 5 * players}
    settings = VARIANTS[draw(generator, {weight: weight for weight in VARIANTS})] | {
        "pack": draw(generator, packs),
        "settle": draw(generator, {"declarer": 3, "every-bidder": 1}),
    }
    rules = from_document(settings, "")
    bids = load_bidder(draw(generator, BIDDERS), rules, players)
    rival = draw(generator, {learner: 8, PLAYERS["sense"]: 1, PLAYERS["greedy"]: 1})
    seated = [generator.choice([learner, rival]) for _ in range(players)]
    seated[generator.randrange(players)] = learner
    entrants = [Entrant("", bids, player) for player in seated]
    return Table(rules, players, generator.getrandbits(62), entrants)


def decisions_at(tables: list[Table], first: int, tables_wanted: int) -> Array:
    """The decisions that mattered, at some of the tables."""
    found = [np.zeros(0, DECISION)]
    for table in tables[first : first + tables_wanted]:
        out = np.zeros(DEALS_A_TABLE * 4 * table.players + LANES, DECISION)
        with table.lanes() as lanes, table.lanes() as branch:
            found.append(out[: _self_play(lanes, branch, table.bidding, NO_CALLS, out)])
    return np.concatenate(found)


@numba.njit(nogil=True)
def _self_play(lanes: Lanes, branch: Lanes, bidding: Bidding, given: Array, out: Array) -> int:
    found, cards = 0, np.zeros(LANES, np.int64)
    for first in range(0, DEALS_A_TABLE, LANES):
        number_lanes(lanes, first, LANES, 1)
        deal(lanes)
        auction(lanes, bidding, given)
        start_play(lanes)
        for step in range(4 * lanes.players):
            _describe(lanes, cards, out[found:])
            for choice in range(HAND_SIZE):
                _try_card(lanes, branch, cards, choice, out[found:])
            for decision in out[found : found + LANES]:
                chips = decision.chips[: decision.cards]
                if decision.cards and chips.min() < chips.max():
                    out[found] = decision
                    found += 1
            choose_cards(lanes, int64(0))
            for lane in range(LANES):
                bits, legal = (
                    random_bits(lanes.seed, (first + lane) * 32 + step, GUESSING),
                    lanes.legal[lane],
                )
                if scaled(bits >> 20, STRAY_CARDS) == 0:
                    lanes.card[lane] = nth(legal, bits % count(legal))
            lay_cards(lanes)
    return found


@numba.njit(nogil=True)
def _describe(lanes: Lanes, cards: Array, out: Array) -> None:
    lanes.asked = 0
    for seat in range(lanes.players):
        lanes.asked |= (lanes.memory_at[seat] != 0) << seat
    describe(lanes)
    for lane in range(LANES):
        cards[lane], decision = lanes.choices[lane], out[lane]
        decision.cards, decision.situation = count(cards[lane]), lanes.situation[lane]
        for choice in range(decision.cards):
            for feature in range(TABLE_FEATURES):
                word = lanes.table_features[feature // 8, lane]
                decision.features[choice, feature] = word >> feature % 8 * 8
            for feature in range(CARD_FEATURES):
                word = lanes.card_features[choice, feature // 8, lane]
                decision.features[choice, TABLE_FEATURES + feature] = word >> feature % 8 * 8


@numba.njit(nogil=True)
def _try_card(lanes: Lanes, branch: Lanes, cards: Array, choice: int, out: Array) -> None:
    copy_record(branch, lanes)
    wanted = 0
    for lane in range(LANES):
        card = nth(cards[lane], choice)
        branch.card[lane] = card or lowest(lanes.legal[lane])
        branch.contract[lane] *= card != 0  # players skip a lane with no contract
        wanted |= card
    if wanted:
        lay_cards(branch)
        finish_play(branch)
        settle(branch)
        for lane in range(LANES):
            seat = lanes.seat[lane]
            stakes = lanes.players - 1 if seat == lanes.declarer[lane] else 1
            out[lane].chips[choice] = branch.chips[seat, lane] / stakes / 6


@numba.njit(nogil=True, fastmath=True)
def learn(decisions: Array, order: Array, weights: Array, energy: Array, rate: float) -> None:
    """Descend a logistic loss on each pair of cards, weighted by the chips between them.

    Its minimum ranks a pair by their average chips. Each row has its own RMSProp step.
    """
    hidden, worth = np.zeros((HAND_SIZE, HIDDEN), np.float32), np.zeros(HAND_SIZE, np.float32)
    slope, change = np.zeros(HAND_SIZE, np.float32), np.zeros(HIDDEN, np.float32)
    for index in order:
        decision = decisions[index]
        own, own_energy = weights[decision.situation], energy[decision.situation]
        output, cards = own[FEATURES, 0], decision.cards
        for card in range(cards):
            units = hidden[card]
            units[:] = 0
            for feature in range(FEATURES):
                row = own[feature, decision.features[card, feature]]
                for unit in range(HIDDEN):
                    units[unit] += row[unit]
            total = np.float32(0)
            for unit in range(HIDDEN):
                units[unit] = max(units[unit], np.float32(0))
                total += units[unit] * output[unit]
            worth[card], slope[card] = total, 0
        for better in range(cards):
            for worse in range(cards):
                gain = decision.chips[better] - decision.chips[worse]
                if gain > 0:
                    push = gain / (1 + np.exp(min(worth[better] - worth[worse], 30)))
                    slope[better] += push
                    slope[worse] -= push
        for card in range(cards):
            push, units = slope[card], hidden[card]
            for unit in range(HIDDEN):
                change[unit] = push * output[unit] if units[unit] > 0 else np.float32(0)
                output[unit] += np.float32(rate * 0.5) * push * units[unit]
            for feature in range(FEATURES):
                value = decision.features[card, feature]
                own_energy[feature, value] += 1e-3 * (push * push - own_energy[feature, value])
                step, row = (
                    np.float32(rate / np.sqrt(own_energy[feature, value] + 1e-3)),
                    own[feature, value],
                )
                for unit in range(HIDDEN):
                    row[unit] += step * change[unit]


def train(seed: int, rounds: int, threads: int = 2) -> Array:
    generator, arrays = random.Random(seed), np.random.default_rng(seed)
    shape = (SITUATIONS, FEATURES + 1, VALUES, HIDDEN)
    # Rows of a feature start alike, so a value that is never met still means something.
    weights = np.broadcast_to(arrays.normal(0, 0.04, (*shape[:2], 1, HIDDEN)), shape).astype(
        "f4", order="C"
    )
    weights[:, FEATURES] = 0
    weights[:, FEATURES, 0] = arrays.choice([-0.25, 0.25], (SITUATIONS, HIDDEN))
    energy = np.full(shape[:3], 0.1, np.float32)
    playing = aligned(np.zeros(shape, np.int16))
    learner = replace(PLAYERS["expert"], in_lanes=network_in_lanes, weights=lambda: playing)
    runner = Runner(threads)
    for done in track(range(rounds), "Training"):
        tables = [random_table(generator, learner) for _ in range(TABLES_A_ROUND)]
        batches = runner.batches(partial(decisions_at, tables), range(len(tables)))
        decisions = np.concatenate([batch for _, batch in batches])
        rate = LEARNING_RATE * (1 - done / rounds) ** 2
        learn(decisions, arrays.permutation(len(decisions)), weights, energy, rate)
        playing[:] = np.rint(weights.clip(-LIMIT, LIMIT, out=weights) * SCALE)
    return playing


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=1200)
    parser.add_argument("--out", default=WEIGHTS_FILE)
    arguments = parser.parse_args()
    trained = train(arguments.seed, arguments.rounds)
    with replacing(arguments.out) as fresh, fresh.open("wb") as file:
        np.savez_compressed(file, weights=trained)
