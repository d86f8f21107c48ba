"""Train `expert` by self-play, and write its weights into the package.

    python -m analyses.train_expert [--seed 1] [--rounds 2000]

Each round deals at tables drawn at random. At every decision it finishes the deal once for each
card, and teaches the network to order the cards by the chips that they brought. No card is chosen
with hindsight: the network sees only the seat's view, so it learns what is best on average.
"""

import argparse
import json
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeVar

import numba
import numpy as np
from rich.progress import track

from analyses.provenance import digest_of_features
from napoleon_sim.io.files import replacing
from napoleon_sim.io.rule_file import from_document
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.lessons import Lessons, lessons
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.contracts import NUMBERS, Rules
from napoleon_sim.rules.pack import Pack
from napoleon_sim.strategies import load_bidder
from napoleon_sim.strategies.bidders.features import features_of
from napoleon_sim.strategies.bidders.tabulate import tabulate
from napoleon_sim.strategies.players.baselines import GREEDY
from napoleon_sim.strategies.players.expert import WEIGHTS_FILE, with_weights
from napoleon_sim.strategies.players.expert.features import MISERE_SITUATIONS, SHAPE
from napoleon_sim.strategies.players.sense import SENSE

Item = TypeVar("Item")

ROUNDS, TABLES_A_ROUND, DEALS_A_TABLE = 2000, 12, 4000
SCALE, LIMIT = 256, 4.0  # up to 31 rows of at most 4 * 256 fit 16 bits
LEARNING_RATE, STAKE = 0.004, 6
COMMON, OWN, UNITS = np.array(SHAPE.common), SHAPE.own, SHAPE.units
FIRST_OWN = SHAPE.shared + 1

# Each by how often it is drawn.
LADDER = ["1", "2", "3", "misere", "4", "5"]
VARIANTS: dict[int, dict[str, Any]] = {
    60: {},
    24: {"ladder": LADDER},
    6: {"ladder": LADDER, "contracts": {"misere": {"trumps": True}}},
    1: {"contracts": {bid: {"trumps": False} for bid in "12345"}},
}
PLAYERS = {2: 4, 3: 3, 4: 5, 5: 3, 6: 2}
PACKS = {24: 2, 28: 4, 32: 3, 36: 2, 40: 1, 44: 1, 48: 1, 52: 28}
MISERE_VARIANTS = {5: VARIANTS[24], 1: VARIANTS[6]}
MISERE_PLAYERS, MISERE_PACKS = (
    {2: 1, 3: 2, 4: 5, 5: 5, 6: 1},
    {24: 2, 28: 8, 32: 3, 36: 1, 44: 1, 52: 5},
)
JOKERS = 0.15
POINTS_TO_BID = np.array([12, 25, 35, 45, 50])
"""With the full pack at four players. A smaller table needs fewer."""
CAUTION = {2: -9, 3: -3, 4: 0, 5: 2, 6: 3}


def draw(generator: random.Random, chances: dict[Item, int]) -> Item:
    return generator.choices(list(chances), list(chances.values()))[0]


@cache
def bids_of(rules: Rules, players: int, style: int) -> BidTable:
    """`counter`, or a point count of some boldness. It owes nothing to an earlier `expert`."""
    if style < 0:
        return load_bidder("counter", rules, players)
    dice, hands = np.random.default_rng(style), features_of(rules.pack)
    usual, weights = classes_of(Pack()).weights, classes_of(rules.pack).weights
    needed = POINTS_TO_BID + CAUTION[players] + 3 * (style - 2)
    shares = [usual @ (features_of(Pack()).strength < points) / usual.sum() for points in needed]
    marks = np.quantile(hands.strength, shares, weights=weights, method="inverted_cdf")
    wishes = np.digitize(hands.strength + dice.normal(0, 2, len(hands)), marks)
    calls = np.array([0, *(rules.calls.index(bid) for bid in NUMBERS)])[wishes]
    if "misere" in rules.calls:
        low = np.quantile(hands.points, 0.55 - 0.15 * style, weights=weights, method="inverted_cdf")
        calls[hands.points + dice.normal(0, 2, len(hands)) <= low] = rules.calls.index("misere")
    return tabulate(lambda auction: np.arange(len(rules.calls)), calls, rules, players)


def random_table(generator: random.Random, learner: Player, is_misere: bool) -> Table:
    players = draw(generator, MISERE_PLAYERS if is_misere else PLAYERS)
    sizes, variants = (MISERE_PACKS, MISERE_VARIANTS) if is_misere else (PACKS, VARIANTS)
    packs = {
        Pack(size): often for size, often in sizes.items() if Pack(size).most_players >= players
    }
    variant = variants[draw(generator, {weight: weight for weight in variants})]
    settle = draw(generator, {"declarer": 4, "every-bidder": 1})
    rules = replace(
        from_document(variant, ""),
        pack=replace(draw(generator, packs), joker=generator.random() < JOKERS),
    )
    bids = bids_of(
        rules,
        players,
        draw(generator, {0: 5, 1: 2, 2: 1, 3: 1} if is_misere else {-1: 4, 0: 1, 1: 3, 2: 6, 3: 2}),
    )
    rival = draw(generator, {learner: 17, SENSE: 1, GREEDY: 2})
    seated = [generator.choice([learner, rival]) for _ in range(players)]
    seated[generator.randrange(players)] = learner
    entrants = [Entrant("", bids, player) for player in seated]
    return Table(replace(rules, settle=settle), players, generator.getrandbits(62), entrants)


@numba.njit(nogil=True, fastmath=True, error_model="numpy")
def learn(taught: Lessons, order: Array, weights: Array, energy: Array, rate: float) -> None:
    """Descend a logistic loss on each pair of cards, weighted by the chips between them.

    Its minimum ranks a pair by their average chips. Each row has its own RMSProp step.
    """
    hidden, change = np.zeros((HAND_SIZE, UNITS), np.float32), np.zeros(UNITS, np.float32)
    worth, slope = np.zeros(HAND_SIZE, np.float32), np.zeros(HAND_SIZE, np.float32)
    shared = np.zeros(UNITS, np.float32)
    for index in order:
        rows, energies = weights[taught.situation[index]], energy[taught.situation[index]]
        features, options, stakes = (
            taught.features[index],
            taught.options[index],
            taught.stakes[index],
        )
        output = rows[FIRST_OWN + OWN, 0]
        shared[:] = 0
        for at in range(len(COMMON)):
            _add(shared, rows[COMMON[at], features[at]], 1)
        for card in range(HAND_SIZE):
            worth[card] = slope[card] = 0
            if options[card]:
                units = hidden[card]
                units[:] = 0
                _add(units, shared, 1)
                for at in range(OWN):
                    _add(units, rows[FIRST_OWN + at, features[len(COMMON) + card * OWN + at]], 1)
                total = np.float32(0)
                for unit in range(UNITS):
                    units[unit] = max(units[unit], np.float32(0))
                    total += units[unit] * output[unit]
                worth[card] = total
        for better in range(HAND_SIZE):
            for worse in range(HAND_SIZE):
                if options[better] and options[worse] and stakes[better] > stakes[worse]:
                    gain = (stakes[better] - stakes[worse]) / STAKE
                    push = gain / (1 + np.exp(min(worth[better] - worth[worse], 30)))
                    slope[better] += push
                    slope[worse] -= push
        shared[:] = 0
        for card in range(HAND_SIZE):
            push = slope[card]
            if push:
                for unit in range(UNITS):
                    change[unit] = push * output[unit] * np.float32(hidden[card, unit] > 0)
                _add(shared, change, 1)
                _add(output, hidden[card], rate * 0.5 * push)
                for at in range(OWN):
                    value = features[len(COMMON) + card * OWN + at]
                    _step(rows, energies, FIRST_OWN + at, value, change, push, rate)
        steepest = slope.max()
        for at in range(len(COMMON)):
            _step(rows, energies, COMMON[at], features[at], shared, steepest, rate)


@numba.njit(forceinline=True, fastmath=True, error_model="numpy")
def _add(target: Array, source: Array, times: float) -> None:
    for unit in range(UNITS):
        target[unit] += np.float32(times) * source[unit]


@numba.njit(forceinline=True, fastmath=True, error_model="numpy")
def _step(
    rows: Array, energies: Array, feature: int, value: int, change: Array, push: float, rate: float
) -> None:
    energies[feature, value] += 1e-3 * (push * push - energies[feature, value])
    _add(
        rows[feature, value],
        change,
        np.float32(rate) / np.sqrt(energies[feature, value] + np.float32(1e-3)),
    )


def whole_numbers(weights: Array) -> Array:
    return np.asarray(np.rint(weights.clip(-LIMIT, LIMIT, out=weights) * SCALE), np.int16)


def train(seed: int, rounds: int, start: Array | None = None) -> Array:
    """From nothing, or from `start` for Misère alone, whose weights no other contract uses."""
    generator, arrays, shape = random.Random(seed), np.random.default_rng(seed), SHAPE.of_weights
    # Rows of a feature start alike, so a value that is never met still means something.
    weights = np.broadcast_to(arrays.normal(0, 0.05, (*shape[:2], 1, UNITS)), shape).astype(
        "f4", order="C"
    )
    weights[:, -1] = 0
    weights[:, -1, 0] = arrays.choice([-0.25, 0.25], (SHAPE.situations, UNITS))
    if start is not None:
        weights = (start / SCALE).astype(np.float32)
    energy = np.full(shape[:3], 0.1, np.float32)
    with ThreadPoolExecutor(2) as pool:
        for done in track(range(rounds), "Training"):
            learner = with_weights(whole_numbers(weights))
            tables = [
                random_table(generator, learner, start is not None) for _ in range(TABLES_A_ROUND)
            ]
            found = pool.map(lambda table: lessons(table, SHAPE, 0, DEALS_A_TABLE), tables)
            taught = Lessons(
                *(np.ascontiguousarray(np.concatenate(part)) for part in zip(*found, strict=True))
            )
            order, rate = (
                arrays.permutation(len(taught.stakes)),
                LEARNING_RATE * (1 - done / rounds) ** 2,
            )
            if start is not None:
                order = order[np.isin(taught.situation[order], MISERE_SITUATIONS)]
            # Situations share no weights, so two threads can learn without a race.
            halves = [order[taught.situation[order] % 2 == half] for half in (0, 1)]
            list(
                pool.map(partial(learn, taught, weights=weights, energy=energy, rate=rate), halves)
            )
    return whole_numbers(weights)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--out", default=WEIGHTS_FILE)
    arguments = parser.parse_args()
    trained = train(arguments.seed, arguments.rounds)
    trained = train(arguments.seed, arguments.rounds * 2 // 5, trained)
    with replacing(arguments.out) as fresh, fresh.open("wb") as file:
        command = (
            f"python -m analyses.train_expert --seed {arguments.seed} --rounds {arguments.rounds}"
        )
        header = {"command": command, "seed": arguments.seed, "digest": digest_of_features()}
        np.savez_compressed(file, weights=trained, header=json.dumps(header))
