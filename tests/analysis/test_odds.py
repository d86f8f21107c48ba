import pytest

import napoleon_sim as nap
from tests.reference import HAND

GREEDY = {"play": "greedy", "opponents": "greedy"}
COUNTS = [0, 0, 58631, 860141, 334419, 280748]


@pytest.mark.parametrize("hand", [HAND, "2S 9C 4D KC AC"])
def test_two_players_are_counted_exactly_whatever_the_suits_are_called(hand):
    result = nap.odds(hand, players=2, **GREEDY)
    assert (result.exact, result.deals) == (True, 1_533_939)
    assert (result.tricks.exactly * result.deals).round().tolist() == COUNTS
    assert (result.tricks.low == result.tricks.high).all()


def test_asking_for_deals_samples_and_agrees():
    result = nap.odds(HAND, players=2, deals=400_000, **GREEDY)
    assert (result.exact, result.deals) == (False, 400_000)
    assert result.tricks.exactly.tolist() == pytest.approx(
        [n / sum(COUNTS) for n in COUNTS], abs=0.003
    )
    assert result.tricks.low[2] == 1  # by the ace and the king
    assert result.tricks.low[3] < result.tricks.high[3]


def test_the_lead_names_the_trumps():
    good, bad = (nap.odds(HAND, lead=lead, deals=5000, **GREEDY) for lead in ("AS", "2d"))
    assert (bad.lead, bad.tricks.at_least[3] < good.tricks.at_least[3] - 0.3) == ("2D", True)


def test_a_random_player_is_never_called_exact():
    assert not nap.odds(HAND, players=2, play="greedy", opponents="random").exact
    with pytest.raises(nap.NapError, match="random"):
        nap.odds(HAND, players=2, opponents="random", exact=True)


def test_without_a_bid_each_row_is_the_chance_when_playing_for_that_many():
    hand, how = "AS QS 8S 4S KH", {"deals": 20_000}
    each, for_three, for_five = (nap.odds(hand, bid=bid, **how).tricks for bid in (None, 3, 5))
    assert each.at_least[5] == for_five.at_least[5] > for_three.at_least[5]
    assert each.at_least[3] == for_three.at_least[3]
    assert (each.exactly >= 0).all()


def test_a_row_is_not_flattered_by_the_defence_against_a_higher_bid():
    """Defenders who need only one trick against Nap let this hand take four twice as often."""
    each, for_four, for_five = (nap.odds(HAND, bid=bid, deals=20_000) for bid in (None, 4, 5))
    assert each.tricks.at_least[4] == for_four.tricks.at_least[4] < for_five.tricks.low[4]
