"""What is kept between runs: compiled code and simulated tables.

Each entry is one file with a checksum, renamed into place. So two runs may write at once, a damaged
entry is only a missing one, and a run that can't write goes on without.
"""

import hashlib
import io
import os
import shutil
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import platformdirs

from napoleon_sim.errors import NapError
from napoleon_sim.io.files import replacing
from napoleon_sim.kernel import Array

_PACKAGE = Path(__file__).parents[1]
_COMPILED_FROM = (
    "rules/*.py",
    "kernel/**/*.py",
    "strategies/**/*.py",
    "strategies/players/**/*.npz",
)
_SPARE_VERSIONS = 2
"""Besides its own folder, the cache keeps those of this many other versions."""
_SECONDS_IDLE = 3600
"""A folder that was used this lately is kept too, as another version may be running."""


@cache
def digest_of(*patterns: str) -> str:
    """Give a digest of the package's files that match any of the patterns."""
    digest = hashlib.sha256()
    for pattern in patterns:
        for source in sorted(_PACKAGE.glob(pattern)):
            digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def is_watched(module: str) -> bool:
    """Tell whether a change to the module of this name empties the cache."""
    return module.startswith(
        tuple(f"{_PACKAGE.name}.{each.split('/')[0]}." for each in _COMPILED_FROM)
    )


def fetch(*key: object) -> bytes | None:
    with suppress(OSError, RuntimeError):
        stored = _path_of(key).read_bytes()
        if stored[:4] == _checksum(stored[4:]) and stored[4:]:
            return stored[4:]
    return None


def keep(data: bytes, *key: object) -> None:
    with suppress(OSError, RuntimeError, NapError), replacing(_path_of(key)) as fresh:
        fresh.write_bytes(_checksum(data) + data)


def kept_arrays(make: Callable[[], Sequence[Array]], *key: object) -> list[Array]:
    """Give the arrays that are kept under a key, or else make them and keep them."""
    if stored := fetch(*key):
        return list(np.load(io.BytesIO(stored)).values())
    arrays, file = make(), io.BytesIO()
    np.savez(file, *arrays)
    keep(file.getvalue(), *key)
    return list(arrays)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _path_of(key: object) -> Path:
    return _folder() / hashlib.sha256(repr(key).encode()).hexdigest()[:32]


@cache
def _folder() -> Path:
    """Give this version's own folder, since a function's code depends on other files too."""
    folder = platformdirs.user_cache_path("napoleon-sim") / digest_of(*_COMPILED_FROM)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        others = set(folder.parent.glob("[0-9a-f]" * len(folder.name))) - {folder}
        for old in sorted(others, key=os.path.getmtime)[:-_SPARE_VERSIONS]:
            if os.path.getmtime(old) < time.time() - _SECONDS_IDLE:
                shutil.rmtree(old, ignore_errors=True)
    return folder
