"""DataFrames in, figures out, in one style."""

import os
import sys
from contextlib import suppress


def _import_matplotlib() -> None:
    """Import it even if `MPLBACKEND` names a backend that isn't installed here.

    Jupyter exports its own to every program that it starts. Our figures need none, but the user's
    may, so one that does exist is still set.
    """
    backend = os.environ.pop("MPLBACKEND")
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    with suppress(ValueError, RuntimeError):
        matplotlib.rcParams["backend"] = backend


if os.environ.get("MPLBACKEND") and "matplotlib" not in sys.modules:
    _import_matplotlib()
