import json

import numpy as np
import pytest

import napoleon_sim as nap
from analyses import books, sir_garnet, study
from analyses.benchmarks.plain_alpha_beta import plain_lead_values
from analyses.provenance import digest_of_features, digest_of_play
from analyses.solve_shipped import is_for_todays_expert
from analyses.solver_checks import plant_flaw, plant_peeping
from analyses.solver_digest import digests_of_solver
from napoleon_sim.kernel.jobs.double_dummy import lead_values
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.strategies.bidders.solved_file import SHIPPED, read_solved
from napoleon_sim.strategies.players.expert import WEIGHTS_FILE
from napoleon_sim.strategies.players.expert.discards import WORTHS_FILE
from tests.reference import table_of

RESOLVE = "Run python -m analyses.solve_shipped"


def test_the_books_claims_have_their_known_values():
    assert [books.ace_is_out(players) for players in (4, 3)] == [15 / 47, 10 / 47]
    risks = [1 - books.none_holds_two(held, 4) for held in (2, 3, 4)]
    assert risks == pytest.approx([0.7408, 0.6727, 0.5952], abs=5e-5)
    assert books.none_holds_two(5, 3) == pytest.approx(0.6350, abs=5e-5)
    assert [books.certain_tricks(trumps) for trumps in ("KQJT", "KQJ", "KQ")] == [3, 2, 1]


def test_a_study_counts_turns_by_kind_of_hand_and_bid_to_beat():
    turns = study.turns_of("standard", 3000)
    for _, deal in turns[:200].groupby("deal"):
        before = [deal.call[:seat].max() if seat else "pass" for seat in range(4)]
        assert deal.to_beat.tolist() == [{"pass": "none", "5": "Nap"}.get(c, c) for c in before]
    rows = study.rates_by_kind(turns.assign(planted=turns.top_trumps == 1), "planted")
    assert (rows.rate == rows.hand.str.endswith("to the ace")).all()
    first = turns.query("to_beat == 'none' and trumps == 2 and top_trumps == 0")
    assert rows.iloc[0][["hand", "turns"]].tolist() == ["two trumps without the ace", len(first)]
    said = sir_garnet.often_with(rows, "none")
    assert "two trumps to the ace (100" in said
    assert "without" not in said


@pytest.mark.parametrize(("players", "deals"), [(3, 2000), (4, 200), (5, 8), (6, 1)])
def test_double_dummy_agrees_with_plain_alpha_beta(players, deals):
    dealt = transcribe(table_of("never+greedy", players), 0, deals).hands
    assert np.array_equal(lead_values(dealt, True, False), plain_lead_values(dealt))


@pytest.mark.slow
def test_exploit_notices_a_flaw_planted_in_solved(tmp_path):
    plant_flaw(tmp_path / "flawed.npz", one_group_in=10)  # it costs 0.008 chips a deal
    assert nap.exploit(tmp_path / "flawed.npz", deals=400_000, seed=2).low > 0.002


@pytest.mark.slow
def test_exploit_finds_little_at_a_table_with_a_peep_until_a_leak_is_planted(tmp_path):
    how = {"rules": "floater", "players": 3, "deals": 200_000, "seed": 2}
    sound = nap.exploit("solved", **how)
    plant_peeping(tmp_path / "leaky.npz", "floater", 3)
    assert sound.low < 0.02 < sound.high + 0.02 < nap.exploit(tmp_path / "leaky.npz", **how).low


def test_the_shipped_weights_are_not_stale():
    header = json.loads(np.load(WEIGHTS_FILE)["header"].item())
    assert f"--seed {header['seed']}" in header["command"]
    assert header["digest"] == digest_of_features(), f"Run {header['command']}"


def test_the_shipped_worths_of_discards_are_not_stale():
    about = json.loads(np.load(WORTHS_FILE)["about"].item())
    assert about["play"] == digest_of_play(), f"Run {about['command']}"


def test_the_shipped_solves_are_not_stale():
    headers = [read_solved(path).header for path in SHIPPED.glob("*-?.npz")]
    assert all(map(is_for_todays_expert, SHIPPED.glob("*-?.npz"))), RESOLVE
    assert all("solver" in header for header in headers), RESOLVE
    now, then = digests_of_solver(), [header["solver"] for header in headers]
    if any(each["arithmetic"] != now["arithmetic"] for each in then):
        pytest.skip("This machine rounds otherwise than the one that made the shipped solves")
    assert {each["results"] for each in then} == {now["results"]}, RESOLVE
