"""A plot inside axes of the user's own."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.text import Text

from napoleon_sim.errors import NapError, quoted

_LETTERS_AN_INCH = 11
_TITLE_SIZE = 10


class Inset:
    """It stands in for a figure. The axes are its first panel, and give up room for any others."""

    def __init__(self, axes: Axes) -> None:
        if not isinstance(axes, Axes):
            raise NapError(f"ax can't be {quoted(axes)}: give one matplotlib Axes.")
        self.first, self.panels = axes, [axes]
        self._inches = axes.bbox.width / axes.figure.dpi

    def subplot_mosaic(self, mosaic: list[list[Any]], **ratios: Any) -> dict[Any, Axes]:
        names = np.array(mosaic, object)
        if names.size == 1:
            return {names.item(): self.first}
        if (room := self.first.get_subplotspec()) is None:
            raise NapError("This plot has several panels: give it axes from plt.subplots.")
        grid, panels = room.subgridspec(*names.shape, **ratios), dict[Any, Axes]()
        for name in dict.fromkeys(names.flat):
            rows, columns = np.nonzero(names == name)
            place = grid[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            panels[name] = self.first.figure.add_subplot(place) if panels else self.first
            panels[name].set_subplotspec(place)
        self.panels = list(panels.values())
        return panels

    def subplots(
        self,
        rows: int = 1,
        columns: int = 1,
        *,
        sharex: bool = False,
        sharey: bool = False,
        squeeze: bool = True,
        **ratios: Any,
    ) -> Any:
        self.subplot_mosaic(np.arange(rows * columns).reshape(rows, columns).tolist(), **ratios)
        for place, axes in enumerate(self.panels[1:], start=1):
            if sharex:
                axes.sharex(self.first)
            if sharey:
                axes.sharey(self.first)
                axes.tick_params(labelleft=place % columns == 0)
        panels = np.array(self.panels).reshape(rows, columns)
        return panels.squeeze()[()] if squeeze else panels

    def colorbar(self, image: ScalarMappable, **how: Any) -> None:
        self.first.figure.colorbar(image, ax=self.first, **how)

    def finish(self, title: str) -> None:
        """Put the title over the first panel, and keep a user's names from being read as maths."""
        heading = textwrap.fill(title, max(int(self._inches * _LETTERS_AN_INCH), 20))
        clear_of_its_own = "\n" if self.first.get_title() else ""
        self.first.set_title(heading + clear_of_its_own, loc="left", fontsize=_TITLE_SIZE)
        for axes in self.panels:
            axes.set_axisbelow(True)
            axes.title.set_fontsize(_TITLE_SIZE - 1)
            for text in axes.findobj(Text):
                text.set_parse_math(False)
