"""The folder into which a report or a site is written."""

from pathlib import Path

from napoleon_sim.errors import NapError
from napoleon_sim.io.files import PathLike, check_writable, make_folder, named

_HEAD_BYTES = 1000


def claim_folder(path: PathLike, generator: str, kind: str) -> Path:
    """Make the folder, and refuse it if it has an index.html that `generator` didn't write."""
    folder = make_folder(path)
    page = folder / "index.html"
    check_writable(page)
    if page.exists():
        with page.open("rb") as file:
            if f'name="generator" content="{generator}"'.encode() not in file.read(_HEAD_BYTES):
                raise NapError(f"{named(page)} isn't {kind}, so it stays: name another folder.")
    return folder
