"""Advice for a table's own pack, opponents and score."""

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.kernel.jobs.transcripts import transcribe
from tests.reference import GREEDY, HAND, table_of

KQ7 = "KS QS 7S 5H 3D"


def test_each_seats_call_is_read_by_its_own_bidder():
    def chips(*bidders):
        opponents = [f"{bidder}+greedy" for bidder in bidders]
        advice = nap.advise(KQ7, bids="3,pass", opponents=opponents, play="greedy", deals=4000)
        assert (advice.players, advice.opponents) == (3, ", ".join(opponents))
        return advice.options.chips[0]

    assert chips("sure", "never") == -3  # three sure tricks are made
    assert chips("always-3", "never") > -1  # any hand at all makes it about half of the time


def test_each_defender_plays_its_own_way():
    def makes(*defenders):
        odds = nap.odds(KQ7, opponents=list(defenders), bid=3, deals=100_000, players=3)
        return odds.tricks.at_least[3]

    assert (
        makes("expert", "expert") + 0.01
        < makes("expert", "counter+random")
        < makes("random") - 0.01
    )


def test_a_joker_has_the_odds_that_counting_gives():
    """With A K Q J 10 of trumps, only the joker can take a trick: 5 of the 20 unseen cards."""
    odds = nap.odds("AS KS QS JS TS", players=2, pack=24, joker=True, bid=5)
    assert (odds.exact, odds.tricks.at_least[5]) == (True, pytest.approx(15 / 20))


def test_a_joker_goes_through_advice_the_log_the_review_and_open_cards(tmp_path):
    table = {"players": 3, "pack": 36, "joker": True}
    advice = nap.advise("🃏 AH KH QH JH", deals=500, **table, **GREEDY)
    assert (advice.best, advice.hand[0], advice.lead) == ("5", "JK", "JK:H")
    nap.simulate("counter+greedy", deals=12, log=tmp_path / "log", **table)
    assert '"plays": ["JK:' in (tmp_path / "log").read_text()
    assert nap.review(tmp_path / "log", deals=20, **GREEDY).errors == []
    leads = nap.double_dummy(["joker AS KS 2H 3H", "QS JS AH KH QH"], joker=True).leads
    assert dict(leads.values)["JK:S"] == 3


def scored(hand, score, rounds_left=0, **how):
    advice = nap.advise(hand, score=score, rounds_left=rounds_left, **GREEDY | how)
    return advice, advice.options.set_index("call")


def test_eighteen_behind_in_the_last_round_only_a_made_nap_wins():
    advice, options = scored(HAND, "91,109")
    assert advice.best == "5"
    assert options.wins_match["5"] == pytest.approx(options.makes["5"])
    assert options.wins_match.drop("5").max() == 0
    assert "score changes the advice" in advice.reasons[0]


def test_ahead_it_is_the_safest_call_and_a_tie_shares_the_win():
    advice, options = scored("AS KS QS 9S 2D", [98, 102], bids="1", deals=20_000)
    assert options.chips.idxmax() != advice.best
    assert options.wins_match[advice.best] == 1
    assert scored("AS KS QS JS TS", [90, 110])[1].wins_match["5"] == 0.5


def test_the_chance_of_the_match_is_that_of_playing_matches_out():
    """The dealer of three bids 3, and two rounds follow. The tolerance is four standard errors."""
    others, score, count = ["always-2+greedy", "never+greedy"], [104, 100, 96], 40_000
    _, options = scored("AS KS QS 4H 2D", score, 2, bids="2,p", opponents=others)
    people = [*others, "solved+greedy"]
    finals = np.array(score) + np.tile([-3, -3, 6], (count, 1))  # three sure tricks
    for later in (1, 2):
        seats = transcribe(table_of(people[later:] + people[:later], 3, seed=later), 0, count)
        finals += np.roll(seats.chips, later, axis=1)
    is_top = finals == finals.max(axis=1, keepdims=True)
    assert options.wins_match["3"] == pytest.approx(
        (is_top[:, 2] / is_top.sum(1)).mean(), abs=0.011
    )


def test_a_card_is_chosen_by_the_score_too():
    position = {"bids": "nap,p", "seat": 2, "played": "KH", "score": "100,100", "rounds_left": 0}
    options = nap.advise("AH 2H 5D 6D 7C", **position, **GREEDY).options.set_index("card")
    assert options.wins_match["AH"] == 1
