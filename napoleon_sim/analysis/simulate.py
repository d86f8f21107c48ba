"""What happens at this table?"""

import os
import warnings
from functools import partial
from typing import Any

import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.errors import NapWarning
from napoleon_sim.io.deal_log import Played, log_line
from napoleon_sim.io.files import PathLike, drafting, free_name, is_file, named
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.jobs.tally import tally
from napoleon_sim.kernel.jobs.transcripts import Transcripts, transcribe
from napoleon_sim.kernel.players import IllegalCard, IllegalDiscard
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.contracts import PASS
from napoleon_sim.runner import EMPTY_TOTAL, Total
from napoleon_sim.strategies.bidders.declaring import times_made


@figures
class Simulation(Sampled):
    passed_out: int
    seats: pd.DataFrame
    contracts: pd.DataFrame
    contracts_by_seat: pd.DataFrame
    overcalled: pd.DataFrame
    log: str | None
    """Where the deals were written, if they were."""


def simulate_table(setup: Setup, table: Table, deals: int) -> Simulation:
    return _simulation_of(setup, table, setup.runner.total(partial(tally, table), deals))


def simulate_and_log(setup: Setup, table: Table, deals: int, path: PathLike) -> Simulation:
    """Write each deal as it is played. If stopped, the figures and the log are of the same deals.

    A player that fails leaves the deals so far too. A short log never replaces an older one.
    """
    job = partial(_tally_and_transcribe, table)
    job(0, 0)  # Ctrl-C ends a compile at once, which would leave a temporary file behind
    total, size, fault = EMPTY_TOTAL, 0, None
    with drafting(path) as draft, draft.file.open("wb") as file:
        try:
            with setup.runner.interruptible():
                for count, (sums, played) in setup.runner.batches(
                    job, range(deals), "Logging", largest=4096
                ):
                    written = file.write(_log_lines(table, played, total.deals + 1))
                    total, size = total.plus(count, sums), size + written
        except (IllegalCard, IllegalDiscard) as error:
            if not total.deals:
                raise
            fault = error
        if not total.deals:
            warnings.warn(f"No deal was played, so {named(path)} wasn't written.", NapWarning, 2)
            setup.runner.raise_if_stopped()
        if total.deals < deals:
            if is_file(draft.file):
                file.truncate(size)
            draft.destination = free_name(path, "partial")
    if total.deals < deals:
        older = "" if draft.destination == path else f", and {named(path)} is as it was"
        place = f"{named(draft.destination)}{older}"
        warnings.warn(f"The {total.deals:,} deals so far are in {place}.", NapWarning, 2)
    if fault:
        raise fault
    return _simulation_of(setup, table, total, os.fspath(draft.destination))


def _tally_and_transcribe(table: Table, first: int, count: int) -> tuple[Sums, Transcripts]:
    return tally(table, first, count), transcribe(table, first, count)


def _log_lines(table: Table, played: Transcripts, first: int) -> bytes:
    """Write the deals as lines of a log, numbered from `first`."""
    carry, lines = table.played_for, []
    rows = zip(*(column.tolist() for column in played), strict=True)
    for number, (*columns, looks) in enumerate(rows, first):
        peeps = [seat for seat in range(looks.bit_length()) if looks >> seat & 1]
        deal = Played._make([*columns, peeps, carry])
        lines.append(log_line(table.rules, deal, deal=number, seed=table.seed))
    return "".join(lines).encode("ascii")


def _simulation_of(setup: Setup, table: Table, total: Total, log: str | None = None) -> Simulation:
    declared, settled = total.sums["declared"], total.sums["settled"]
    seats = [
        {"seat": seat + 1, "strategy": entrant.name}
        | stats.mean(chips, squares, total.deals, table.most_worth)
        .scaled(1 / table.parts_a_chip)
        .named("chips_per_deal")
        for seat, (entrant, chips, squares) in enumerate(
            zip(table.entrants, total.sums["chips"], total.sums["squares"], strict=True)
        )
    ]
    if setup.rules.peep:
        for row, peeps in zip(seats, total.sums["peeps"], strict=True):
            row |= stats.rate(peeps, total.deals).named("peeps", "peeps_")
    by_seat = [
        {"seat": seat + 1} | row
        for seat, outcomes in enumerate(declared[: table.dealt_in])
        for row in _by_bid(setup, outcomes, "declared", total.deals)
    ]
    overcalled = pd.DataFrame(
        _by_bid(setup, (settled - declared).sum(axis=0), "settled", total.deals)
    )
    return Simulation(
        passed_out=int(declared[:, PASS].sum()),
        seats=pd.DataFrame(seats),
        contracts=pd.DataFrame(_by_bid(setup, declared.sum(axis=0), "declared", total.deals)),
        contracts_by_seat=pd.DataFrame(by_seat),
        overcalled=overcalled[overcalled.settled > 0].reset_index(drop=True),
        log=log,
        **setup.result_fields(total.deals),
    )


def _by_bid(setup: Setup, outcomes: Array, counted: str, deals: int) -> list[dict[str, Any]]:
    """Make a row for each bid from its counts, which have shape (calls, tricks)."""
    rows, others = [], setup.players - 1
    for bid, by_tricks in zip(setup.rules.ladder, outcomes[1:], strict=False):
        made = int(times_made(bid, by_tricks))
        rate = stats.rate(made, by_tricks.sum())
        chips = rate.scaled((bid.win + bid.lose) * others, -bid.lose * others)
        counts = {"bid": bid.name, counted: by_tricks.sum(), "made": made}
        share = stats.rate(by_tricks.sum(), deals).named("share", "share_")
        rows.append(counts | rate.named("rate") | chips.named("chips", "chips_") | share)
    return rows
