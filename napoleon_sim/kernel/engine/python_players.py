"""Asking a player that is a function of a `View` and runs as ordinary Python."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.views import (
    catch_up,
    entries_of,
    seats_shown,
    take_answers,
    width_of,
)
from napoleon_sim.kernel.players import (
    HALT,
    Choose,
    IllegalCard,
    InPython,
    Outcome,
    stop_if_debugger_quit,
)
from napoleon_sim.kernel.purity import ONE_AT_A_TIME, borrowing_generators, seed_generators
from napoleon_sim.kernel.simd import LANES, Bound, Buffer, Callback, Callee, Memory, routine, when
from napoleon_sim.rules.view import View

Blame = Callable[[int, Outcome], IllegalCard]
"""From a lane, and what its player did."""

_TRUTHS = ("declarer_to_play", "no_trumps", "every_bidder")
_ROWS = sum(width_of(name) or 1 for name in View._fields)


def ask_in_python(lanes: Memory, code: InPython, blame: Blame) -> Bound:
    views, answers = np.zeros((_ROWS, LANES), np.int64), np.zeros(LANES, np.int64)
    ask = Callback(partial(_answer, lanes, code, blame, views, answers))
    return _ask_in_python.bind(lanes, views, answers, ask)


@routine
def _ask_in_python(lanes: Lanes, views: Buffer, answers: Buffer, ask: Callee) -> None:
    """`views` has shape (entries of a view, lanes), and `answers` has a mask for each lane."""
    catch_up(lanes, View._fields)
    for deals in lanes.vectors():
        with when(deals.is_asked.any()):
            for row, entry in enumerate(entries_of(deals, View._fields)):
                views[row, deals.lanes] = entry.widen(*entry.parts)
    ask()
    for deals in lanes.vectors():
        take_answers(deals, answers[deals.lanes])


def _answer(lanes: Memory, code: InPython, blame: Blame, views: Array, answers: Array) -> None:
    asked = np.flatnonzero(lanes["waiting"][: lanes["active"]] & lanes["asked_seats"])
    if not len(asked):
        return
    step, halt = int(lanes["trick"] * lanes["players"] + lanes["turn"]), HALT.get([])
    with ONE_AT_A_TIME, borrowing_generators() if code.is_seeded else nullcontext():
        for lane, view in zip(
            asked.tolist(), _views_in(views[:, asked], step, seats_shown(lanes)), strict=True
        ):
            if halt:
                raise halt[0]
            try:
                if code.is_seeded:
                    seed_generators(view.random)
                answers[lane] = _card_from(code.choose, view, blame, lane)
            except BaseException as stop:
                halt.append(stop)
                raise


def _card_from(choose: Choose, view: View, blame: Blame, lane: int) -> int:
    try:
        card: Any = choose(view)
    except (Exception, SystemExit) as error:
        stop_if_debugger_quit(error)
        raise blame(lane, Outcome.of_error(error)) from error
    if type(card) is not int and isinstance(card, Integral):
        card = int(card)
    if type(card) is not int or card & card - 1 or not card & view.legal:
        raise blame(lane, Outcome.of_answer(card))
    return card


def _views_in(entries: Array, step: int, seats: int) -> Iterator[View]:
    """Give a view for each column of an array of shape (entries of a view, deals)."""
    row, columns = 0, []
    for name in View._fields:
        if width := width_of(name):
            own = entries[row : row + (step if name == "plays" else seats)]
            columns.append(list(map(tuple, own.T.tolist())))
        else:
            columns.append(entries[row].astype(bool if name in _TRUTHS else int).tolist())
        row += width or 1
    return map(View._make, zip(*columns, strict=True))
