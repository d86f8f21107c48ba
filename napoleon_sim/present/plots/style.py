"""The one look that every chart has, and saving a chart."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, cast

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from napoleon_sim.io.files import PathLike, picture_format, replacing
from napoleon_sim.present.plots.inset import Inset

# Okabe and Ito's colours, which stay apart under every common kind of colour blindness.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
PINK = "#CC79A7"
SKY = "#56B4E9"
RED = "#D55E00"
SERIES = (BLUE, ORANGE, GREEN, PINK, SKY, RED)
MARKERS = "osD^vP"
INK = "#1f2933"
MUTED = "#616e7c"
FAINT = "#e4e7eb"
SEQUENTIAL = "Blues"
DIVERGING = "RdBu"

_STYLE: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "figure.dpi": 120,
    "font.size": 10,
    "grid.color": FAINT,
    "legend.frameon": False,
    "savefig.dpi": "figure",
    "text.color": INK,
    "text.parse_math": False,  # a strategy's name may hold dollar signs
    "xtick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.color": MUTED,
    "ytick.labelcolor": INK,
}
_INSET: ContextVar[Inset | None] = ContextVar("inset", default=None)


def _styled() -> AbstractContextManager[None]:
    """Put our style on matplotlib's defaults, so that no `matplotlibrc` can break a plot."""
    return matplotlib.style.context(_STYLE, after_reset=True)


@contextmanager
def _drawing() -> Iterator[None]:
    with _styled(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


class Plot(Figure):
    """A figure that keeps its style when drawn, and shows in a notebook without pyplot."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with _drawing():
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        return self.png()

    def png(self) -> bytes:
        """Give the plot as a PNG in 256 colours, which looks the same at a third of the size."""
        raster, small = FigureCanvasAgg(self), io.BytesIO()
        with _drawing():  # `savefig` would draw it twice
            pixels, size = raster.print_to_buffer()
        picture = Image.frombytes("RGBA", size, pixels).convert("RGB")
        picture.quantize(method=Image.Quantize.FASTOCTREE).save(small, "png")
        return small.getvalue()


@contextmanager
def inside(axes: Axes) -> Iterator[Figure]:
    """Have `canvas` lend these axes, in their owner's style, and give their figure."""
    token = _INSET.set(Inset(axes))
    try:
        yield axes.figure.figure  # which is the whole figure, even from a subfigure
    finally:
        _INSET.reset(token)


@contextmanager
def canvas(title: str, caption: str, width: float = 8, height: float = 4.5) -> Iterator[Plot]:
    """Lend an empty figure under a title that states the finding, over a line on the method."""
    if inset := _INSET.get():
        yield cast(Plot, inset)
        inset.finish(title)
        return
    with _styled():
        figure = Plot(figsize=(width, height), layout="constrained")
        heading = textwrap.fill(title, int(width * 9))
        figure.suptitle(heading, x=0.01, ha="left", fontsize=12.5, fontweight="bold")
        method = textwrap.fill(caption, int(width * 15.5))
        figure.supxlabel(method, x=0.01, ha="left", fontsize=8, color=MUTED)
        yield figure


def save(figure: Figure, path: PathLike) -> None:
    kind = picture_format(path)
    with replacing(path) as fresh:
        if kind == "png" and isinstance(figure, Plot):
            fresh.write_bytes(figure.png())
        else:
            figure.savefig(fresh, format=kind)
