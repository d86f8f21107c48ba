"""The few kinds of mark that charts are made of. Frames have `low` and `high` for intervals."""

import textwrap
from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.ticker import PercentFormatter

from napoleon_sim.errors import printable
from napoleon_sim.present.display import figures, percent, percents
from napoleon_sim.present.plots.lettering import write_cells
from napoleon_sim.present.plots.style import (
    BLUE,
    DIVERGING,
    INK,
    MARKERS,
    MUTED,
    SEQUENTIAL,
    SERIES,
)


def label(text: object) -> str:
    """Make a name short enough for an axis, however long a user made it."""
    shown = printable(text)
    return textwrap.fill(shown if len(shown) <= 48 else f"{shown[:22]}…{shown[-25:]}", 32)


def _errors(frame: pd.DataFrame, value: str) -> np.ndarray:
    spans = [frame[value] - frame["low"], frame["high"] - frame[value]]
    return np.array(spans, float).clip(min=0)


def gains(
    axes: Axes, frame: pd.DataFrame, names: Iterable[object], value: str, unit: str, digits: int = 2
) -> None:
    """Draw signed bars from zero, one to a row, each with its interval and its value."""
    rows, values = np.arange(len(frame)), frame[value].to_numpy(float)
    colours = [BLUE if gain >= 0 else SERIES[-1] for gain in values]
    bars = axes.barh(rows, values, 0.62, color=colours, xerr=_errors(frame, value), ecolor=INK)
    axes.bar_label(
        bars,
        [text.partition(" ")[0] for text in figures(frame, value, digits)],
        padding=4,
        fontsize=9,
    )
    axes.set_yticks(rows, [label(name) for name in names])
    axes.invert_yaxis()
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.use_sticky_edges = False
    axes.margins(x=0.2)
    axes.locator_params(axis="x", nbins=6)  # more would collide in a narrow panel
    axes.grid(axis="x")
    axes.set_xlabel(unit)


def rates(axes: Axes, frame: pd.DataFrame, names: Iterable[object], value: str, unit: str) -> None:
    """Draw columns for chances, with their intervals if the frame has them."""
    places, values = np.arange(len(frame)), frame[value].to_numpy(float)
    errors = np.nan_to_num(_errors(frame, value)) if "low" in frame else None
    bars = axes.bar(places, np.nan_to_num(values), 0.66, color=BLUE, yerr=errors, ecolor=INK)
    texts = percents(frame, value) if "low" in frame else [percent(rate) for rate in values]
    axes.bar_label(bars, texts, padding=3, fontsize=9)
    axes.set_xticks(places, [label(name) for name in names])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.margins(y=0.12)
    axes.grid(axis="y")
    axes.set_ylabel(unit)


def lines(axes: Axes, frame: pd.DataFrame, x: str, value: str, by: str | None = None) -> None:
    """Draw a line for each value of `by`, told apart by marker as well as colour, with its band."""
    groups = frame.groupby(by, sort=False) if by else [("", frame)]
    for index, (name, part) in enumerate(groups):
        colour, marker = SERIES[index % len(SERIES)], MARKERS[index % len(MARKERS)]
        dashes = "-" if index < len(SERIES) else "--"
        axes.plot(part[x], part[value], dashes, color=colour, marker=marker, ms=4.5, label=name)
        if "low" in part:
            axes.fill_between(part[x], part["low"], part["high"], color=colour, alpha=0.18, lw=0)
    axes.grid(axis="y")


def heat(
    axes: Axes,
    values: pd.DataFrame,
    texts: pd.DataFrame,
    limits: tuple[float, float] | None = None,
    size: float = 9,
) -> ScalarMappable:
    """Draw a grid with each cell's text in it. Without `limits`, colours diverge from zero."""
    grid = values.to_numpy(float)
    reach = np.abs(np.nan_to_num(grid)).max() or 1
    low, high = limits or (-reach, reach)
    colours = SEQUENTIAL if limits else DIVERGING
    image = axes.imshow(grid, cmap=colours, vmin=low, vmax=high, aspect="auto")
    rows, columns = np.nonzero(~np.isnan(grid))
    depths = (grid - low) / (high - low) if limits else abs(grid) / reach
    inks = ["white" if depth > 0.6 else INK for depth in depths[rows, columns]]
    words = list(map(str, texts.to_numpy()[rows, columns]))
    write_cells(axes, list(zip(columns, rows, strict=True)), words, inks, size)
    axes.set_xticks(range(grid.shape[1]), map(label, values.columns), fontsize=size)
    axes.set_yticks(range(grid.shape[0]), map(label, values.index), fontsize=size)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return image
