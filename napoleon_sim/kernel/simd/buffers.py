"""Arrays as vector code sees them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import numba
from llvmlite import ir
from numba.core import cgutils

from napoleon_sim.kernel.simd.control import counting, lane_by_lane, stop_unless
from napoleon_sim.kernel.simd.trace import (
    BYTE,
    OUT_OF_BOUNDS,
    WORD,
    builder,
    on_stack,
    register_lanes,
    type_of,
)
from napoleon_sim.kernel.simd.values import Value, Vector, cast_to, smallest, total


class Span(NamedTuple):
    """A stretch of an array's last axis, which goes into the lanes of one vector."""

    first: Value
    lanes: int
    filled: Vector | None = None
    """How many lanes it reaches, if perhaps not all. The others read 0 and aren't written."""

    @property
    def lane_numbers(self) -> Vector:
        return Vector(type_of(BYTE, self.lanes)(list(range(self.lanes))))

    @property
    def is_filled(self) -> Vector:
        return self.lane_numbers < (self.lanes if self.filled is None else self.filled)

    @property
    def indexes(self) -> Vector:
        """Each lane's place on the axis. A lane that it doesn't reach has the last one's."""
        last = (self.lanes if self.filled is None else self.filled) - 1
        return smallest(self.lane_numbers, last).to(WORD) + self.first


def spans(length: Value, lanes: int = 0) -> Iterator[Span]:
    """Loop over an axis of this length, a full vector at a time unless `lanes` says otherwise."""
    lanes = lanes or register_lanes()
    for block in counting((length + lanes - 1) // lanes):
        yield Span(block * lanes, lanes, smallest(length - block * lanes, lanes))


Index = Value | Span | tuple[Value | Span, ...]


class Buffer:
    """An array, which is indexed on all its axes at once.

    Single numbers give a single number, and vectors give what each lane's numbers pick. A `Span` on
    the last axis gives a vector. Indexes are checked only under `NUMBA_BOUNDSCHECK=1`.
    """

    def __init__(
        self, start: ir.Value, bits: int, shape: Sequence[Value], strides: Sequence[Value]
    ) -> None:
        """`start` points to bytes. `strides` are in bytes, and the last axis has no gaps."""
        self._start, self.bits, self.shape = start, bits, tuple(shape)
        self._strides = (*strides[: len(shape) - 1], bits // BYTE)[: len(shape)]

    def __getitem__(self, index: Index) -> Vector:
        places, span = _parts_of(index)
        if any(isinstance(place, Vector) and place.lanes for place in places):
            return lane_by_lane(lambda *own: self[own], *places)
        pointer = self._pointer(places, span)
        if span and span.filled is not None:
            room = on_stack(pointer.type.pointee)
            builder().store(pointer.type.pointee(None), room)
            pointer = self._copy(room, pointer, span.filled)
        return Vector(builder().load(pointer, align=1))

    def __setitem__(self, index: Index, value: Value) -> None:
        places, span = _parts_of(index)
        pointer = self._pointer(places, span)
        code = cast_to(value, self.bits, span.lanes if span else 0)
        if span and span.filled is not None:
            room = on_stack(code.type)
            builder().store(code, room)
            self._copy(pointer, room, span.filled)
        else:
            builder().store(code, pointer, align=1)

    def reshaped(self, *shape: int) -> "Buffer":
        """Give the same elements, which must have no gaps, in a shape that is known now."""
        strides = [math.prod(shape[axis:]) * self.bits // BYTE for axis in range(1, len(shape))]
        return Buffer(self._start, self.bits, shape, strides)

    def part(self, index: Value) -> "Buffer":
        """Give what lies at one place of the first axis."""
        start = builder().gep(self._start, [cast_to(index * self._strides[0], WORD)], inbounds=True)
        return Buffer(start, self.bits, self.shape[1:], self._strides[1:])

    def add_at(self, index: tuple[Value, ...], amount: Value) -> None:
        """Add to the element that each lane picks, even where several pick the same one."""

        def add(own_amount: Value, *own: Value) -> Vector:
            self[own] = after = self[own] + own_amount
            return after

        lane_by_lane(add, amount, *index)

    def _pointer(self, places: Sequence[Value], span: Span | None) -> ir.Value:
        if numba.config.BOUNDSCHECK:
            reach = 1 if span is None else span.lanes if span.filled is None else span.filled
            for axis, (place, size) in enumerate(zip(places, self.shape, strict=True), start=1):
                first = Vector(cast_to(place, WORD))
                last = first + (reach - 1 if axis == len(places) else 0)
                stop_unless((first < size) & (last < size), OUT_OF_BOUNDS)
        steps = (place * stride for place, stride in zip(places, self._strides, strict=True))
        address = builder().gep(self._start, [cast_to(total([0, *steps]), WORD)], inbounds=True)
        kind = type_of(self.bits, span.lanes if span else 0)
        return builder().bitcast(address, kind.as_pointer())

    def _copy(self, target: ir.Value, source: ir.Value, count: Vector) -> ir.Value:
        ends = (builder().bitcast(end, cgutils.voidptr_t) for end in (target, source))
        cgutils.raw_memcpy(builder(), *ends, count.to(WORD).code, self.bits // BYTE)
        return target


def _parts_of(index: Index) -> tuple[list[Value], Span | None]:
    """Give the first place that an index reaches on each axis, and its span if it has one."""
    parts = [index] if isinstance(index, Span) or not isinstance(index, tuple) else list(index)
    if parts and isinstance(span := parts[-1], Span):
        return cast(list[Value], [*parts[:-1], span.first]), span
    return cast(list[Value], parts), None


def stack_buffer(bits: int, *shape: int) -> Buffer:
    """Give scratch room of this shape, which lasts as long as the routine runs."""
    room = on_stack(ir.ArrayType(type_of(bits, shape[-1]), math.prod(shape[:-1])))
    return Buffer(builder().bitcast(room, cgutils.voidptr_t), bits, [], []).reshaped(*shape)
