"""Plain functions: what they use, and letting compiled code call them."""

import dis
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload, register_jitable

from napoleon_sim.rules import cards

_KNOWN_TO_NUMBA = ("numba", "numpy", "random", "heapq")
"""The libraries of whose functions numba has its own versions."""


def with_helpers(function: Callable[..., Any]) -> list[Any]:
    """Give a plain function, and every plain function that it calls, however indirectly."""
    reached = [function]
    for each in reached:
        reached += [helper for helper in _helpers_of(each) if helper not in reached]
    return reached


def names_used(function: Callable[..., Any]) -> set[str]:
    """Give the names of all the attributes and globals in a function and its helpers."""
    return {name for each in with_helpers(function) for name in _names_in(each.__code__)}


def _helpers_of(function: Any) -> Iterator[FunctionType]:
    for value in values_used(function):
        library = module_of(value).partition(".")[0]
        if isinstance(value, FunctionType) and library not in _KNOWN_TO_NUMBA:
            yield value


def module_of(value: Any) -> str:
    return str(getattr(value, "__module__", ""))


def values_used(function: Any) -> list[Any]:
    """Give the globals and closed-over values that a function names, and what it names in them."""
    used = set(_names_in(function.__code__))
    steps = (step for code in codes_in(function.__code__) for step in dis.get_instructions(code))
    loaded = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    values = [value for name, value in function.__globals__.items() if name in loaded]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    for module in [value for value in values if isinstance(value, ModuleType)]:
        values += [getattr(module, name, None) for name in used.intersection(dir(module))]
    return [getattr(value, "py_func", value) for value in values]  # see into numba's functions


def _names_in(code: CodeType) -> Iterator[str]:
    return (name for each in codes_in(code) for name in each.co_names)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Yield a function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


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
    cards.best_five,
    cards.best_suit,
    cards.either,
    cards.highest,
    cards.nth,
    cards.sure_trump_tricks,
):
    make_compilable(_function)
