import json

import numpy as np
import pytest

import napoleon_sim as nap
from tests.reference import GREEDY

QUICK = {"opponents": "counter+greedy", "play": "greedy", "deals": 1000}
GOOD = "AS KS 9S 4H 2D / QS JH 8H 7C 3C | 3 pass | AS QS KS 3C 9S 7C 4H 8H JH 2D"
LOGGED = {
    "hands": [["AS", "KS", "9S", "4H", "2D"], ["QS", "JH", "8H", "7C", "3C"]],
    "calls": ["3", "pass"],
    "plays": ["AS", "QS", "KS", "3C", "9S", "7C", "4H", "8H", "JH", "2D"],
    "tricks": [3, 2],
    "chips": [3, -3],
}


def reviewed(tmp_path, text, **options):
    (tmp_path / "deals").write_text(text)
    return nap.review(tmp_path / "deals", **QUICK | options)


def test_a_typed_deal_reads_as_its_log_does(tmp_path):
    typed, logged = (reviewed(tmp_path, text) for text in (f"# Friday\n{GOOD}", json.dumps(LOGGED)))
    assert typed.decisions.equals(logged.decisions)
    assert typed.decisions.chosen.tolist() == LOGGED["calls"] + LOGGED["plays"]


def test_a_blunder_is_graded_and_luck_is_set_apart_from_skill(tmp_path):
    deal = "KS QS JS TS 9S / AS 2S 5D 6D 7D | nap pass | KS 2S / QS AS / 5D 9S / JS 6D / TS 7D"
    lazy = "AS KS QS JS TS / 3S 4H 5H 6H 7H | 1 pass | AS 3S KS 4H QS 5H JS 6H TS 7H"
    result = reviewed(tmp_path, f"{deal}\n{lazy}")
    graded = result.decisions.dropna(subset="grade").set_index(["deal", "seat"])
    assert graded.loc[(2, 1), ["chosen", "best", "grade"]].tolist() == ["1", "5", "blunder"]
    assert (graded.low > 0).all()
    assert result.seats.chips.tolist() == [-4, 4]
    exact = nap.advise("AS KS QS JS TS", players=2, **GREEDY).options.set_index("call").chips
    assert graded.cost[2, 1] == pytest.approx(10 - exact["1"], abs=0.3)  # four standard errors
    assert result.seats.skill[0] < -7 and result.seats.luck[0] > 3


def test_a_verdict_rests_only_on_what_the_seat_knew(tmp_path):
    other = "AS KS 9S 4H 2D / QS JS TS 8S 7S | 3 pass | AS 7S KS 8S 9S TS JS 2D QS 4H"
    first, second = (reviewed(tmp_path, text, seat=1).decisions[:2] for text in (GOOD, other))
    assert first.equals(second)


def test_a_log_carries_its_own_rules(tmp_path):
    log = tmp_path / "log.jsonl"
    nap.simulate("random+greedy", rules="foster", pack=32, players=3, deals=3, log=log)
    result = nap.review(log, **QUICK)
    assert (result.reviewed, result.errors, result.rules) == (3, [], "foster (32 cards)")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (GOOD.replace("AS QS KS 3C", "AS 3C KS QS"), "Trick 1: 3C is a revoke"),
        (GOOD.replace("9S 7C 4H", "AS 7C 4H"), "Trick 3: AS has already been played"),
        (GOOD.replace("QS JH", "AS JH"), "AS is in two hands"),
        (GOOD.replace("3 pass", "3 pass pass"), "2 hands have 3 calls"),
        (json.dumps(LOGGED)[:140], "cut off in trick 3"),
        (json.dumps(LOGGED | {"chips": [9, -9]}), "give chips of [3, -3]"),
        (json.dumps(LOGGED | {"version": 3}), "newer version"),
        (json.dumps(LOGGED | {"rules": "club.toml"}), "Unknown rules"),
        (json.dumps(LOGGED | {"hands": [1, None]}), "Hand 1"),
        ("x" * 70_000, "limit of 64 KB"),
    ],
    ids=range(10),
)
def test_a_bad_line_is_named_and_the_good_deals_are_still_reviewed(tmp_path, line, cause):
    result = reviewed(tmp_path, f"{GOOD}\n\n{line}\n{GOOD}", seat=2)
    [error] = result.errors
    assert "line 3: " in error
    assert cause in error
    assert result.decisions.deal.unique().tolist() == [1, 3]


def test_a_forced_bid_is_reviewed_as_the_pass_that_it_was(tmp_path):
    log = tmp_path / "log.jsonl"
    nap.simulate("never+greedy", all_pass="eldest", players=2, deals=1, log=log)
    assert json.loads(log.read_text())["calls"] == ["1", "pass"]
    result = nap.review(log, **QUICK)
    assert result.decisions.chosen[:2].tolist() == ["pass", "pass"]
    assert "Seat 1's pass is read as" in result.notes[0]


def test_the_margin_of_a_sum_of_costs_holds_when_one_mistake_is_repeated(tmp_path):
    """Were all costed on the same deals, the sum would vary three times as much as it says."""
    rash = "AS KS QS JS TS / ? | 1 pass"
    seats = [reviewed(tmp_path, f"{rash}\n" * 9, seat=1, seed=seed).seats for seed in range(20)]
    spread = np.std([each.skill[0] for each in seats], ddof=1)
    assert spread == pytest.approx((seats[0].high[0] - seats[0].skill[0]) / 1.96, rel=0.5)
