"""What each kind of hand can take."""

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.chart import hand_kinds
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.profiles import made_by_class
from napoleon_sim.kernel.players import Player
from napoleon_sim.rules.cards import TRICK_COUNTS
from napoleon_sim.rules.contracts import Contract, Rules


def contract_for(rules: Rules, tricks: int) -> Contract:
    """Give a plain bid of so many tricks, with the draw of the lowest bid that is nearest to it."""
    nearest = min(rules.ladder, key=lambda bid: (bid.is_misere, abs(bid.target - tricks)))
    return Contract(str(tricks), tricks, 1, 1, draw=nearest.draw)


def trick_chances(setup: Setup, player: Player, deals: int) -> pd.DataFrame:
    """Give each kind of hand's chance of at least 1 to 5 tricks, when it plays for that many."""
    kinds, described = hand_kinds(setup.rules.pack)
    rows = []
    for tricks in range(1, TRICK_COUNTS):
        made = made_by_class(setup, player, contract_for(setup.rules, tricks), deals)
        hits, tries = (np.bincount(kinds, counts) for counts in made)
        for kind, hand in enumerate(described.drop(columns="dealt").to_dict("records")):
            chance = stats.rate(hits[kind], tries[kind]).named("chance")
            rows.append(hand | {"tricks": tricks, "hands": int(tries[kind])} | chance)
    return pd.DataFrame(rows)
