"""Compiling a player into a C function, so that one kernel serves every table.

The function fills in `card` where `is_asked`, and returns whether each is a legal one.
"""

import threading
from functools import cache, partial
from types import FunctionType
from typing import Any, cast

import numba
import numpy as np

from napoleon_sim.kernel.engine.lanes import LANES_TYPE, Lanes
from napoleon_sim.kernel.engine.network import offer, pick
from napoleon_sim.kernel.engine.randomness import MIX
from napoleon_sim.kernel.engine.views import fill_masks, moment_of, take_card, view_of
from napoleon_sim.kernel.jit import c_function, inline, make_compilable
from napoleon_sim.kernel.players import Choices, Choose, InVectors, Player, Shape
from napoleon_sim.kernel.simd.routines import vectorised
from napoleon_sim.kernel.simd.values import Vector, where
from napoleon_sim.kernel.turn import Stage

_SIGNATURE = numba.int64(numba.from_dtype(LANES_TYPE))
_ONE_AT_A_TIME = threading.Lock()
"""Were a player compiled twice, the address of one copy would outlive its code."""


def addresses_of(player: Player) -> tuple[int, int]:
    """Of its code and its weights."""
    network = player.network
    with _ONE_AT_A_TIME:
        code = _compiled(player.code, network.shape if network else None)
    return code.address, network.weights.ctypes.data if network else 0


def is_never_random(choose: Choose) -> bool:
    """Compile a plain function, and tell from what the optimiser left that it needs no chance."""
    with _ONE_AT_A_TIME:
        _compiled(choose, None)
        [code] = _unguarded(choose).inspect_llvm().values()
    # Our hash, numba's own generators, and any way out to other code.
    signs = (str(MIX - (1 << 64)), "random_state", "numba_gil_ensure", "numba.dynamic.globals")
    return not any(sign in code for sign in signs)


@cache
def _compiled(code: Choose | InVectors, shape: Shape | None) -> Any:
    function = code.choose if isinstance(code, InVectors) else code
    if not function.__module__.startswith("napoleon_sim.") and not isinstance(code, InVectors):
        unguarded = _unguarded(code)

        def guarded(lanes: np.void) -> int:
            try:  # noqa: SIM105 (numba has no `suppress`)
                unguarded(lanes)
            except Exception:
                pass
            return _take_cards(lanes)

        return numba.cfunc(_SIGNATURE)(guarded)
    if isinstance(code, InVectors):
        steps = [vectorised(partial(_choose, code, shape, stage)) for stage in Stage]
        parts = dict(zip(("opening", "leading", "following"), steps, strict=True))
        best = vectorised(partial(pick, shape) if shape else lambda lanes: None)
        loop = _with(_vector_loop, best=best, **parts)
    else:
        loop = _with(_view_loop, ask=inline(_with(_ask_each, choose=code)))
        make_compilable(code)
    loop.__qualname__ = f"{function.__name__}_{hash(shape or 0):x}"  # its name in the cache
    return c_function(_SIGNATURE, loop)


@cache
def _unguarded(choose: Choose) -> Any:
    make_compilable(choose)
    return numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(
        _with(_ask_each, choose=choose)
    )


def _with(template: Any, **parts: Any) -> Any:
    """A copy of a function, with these for its placeholders. numba can't cache such a closure."""
    return FunctionType(template.__code__, globals() | parts)


def _placeholder(*arguments: Any) -> Any:
    """`_with` puts something else in its place."""


opening = leading = following = best = ask = choose = _placeholder


def _choose(code: InVectors, shape: Shape | None, stage: Stage, lanes: Lanes) -> None:
    answer = code.choose(lanes, stage)
    if shape:
        answer = offer(lanes, cast(Choices, answer), shape)
    lanes.card = where(lanes.is_asked, cast(Vector, answer), lanes.card)


def _vector_loop(lanes: np.void) -> int:
    if lanes["turn"]:
        following(lanes["active"], lanes)
    elif lanes["trick"]:
        leading(lanes["active"], lanes)
    else:
        opening(lanes["active"], lanes)
    best(lanes["active"], lanes)
    return 1


def _view_loop(lanes: np.void) -> int:
    ask(lanes)
    return _take_cards(lanes)


def _ask_each(lanes: np.void) -> None:
    fill_masks(lanes["active"], lanes)
    now = moment_of(lanes)
    lanes["masked"] = now.trick * now.players + now.turn
    for lane in range(lanes["active"]):
        if lanes["is_asked"][lane]:  # for a cheap player this becomes a select
            lanes["card_mask"][lane] = choose(view_of(lanes, lane, now))


@inline
def _take_cards(lanes: np.void) -> int:
    take_card(lanes["active"], lanes)
    faults = 0
    for lane in range(lanes["active"]):
        faults |= lanes["is_asked"][lane] > lanes["card"][lane]
    return faults == 0
