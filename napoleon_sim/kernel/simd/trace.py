"""The function that is being compiled, to which every operation adds its instructions."""

from contextvars import ContextVar
from functools import cache
from typing import Any, NamedTuple

from llvmlite import ir

BYTE, WORD = 8, 64
"""Widths in bits."""
DONE, STOPPED, OUT_OF_BOUNDS = range(3)
"""What a compiled function may return."""


class Trace(NamedTuple):
    builder: ir.IRBuilder
    context: Any
    """numba's, which knows the processor."""


CURRENT: ContextVar[Trace] = ContextVar("trace")


def builder() -> ir.IRBuilder:
    return CURRENT.get().builder


def register_lanes() -> int:
    """Give the lanes of a full vector, whose bytes fill one register of AVX-512 or of AVX2.

    Where registers are narrower still, LLVM splits each instruction in two.
    """
    features = CURRENT.get().context.codegen().magic_tuple()[2]
    return 64 if "+avx512bw" in features else 32


@cache
def type_of(bits: int, lanes: int = 0) -> ir.Type:
    """Give LLVM's type for a vector of whole numbers, or with no lanes for a single one."""
    return ir.VectorType(ir.IntType(bits), lanes) if lanes else ir.IntType(bits)


def on_stack(kind: ir.Type) -> ir.Value:
    """Give a pointer to room for one value, which is set aside as the function starts."""
    with builder().goto_entry_block():
        return builder().alloca(kind)


def call_intrinsic(name: str, result: ir.Type, *arguments: ir.Value) -> ir.Value:
    """Call one of LLVM's own functions, whose full name ends in its first argument's type."""
    kind = arguments[0].type
    suffix = f"v{kind.count}{kind.element}" if isinstance(kind, ir.VectorType) else kind
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = builder().module.declare_intrinsic(f"llvm.{name}.{suffix}", fnty=signature)
    return builder().call(function, arguments)
