"""Letting a `Network` pick among a player's options. Only deals with a real choice are scored."""

from itertools import chain

from napoleon_sim.kernel.engine.lanes import MOST_FEATURES, Lanes
from napoleon_sim.kernel.players import Choices, Shape
from napoleon_sim.kernel.simd import (
    Buffer,
    Span,
    Value,
    Vector,
    dot_products,
    first_of,
    largest,
    smallest,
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
    weights = weights.reshaped(*shape.of_weights)
    options = Hand(deals.options[place] for place in range(deals.places))
    for _, deal in deals.one_by_one(options.highest != 0):
        for place, score in enumerate(_scores(deal, deals.places, weights, shape)):
            deal.scores[place] = score
    # With its card for its lowest byte, the best score tells which card that is.
    scored = (
        where(card, (deals.scores[place] ^ _SIGN) >> 8 << 8 | card)
        for place, card in enumerate(options)
    )
    deals.card = first_of(largest(*scored).to(8), deals.card)


def _scores(deal: Lanes, places: int, weights: Buffer, shape: Shape) -> list[Vector]:
    """Score every card of one deal's hand, which is quicker than picking out its options."""

    def row(layer: int, value: Value) -> Vector:
        return weights[deal.situation, layer, value, Span(0, shape.units)]

    def own(place: int) -> Vector:
        first = len(shape.common) + place * shape.own
        return total(
            row(shape.shared + 1 + at, deal.features[first + at]) for at in range(shape.own)
        )

    held = shape.shared + places  # the places of cards that are gone have the value 0
    common = total(
        row(layer, deal.features[at] if at < held else 0) for at, layer in enumerate(shape.common)
    )
    hidden = [(common + own(place)).rectified() for place in range(places)]
    return dot_products(hidden, row(shape.of_weights[1] - 1, 0))
