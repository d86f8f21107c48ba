"""Running an analysis for a command, and showing its result."""

import logging
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from napoleon_sim.cli.terminal import compile_notice, plain_warnings, progress_bar, show, warn
from napoleon_sim.errors import Interrupted, WorkersLost
from napoleon_sim.io.files import claim_output, one_command, picture_format

if TYPE_CHECKING:
    from napoleon_sim.present.result import Result


def answering(analysis: Callable[..., "Result"]) -> Callable[..., None]:
    @wraps(analysis)
    @one_command()
    def run(form: str, plot: str | None = None, **given: Any) -> None:
        if plot is not None:
            picture_format(plot)
            claim_output(plot)
        logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it frets over its own cache
        _load_numba_without_scipy()
        try:
            with plain_warnings(), compile_notice(), progress_bar() as progress:
                result = analysis(**given, progress=progress)
        except (Interrupted, WorkersLost) as stopped:
            if stopped.result is not None:
                warn("Stopped early: these figures are partial.")
                show(stopped.result, form)
            raise
        show(result, form)
        if plot is not None:
            result.plot(plot)
        for error in getattr(result, "errors", ()):
            warn(error)
        if getattr(result, "errors", ()):
            raise click.exceptions.Exit(2)

    return run


def _load_numba_without_scipy() -> None:
    """Where SciPy is installed, numba would spend 0.15 s importing it for `np.convolve`."""
    if "scipy" not in sys.modules:
        sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules["scipy.linalg"]
