"""Where compiled code and simulated tables are kept between runs."""

import hashlib
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[1]
_SOURCES = ("rules/*.py", "kernel/**/*.py", "strategies/**/*.py")


@cache
def cache_folder() -> Path | None:
    """A folder for this version of the sources, or `None` if nothing can be written.

    numba doesn't notice when a function in another file changes, so the name has to.
    """
    digest = hashlib.sha256()
    for pattern in _SOURCES:
        for source in sorted(_PACKAGE.glob(pattern)):
            digest.update(source.read_bytes())
    try:
        folder = platformdirs.user_cache_path("napoleon-sim") / digest.hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        return None
    return folder
