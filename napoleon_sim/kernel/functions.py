"""Plain functions: what they use, and letting compiled code call them."""

import dis
import math
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload, register_jitable

from napoleon_sim.rules import cards

_KNOWN_TO_NUMBA = ("numba", "numpy", "random", "heapq")
"""The libraries of whose functions numba has its own versions."""
_DATA = (int, float, str, bytes, range, type(None), np.generic, np.ndarray, np.ufunc, type)
_PURE = ("napoleon_sim", "numpy", "math", "_operator", "itertools", "collections")
"""The libraries whose functions depend only on their arguments, but for any module `random`."""
_CHANGES = ("STORE_GLOBAL", "IMPORT_NAME")
"""The instructions by which a function keeps state, or reaches what its globals don't show."""


def with_helpers(function: Callable[..., Any]) -> list[Any]:
    """Give a plain function, and every plain function that it calls, however indirectly."""
    reached = [function]
    for each in reached:
        reached += [helper for helper in _helpers_of(each) if helper not in reached]
    return reached


def names_used(function: Callable[..., Any]) -> set[str]:
    """Give the names of all the attributes and globals in a function and its helpers."""
    return {name for each in with_helpers(function) for name in _names_in(each.__code__)}


def is_repeatable(function: Callable[..., Any]) -> bool:
    """Tell whether a compiled function's result can depend on nothing but its arguments.

    That holds if all that it reaches is data, other such functions, or plain mathematics.
    """

    def is_safe(value: Any) -> bool:
        if isinstance(value, tuple):
            return all(map(is_safe, value))
        owner = value.__name__ if isinstance(value, ModuleType) else _module_of(value)
        if "random" in owner.split(".") or owner.startswith("numba"):
            return False
        return isinstance(value, (*_DATA, ModuleType, FunctionType)) or owner.partition(".")[0] in (
            "numpy",
            math.__name__,
            "_operator",
        )

    return all(is_safe(value) for each in with_helpers(function) for value in _values_used(each))


def is_repeatable_in_python(function: Callable[..., Any]) -> bool:
    """Tell the same of a function that isn't compiled, and so may have classes and state.

    It must reach only constants, this package, and functions and classes of which the same is true.
    """
    reached: list[Any] = [function]

    def is_safe(value: Any) -> bool:
        if isinstance(value, tuple | frozenset):
            return all(map(is_safe, value))
        owner = value.__name__ if isinstance(value, ModuleType) else _module_of(value)
        if "random" in owner.split("."):
            return False
        if owner.partition(".")[0] in _PURE or isinstance(value, ModuleType):
            return True
        if isinstance(value, type):
            own = (getattr(each, "fget", each) for each in vars(value).values())
            methods = (getattr(each, "__func__", each) for each in own)
            reached.extend(each for each in methods if _module_of(each) == owner)
        elif isinstance(value, FunctionType):
            reached.append(value)
        return isinstance(value, (*_DATA, FunctionType))

    seen = set()
    for each in reached:
        if id(each) not in seen:
            seen.add(id(each))
            if not isinstance(each, FunctionType) or "random" in _names_in(each.__code__):
                return False
            if not all(map(is_safe, [*_values_used(each), *(each.__defaults__ or ())])):
                return False
            if any(step.opname in _CHANGES for step in dis.get_instructions(each)):
                return False
    return True


def _helpers_of(function: Any) -> Iterator[FunctionType]:
    for value in _values_used(function):
        library = _module_of(value).partition(".")[0]
        if isinstance(value, FunctionType) and library not in _KNOWN_TO_NUMBA:
            yield value


def _module_of(value: Any) -> str:
    return str(getattr(value, "__module__", ""))


def _values_used(function: Any) -> list[Any]:
    """Give the globals and closed-over values that a function names, and what it names in them."""
    used = set(_names_in(function.__code__))
    values = [value for name, value in function.__globals__.items() if name in used]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    for module in [value for value in values if isinstance(value, ModuleType)]:
        values += [getattr(module, name, None) for name in used.intersection(dir(module))]
    return [getattr(value, "py_func", value) for value in values]  # see into numba's functions


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


_compilable: set[Callable[..., Any]] = set()


def make_compilable(function: Callable[..., Any]) -> None:
    """Let compiled code call a plain function, and the plain functions that it calls."""
    if function not in _compilable and isinstance(function, FunctionType):
        _compilable.add(function)
        # As in Python, a division by zero or an index past the end is an error.
        register_jitable(forceinline=True, error_model="python", boundscheck=True)(function)
        for helper in _helpers_of(function):
            make_compilable(helper)


def _as_instruction(function: Callable[[int], int], emit: Callable[[Any, Any], Any]) -> None:
    """Compile a function of one mask as an instruction that numba has no name for."""

    @intrinsic  # type: ignore[untyped-decorator]
    def instruction(typing_context: Any, mask: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, args[0])

    _compilable.add(function)
    overload(function, strict=False, jit_options={"forceinline": True})(
        lambda mask: lambda mask: instruction(mask)
    )


_as_instruction(cards.count, lambda builder, mask: builder.ctpop(mask))
_as_instruction(
    cards.position,
    lambda builder, mask: builder.sub(mask.type(63), builder.ctlz(mask, ir.IntType(1)(False))),
)
for _function in (
    cards.beaters,
    cards.best_suit,
    cards.either,
    cards.highest,
    cards.nth,
    cards.sure_trump_tricks,
):
    make_compilable(_function)
