"""Compiling vector code, so that a kernel can call it on arrays or on a record of rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, cast, get_type_hints

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from napoleon_sim.kernel.simd.values import BUILDER, Rows, Value, Vector, cast_to, counting

WIDEST = 64
"""The most deals in a vector. Every row has room for a whole number of these."""
LANES = 256
"""The deals in a record."""


def vectorised(step: Callable[..., None]) -> Callable[..., None]:
    """In a kernel, `step(count, *arguments)` runs it for that many deals.

    It gets an array as `Rows`, a record as its `Fields`, and a whole number as a single `Vector`.
    """

    def call(*arguments: Any) -> None:
        raise NotImplementedError("Vector code runs only inside a kernel.")

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = call

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return types.void(*map(types.unliteral, arguments))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # A vector of bytes fills one register. LLVM splits it where registers are narrower.
        lanes = WIDEST if "+avx512bw" in context.codegen().magic_tuple()[2] else WIDEST // 2
        BUILDER.set(builder)
        for block in counting(Vector(values[0]) + lanes - 1 >> lanes.bit_length() - 1):
            pairs = zip(signature.args[1:], values[1:], strict=True)
            step(*(_traced(context, kind, value, block * lanes, lanes) for kind, value in pairs))
        return context.get_dummy_value()

    infer_global(call, types.Function(Template))
    lower_builtin(call, types.VarArg(types.Any))(emit)
    return call


def _traced(context: Any, kind: Any, value: Any, first: Vector, lanes: int) -> Any:
    if isinstance(kind, types.Record):
        return Fields(value, kind.dtype, first, lanes)
    if not isinstance(kind, types.Array):
        return Vector(value)
    array = context.make_array(kind)(context, BUILDER.get(), value)
    strides = [Vector(stride) for stride in cgutils.unpack_tuple(BUILDER.get(), array.strides)]
    return _rows(array.data, first * strides[-1], strides[:-1], kind.dtype.bitwidth, lanes)


def _rows(pointer: Any, offset: Value, strides: Sequence[Value], bits: int, lanes: int) -> Rows:
    return Rows(
        cgutils.pointer_add(BUILDER.get(), pointer, cast_to(offset, 64, 0)), strides, bits, lanes
    )


def record_type(layout: type) -> np.dtype[Any]:
    """The record whose fields a class declares, as `Annotated[type, dtype, *shape]`."""
    hints = get_type_hints(layout, include_extras=True)
    declared = [(name, hint.__metadata__[0], hint.__metadata__[1:]) for name, hint in hints.items()]
    # Rows of lanes first, so that each starts on a cache line.
    return np.dtype(sorted(declared, key=lambda field: field[2][-1:] != (LANES,)), align=True)


class Fields:
    """A record. A field with no axis but the lanes is a `Vector`, and any other is `Rows`."""

    _rows: dict[str, Rows]

    def __init__(self, pointer: Any, dtype: np.dtype[Any], first: Vector, lanes: int) -> None:
        rows = {}
        for name, (kind, offset, *_) in dict(dtype.fields or {}).items():
            strides, bits = np.empty(kind.shape, kind.base).strides, 8 * kind.base.itemsize
            if kind.shape[-1:] == (LANES,):
                rows[name] = _rows(pointer, first * strides[-1] + offset, strides[:-1], bits, lanes)
            else:
                rows[name] = _rows(pointer, offset, strides, bits, 0)
        vars(self).update(_rows=rows, _record=(pointer, dtype, first))

    def __getattr__(self, name: str) -> Vector | Rows:
        rows: Rows = self._rows[name]
        return rows if rows._strides else rows[()]

    def __setattr__(self, name: str, value: Value) -> None:
        self._rows[name][()] = value


Record = TypeVar("Record")


def one_by_one(record: Record, test: Vector) -> Iterator[tuple[Vector, Record]]:
    """A loop over the lanes that pass the test: each one's place in the vector, and its fields."""
    builder, (pointer, dtype, first) = BUILDER.get(), vars(record)["_record"]
    bits = Vector(builder.bitcast(test.code, ir.IntType(test.lanes))).to(64)
    cell = cgutils.alloca_once_value(builder, bits.code)
    for _ in counting(Vector(builder.ctpop(bits.code))):
        left = Vector(builder.load(cell))
        builder.store((left & left - 1).code, cell)
        at = Vector(builder.cttz(left.code, ir.IntType(1)(1)))
        yield at, cast(Record, Fields(pointer, dtype, first + at, 0))
