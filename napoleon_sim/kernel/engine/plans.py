"""Overruling a seat's player where the script has a `Plan` for that seat."""

from collections.abc import Sequence

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.card_bytes import bytes_of
from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.scripts import NO_SEAT, Plan
from napoleon_sim.kernel.simd import (
    Bound,
    Buffer,
    Memory,
    Vector,
    first_of,
    routine,
    smallest,
    when,
    where,
)
from napoleon_sim.kernel.turn import BARE_JOKER, Hand, beats
from napoleon_sim.rules.cards import HAND_SIZE

_LEADS, _TAKES, _THROWS = range(3)
_LONGEST = HAND_SIZE - 1
"""A plan is for the cards that are left once one has been played."""


def following_plans(lanes: Memory, plans: Sequence[Plan]) -> tuple[Bound, Array]:
    """Give the routine to call after the players, and a bit for its seat, with shape (scripts,)."""
    lists = [[(*cards, *[0] * _LONGEST)[:_LONGEST] for cards in plan[1:]] for plan in plans]
    bits = [0 if plan.seat == NO_SEAT else 1 << plan.seat for plan in plans]
    return _follow.bind(lanes, bytes_of(lists)), np.array(bits)


@routine
def _follow(lanes: Lanes, lists: Buffer) -> None:
    """`lists` has shape (scripts, kinds of list, cards)."""

    def first_listed(kind: int, cards: Hand) -> Vector:
        def if_held(wanted: Vector) -> Vector:
            # In a hand, the joker has the suit of trumps.
            return cards.having(lambda card: smallest(card, BARE_JOKER) == wanted).highest

        return first_of(*(if_held(lists[lanes.script, kind, at].to(8)) for at in range(_LONGEST)))

    for deals in lanes.vectors():
        with when(deals.is_asked.any()):
            legal, best, trumps = deals.legal, deals.best, deals.trumps
            winners = Hand(where(beats(card, best, trumps), card) for card in legal)
            losers = Hand(card ^ won for card, won in zip(legal, winners, strict=True))
            thrown = where(beats(deals.card, best, trumps), 0, first_listed(_THROWS, losers))
            followed = first_of(first_listed(_TAKES, winners), thrown)
            planned = where(best, followed, first_listed(_LEADS, legal))
            deals.card = first_of(where(deals.is_asked, planned), deals.card)
