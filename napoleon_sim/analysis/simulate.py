"""What happens at this table?"""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.setup import (
    DEFAULT_PLAYERS,
    Count,
    Options,
    Setup,
    deal_count,
    setting_up,
)
from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import MAX_LOGGED_DEALS, write_log
from napoleon_sim.io.files import PathLike, check_writable
from napoleon_sim.kernel.jobs.tally import tally
from napoleon_sim.kernel.lanes import TRICK_COUNTS, Array
from napoleon_sim.kernel.table import Table
from napoleon_sim.present import display
from napoleon_sim.present.result import Sampled, result
from napoleon_sim.rules.contracts import PASS, spoken
from napoleon_sim.strategies import StrategiesLike, Strategy, as_strategies, load_entrants

if TYPE_CHECKING:
    from napoleon_sim.present.plots.style import Chart


@result
class Simulation(Sampled):
    passed_out: int
    seats: pd.DataFrame
    contracts: pd.DataFrame
    contracts_by_seat: pd.DataFrame
    overcalled: pd.DataFrame

    _main_table = "seats"

    def _headline(self) -> str:
        best = self.seats.loc[self.seats.chips_per_deal.idxmax()]
        if self.passed_out == self.deals:
            return "Every deal was thrown in."
        if best.low <= self.seats.high.drop(best.name).max():
            return "No seat is clearly the best."
        return f"Seat {best.seat} does best, at {best.chips_per_deal:+.3f} chips a deal."

    def _body(self) -> list[display.Block]:
        seats = {
            "Seat": self.seats.seat,
            "Strategy": self.seats.strategy,
            "Chips a deal": display.figures(self.seats, "chips_per_deal", 3),
        }
        return [
            display.table(seats),
            _bids_table(self.contracts, "Declared", self.contracts.declared),
            _bids_table(self.overcalled, "Overcalled", self.overcalled.settled),
            [f"Thrown in: {display.plural(self.passed_out, 'deal')}."],
        ]

    def _footer(self) -> str:
        return f"{self._setting()}. {self._sample()}"

    def _draw(self, title: str, caption: str) -> "Chart":
        from napoleon_sim.present.plots.results import simulation

        return simulation(title, caption, self.seats, self.contracts)


def _bids_table(bids: pd.DataFrame, heading: str, counts: pd.Series) -> pd.DataFrame:
    return display.table(
        {
            "Bid": bids.bid.map(spoken),
            heading: counts.map("{:,}".format),
            "Made": display.chances(bids, "rate"),
            "Bidder's chips": display.figures(bids, "chips", prefix="chips_"),
        }
    )


def simulate(
    strategies: StrategiesLike | None = None,
    *,
    deals: Count | None = None,
    log: PathLike | None = None,
    **options: Unpack[Options],
) -> Simulation:
    """Play deals with one strategy in every seat, or a list with one for each seat.

    `log` names a file in which to write every deal, as JSON Lines.
    """
    seated = as_strategies(strategies)
    count = deal_count(deals, 1_000_000 if log is None else 10_000)
    if log is not None:
        if count > MAX_LOGGED_DEALS:
            raise NapError(f"A log holds at most {MAX_LOGGED_DEALS:,} deals: ask for fewer.")
        check_writable(log)
    with setting_up(options, implied_players(seated)) as setup:
        table = seat(seated, setup)
        answer = setup.finish(simulate_table(setup, table, count))
        if log is not None:
            with setup.runner.optional():
                write_log(log, table, count, setup.runner)
        return setup.finish(replace(answer, partial=setup.runner.interrupted))


def implied_players(strategies: list[Strategy]) -> int:
    return DEFAULT_PLAYERS if len(strategies) == 1 else len(strategies)


def seat(strategies: list[Strategy], setup: Setup) -> Table:
    """A table with an entrant for each seat."""
    if len(strategies) not in (1, setup.players):
        raise NapError(
            f"{len(strategies)} strategies don't fill {setup.players} seats: "
            "give one for them all, or one for each."
        )
    entrants = load_entrants(strategies, setup.rules, setup.players)
    return setup.table(entrants * (setup.players // len(entrants)))


def simulate_table(setup: Setup, table: Table, deals: int) -> Simulation:
    total = setup.runner.total(partial(tally, table), deals)
    declared, settled = total.sums["declared"], total.sums["settled"]
    seats = [
        {"seat": seat + 1, "strategy": entrant.name}
        | stats.mean(chips, squares, total.deals, setup.most_chips).named("chips_per_deal")
        for seat, (entrant, chips, squares) in enumerate(
            zip(table.entrants, total.sums["chips"], total.sums["squares"], strict=True)
        )
    ]
    by_seat = [
        {"seat": seat + 1} | row
        for seat, outcomes in enumerate(declared)
        for row in _by_bid(setup, outcomes, "declared")
    ]
    overcalled = pd.DataFrame(_by_bid(setup, (settled - declared).sum(axis=0), "settled"))
    return Simulation(
        passed_out=int(declared[:, PASS].sum()),
        seats=pd.DataFrame(seats),
        contracts=pd.DataFrame(_by_bid(setup, declared.sum(axis=0), "declared")),
        contracts_by_seat=pd.DataFrame(by_seat),
        overcalled=overcalled[overcalled.settled > 0].reset_index(drop=True),
        **setup.about(total.deals),
    )


def _by_bid(setup: Setup, outcomes: Array, counted: str) -> list[dict[str, Any]]:
    rows, others = [], setup.players - 1
    for bid, by_tricks in zip(setup.rules.ladder, outcomes[1:], strict=False):
        made = sum(by_tricks[tricks] for tricks in range(TRICK_COUNTS) if bid.is_made(tricks))
        rate = stats.rate(made, by_tricks.sum())
        chips = rate.scaled((bid.win + bid.lose) * others, -bid.lose * others)
        counts = {"bid": bid.name, counted: by_tricks.sum(), "made": made}
        rows.append(counts | rate.named("rate") | chips.named("chips", "chips_"))
    return rows
