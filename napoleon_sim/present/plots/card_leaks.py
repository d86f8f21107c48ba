"""The plot of a player's leaks."""

import textwrap

import pandas as pd

from napoleon_sim.present.plots.marks import gains
from napoleon_sim.present.plots.style import Plot, canvas


def leak_bars(leaks: pd.DataFrame, title: str, caption: str) -> Plot:
    """Draw a bar for each leak's cost, beside the whole of its description."""
    told = (
        f"{leak.situation}: {leak.chosen}. Better: {leak.better}" for leak in leaks.itertuples()
    )
    words = [textwrap.fill(text, 66) for text in told]
    with canvas(title, caption, 10, 2.2 + 0.75 * len(leaks)) as figure:
        axes = figure.subplots()
        gains(axes, leaks, words, "cost", "Chips a deal won by mending it", digits=4)
        axes.set_yticks(range(len(leaks)), words, fontsize=9)
    return figure
