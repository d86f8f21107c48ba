"""Running an analysis for a command, and showing its result."""

import logging
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from napoleon_sim.cli.terminal import compile_notice, plain_warnings, progress_bar, show, warn
from napoleon_sim.errors import Interrupted, WorkersLost, printable
from napoleon_sim.io.files import claim_output, one_command, picture_format

if TYPE_CHECKING:
    from napoleon_sim.analysis.figures import Result


def answering(analysis: Callable[..., "Result"]) -> Callable[..., None]:
    @wraps(analysis)
    @one_command()
    def run(form: str, plot: str | None = None, **given: Any) -> None:
        if plot is not None:
            picture_format(plot)
            claim_output(plot)
        logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it frets over its own cache
        try:
            # What a user's code prints mustn't spoil a result that a program is to read.
            prints = redirect_stdout(sys.stdout if form == "table" else sys.stderr)
            with prints, plain_warnings(), compile_notice(), progress_bar() as progress:
                result = analysis(**given, progress=progress)
        except (Interrupted, WorkersLost) as stopped:
            if stopped.result is not None:
                warn("Stopped early: these figures are partial.")
                show(stopped.result, form)
            raise
        except KeyboardInterrupt:
            warn("Stopped before there were any figures to show.")
            raise
        show(result, form)
        if form == "csv" and hasattr(result, "disqualified"):  # its table has no place for them
            for row in result.disqualified.itertuples():
                warn(f"{printable(row.strategy)} is disqualified. {printable(row.cause)}")
        if plot is not None:
            result.plot(plot)
        for error in getattr(result, "errors", ()):
            warn(error)
        if getattr(result, "errors", ()):
            raise click.exceptions.Exit(2)

    return run
