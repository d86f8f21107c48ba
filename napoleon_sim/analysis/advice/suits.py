"""Naming a hand's suits from best to worst, so that no answer depends on their real names."""

from collections.abc import Sequence

from napoleon_sim.rules.cards import CLUBS, Cards, best_suit, each, name, suit_strength


class SuitNames:
    """Inside an analysis, a hand's best suit is spades, and its worst is clubs.

    `greedy` breaks ties by suit, so it would otherwise play the same hand in different ways.
    Suits that the hand holds alike are ordered by which is first among the cards `seen`.
    """

    def __init__(self, hand: Cards, seen: Sequence[Cards] = ()) -> None:
        def strength(suit: int) -> tuple[int, list[bool]]:
            return suit_strength(hand, suit) >> 2, [bool(card & CLUBS << suit) for card in seen]

        self._real = sorted(range(4), key=strength)

    def inside(self, cards: Cards) -> Cards:
        return sum((cards >> real & CLUBS) << suit for suit, real in enumerate(self._real))

    def name(self, card: Cards) -> str:
        """The user's name for a card of the analysis."""
        return name(sum((card >> suit & CLUBS) << real for suit, real in enumerate(self._real)))


def by_preference(cards: Cards) -> list[Cards]:
    """Which to name among cards that do equally well: from the top of the best suit down."""
    return [*each(best_suit(cards)), *by_preference(cards ^ best_suit(cards))] if cards else []


def sequence_of(card: Cards, hand: Cards) -> Cards:
    """The card, and those of the hand that run on from it, up or down."""
    longer = card | hand & (card << 4 | card >> 4)
    return card if longer == card else sequence_of(longer, hand)
