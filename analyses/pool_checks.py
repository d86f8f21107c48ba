"""How well does `solved` bid for a pool?"""

from contextlib import closing
from dataclasses import replace

import numpy as np

from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Z
from napoleon_sim.analysis.values.groups import group_hands
from napoleon_sim.analysis.values.ledger import Ledger
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.kernel.jobs.tally import tally
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.contracts import NAP
from napoleon_sim.rules.pool import Carry
from napoleon_sim.runner import Runner
from napoleon_sim.runner.pools import Threads
from napoleon_sim.strategies import STRONGEST

PLAYERS, SEED = 4, 2
PARTS, DEALS_A_PART = 40, 10_000
POOLS = {"standard": (20, 60, 200), "pool": (20, 200, 1000)}


def gain(table: Table, alone: Entrant, field: Entrant) -> str:
    """Say what one entrant wins a deal against a field, from every seat of the same deals."""
    chips = np.zeros(PARTS)
    for seat in range(PLAYERS):
        own = table.seating([alone if at == seat else field for at in range(PLAYERS)])
        for part in range(PARTS):
            chips[part] += tally(own, part * DEALS_A_PART, DEALS_A_PART)["chips"][seat]
    chips /= PLAYERS * table.parts_a_chip * DEALS_A_PART
    return f"{chips.mean():+.3f} ±{Z * chips.std(ddof=1) / PARTS**0.5:.3f}"


def _print_rows(runner: Runner) -> None:
    standard, deals = Setup(load_rules(), PLAYERS, SEED, runner), PARTS * DEALS_A_PART
    [plain] = entrants_for(standard, [STRONGEST])
    groups = group_hands(standard, plain.player, 600_000, 600)
    for name, pools in POOLS.items():
        setup = replace(standard, rules=load_rules(name))
        [leaning] = entrants_for(setup, [STRONGEST], has_pool=True)
        for pool in pools:
            table = replace(setup.table([leaning]), carry=Carry(pool))
            ledger = Ledger(setup, groups)
            ledger.add(table, range(deals, 2 * deals), "Fitting a counter-bidder")
            calls = ledger.gains().argmax(axis=2)
            counter = plain._replace(bids=BidTable.pure(setup.rules.pack, groups.of_class, calls))
            naps = tally(table, 0, deals)["declared"][:, setup.rules.calls.index(NAP)].sum()
            label = f"{pool:,}, which a failed Nap doubles" if name == "pool" else pool
            gains = gain(table, leaning, plain), gain(table, counter, leaning)
            print(f"| {label} | {100 * naps / deals:.1f} | {' | '.join(gains)} |")


def table() -> None:
    """At four players, `solved` bids for each pool with no solve for it. The gains are in chips a
    deal, on 400,000 deals with seed 2.
    """
    print("| Pool | Naps in 100 deals | It gains over ignoring the pool | A counter-bidder gains |")
    with closing(Runner(Threads())) as runner:
        _print_rows(runner)
