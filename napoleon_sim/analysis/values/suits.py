"""Naming a hand's suits from best to worst, so that no answer depends on their real names."""

from collections.abc import Sequence

from napoleon_sim.rules.cards import (
    CLUBS,
    JOKER,
    NAMING_CLUBS,
    Cards,
    best_suit,
    each,
    name,
    suit_strength,
)

_CLUBS = CLUBS | NAMING_CLUBS


class SuitNames:
    """Inside an analysis, a hand's best suit is spades, and its worst is clubs.

    `greedy` breaks ties by suit, so it would otherwise play the same hand in different ways.
    Suits that the hand holds alike are ordered by which is first among the cards `seen`.
    """

    def __init__(self, hand: Cards, seen: Sequence[Cards] = ()) -> None:
        def strength(suit: int) -> tuple[int, list[bool]]:
            return suit_strength(hand, suit) >> 2, [bool(card & _CLUBS << suit) for card in seen]

        self._real = sorted(range(4), key=strength)

    def inside(self, cards: Cards) -> Cards:
        """Turn cards in the user's suits into those of the analysis."""
        moved = ((cards >> real & _CLUBS) << suit for suit, real in enumerate(self._real))
        return sum(moved) | cards & JOKER

    def outside(self, cards: Cards) -> Cards:
        """Turn cards in the analysis's suits back into the user's."""
        moved = ((cards >> suit & _CLUBS) << real for suit, real in enumerate(self._real))
        return sum(moved) | cards & JOKER

    def name(self, card: Cards) -> str:
        """Give the user's name for a card of the analysis."""
        return name(self.outside(card))


def by_preference(cards: Cards) -> list[Cards]:
    """Order cards as they are named when they do equally well: from the best suit's top down."""
    return [*each(best_suit(cards)), *by_preference(cards ^ best_suit(cards))] if cards else []
