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


def test_the_chips_to_bring_are_the_fewest_that_last_nineteen_evenings_in_twenty():
    how = {"rules": "pool", "matches": 4000}
    bring = int(nap.match("counter+greedy", **how).entrants.bring[0])
    fewer, enough = (nap.match("counter+greedy", chips=own, **how) for own in (bring - 1, bring))
    assert enough.entrants.goes_broke[0] <= 0.05 < fewer.entrants.goes_broke[0]
    assert enough.entrants.chips.sum() == pytest.approx(4 * bring)
    assert "or more" in str(nap.match("counter+greedy", matches=20))


def test_a_pool_that_nobody_bids_for_only_grows_and_is_shared():
    rules = {"base": "pool", "all_pass": "double"}
    match = nap.match("never+greedy", rules=rules, rounds=8, matches=400)
    figures = match.pool.set_index("figure").value
    assert figures[["largest", "largest_p95", "left", "times_won"]].tolist() == [12, 12, 12, 0]
    assert (figures.raised_stakes, *match.entrants.chips) == (7 / 8, 100, 100, 100, 100)
    assert match.entrants.bring.tolist() == [4] * 4
    assert "It was never won." in str(match)
    assert nap.match("never+greedy", matches=9).pool.empty
    assert "Nothing was ever paid" in str(nap.match("never+greedy", rules="floater", matches=9))


@pytest.mark.parametrize("matches", [1, 2])
def test_too_few_evenings_give_wide_intervals(matches):
    rules = {"base": "pool", "all_pass": "double", "pack": 24}
    match = nap.match("always-5+greedy", rules=rules, matches=matches)
    assert "or more" in str(match)
    assert not (match.pool.low == match.pool.high).any()
    assert '"bring_high": null' in match.to_json()


def test_the_intervals_of_the_pool_cover_its_figures():
    def figures(**how):
        match = nap.match("counter+greedy", rules="pool", pack=28, **how)
        bring = match.entrants.loc[:0, ["bring", "bring_low", "bring_high"]].to_numpy()
        return np.vstack([match.pool[["value", "low", "high"]].to_numpy(), bring]).T

    truth = figures(matches=200_000)[0]
    runs = [figures(matches=600, seed=seed) for seed in range(2, 42)]
    covers = sum((low <= truth) & (truth <= high) for _, low, high in runs)
    assert covers.min() >= 34  # 38 are expected, and under 34 has a chance of 0.3%


def test_a_pool_gives_the_same_figures_on_any_number_of_threads():
    how = {"rules": {"base": "pool", "shuffle": "after-nap"}, "matches": 3001}
    one, three = (nap.match("counter+greedy", threads=own, **how) for own in (1, 3))
    assert one.pool.equals(three.pool)
    assert one.entrants.equals(three.entrants)


def test_one_chip_each_is_singular():
    found = nap.match(["counter+greedy", "never+greedy"], chips=1, rounds=1, matches=4)
    assert ", 1 chip each." in str(found)
