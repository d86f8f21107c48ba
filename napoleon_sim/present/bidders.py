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
from napoleon_sim.rules.contracts import as_typed, titled
from napoleon_sim.strategies import as_strategy


def chart_account(chart: BidChart) -> Account:
    footer = (
        f"{chart.players} players, {chart.rules} rules. The commonest call, counted exactly; "
        f"* marks one made with under {AGREED:.0%} of those hands."
    )
    return Account(chart, _how_often_it_bids(chart), _calls_by_seat(chart), footer, chart.calls)


def _how_often_it_bids(chart: BidChart) -> str:
    seat = chart.kinds.seat[0]
    first = chart.kinds[chart.kinds.seat == seat]
    opens = display.percent(round((first.dealt * first.bids).sum(), 9))
    peeps = "peeps or " if "peep" in chart.ladder else ""
    if seat > 1:
        return f"After those calls, {chart.strategy} {peeps}bids with {opens} of hands."
    return f"{chart.strategy} {peeps}opens the bidding with {opens} of hands."


def _calls_by_seat(chart: BidChart) -> list[display.Block]:
    calls, short = chart.kinds, display.initials(chart.ladder)
    cells = calls.call.map(short) + (calls.share < AGREED).map({True: "*", False: " "})
    cells = cells.str.ljust(int(cells.str.len().max()))
    rows = cells.groupby([calls.seat, calls.hand], sort=False).sum()
    seats = {f"Seat {seat}": rows[seat].str.rstrip() for seat in calls.seat.unique()}
    to_beat = ", ".join(calls.to_beat.map(as_typed).replace("pass", "nothing").unique())
    key = f"From seat 2 on, the calls across are for a bid to beat of {to_beat}."
    rows_in_all = f"For all {len(chart.calls):,} rows, ask for CSV, or in Python read `calls`."
    rest = [] if chart.calls is chart.kinds else [rows_in_all]
    return [
        display.table({"Hand": calls.hand.unique()} | seats),
        [key, display.key_to(short), *rest],
    ]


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
