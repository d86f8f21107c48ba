"""A tiny integer network that scores a card: add a row for each feature, rectify, and weigh.

It is all 16-bit integers, so every machine plays the same cards, and a row is two AVX-512 loads.
Weights are by situation, feature, value and hidden unit; one feature more holds the output layer.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from napoleon_sim.kernel.core.lanes import Array

HIDDEN, VALUES, TABLE_FEATURES, CARD_FEATURES = 64, 48, 11, 15
FEATURES = TABLE_FEATURES + CARD_FEATURES
_NUMBER, _NARROW, _WIDE = ir.IntType(64), *(ir.VectorType(ir.IntType(n), HIDDEN) for n in (16, 32))


def score(weights: Array, situation: int, features: tuple[int, ...]) -> int:
    """The network in plain numpy."""
    own = weights[situation]
    hidden = own[np.arange(FEATURES), list(features)].sum(axis=0)
    return int(hidden.clip(min=0) @ own[FEATURES, 0])


@intrinsic  # type: ignore[untyped-decorator]
def packed(typing_context: Any, features: Any) -> Any:
    """Up to 16 features as the bytes of two integers. A loop over a tuple wouldn't vectorise."""
    pair = types.UniTuple(types.int64, 2)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = [_NUMBER(0), _NUMBER(0)]
        for index, kind in enumerate(features):
            value = context.cast(builder, builder.extract_value(args[0], index), kind, types.int64)
            word, byte = divmod(index, 8)
            words[word] = builder.or_(words[word], builder.shl(value, _NUMBER(8 * byte)))
        return context.make_tuple(builder, pair, words)

    return pair(features), emit


@intrinsic  # type: ignore[untyped-decorator]
def packed_score(typing_context: Any, address: Any, situation: Any, table: Any, card: Any) -> Any:
    """`score`, for the weights at `address` and both sets of features `packed`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.mul(args[1], _NUMBER((FEATURES + 1) * VALUES))
        own = builder.gep(builder.inttoptr(args[0], _NARROW.as_pointer()), [first])

        def weights(feature: int, value: Any) -> Any:
            row = builder.gep(builder.gep(own, [value]), [_NUMBER(feature * VALUES)])
            return builder.load(row, align=2)

        def byte(words: Any, index: int) -> Any:
            word = builder.extract_value(words, index // 8)
            return builder.and_(builder.lshr(word, _NUMBER(index % 8 * 8)), _NUMBER(255))

        values = [byte(args[2], index) for index in range(TABLE_FEATURES)]
        values += [byte(args[3], index) for index in range(CARD_FEATURES)]
        hidden = zero = ir.Constant(_NARROW, None)
        for feature, value in enumerate(values):
            hidden = builder.add(hidden, weights(feature, value))
        hidden = builder.select(builder.icmp_signed(">", hidden, zero), hidden, zero)
        output = weights(FEATURES, _NUMBER(0))
        terms = builder.mul(builder.sext(hidden, _WIDE), builder.sext(output, _WIDE))
        total = builder.module.declare_intrinsic(
            f"llvm.vector.reduce.add.v{HIDDEN}i32", fnty=ir.FunctionType(_WIDE.element, [_WIDE])
        )
        return builder.sext(builder.call(total, [terms]), _NUMBER)

    return types.int64(types.int64, types.int64, table, card), emit


def aligned(weights: Array) -> Array:
    """A copy whose rows start on cache lines."""
    memory = np.zeros(weights.size + 32, np.int16)
    copy = memory[-memory.ctypes.data % 64 // 2 :][: weights.size].reshape(weights.shape)
    copy[:] = weights
    return copy
