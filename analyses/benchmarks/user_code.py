"""Copies of `counter` and `greedy`, and a bidder that mixes, as a user would write them."""

from typing import Any

import pandas as pd

from napoleon_sim import View
from napoleon_sim.cards import best_suit, either, highest, lowest


def my_counter(hands: Any, auction: Any) -> Any:
    return (hands.trumps - 1 + hands.aces).clip(upper=5)


def my_mixer(hands: Any, auction: Any) -> Any:
    """Bid as `counter` does, but pass one time in twenty."""
    return (0.95 * pd.get_dummies(my_counter(hands, auction))).assign(**{"pass": 0.05})


def my_greedy(view: View) -> int:
    legal, trumps = view.legal, view.trumps
    if view.turn == 0:
        if view.trick == 0:
            return highest(best_suit(legal))
        return highest(either(legal & (trumps if view.seat == view.declarer else ~trumps), legal))
    winners = legal & view.beating if view.declarer_to_play or view.winner == view.declarer else 0
    return lowest(either(winners, either(legal & ~trumps, legal)))
