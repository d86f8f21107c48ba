"""`cautious` and `bold` bid as those words mean at a table, and advice moves to suit them."""

from functools import cache

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.bidders import CERTAIN
from napoleon_sim.strategies import load_bidder
from tests.reference import STANDARD
from tests.strategies.test_bidders import call_of

TWO_ACES, FAIR, KQ7 = "AS AH KD 7C 3C", "KS 9S 7H 4H 2D", "KS QS 7S 4H 2D"


def openings(bidder, players):
    """The share of all hands with which it opens with each call."""
    bids = load_bidder(bidder, STANDARD, players)
    return np.average(bids.by_group(0), axis=0, weights=bids.sizes) / CERTAIN


@pytest.mark.parametrize("players", [2, 4])
def test_cautious_passes_with_half_of_all_hands_and_bold_with_a_twentieth(players):
    cautious, usual, bold = (openings(name, players) for name in ("cautious", "chances", "bold"))
    assert (cautious[0], bold[0]) == pytest.approx((0.5, 0.05), abs=0.02)
    assert cautious[4:].sum() < usual[4:].sum() < bold[4:].sum()


@pytest.mark.parametrize(
    ("hand", "cautious", "bold"),
    [
        ("8S 6H 4D 3C 2C", "pass", "pass"),
        (FAIR, "pass", "2"),
        (KQ7, "2", "3"),
        ("AS KS QS 4H 2D", "3", "3"),
    ],
)
def test_each_opens_as_such_a_person_would(hand, cautious, bold):
    assert (call_of("cautious", hand), call_of("bold", hand)) == (cautious, bold)


def test_a_hand_too_weak_for_tricks_may_still_be_a_misere():
    assert call_of("cautious", "2S 3S 2H 3D 2C", rules=load_rules("foster")) == "misere"


@cache
def options(hand, bids, opponents):
    advice = nap.advise(hand, bids=bids, opponents=opponents, deals=4000)
    return advice.options.set_index("call")


def test_a_cautious_pass_may_hide_fair_cards_and_a_bold_one_cannot():
    cautious, bold = (options(TWO_ACES, "p,p,p", name) for name in ("cautious", "bold"))
    assert cautious.makes_high["3"] < 0.8 < 0.9 < bold.makes_low["3"]
    assert (cautious.chips.idxmax(), bold.chips.idxmax()) == ("2", "3")
    styles = nap.advise(TWO_ACES, bids="p,p,p", deals=4000).styles
    assert styles.best.tolist() == ["2", "3"]


def test_a_low_bid_stands_against_the_cautious_and_is_overcalled_by_the_bold():
    cautious, bold = (options(KQ7, "", name) for name in ("cautious", "bold"))
    assert cautious.wins_auction_low["2"] > 0.5 > 0.2 > bold.wins_auction_high["2"]
    assert (cautious.chips.idxmax(), bold.chips.idxmax()) == ("2", "3")


def test_a_cautious_bid_is_more_to_be_feared_than_a_bold_one():
    cautious, bold = (options("AS 9S 5S KH 2D", "2", name) for name in ("cautious", "bold"))
    assert cautious.makes_high["3"] < bold.makes_low["3"]
    assert cautious.high["pass"] < bold.low["pass"]
