"""Letting a `Network` pick among a player's options. Only lanes with a real choice are scored."""

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from napoleon_sim.kernel.engine.lanes import MOST_FEATURES, Lanes
from napoleon_sim.kernel.players import Choices, Shape
from napoleon_sim.kernel.simd.routines import WIDEST, one_by_one
from napoleon_sim.kernel.simd.values import (
    BUILDER,
    Rows,
    Vector,
    counting,
    largest,
    smallest,
    total,
    where,
)
from napoleon_sim.rules.cards import HAND_SIZE


def offer(lanes: Lanes, choices: Choices, shape: Shape) -> Vector:
    """Write down the choices, and return the card to play where there is only one."""
    features = [*choices.shared, *choices.held, *(each for own in choices.own for each in own)]
    if len(features) != shape.written or len(features) > MOST_FEATURES:
        raise ValueError(f"{shape} doesn't fit the player's features.")
    # Nothing checks an index, so nothing may lie outside the weights.
    lanes.situation = smallest(choices.situation, shape.situations - 1)
    for row, feature in enumerate(features):
        lanes.features[row] = smallest(lanes.seat & 0 | feature, shape.values - 1)
    places = total(where(card, 1 << place) for place, card in enumerate(choices.options))
    lanes.choices = where(lanes.is_asked, where(places & places - 1, places))
    return choices.options.highest


def pick(shape: Shape, lanes: Lanes) -> None:
    """Put the best of each lane's choices in its `card`. Of equals, that is the highest."""
    builder, common = BUILDER.get(), len(shape.common)
    strides = np.empty(shape.of_weights, np.int16).strides
    room = cgutils.alloca_once(builder, ir.VectorType(ir.IntType(16), shape.units), WIDEST)
    sums, address = Rows(room, strides[2:3], 16, shape.units), lanes.weights

    def weights_of(lane: Lanes) -> Rows:
        start = builder.inttoptr((address + lane.situation * strides[0]).code, cgutils.voidptr_t)
        return Rows(start, strides[1:-1], 16, shape.units)

    lanes.score = lanes.card
    for at, lane in one_by_one(lanes, lanes.choices != 0):
        weights = weights_of(lane)
        sums[at] = total(weights[row, lane.features[n]] for n, row in enumerate(shape.common))
    for place in counting(HAND_SIZE):
        for at, lane in one_by_one(lanes, lanes.choices & (place & 0 | 1) << place != 0):
            weights, first = weights_of(lane), place * shape.own + common
            units = sums[at] + total(
                weights[shape.shared + 1 + n, lane.features[first + n]] for n in range(shape.own)
            )
            score = _weighed(units, weights[shape.of_weights[1] - 1, 0])
            lane.score = largest(lane.score, score >> 8 << 8 | lane.hand[place])
    lanes.card = lanes.score


def _weighed(units: Vector, output: Vector) -> Vector:
    """The rectified units times the output layer, summed, and raised so as never to be negative."""
    builder = BUILDER.get()
    zero, wide = units.code.type(None), ir.VectorType(ir.IntType(32), units.lanes)
    rectified = builder.select(builder.icmp_signed(">", units.code, zero), units.code, zero)
    terms = builder.mul(builder.sext(rectified, wide), builder.sext(output.code, wide))
    add = builder.module.declare_intrinsic(
        f"llvm.vector.reduce.add.v{units.lanes}i32", fnty=ir.FunctionType(wide.element, [wide])
    )
    return Vector(builder.call(add, [terms])) ^ 1 << 31
