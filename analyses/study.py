"""What every study shares: the house style of plot, and saving into reports/."""

import pandas as pd
from matplotlib.figure import Figure

import napoleon_sim as nap
from analyses.tables import REPORTS
from napoleon_sim.analysis.stats import rate
from napoleon_sim.io.files import replace_together
from napoleon_sim.present.display import csv_text, percent, plus_minus
from napoleon_sim.present.plots.results import ranked
from napoleon_sim.present.plots.style import Plot, save
from napoleon_sim.present.plots.survey import curves, grid
from napoleon_sim.rules.contracts import titled

__all__ = ["REPORTS", "SEED", "curves", "percent", "plus_minus", "publish", "ranked", "titled"]

SEED = 1
_LENGTHS = ("two", "three", "four or five")
_HEADS = ("without the ace", "to the ace", "to the ace and king")
_FEWEST_TURNS = 100


def rates(turns: pd.DataFrame, by: list[str], column: str) -> pd.DataFrame:
    """Give how often a column is true in each group of rows, as `rate` with its interval."""
    counts = turns.groupby(by, observed=True)[column].agg(hits="sum", turns="size").reset_index()
    found = [rate(hits, size).named("rate") for hits, size in counts[["hits", "turns"]].to_numpy()]
    return counts.join(pd.DataFrame(found))


def rates_by_kind(turns: pd.DataFrame, column: str) -> pd.DataFrame:
    """Give `rates` by kind of `hand` and the bid `to_beat`, where there are turns enough."""
    names = [f"{trumps} trumps {head}" for trumps in _LENGTHS for head in _HEADS]
    kinds = (turns.trumps.clip(upper=4) - 2) * len(_HEADS) + turns.top_trumps.clip(upper=2)
    turns = turns.assign(hand=pd.Categorical.from_codes(kinds, names))
    return rates(turns, ["hand", "to_beat"], column).query(f"turns >= {_FEWEST_TURNS}")


def rate_in_words(rate: float, low: float, high: float) -> str:
    return plus_minus(100 * rate, 100 * low, 100 * high, 1, sign="").replace(" ", "% ")


def kinds_plot(title: str, rows: pd.DataFrame, unit: str, deals: int) -> Plot:
    """Plot `rates_by_kind` as a heat map, with each margin of a point or more."""
    margins = (rows.high - rows.low) * 50
    texts = rows.rate.map(percent) + margins.map(" ±{:.0f}".format).where(margins >= 1, "")
    values, words = (
        rows.assign(cell=cells)
        .pivot(index="hand", columns="to_beat", values="cell")
        .rename_axis(index="Hand", columns="Bid to beat")
        for cells in (rows.rate, texts)
    )
    method = (
        f"Four players, all solved+expert. A blank has under {_FEWEST_TURNS} turns. {deals:,} "
        f"deals, seed {SEED}; 95% intervals, left out if under one point."
    )
    return grid(title, method, values, words, unit, (0, 1))


def turns_of(rules: str, deals: int) -> pd.DataFrame:
    """Give each turn to call at a table of `solved+expert`, with the bid that it has `to_beat`."""
    turns = nap.deals(rules=rules, deals=deals, seed=SEED)
    highest = turns.call.cat.codes.groupby(turns.deal).cummax()
    names = ["none", *map(titled, turns.call.cat.categories[1:])]
    before = highest.groupby(turns.deal).shift(fill_value=0)
    return turns.assign(to_beat=pd.Categorical.from_codes(before, names))


def publish(name: str, heading: str, text: str, data: pd.DataFrame, plot: Figure | None) -> str:
    """Write a study's table and plot, and return its section of the index."""
    folder = REPORTS / "studies"
    folder.mkdir(parents=True, exist_ok=True)
    replace_together({folder / f"{name}.csv": csv_text(data.round(6)).encode()})
    parts = [f"## {heading}", text]
    if plot is not None:
        assert isinstance(plot, Plot)  # as every result's is
        save(plot, folder / f"{name}.png")
        parts.append(f"![{' '.join(plot.get_suptitle().split())}](studies/{name}.png)")
    parts.append(f"[Data](studies/{name}.csv), from [analyses/{name}.py](../analyses/{name}.py).")
    return "\n\n".join(parts)
