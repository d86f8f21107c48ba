"""The plain game with a draw, a peep, a forced lead and a dealer who sits out."""

import pytest

from napoleon_sim import NapError
from napoleon_sim.io.notation import parse_cards, parse_deal
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.rules.cards import union
from napoleon_sim.rules.contracts import PASS, PEEP
from napoleon_sim.rules.deal import UNSEEN, Deal, Phase

HANDS = parse_deal("AS KS QS JS 2H / 3H 4H 5C 6C 7D")
SPARE = parse_cards("TS 9D 8D 2C 3C")


def cards(text):
    return union(parse_cards(text))


def played_out(deal):
    while not deal.is_over:
        deal.apply(max(deal.legal))
    return deal


def test_the_declarer_takes_the_widow_and_discards_unseen():
    deal = Deal(load_rules({"draw": 1}), HANDS, stock=SPARE).after(5, PASS)
    assert (deal.phase, deal.to_move, len(deal.legal)) == (Phase.DISCARDING, 0, 6)
    deal.apply(cards("2H"))
    assert (deal.phase, deal.hand) == (Phase.PLAYING, cards("AS KS QS JS TS"))
    seen = deal.seen_by(1)
    assert (seen.discards, seen.widow) == (UNSEEN, UNSEEN)
    assert played_out(deal).chips == [10, -10]


def test_only_a_bid_with_a_draw_of_its_own_draws():
    deal = Deal(load_rules({"contracts": {"nap": {"draw": 1}}}), HANDS, stock=SPARE)
    assert [deal.after(bid, PASS).phase for bid in (4, 5)] == [Phase.PLAYING, Phase.DISCARDING]


def test_a_peep_is_paid_for_once_and_shows_the_widow_to_that_seat_alone():
    deal = Deal(load_rules({"draw": 1, "peep": 2}), HANDS, stock=SPARE).after(PEEP)
    assert deal.to_move == 0 and PEEP not in deal.legal
    assert [deal.seen_by(seat).widow for seat in (0, 1)] == [SPARE[0], UNSEEN]
    assert played_out(deal.after(4, PASS, cards("2H"))).chips == [4 - 2, -4]


def test_sir_garnet_ends_the_auction_and_keeps_five_of_ten():
    rules = load_rules("sir-garnet")
    deal = Deal(rules, HANDS, stock=SPARE).after(rules.calls.index("garnet"))
    assert deal.legal == [PASS]
    deal.apply(PASS)
    assert len(deal.legal) == 252
    assert played_out(deal.after(cards("2H 9D 8D 2C 3C"))).chips == [10, -10]


def test_a_low_lead_is_the_lowest_card_of_any_suit():
    deal = Deal(load_rules({"contracts": {"nap": {"lead": "lowest"}}}), HANDS, [5, PASS])
    assert union(deal.legal) == cards("JS 2H")


def test_a_dealer_who_sits_out_pays_as_a_defender():
    deal = Deal(load_rules({"dealer_sits_out": 3}), HANDS, [4, PASS], players=3)
    assert played_out(deal).chips == [8, -4, -4]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"peep": 1}, "draw"),
        ({"draw": 6}, "draw can't be"),
        ({"dealer_sits_out": 2}, "dealer_sits_out can't be"),
        ({"ladder": [3, "garnet"]}, "give its tricks"),
        ({"contracts": {"garnet": {"tricks": 5}}}, "isn't on the ladder"),
        ({"contracts": {"nap": {"tricks": 4}}}, "is a bid for 5 tricks"),
        ({"contracts": {"4": {"only_over": "nap"}}}, "no nap before it"),
        ({"contracts": {"4": {"final": True}, "nap": {"only_over": 4}}}, "could never be bid"),
    ],
)
def test_rules_that_contradict_themselves_are_refused_with_the_cause(keys, cause):
    with pytest.raises(NapError, match=cause):
        load_rules(keys)


def test_rules_that_cannot_be_dealt_are_refused_with_the_count():
    with pytest.raises(NapError, match="4 players need 25 cards, with 5 to draw"):
        load_rules("sir-garnet", pack=24).check_players(4)
