"""Where a solve is saved until it is finished, and whether it may resume from there."""

import itertools
import os
import warnings
from contextlib import suppress
from typing import Any

from napoleon_sim.errors import NapError, NapWarning
from napoleon_sim.io.files import (
    PathLike,
    expanded,
    free_name,
    named,
    names_beside,
    one_command,
)
from napoleon_sim.strategies.bidders.solved_file import Solved, is_unfinished, read_solved
from napoleon_sim.strategies.players import PLAYERS

_MARK = "unfinished"
_NAMES_TRIED = 5
_NEVER_CHANGE = ("greedy", "random")
"""These players are the same in every release, so their checkpoints need no fingerprint."""


def checkpoint_path(out: PathLike) -> str:
    """Give the path for checkpoints: `out` itself, or a name beside it if `out` is taken.

    Only a finished solve may replace what `out` holds.
    """
    names = itertools.chain([expanded(out)], names_beside(out, _MARK))
    begun = (name for name in itertools.islice(names, _NAMES_TRIED) if is_unfinished(name))
    return next(begun, None) or free_name(out, _MARK)


def read_checkpoint(out: PathLike, recipe: dict[str, Any], fingerprint: str) -> Solved | None:
    """Read the unfinished solve that was bound for `out`, if there is a sound one.

    It is refused if it was begun with another recipe, or for a player who has since been edited.
    """
    path, saved = checkpoint_path(out), None
    if is_unfinished(path):
        with suppress(NapError), one_command(afresh=True):
            saved = read_solved(path)
    if saved is None:
        return None
    if differences := [key for key, value in recipe.items() if saved.header[key] != value]:
        raise NapError(
            f"{named(path)} holds an unfinished solve with other {differences[0]}: finish it with "
            f"`{saved.header['command']}`, delete it, or name another file."
        )
    _check_player(path, recipe["play"], saved.header.get("fingerprint"), fingerprint)
    return saved


def _check_player(path: str, player: str, then: str | None, now: str) -> None:
    """Refuse a checkpoint if a user's player has changed since, and warn if a built-in has.

    A built-in player changes with a release, and no upgrade may cost an unfinished solve.
    """
    if then == now or player in _NEVER_CHANGE:
        return
    if then is not None and player not in PLAYERS:
        raise NapError(
            f"{named(path)} holds an unfinished solve for {player}, which has changed since: "
            "undo the change, delete the file, or name another."
        )
    warnings.warn(
        f"{named(path)} was begun by an earlier release, when {player} may have played otherwise. "
        "It carries on, and is checked against today's play. To start afresh, delete it.",
        NapWarning,
        stacklevel=2,
    )


def discard_checkpoint(out: PathLike) -> None:
    """Delete the checkpoint for `out`. Call this once the finished solve is written."""
    if is_unfinished(path := checkpoint_path(out)):
        with suppress(OSError):  # another process may be making the same solve
            os.unlink(path)
