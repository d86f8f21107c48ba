"""The plain functions that a plain function calls."""

from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any


def with_helpers(function: Callable[..., Any]) -> list[Any]:
    """A plain function, and every plain function that it calls."""
    reached = [function]
    for each in reached:
        reached += [helper for helper in helpers_of(each) if helper not in reached]
    return reached


def helpers_of(function: Any) -> Iterator[FunctionType]:
    used = set(_names_in(function.__code__))
    values = [value for name, value in function.__globals__.items() if name in used]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    for module in [value for value in values if isinstance(value, ModuleType)]:
        values += [value for name, value in vars(module).items() if name in used]
    for value in values:
        # numba has its own versions of these libraries' functions.
        library = str(getattr(value, "__module__", "")).partition(".")[0]
        if isinstance(value, FunctionType) and library not in ("numba", "numpy", "random", "heapq"):
            yield value


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
