"""What the usual mistakes cost, in the auction and with the opening lead."""

from functools import partial

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.call_values import CallValues
from napoleon_sim.analysis.values.leads import declared_deals
from napoleon_sim.analysis.values.ledger import LARGEST_BATCH
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.classes import best_suits, classes_of
from napoleon_sim.kernel.jobs.deviations import deviations
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.contracts import MOST_CALLS, PASS, Call, titled

LEADS = ("Top trump", "Second trump", "Lowest trump", "Best side card")
SLIPS = (
    "Bidding one step too high",
    "Bidding one step too low",
    "Passing a hand worth a bid",
    "Overcalling with a hand to pass",
)
_FEWEST = 30
"""With fewer cases, a cost says nothing."""


def lead_costs(setup: Setup, field: Entrant, deals: int) -> pd.DataFrame:
    """By contract with trumps, what a declarer gives up by each habit, against the lead that its
    player picks.

    "Trumps" are the hand's best suit. Leading a side card makes that suit trumps instead.
    """
    total = _total(setup, partial(_lead_sums, setup.table([field])), deals)
    return pd.DataFrame(
        {"bid": bid.name, "lead": lead, "contracts": count} | _mean(setup, count, *sums)
        for call, bid in enumerate(setup.rules.ladder, start=1)
        for lead, (count, *sums) in zip(LEADS, total[:, :, call], strict=True)
        if count >= _FEWEST and bid.target and bid.trumps
    )


def call_costs(setup: Setup, field: Entrant, values: CallValues, deals: int) -> pd.DataFrame:
    """What each slip in the auction costs each time that it is made, and a deal if it always is."""
    shunned = [
        call for call, bid in enumerate(setup.rules.ladder, start=1) if bid.name in ("misere", "5")
    ]
    calls = np.arange(len(setup.rules.calls))
    instead = {
        call: np.where(calls == call, -np.inf, values.chips).argmax(axis=2).astype(np.uint8)
        for call in shunned
    }
    group_of_key = values.of_class.take(classes_of(setup.rules.pack).of_key)
    total = _total(setup, partial(_call_sums, setup.table([field]), group_of_key, instead), deals)
    mistakes = [*SLIPS, *(f"Never bidding {titled(setup.rules.calls[call])}" for call in shunned)]
    rows = [
        {"mistake": mistake, "turns": count}
        | _mean(setup, count, *sums)
        | stats.mean(sums[0], sums[1], deals, 2 * setup.most_chips).named("per_deal", "per_deal_")
        for mistake, (count, *sums) in zip(mistakes, total, strict=True)
        if count >= _FEWEST
    ]
    return pd.DataFrame(rows)


def _total(setup: Setup, job: "partial[Sums]", deals: int) -> Array:
    total = setup.runner.total(job, deals, largest=LARGEST_BATCH)
    setup.runner.insist()
    return total.sums["costs"]


def _mean(setup: Setup, count: int, total: int, squares: int) -> dict[str, float]:
    return stats.mean(total, squares, count, 2 * setup.most_chips).named("cost")


def _lead_sums(table: Table, first: int, count: int) -> Sums:
    deals = declared_deals(table, first, count)
    hands, contracts = deals.hands, deals.contracts
    trumps = best_suits(hands)
    top = _highest(trumps)
    leads = (top, _highest(trumps ^ top), trumps & -trumps, _highest(hands ^ trumps))
    sums = []
    for cards in leads:
        costs = -deals.gains_by_leading(np.where(cards, cards, top))
        terms = ((cards != 0) * costs**power for power in range(3))
        sums.append([np.bincount(contracts, term, len(table.rules.calls)) for term in terms])
    return {"costs": np.array(sums).astype(np.int64)}


def _highest(cards: Array) -> Array:
    highest: Array = np.int64(1) << np.frexp(cards)[1] >> 1
    return highest


def _call_sums(
    table: Table, group_of_key: Array, instead: dict[Call, Array], first: int, count: int
) -> Sums:
    """One turn from each deal, so that the samples are independent."""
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
