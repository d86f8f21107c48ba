"""The reasons of particular hands, against counting and against what a card player would say."""

import json
import re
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
from napoleon_sim.present.reasons import gap_sentence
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
    assert odds.reasons[0].startswith("K♥ Q♥ J♥ 10♥ 9♥ ")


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
    assert advice.lead == "2C" and advice.reasons[0].endswith("lead 2♣, and keep K♣ back.")
    assert advice.idea and any(line.startswith("Leading K♣ costs") for line in advice.details)


def test_a_rate_says_which_deals_it_counts_and_one_of_almost_none_is_left_out():
    advice = nap.advise("QS JH 8H 7C 3C", players=2)
    options = advice.options.set_index("call")
    assert any(line.startswith("If it stands, a bid of") for line in advice.details)
    assert options.wins_auction["1"] < 0.01 and np.isnan(options.makes["1"])


def test_a_bid_that_is_a_pass_in_all_but_name_is_not_advised_on_noise():
    advice = nap.advise("TS 7H 5D 4C 2C")
    assert (advice.best, advice.options.chips.idxmax()) == ("pass", 1)
    assert "It is close: a bid of 1 does about as well." in advice.reasons + advice.details
    assert advice.reasons[1] == "The hand lacks top trumps and a side ace."


def test_a_misere_fails_when_everyone_can_duck():
    danger = nap.odds("7S 5H 4D 3C 2C", bid="misere", rules="foster").dangers.iloc[0]
    assert (danger.fact, danger.cards) == ("every opponent can play under 7♠", ["7S"])


def test_a_discard_is_explained_by_the_guard_that_it_keeps_and_holdings_mark_its_cards():
    advice = nap.advise("AH KD 7D 2C 9C", bids="nap,p,p,p", seat=2, played="AS", why="AH")
    assert (advice.best != "AH", advice.idea) == (True, "keep a winner")
    assert advice.reasons[:2] == [
        "Keep A♥, the best heart left, for a later trick.",
        "It matters most when the declarer has K♥.",
    ]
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
    picker, every = Picker(facts, Lies(hands, None, None)), np.ones(2048, bool)
    can_ruff = ((hands[1:] & SPADES >> 1 == 0) & (hands[1:] & SPADES != 0)).any(axis=0)
    dice = np.random.default_rng(1)
    found = picker.most_telling(can_ruff & (dice.random(2048) < 0.5), every, 0.03)
    assert fact_in_words(found) == "an opponent can ruff hearts"
    assert not any(picker.most_telling(dice.random(2048) < 0.3, every, 0) for _ in range(20))


def call(bid, chips, makes):
    chips, stands, makes = map(Estimate.exact, (chips, 1, makes))
    stakes = (bid.win, bid.lose) if bid else ()
    return CallFigures(bid.name if bid else "pass", bid, chips, stands, makes, False, *stakes)


def test_a_call_is_given_only_a_cause_that_is_true():
    misere, three, one = Contract("misere", 0, 3, 3), Contract("3", 3, 3, 3), Contract("1", 1, 1, 1)
    assert call_gap(call(misere, 1.8, 0.8), call(three, 0.6, 0.6), 2).cause is Cause.MADE_LESS
    assert call_gap(call(None, 1, np.nan), call(one, 0.62, 0.81), 2).cause is Cause.FAILS
    costly = Contract("misere", 0, 3, 6)
    gap = call_gap(call(three, 0, 0.5), call(costly, -1.5, 0.5), 2)
    assert gap_sentence(gap) == (
        "Misère loses 6 chips to each opponent if it fails, where a bid of 3 loses 3."
    )


@pytest.mark.parametrize("deals", [1, 40])
def test_too_few_deals_give_no_reason_that_they_cannot_bear(deals):
    for answer in (nap.odds(HAND, bid=3, deals=deals), nap.advise(HAND, deals=deals)):
        assert answer.dangers.empty and json.loads(answer.to_json()) and str(answer)


def test_a_case_of_the_main_danger_is_not_another_danger():
    facts = nap.odds("AS KS QS 9S 4H", bid="nap").dangers.fact
    assert sum("heart" in fact for fact in facts) == 1


def test_a_joker_that_is_led_names_its_suit_in_words():
    advice = nap.advise("JK AD KD 7C 2S", joker=True, lead="JK:D", **GREEDY, deals=500)
    assert str(advice).splitlines()[0].endswith("lead the joker, naming diamonds.")


def test_every_discard_that_does_about_as_well_is_named():
    advice = nap.advise("AH KD 7D 2C 9C", bids="nap,p,p,p", seat=2, played="AS")
    options = advice.options.query("not touching and cost_high < 0.05")
    assert len(options) > 1
    [close] = (line for line in advice.reasons + advice.details if line.startswith("It is close"))
    assert all(pretty(card) in close for card in options.card)


ROUGH = {"deals": 4000, "threads": 1}


def test_four_top_trumps_are_argued_against_nap():
    assert (reasons := nap.advise("AS KS QS JS 2H", **ROUGH).reasons)[1].startswith("Nap is made")
    assert reasons[::2] == [
        "A♠ K♠ Q♠ J♠ are four sure tricks: draw trumps from the top.",
        "The main danger to Nap is that an opponent keeps a heart to the last trick.",
    ]


def test_a_pass_says_what_the_hand_lacks():
    advice = nap.advise("AS KS QS 3H 3D", bids="3", why=4, **ROUGH)
    assert (advice.best, advice.idea) == ("pass", None)
    assert advice.reasons[0].startswith("A♠ K♠ Q♠ are three sure tricks, but neither 3♥ nor 3♦")


def test_of_equal_cards_the_lower_never_seems_the_better():
    winners = nap.odds("QH JH 7S 4D 2C", bid=2, **ROUGH).winners.set_index("card").chance
    assert winners["QH"] > winners["JH"]


def test_a_bid_with_a_draw_cites_no_card_that_will_be_thrown():
    advice = nap.advise("AS KS QS 3H 2D", rules={"draw": 2}, **GREEDY, **ROUGH)
    assert "A♠ K♠ Q♠" in advice.reasons[0]
    assert not re.search("3♥|2♦", " ".join(advice.reasons + advice.details))


@pytest.mark.parametrize(
    ("asked", "idea", "opening"),
    [
        ({"why": "9S"}, "draw trumps", "Draw trumps with A♠, to set up 9♠."),
        ({"why": "2"}, "draw trumps", "A bid of 2 is safer, but is overcalled"),
        (
            {"why": "9S", "bids": "3,p,p,p", "seat": 1, "played": "AS 3S 4C 7S"},
            "draw trumps",
            "Draw trumps with K♠, to set up 9♠.",
        ),
    ],
)
def test_why_explains_any_choice_first(asked, idea, opening):
    advice = nap.advise(HAND, **asked, **ROUGH)
    assert advice.idea == idea and advice.reasons[0].startswith(opening)


@pytest.mark.parametrize(
    "asked",
    [{"why": "QD"}, {"why": "?"}, {"why": "2", "bids": "3"}, {"why": "9S", "lead": "AS"}]
    + [{"why": why, "bids": "3,p,p,p", "seat": 1, "played": "AS 3S 4C 7S"} for why in ("AS", 3)],
)
def test_why_refuses_what_is_no_choice(asked):
    with pytest.raises(nap.NapError):
        nap.advise(HAND, **asked, **ROUGH)


@pytest.mark.parametrize("command", [nap.advise, nap.odds])
def test_the_details_are_printed_only_when_asked_for(command):
    plain, full = (command(HAND, details=details, **ROUGH) for details in (False, True))
    assert plain.to_dict()["details"] == full.details
    assert full.details[0] in str(full) and full.details[0] not in str(plain)


def test_an_opening_lead_is_advised_with_the_joker_and_no_clubs():
    advice = nap.advise(
        "JK AS KS 9H 8H",
        joker=True,
        bids="3,p,p,p",
        seat=1,
        played="",
        **ROUGH,
        opponents="counter",
    )
    assert advice.best in ("JK:S", "AS", "KS")
