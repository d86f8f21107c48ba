import pytest

from napoleon_sim import NapError
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.rules.cards import SPADES, name, names
from tests.reference import STANDARD, deal_of

HANDS = "AS KS 9S 4H 2D / QS JH 8H 7C 3C"
PLAYS = "AS QS KS 3C 9S 7C 4H 8H JH 2D"


def test_the_deal_in_the_manual():
    deal = deal_of(HANDS, "3 pass", PLAYS)
    assert (deal.is_over, deal.tricks, deal.chips) == (True, [3, 2], [3, -3])


@pytest.mark.parametrize(
    ("bid", "tricks", "stake"), [(3, 4, 3), (3, 3, 3), (4, 2, -4), (5, 5, 10), (5, 4, -5)]
)
def test_a_bid_wins_or_loses_its_stake_and_overtricks_add_nothing(bid, tricks, stake):
    assert STANDARD.payoff(bid, tricks) == stake


def test_the_first_card_names_trumps():
    assert deal_of(HANDS, "3 pass", "9S").trumps == SPADES


def test_a_player_must_follow_suit_if_it_can():
    assert names(deal_of(HANDS, "3 pass", "4H").playable) == ["JH", "8H"]
    assert len(names(deal_of(HANDS, "3 pass", "2D").playable)) == 5


def test_a_trump_beats_the_suit_led_and_its_player_leads():
    deal = deal_of(HANDS, "3 pass", "9S QS 7C KS")
    assert (deal.tricks, deal.to_move) == ([1, 1], 0)


def test_a_discard_never_wins():
    assert deal_of(HANDS, "3 pass", "2D JH").tricks == [1, 0]


def test_the_highest_bidder_leads():
    assert deal_of(HANDS, "1 2").to_move == 1


def test_a_deal_that_all_pass_is_thrown_in():
    deal = deal_of(HANDS, "pass pass")
    assert (deal.is_over, deal.chips) == (True, [0, 0])


def test_an_overcalled_bid_is_settled_only_when_every_bidder_is():
    plays = "JH 4H 8H 2D QS KS AS 3C 9S 7C"
    assert deal_of(HANDS, "1 2", plays).chips == [-2, 2]
    assert deal_of(HANDS, "1 2", plays, load_rules(settle="every-bidder")).chips == [-1, 1]


@pytest.mark.parametrize(
    ("plays", "cause"),
    [
        ("AS 3C", "Trick 1: 3C is a revoke"),
        ("AS QS JH", "Trick 2: JH is out of turn"),
        ("AS QS AS", "Trick 2: AS has already been played"),
        (PLAYS + " 5D", "after the deal is over"),
    ],
)
def test_an_illegal_card_is_named_with_its_trick(plays, cause):
    with pytest.raises(NapError, match=cause):
        deal_of(HANDS, "3 pass", plays)


WITH_JOKER, JOKER_HANDS = load_rules("foster", joker=True), "JK KS 9S 4H 2D / AS JH 8H 7C 3C"


def test_a_joker_that_opens_names_trumps_and_beats_the_ace():
    deal = deal_of(JOKER_HANDS, "3 pass", "JK:H", WITH_JOKER)
    assert names(deal.playable) == ["JH", "8H"]
    deal = deal_of(JOKER_HANDS, "3 pass", "JK AS", WITH_JOKER)
    assert (name(deal.plays[0]), deal.tricks) == ("JK:S", [1, 0])


def test_the_joker_must_follow_to_trumps():
    assert names(deal_of(JOKER_HANDS, "pass 3", "7C", WITH_JOKER).playable) == ["JK"]


def test_without_trumps_the_joker_is_a_suit_by_itself():
    assert names(deal_of(JOKER_HANDS, "pass misere", "8H", WITH_JOKER).playable) == ["4H"]
    assert deal_of(JOKER_HANDS, "pass misere", "7C JK", WITH_JOKER).tricks == [1, 0]
    assert len(names(deal_of(JOKER_HANDS, "misere pass", "JK", WITH_JOKER).playable)) == 5
