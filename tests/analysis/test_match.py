import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.kernel.jobs.transcripts import transcribe
from tests.reference import table_of

ENTRANTS = ["counter+sense", "always-3+greedy", "sure+random"]


def test_a_match_is_its_deals_with_the_deal_passing_left():
    rounds, matches, stake = 4, 1000, 6
    rotations = [table_of(ENTRANTS[shift:] + ENTRANTS[:shift], 3) for shift in range(3)]
    by_seat = [transcribe(table, 0, rounds * matches).chips for table in rotations]
    course = np.zeros((matches, rounds, 3))
    for match, round_ in np.ndindex(matches, rounds):
        shift = (match + round_) % 3
        course[match, round_] = np.roll(by_seat[shift][match * rounds + round_], shift)
    course = stake + course.cumsum(axis=1)
    is_top = course[:, -1] == course[:, -1].max(axis=1, keepdims=True)

    result = nap.match(ENTRANTS, rounds=rounds, matches=matches, chips=stake)
    entrants = result.entrants
    assert entrants.chips.tolist() == pytest.approx(course[:, -1].mean(axis=0))
    assert entrants.wins.tolist() == pytest.approx((is_top / is_top.sum(1, keepdims=True)).mean(0))
    assert entrants.goes_broke.tolist() == pytest.approx((course <= 0).any(axis=1).mean(axis=0))
    assert entrants["median"].tolist() == pytest.approx(np.median(course[:, -1], axis=0), abs=1)
    assert result.deals == rounds * matches


@pytest.mark.parametrize("rounds", [1, 7])
def test_identical_entrants_win_equally_often(rounds):
    wins = nap.match("counter+greedy", rounds=rounds, matches=200_000).entrants.wins
    assert wins.tolist() == pytest.approx([0.25] * 4, abs=0.004)  # four standard errors


def test_skill_shows_after_the_rounds_that_it_says():
    pair = ["counter+greedy", "sure+greedy"]
    needed = nap.match(pair, rounds=10, matches=50_000).skill.rounds[0]
    assert nap.match(pair, rounds=needed, matches=20_000).entrants.wins.max() == pytest.approx(
        0.95, abs=0.02
    )


def test_a_few_matches_have_the_margin_that_their_spread_implies():
    row = nap.match(ENTRANTS, rounds=30, matches=100).entrants.iloc[0]
    assert row.chips_high - row.chips == pytest.approx(
        1.96 * (row.p95 - row.p5) / 3.29 / 10, rel=0.3
    )


def test_entrants_are_told_apart_by_what_they_are_and_not_by_their_names():
    pair = [(lambda hands, auction: 1, "greedy"), (lambda hands, auction: 5, "greedy")]
    result = nap.match(pair, matches=200)
    assert result.skill.iloc[0, :2].tolist() == ["<lambda>+greedy", "<lambda>+greedy (2)"]
    assert "all luck" in str(nap.match({"a": "counter+greedy", "b": "counter+greedy"}, matches=9))
