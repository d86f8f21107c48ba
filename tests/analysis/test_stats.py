import numpy as np
import pytest

from napoleon_sim.analysis import stats
from napoleon_sim.present import display


def test_ten_out_of_ten_is_no_certainty():
    assert stats.rate(10, 10) == pytest.approx((1, 0.7225, 1), abs=1e-4)


def test_a_mean_that_never_varied_still_has_an_interval():
    estimate = stats.mean(3000, 9000, 1000, bound=30)
    assert estimate.low < estimate.value == 3 < estimate.high


def test_a_means_interval_covers_the_truth_19_times_in_20():
    samples = np.random.default_rng(1).choice([9, -9], (4000, 3000), p=[0.7, 0.3])
    estimates = [stats.mean(row.sum(), (row**2).sum(), len(row), 30) for row in samples]
    assert np.mean([low <= 3.6 <= high for _, low, high in estimates]) == pytest.approx(
        0.95, abs=0.012
    )


def test_a_chance_is_never_rounded_to_a_certainty():
    assert [display.percent(chance) for chance in (0, 0.001, 0.999, 1)] == [
        "0%",
        "<1%",
        ">99%",
        "100%",
    ]


def test_a_figure_shows_no_more_than_its_interval_supports():
    shown = [
        display.plus_minus(8.414, 8.414 - margin, 8.414 + margin) for margin in (0, 0.03, 0.2, 2)
    ]
    assert shown == ["+8.41", "+8.41 ±0.03", "+8.4 ±0.2", "+8 ±2"]
    assert display.percent(display.hedged(*stats.rate(0, 500))) == "<1%"
