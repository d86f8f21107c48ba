"""What the cards prove is shown as certain, and nothing else is."""

import random

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.analysis.pocket import keys_for, look_up, pocket_of
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.rules.cards import names
from napoleon_sim.rules.pack import Pack

TOP_THREE = "AH KH QH 3S 3D"
QUICK = {"opponents": "counter+greedy", "deals": 2000}


def certain(rows, prefix=""):
    return (rows[f"{prefix}low"] == rows[f"{prefix}high"]).tolist()


@pytest.mark.parametrize("hand", [TOP_THREE, "AH KH QH ? ?"])
def test_a_bid_of_sure_tricks_cannot_fail_though_it_may_be_overcalled(hand):
    advice = nap.advise(hand, play="greedy", **QUICK)
    bids = advice.options.set_index("call").loc[["3", "4"]]
    assert certain(bids, "makes_") == [True, False] and bids.makes["3"] == 1
    assert certain(bids) == [False, False]
    assert "If it stands, a bid of 3 can't fail." in [*advice.reasons, *advice.details]
    assert advice.best == "3" and certain(advice.tricks) == [True] * 3 + [False] * 3


def test_the_dealer_is_sure_of_the_chips_with_any_hand_of_a_kind():
    options = nap.advise("AH KH QH ? ?", bids="p,p,p", **QUICK).options.set_index("call")
    assert certain(options) == [True] * 4 + [False] * 2 and options.chips["3"] == 9


def test_what_happened_in_every_sampled_deal_is_not_thereby_certain():
    three = nap.odds("AS KS AH AD AC", bid=3, **QUICK | {"deals": 20}).tricks.iloc[3]
    assert three.low < three.at_least == 1


def test_an_overcalled_bid_that_is_still_settled_is_not_sure():
    advice = nap.advise(TOP_THREE, settle="every-bidder", **QUICK)
    assert certain(advice.options.set_index("call").loc[["3"]], "makes_") == [False]
    assert "can't fail" not in str(advice)


def test_a_pass_that_may_be_forced_is_sure_of_nothing_in_defence():
    advice = nap.advise("AH 3S 2S 3D 2C", all_pass="eldest", min_bid=3, lead="AH", **QUICK)
    assert advice.best == "pass" and advice.calls["pass"].sure_tricks == 1
    assert not any(certain(advice.tricks))


def test_the_odds_of_sure_tricks_have_no_margin():
    odds = nap.odds(TOP_THREE, **QUICK)
    assert certain(odds.tricks) == [True] * 4 + [False] * 2
    assert odds.account().blocks()[2].iloc[2].tolist() == ["2", "0.0%", "100.0%"]
    assert odds.reasons[-1] == "With A♥ led, a bid of 3 can't fail." and odds.settling.empty


@pytest.mark.parametrize("how", [{"lead": "3S"}, {"play": "random"}])
def test_top_cards_prove_nothing_unless_they_are_sure_to_be_trumps(how):
    assert certain(nap.odds(TOP_THREE, **how, **QUICK).tricks) == [True] + [False] * 5


def test_each_group_has_its_own_sure_tricks():
    groups = nap.odds(where="trumps>=4", by="top_trumps", play="greedy", **QUICK).groups
    assert certain(groups) == (groups.tricks <= groups.top_trumps).tolist()


def test_misere_with_the_joker_is_never_made():
    odds = nap.odds("JK 2S 3S 3H 3D", joker=True, rules="foster", bid="misere", **QUICK)
    assert "Misère is made 0% of the time." in odds.reasons[-1]


def test_a_danger_is_fatal_only_if_the_trumps_prove_it():
    [proved] = nap.odds("KS QS JS TS 9S", bid=5, **QUICK).details
    assert proved.startswith("When an opponent has A♠")
    assert proved.endswith("Nap is made 0% of the time, and otherwise 100%.")
    likely = nap.odds("AS KS QS JS 2H", bid=5, **QUICK).details[0]
    assert likely.startswith("When an opponent") and "100%" not in likely


def test_a_bid_that_only_the_opponents_style_lets_through_is_not_said_to_be_sure():
    table = {"players": 2, "pack": 24, "play": "greedy", "opponents": "greedy"}
    odds = nap.odds("AS KS AH AD AC", bid=3, lead="AS", exact=True, **table)
    assert odds.reasons[-1] == "With A♠ led, a bid of 3 is made 100% of the time."


def test_a_king_under_the_ace_is_kept_as_the_best_trump_left():
    advice = nap.advise("KD 3D 7C 5H 2S", bids="4,p,p,p", seat=2, played="AD", deals=2000)
    assert advice.reasons[0] == "Play low under A♦, and keep K♦ as the best trump left."


def test_no_deal_contradicts_a_proof():
    dice, pack, proofs = random.Random(1), names(Pack(24, True).cards), 0
    for _ in range(60):
        hand = [*dice.sample(pack, 4), dice.choice(["?", "?", ""])]
        if not hand[-1]:
            hand[-1] = dice.choice([card for card in pack if card not in hand])
        rows = nap.odds(hand, pack=24, joker=True, opponents="random", deals=300).tricks[1:]
        proved = rows[certain(rows)]
        assert (proved.at_least == 1).all(), hand
        proofs += len(proved)
    assert proofs > 20


def test_the_pocket_tables_give_a_sure_bid_its_whole_stake_and_a_lead_that_proves_it():
    with setting_up({}) as setup:
        tables = pocket_of(setup, 1000).tables
    tables = tables._replace(chips=[np.full_like(page, -99) for page in tables.chips])
    for hand, call, chips in [
        ("AS KS QS JS 2H", 4, 12),
        ("KS QS JS TS 9S", 4, 12),
        ("4S 3S 2S AH KH", 2, 6),
    ]:
        cards = parse_hand(hand)
        assert keys_for(np.array([cards]))[0] in tables.keys
        moves = look_up(tables, setup.deal_for(3, cards, (0, 0, 0)))
        shown, lead = moves[call]
        assert shown == chips == max(moves.values())[0]
    assert names(lead) in (["AH"], ["KH"])
