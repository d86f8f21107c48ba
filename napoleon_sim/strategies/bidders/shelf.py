"""Where `solved` is found: among the shipped solves, or those kept in the user's data folder.

The folder of kept solves is called the *shelf*.

They are kept by rules, size and the fingerprint of `expert`, and one is used only if it is finished
and records today's `expert`. Whenever a solve is kept, unusable files over 30 days old are deleted,
and so are all but the newest 200. If the folder is full or read-only, a solve lasts only as long as
the process. A solve of first use always has seed 1, so it is the same whichever command starts it.
"""

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import platformdirs

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.io.files import make_folder, named, one_command
from napoleon_sim.io.rule_file import load_rules, to_document
from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.strategies.bidders.fingerprint import fingerprint_of
from napoleon_sim.strategies.bidders.solved_file import (
    SHIPPED,
    Solved,
    bid_table_of,
    read_solved,
    write_solved,
)
from napoleon_sim.strategies.players.expert import EXPERT

ROUGH = 0.1
"""A solve that may be more exploitable than this is no better than a heuristic."""
_UNCHECKED = 0.02
"""About as much as can be won from a solve that was made on first use."""
_MOST_KEPT = 200
"""The shelf holds at most this many solves, of well under a megabyte each."""
_SECONDS_OF_GRACE = 30 * 24 * 3600
"""How long a file that this release won't use is left, in case another one installed does."""
_OWN_FILES = "[0-9a-f]" * 16 + "-[2-7]-expert*"
_held: dict[str, BidTable] = {}
"""Solves that found no room on the shelf, by the names that they would have had."""


def solved(rules: Rules, players: int) -> BidTable:
    """The equilibrium: shipped for the standard rules, and solved on first use for others."""
    if _held and (table := _held.get(_file_name(rules, players))):
        return table
    path = find_solved(rules, players)
    if path is None:
        raise NapError(f"{quoted(rules.name)} rules aren't solved for {players}: run `nap solve`.")
    return _bid_table_in(path, path.stat().st_mtime_ns, rules, players)


@lru_cache(maxsize=32)
def _bid_table_in(path: Path, modified: int, rules: Rules, players: int) -> BidTable:
    """Load a solve. `modified` is there so that a changed file misses the cache."""
    found = read_solved(path) if path.parent == SHIPPED else _read_kept(path)
    return bid_table_of(found, path, rules, players)


def find_solved(rules: Rules, players: int) -> Path | None:
    """Find the solution for `expert` play: the shipped one, or else the user's own."""
    if shipped := _shipped(rules, players):
        return shipped
    path = place_on_shelf(rules, players)
    return path if path and os.path.exists(path) else None


def place_on_shelf(rules: Rules, players: int) -> Path | None:
    """Give the path for a kept solve of these rules, unless the user has no data folder."""
    with suppress(OSError, RuntimeError):
        return _folder() / _file_name(rules, players)
    return None


def keep_or_hold(solution: Solved) -> None:
    """Keep a solve on the shelf. If it can't be written there, this process holds it instead."""
    rules, players = solution.rules, solution.header["players"]
    try:
        _keep(make_folder(_folder()) / _file_name(rules, players), solution)
    except (NapError, OSError, RuntimeError):
        _held[_file_name(rules, players)] = bid_table_of(solution, "", rules, players)


def _keep(path: Path, solution: Solved) -> None:
    """Write a solve at its place on the shelf, and clear out what is no longer of use there."""
    write_solved(path, solution)
    with suppress(OSError):
        _prune(path.parent)


def keep_copy(solution: Solved) -> bool:
    """Keep a user's own solve for `expert`, and say whether later runs of `solved` will use it.

    They won't if its rules ship or have a `[pool]`, it is rough, the kept one is better, or it
    can't be written.
    """
    rules, players = solution.rules, solution.header["players"]
    if _shipped(rules, players) or any(rules.pool):
        return False
    with suppress(NapError, OSError, RuntimeError):
        path, to_beat = make_folder(_folder()) / _file_name(rules, players), ROUGH
        with suppress(NapError), one_command(afresh=True):
            checks = _read_kept(path).header.get("checks")
            to_beat = checks[-1]["high"] if checks else _UNCHECKED
        if solution.header["checks"][-1]["high"] <= to_beat:
            _keep(path, solution)
            return True
    return False


def _shipped(rules: Rules, players: int) -> Path | None:
    path = SHIPPED / f"{rules.settle}-{players}.npz"
    own = replace(rules.without_carry, settle="declarer").at_table(players)
    is_standard = own == _standard_rules().at_table(players)
    return path if is_standard and path.exists() else None


def _read_kept(path: Path) -> Solved:
    """Read a kept solve, and refuse anything else in its format, such as a counter-bidder."""
    kept = read_solved(path)
    if not _is_current(kept):
        raise NapError(f"{named(path)} isn't a finished solve for this expert: delete it.")
    return kept


def _is_current(kept: Solved) -> bool:
    """Say whether a solve is finished, and was made for `expert` as it plays today."""
    header = kept.header
    today = fingerprint_of(EXPERT, kept.rules, header["players"])
    return bool(not kept.state and header.get("rounds") and header.get("fingerprint") == today)


def _prune(shelf: Path) -> None:
    """Delete the oldest solves past the limit, and old ones for another `expert` or unfinished."""
    newest_first = sorted(shelf.glob(_OWN_FILES), key=os.path.getmtime, reverse=True)
    for rank, path in enumerate(newest_first):
        is_old = os.path.getmtime(path) < time.time() - _SECONDS_OF_GRACE
        if rank >= _MOST_KEPT or (is_old and not _is_of_use(path)):
            path.unlink(missing_ok=True)


def _is_of_use(path: Path) -> bool:
    with suppress(NapError), one_command(afresh=True):
        return _is_current(read_solved(path))
    return False


def _file_name(rules: Rules, players: int) -> str:
    """Name a kept solve. Each set of rules has its own, and so does each version of `expert`."""
    settings = to_document(rules.without_carry.at_table(players))
    terms = json.dumps([settings, fingerprint_of(EXPERT, rules, players)], sort_keys=True)
    return f"{hashlib.sha256(terms.encode()).hexdigest()[:16]}-{players}-expert.npz"


def _folder() -> Path:
    return platformdirs.user_data_path("napoleon-sim") / "solved"


_standard_rules = cache(load_rules)
