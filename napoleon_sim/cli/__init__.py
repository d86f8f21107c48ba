"""The command `nap`: arguments in, results out, and no logic."""

import gc
import math
import os
import signal
import sys
import time
from typing import NoReturn

import click

from napoleon_sim.cli.commands import app
from napoleon_sim.cli.terminal import drop_output, warn
from napoleon_sim.errors import BadLines, NapError, PlayerRaised
from napoleon_sim.io.signals import ENDINGS, handling

BAD_INPUT = 2
"""The exit code for a mistake in the command or its files."""
INTERRUPTED = 130
"""The exit code after Ctrl-C, which by custom is 128 plus the signal's number."""
_SECONDS_TO_SAVE = 5


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit code."""
    try:
        code = app.main(arguments or ["--help"], prog_name="nap", standalone_mode=False)
    except NapError as error:
        for line in error.traceback if isinstance(error, PlayerRaised) else ():
            warn(line)
        for line in error.lines if isinstance(error, BadLines) else [error.message]:
            warn(line)
        return BAD_INPUT
    except click.ClickException as error:
        message = " ".join(error.format_message().split())
        command = getattr(getattr(error, "ctx", None), "command_path", "nap")
        warn(f"{message.rstrip('.')}. See {command} --help.")
        return BAD_INPUT
    except OSError as error:  # the system's own, as a user's files give a NapError
        warn(f"The system reported an error: {error}. Mend that, and run this again.")
        drop_output()
        return BAD_INPUT
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED
    return int(code or 0)


def main() -> NoReturn:
    # No analysis uses BLAS's threads, which spin for a while even as they start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects that live for good. Searching them for garbage, as they load and
    # again at exit, would be a sixth of a short run.
    gc.set_threshold(200_000)
    ending = _Ending()
    try:
        with handling(ENDINGS, ending.stop):
            code = run(sys.argv[1:])
    except OSError:  # a closed terminal can't even be told that the run has stopped
        if ending.cause == signal.SIGINT:
            raise
        code = INTERRUPTED
    gc.freeze()
    if code == INTERRUPTED:
        drop_output()
        os._exit(128 + ending.cause)  # without waiting for a slow batch to end
    sys.exit(code)


class _Ending:
    """Makes `kill`, or a closed terminal, stop a run as Ctrl-C does."""

    cause: int = signal.SIGINT
    _at = -math.inf

    def stop(self, number: int, frame: object) -> None:
        # Shells and `timeout` send their signal twice, and the second mustn't cut off the saving.
        if time.monotonic() - self._at > _SECONDS_TO_SAVE:
            self.cause, self._at = number, time.monotonic()
            raise KeyboardInterrupt
