"""What a bidder calls and how far it is from solved, in words."""

import pandas as pd

from napoleon_sim.analysis.catalogue import Catalogue
from napoleon_sim.analysis.chart import AGREED, BidChart
from napoleon_sim.analysis.solver.exploit import Exploitation
from napoleon_sim.analysis.solver.solve import Solution
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.present import display
from napoleon_sim.present.account import Account, sample, setting
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled
from napoleon_sim.strategies import as_strategy


def chart_account(chart: BidChart) -> Account:
    method = f"{chart.players} players, {chart.rules} rules.{_pool_assumed(chart)}"
    method += " The commonest call, counted exactly"
    mixed = f"made with under {AGREED:.0%} of those hands."
    return Account(
        chart,
        _how_often_it_bids(chart),
        _calls_by_seat(chart),
        f"{method}; its share is given where it is {mixed}",
        chart.calls,
        plot_caption=f"{method}; * marks one {mixed}",
    )


def _pool_assumed(chart: BidChart) -> str:
    if chart.pool is None:
        return ""
    if not chart.heeds_pool:
        return " It calls the same whatever the pool holds."
    size = f"a pool of {chart.pool}" if chart.pool else "an empty pool"
    return f" It calls for {size}, as in an evening's first deal."


def _how_often_it_bids(chart: BidChart) -> str:
    seat, to_beat = chart.kinds.seat[0], chart.kinds.to_beat[0]
    first = chart.kinds[(chart.kinds.seat == seat) & (chart.kinds.to_beat == to_beat)]
    opens = display.percent(round((first.dealt * first.bids).sum(), 9))
    peeps = "peeps or " if "peep" in chart.ladder else ""
    if seat > 1 and chart.is_of_one_auction:
        return f"After those calls, {chart.strategy} {peeps}bids with {opens} of hands."
    where = f" in seat {seat}" if seat > 1 else ""
    return f"{chart.strategy} {peeps}opens the bidding{where} with {opens} of hands."


def _calls_by_seat(chart: BidChart) -> list[display.Block]:
    blocks: list[display.Block] = []
    for seat, calls in chart.kinds.groupby("seat"):
        blocks += [[f"Seat {seat}"], _one_seat(calls)]
    if chart.calls is not chart.kinds:
        blocks.append(
            [f"For all {len(chart.calls):,} rows, ask for CSV, or in Python read `calls`."]
        )
    return blocks


def _one_seat(calls: pd.DataFrame) -> pd.DataFrame:
    """Give a row for each kind of hand, and a column for each bid to beat."""
    shares = calls.share.map(lambda share: f" ({share:.0%})" if share < AGREED else "")
    cells = calls.call.map(titled) + shares
    columns = {
        "No bid yet" if bid == "pass" else f"Over {titled(bid)}": cells[calls.to_beat == bid]
        for bid in calls.to_beat.unique()
    }
    return display.table({"Hand": calls.hand.unique()} | columns)


def exploitation_account(found: Exploitation) -> Account:
    figure = display.plus_minus(found.exploitability, found.low, found.high, 4)
    total = Estimate(found.exploitability, found.low, found.high).named("exploitability")
    return Account(
        found,
        f"A counter-bidder wins {figure} chips a deal from a table of {found.strategy}.",
        _where_chips_go(found),
        f"{setting(found)}; fitted on some deals and scored on others. {sample(found)}",
        pd.DataFrame([{"strategy": found.strategy} | total]),
    )


def _where_chips_go(found: Exploitation) -> list[display.Block]:
    seats = {"Seat": found.seats.seat, "Gain": display.figures(found.seats, "gain", 4)}
    caveat = "This is a lower bound: a better counter-bidder, or other card play, may win more."
    leaks = found.leaks
    where = {
        "Hand": leaks.hand,
        "Such as": leaks.example.map(pretty),
        "Seat": leaks.seat,
        "To beat": leaks.to_beat.map(titled).replace("pass", "none"),
        "Calls": leaks.call.map(titled) + leaks.peeped.map({True: " after a peep", False: ""}),
        "Better": leaks.better.map(titled),
        "Cost": [cost.lstrip("+") for cost in display.figures(leaks, "cost", 4)],
    }
    heading = ["Where the chips go, in chips a deal:"] if len(leaks) else []
    kept = (
        [f"The counter-bidder is saved as {found.out}. Name it as a bidder."] if found.out else []
    )
    return [found.notes, heading, display.table(where), display.table(seats), [caveat, *kept]]


def solution_account(solution: Solution) -> Account:
    figure = display.plus_minus(solution.exploitability, solution.low, solution.high, 4)
    verdict = "Solved" if solution.reached else f"Short of the target of {solution.target}"
    checks = {
        "Deals": solution.convergence.deals.map("{:,}".format),
        "Exploitability": display.figures(solution.convergence, "exploitability", 4),
    }
    then = "Name it as a bidder."
    if solution.partial:
        then = "It is unfinished: run the same command to carry on."
    kept = ["A copy is kept for `solved` to find."] if solution.is_kept else []
    return Account(
        solution,
        f"{verdict}: a counter-bidder wins {figure} chips a deal.",
        [display.table(checks), [f"Saved as {solution.out}. {then}", *kept]],
        f"{setting(solution)}, {solution.play} play. {sample(solution)}",
        solution.convergence,
    )


def catalogue_account(catalogue: Catalogue) -> Account:
    return Account(
        catalogue,
        "A strategy is BIDDER+PLAYER, or BIDDER alone for the default player.",
        [display.table({head.title(): cells for head, cells in catalogue.built_in.items()})],
        f"The defaults are {as_strategy(None)} and the standard rules.",
        catalogue.built_in,
    )
