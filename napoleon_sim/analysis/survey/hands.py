"""What each kind of hand can take."""

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.chart import hand_kinds
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.profiles import sizing_up_deals
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.players import Player
from napoleon_sim.rules.cards import TRICK_COUNTS
from napoleon_sim.rules.contracts import NUMBERS, Contract
from napoleon_sim.strategies.bidders.declaring import times_made

Made = dict[int, tuple[Array, Array]]
"""By target, how often each hand class made it, and how often it tried."""


def made_by_class(setup: Setup, player: Player, deals: int) -> Made:
    """Play for each number of tricks, and for Misère if there is one, with whatever is dealt."""
    contracts = {int(bid): Contract(bid, 1, 1) for bid in NUMBERS}
    contracts |= {bid.target: bid for bid in reversed(setup.rules.ladder)}
    found = {}
    for target, bid in contracts.items():
        counts = setup.tricks_by_class(player, bid, sizing_up_deals(setup.rules.pack, deals))
        found[target] = times_made(bid, counts), counts.sum(axis=1)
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
