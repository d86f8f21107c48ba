"""What happens at this table?"""

import os
import warnings
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.figures import Detail, Sampled, figures
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.errors import NapWarning
from napoleon_sim.io.deal_log import Played, log_line
from napoleon_sim.io.files import PathLike, drafting, free_name, is_file, named
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.jobs.runs import batch_unit, transcribe_in_turn
from napoleon_sim.kernel.jobs.tally import tally
from napoleon_sim.kernel.jobs.transcripts import Transcripts
from napoleon_sim.kernel.players import PlayerFault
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
    has_pool: Detail[bool]
    dealer_sits_out: Detail[bool]


def simulate_table(setup: Setup, table: Table, deals: int) -> Simulation:
    total = setup.runner.total(partial(tally, table), deals, smallest=batch_unit(table))
    return _simulation_of(setup, table, total)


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
                    job, range(deals), "Logging", batch_unit(table, is_narrow=True), largest=4096
                ):
                    written = file.write(_log_lines(table, played, total.deals + 1))
                    total, size = total.plus(count, sums), size + written
        except PlayerFault as error:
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
    return tally(table, first, count), transcribe_in_turn(table, first, count)


def _log_lines(table: Table, played: Transcripts, first: int) -> bytes:
    """Write the deals as lines of a log, numbered from `first`."""
    carry, lines = table.played_for, []
    rows = zip(*(column.tolist() for column in played), strict=True)
    for number, (*columns, looks) in enumerate(rows, first):
        peeps = [seat for seat in range(looks.bit_length()) if looks >> seat & 1]
        deal = Played._make([*columns, peeps, carry])
        lines.append(log_line(table.rules, deal, deal=number, seed=table.seed))
    return "".join(lines).encode("ascii")


class _Widenings(NamedTuple):
    """Each figure's `stats.widening`: for each seat the first two, and for each bid the others."""

    chips: list[float]
    peeps: list[float]
    share: list[float]
    made: list[float]


def _widenings(table: Table, total: Total) -> _Widenings:
    sums, ladder = total.sums, table.rules.ladder
    by_bid = sums["declared"].sum(axis=0)[1 : len(ladder) + 1]
    bids, made = by_bid.sum(axis=1), [*map(times_made, ladder, by_bid)]

    def of(name: str, hits: Any, squares: Any, tries: Any) -> list[float]:
        if table.rules.always_shuffles:
            return [1] * len(hits)
        rows = zip(sums[f"{name}_spread"], np.broadcast(hits, squares, tries), strict=True)
        return [stats.widening(own, sums["stretches"][0], *map(int, row)) for own, row in rows]

    return _Widenings(
        of("chips", sums["chips"], sums["squares"], total.deals),
        of("peeps", sums["peeps"], sums["peeps"], total.deals),
        of("share", bids, bids, total.deals),
        of("made", made, made, bids),
    )


def _simulation_of(setup: Setup, table: Table, total: Total, log: str | None = None) -> Simulation:
    declared, settled = total.sums["declared"], total.sums["settled"]
    wider = _widenings(table, total)
    seats = [
        {"seat": seat + 1, "strategy": entrant.name}
        | stats.mean(chips, squares, total.deals, table.most_worth, wider=wider.chips[seat])
        .scaled(1 / table.parts_a_chip)
        .named("chips_per_deal")
        for seat, (entrant, chips, squares) in enumerate(
            zip(table.entrants, total.sums["chips"], total.sums["squares"], strict=True)
        )
    ]
    if setup.rules.peep:
        for row, peeps, own in zip(seats, total.sums["peeps"], wider.peeps, strict=True):
            row |= stats.rate(peeps, total.deals, own).named("peeps", "peeps_")
    by_seat = [
        {"seat": seat + 1} | row
        for seat, outcomes in enumerate(declared[: table.dealt_in])
        for row in _by_bid(setup, outcomes, "declared", total.deals, wider)
    ]
    overcalled = pd.DataFrame(
        _by_bid(setup, (settled - declared).sum(axis=0), "settled", total.deals, wider)
    )
    return Simulation(
        passed_out=int(declared[:, PASS].sum()),
        seats=pd.DataFrame(seats),
        contracts=pd.DataFrame(
            _by_bid(setup, declared.sum(axis=0), "declared", total.deals, wider)
        ),
        contracts_by_seat=pd.DataFrame(by_seat),
        overcalled=overcalled[overcalled.settled > 0].reset_index(drop=True),
        log=log,
        has_pool=table.has_pool,
        dealer_sits_out=table.dealt_in < table.players,
        **setup.result_fields(total.deals, is_in_turn=True),
    )


def _by_bid(
    setup: Setup, outcomes: Array, counted: str, deals: int, wider: _Widenings
) -> list[dict[str, Any]]:
    """Make a row for each bid from its counts, which have shape (calls, tricks)."""
    rows, others = [], setup.players - 1
    for at, (bid, by_tricks) in enumerate(zip(setup.rules.ladder, outcomes[1:], strict=False)):
        made = int(times_made(bid, by_tricks))
        rate = stats.rate(made, by_tricks.sum(), wider.made[at])
        win, lose = setup.rules.at_stake(at + 1, setup.players)
        chips = rate.scaled((win + lose) * others, -lose * others)
        counts = {"bid": bid.name, counted: by_tricks.sum(), "made": made}
        share = stats.rate(by_tricks.sum(), deals, wider.share[at]).named("share", "share_")
        rows.append(counts | rate.named("rate") | chips.named("chips", "chips_") | share)
    return rows
