"""Fit the worths by which `expert` discards after a draw.

    python -m analyses.fit_discards

For each contract and sort of table, `expert` plays hands that a plain rule has kept. A logistic
regression then says what each card added to the odds of making the contract.
"""

import json
from dataclasses import replace
from itertools import product

import numpy as np

from analyses.provenance import digest_of_play
from napoleon_sim.io.files import replacing
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import passing
from napoleon_sim.kernel.classes import single_cards
from napoleon_sim.kernel.engine import Deals, Script
from napoleon_sim.kernel.jobs.transcripts import transcripts_of
from napoleon_sim.kernel.players import throw_the_least
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import CLUBS, HAND_SIZE, JOKER, Cards, count, highest
from napoleon_sim.rules.contracts import PASS, Contract
from napoleon_sim.rules.view import Draw
from napoleon_sim.strategies.bidders.declaring import times_made
from napoleon_sim.strategies.players.expert import EXPERT
from napoleon_sim.strategies.players.expert.discards import CARDS_SHAPE, TABLES_SHAPE, WORTHS_FILE

SEED = 1
DEALS = 40_000
"""For each size of draw. Large draws give the strong hands on which a high bid turns."""
DRAWS = (1, 2, 4)
PLAYERS = (2, 4, 6)
PACKS = ((52, 52, 52), (28, 28, 36))
"""The full and the short pack at each of those tables. Six and a draw need over 32 cards."""
SMOOTHING = 3.0
SCALE = 1000
CARDS = int(np.prod(CARDS_SHAPE))


def throw_the_highest(draw: Draw) -> Cards:
    kept = draw.hand
    while count(kept) > HAND_SIZE:
        kept ^= highest(kept)
    return draw.hand ^ kept


def played(target: int, no_trumps: bool, players: int, pack: int, draw: int) -> tuple[Array, Array]:
    """Give each kept card's place, shape (cards, deals), and whether each bid was made."""
    bid = Contract("bid", target, 1, 1, trumps=not no_trumps, draw=draw)
    rules = replace(load_rules(pack=pack), ladder=(bid,))
    player = replace(EXPERT, discard=throw_the_least if target else throw_the_highest)
    table = Table(rules, players, SEED + draw, [Entrant("", passing(rules, players), player)])
    deals = transcripts_of(table, Deals.numbered(0, DEALS), Script([1, *[PASS] * (players - 1)]))
    kept = deals.hands_played[:, 0]
    cards, unseen = single_cards(kept, HAND_SIZE), rules.pack.cards & ~kept & ~deals.discards

    def suit_of(own: Array) -> Array:
        return np.asarray(CLUBS << (np.bitwise_count(own - 1).astype(np.int64) & 3))

    is_trump = cards & (JOKER if no_trumps else suit_of(deals.plays[:, 0])) != 0
    before = suit_of(cards) & (-(cards << 1) if target else cards - 1)
    places = is_trump, np.bitwise_count(kept & before), np.bitwise_count(unseen & before)
    made = times_made(bid, np.eye(HAND_SIZE + 1, dtype=int)[deals.tricks[:, 0]])
    return np.ravel_multi_index(places, CARDS_SHAPE), made


def fitted(places: Array, made: Array) -> Array:
    """Fit the worths by Newton's method, with a penalty on any bend from one place to the next."""
    cells = np.eye(CARDS).reshape(*CARDS_SHAPE, CARDS)
    bends, steps = np.diff(cells, 2, axis=2), np.diff(cells, axis=1) / 4
    rough = np.vstack([bends.reshape(-1, CARDS), steps.reshape(-1, CARDS)])
    penalty = SMOOTHING * rough.T @ rough + 1e-3 * np.eye(CARDS)
    hands, which, tries = np.unique(places, axis=1, return_inverse=True, return_counts=True)
    hits, worths = np.bincount(which.ravel(), made), np.zeros(CARDS)
    pairs = (hands[:, None] * CARDS + hands).reshape(-1)
    for _ in range(12):
        chances = 1 / (1 + np.exp(-worths[hands].sum(axis=0)))
        slope = np.bincount(hands.ravel(), np.tile(hits - tries * chances, HAND_SIZE), CARDS)
        spread = np.tile(tries * chances * (1 - chances), HAND_SIZE**2)
        curvature = np.bincount(pairs, spread, CARDS**2).reshape(CARDS, CARDS)
        worths += np.linalg.solve(curvature + penalty, slope - penalty @ worths)
    # A card is always worth more than the same one with another unseen card before it.
    never_rising = np.minimum.accumulate(worths.reshape(CARDS_SHAPE), axis=2)
    return np.asarray(np.rint(SCALE * never_rising) - np.arange(CARDS_SHAPE[2]), np.int32)


def main() -> None:
    worths = np.zeros((*TABLES_SHAPE, *CARDS_SHAPE), np.int32)
    for target, no_trumps, size, is_short in product(*map(range, TABLES_SHAPE)):
        table = target, bool(no_trumps), PLAYERS[size], PACKS[is_short][size]
        places, made = zip(*(played(*table, draw) for draw in DRAWS), strict=True)
        worths[target, no_trumps, size, is_short] = fitted(np.hstack(places), np.hstack(made))
    about = {"command": "python -m analyses.fit_discards", "seed": SEED, "play": digest_of_play()}
    with replacing(WORTHS_FILE) as fresh, fresh.open("wb") as file:
        np.savez_compressed(file, worths=worths, about=json.dumps(about))


if __name__ == "__main__":
    main()
