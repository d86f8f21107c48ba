"""The tracing compiler: vector functions in, machine code out. It knows nothing of cards.

A vector function reads as if it were for one item, and runs on dozens at once, each in a *lane* of
the processor's registers. It is run just once, at compile time, and each operator on a `Vector`
adds an instruction. So Python's loops, tuples and helpers cost nothing, and nothing rests on an
optimiser's finding the vectors. But `if`, `and` and `not` can't look at a vector: use `where`, `&`
and `~`. Numbers are unsigned, and wrap at their width.

    @routine
    def double(numbers: Buffer) -> None:
        for span in spans(numbers.shape[0]):
            numbers[span] = 2 * numbers[span]

    double.bind(np.arange(100)).run()
"""

from napoleon_sim.kernel.simd.buffers import Buffer, Span, spans, stack_buffer
from napoleon_sim.kernel.simd.control import (
    counting,
    folded,
    lane_by_lane,
    lanes_where,
    stop_unless,
    when,
)
from napoleon_sim.kernel.simd.plain import call_plain
from napoleon_sim.kernel.simd.records import (
    LANES,
    Memory,
    Record,
    Rows,
    aligned_zeros,
    per_lane,
    rows,
    single,
    singles,
    stack_rows,
)
from napoleon_sim.kernel.simd.routines import Bound, Callback, Callee, Callees, Stopped, routine
from napoleon_sim.kernel.simd.values import (
    Value,
    Vector,
    dot_products,
    first_of,
    largest,
    smallest,
    total,
    where,
)

__all__ = [
    "LANES",
    "Bound",
    "Buffer",
    "Callback",
    "Callee",
    "Callees",
    "Memory",
    "Record",
    "Rows",
    "Span",
    "Stopped",
    "Value",
    "Vector",
    "aligned_zeros",
    "call_plain",
    "counting",
    "dot_products",
    "first_of",
    "folded",
    "lane_by_lane",
    "lanes_where",
    "largest",
    "per_lane",
    "routine",
    "rows",
    "single",
    "singles",
    "smallest",
    "spans",
    "stack_buffer",
    "stack_rows",
    "stop_unless",
    "total",
    "when",
    "where",
]
