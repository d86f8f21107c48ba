"""Writing in many small cells at once.

matplotlib lays out and renders every text anew, which is most of the time that a grid takes. Here
each distinct text is outlined once, and all of a grid's are drawn as one collection of shapes.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

POINTS_AN_INCH = 72
_DIGIT_HEIGHT = 0.73
"""The height of a digit, as a share of the font's size."""
_LINE_SPACING = 1.2


def write_cells(
    axes: Axes,
    centres: Sequence[tuple[float, float]],
    texts: Sequence[str],
    colours: str | Sequence[str],
    size: float,
    is_bold: bool = False,
) -> None:
    """Centre each text on a point of the data. `size` is the font's, in points."""
    shapes = PathCollection(
        [_outline(text, is_bold) for text in texts],
        offsets=np.reshape(centres, (-1, 2)),
        offset_transform=axes.transData,
        transform=Affine2D().scale(size / POINTS_AN_INCH) + axes.figure.dpi_scale_trans,
        facecolors=colours,
        linewidths=0,
        snap=False,
        zorder=3,
        in_layout=False,
    )
    axes.add_collection(shapes, autolim=False)


@lru_cache(maxsize=4096)
def _outline(text: str, is_bold: bool) -> Path:
    """Outline some lines of text at a size of 1, centred on the origin."""
    lines, letters = text.split("\n"), []
    for row, line in enumerate(lines):
        baseline = ((len(lines) - 1) / 2 - row) * _LINE_SPACING - _DIGIT_HEIGHT / 2
        left = -width_of(line, is_bold) / 2
        for letter in line:
            shape, width = _letter(letter, is_bold)
            letters.append(Path(shape.vertices + np.array([left, baseline]), shape.codes))
            left += width
    return Path.make_compound_path(*letters)


def width_of(line: str, is_bold: bool = False) -> float:
    """Measure one line of text, in multiples of the font's size."""
    return sum(_letter(letter, is_bold)[1] for letter in line)


@lru_cache(maxsize=1024)
def _letter(letter: str, is_bold: bool) -> tuple[Path, float]:
    """Give a letter's outline at a size of 1, and how far it moves the pen on."""
    font = FontProperties(family="DejaVu Sans", weight="bold" if is_bold else "normal")
    # The first of two bars marks where the pen starts, and the second where the letter leaves it.
    around, alone = (
        np.max(text_to_path.get_text_path(font, text)[0], axis=0)[0]
        for text in (f"|{letter}|", "||")
    )
    shape = Path(np.zeros((0, 2)))
    if not letter.isspace():
        vertices, codes = text_to_path.get_text_path(font, letter)
        shape = Path(np.divide(vertices, text_to_path.FONT_SCALE), codes)
    return shape, float(around - alone) / text_to_path.FONT_SCALE
