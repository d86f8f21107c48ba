"""What every study shares: the house style of plot, and saving into reports/."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from napoleon_sim.io.files import replace_together
from napoleon_sim.present.display import csv_text, percent
from napoleon_sim.present.plots.results import ranked
from napoleon_sim.present.plots.style import Plot, save
from napoleon_sim.present.plots.survey import curves

__all__ = ["REPORTS", "SEED", "curves", "percent", "publish", "ranked"]

REPORTS = Path(__file__).parents[1] / "reports"
SEED = 1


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
