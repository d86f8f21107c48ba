"""Asking a player that is a plain function of a `View`, which is compiled or traced."""

from collections.abc import Callable
from functools import cache, partial
from itertools import islice
from typing import Any, cast

import numpy as np

from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.views import (
    Entry,
    catch_up,
    entries_of,
    seats_shown,
    take_answers,
    width_of,
)
from napoleon_sim.kernel.functions import make_compilable, names_used
from napoleon_sim.kernel.players import Choose, Traced
from napoleon_sim.kernel.purity import reach_of, seed_generators
from napoleon_sim.kernel.simd import (
    Bound,
    Buffer,
    Memory,
    Vector,
    call_plain,
    lane_by_lane,
    routine,
    when,
)
from napoleon_sim.rules.contracts import MAX_PLAYERS
from napoleon_sim.rules.view import BY_SEAT, SEATS_SHOWN, View


def ask_compiled(lanes: Memory, choose: Choose) -> Bound:
    return _ask_compiled.bind(
        lanes,
        choose=choose,
        names=fields_read(choose),
        seats=seats_shown(lanes),
        low=bool(lanes["may_lead_lowest"]),
    )


def ask_traced(lanes: Memory, code: Traced) -> Bound:
    numbers = np.array(code.numbers, np.int64)
    return _ask_traced.bind(lanes, numbers, choose=code.choose, names=code.fields)


@cache
def fields_read(choose: Choose) -> tuple[str, ...]:
    """Compile a plain function, and give the fields of the view that it may read.

    Those are the ones that its code names, if it compiles with the others withheld. It won't if it
    takes the view as a tuple.
    """
    used = names_used(choose) | ({"random"} if reach_of(choose).draws else set())
    named = tuple(name for name in View._fields if name in used)
    try:
        _ask_compiled.bind(Memory(Lanes), choose=choose, names=named, seats=SEATS_SHOWN, low=False)
    except Exception:
        named = tuple(name for name in View._fields if name != "plays" or name in named)
        _ask_compiled.bind(Memory(Lanes), choose=choose, names=named, seats=SEATS_SHOWN, low=False)
    return named


def _seeded(choose: Choose) -> Choose:
    """Make a function's draws depend on the deal and the turn, and not on which thread asks."""

    def seeded(view: View) -> int:
        seed_generators(view.random)
        return choose(view)

    return seeded


@routine
def _ask_compiled(
    lanes: Lanes, *, choose: Choose, names: tuple[str, ...], seats: int, low: bool
) -> None:
    answer = _seeded(choose) if reach_of(choose).draws else choose
    make_compilable(answer)

    def with_plays(view: View, step: int) -> int:
        # From Python 3.12, numba can't read a comprehension inside a call with a star.
        plays = [view.plays[at] for at in range(step)]
        return answer(View(*view[:-1], plays))

    def without_plays(view: View, step: int) -> int:
        return answer(view)

    asked = with_plays if "plays" in names else without_plays
    _ask_each_deal(lanes, names, seats, partial(call_plain, asked), low)


@routine
def _ask_traced(
    lanes: Lanes,
    numbers: Buffer,
    *,
    choose: Callable[[View, Buffer], Vector],
    names: tuple[str, ...],
) -> None:
    _ask_each_deal(lanes, names, MAX_PLAYERS, lambda view, _: choose(view, numbers), low=True)


def _ask_each_deal(
    lanes: Lanes,
    names: tuple[str, ...],
    seats: int,
    answer: Callable[[View, Vector], Vector],
    low: bool,
) -> None:
    """Play the `answer` to each asked deal's view, which has these fields, and its step.

    Unless `low` is true, no bid may force a low lead.
    """

    def ask(entries: list[Entry], step: Vector, *own: Vector) -> Vector:
        parts, fields = iter(own), dict.fromkeys(View._fields, cast(Any, None))
        values = (entry.widen(*islice(parts, len(entry.parts))) for entry in entries)
        for name in names:
            width = width_of(name)
            fields[name] = tuple(islice(values, width)) if width else next(values)
            if name in BY_SEAT:
                fields[name] = fields[name][:seats]
        return answer(View(**fields), step)

    catch_up(lanes, names)
    for deals in lanes.vectors():
        deals.heeds_low_lead = low
        with when(deals.is_asked.any()):
            entries = entries_of(deals, names)
            parts = [part for entry in entries for part in entry.parts]
            answers = lane_by_lane(partial(ask, entries), deals.step, *parts, only=deals.is_asked)
            take_answers(deals, answers)
