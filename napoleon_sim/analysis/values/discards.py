"""Which discards are worth trying after a draw."""

from napoleon_sim.rules.cards import CLUBS, JOKER, SUITS, Cards, highest, lowest
from napoleon_sim.rules.deal import Deal


def sensible_discards(deal: Deal) -> list[Cards]:
    """List every way to throw one card, or to throw more from the worse end of each suit."""
    if deal.bid.draw == 1:
        return deal.legal

    def is_sensible(thrown: Cards) -> bool:
        for suit in range(len(SUITS)):
            gone, kept = (cards & CLUBS << suit for cards in (thrown, deal.hand ^ thrown))
            low, high = (kept, gone) if deal.bid.is_misere else (gone, kept)
            if high and highest(low) > lowest(high):
                return False
        return not (deal.hand ^ thrown if deal.bid.is_misere else thrown) & JOKER

    return list(filter(is_sensible, deal.legal))
