"""Bidders that see their cards, and that return chances."""

import numpy as np
import pandas as pd
import pytest

import napoleon_sim as nap
from napoleon_sim.cards import names, parse_hand
from napoleon_sim.strategies import load_bidder
from tests.reference import STANDARD

SMALL = {"pack": 24, "players": 3, "deals": 40_000}


def dealt(bidder, **how):
    return nap.deals((bidder, "greedy"), **SMALL | how)


def shares(calls):
    return calls.value_counts(normalize=True).loc[lambda share: share > 0].to_dict()


def test_a_bidder_sees_a_hand_of_each_class_with_spades_as_its_best_suit():
    def with_the_jack(hands, auction):
        assert len(names(hands.cards[0])) == 5
        return np.where(hands.cards & parse_hand("JS"), 3, 0)

    first = dealt(with_the_jack, deals=500).query("seat == 1 and trumps >= 3")
    jacks = ["J" + max("SHDC", key=hand.count) in hand for hand in first.hand]
    assert (first.call == "3").tolist() == jacks
    assert 0 < sum(jacks) < len(jacks)


def test_calls_are_made_with_their_chances_and_an_illegal_one_is_a_pass():
    def mixing(hands, auction):
        two = np.where(hands.aces > 0, 0.6, 0.1)
        return pd.DataFrame({2: two, "Nap": 0.25, "misere": 0.05, "pass": 0.7 - two})[::-1]

    deals = dealt(mixing)
    first, second = (deals[deals.seat == seat].reset_index() for seat in (1, 2))
    for calls, expected in (
        (first.call[first.aces > 0], {"2": 0.6, "5": 0.25, "pass": 0.15}),
        (first.call[first.aces == 0], {"2": 0.1, "5": 0.25, "pass": 0.65}),
        (second.call[first.call == "2"], {"5": 0.25, "pass": 0.75}),
    ):
        assert shares(calls) == pytest.approx(expected, abs=0.018)  # four standard errors


def test_a_bidder_may_mix_its_peeps():
    def curious(hands, auction):
        return 4 if auction.has_peeped else pd.DataFrame({"peep": [0.3], "3": 0.5, "pass": 0.2})

    first = dealt(curious, rules="peep").query("seat == 1")
    assert shares(first.call) == pytest.approx({"4": 0.3, "3": 0.5, "pass": 0.2}, abs=0.01)
    assert (first.peeped == (first.call == "4")).all()
    with pytest.raises(nap.NapError, match="peeps twice"):
        dealt(lambda hands, auction: pd.DataFrame({"peep": [0.1], "pass": 0.9}), rules="peep")


def test_chances_of_one_are_the_plain_bidder():
    def sure(hands, auction):
        return pd.get_dummies((hands.trumps - 1 + hands.aces).clip(upper=5))

    assert not load_bidder(sure, STANDARD, 2).is_mixed
    assert dealt(sure, deals=500).equals(dealt("counter", deals=500))


@pytest.mark.parametrize(
    ("chances", "cause"),
    [
        ({"2": [0.5]}, "add up to 0.5 in row 0"),
        ({"2": [1.5], "pass": [-0.5]}, "'1.5' as the chance of 2"),
        ({"2": [np.nan], "pass": [1]}, "'nan' as the chance of 2"),
        ({"2": ["often"]}, "'often' as the chance of 2"),
        ({"5": [0.5], "nap": [0.5]}, "two columns of chances for nap"),
        ({"six": [1]}, "'six' isn't a call"),
        ({"2": [1, 1]}, "2 rows of chances"),
    ],
)
def test_bad_chances_are_refused(chances, cause):
    with pytest.raises(nap.NapError, match=f"^Bidder '<lambda>' .*{cause}"):
        dealt(lambda hands, auction: pd.DataFrame(chances))


def test_too_many_mixes_are_refused(monkeypatch):
    monkeypatch.setattr("napoleon_sim.strategies.bidders.tabulate.MAX_MIXES", 50)

    def fine(hands, auction):
        return pd.DataFrame({"2": hands.points / 70, "pass": 1 - hands.points / 70})

    with pytest.raises(nap.NapError, match="over 50 different sets of chances"):
        dealt(fine)
