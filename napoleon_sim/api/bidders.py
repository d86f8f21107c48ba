"""Questions about bidding: what is built in, what a bidder calls, and the equilibrium."""

from dataclasses import replace
from typing import Any, Literal, Unpack, overload

from napoleon_sim.analysis.card_leaks.leaks import CardLeaks, find_card_leaks
from napoleon_sim.analysis.card_leaks.losses import loss_in_play
from napoleon_sim.analysis.catalogue import Catalogue, built_ins
from napoleon_sim.analysis.chart import BidChart, chart_of_bidder
from napoleon_sim.analysis.own_table import opponents_for
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.solver.exploit import Exploitation, exploit_entrant
from napoleon_sim.analysis.solver.plan import TablePlan, plan_against
from napoleon_sim.analysis.solver.solve import Solution, solve_auction
from napoleon_sim.api.options import (
    Count,
    Shared,
    chips_precision,
    deal_count,
    players_with,
    setting_up,
    whole,
)
from napoleon_sim.errors import NapError, option
from napoleon_sim.io.files import PathLike, claim_output
from napoleon_sim.kernel.pace import slowdown_of
from napoleon_sim.present.bidders import (
    catalogue_account,
    chart_account,
    exploitation_account,
    solution_account,
)
from napoleon_sim.present.card_leaks import leaks_account, pointers
from napoleon_sim.present.plan import advice_of, plan_account
from napoleon_sim.rules.contracts import CallsLike
from napoleon_sim.strategies import (
    PlayerLike,
    StrategiesLike,
    StrategyLike,
    as_opponents,
    as_strategy,
    load_player,
)

DEFAULT_TARGET = 0.002
"""The exploitability, in chips a deal, at which a solve stops."""
DEFAULT_GROUPS = 1000
"""How many groups of hands a solve tells apart."""
MAX_GROUPS = 4000


def catalogue() -> Catalogue:
    """List the built-in bidders, players and rule sets, a row for each."""
    return built_ins().told_by(catalogue_account)


def chart(
    strategy: StrategyLike | None = None,
    *,
    full: bool = False,
    bids: CallsLike | None = None,
    seat: int | None = None,
    **options: Unpack[Shared],
) -> BidChart:
    """Show a bidder's commonest call, by kind of hand, seat and the bid to beat.

    `seat` picks one seat, and `bids` one point of the auction. `full` gives every class's chance of
    each call at that point.
    """
    chosen = as_strategy(strategy)
    with setting_up(options) as setup:
        before = None if bids is None else setup.rules.parse_calls(bids)
        setup.rules.check_turn(len(before or ()), setup.players)
        only = whole(seat, "seat", 0, 1, setup.dealt_in)
        if (full or before is not None) and only not in (0, len(before or ()) + 1):
            raise NapError(
                f"Seat {only} speaks after {only - 1} calls, not {len(before or ())}: "
                f"list them in {option('bids')}."
            )
        [entrant] = entrants_for(setup, [chosen])
        found = chart_of_bidder(entrant, setup.rules, setup.players, before, bool(full), only)
        return found.told_by(chart_account)


@overload
def exploit(
    strategy: list[Any],
    *,
    deals: Count | None = None,
    out: PathLike | None = None,
    **options: Unpack[Shared],
) -> TablePlan | Exploitation: ...
@overload
def exploit(
    strategy: StrategyLike | None = None,
    *,
    deals: Count | None = None,
    out: PathLike | None = None,
    cards: Literal[False] = False,
    **options: Unpack[Shared],
) -> Exploitation: ...
@overload
def exploit(
    strategy: StrategyLike | None = None,
    *,
    deals: Count | None = None,
    cards: Literal[True],
    **options: Unpack[Shared],
) -> CardLeaks: ...
@overload
def exploit(
    strategy: StrategyLike | None = None,
    *,
    deals: Count | None = None,
    out: PathLike | None = None,
    cards: bool,
    **options: Unpack[Shared],
) -> Exploitation | CardLeaks: ...
def exploit(
    strategy: StrategiesLike | None = None,
    *,
    deals: Count | None = None,
    out: PathLike | None = None,
    cards: bool = False,
    **options: Unpack[Shared],
) -> Exploitation | CardLeaks:
    """Measure what the best counter-bidder wins from a table of `strategy`, over all the seats.

    It plays the cards as the table does. The figure is a lower bound on what could be won. `out`
    names a file in which to keep it, as a bidder. With `cards`, list the situations in which the
    strategy's card play loses most instead.

    A list names the opponents of a mixed table, in order from your left. The answer is then a plan.
    """
    is_pair = isinstance(strategy, tuple) and len(strategy) == 2
    table, asked = as_opponents([strategy] if is_pair else strategy), deal_count(deals, 0)  # type: ignore[list-item]
    if cards and len(table) > 1:
        raise NapError(f"{option('cards')} looks into one strategy's play: name only that one.")
    if cards and out is not None:
        raise NapError(
            f"{option('out')} keeps a counter-bidder, and {option('cards')} makes none: "
            "give one of them."
        )
    with setting_up(options, players_with(table)) as setup:
        if out is not None:
            out = claim_output(out)
        if len(table) > 1:
            plan = plan_against(setup, opponents_for(setup, table), asked, out)
            return setup.finish(replace(plan, advice=advice_of(plan)).told_by(plan_account))
        [entrant] = entrants_for(setup, table)
        if cards:
            return setup.finish(find_card_leaks(setup, entrant, asked).told_by(leaks_account))
        found = exploit_entrant(setup, entrant, asked, out)
        losses = loss_in_play(setup, entrant, load_player(None), found.deals)
        found = replace(found, notes=pointers(losses, setup.flags))
        return setup.finish(found.told_by(exploitation_account))


def solve(
    out: PathLike,
    *,
    play: PlayerLike | None = None,
    target: float | None = None,
    deals: Count | None = None,
    groups: int | None = None,
    **options: Unpack[Shared],
) -> Solution:
    """Solve the auction until it is exploitable by at most `target`, or `deals` are used up.

    It saves to `out` as it goes, and carries on from there if it was interrupted.
    """
    goal = DEFAULT_TARGET if target is None else chips_precision(target, "target")
    most = deal_count(deals, 0)
    size = whole(groups, "groups", DEFAULT_GROUPS, 1, MAX_GROUPS)
    with setting_up(options) as setup:
        out = claim_output(out)
        player = load_player(play)
        most = most or _deals_to_solve(slowdown_of([player], setup.rules, setup.players))
        solution = solve_auction(setup, out, player, goal, most, size)
        return setup.finish(solution.told_by(solution_account))


def _deals_to_solve(slowdown: int) -> int:
    """Give a solve's default deals, which shrink by ten times a Python player's slowdown."""
    return 20_000_000 if slowdown == 1 else max(2_000_000 // slowdown, 10)
