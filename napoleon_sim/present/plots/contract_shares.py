"""The chart of house rules side by side."""

import math
from itertools import cycle

import numpy as np
from matplotlib.ticker import PercentFormatter

from napoleon_sim.analysis.compare_rules import RulesComparison
from napoleon_sim.present.display import percent
from napoleon_sim.present.plots.marks import label
from napoleon_sim.present.plots.style import (
    FAINT,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PINK,
    RED,
    Plot,
    canvas,
)
from napoleon_sim.present.side_by_side import THROWN_IN, shares_of
from napoleon_sim.rules.contracts import titled

_COLOURS = {
    "1": ("#deebf7", INK),
    "2": ("#9ecae1", INK),
    "3": ("#3182bd", "white"),
    "misere": (ORANGE, INK),
    "4": ("#08306b", "white"),
    "5": (GREEN, "white"),
    "wellington": (PINK, INK),
    "blucher": (RED, "white"),
    THROWN_IN: (FAINT, INK),
}
"""Each outcome's bar, and the writing on it."""
_FOR_OTHER_BIDS = (
    *((dark, "white") for dark in ("#6a51a3", "#8c510a", "#01665e", "#7a0177", "#4d7c0f")),
    *((light, INK) for light in ("#f0e442", "#bcbddc", "#dfc27d", "#b8e186", "#fcc5c0")),
)
_NARROWEST_LABELLED = 0.06
_LEGEND_ACROSS = 9


def shares_and_chips(found: RulesComparison, title: str, caption: str) -> Plot:
    """Draw a bar for each table, parted by its contracts, beside the chips that move there."""
    shares = shares_of(found).fillna(0)
    rows, starts = np.arange(len(shares)), shares.cumsum(axis=1) - shares
    spare, outcomes = cycle(_FOR_OTHER_BIDS), shares.any().sum()
    with canvas(title, caption, 10, 2.5 + 0.42 * len(shares)) as figure:
        left, right = figure.subplots(1, 2, sharey=True, width_ratios=(3, 1))
        for outcome, own in shares.loc[:, shares.any()].items():
            colour, ink = _COLOURS.get(outcome) or next(spare)
            bars = left.barh(rows, own, 0.7, starts[outcome], color=colour, label=titled(outcome))
            if outcome == THROWN_IN:
                for bar in bars:
                    bar.set(hatch="///", edgecolor="white", linewidth=0)
            texts = [percent(share) if share >= _NARROWEST_LABELLED else "" for share in own]
            left.bar_label(bars, texts, label_type="center", color=ink, fontsize=9)
        moved = found.tables.chips_moved
        bars = right.barh(rows, moved, 0.7, xerr=found.tables.chips_moved_high - moved, color=MUTED)
        right.bar_label(bars, fmt="{:.1f}", padding=3, fontsize=9)
        right.set(xlim=(0, 1.3 * max(moved.max(), 1)), xlabel="Chips moved a deal")
        left.set_yticks(rows, map(label, shares.index))
        left.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xlabel="Share of deals, by contract")
        left.xaxis.set_major_formatter(PercentFormatter(1))
        left.legend(
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=math.ceil(outcomes / math.ceil(outcomes / _LEGEND_ACROSS)),
            fontsize=9,
            handlelength=1,
            columnspacing=1,
        )
    return figure
