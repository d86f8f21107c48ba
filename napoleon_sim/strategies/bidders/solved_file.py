"""The file that `nap solve` writes.

It is a NumPy `.npz` archive of at most 1 GB, with no pickles. It is marked as version 1 unless it
has seven players or rules of version 2. Its arrays are these:

- `header` is JSON, as bytes: `format`, `version`, `rules`, `players`, `play`, the `fingerprint` of
  that player's cards, `seed`, `groups`, `rounds`, the `command` that made it, and its `checks` of
  exploitability. A solve of first use has no `command` or `checks`, and a shipped one adds a digest
  of the `solver`. `fit` and `exploit` write no `fingerprint`, `groups`, `rounds` or `checks`. A fit
  adds `person`: the `boldness`, `erratic` and `seed` that make its bidder for another size of
  table.
- `groups` has each hand class's group (uint16).
- `shares` has, by node, group and call, the chance out of 240 (uint8).
- `prospects`, `sums`, `counts` and `average` are what an unfinished solve resumes from.

Classes are numbered in the order in which their first hand comes, with hands in ascending order as
masks. Nodes are the auctions so far, by length and then in ladder order. Calls are a pass and then
the ladder. With a peep, the nodes come four times: for a blind call, for whether to look (a pass or
call 1), and for the call after a widow of no use and of use. A test pins these orders.
"""

import contextlib
import io
import json
import warnings
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from napoleon_sim.errors import NapError, NapWarning, quoted
from napoleon_sim.io.files import (
    MEGABYTE,
    PathLike,
    expanded,
    is_file,
    named,
    read_bytes,
    replacing,
    too_large,
)
from napoleon_sim.io.rule_file import from_document
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import BidTable, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.contracts import Rules

VERSION = 2
FORMAT = "napoleon-sim solved bidder"
WHOLE = 240
"""A chance of 1 is stored as this number, so that any chance fits in a byte."""
MAX_BYTES = 1000 * MEGABYTE
SHIPPED = Path(__file__).parents[1] / "solved"


class Solved(NamedTuple):
    """The contents of a file in the format of a solve."""

    header: dict[str, Any]
    groups: Array
    """Each hand class's group, shape (classes,)."""
    shares: Array
    """Each call's chance out of `WHOLE`, shape (nodes, groups, calls)."""
    state: dict[str, Array]
    """What an unfinished solve needs to carry on."""

    @property
    def rules(self) -> Rules:
        return from_document(self.header["rules"], "")


def write_solved(path: PathLike, solved: Solved) -> None:
    """Write the file, as the lowest version that holds it."""
    is_new = solved.header["rules"]["version"] > 1 or solved.header["players"] > 6
    about = {"format": FORMAT, "version": VERSION if is_new else 1}
    header = json.dumps(about | solved.header).encode()
    arrays: Any = {"header": np.frombuffer(header, np.uint8)} | solved.state
    save = np.savez if solved.state else np.savez_compressed  # a checkpoint must be quick
    with replacing(path) as fresh, fresh.open("wb") as file:
        save(file, **arrays, groups=solved.groups, shares=solved.shares)


def is_solved_file(path: PathLike) -> bool:
    """Tell a solve by the name of its archive's first entry, or else by its own suffix."""
    if is_file(path):  # a pipe can be read only once
        with contextlib.suppress(OSError), open(expanded(path), "rb") as file:
            if b"header.npy" in file.read(64):
                return True
    return Path(path).suffix.lower() == ".npz"


def is_unfinished(path: PathLike) -> bool:
    """Say whether a file holds a solve that can be resumed, by its list of contents alone."""
    if is_file(path):
        with contextlib.suppress(Exception), zipfile.ZipFile(expanded(path)) as archive:
            return {"header.npy", "average.npy"} <= set(archive.namelist())
    return False


def read_solved(path: PathLike) -> Solved:
    data = io.BytesIO(read_bytes(path, MAX_BYTES))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > MAX_BYTES:
            raise too_large(path, MAX_BYTES)
        data.seek(0)
        with np.load(data, allow_pickle=False) as stored:
            header = json.loads(stored["header"].tobytes())
            if header["format"] == FORMAT and header["version"] > VERSION:
                raise NapError(f"{named(path)} is from a newer version of napoleon-sim: upgrade.")
            arrays = {name: stored[name] for name in stored.files if name != "header"}
        solved = Solved(header, arrays.pop("groups"), arrays.pop("shares"), arrays)
        if header["format"] == FORMAT and _is_sound(solved):
            return solved
    except NapError:
        raise
    except Exception:  # a damaged archive can raise nearly anything
        pass
    raise NapError(f"{named(path)} is cut short, damaged or not from `nap solve`: solve it again.")


def _is_sound(solved: Solved) -> bool:
    """Check a solve's shapes and values, as the kernel checks no index."""
    rules, groups, shares = solved.rules, solved.groups, solved.shares
    if solved.header["players"] not in rules.sizes:
        return False
    legal = auction_tree(rules, solved.header["players"]).legal[:, : len(rules.calls)]
    return bool(
        groups.dtype == np.uint16
        and shares.dtype == np.uint8
        and groups.shape == classes_of(rules.pack).hands.shape
        and shares.shape == (len(legal), groups.max() + 1, len(rules.calls))
        and (shares @ np.ones(len(rules.calls), np.uint16) == WHOLE).all()
        and not (shares.any(axis=1) & ~legal).any()
    )


def load_solved(path: PathLike, rules: Rules, players: int) -> BidTable:
    """Load the bidder in a file that the user named."""
    solved = read_solved(path)
    bids = bid_table_of(solved, path, rules, players)
    if solved.state:
        warnings.warn(
            f"{named(path)} is an unfinished solve, and may bid badly: "
            "run the `nap solve` that began it again.",
            NapWarning,
            stacklevel=2,
        )
    return bids


def bid_table_of(solved: Solved, path: PathLike, rules: Rules, players: int) -> BidTable:
    """Make a solve's bidder, and refuse it at any table but the one that it was solved for."""
    if solved.header["players"] != players:
        raise NapError(
            f"{named(path)} was solved for {solved.header['players']} players, not {players}: "
            "change the players, or solve again."
        )
    if solved.rules.without_carry.at_table(players) != rules.without_carry.at_table(players):
        raise NapError(
            f"{named(path)} was solved for {quoted(solved.rules.name)} rules, which differ from "
            f"these ({quoted(rules.name)}): change the rules, or solve again."
        )
    return BidTable.mixed(rules.pack, solved.groups, solved.shares, WHOLE)
