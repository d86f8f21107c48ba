"""A player as the kernel knows it: a plain function, compiled into a loop over the lanes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numba

from napoleon_sim.kernel.core.jit import caching, make_compilable, mentions
from napoleon_sim.kernel.core.lanes import LANES_TYPE, Array, Lanes
from napoleon_sim.kernel.core.views import moment_of, view_of
from napoleon_sim.rules.cards import Cards, lowest
from napoleon_sim.rules.game import View

Choose = Callable[[View], Cards]
SIGNATURE = numba.void(numba.from_dtype(LANES_TYPE))


class Seated(NamedTuple):
    code: int
    """The address of a C function that fills `lanes.card` where a seat in `asked` is to play."""
    memory: int = 0
    alive: Any = None
    """Whatever must outlive the two addresses."""


@dataclass(frozen=True)
class Player:
    name: str
    choose: Choose
    built_in: bool = False
    cost: int = 50
    """Roughly how many of `greedy`'s deals take as long as one of its own."""
    in_lanes: Callable[[Lanes], None] | None = None
    """A loop of its own that plays the same cards as `choose`, only faster."""
    weights: Callable[[], Array] | None = None
    """What that loop finds at `lanes.memory`."""
    is_read: bool = False
    """Whether advice takes its opening lead to show a longest suit."""

    def seated(self, table: Any) -> Seated:
        code = _compiled(self.choose, self.in_lanes, self.built_in).address
        weights = self.weights() if self.weights else None
        return Seated(code, 0 if weights is None else weights.ctypes.data, weights)

    @property
    def description(self) -> str:
        return (self.choose.__doc__ or "").partition("\n")[0]

    @property
    def uses_luck(self) -> bool:
        return mentions(self.choose, "random")

    @property
    def reads_auction(self) -> bool:
        """Whether more of the auction than the settled bids may change its cards."""
        return not self.built_in


@cache
def _compiled(choose: Choose, in_lanes: Callable[[Lanes], None] | None, built_in: bool) -> Any:
    loop = in_lanes or _loop_over(choose)
    make_compilable(in_lanes or choose)
    if built_in:
        with caching() as cached:
            return numba.cfunc(SIGNATURE, cache=cached, error_model="numpy")(loop)
    unguarded = numba.njit(error_model="numpy", no_cpython_wrapper=True)(loop)

    def guarded(lanes: Lanes) -> None:
        try:  # noqa: SIM105 (numba has no `suppress`)
            unguarded(lanes)
        except Exception:
            pass

    return numba.cfunc(SIGNATURE)(guarded)


def _loop_over(choose: Choose) -> Callable[[Lanes], None]:
    def loop(lanes: Lanes) -> None:
        now, asked = moment_of(lanes), lanes.asked
        for lane in range(lanes.active):
            # For a cheap player these become selects; a costly one skips the lane.
            if asked >> lanes.seat[lane] & 1:
                lanes.card[lane] = 0  # which stays there, and is refused, if the player raises
                if lanes.contract[lane]:
                    lanes.card[lane] = choose(view_of(lanes, lane, now))
                else:
                    lanes.card[lane] = lowest(lanes.legal[lane])

    loop.__qualname__ = f"{choose.__name__}_in_lanes"  # its name in the cache
    return loop
