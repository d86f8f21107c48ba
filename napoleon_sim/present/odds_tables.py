"""The odds, laid out as both the printed tables and the plots need them."""

import numpy as np
import pandas as pd

from napoleon_sim.analysis.odds.tricks import Odds
from napoleon_sim.io.conditions import RANK_COLUMNS, value_name
from napoleon_sim.present.display import hedged
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import Contract


def value_in_words(name: str, value: int) -> str:
    """Write one value of a name that the odds are broken down by."""
    if name not in RANK_COLUMNS:
        return str(value)
    return pretty(value_name(name, value)) if value else "none"


def exactly_shown(odds: Odds) -> pd.Series:
    """Give the chance of each number of tricks, never as certain unless it is counted or proved."""
    tricks = odds.tricks
    is_known = tricks.low == tricks.high
    sampled = tricks.exactly.map(lambda chance: hedged(chance, 0, 1))
    return tricks.exactly.where(is_known & is_known.shift(-1, fill_value=True), sampled)


def made_by_group(odds: Odds, bid: Contract) -> pd.DataFrame:
    """Give a row for each group, with its `chance` of making `bid` and that one's interval."""
    rows = odds.groups[odds.groups.tricks == max(bid.target, 1)].reset_index(drop=True)
    if bid.target:
        return rows.assign(chance=rows.at_least)
    return rows.assign(chance=1 - rows.at_least, low=1 - rows.high, high=1 - rows.low)


def most_varied(odds: Odds) -> Contract:
    """Of the bids that were played for, find the one whose chance differs most between groups."""

    def spread(bid: Contract) -> float:
        rows = made_by_group(odds, bid).dropna()
        return float(np.cov(rows.chance, aweights=rows.dealt, ddof=0))

    return max(odds.played_for, key=spread)


def grid_of(odds: Odds, cells: pd.Series) -> pd.DataFrame:
    """Lay out a cell for each group. The name with more values runs down the side."""
    down, across = sorted(odds.by, key=lambda name: -odds.groups[name].nunique())
    groups = made_by_group(odds, odds.played_for[0]).assign(cell=cells)
    return groups.pivot(index=down, columns=across, values="cell").rename(
        index=lambda value: value_in_words(down, value),
        columns=lambda value: value_in_words(across, value),
    )
