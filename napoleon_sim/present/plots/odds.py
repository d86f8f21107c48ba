"""The plots of the odds: the tricks and how a chance settles, or the breakdown."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from napoleon_sim.analysis.odds.tricks import Odds
from napoleon_sim.io.conditions import RANK_COLUMNS
from napoleon_sim.present.display import percents
from napoleon_sim.present.odds_tables import (
    exactly_shown,
    grid_of,
    made_by_group,
    most_varied,
    value_in_words,
)
from napoleon_sim.present.plots.marks import lines, rates
from napoleon_sim.present.plots.style import MUTED, Plot, canvas
from napoleon_sim.present.plots.survey import grid
from napoleon_sim.rules.contracts import titled

_MOST_TICKS = 15


def odds_plot(odds: Odds, title: str, caption: str) -> Plot:
    if odds.groups.empty:
        return _tricks(odds, title, caption)
    return (_by_one_name if len(odds.by) == 1 else _by_two_names)(odds, title, caption)


def _tricks(odds: Odds, title: str, caption: str) -> Plot:
    tricks, is_sampled = odds.tricks, len(odds.settling) > 1
    panels = [["exactly", "at least"]] + ([["settling", "settling"]] if is_sampled else [])
    with canvas(title, caption, 9, 6.4 if is_sampled else 4.2) as figure:
        axes = figure.subplot_mosaic(panels, height_ratios=[3, 2][: len(panels)])  # type: ignore[arg-type]
        rates(axes["exactly"], exactly_shown(odds).to_frame(), tricks.tricks, "exactly", "Chance")
        axes["exactly"].set_xlabel("Exactly this many tricks")
        rates(axes["at least"], tricks[1:], tricks.tricks[1:], "at_least", "Chance")
        axes["at least"].set_xlabel("At least this many tricks")
        if is_sampled:
            _settling(axes["settling"], odds.settling, titled(odds.discussed))
    return figure


def _settling(axes: Axes, so_far: pd.DataFrame, bid: str) -> None:
    lines(axes, so_far, "deals", "chance")
    axes.axhline(so_far.chance.iloc[-1], color=MUTED, linewidth=0.8, linestyle="--")
    axes.set(xscale="log", xlabel="Deals played", ylabel=f"Makes {bid}")
    axes.set_title(f"How the chance of making {bid} settles, with its 95% interval")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.xaxis.set_minor_formatter("")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _by_one_name(odds: Odds, title: str, caption: str) -> Plot:
    [name] = odds.by
    rows = pd.concat(
        made_by_group(odds, bid).assign(bid=titled(bid.name)) for bid in odds.played_for
    )
    # A column's values may have gaps, and a 0 for no such card, so each gets the next place.
    values = sorted(rows[name].unique())
    is_listed = len(values) <= _MOST_TICKS or name in RANK_COLUMNS
    with canvas(title, caption, 8, 4.8) as figure:
        axes = figure.subplots()
        places = rows[name].map(values.index) if is_listed else rows[name]
        lines(axes, rows.assign(place=places), "place", "chance", "bid")
        if is_listed:
            axes.set_xticks(range(len(values)), [value_in_words(name, value) for value in values])
        else:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel=name, ylabel="Chance of making the bid", ylim=(-0.03, 1.03))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.legend(title="Bid", loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    return figure


def _by_two_names(odds: Odds, title: str, caption: str) -> Plot:
    bid = most_varied(odds)
    rows = made_by_group(odds, bid)
    chances, texts = (
        grid_of(odds, cells) for cells in (rows.chance, pd.Series(percents(rows, "chance")))
    )
    return grid(title, caption, chances, texts, f"Chance of making {titled(bid.name)}", (0, 1))
