"""The tables of a comparison of rules, laid side by side for both its words and its plot."""

import pandas as pd

from napoleon_sim.analysis.compare_rules import RulesComparison

THROWN_IN = "thrown in"


def table_names(rows: pd.DataFrame) -> pd.Series:
    """Name each row's table by its rules, and by its players if those differ."""
    if rows.players.nunique() == 1:
        return rows.rules
    return rows.rules + rows.players.map(", {} players".format)


def side_by_side(rows: pd.DataFrame, cells: object, across: str) -> pd.DataFrame:
    """Lay one cell for each row out with a row for each table, and bids or seats across."""
    long = rows.assign(table=table_names(rows), cell=cells)
    return long.pivot(index="table", columns=across, values="cell").loc[long.table.unique()]


def by_bid(found: RulesComparison, cells: object) -> pd.DataFrame:
    """Lay out one cell for each row of `contracts`, with the bids across, from the lowest."""
    wide = side_by_side(found.contracts, cells, "bid")
    return wide[[bid for bid in found.bids if bid in wide]]


def shares_of(found: RulesComparison) -> pd.DataFrame:
    """Give each table's share of deals with each contract, and thrown in."""
    shares = by_bid(found, found.contracts.share)
    return shares.assign(**{THROWN_IN: found.tables.thrown_in.to_numpy()})
