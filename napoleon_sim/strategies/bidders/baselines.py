"""The bidders that never change, because figures are compared with them."""

import pandas as pd

from napoleon_sim.kernel.bidders import CERTAIN, BidTable, alike, auction_tree
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.strategies.bidders.tabulate import Auction, Bidder


def counter(hands: pd.DataFrame, auction: Auction) -> pd.Series:
    """Bids the length of its best suit, less one, plus its aces."""
    return (hands.trumps - 1 + hands.aces).clip(upper=5)


def always(bid: int) -> Bidder:
    def bidder(hands: pd.DataFrame, auction: Auction) -> int:
        return bid

    bidder.__doc__ = f"Bids {bid} whenever it is legal." if bid else "Passes."
    return bidder


def random(rules: Rules, players: int) -> BidTable:
    """Makes any legal call, with equal chance."""
    legal = auction_tree(rules, players).legal
    return alike(rules, legal * CERTAIN // legal.sum(axis=1, keepdims=True))
