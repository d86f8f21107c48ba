"""The report's charts, which studies share."""

import pandas as pd
from matplotlib.ticker import MaxNLocator, PercentFormatter

from napoleon_sim.present.plots.marks import heat, label, lines
from napoleon_sim.present.plots.style import BLUE, MUTED, Plot, canvas


def grid(
    title: str,
    caption: str,
    values: pd.DataFrame,
    texts: pd.DataFrame,
    unit: str,
    limits: tuple[float, float] | None,
) -> Plot:
    """Plot a heat map. The names of the frames' axes label the chart's."""
    lines_a_row = 1 + texts.map(lambda text: "\n" in str(text)).any(axis=None)
    height = 2.1 + len(values) * (0.12 + 0.15 * lines_a_row)
    with canvas(title, caption, max(7, 3 + 0.75 * values.shape[1]), max(height, 3.6)) as figure:
        axes = figure.subplots()
        is_share = limits == (0, 1)
        image = heat(axes, values, texts, limits)
        figure.colorbar(
            image, label=unit, format=PercentFormatter(1) if is_share else None, aspect=30
        )
        axes.set(xlabel=values.columns.name, ylabel=values.index.name)
    return figure


def curves(
    title: str,
    caption: str,
    frame: pd.DataFrame,
    columns: tuple[str, str, str | None],
    labels: tuple[str, str],
    is_share: bool = False,
    log_x: bool = False,
) -> Plot:
    """Plot some lines. `columns` names the x, the value, and what tells the lines apart."""
    with canvas(title, caption, 7.5, 4.6) as figure:
        axes = figure.subplots()
        lines(axes, frame, *columns)
        axes.set(xlabel=labels[0], ylabel=labels[1])
        if log_x:
            axes.set_xscale("log")
            axes.set_xticks(frame[columns[0]].unique(), frame[columns[0]].unique(), minor=False)
            axes.minorticks_off()
        elif pd.api.types.is_integer_dtype(frame[columns[0]]):
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if is_share:
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        elif frame[columns[1]].min() < 0:
            axes.axhline(0, color=MUTED, linewidth=0.8)
        if columns[2]:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    return figure


def shares(title: str, caption: str, names: pd.Series, values: pd.Series, unit: str) -> Plot:
    """Plot exact shares, one to a row."""
    with canvas(title, caption, 7, 1.7 + 0.25 * len(names)) as figure:
        axes = figure.subplots()
        bars = axes.barh(range(len(names)), values, 0.7, color=BLUE)
        texts = [
            f"{share:.1%}" if share >= 0.01 else f"1 in {1 / share:,.0f}" if share else "0"
            for share in values
        ]
        axes.bar_label(bars, texts, padding=3, fontsize=9)
        axes.set_yticks(range(len(names)), map(label, names), fontsize=9)
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.margins(x=0.12, y=0.02)
        axes.invert_yaxis()
        axes.grid(axis="x")
        axes.set_xlabel(unit)
    return figure
