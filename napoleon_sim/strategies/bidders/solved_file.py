"""The file that `nap solve` writes, and where solved bidders are found. See docs/formats.md."""

import contextlib
import hashlib
import io
import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import platformdirs

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.io.files import (
    MEGABYTE,
    PathLike,
    check_writable,
    make_folder,
    named,
    read_bytes,
    replacing,
    too_large,
)
from napoleon_sim.io.rule_file import from_document, to_document
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import BidTable, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.contracts import Rules

VERSION, FORMAT = 1, "napoleon-sim solved bidder"
WHOLE = 240
"""A chance of 1, as stored."""
ROUGH = 0.1
"""A solve that may be more exploitable than this is no better than a heuristic."""
MAX_BYTES = 1000 * MEGABYTE
SHIPPED = Path(__file__).parents[1] / "solved"


class Solved(NamedTuple):
    header: dict[str, Any]
    groups: Array
    """By hand class."""
    shares: Array
    """By node, group and call, out of `WHOLE`."""
    state: dict[str, Array]
    """What an unfinished solve needs to carry on."""

    @property
    def rules(self) -> Rules:
        return from_document(self.header["rules"], "")


def write_solved(path: PathLike, solved: Solved) -> None:
    header = json.dumps({"format": FORMAT, "version": VERSION} | solved.header).encode()
    arrays: Any = {"header": np.frombuffer(header, np.uint8)} | solved.state
    save = np.savez if solved.state else np.savez_compressed  # a checkpoint must be quick
    with replacing(path) as fresh, fresh.open("wb") as file:
        save(file, **arrays, groups=solved.groups, shares=solved.shares)


def is_solved_file(path: PathLike) -> bool:
    """By its first entry's name, or failing that by its own."""
    with contextlib.suppress(OSError, ValueError), open(Path(path).expanduser(), "rb") as file:
        if Path(path).expanduser().is_file() and b"header.npy" in file.read(64):
            return True
    return Path(path).suffix.lower() == ".npz"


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
    """The kernel checks no index, so nothing unchecked may reach it."""
    rules, groups, shares = solved.rules, solved.groups, solved.shares
    if solved.header["players"] not in range(2, 7):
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
    solved = read_solved(path)
    if solved.header["players"] != players:
        raise NapError(
            f"{named(path)} was solved for {solved.header['players']} players, not {players}: "
            "change the players, or solve again."
        )
    if replace(solved.rules, name="") != replace(rules, name=""):
        raise NapError(
            f"{named(path)} was solved for {quoted(solved.rules.name)} rules, which differ from "
            f"these ({quoted(rules.name)}): change the rules, or solve again."
        )
    return BidTable.mixed(rules.pack, solved.groups, solved.shares, WHOLE)


def find_solved(rules: Rules, players: int) -> Path | None:
    """The solution for `expert` play: the shipped one, or else the user's own."""
    shipped = SHIPPED / f"{rules.settle}-{players}.npz"
    if (
        to_document(replace(rules, settle="declarer")).keys() == {"version", "name"}
        and shipped.exists()
    ):
        return shipped
    paths = (shelf / _shelf_name(rules, players) for shelf in _shelves())
    return next((path for path in paths if os.path.exists(path)), None)


def shelve(solved: Solved) -> bool:
    """Keep a copy where `find_solved` looks, unless it is rough or the one there is better."""
    header = solved.header
    with contextlib.suppress(NapError):
        path, bar = place_on_shelf(solved.rules, header["players"]), ROUGH
        with contextlib.suppress(NapError):
            bar = read_solved(path).header["checks"][-1]["high"]
        if header["checks"][-1]["high"] <= bar:
            write_solved(path, solved)
            return True
    return False


def place_on_shelf(rules: Rules, players: int) -> Path:
    for shelf in _shelves():
        with contextlib.suppress(NapError):
            check_writable(path := make_folder(shelf) / _shelf_name(rules, players))
            return path
    raise NapError("There is nowhere to keep a solve: make your data folder writable.")


def _shelves() -> Iterator[Path]:
    """The user's data folder, and failing that one that lasts as long as this process."""
    with contextlib.suppress(OSError, RuntimeError):
        yield platformdirs.user_data_path("napoleon-sim") / "solved"
    with contextlib.suppress(OSError):
        yield Path(_scratch().name)


_scratch = cache(tempfile.TemporaryDirectory)


def _shelf_name(rules: Rules, players: int) -> str:
    ladder = [(bid.name, bid.win, bid.lose, bid.trumps) for bid in rules.ladder]
    joker = ["joker"] if rules.pack.joker else []
    terms = json.dumps([ladder, rules.pack.size, rules.all_pass, rules.settle, *joker]).encode()
    return f"{hashlib.sha256(terms).hexdigest()[:16]}-{players}-expert.npz"
