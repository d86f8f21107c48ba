"""Making strategies ready for a table, which first solves its rules if `solved` needs that."""

import threading
from collections.abc import Sequence, Sized

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.solver.first_use import solve_for_first_use
from napoleon_sim.analysis.temperament import Temperament, bids_of, person_for_another_size
from napoleon_sim.errors import NapError
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.strategies import Strategy, load_bidder, load_entrants, name_of
from napoleon_sim.strategies.bidders import BIDDERS, DEFAULT_BIDDER
from napoleon_sim.strategies.bidders.leaning import leaning_to_pool
from napoleon_sim.strategies.bidders.shelf import keep_or_hold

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
            keep_or_hold(solve_for_first_use(setup, label))


def is_solved(setup: Setup) -> bool:
    try:
        load_bidder(DEFAULT_BIDDER, setup.rules, setup.players)
    except NapError:  # missing, damaged, or not a solve for this `expert`
        return False
    return True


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
