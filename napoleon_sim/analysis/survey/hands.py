"""What each kind of hand can take."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.chart import hand_kinds
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.kernel.bidders import passing
from napoleon_sim.kernel.core.lanes import TRICK_COUNTS, Array
from napoleon_sim.kernel.jobs.tally import first_seat_tricks, tricks_by_class
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.contracts import NUMBERS, Contract

Made = dict[int, tuple[Array, Array]]
"""By target, how often each hand class made it, and how often it tried."""


def made_by_class(setup: Setup, player: Player, deals: int) -> Made:
    """Play for each number of tricks, and for Misère if there is one, with whatever is dealt."""
    contracts = {int(bid): Contract(bid, 1, 1) for bid in NUMBERS}
    contracts |= {bid.target: bid for bid in reversed(setup.rules.ladder)}
    found = {}
    for target, bid in contracts.items():
        alone = replace(setup, rules=replace(setup.rules, ladder=(bid,)))
        table = alone.table([Entrant("", passing(alone.rules, setup.players), player)])
        job = partial(first_seat_tricks, table, [1] + [0] * (setup.players - 1), 0)
        batches = (batch for _, batch in setup.runner.batches(job, range(deals)))
        counts = tricks_by_class(setup.rules.pack, batches)
        found[target] = counts @ [bid.is_made(n) for n in range(TRICK_COUNTS)], counts.sum(axis=1)
    return found


def trick_chances(setup: Setup, made: Made) -> pd.DataFrame:
    """By kind of hand, the chance of taking at least 1 to 5 tricks when playing for that many."""
    kinds, described = hand_kinds(setup.rules.pack)
    rows = []
    for tricks in range(1, TRICK_COUNTS):
        hits, tries = (np.bincount(kinds, counts) for counts in made[tricks])
        for kind, hand in enumerate(described.drop(columns="dealt").to_dict("records")):
            chance = stats.rate(hits[kind], tries[kind]).named("chance")
            rows.append(hand | {"tricks": tricks, "hands": int(tries[kind])} | chance)
    return pd.DataFrame(rows)
