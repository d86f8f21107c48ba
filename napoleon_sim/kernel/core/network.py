"""Letting a `Network` pick among a player's options."""

from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from napoleon_sim.kernel.core.lanes import LANES_TYPE, MOST_FEATURES, Lanes
from napoleon_sim.kernel.core.tracing import Fields
from napoleon_sim.kernel.players import Choices, Shape
from napoleon_sim.kernel.vectors import (
    BUILDER,
    Rows,
    Vector,
    folded,
    largest,
    smallest,
    total,
    where,
)
from napoleon_sim.rules.cards import HAND_SIZE

_PLACE_BITS = 3


def offer(lanes: Lanes, choices: Choices, shape: Shape) -> Vector:
    """Write down the choices, and return the card to play where there is only one."""
    features = [*choices.shared, *(feature for own in choices.own for feature in own)]
    if len(features) != shape.shared + HAND_SIZE * shape.own or len(features) > MOST_FEATURES:
        raise ValueError(f"{shape} doesn't fit the player's features.")
    # Nothing checks an index, so nothing may lie outside the weights.
    lanes.situation = smallest(choices.situation, shape.situations - 1)
    for row, feature in enumerate(features):
        lanes.features[row] = smallest(choices.situation & 0 | feature, shape.values - 1)
    places = total(where(card, 1 << place) for place, card in enumerate(choices.options))
    lanes.choices = where(lanes.is_asked, where(places & places - 1, places))
    return choices.options.highest


def scoring(shape: Shape) -> Any:
    """An instruction that gives the place of the best of one lane's choices."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        BUILDER.set(builder)
        lane = cast(Lanes, Fields(values[0], LANES_TYPE, Vector(values[1]), 0))
        strides = np.empty(shape.of_weights, np.int16).strides
        address = builder.inttoptr(
            (lane.weights + lane.situation * strides[0]).code, values[0].type
        )
        weights = Rows(address, strides[1:-1], 16, shape.units)
        shared = total(weights[row, lane.features[row]] for row in range(shape.shared))
        output = weights[shape.shared + shape.own, 0]

        def better(index: Vector, so_far: list[Vector]) -> list[Vector]:
            left, best = so_far
            place = Vector(builder.cttz(left.code, ir.IntType(1)(1)))
            rows = range(shape.shared, shape.shared + shape.own)
            units = shared + total(
                weights[row, lane.features[place * shape.own + row]] for row in rows
            )
            # Of equal cards, the lowest.
            ranked = _weighed(builder, units, output) << _PLACE_BITS | HAND_SIZE - place
            return [left & left - 1, largest(best, ranked)]

        left = lane.choices.to(64)
        _, best = folded(Vector(builder.ctpop(left.code)), [left, left & 0], better)
        return (HAND_SIZE - (best & (1 << _PLACE_BITS) - 1)).code

    return intrinsic(lambda typing_context, lanes, lane: (types.int64(lanes, types.int64), emit))


def _weighed(builder: Any, units: Vector, output: Vector) -> Vector:
    """The rectified units times the output layer, summed, and raised so as never to be negative."""
    zero, wide = units.code.type(None), ir.VectorType(ir.IntType(32), units.lanes)
    rectified = builder.select(builder.icmp_signed(">", units.code, zero), units.code, zero)
    terms = builder.mul(builder.sext(rectified, wide), builder.sext(output.code, wide))
    add = builder.module.declare_intrinsic(
        f"llvm.vector.reduce.add.v{units.lanes}i32", fnty=ir.FunctionType(wide.element, [wide])
    )
    return Vector(builder.sext(builder.call(add, [terms]), ir.IntType(64))) + (1 << 31)
