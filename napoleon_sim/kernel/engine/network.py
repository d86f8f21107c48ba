"""Letting a `Network` pick among a player's options. Only deals with a real choice are scored."""

from napoleon_sim.kernel.engine.lanes import MOST_FEATURES, Lanes
from napoleon_sim.kernel.players import Choices, Shape
from napoleon_sim.kernel.simd import (
    Buffer,
    Span,
    Value,
    Vector,
    counting,
    largest,
    smallest,
    stack_buffer,
    total,
    where,
)
from napoleon_sim.rules.cards import HAND_SIZE

_SIGN = 1 << 31
"""Flipping this bit turns the order of signed scores into that of unsigned ones."""


def offer(deals: Lanes, choices: Choices, shape: Shape) -> Vector:
    """Write down the choices, and give the card to play where there is only one."""
    features = [*choices.shared, *choices.held, *(each for own in choices.own for each in own)]
    if len(features) != shape.written or len(features) > MOST_FEATURES:
        raise ValueError(f"{shape} doesn't fit the player's features.")
    # Nothing checks an index, so nothing may lie outside the weights.
    deals.situation = smallest(choices.situation, shape.situations - 1)
    for row, feature in enumerate(features):
        deals.features[row] = smallest(deals.seat & 0 | feature, shape.values - 1)
    places = total(where(card, 1 << place) for place, card in enumerate(choices.options))
    deals.choices = where(deals.is_asked, where(places & places - 1, places))
    return choices.options.highest


def pick(deals: Lanes, weights: Buffer, shape: Shape) -> None:
    """Put the best of each deal's choices in its `card`. Of equals, that is the highest."""
    weights, units = weights.reshaped(*shape.of_weights), Span(0, shape.units)
    shared = stack_buffer(16, deals.choices.lanes, shape.units)

    def row_of(deal: Lanes, layer: int, feature: Value) -> Vector:
        return weights[deal.situation, layer, deal.features[feature], units]

    deals.score = deals.card
    for lane, deal in deals.one_by_one(deals.choices != 0):
        shared[lane, units] = total(row_of(deal, own, at) for at, own in enumerate(shape.common))
    for place in counting(HAND_SIZE):
        first, turn = len(shape.common) + place * shape.own, deals.turn
        for lane, deal in deals.one_by_one(deals.choices & 1 << place != 0):
            own = total(row_of(deal, shape.shared + 1 + at, first + at) for at in range(shape.own))
            hidden = (shared[lane, units] + own).rectified()
            output = weights[deal.situation, shape.of_weights[1] - 1, 0, units]
            score = (hidden.signed(32) * output.signed(32)).sum() ^ _SIGN
            deal.score = largest(deal.score, score >> 8 << 8 | deal.hands[turn, place])
    deals.card = deals.score
