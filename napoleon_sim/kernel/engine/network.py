"""Letting a `Network` pick among a player's options. Only deals with a real choice are scored."""

from itertools import chain

from napoleon_sim.kernel.engine.lanes import MOST_FEATURES, Lanes
from napoleon_sim.kernel.players import Choices, Shape
from napoleon_sim.kernel.simd import (
    Buffer,
    Span,
    Value,
    Vector,
    counting,
    first_of,
    largest,
    smallest,
    stack_buffer,
    total,
    where,
)
from napoleon_sim.kernel.turn import Hand
from napoleon_sim.rules.cards import HAND_SIZE

_SIGN = 1 << 31
"""Flipping this bit turns the order of signed scores into that of unsigned ones."""


def offer(deals: Lanes, choices: Choices, shape: Shape) -> Vector:
    """Write down the choices, and give the card to play where there is only one."""
    gone = [0] * (HAND_SIZE - deals.places)
    features = [*choices.shared, *choices.held, *gone, *chain(*choices.own)]
    if len(features) + len(gone) * shape.own != shape.written or shape.written > MOST_FEATURES:
        raise ValueError(f"{shape} doesn't fit the player's features.")
    # Nothing checks an index, so nothing may lie outside the weights.
    deals.situation = smallest(choices.situation, shape.situations - 1)
    for row, feature in enumerate(features):
        deals.features[row] = smallest(deals.seat & 0 | feature, shape.values - 1)
    has_choice = deals.is_asked & (choices.options.size > 1)
    for place, card in enumerate([*choices.options, *gone]):
        deals.options[place] = where(has_choice, card)
    return choices.options.highest


def pick(deals: Lanes, weights: Buffer, shape: Shape) -> None:
    """Put the best of each deal's options in its `card`. Of equals, that is the highest."""
    weights, units = weights.reshaped(*shape.of_weights), Span(0, shape.units)
    options = Hand(deals.options[place] for place in range(deals.places))
    common = stack_buffer(16, deals.card.lanes, shape.units)

    def row_of(deal: Lanes, layer: int, feature: Value) -> Vector:
        return weights[deal.situation, layer, deal.features[feature], units]

    for lane, deal in deals.one_by_one(options.highest != 0):
        rows = [row_of(deal, layer, at) for at, layer in enumerate(shape.common)]
        gone = shape.shared + deals.places  # these places all have the same row
        common[lane, units] = total([*rows[:gone], *rows[gone:][:1] * len(rows[gone:])])
    for place in counting(deals.places):
        first = len(shape.common) + place * shape.own
        for lane, deal in deals.one_by_one(deals.options[place] != 0):
            own = total(row_of(deal, shape.shared + 1 + at, first + at) for at in range(shape.own))
            hidden = (common[lane, units] + own).rectified()
            output = weights[deal.situation, shape.of_weights[1] - 1, 0, units]
            deal.scores[place] = (hidden.signed(32) * output.signed(32)).sum()
    # With its card for its lowest byte, the best score tells which card that is.
    scored = (
        where(card, (deals.scores[place] ^ _SIGN) >> 8 << 8 | card)
        for place, card in enumerate(options)
    )
    deals.card = first_of(largest(*scored).to(8), deals.card)
