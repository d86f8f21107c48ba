"""The options that commands share, and the wrapper that turns an analysis into a command."""

import inspect
import logging
import sys
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from importlib import import_module
from typing import Annotated, Any

import typer

from napoleon_sim.cli.terminal import compile_notice, progress_bar, show, warn
from napoleon_sim.errors import Interrupted
from napoleon_sim.io.files import check_writable, picture_format


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


def option(metavar: str, text: str) -> Any:
    """Every value is passed on as text, since the analysis checks it for Python callers too."""
    return typer.Option(metavar=metavar, help=text, show_default=False)


Text = str | None
Deals = Annotated[Text, option("N", "How many deals: 50000, 1e6, 1,000,000 or 2M.")]
Play = Annotated[Text, option("PLAYER", "Who plays your cards: a built-in, or file.py:function.")]
Exact = Annotated[bool, typer.Option("--exact", help="Two players: try every opposing hand.")]

_SHARED: dict[str, Any] = {
    "players": option("N", "2 to 6. The default is 4, or one for each strategy given."),
    "rules": option("NAME_OR_FILE", "A rule set from `nap list`, or your own TOML file."),
    "settle": option("WAY", "declarer (the default) or every-bidder."),
    "min_bid": option("N", "The lowest bid allowed."),
    "pack": option("N", "24, 28, 32 or 52 cards."),
    "all_pass": option("WHO", "If all pass: void, or dealer or eldest must play."),
    "seed": option("N", "The same seed gives the same figures. The default is 1."),
    "threads": option("N", "The default is one for each core."),
    "scheduler": option("ADDRESS", "Run on the Dask cluster with this scheduler."),
    "plot": option("FILE", "Draw the result, as .png, .svg or .pdf."),
}
ALL_SHARED = tuple(_SHARED)
RULE_FLAGS = ("rules", "settle", "min_bid", "pack", "all_pass")


def with_options(
    command: Callable[..., Any], shared: tuple[str, ...], has_result: bool
) -> Callable[..., None]:
    """Add the shared options to a command, and show the result that it returns."""

    @wraps(command)
    def run(*, format: Format = Format.table, plot: str | None = None, **given: Any) -> None:
        if plot is not None:
            picture_format(plot)
            check_writable(plot)
        logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it frets over its own cache
        _load_numba_without_scipy()
        try:
            with compile_notice(), progress_bar() as progress:
                result = command(**given, progress=progress)
        except Interrupted as stopped:
            warn("Stopped early: these figures are partial.")
            show(stopped.result, format)
            raise
        if has_result:
            show(result, format)
        if plot is not None:
            result.plot(plot)
        for error in getattr(result, "errors", ()):
            warn(error)
        if getattr(result, "errors", ()):
            raise typer.Exit(2)

    def keyword(name: str, annotation: Any, default: Any) -> inspect.Parameter:
        kind = inspect.Parameter.KEYWORD_ONLY
        return inspect.Parameter(name, kind, default=default, annotation=annotation)

    parameters = [*inspect.signature(command).parameters.values()][:-1]  # all but **options
    parameters += [keyword(name, Annotated[Text, _SHARED[name]], None) for name in shared]
    how = Annotated[Format, typer.Option(help="How to print the result.", case_sensitive=False)]
    parameters += [keyword("format", how, Format.table)] * has_result
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _load_numba_without_scipy() -> None:
    """Where SciPy is installed, numba would spend 0.15 s importing it for `np.convolve`."""
    if "scipy" not in sys.modules:
        sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules["scipy.linalg"]
