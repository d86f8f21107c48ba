"""Making strategies ready for a table, which first solves its rules if `solved` needs that."""

import statistics
import threading
from collections.abc import Sequence, Sized
from dataclasses import replace

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.solver.checkpoints import discard_checkpoint
from napoleon_sim.analysis.solver.learner import deals_in
from napoleon_sim.analysis.solver.solve import run_solver
from napoleon_sim.analysis.temperament import Temperament, bids_of, person_for_another_size
from napoleon_sim.errors import NapError
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.strategies import Strategy, load_bidder, load_entrants, name_of
from napoleon_sim.strategies.bidders import BIDDERS, DEFAULT_BIDDER
from napoleon_sim.strategies.bidders.leaning import leaning_to_pool
from napoleon_sim.strategies.bidders.shelf import keep_or_hold, place_on_shelf
from napoleon_sim.strategies.players.expert import EXPERT

_TARGET = 0.01
"""The exploitability to reach, in chips a deal. It is rough, as someone is waiting."""
_GROUPS = 330
_MOST_DEALS = 4_100_000
_SEED = 1
_USUAL_STAKE = 5
"""Where the stakes are higher, so is the target."""
_SLOW_RUNS = ("Solving", "Fitting a counter-bidder", "Scoring it")
"""The labels of the rounds and of their checks, in which a deal takes about the same time."""
_USUAL_DEALS = 2 * deals_in(32)
"""A solve usually takes 32 rounds, and as many deals again to check them."""
_ONE_AT_A_TIME = threading.Lock()


def entrants_for(
    setup: Setup, strategies: Sequence[Strategy], has_pool: bool = False
) -> list[Entrant]:
    """Load strategies for the table, first solving its rules if one of them is `solved`.

    That bidder heeds the pool where the rules keep one, or where the table `has_pool` anyway.
    """
    # Someone who was fitted at another size of table is `solved`, with their own temperament.
    people = [_person_in(each, setup) for each in strategies]
    strategies = [
        Strategy(DEFAULT_BIDDER, each.player, str(each)) if person else each
        for each, person in zip(strategies, people, strict=True)
    ]
    if any(map(_is_solved_bidder, strategies)):
        solve_once(setup, f"Solving these rules for {setup.players} players, once")
    entrants = load_entrants(strategies, setup.rules, setup.players)
    for at, (strategy, person) in enumerate(zip(strategies, people, strict=True)):
        bids = entrants[at].bids
        if person:
            bids = bids_of(setup, person, bids)
        elif _is_solved_bidder(strategy) and (has_pool or setup.rules.has_pool):
            bids = leaning_to_pool(bids, setup.rules, setup.players)
        entrants[at] = entrants[at]._replace(bids=bids)
    return list(Table(setup.rules, setup.players, setup.seed, entrants).entrants)


def _is_solved_bidder(strategy: Strategy) -> bool:
    return name_of(strategy.bidder).lower() == DEFAULT_BIDDER and not callable(strategy.bidder)


def _person_in(strategy: Strategy, setup: Setup) -> Temperament | None:
    if callable(strategy.bidder) or name_of(strategy.bidder).lower() in BIDDERS:
        return None
    return person_for_another_size(strategy.bidder, setup.rules, setup.players)


def solve_once(setup: Setup, label: str) -> None:
    """Solve the table's rules unless that has been done, and show the progress under `label`."""
    if is_solved(setup):
        return
    with _ONE_AT_A_TIME:
        if not is_solved(setup):
            _solve(setup, label)


def is_solved(setup: Setup) -> bool:
    try:
        load_bidder(DEFAULT_BIDDER, setup.rules, setup.players)
    except NapError:  # missing, damaged, or not a solve for this `expert`
        return False
    return True


def _solve(setup: Setup, label: str) -> None:
    """Solve the table's rules for `solved`, and keep the result.

    As it is kept, nothing about this command may change it: not even its seed. Two processes that
    start at once make the same solve, and each may resume from the other.
    """
    rules = replace(setup.rules.without_carry, name="house", flags="")
    shelf = place_on_shelf(rules, setup.players)
    unfinished = shelf and shelf.with_suffix(".unfinished")
    goal = _TARGET * max(1, statistics.median(bid.lose for bid in rules.ladder) / _USUAL_STAKE)
    runner = setup.runner.for_preparation(label, _SLOW_RUNS, usual=_USUAL_DEALS)
    solved, _ = run_solver(
        Setup(rules, setup.players, _SEED, runner),
        unfinished,
        EXPERT,
        goal,
        _MOST_DEALS,
        _GROUPS,
        must_save=False,
    )
    runner.raise_if_stopped()
    keep_or_hold(solved)
    if unfinished:
        discard_checkpoint(unfinished)


def check_opponents(opponents: Sized, players: int) -> None:
    if len(opponents) not in (1, players - 1):
        or_each = f", or {players - 1} in seat order" if players > 2 else ""
        raise NapError(
            f"{len(opponents)} opponents don't fit a table of {players}: "
            f"give one for them all{or_each}."
        )


def names_of(opponents: Sequence[Entrant | Player]) -> str:
    names = [each.name for each in opponents]
    return ", ".join(names if len(set(names)) > 1 else names[:1])
