"""What the usual mistakes cost, in the auction."""

from functools import partial

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.survey.leads import FEWEST_CASES
from napoleon_sim.analysis.values.call_values import CallValues
from napoleon_sim.analysis.values.ledger import LARGEST_BATCH
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.deviations import deviations
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.contracts import MOST_CALLS, PASS, Call, titled

SLIPS = (
    "Bidding one step too high",
    "Bidding one step too low",
    "Passing a hand worth a bid",
    "Overcalling with a hand to pass",
)


def call_costs(setup: Setup, field: Entrant, values: CallValues, deals: int) -> pd.DataFrame:
    """Measure what each slip costs each time that it is made, and a deal if it always is."""
    never_bid = [
        call for call, bid in enumerate(setup.rules.ladder, start=1) if bid.name in ("misere", "5")
    ]
    calls = np.arange(len(setup.rules.calls))
    instead = {
        call: np.where(calls == call, -np.inf, values.chips).argmax(axis=2).astype(np.uint8)
        for call in never_bid
    }
    group_of_key = values.of_class.take(classes_of(setup.rules.pack).of_key)
    job = partial(_call_sums, setup.table([field]), group_of_key, instead)
    total = setup.runner.total(job, deals, largest=LARGEST_BATCH).sums["costs"]
    setup.runner.raise_if_stopped()
    mistakes = [*SLIPS, *(f"Never bidding {titled(setup.rules.calls[call])}" for call in never_bid)]
    rows = [
        {"mistake": mistake, "turns": count}
        | stats.mean(sums[0], sums[1], count, 2 * setup.most_chips).named("cost")
        | stats.mean(sums[0], sums[1], deals, 2 * setup.most_chips).named("per_deal", "per_deal_")
        for mistake, (count, *sums) in zip(mistakes, total, strict=True)
        if count >= FEWEST_CASES
    ]
    return pd.DataFrame(rows)


def _call_sums(
    table: Table, group_of_key: Array, instead: dict[Call, Array], first: int, count: int
) -> Sums:
    """Count each mistake's cases, and sum their costs and squares; shape (mistakes, 3).

    `instead` has the best call but for each shunned one, with shape (nodes, groups). Each deal
    gives one turn, so that the samples are independent.
    """
    turns, deals = deviations(table, 0, first, count), np.arange(count)
    rows = (first + deals) % table.players
    usual, chips = turns.calls[rows, deals].astype(int), turns.chips[:, rows, deals].astype(int)
    legal = auction_tree(table.rules, table.players).legal[turns.nodes[rows, deals]]
    legal = np.pad(legal, ((0, 0), (0, 1)))
    cells = turns.nodes[rows, deals], group_of_key[turns.keys[rows, deals]]
    # A step is to the next number of tricks, which Misère is not.
    ladder = [PASS, *(call for call, bid in enumerate(table.rules.ladder, start=1) if bid.target)]
    up, down = np.full((2, MOST_CALLS), MOST_CALLS)
    up[ladder[1:-1]], down[ladder[2:]] = ladder[2:], ladder[1:-1]
    slips = (
        (up[usual], usual > 0),
        (down[usual], usual > 1),
        (0 * usual, usual > 0),
        (1 + legal[:, 1:].argmax(axis=1), (usual == 0) & ~legal[:, 1]),
        *((others[cells], usual == call) for call, others in instead.items()),
    )
    sums = []
    for calls, applies in slips:
        made = deals[applies & legal[deals, calls]]
        costs = chips[usual[made], made] - chips[calls[made], made]
        sums.append([len(costs), costs.sum(), (costs**2).sum()])
    return {"costs": np.array(sums, np.int64)}
