"""The reasons of particular hands, against counting and against what a card player would say."""

import json
from math import comb

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.analysis.reasons.calls import CallFigures, Cause, call_gap
from napoleon_sim.analysis.reasons.facts import Lies, Picker, Who, vocabulary
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.kernel.jobs.sampler import Sampler, one_known
from napoleon_sim.present.facts import fact_in_words, with_suits_renamed
from napoleon_sim.present.reasons import shortcoming
from napoleon_sim.rules.cards import SPADES, pretty
from napoleon_sim.rules.contracts import Contract
from tests.reference import GREEDY, HAND, STANDARD


@pytest.mark.parametrize("players", [2, 4, 6])
def test_king_high_nap_has_one_danger_with_the_chance_that_counting_gives(players):
    odds = nap.odds("KH QH JH TH 9H", bid=5, players=players)
    [danger] = odds.dangers.itertuples()
    assert (danger.cards, danger.makes_if, danger.makes_unless) == (["AH"], 0, 1)
    assert danger.chance == pytest.approx(
        5 * (players - 1) / 47, abs=2 * (danger.high - danger.chance)
    )
    assert "The trumps are sure to take four tricks." in odds.reasons


def test_the_danger_to_ace_king_nine_is_three_trumps_with_a_higher_one():
    def safe(opponents, high, low, others):
        """The chance that none of so many has them, by dealing to one at a time."""
        ways = (
            comb(high, h)
            * comb(low, s)
            * comb(others, 5 - h - s)
            * safe(opponents - 1, high - h, low - s, others - (5 - h - s))
            for h in range(high + 1)
            for s in range(min(low, 5 - h) + 1)
            if not h or h + s < 3
        )
        return sum(ways) / comb(high + low + others, 5) if opponents else 1

    danger = nap.odds(HAND, bid=3).dangers.iloc[0]
    assert danger.fact == "an opponent has three or more trumps including one above 9♠"
    assert danger.chance == pytest.approx(1 - safe(3, 3, 7, 37), abs=0.009)  # 3 standard errors


def test_the_winners_add_up_to_the_tricks_and_the_dangers_to_the_chance_of_making():
    odds = nap.odds("KS QS 7S 5H 3D", bid=3)
    tricks, dangers = odds.tricks, odds.dangers
    assert odds.winners.card.tolist() == odds.hand
    assert odds.winners.chance.sum() == pytest.approx(tricks.tricks @ tricks.exactly, abs=0.03)
    makes = dangers.chance * dangers.makes_if + (1 - dangers.chance) * dangers.makes_unless
    assert makes.tolist() == pytest.approx([tricks.at_least[3]] * len(dangers), abs=0.015)
    assert (dangers.chance * (dangers.makes_unless - dangers.makes_if)).is_monotonic_decreasing


def test_only_a_sure_trick_has_no_margin():
    winners = json.loads(nap.advise(HAND, deals=3000).to_json())["winners"]
    assert [row["card"] for row in winners if row["low"] == row["high"]] == ["AS", "KS"]


def test_a_surprising_lead_is_explained_against_the_obvious_one():
    advice = nap.advise("AS AH AD KC 2C")
    [line] = (line for line in advice.reasons if line.startswith("Leading K♣ costs"))
    assert (advice.lead, "Kept back, K♣ takes a trick" in line) == ("2C", True)
    assert "2♣ gains mostly when" in line


def test_a_rate_says_which_deals_it_counts_and_one_of_almost_none_is_left_out():
    advice = nap.advise("QS JH 8H 7C 3C", players=2)
    options = advice.options.set_index("call")
    assert (
        "wins the auction 19% of the time, and is made in 88% of those deals" in advice.reasons[0]
    )
    assert options.wins_auction["1"] < 0.01 and np.isnan(options.makes["1"])


def test_a_bid_that_is_a_pass_in_all_but_name_is_not_advised_on_noise():
    advice = nap.advise("TS 7H 5D 4C 2C")
    assert (advice.best, advice.options.chips.idxmax()) == ("pass", 1)
    assert advice.reasons[0].endswith("1 does about as well, and is nearly always overcalled.")


def test_a_misere_fails_when_everyone_can_duck():
    danger = nap.odds("7S 5H 4D 3C 2C", bid="misere", rules="foster").dangers.iloc[0]
    assert (danger.fact, danger.cards) == ("every opponent can play under 7♠", ["7S"])


def test_a_discard_is_explained_by_the_guard_that_it_keeps_and_holdings_mark_its_cards():
    advice = nap.advise("AH KD 7D 2C 9C", bids="nap,p,p,p", seat=2, played="AS")
    assert advice.best != "AH"
    assert "Kept back, A♥ takes a trick" in advice.reasons[-1]
    assert "when the declarer has K♥" in advice.reasons[-1]
    assert set(advice.holdings.query("decides").card) == {"KH"}


def test_the_reasons_follow_the_suits_whatever_they_are_called():
    first, second = (
        nap.advise(hand, deals=8000).reasons for hand in ("AS JS 6S 8H 5H", "AC JC 6C 8D 5D")
    )
    renamed = {"S": "C", "H": "D", "D": "H", "C": "S"}
    assert [with_suits_renamed(line, renamed) for line in first] == second != first


def test_a_planted_fact_is_found_and_noise_is_not_explained():
    hand, pack = parse_hand(HAND), STANDARD.pack
    hands = Sampler(pack, one_known(4, 0, hand)).draw(1, 0, 2048)[0]
    facts = vocabulary({Who.OPPONENT: (1, 2, 3)}, pack.cards ^ hand, hand, [SPADES], False)
    picker, every = Picker(facts, Lies(hands, None), may_deny=True), np.ones(2048, bool)
    can_ruff = ((hands[1:] & SPADES >> 1 == 0) & (hands[1:] & SPADES != 0)).any(axis=0)
    dice = np.random.default_rng(1)
    found = picker.most_telling(can_ruff & (dice.random(2048) < 0.5), every, 0.03)
    assert fact_in_words(found) == "an opponent is void in hearts with a trump"
    assert not any(picker.most_telling(dice.random(2048) < 0.3, every, 0) for _ in range(20))


def call(bid, chips, makes):
    chips, stands, makes = map(Estimate.exact, (chips, 1, makes))
    stakes = (bid.win, bid.lose) if bid else ()
    return CallFigures(bid.name if bid else "pass", bid, chips, stands, makes, False, *stakes)


def test_a_call_is_given_only_a_cause_that_is_true():
    misere, three, one = Contract("misere", 0, 3, 3), Contract("3", 3, 3, 3), Contract("1", 1, 1, 1)
    assert call_gap(call(misere, 1.8, 0.8), call(three, 0.6, 0.6), 2).cause is Cause.MADE_LESS
    assert call_gap(call(None, 1, np.nan), call(one, 0.62, 0.81), 2) is None
    costly = Contract("misere", 0, 3, 6)
    gap = call_gap(call(three, 0, 0.5), call(costly, -1.5, 0.5), 2)
    assert (
        shortcoming(gap) == "loses 6 chips to each opponent if it fails, where a bid of 3 loses 3"
    )


@pytest.mark.parametrize("deals", [1, 40])
def test_too_few_deals_give_no_reason_that_they_cannot_bear(deals):
    for answer in (nap.odds(HAND, bid=3, deals=deals), nap.advise(HAND, deals=deals)):
        assert answer.dangers.empty and json.loads(answer.to_json()) and str(answer)


def test_a_case_of_the_main_danger_is_not_another_danger():
    facts = nap.odds("AS KS QS 9S 4H", bid="nap").dangers.fact
    assert sum("hearts above 4♥" in fact for fact in facts) == 1


def test_a_joker_that_is_led_names_its_suit_in_words():
    advice = nap.advise("JK AD KD 7C 2S", joker=True, lead="JK:D", **GREEDY, deals=500)
    assert str(advice).splitlines()[0].endswith("lead the joker, naming diamonds.")


def test_every_discard_that_does_about_as_well_is_named():
    advice = nap.advise("AH KD 7D 2C 9C", bids="nap,p,p,p", seat=2, played="AS")
    options = advice.options.query("not touching and cost_high < 0.05")
    assert len(options) > 1
    assert all(pretty(card) in advice.reasons[0] for card in options.card)
