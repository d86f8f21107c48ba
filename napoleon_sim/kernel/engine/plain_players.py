"""Asking a player that is a plain function of a `View`, whether numba compiles it or not."""

import threading
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from typing import Any, cast

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.views import catch_up, fields_of, take_answers, width_of
from napoleon_sim.kernel.functions import make_compilable, names_used
from napoleon_sim.kernel.players import Choose, InPython, Player
from napoleon_sim.kernel.simd import (
    LANES,
    Bound,
    Buffer,
    Callback,
    Callee,
    Memory,
    Vector,
    call_plain,
    lane_by_lane,
    routine,
    when,
)
from napoleon_sim.rules.game import View

_TRUTHS = ("declarer_to_play", "no_trumps", "every_bidder")
_ROWS = sum(width_of(name) or 1 for name in View._fields)
_ONE_AT_A_TIME = threading.RLock()
"""Threads gain nothing in plain Python, and would mix up what a player prints."""


def ask_compiled(lanes: Memory, choose: Choose) -> Bound:
    return _ask_compiled.bind(lanes, choose=choose, names=fields_read(choose))


@cache
def fields_read(choose: Choose) -> tuple[str, ...]:
    """Compile a plain function, and give the fields of the view that it may read.

    Those are the ones that its code names, if it compiles with the others withheld. It won't if it
    takes the view as a tuple.
    """
    named = tuple(name for name in View._fields if name in names_used(choose))
    try:
        _ask_compiled.bind(Memory(Lanes), choose=choose, names=named)
    except Exception:
        named = tuple(name for name in View._fields if name != "plays" or name in named)
        _ask_compiled.bind(Memory(Lanes), choose=choose, names=named)
    return named


@routine
def _ask_compiled(lanes: Lanes, *, choose: Choose, names: tuple[str, ...]) -> None:
    make_compilable(choose)

    def with_plays(view: View, step: int) -> int:
        return choose(View(*view[:-1], [view.plays[at] for at in range(step)]))

    def without_plays(view: View, step: int) -> int:
        return choose(view)

    def ask(step: Vector, *values: Vector) -> Vector:
        entries, fields = iter(values), dict.fromkeys(View._fields, cast(Any, None))
        for name in names:
            width = width_of(name)
            fields[name] = tuple(islice(entries, width)) if width else next(entries)
        return call_plain(with_plays if "plays" in names else without_plays, View(**fields), step)

    catch_up(lanes, names)
    for deals in lanes.vectors():
        with when(deals.is_asked.any()):
            fields = fields_of(deals, names)
            take_answers(deals, lane_by_lane(ask, deals.step, *fields, only=deals.is_asked))


def ask_in_python(lanes: Memory, player: Player) -> Bound:
    views, answers = np.zeros((_ROWS, LANES), np.int64), np.zeros(LANES, np.int64)
    ask = Callback(partial(_answer, lanes, cast(InPython, player.code).choose, views, answers))
    return _ask_in_python.bind(lanes, views, answers, ask)


@routine
def _ask_in_python(lanes: Lanes, views: Buffer, answers: Buffer, ask: Callee) -> None:
    """`views` has shape (entries of a view, lanes), and `answers` has a mask for each lane."""
    catch_up(lanes, View._fields)
    for deals in lanes.vectors():
        for row, entry in enumerate(fields_of(deals, View._fields)):
            views[row, deals.lanes] = entry
    ask()
    for deals in lanes.vectors():
        take_answers(deals, answers[deals.lanes])


def _answer(lanes: Memory, choose: Choose, views: Array, answers: Array) -> None:
    asked = np.flatnonzero(lanes["waiting"][: lanes["active"]] & lanes["asked_seats"])
    step = int(lanes["trick"] * lanes["players"] + lanes["turn"])
    answers[:] = 0
    with _ONE_AT_A_TIME:
        for lane, view in zip(asked.tolist(), _views_in(views[:, asked], step), strict=True):
            answers[lane] = choose(view)


def _views_in(entries: Array, step: int) -> Iterator[View]:
    """Give a view for each column of an array of shape (entries of a view, deals)."""
    row, columns = 0, []
    for name in View._fields:
        if width := width_of(name):
            own = entries[row : row + (step if name == "plays" else width)]
            columns.append(list(map(tuple, own.T.tolist())))
        else:
            columns.append(entries[row].astype(bool if name in _TRUTHS else int).tolist())
        row += width or 1
    return map(View._make, zip(*columns, strict=True))
