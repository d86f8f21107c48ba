"""Train `expert` by self-play, and write its weights into the package.

    python -m analyses.train_expert [--seed 1] [--rounds 3600] [--resume COMMIT]

Each round deals at tables drawn at random. At every decision it finishes the deal once for each
card, and teaches the network to order the cards by the chips that they brought. No card is chosen
with hindsight: the network sees only the seat's view, so it learns what is best on average.
After a quarter of the rounds it solves the bidding for its own play, and goes on at those tables.
It ends with a stage for two players, who have weights of their own.

With `--resume`, it starts from a commit's weights, which must be for the same features. It only
tunes them gently at the solved tables, and leaves those for two players as they are.

Some lessons come from tables that bid 4 or Nap blind, as good bidders give too few in hopeless bids
and in defending them. For two players it trains and solves by turns, as a solved bidder goes Nap
with just the hands that its defender misreads. It takes about an hour on two cores, and uses
floating point, so another processor gives slightly different weights.
"""

import argparse
import io
import json
import random
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numba
import numpy as np
from rich.progress import track

from analyses.lessons import Lessons, lessons
from analyses.provenance import digest_of_features
from analyses.training_tables import (
    bids_for_two,
    likely_table,
    random_table,
    solved_bids,
    table_for_two,
)
from napoleon_sim.io.files import replacing
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.contracts import MIN_PLAYERS
from napoleon_sim.strategies.players.expert import WEIGHTS_FILE, with_weights
from napoleon_sim.strategies.players.expert.features import GENERAL_CASES, SHAPE

ROUNDS = 3600
TURNS_FOR_TWO = 10
ROUNDS_A_TURN = 120
TABLES_A_ROUND = 8
DEALS_A_TABLE = 8000
SCALE = 256
LIMIT = 4.0
"""Up to 31 rows of weights this large, times `SCALE`, fit 16 bits."""
LEARNING_RATE = 0.004
TUNING_RATE = 0.001
"""For weights that have been trained before."""
STAKE = 6
"""A usual gap in chips between two cards."""
COMMON, OWN, UNITS = np.array(SHAPE.common), SHAPE.own, SHAPE.units
FIRST_OWN = SHAPE.shared + 1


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


def untrained(seed: int) -> Array:
    """Give weights for the general situations alone, which serve two players and more alike."""
    dice, shape = np.random.default_rng(seed), (max(GENERAL_CASES) + 1, *SHAPE.of_weights[1:])
    # Rows of a feature start alike, so a value that is never met still means something.
    start = np.broadcast_to(dice.normal(0, 0.05, (*shape[:2], 1, UNITS)), shape)
    weights = start.astype("f4", order="C")
    weights[:, -1] = 0
    weights[:, -1, 0] = dice.choice([-0.25, 0.25], (len(weights), UNITS))
    return weights


def tied(rows: int) -> Array:
    """Give the row of weights that serves each situation, where there are only so many rows."""
    general, players = np.repeat(GENERAL_CASES, 2), np.arange(SHAPE.situations) % 2
    if rows == SHAPE.situations:
        return np.arange(rows)
    return general if rows == general.max() + 1 else 2 * general + players


def train(
    weights: Array,
    draw: Callable[[random.Random, Player], Table],
    seed: int,
    rounds: int,
    first_rate: float,
) -> None:
    generator, dice = random.Random(seed), np.random.default_rng(seed)
    energy, rows = np.full(weights.shape[:3], 0.1, np.float32), tied(len(weights))
    with ThreadPoolExecutor(2) as pool:
        for done in track(range(rounds), "Training"):
            learner = with_weights(whole_numbers(weights)[rows])
            tables = [draw(generator, learner) for _ in range(TABLES_A_ROUND)]
            found = pool.map(lambda table: lessons(table, SHAPE, 0, DEALS_A_TABLE), tables)
            taught = Lessons(
                *(np.ascontiguousarray(np.concatenate(part)) for part in zip(*found, strict=True))
            )
            order = dice.permutation(len(taught.stakes))
            taught = taught._replace(situation=rows[taught.situation])
            # Situations share no weights, so two threads can learn without a race.
            halves = [order[taught.situation[order] % 2 == half] for half in (0, 1)]
            rate = first_rate * (1 - done / rounds) ** 2
            list(
                pool.map(partial(learn, taught, weights=weights, energy=energy, rate=rate), halves)
            )


def weights_at(commit: str) -> Array:
    stored = f"{commit}:./{WEIGHTS_FILE.name}"
    file = subprocess.check_output(["git", "show", stored], cwd=WEIGHTS_FILE.parent)
    return np.asarray(np.load(io.BytesIO(file))["weights"])


def trained(seed: int, rounds: int) -> Array:
    weights = untrained(seed)
    train(weights, random_table, seed, rounds // 4, LEARNING_RATE)
    weights = weights[tied(len(weights))]
    bids = solved_bids(with_weights(whole_numbers(weights)), seed)
    train(weights, partial(likely_table, bids), seed + 1, rounds - rounds // 4, LEARNING_RATE)
    return polished(whole_numbers(weights), seed + 2)


def tuned(stored: Array, seed: int, rounds: int) -> Array:
    weights, bids = np.asarray(stored / SCALE, np.float32), solved_bids(with_weights(stored), seed)
    for_more = {table: own for table, own in bids.items() if table[1] > MIN_PLAYERS}
    train(weights, partial(likely_table, for_more), seed + 1, rounds, TUNING_RATE / 4)
    # So short a tuning adds noise too, and most of that goes if the old weights count twice.
    found = np.asarray(np.rint((whole_numbers(weights) + 2 * stored) / 3), np.int16)
    found[1::2] = stored[1::2]
    return found


def polished(stored: Array, seed: int) -> Array:
    """Train the two-player weights and solve the bidding by turns, which is fictitious play.

    A bidder that is solved for a defender goes Nap with just the hands that it misreads. So a
    defence that is fitted to one bidder is poor against the next, and must meet them all.
    """
    weights, bidders = np.asarray(stored / SCALE, np.float32), []
    for turn in range(TURNS_FOR_TWO):
        bidders.append(bids_for_two(with_weights(whole_numbers(weights)), seed + turn))
        rate = TUNING_RATE / (1 + turn / 2)
        train(weights, partial(table_for_two, bidders), seed + turn, ROUNDS_A_TURN, rate)
    return whole_numbers(weights)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--out", default=WEIGHTS_FILE)
    parser.add_argument("--resume", metavar="COMMIT")
    arguments = parser.parse_args()
    seed, rounds, commit = arguments.seed, arguments.rounds, arguments.resume
    command = f"python -m analyses.train_expert --seed {seed} --rounds {rounds}"
    command += f" --resume {commit}" if commit else ""
    result = tuned(weights_at(commit), seed, rounds) if commit else trained(seed, rounds)
    with replacing(arguments.out) as fresh, fresh.open("wb") as file:
        header = {"command": command, "seed": seed, "digest": digest_of_features()}
        np.savez_compressed(file, weights=result, header=json.dumps(header))
