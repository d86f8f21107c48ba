"""Vector code: a plain function that reads as if for one deal, and runs on dozens at once.

The function is run just once, at compile time, and each operator on a `Vector` adds an instruction.
So Python's loops, tuples and helpers cost nothing, but `if`, `and` and `not` can't look at a
vector: use `where`, `&` and `~`. Numbers are unsigned, and wrap at their width.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from functools import reduce
from typing import Any, Union, cast

from llvmlite import ir
from numba.core import cgutils

Value = Union["Vector", int]
BUILDER: ContextVar[Any] = ContextVar("builder")
_BYTE = 8


def _arithmetic(instruction: str) -> Callable[["Vector", Value], "Vector"]:
    narrowest = 1 if instruction in ("and_", "or_", "xor") else _BYTE
    return lambda one, other: Vector(
        getattr(BUILDER.get(), instruction)(*_alike(narrowest, one, other))
    )


def _comparison(sign: str) -> Callable[["Vector", Value], "Vector"]:
    return lambda one, other: Vector(BUILDER.get().icmp_unsigned(sign, *_alike(1, one, other)))


class Vector:
    """A number or a truth for each deal, or a single one that holds for them all."""

    def __init__(self, code: Any) -> None:
        self.code = code
        self.lanes: int = getattr(code.type, "count", 0)
        self.bits: int = getattr(code.type, "element", code.type).width

    __add__ = __radd__ = _arithmetic("add")
    __and__ = __rand__ = _arithmetic("and_")
    __or__ = __ror__ = _arithmetic("or_")
    __mul__ = __rmul__ = _arithmetic("mul")
    __sub__, __xor__ = _arithmetic("sub"), _arithmetic("xor")
    __lshift__, __rshift__ = _arithmetic("shl"), _arithmetic("lshr")
    __lt__, __le__, __gt__, __ge__ = (_comparison(sign) for sign in ("<", "<=", ">", ">="))

    def __eq__(self, other: Value) -> "Vector":  # type: ignore[override]
        return _comparison("==")(self, other)

    def __ne__(self, other: Value) -> "Vector":  # type: ignore[override]
        return ~(self == other)

    def __rsub__(self, other: int) -> "Vector":
        return Vector(BUILDER.get().sub(*_alike(_BYTE, other, self)))

    def __invert__(self) -> "Vector":
        return Vector(BUILDER.get().not_(self.code))

    def __bool__(self) -> bool:
        raise TypeError("A vector has a truth for each deal: use where, & and ~.")

    def to(self, bits: int) -> "Vector":
        return Vector(cast_to(self, bits, self.lanes))


def cast_to(value: Value, bits: int, lanes: int) -> Any:
    """The LLVM value of this width, and repeated if it was a single one."""
    builder, element = BUILDER.get(), ir.IntType(bits)
    kind = ir.VectorType(element, lanes) if lanes else element
    if not isinstance(value, Vector):
        single = element(int(value) % (1 << bits))
    else:
        resize = builder.zext if value.bits < bits else builder.trunc
        single = resize(value.code, kind if value.lanes else element)
    if single.type == kind:
        return single
    first = builder.insert_element(kind(ir.Undefined), single, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))


def _alike(narrowest: int, *values: Value, lanes: int = 0) -> list[Any]:
    """Values as one type: that of the widest vector. A single number fits itself to it."""
    traced = [value for value in values if isinstance(value, Vector)]
    lanes = max([lanes, *(value.lanes for value in traced)])
    bits = [value.bits for value in traced if value.lanes == lanes]
    is_truth = [
        each.bits == 1 if isinstance(each, Vector) else isinstance(each, bool) for each in values
    ]
    widest = max([narrowest, *bits, 1 if all(is_truth) else _BYTE if lanes else 64])
    return [cast_to(value, widest, lanes) for value in values]


def where(test: Vector | bool, yes: Value, no: Value = 0) -> Vector:
    """`yes` if the test is true or isn't zero, otherwise `no`."""
    if not isinstance(test, Vector):
        return cast(Vector, yes if test else no)
    test = test if test.bits == 1 else test != 0
    return Vector(BUILDER.get().select(test.code, *_alike(1, yes, no, lanes=test.lanes)))


def smallest(*values: Value) -> Vector:
    return cast(Vector, reduce(lambda a, b: where(cast(Vector, a < b), a, b), values))


def largest(*values: Value) -> Vector:
    return cast(Vector, reduce(lambda a, b: where(cast(Vector, a > b), a, b), values))


def first_of(*values: Vector) -> Vector:
    """The first that isn't zero."""
    return reduce(lambda later, value: where(value, value, later), reversed(values))


def total(values: Iterable[Value]) -> Vector:
    return cast(Vector, reduce(operator.add, values))


def counting(limit: Value) -> Iterator[Vector]:
    """A loop whose length isn't known until it runs. Only rows carry values out of it."""
    with cgutils.for_range(BUILDER.get(), cast_to(limit, 64, 0)) as loop:
        yield Vector(loop.index)


def folded(
    limit: Value, start: Sequence[Vector], step: Callable[[Vector, list[Vector]], Iterable[Value]]
) -> list[Vector]:
    """Such a loop, in which `step` makes the next values from the index and the last ones."""
    builder = BUILDER.get()
    cells = [cgutils.alloca_once_value(builder, value.code) for value in start]
    for index in counting(limit):
        values = step(index, [Vector(builder.load(cell)) for cell in cells])
        for cell, value, like in zip(cells, values, start, strict=True):
            builder.store(cast_to(value, like.bits, like.lanes), cell)
    return [Vector(builder.load(cell)) for cell in cells]


class Rows:
    """An array whose last axis is the deals. Indexing all its other axes gives their `Vector`."""

    def __init__(self, pointer: Any, strides: Sequence[Value], bits: int, lanes: int) -> None:
        self._pointer, self._strides, self._bits, self._lanes = pointer, strides, bits, lanes

    def __getitem__(self, index: Value | tuple[Value, ...]) -> Vector:
        return Vector(BUILDER.get().load(self._at(index), align=1))

    def __setitem__(self, index: Value | tuple[Value, ...], value: Value) -> None:
        BUILDER.get().store(cast_to(value, self._bits, self._lanes), self._at(index), align=1)

    def _at(self, index: Value | tuple[Value, ...]) -> Any:
        steps = zip(index if isinstance(index, tuple) else (index,), self._strides, strict=True)
        offset = cast_to(sum(at * stride for at, stride in steps), 64, 0)
        kind = cast_to(0, self._bits, self._lanes).type
        return cgutils.pointer_add(BUILDER.get(), self._pointer, offset, kind.as_pointer())
