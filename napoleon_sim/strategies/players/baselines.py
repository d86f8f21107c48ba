"""The players that never change, because figures are compared with them."""

from napoleon_sim.rules.cards import Cards, best_suit, count, either, highest, lowest, nth
from napoleon_sim.rules.game import View


def greedy(view: View) -> Cards:
    """Leads high, and beats the declarer as cheaply as it can."""
    legal, trumps = view.legal, view.trumps
    if view.turn == 0:
        if view.trick == 0:
            return highest(best_suit(legal))
        return highest(either(legal & (trumps if view.seat == view.declarer else ~trumps), legal))
    winners = legal & view.beating if view.declarer_to_play or view.winner == view.declarer else 0
    return lowest(either(winners, either(legal & ~trumps, legal)))


def random(view: View) -> Cards:
    """Plays any legal card, with equal chance."""
    return nth(view.legal, view.random * count(view.legal) >> 31)
