"""How the kernel is compiled, and the few instructions that numba has no name for."""

import pickle
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.ccallback import CFunc
from numba.core.compiler import CompileResult
from numba.extending import intrinsic, overload, register_jitable

from napoleon_sim.kernel.cache import fetch, keep
from napoleon_sim.kernel.functions import helpers_of
from napoleon_sim.rules import cards

Function = TypeVar("Function", bound=Callable[..., Any])

# The kernel allocates nothing. Without reference counts, threads share tables at no cost.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _Cache(NullCache):  # type: ignore[misc]
    """In place of numba's, which takes no lock and trusts what it reads."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = (function.__module__, function.__qualname__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        stored = fetch(self._key(signature, context))
        return stored and CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        keep(serialize.dumps(compiled._reduce()), self._key(signature, compiled.target_context))

    def _key(self, signature: Any, context: Any) -> object:
        tools = (sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK)
        return self._name, str(signature), context.codegen().magic_tuple(), tools


def kernel(function: Function) -> Function:
    """Compile a loop over many deals. It is cached, and lets other threads run."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


def c_function(signature: Any, function: Callable[..., Any]) -> Any:
    options = {"error_model": "numpy", "_nrt": False}
    compiled = CFunc(function, (signature.args, signature.return_type), {}, options)
    compiled._cache = _Cache(function)
    compiled.compile()
    return compiled


def inline(function: Function) -> Function:
    """Compile a helper for one deal, which dissolves into the loop that calls it."""
    decorate = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, decorate(function))


_compilable: set[Callable[..., Any]] = set()


def _bit_instruction(function: Callable[[int], int], emit: Callable[[Any, Any], Any]) -> None:
    @intrinsic  # type: ignore[untyped-decorator]
    def instruction(typing_context: Any, mask: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, args[0])

    _compilable.add(function)
    overload(function, strict=False, jit_options={"forceinline": True})(
        lambda mask: lambda mask: instruction(mask)
    )


_bit_instruction(cards.count, lambda builder, mask: builder.ctpop(mask))
_bit_instruction(
    cards.position,
    lambda builder, mask: builder.sub(mask.type(63), builder.ctlz(mask, ir.IntType(1)(False))),
)


def make_compilable(function: Callable[..., Any]) -> None:
    """Let compiled code call a plain function, and the plain functions that it calls."""
    if function not in _compilable and isinstance(function, FunctionType):
        _compilable.add(function)
        register_jitable(forceinline=True, error_model="numpy")(function)
        for helper in helpers_of(function):
            make_compilable(helper)


for _function in (
    cards.beaters,
    cards.best_suit,
    cards.either,
    cards.highest,
    cards.nth,
    cards.unbeaten,
):
    make_compilable(_function)


@intrinsic  # type: ignore[untyped-decorator]
def call_at(typing_context: Any, address: Any, record: Any) -> Any:
    """Call the C function at `address` with a record, so that one kernel serves all players."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        prototype = ir.FunctionType(ir.IntType(64), [args[1].type])
        return builder.call(builder.inttoptr(args[0], prototype.as_pointer()), [args[1]])

    return types.int64(types.int64, record), emit
