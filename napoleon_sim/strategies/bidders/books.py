"""Bidders that count tricks, as the old books teach.

The books say when to go Nap and little else, so for lower bids all three share one plain count.
"""

import pandas as pd

from napoleon_sim.rules.cards import KING, QUEEN
from napoleon_sim.strategies.bidders.tabulate import Auction


def sure(hands: pd.DataFrame, auction: Auction) -> pd.Series:
    """Bids only the trump tricks that no lie of the cards can take from it."""
    return hands.sure_tricks


def foster(hands: pd.DataFrame, auction: Auction) -> pd.Series:
    """Foster's Hoyle: Nap when sure of two rounds of trumps, with at most one trick at risk."""
    at_risk = 5 - hands.trumps - hands.side_aces
    return _likely_tricks(hands).mask((hands.top_trumps >= 2) & (at_risk <= 1), 5)


def baxter_wray(hands: pd.DataFrame, auction: Auction) -> pd.Series:
    """Baxter-Wray: Nap on a high flush, or four good trumps and a high card; rarely four."""
    high_flush = (hands.trumps == 5) & (hands.trump_high >= QUEEN)
    four_trumps = (hands.trumps == 4) & (hands.trump_high >= KING) & (hands.side_high >= QUEEN)
    most = 4 if auction.high_bid == 3 else 3
    return _likely_tricks(hands).clip(upper=most).mask(high_flush | four_trumps, 5)


def hoffmann(hands: pd.DataFrame, auction: Auction) -> pd.Series:
    """Hoffmann's Hoyle: bolder with two or three players, and then Nap on any flush."""
    if auction.players > 3:
        return _likely_tricks(hands).mask(hands.sure_tricks + hands.side_aces == 5, 5)
    bolder = (hands.trumps + hands.side_aces).clip(upper=4)
    return bolder.mask((hands.trumps == 5) | (hands.sure_tricks + hands.side_aces == 5), 5)


def _likely_tricks(hands: pd.DataFrame) -> pd.Series:
    """Trumps and side aces, less one unless the king or ace heads the trumps, up to four."""
    return (hands.trumps + hands.side_aces - (hands.trump_high < KING)).clip(upper=4)
