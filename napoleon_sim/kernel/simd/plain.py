"""Calling a plain Python function, compiled by numba, from vector code."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.extending import box, models, register_model

from napoleon_sim.kernel.simd.trace import CURRENT, WORD, builder
from napoleon_sim.kernel.simd.values import Vector, cast_to, where


class _Withheld(types.Opaque):  # type: ignore[misc]
    """The type of a value that isn't there."""


_WITHHELD = _Withheld("withheld")
register_model(_Withheld)(models.OpaqueModel)


@box(_Withheld)  # type: ignore[untyped-decorator]
def _refuse_to_box(kind: Any, value: Any, context: Any) -> None:
    """numba would take it for a pointer to a Python object, and crash."""
    raise TypeError("A value that is withheld can't be handed to Python.")


def call_plain(function: Callable[..., int], *arguments: Any) -> Vector:
    """Give the whole number that the function returns, or 0 if it raises.

    The arguments are single numbers and truths, and tuples or named tuples of them. In place of any
    of those, None is a value that can be passed on, and that fails to compile if it is used.
    """
    context = CURRENT.get().context
    kinds, values = zip(*map(_typed, arguments), strict=True)
    signature = types.int64(*kinds)
    options = {"error_model": "numpy", "forceinline": True, "no_cfunc_wrapper": True, "_nrt": True}
    [compiled] = numba.njit(signature, no_cpython_wrapper=True, **options)(
        function
    ).overloads.values()
    context.add_linking_libs([compiled.library])
    status, result = context.call_internal_no_propagate(
        builder(), compiled.fndesc, signature, values
    )
    return where(Vector(status.is_error), 0, Vector(result))


def _typed(value: Any) -> tuple[types.Type, ir.Value]:
    """Give numba's type for a value, and LLVM's value of that type."""
    context = CURRENT.get().context
    if value is None:
        return _WITHHELD, context.get_constant_null(_WITHHELD)
    if isinstance(value, tuple):
        kinds, values = zip(*map(_typed, value), strict=True)
        kind = types.BaseTuple.from_types(kinds, type(value))
        return kind, context.make_tuple(builder(), kind, values)
    if isinstance(value, Vector) and value.bits == 1:
        return types.boolean, value.code
    return types.int64, cast_to(value, WORD)
