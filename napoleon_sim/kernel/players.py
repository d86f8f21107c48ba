"""A player as the kernel knows it: a plain function, compiled into a loop over the lanes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numba

from napoleon_sim.cards import Cards, lowest
from napoleon_sim.game import View
from napoleon_sim.kernel.jit import caching, make_compilable, mentions
from napoleon_sim.kernel.lanes import LANES_TYPE, Lanes
from napoleon_sim.kernel.views import moment_of, view_of

Choose = Callable[[View], Cards]
SIGNATURE = numba.void(numba.from_dtype(LANES_TYPE))


@dataclass(frozen=True)
class Player:
    name: str
    choose: Choose
    built_in: bool = False
    cost: int = 50
    """Roughly how many of `greedy`'s deals take as long as one of its own."""

    @property
    def address(self) -> int:
        """Of a C function that fills `lanes.card` wherever a seat in `lanes.asked` is to play."""
        return int(_compiled(self.choose, self.built_in).address)

    @property
    def description(self) -> str:
        return self.choose.__doc__ or ""

    @property
    def uses_luck(self) -> bool:
        return mentions(self.choose, "random")


@cache
def _compiled(choose: Choose, built_in: bool) -> Any:
    make_compilable(choose)

    def choose_in_lanes(lanes: Lanes) -> None:
        now, asked = moment_of(lanes), lanes.asked
        for lane in range(lanes.active):
            # For a cheap player these become selects; a costly one skips the lane.
            if asked >> lanes.seat[lane] & 1:
                lanes.card[lane] = 0  # which stays there, and is refused, if the player raises
                if lanes.contract[lane]:
                    lanes.card[lane] = choose(view_of(lanes, lane, now))
                else:
                    lanes.card[lane] = lowest(lanes.legal[lane])

    if built_in:
        choose_in_lanes.__qualname__ = f"{choose.__name__}_in_lanes"  # its name in the cache
        with caching() as cached:
            return numba.cfunc(SIGNATURE, cache=cached, error_model="numpy")(choose_in_lanes)

    loop = numba.njit(error_model="numpy", no_cpython_wrapper=True)(choose_in_lanes)

    def guarded(lanes: Lanes) -> None:
        try:  # noqa: SIM105 (numba has no `suppress`)
            loop(lanes)
        except Exception:
            pass

    return numba.cfunc(SIGNATURE)(guarded)
