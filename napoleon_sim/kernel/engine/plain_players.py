"""Asking a player that is a plain function of a `View`, which numba compiles."""

from functools import cache
from itertools import islice
from typing import Any, cast

from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.views import catch_up, fields_of, take_answers, width_of
from napoleon_sim.kernel.functions import make_compilable, names_used
from napoleon_sim.kernel.players import Choose
from napoleon_sim.kernel.simd import (
    Bound,
    Memory,
    Vector,
    call_plain,
    lane_by_lane,
    routine,
    when,
)
from napoleon_sim.rules.game import View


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
