"""The tables of a comparison of rules, laid side by side for both its words and its plot."""

import pandas as pd

from napoleon_sim.analysis.compare_rules import RulesComparison

_LADDER = ["1", "2", "3", "misere", "4", "5", "wellington", "blucher"]
THROWN_IN = "thrown in"


def table_names(rows: pd.DataFrame) -> pd.Series:
    """Name each row's table by its rules, and by its players if those differ."""
    if rows.players.nunique() == 1:
        return rows.rules
    return rows.rules + rows.players.map(", {} players".format)


def side_by_side(rows: pd.DataFrame, cells: object, across: str = "bid") -> pd.DataFrame:
    """Lay one cell for each row out with a row for each table, and bids or seats across."""
    long = rows.assign(table=table_names(rows), cell=cells)
    wide = long.pivot(index="table", columns=across, values="cell").loc[long.table.unique()]
    return wide[[bid for bid in _LADDER if bid in wide]] if across == "bid" else wide


def shares_of(found: RulesComparison) -> pd.DataFrame:
    """Give each table's share of deals with each contract, and thrown in."""
    shares = side_by_side(found.contracts, found.contracts.share)
    return shares.assign(**{THROWN_IN: found.tables.thrown_in.to_numpy()})
