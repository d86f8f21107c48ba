"""What happens at this table?"""

from functools import partial
from typing import Any

import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.io.deal_log import log_line
from napoleon_sim.io.files import PathLike, replacing
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.tally import tally
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.contracts import PASS
from napoleon_sim.runner import Runner
from napoleon_sim.strategies.bidders.declaring import times_made


@figures
class Simulation(Sampled):
    passed_out: int
    seats: pd.DataFrame
    contracts: pd.DataFrame
    contracts_by_seat: pd.DataFrame
    overcalled: pd.DataFrame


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
        made = int(times_made(bid, by_tricks))
        rate = stats.rate(made, by_tricks.sum())
        chips = rate.scaled((bid.win + bid.lose) * others, -bid.lose * others)
        counts = {"bid": bid.name, counted: by_tricks.sum(), "made": made}
        rows.append(counts | rate.named("rate") | chips.named("chips", "chips_"))
    return rows


def write_log(path: PathLike, table: Table, deals: int, runner: Runner) -> None:
    batches = runner.batches(partial(transcribe, table), range(deals), "Logging", largest=4096)
    with replacing(path) as fresh, fresh.open("w", encoding="ascii", newline="\n") as file:
        number = 0
        for _, batch in batches:
            for deal in zip(*(column.tolist() for column in batch), strict=True):
                number += 1
                file.write(log_line(table.rules, *deal, deal=number, seed=table.seed))
