"""Advice in play reads every call and every card."""

from contextlib import suppress
from copy import deepcopy

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.io.deal_log import read_log
from napoleon_sim.io.notation import parse_card, parse_cards, parse_hand
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.classes import all_hands
from napoleon_sim.rules.cards import ACES, above, below, best_suit, count, suit_of
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.view import view_of
from tests.reference import HAND, STANDARD, plain_greedy

RULES, MINE = load_rules(pack=24), "AS QS 9S KH TD"
HOW = {"pack": 24, "opponents": "counter+greedy", "play": "greedy"}


def plain_weights(calls, plays):
    """Each hand that seat 2 may hold, replayed in plain Python and weighed as the manual says."""
    mine = parse_hand(MINE)
    for theirs in all_hands(RULES.pack.cards & ~mine).tolist():
        wish = min(5, count(best_suit(theirs)) - 1 + count(theirs & ACES))
        whole, weight = (
            Deal(RULES, [mine, theirs], calls),
            float((wish if wish > calls[0] else 0) == calls[1]),
        )
        with suppress(nap.NapError):
            for card in plays:
                if whole.to_move == 1 and (usual := plain_greedy(view_of(whole))) != card:
                    gone = whole.played & ~whole.table
                    between = suit_of(card) & (
                        above(card) & below(usual) | below(card) & above(usual)
                    )
                    is_touching = not between & ~theirs & ~gone
                    weight *= (
                        0.004 if suit_of(card) != suit_of(usual) else 0.25 if is_touching else 0.02
                    )
                whole.apply(card)
            if weight:
                yield whole, weight


@pytest.mark.parametrize(
    ("calls", "played"), [([3, 0], "AS TC"), ([1, 3], "KC"), ([3, 0], "QS KS JH KH")]
)
def test_values_and_holdings_are_those_of_a_plain_count(calls, played):
    advice = nap.advise(MINE, bids=calls, seat=1, played=played, **HOW)
    games, weights = zip(*plain_weights(calls, parse_cards(played)), strict=True)
    assert advice.exact
    for row in advice.holdings.itertuples():
        held = [bool(whole.hands[1] & parse_card(row.card)) for whole in games]
        assert row.chance == pytest.approx(np.average(held, weights=weights), abs=1e-4)
    for card, value in advice.options[["card", "chips"]].values[:1]:
        results = []
        for whole in map(deepcopy, games):
            whole.apply(parse_card(card))
            while not whole.is_over:
                whole.apply(plain_greedy(view_of(whole)))
            results.append(whole.chips[0])
        assert value == pytest.approx(np.average(results, weights=weights), abs=1e-3)


def test_sampling_agrees_with_counting_at_three_players():
    position = {"bids": "3,p,p", "seat": 1, "played": "AS TS JS QS KS 9C AC TC", "pack": 24}
    exact, sampled = (nap.advise(MINE, **position, deals=deals) for deals in (None, 40_000))
    assert (exact.exact, sampled.exact) == (True, False)
    values = [each.options.set_index("card").chips.to_dict() for each in (exact, sampled)]
    assert values[1] == pytest.approx(values[0], abs=0.12)  # four standard errors
    assert sampled.holdings.chance.tolist() == pytest.approx(
        exact.holdings.chance.tolist(), abs=0.025
    )


def test_a_lead_tells_of_the_hand_and_the_cards_that_decide_are_named():
    advice = nap.advise("KH 2H 9C 8D 3D", bids="3,p", seat=2, played="AH 2H 5S")
    chance = advice.holdings.set_index("card").chance
    assert len(chance) == 52 - 5 - 2
    assert chance.sum() == pytest.approx(3)
    declarer = nap.advise("AS KS 4S QH 9D", bids="4,p,p", seat=1, played="AS 3S 2C")
    assert (declarer.holdings.query("seat == 3 and card.str[1] == 'S'").high == 0).all()
    assert declarer.holdings.query("card == '2S' and seat == 2").chance.item() < 0.04  # of 0.09


def test_an_odd_card_is_noted_and_rules_nothing_out():
    advice = nap.advise("KH 2H 9C 8D 3D", bids="nap,p", seat=2, played="3H")
    assert "Seat 1's 3♥ is an odd card" in " ".join(advice.notes)
    assert advice.holdings.set_index("card").chance["AH"] > 0.2  # any one card: 0.09


def test_cards_that_touch_are_one_choice_counting_those_that_are_gone():
    options = nap.advise("KS QS 9S 4H 2D", bids="3,p", seat=1, played="KS 3S").options
    assert options.set_index("card").chips["QS"] != options.set_index("card").chips["9S"]
    advice = nap.advise("AS QS 9H 4H 2D", bids="3,p", seat=1, played="AS KS")
    assert advice.options.touching.sum() == 1
    advice = nap.advise("AS QS TS 4H 2D", bids="3,p", seat=1, played="AS JS")
    chips = advice.options.set_index("card").chips
    assert (len(chips), chips["QS"]) == (4, chips["TS"])
    by_lead = [nap.advise(HAND, lead=lead, deals=999) for lead in ("AS", "KS")]
    assert by_lead[0].options.chips.equals(by_lead[1].options.chips)
    assert by_lead[1].lead == "KS"
    assert nap.advise(HAND, deals=999).leads.set_index("lead").loc[
        "KS", ["cost", "high"]
    ].tolist() == [0, 0]


def test_no_equal_card_is_ever_charged_in_a_review(tmp_path):
    nap.simulate("counter+random", players=2, deals=12, log=tmp_path / "log")
    rows, charged = nap.review(tmp_path / "log", deals=300).decisions.query("trick > 0"), 0
    for (_, own), (_, deal) in zip(
        rows.groupby("deal"), read_log(tmp_path / "log", STANDARD, []), strict=True
    ):
        whole = deal.known
        replay = Deal(STANDARD, whole.hands, whole.calls)
        for row, card in zip(own.itertuples(), whole.plays, strict=True):
            charged += row.cost > 0
            assert row.best == row.chosen or not parse_card(row.best) & replay.equals(card)
            replay.apply(card)
    assert charged > 5


def test_no_note_is_made_of_passes_all_round_or_of_a_hand_that_is_known():
    assert nap.advise(HAND, bids="p,p,p", deals=99).notes == []
    last = nap.advise("2S 3H 4H 5H 6D", bids="1,nap", seat=1, played="7H 3H 8H 4H 9H 5H TH 2S JH")
    assert (last.notes, last.options.low[0]) == ([], last.options.high[0])


def test_a_sure_nap_has_no_margin():
    nap_row = nap.advise("AS KS QS JS TS").options.iloc[-1]
    assert nap_row[["low", "high", "makes_low"]].tolist() == [30, 30, 1]
