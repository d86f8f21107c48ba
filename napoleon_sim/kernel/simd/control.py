"""Loops and branches that are decided as the code runs. Python's own are decided as it compiles."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from llvmlite import ir

from napoleon_sim.kernel.simd.trace import BYTE, STOPPED, WORD, builder, on_stack, type_of
from napoleon_sim.kernel.simd.values import Value, Vector, cast_to


@contextmanager
def when(test: Value) -> Iterator[None]:
    """Run the block only if a single value is true. Only memory carries values out of it."""
    with builder().if_then(Vector(cast_to(test, WORD)).truth.code):
        yield


def stop_unless(test: Vector, status: Value = STOPPED) -> None:
    """End the routine, and those that called it, unless a single value is true."""
    with builder().if_then((~test.truth).code, likely=False):
        builder().ret(cast_to(status, WORD))


def counting(limit: Value, at_once: int = 1) -> Iterator[Vector]:
    """Loop from 0 up to a single number. Only memory carries values out of the loop.

    Its body is compiled `at_once` times over, which pays only where it is a few instructions.
    """
    emit, word = builder(), type_of(WORD)
    stop, before = cast_to(limit, WORD), emit.block
    head, body, after = (emit.append_basic_block() for _ in range(3))
    emit.branch(head)
    emit.position_at_end(head)
    index = emit.phi(word)
    emit.cbranch(emit.icmp_unsigned("<", index, stop), body, after)
    emit.position_at_end(body)
    yield Vector(index)
    index.add_incoming(word(0), before)
    index.add_incoming(emit.add(index, word(1), flags=["nuw", "nsw"]), emit.block)
    emit.branch(head).set_metadata("llvm.loop", _unrolling(emit.module, at_once))
    emit.position_at_end(after)


def _unrolling(module: ir.Module, times: int) -> ir.MDValue:
    """Give the note that says how far to unroll a loop, which LLVM would otherwise overdo."""
    hint = module.add_metadata(["llvm.loop.unroll.count", type_of(32)(times)])
    note = ir.MDValue(module, [], name=str(len(module.metadata)))
    note.operands = (note, hint)  # LLVM knows a loop's note by its naming itself first
    return note


def folded(
    limit: Value, start: Sequence[Vector], step: Callable[[Vector, list[Vector]], Iterable[Value]]
) -> list[Vector]:
    """Loop as `counting` does, while `step` makes new values from the index and the last ones."""
    cells = [on_stack(value.code.type) for value in start]

    def store(values: Iterable[Value]) -> None:
        for cell, value, like in zip(cells, values, start, strict=True):
            builder().store(cast_to(value, like.bits, like.lanes), cell)

    store(start)
    for index in counting(limit):
        store(step(index, [Vector(builder().load(cell)) for cell in cells]))
    return [Vector(builder().load(cell)) for cell in cells]


def lanes_where(test: Vector) -> Iterator[Vector]:
    """Loop over the numbers of the lanes that pass a test, and spend nothing on the others."""
    bits, left = test.lane_bits(), on_stack(type_of(WORD))
    builder().store(bits.code, left)
    for _ in counting(bits.count_bits()):
        bits = Vector(builder().load(left))
        builder().store((bits & bits - 1).code, left)
        yield bits.trailing_zeros()


def lane_by_lane(
    function: Callable[..., Vector], *values: Value, only: Vector | None = None
) -> Vector:
    """Give a vector of what a function of single numbers makes of each lane of the values.

    With `only`, it is called in just the lanes where that is true, and the others get 0.
    """
    lanes = max(each.lanes for each in (*values, only) if isinstance(each, Vector))
    readers, is_wanted = [_reader(value) for value in values], _reader(1 if only is None else only)
    for lane in counting(lanes, at_once=8 if only is None else 1):
        arguments, skipped_from = [read(lane) for read in readers], builder().block
        with when(is_wanted(lane)):
            found, found_in = function(*arguments), builder().block
        result = builder().phi(found.code.type)
        result.add_incoming(found.code, found_in)
        result.add_incoming(found.code.type(0), skipped_from)
        results = on_stack(type_of(found.bits, lanes))
        builder().store(result, _lane_of(results, found.bits, lane))
    return Vector(builder().load(results))


def _reader(value: Value) -> Callable[[Vector], Value]:
    """Put a vector in memory, from which a lane is quicker to read than from a register."""
    if not isinstance(value, Vector) or not value.lanes:
        return lambda lane: value
    bits = max(value.bits, BYTE)
    room = on_stack(type_of(bits, value.lanes))
    builder().store(value.to(bits).code, room)
    return lambda lane: Vector(builder().load(_lane_of(room, bits, lane))).to(value.bits)


def _lane_of(vector: ir.Value, bits: int, lane: Vector) -> ir.Value:
    first = builder().bitcast(vector, type_of(bits).as_pointer())
    return builder().gep(first, [lane.code], inbounds=True)
