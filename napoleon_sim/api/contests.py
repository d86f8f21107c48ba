"""Questions about strategies that meet: at one table, in pairs, and over an evening."""

from dataclasses import replace
from typing import Unpack

from napoleon_sim.analysis.card_leaks.losses import losses_in
from napoleon_sim.analysis.compare import Comparison, compare_entrants
from napoleon_sim.analysis.match import Match, play_matches
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.simulate import Simulation, simulate_and_log, simulate_table
from napoleon_sim.analysis.tournament import hold_tournament
from napoleon_sim.api.options import (
    DEFAULT_PLAYERS,
    MAX_DEALS,
    Count,
    Shared,
    chips_precision,
    deal_count,
    setting_up,
    whole,
)
from napoleon_sim.errors import NapError, option
from napoleon_sim.io.deal_log import MAX_LOGGED_DEALS
from napoleon_sim.io.files import PathLike, claim_output
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.present.card_leaks import pointers
from napoleon_sim.present.contests import comparison_account, match_account, simulation_account
from napoleon_sim.rules.contracts import MAX_PLAYERS
from napoleon_sim.rules.score import MAX_CHIPS
from napoleon_sim.strategies import (
    StrategiesLike,
    Strategy,
    StrategyLike,
    as_strategies,
    as_strategy,
)

MAX_STRATEGIES = 32
MAX_ROUNDS = 10_000


def simulate(
    strategies: StrategiesLike | None = None,
    *,
    deals: Count | None = None,
    log: PathLike | None = None,
    **options: Unpack[Shared],
) -> Simulation:
    """Play deals with one strategy in every seat, or a list with one for each seat.

    `log` names a file in which to write every deal, as JSON Lines.
    """
    seated = as_strategies(strategies)
    asked = deal_count(deals, 0)
    if log is not None and asked > MAX_LOGGED_DEALS:
        raise NapError(f"A log holds at most {MAX_LOGGED_DEALS:,} deals: ask for fewer.")
    with setting_up(options, implied_players(seated)) as setup:
        path = None if log is None else claim_output(log)
        table = table_for(seated, setup)
        count = asked or table.usual(1_000_000 if log is None else 10_000)
        if path is None:
            found = simulate_table(setup, table, count)
        else:
            found = simulate_and_log(setup, table, count, path)
        return setup.finish(found.told_by(simulation_account))


def compare(
    strategies: StrategiesLike,
    *,
    deals: Count | None = None,
    precision: float | None = None,
    field: StrategyLike | None = None,
    **options: Unpack[Shared],
) -> Comparison:
    """Play each strategy alone against a field of each other one, in every seat of the same deals.

    `precision` plays on until every pair is known to that many chips a deal, or `deals` is reached.
    With `field`, each plays only against a field of that. A strategy that crashes or revokes is
    disqualified, and the rest finish.
    """
    rivals = as_strategies(strategies)
    fields = [] if field is None else [as_strategy(field)]
    if not 2 - len(fields) <= len(rivals) <= MAX_STRATEGIES:
        raise NapError(
            f"A comparison takes {2 - len(fields)} to {MAX_STRATEGIES} strategies, not "
            f"{len(rivals)}."
        )
    most = deal_count(deals, 0 if precision is None else MAX_DEALS)
    wanted = None if precision is None else chips_precision(precision)
    with setting_up(options) as setup:

        def league(entrants: list[Entrant]) -> Comparison:
            count = most or setup.table(entrants).usual(200_000)
            against = entrants.pop() if fields else None
            found = compare_entrants(setup, entrants, count, wanted, against)
            losses = losses_in(setup, found, entrants, against)
            return replace(found, notes=pointers(losses, setup.flags))

        found, out = hold_tournament(setup, rivals + fields, league, needs_last=bool(fields))
        return setup.finish(replace(found, disqualified=out).told_by(comparison_account))


def match(
    strategies: StrategiesLike | None = None,
    *,
    rounds: Count = 30,
    matches: Count | None = None,
    chips: Count = 100,
    deals: Count | None = None,
    **options: Unpack[Shared],
) -> Match:
    """Play matches of `rounds` deals, each entrant starting with `chips`.

    There are as many as make about `deals` deals, unless `matches` says how many. More
    strategies than `players` take the seats in turn. One that crashes or revokes is disqualified.
    """
    seated = as_strategies(strategies)
    if len(seated) > MAX_STRATEGIES:
        raise NapError(f"A match takes at most {MAX_STRATEGIES} strategies, not {len(seated)}.")
    if matches is not None and deals is not None:
        raise NapError(
            f"{option('matches')} and {option('deals')} both say how many to play: "
            "give one of them."
        )
    length = whole(rounds, "rounds", 30, 1, MAX_ROUNDS)
    stake = whole(chips, "chips", 100, 1, MAX_CHIPS)
    asked = deal_count(deals, 0)
    count = whole(matches, "matches", 0, 1, MAX_DEALS // length)
    implied = implied_players(seated) if len(seated) <= MAX_PLAYERS else DEFAULT_PLAYERS
    with setting_up(options, implied) as setup:

        def evenings(entrants: list[Entrant]) -> Match:
            table = setup.table(entrants * (setup.players if len(seated) == 1 else 1))
            usual = -(-(asked or table.usual(3_000_000)) // length)
            return play_matches(setup, table, length, stake, count or usual)

        if len(seated) < setup.players:
            _check_they_fill(seated, setup.players)
        found, out = hold_tournament(setup, seated, evenings)
        return setup.finish(replace(found, disqualified=out).told_by(match_account))


def implied_players(strategies: list[Strategy]) -> int:
    return DEFAULT_PLAYERS if len(strategies) == 1 else len(strategies)


def table_for(strategies: list[Strategy], setup: Setup) -> Table:
    """Make a table with an entrant for each seat."""
    _check_they_fill(strategies, setup.players)
    entrants = entrants_for(setup, strategies)
    return setup.table(entrants * (setup.players // len(entrants)))


def _check_they_fill(strategies: list[Strategy], seats: int) -> None:
    if len(strategies) not in (1, seats):
        raise NapError(
            f"{len(strategies)} strategies don't fill {seats} seats: "
            "give one for them all, or one for each."
        )
