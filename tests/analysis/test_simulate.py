import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import napoleon_sim as nap
from tests.reference import chips_of


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.parametrize("players", [2, 4, 6])
def test_the_baseline_agrees_with_the_yardstick(tmp_path, players):
    """Each seat's chips and each contract's counts, to four standard errors of the difference."""
    source, deals = Path(__file__).parents[2] / "analyses/benchmarks/yardstick.c", 4_000_000
    subprocess.run(["cc", "-O2", "-o", tmp_path / "c", source], check=True)
    theirs = json.loads(subprocess.check_output([tmp_path / "c", str(players), str(deals)]))
    ours = nap.simulate("counter+greedy", players=players, deals=deals)
    errors = (ours.seats.high - ours.seats.chips_per_deal) / 1.96 * 2**0.5
    assert (abs(ours.seats.chips_per_deal - theirs["chips_per_deal"]) < 4 * errors).all()
    for key in ("declared", "made"):
        counts = np.array([contract[key] for contract in theirs["contracts"]])
        assert (abs(ours.contracts[key] - counts) <= 4 * (2 * counts) ** 0.5).all()


def test_the_signature_of_the_standard_rules():
    """A speed-up or a new rule must not change the figures that a seed gives."""
    result = nap.simulate("counter+greedy", deals=100_000, seed=1)
    assert result.contracts.made.tolist() == [2040, 28328, 31887, 8147, 598]


@pytest.mark.parametrize("deals", ["1e3", "1_000", "1,000", "1k", "0.001M", 1000.0])
def test_every_spelling_of_a_count(deals):
    assert nap.simulate("counter+greedy", deals=deals).deals == 1000


def test_thrown_in_deals_count_and_are_logged_empty(tmp_path):
    result = nap.simulate("sure+greedy", players=2, deals=500, log=tmp_path / "log")
    deals = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    void = [deal for deal in deals if deal["calls"] == ["pass", "pass"]]
    assert 0 < result.passed_out == len(void) == 500 - result.contracts.declared.sum()
    assert all(
        (deal["plays"], deal["tricks"], deal["chips"]) == ([], [0, 0], [0, 0]) for deal in void
    )
    assert sum(deal["chips"][0] for deal in deals) / 500 == chips_of(result)[0]


def test_each_seat_has_its_own_strategy():
    result = nap.simulate(["never+greedy", "always-2+random", "never+sense"], deals=100)
    declared = result.contracts_by_seat.query("declared > 0")
    assert declared[["seat", "bid", "declared"]].values.tolist() == [[2, "2", 100]]


def test_overcalled_bids_are_counted_when_they_are_settled():
    table = ["always-1+greedy", "always-2+greedy"]
    assert nap.simulate(table, deals=100).overcalled.empty
    result = nap.simulate(table, deals=100, settle="every-bidder")
    assert result.overcalled[["bid", "settled"]].values.tolist() == [["1", 100]]
    expected = result.overcalled.chips[0] - result.contracts.chips[1]
    assert chips_of(result)[0] == pytest.approx(expected)


def test_a_misspelt_option_is_refused():
    with pytest.raises(ValueError, match="did you mean 'players'"):
        nap.simulate(player=3)


def test_the_signature_of_the_default_strategy():
    """It changes only with new weights or a new solve."""
    result = nap.simulate("solved+expert", deals=50_000, seed=1)
    assert result.contracts.made.tolist() == [0, 10284, 22901, 3022, 466]


def test_each_contracts_share_of_the_deals_stands_beside_its_count():
    result = nap.simulate("counter+greedy", deals=20_000)
    rows = result.contracts
    assert rows.share.tolist() == (rows.declared / 20_000).tolist()
    assert ((rows.share_low < rows.share) & (rows.share < rows.share_high)).all()
    assert rows.share.sum() + result.passed_out / 20_000 == pytest.approx(1)
    assert f"{rows.declared[1]:,} {rows.share[1]:.1%} ±" in " ".join(repr(result).split())
