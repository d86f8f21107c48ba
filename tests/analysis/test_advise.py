import numpy as np
import pytest

import napoleon_sim as nap
from tests.reference import GREEDY, HAND, figures

KQ7 = "KS QS 7S 5H 3D"


def chips(advice):
    return dict(advice.options[["call", "chips"]].values)


@pytest.mark.parametrize(
    ("bids", "expected"),
    [
        ("", {"pass": -0.90, "2": 2.22, "3": 2.05}),
        ("2,pass,pass", {"3": 2.53}),
        ("1,2,p", {"3": 3.88}),
    ],
)
def test_known_values(bids, expected):
    found = chips(nap.advise(KQ7, bids=bids, deals="1M", **GREEDY))
    assert {call: found[call] for call in expected} == pytest.approx(expected, abs=0.03)


def test_it_values_every_legal_call_and_explains_the_best():
    advice = nap.advise(HAND, bids=[2, "pass"], **GREEDY)
    assert (advice.seat, advice.best, advice.lead, advice.close) == (3, "3", "AS", False)
    assert advice.options.call.tolist() == ["pass", "3", "4", "5"]
    assert advice.options.lead.notna().tolist() == [False, True, True, True]
    needs = "If it stands, a bid of 3 is made 85% of the time, and needs 46% to match a pass."
    assert needs in advice.details
    assert "A♠ and K♠ are equal leads." in advice.details
    assert advice.styles.opponents.tolist() == ["cautious", "bold"]


def test_contenders_are_known_to_the_precision_and_the_beaten_get_few_deals():
    options = nap.advise(KQ7, precision=0.03, **GREEDY).options.set_index("call")
    assert ((options.high - options.low)[["2", "3"]] <= 0.06).all()
    assert options.deals["5"] * 20 < options.deals["3"]


def test_deals_means_exactly_that_many_and_a_near_tie_is_called_close():
    advice = nap.advise(KQ7, deals=777, **GREEDY)
    assert set(advice.options.deals) == {advice.deals} == {777}
    rough = nap.advise(KQ7, deals=40, **GREEDY)
    assert rough.close
    assert any(line.startswith("It is close") for line in rough.reasons)


def test_it_names_the_call_that_changes_against_other_opponents():
    advice = nap.advise(KQ7, **GREEDY)
    assert (advice.best, advice.styles.best[1]) == ("2", "3")
    is_said = "Against bold opponents, a bid of 3 gains" in " ".join(
        advice.reasons + advice.details
    )
    assert is_said == (advice.styles.gain[1] >= 0.5)


def test_the_answer_ignores_the_order_of_cards_the_names_of_suits_and_earlier_answers():
    first = nap.advise(KQ7, bids="1", **GREEDY)
    nap.advise(HAND, players=3, rules="foster", deals=100, **GREEDY)
    second = nap.advise("3S 5D 7C QC KC", bids="1", **GREEDY)
    assert (first.lead, second.lead, chips(first)) == ("KS", "KC", chips(second))
    assert figures(first) == figures(nap.advise(KQ7, bids="1", **GREEDY))


@pytest.mark.parametrize(("opponents", "bids"), [("counter", ""), ("random", ""), ("solved", "2")])
def test_exact_and_sampled_values_agree(opponents, bids):
    how = {"players": 2, "bids": bids, "opponents": f"{opponents}+greedy", "play": "greedy"}
    exact, sampled = (
        nap.advise(KQ7, lead="KS", **how),
        nap.advise(KQ7, lead="KS", deals="1M", **how),
    )
    assert (exact.exact, sampled.exact) == (True, False)
    assert chips(sampled) == pytest.approx(chips(exact), abs=0.02)


def test_intervals_cover_the_exact_value_19_times_in_20():
    """With early stopping and the choice of lead. The tolerance is three standard errors."""
    hand, how = "QS 9S QH TH JD", {"players": 2, "pack": 24, **GREEDY}
    exact, covered = chips(nap.advise(hand, **how)), []
    for seed in range(120):
        options = nap.advise(hand, precision=0.05, seed=seed, threads=1, **how).options
        covered += [row.low <= exact[row.call] <= row.high for row in options[:4].itertuples()]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize(
    ("hand", "bids", "opponents", "note"),
    [
        (
            HAND,
            "pass",
            "counter",
            "Seat 1's pass is read as any hand with which it would call no more than 1",
        ),
        (HAND, "4", "never", "the bidder chances would open 4"),
        ("AS AH AD AC KS", "1", "sure", None),
        ("AS KS AH KH AD", "nap", "sure", "fits only 1 hand"),
        ("AS AH AD AC KS", "nap", "sure", "next to no deal"),
        (HAND, "1,2,3,4,5", "counter", None),
    ],
)
def test_any_legal_auction_is_answered_and_odd_ones_are_noted(hand, bids, opponents, note):
    players = 6 if "," in bids else 4
    advice = nap.advise(
        hand, players=players, bids=bids, opponents=f"{opponents}+greedy", play="greedy"
    )
    assert advice.deals >= 4096
    assert note in " ".join(advice.notes) if note else not advice.notes


@pytest.mark.parametrize("bids", ["pass", "1"])
def test_a_timid_call_is_not_taken_for_the_very_worst_of_hands(bids):
    advice = nap.advise("QS JH 8H 7C 3C", players=2, bids=bids, deals=4000)
    assert advice.options.makes.iloc[-1] < 0.5
    assert "hardly ever" in advice.notes[0]


def test_hands_may_be_a_list():
    result = nap.advise(hands=[HAND, "AS"], deals=100, **GREEDY)
    assert (len(result.hands), len(result.errors)) == (1, 1)


def test_a_dealer_who_must_play_gets_the_same_for_a_pass_as_for_one():
    advice = nap.advise(
        "KS 7H 5D 4C 2C", bids="p,p", players=3, all_pass="dealer", deals=2000, **GREEDY
    )
    assert chips(advice)["pass"] == chips(advice)["1"]
    assert advice.lead


def test_a_defender_is_told_to_take_the_trick_that_sinks_nap():
    advice = nap.advise("AH 2H 5D 6D 7C", bids="nap,p,p", seat=3, played="KH 3H")
    assert (advice.best, advice.options.chips[0]) == ("AH", 5)
    assert (advice.options.low[0], advice.options.high[0]) == (5, 5)


@pytest.mark.parametrize(
    ("played", "cause"),
    [
        ("3S 4S 4H", "Trick 1: 4H is a revoke"),
        ("AS", "Trick 1: AS is out of turn"),
        ("3S 3S", "Trick 1: 3S has already been played"),
        ("3S 4C AS KS 5S 6S", "Trick 2: 6S shows a revoke"),
        ("3S", "it is seat 2's turn"),
    ],
)
def test_a_bad_card_is_named_with_its_trick(played, cause):
    with pytest.raises(nap.NapError, match=cause):
        nap.advise(HAND, bids="2,p,p", seat=3, played=played, **GREEDY)


@pytest.mark.parametrize(
    ("text", "bad_row"),
    [
        (f"{HAND}\n\nAS AS\n{KQ7}\n", 3),
        (f"Friday\nName;Hand\nx;{HAND}\ny;AKs\nz;{KQ7}\n", 4),
        ("hand,card 1,card 2,card 3,card 4,card 5\n1,AS,KS,9S,4H,2D\n2,AS\n3,KS,QS,7S,5H,3D", 3),
        ("hand\nAS,KS,9S,4H,2D\nnone\nKS,QS,7S,5H,3D", 3),
    ],
)
def test_each_hand_of_a_file_is_answered_as_it_would_be_alone(tmp_path, text, bad_row):
    (tmp_path / "hands.csv").write_text(text, encoding="utf-8-sig")
    result = nap.advise(hands=tmp_path / "hands.csv", deals=3000, **GREEDY)
    alone = [nap.advise(hand, deals=3000, **GREEDY) for hand in (HAND, KQ7)]
    assert result.hands.chips.tolist() == [advice.options.chips.max() for advice in alone]
    assert len(result.errors) == 1
    assert f"row {bad_row}:" in result.errors[0]
