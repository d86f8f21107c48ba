"""How numba compiles the kernel, and keeps what it has compiled."""

import pickle
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from napoleon_sim.errors import NapError
from napoleon_sim.kernel.cache import fetch, keep

if numba.config.DISABLE_JIT:  # vector code has no plain Python form to fall back on
    raise NapError("napoleon-sim can't run without compiling: unset NUMBA_DISABLE_JIT.")

Function = TypeVar("Function", bound=Callable[..., Any])

# The kernel allocates nothing. Without reference counts, threads share tables at no cost.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _Cache(NullCache):  # type: ignore[misc]
    """This stands in for numba's cache, which takes no lock and trusts what it reads."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = (function.__module__, function.__qualname__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        stored = fetch(self._key(signature))
        return stored and CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        keep(serialize.dumps(compiled._reduce()), self._key(signature))

    def _key(self, signature: Any) -> object:
        return self._name, str(signature), compiler_version()


def compiler_version() -> object:
    """Give all that machine code depends on besides its source: the tools and the processor."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    return sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK, processor


def kernel(function: Function) -> Function:
    """Compile a loop over many deals. It is cached, and lets other threads run."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Compile a helper for one deal, which dissolves into the loop that calls it."""
    decorate = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, decorate(function))
