"""The crib as a picture, which is all words and tables."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.text import Text

from napoleon_sim.present.blocks import Block, Heading, Item
from napoleon_sim.present.plots.lettering import POINTS_AN_INCH, width_of, write_cells
from napoleon_sim.present.plots.style import FAINT, INK, MUTED, Plot, canvas

_FONT_SIZE = 8.5
_MARGIN = 0.3
"""The width of both side margins together, in inches."""
_CAPTION_LETTERS_AN_INCH = 14
_LINE = 0.155
"""The height of a line of text, in inches."""
_ROW = 0.225
"""The height of a table's row, in inches."""
_GAP = 0.075
"""The space after a paragraph or a table, in inches."""
_TITLE = 0.4
"""The room for the title, in inches."""
_CAPTION_LINE = 0.135
"""The height of a line of the caption, in inches."""
_INDENT = 0.008
"""Before a row's label, as a share of the width."""
_LABEL_SHARE = 0.3
"""The least share of a table's width that its first column takes."""
_HANG = 0.22
"""The room for a list's numbers, in inches."""
_FIGURE = 0.5
"""The room for the figures beside a list, in inches."""


def card(title: str, caption: str, blocks: Sequence[Block], width: float) -> Plot:
    """Draw paragraphs, tables and items, one under another, on a card `width` inches wide."""
    inches = width - _MARGIN
    wrapped = [_fitted(block, inches) for block in blocks]
    heights = [*map(_height_of, wrapped)]
    margins = _TITLE + _CAPTION_LINE * (len(caption) // (_CAPTION_LETTERS_AN_INCH * width) + 1)
    with canvas(title, caption, width, sum(heights) + margins) as figure:
        axes = figure.subplots()
        axes.set(xlim=(0, 1), ylim=(sum(heights), 0))
        axes.set_axis_off()
        for block, top in zip(wrapped, np.cumsum([0, *heights]), strict=False):
            if isinstance(block, Item):
                _item(axes, block, top, inches)
            elif isinstance(block, str):
                weight = "bold" if isinstance(block, Heading) else "normal"
                _write(axes, 0, top, block).set(va="top", weight=weight)
            else:
                _table(axes, block, top)
    return figure


def _fitted(block: Block, inches: float) -> Block:
    if isinstance(block, Item):
        return block._replace(words=_wrapped(block.words, inches - _HANG - _FIGURE))
    return type(block)(_wrapped(block, inches)) if isinstance(block, str) else block


def _height_of(block: Block) -> float:
    if isinstance(block, Item):
        return _GAP + _LINE * max(len(block.words.splitlines()), len(block.figure.split()))
    if isinstance(block, str):
        return _GAP + _LINE * len(block.splitlines())
    return _GAP + _ROW * (len(block) + 1)


def _item(axes: Axes, item: Item, top: float, inches: float) -> None:
    _write(axes, 0, top, f"{item.number}").set(va="top", weight="bold")
    _write(axes, _HANG / inches, top, item.words).set(va="top")
    figure = _write(axes, 1, top, item.figure.replace(" ", "\n"))
    figure.set(va="top", ha="right", color=MUTED, fontsize=_FONT_SIZE - 1)


def _wrapped(paragraph: str, inches: float) -> str:
    """Break lines by their measured width, as figures and suits are wider than letters."""
    lines, used = list[list[str]](), np.inf
    for word in paragraph.split():
        used += _inches_of(f"{word} ")
        if used > inches:
            lines.append([])
            used = _inches_of(f"{word} ")
        lines[-1].append(word)
    return "\n".join(map(" ".join, lines))


def _inches_of(words: str) -> float:
    return width_of(words) * _FONT_SIZE / POINTS_AN_INCH


def _table(axes: Axes, table: pd.DataFrame, top: float) -> None:
    """Draw a table whose columns are as wide as their words. `top` is in inches from the top."""
    rows = [[table.index.name, *table.columns], *table.reset_index().to_numpy().tolist()]
    label, *others = (max(map(len, column)) + 2 for column in zip(*rows, strict=True))
    first = max(_LABEL_SHARE, label / (label + sum(others)))
    edges = [0, *(first + (1 - first) * np.cumsum([0, *others]) / sum(others))]
    boxes, middles = [], top + _ROW * (np.arange(len(rows)) + 0.5)
    for row, middle in zip(rows, middles, strict=True):
        _write(axes, _INDENT, middle, row[0]).set(va="center_baseline")
        upper, lower = middle - _ROW / 2, middle + _ROW / 2
        boxes += [[(a, upper), (b, upper), (b, lower), (a, lower)] for a, b in pairwise(edges)]
    centres = [((a + b) / 2, middle) for middle in middles for a, b in pairwise(edges[1:])]
    cells, heads = [cell for row in rows for cell in row[1:]], len(table.columns)
    write_cells(axes, centres[:heads], cells[:heads], INK, _FONT_SIZE)
    write_cells(axes, centres[heads:], cells[heads:], INK, _FONT_SIZE, is_bold=True)
    fills = [FAINT if box < len(rows[0]) else "white" for box in range(len(boxes))]
    grid = PolyCollection(boxes, facecolors=fills, edgecolors="#c5cbd3", lw=0.6, clip_on=False)
    axes.add_collection(grid, autolim=False).set_in_layout(False)


def _write(axes: Axes, across: float, down: float, words: str) -> Text:
    text = axes.text(across, down, words, fontsize=_FONT_SIZE)
    text.set_in_layout(False)  # it is inside the axes, and slow to measure
    return text
