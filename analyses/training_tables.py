"""The tables at which `expert` is trained."""

import random
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from rich.progress import track

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.solver.solve import run_solver
from napoleon_sim.io.rule_file import from_document, load_rules
from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.contracts import NUMBERS, Rules
from napoleon_sim.rules.pack import Pack
from napoleon_sim.runner import Runner
from napoleon_sim.runner.blas import one_blas_thread
from napoleon_sim.runner.pools import Threads
from napoleon_sim.strategies import load_bidder
from napoleon_sim.strategies.bidders.features import features_of
from napoleon_sim.strategies.bidders.solved_file import bid_table_of
from napoleon_sim.strategies.bidders.tabulate import tabulate
from napoleon_sim.strategies.players.baselines import GREEDY
from napoleon_sim.strategies.players.sense import SENSE

Item = TypeVar("Item")

# Each by how often it is drawn.
LADDER = ["1", "2", "3", "misere", "4", "5"]
VARIANTS: dict[int, dict[str, Any]] = {
    60: {},
    24: {"ladder": LADDER},
    6: {"ladder": LADDER, "contracts": {"misere": {"trumps": True}}},
    8: {"draw": 1},
    3: {"contracts": {"5": {"draw": 5}}},
    1: {"contracts": {bid: {"trumps": False} for bid in "12345"}},
}
PLAYERS = {2: 4, 3: 3, 4: 5, 5: 3, 6: 2, 7: 2}
PACKS = {24: 2, 28: 4, 32: 3, 36: 2, 40: 1, 44: 1, 48: 1, 52: 28}
MISERE_VARIANTS = {5: VARIANTS[24], 1: VARIANTS[6]}
MISERE_PLAYERS, MISERE_PACKS = (
    {2: 1, 3: 2, 4: 5, 5: 5, 6: 1, 7: 1},
    {24: 2, 28: 8, 32: 3, 36: 1, 44: 1, 52: 5},
)
BLIND_PLAYERS = {3: 1, 4: 6, 5: 1, 6: 1, 7: 1}
"""Two players bid Nap so often that lessons from hopeless bids would cost them real chips."""
JOKERS = 0.15
POINTS_TO_BID = np.array([12, 25, 35, 45, 50])
"""With the full pack at four players. A smaller table needs fewer."""
CAUTION = {2: -9, 3: -3, 4: 0, 5: 2, 6: 3, 7: 4}
PUB = load_rules(Path(__file__).with_name("pub.toml"))
SOLVED = {
    (load_rules(), 2): 24,
    (load_rules(), 3): 4,
    (load_rules(), 4): 6,
    (load_rules(), 5): 2,
    (load_rules(), 6): 1,
    (load_rules(), 7): 2,
    (from_document({"draw": 1}, ""), 4): 3,
    (load_rules(settle="every-bidder"), 2): 2,
    (load_rules(settle="every-bidder"), 4): 1,
    (load_rules(pack=28), 4): 2,
    (load_rules("foster"), 4): 2,
    (PUB, 3): 3,
    (PUB, 4): 6,
    (PUB, 5): 6,
}


def draw(generator: random.Random, chances: dict[Item, int]) -> Item:
    return generator.choices(list(chances), list(chances.values()))[0]


@cache
def bids_of(rules: Rules, players: int, style: int) -> BidTable:
    """`counter`, or a point count of some boldness."""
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


def random_table(generator: random.Random, learner: Player, is_misere: bool = False) -> Table:
    players = draw(generator, MISERE_PLAYERS if is_misere else PLAYERS)
    sizes, variants = (MISERE_PACKS, MISERE_VARIANTS) if is_misere else (PACKS, VARIANTS)
    variant = from_document(variants[draw(generator, {weight: weight for weight in variants})], "")
    needed = HAND_SIZE * players + variant.stock_size
    packs = {Pack(size): often for size, often in sizes.items() if size >= needed}
    settle = draw(generator, {"declarer": 4, "every-bidder": 1})
    rules = replace(
        variant,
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


def blind_table(generator: random.Random, learner: Player) -> Table:
    """One at which any hand bids high, since the solver must know what every hand would make."""
    rules, players = load_rules(), draw(generator, BLIND_PLAYERS)
    bids = load_bidder(f"always-{draw(generator, {4: 1, 5: 1})}", rules, players)
    seated = [learner, *[draw(generator, {learner: 2, SENSE: 1, GREEDY: 1})] * (players - 1)]
    return Table(rules, players, generator.getrandbits(62), [Entrant("", bids, p) for p in seated])


def solved_bids(player: Player, seed: int) -> dict[tuple[Rules, int], BidTable]:
    """Solve the bidding of each of the `SOLVED` tables for this player, roughly."""
    bids = {}
    with closing(Runner(Threads(2))) as runner, one_blas_thread():
        for rules, players in track(SOLVED, "Solving"):
            setup = Setup(rules, players, seed, runner)
            solved, _ = run_solver(setup, None, player, 0.02, 200_000, 330, may_stop=False)
            bids[rules, players] = bid_table_of(solved, "training", rules, players)
    return bids


def likely_table(
    bids: dict[tuple[Rules, int], BidTable], generator: random.Random, learner: Player
) -> Table:
    """Most often one that bids at its equilibrium, so that the declarers hold what good ones do."""
    kind = draw(generator, {"solved": 11, "any": 6, "misere": 3, "blind": 5})
    if kind == "blind":
        return blind_table(generator, learner)
    if kind != "solved":
        return random_table(generator, learner, kind == "misere")
    rules, players = draw(generator, {table: SOLVED[table] for table in bids})
    entrant = Entrant("", bids[rules, players], learner)
    return Table(rules, players, generator.getrandbits(62), [entrant] * players)


def bids_for_two(player: Player, seed: int) -> BidTable:
    """Solve the standard game for two, closely enough to find where this player can be misled."""
    rules = load_rules()
    with closing(Runner(Threads(2))) as runner, one_blas_thread():
        setup = Setup(rules, 2, seed, runner)
        solved, _ = run_solver(setup, None, player, 0.001, 2_000_000, 2500, may_stop=False)
    return bid_table_of(solved, "training", rules, 2)


def table_for_two(bidders: list[BidTable], generator: random.Random, learner: Player) -> Table:
    """Seat two players with one of the `bidders`, more often a later one."""
    [bids] = generator.choices(bidders, range(1, len(bidders) + 1))
    return Table(load_rules(), 2, generator.getrandbits(62), [Entrant("", bids, learner)] * 2)
