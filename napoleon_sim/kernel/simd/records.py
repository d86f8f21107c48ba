"""Records: the state that routines share, laid out as rows with a place for each lane."""

import math
from collections.abc import Iterator
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

import numpy as np
from llvmlite import ir
from numpy.typing import DTypeLike, NDArray

from napoleon_sim.kernel.simd.buffers import Buffer, Span, stack_buffer
from napoleon_sim.kernel.simd.control import counting, lanes_where
from napoleon_sim.kernel.simd.trace import BYTE, WORD, builder, register_lanes, type_of
from napoleon_sim.kernel.simd.values import Value, Vector

_CACHE_LINE = 64
LANES = 3 * _CACHE_LINE
"""The lanes of a record. With an odd number of cache lines, its rows don't crowd each other out."""

Seen = TypeVar("Seen")


class Rows:
    """A field with axes besides the lanes. Indexing all of those gives a vector."""

    def __init__(self, buffer: Buffer, lanes: Span | Vector) -> None:
        self._buffer, self._lanes = buffer, lanes

    def __getitem__(self, index: Value | tuple[Value, ...]) -> Vector:
        return self._buffer[self._with_lanes(index)]

    def __setitem__(self, index: Value | tuple[Value, ...], value: Value) -> None:
        self._buffer[self._with_lanes(index)] = value

    def _with_lanes(self, index: Value | tuple[Value, ...]) -> tuple[Value | Span, ...]:
        return *(index if isinstance(index, tuple) else (index,)), self._lanes


class Field(Generic[Seen]):
    """One field of a record. `per_lane`, `rows`, `single` and `singles` declare them."""

    def __init__(self, dtype: DTypeLike, axes: tuple[int, ...], has_lanes: bool) -> None:
        self.dtype, self._axes, self._has_lanes = np.dtype(dtype), axes, has_lanes
        self.shape = (*axes, LANES) if has_lanes else axes

    def __set_name__(self, owner: type["Record"], name: str) -> None:
        size = self.dtype.itemsize * math.prod(self.shape)
        owner.size += -owner.size % (_CACHE_LINE if self._has_lanes else self.dtype.itemsize)
        self.offset, owner.size = owner.size, owner.size + size

    def __get__(self, record: "Record | None", owner: type) -> Seen:
        if record is None:
            return cast(Seen, self)
        place = self._place(record)
        return cast(Seen, place if self._axes else place[()])

    def __set__(self, record: "Record", value: Value) -> None:
        self._place(record)[()] = value

    def buffer(self, record: "Record") -> Buffer:
        start = builder().gep(record._start, [type_of(WORD)(self.offset)], inbounds=True)
        return Buffer(start, self.dtype.itemsize * BYTE, [], []).reshaped(*self.shape)

    def _place(self, record: "Record") -> Rows | Buffer:
        return Rows(self.buffer(record), record.lanes) if self._has_lanes else self.buffer(record)


def per_lane(dtype: DTypeLike = np.uint8) -> Field[Vector]:
    """Declare a number for each lane."""
    return Field(dtype, (), has_lanes=True)


def rows(*axes: int, dtype: DTypeLike = np.uint8) -> Field[Rows]:
    """Declare an array of this shape for each lane."""
    return Field(dtype, axes, has_lanes=True)


def single() -> Field[Vector]:
    """Declare one 64-bit number for all the lanes."""
    return Field(np.int64, (), has_lanes=False)


def singles(*axes: int) -> Field[Buffer]:
    """Declare one array of 64-bit numbers for all the lanes."""
    return Field(np.int64, axes, has_lanes=False)


class Record:
    """A subclass declares the fields. A routine gets one, and loops over `vectors` to see lanes."""

    size: ClassVar[int] = 0
    """In bytes."""
    active = single()
    """How many of the lanes are in use."""

    def __init__(self, start: ir.Value, lanes: Span | Vector | None = None) -> None:
        self._start, self._lanes = start, lanes

    @property
    def lanes(self) -> Span | Vector:
        """Which of the record's lanes its fields now show: a vector of them, or just one."""
        if self._lanes is None:
            raise TypeError("This field has a number for each lane: read it within `vectors`.")
        return self._lanes

    def rows_of(self, name: str) -> Rows:
        """Give a field by its name, as rows on one axis whatever its own axes are."""
        field = getattr(type(self), name)
        flat = field.buffer(self).reshaped(math.prod(field.shape[:-1]), LANES)
        return Rows(flat, self.lanes)

    def vectors(self, lanes: int = 0) -> Iterator[Self]:
        """Loop over the lanes in use, a vector at a time. The last may run on past them.

        It runs on as far with narrow vectors as with full ones, so that no loop meets stale lanes.
        """
        full = register_lanes()
        lanes = lanes or full
        for block in counting((self.active + full - 1) // full * (full // lanes)):
            yield type(self)(self._start, Span(block * lanes, lanes))

    def one_by_one(self, test: Vector) -> Iterator[tuple[Vector, Self]]:
        """Loop over this vector's lanes that pass a test, giving each one's number and fields."""
        for lane in lanes_where(test):
            yield lane, type(self)(self._start, cast(Span, self.lanes).first + lane)


def stack_rows(record: Record, *axes: int) -> Rows:
    """Give scratch rows of bytes, for as many lanes as the record now shows."""
    lanes = cast(Span, record.lanes).lanes
    return Rows(stack_buffer(BYTE, *axes, lanes), Span(0, lanes))


class Memory:
    """The bytes of one record, all 0 at first. Python sees each field as an array, by its name."""

    def __init__(self, layout: type[Record]) -> None:
        self.layout, self.bytes = layout, aligned_zeros(layout.size)
        self.address = self.bytes.ctypes.data

    def __getitem__(self, name: str) -> NDArray[Any]:
        field = getattr(self.layout, name)
        return np.ndarray(field.shape, field.dtype, self.bytes, field.offset)

    def __setitem__(self, name: str, value: Any) -> None:
        self[name][...] = value


def aligned_zeros(size: int) -> NDArray[np.uint8]:
    """Give so many bytes, starting on a cache line."""
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:size]
