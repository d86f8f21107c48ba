import re

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.kernel.jobs.transcripts import transcribe
from tests.reference import table_of

A, B, C = "counter+sense", "counter+greedy", "always-3+greedy"


def test_a_deal_with_all_its_rotations_is_one_sample():
    seatings = [[A if seat == lone else C for seat in range(3)] for lone in range(3)]
    games = [
        transcribe(table_of(seats, 3), 0, 20_000).chips[:, at] for at, seats in enumerate(seatings)
    ]
    samples, pair = (
        np.mean(games, axis=0),
        nap.compare([A, C], players=3, deals=20_000).pairs.iloc[0],
    )
    assert (pair.strategy, pair.field, pair.chips_per_deal) == (A, C, pytest.approx(samples.mean()))
    assert (pair.high - pair.low) / 2 == pytest.approx(1.96 * samples.std() / 20_000**0.5, rel=0.02)


def test_the_ranking_is_by_worst_field_and_the_parts_add_up():
    result = nap.compare([C, A, B], deals=20_000)
    assert result.ranking.strategy.tolist() == [A, B, C]
    assert result.ranking.worst_field[0] == B
    assert result.gaps.real.all()
    parts = result.breakdown.query("bid != 'all'").groupby(["strategy", "field"], sort=False)
    assert parts.chips_per_deal.sum().tolist() == pytest.approx(
        result.pairs.chips_per_deal.tolist()
    )
    assert result.saving > 1


def test_equal_strategies_are_seldom_called_different():
    def noisy(shift):
        return lambda hands, auction: 2 + (np.random.default_rng(shift).random(len(hands)) < 0.5)

    twins = [nap.Strategy(noisy(shift), "greedy") for shift in range(4)]
    wrong = [nap.compare(twins, deals=500, seed=seed).gaps.real.any() for seed in range(30)]
    assert sum(wrong) <= 3
    assert "Too close to call" in str(nap.compare([B, B], deals=1000))


def test_precision_runs_until_every_pair_is_that_sharp_and_little_longer():
    pairs = nap.compare([B, C], precision=0.01).pairs
    assert 0.008 < (pairs.high - pairs.chips_per_deal).max() <= 0.01


def test_a_name_stays_text_everywhere(tmp_path):
    name = "=1+<b>[red]$\\x{$\x1b[2J"
    result = nap.compare({name: A, "other": B}, deals=5000)
    assert result.to_dict()["pairs"][0]["strategy"] == name
    assert result.to_csv().splitlines()[1].startswith("'=1+<b>")
    assert "<b>" not in result._repr_html_()
    assert "\x1b" not in str(result) + result.to_csv()
    result.plot(tmp_path / "names.svg")
    assert "=1+&lt;b&gt;[red]$" in (tmp_path / "names.svg").read_text("utf-8")


def test_a_chart_shows_what_a_bidder_calls():
    calls = nap.chart("counter").calls.set_index(["hand", "seat", "to_beat"])
    assert calls.loc["3 trumps, AK", 2, "2"][["call", "share"]].tolist() == ["3", 1]
    assert calls.loc["3 trumps, AK", 2, "3"].call == "pass"
    assert calls.query("seat == 1").dealt.sum() == pytest.approx(1)


def test_a_chart_is_printed_a_seat_at_a_time(cli):
    whole, one = cli("chart", "counter")[1], cli("chart", "counter", "--seat", 3)[1]
    assert re.findall(r"Seat \d", whole) == [f"Seat {seat}" for seat in (1, 2, 3, 4)]
    assert re.findall(r"Seat \d", one) == ["Seat 3"]
    assert one.startswith("counter opens the bidding in seat 3 with 100% of hands.")
    assert re.search(r"Hand +No bid yet +Over 1 +Over 2 +Over 3 +Over 4", one)
    assert re.search(r"3 trumps, AK +3 +3 +3 +pass +pass", one)
    assert re.search(r"pass \(17%\)", str(nap.chart("random", seat=1)))
    for flags in (["--seat", 5], ["--seat", 3, "--bids", 2], ["--seat", 2, "--full"]):
        code, _, [error] = cli("chart", "counter", *flags)
        assert code == 2 and "seat" in error.lower()


def test_two_strategies_are_drawn_as_bars_and_more_as_a_heat_map():
    names = ["never+greedy", "counter+greedy", "foster+greedy"]
    two, three = (nap.compare(names[:count], deals=2000) for count in (2, 3))
    [axes] = two.plot().axes
    assert not axes.images
    assert [bar.get_width() for bar in axes.patches] == two.ranking.chips_per_deal.tolist()
    assert three.plot().axes[0].images
