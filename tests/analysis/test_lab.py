"""Leaks, sweeps and the deals themselves."""

import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

import napoleon_sim as nap
from napoleon_sim.analysis.chart import hand_kinds
from napoleon_sim.analysis.compare import compare_entrants
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.api.options import setting_up
from napoleon_sim.strategies import as_strategies
from napoleon_sim.strategies.bidders.solved_file import SHIPPED, WHOLE, read_solved, write_solved
from tests.reference import STANDARD


def planted(tmp_path, is_leaky):
    """Two-player `solved`, but in first seat it bids 1 with three trumps to the ace and king."""
    solved, (kinds, described) = read_solved(SHIPPED / "declarer-2.npz"), hand_kinds(STANDARD.pack)
    is_hit = (described.hand == "3 trumps, AK").to_numpy()[kinds]
    shares = np.concatenate([solved.shares] * 2, axis=1)
    count = solved.shares.shape[1]
    if is_leaky:
        shares[0, count:] = np.eye(6, dtype=np.uint8)[1] * WHOLE
    groups = (solved.groups + count * is_hit).astype(np.uint16)
    path = tmp_path / f"{is_leaky}.npz"
    write_solved(path, solved._replace(groups=groups, shares=shares[:, : groups.max() + 1]))
    return path


@pytest.mark.slow
def test_a_planted_leak_comes_first_and_mending_it_wins_its_cost(tmp_path):
    leaky, mended = planted(tmp_path, True), planted(tmp_path, False)
    found = nap.exploit(leaky, players=2, deals=600_000, out=tmp_path / "counter")
    leak = found.leaks.iloc[0]
    assert (leak.hand, leak.seat, leak.to_beat, leak.call) == ("3 trumps, AK", 1, "pass", "1")
    assert {"AS", "KS"} <= set(leak.example)
    trial = nap.compare([mended, tmp_path / "counter"], field=leaky, players=2, deals="1M", seed=3)
    stated = found.leaks.query("hand == @leak.hand and seat == 1").cost.sum()
    assert trial.pairs.chips_per_deal[0] == pytest.approx(stated, rel=0.15)
    assert trial.pairs.chips_per_deal[1] == pytest.approx(found.exploitability, abs=0.006)
    gains = trial.by_hand[: len(trial.by_hand) // 2].set_index("hand").chips_per_deal
    assert gains["3 trumps, AK"] == pytest.approx(trial.pairs.chips_per_deal[0])
    assert trial.by_seat.chips_per_deal[:2].tolist() == pytest.approx([gains.sum(), 0])


def test_one_field_gives_the_same_pairs_as_the_full_square():
    rivals, how = ["counter+greedy", "sure+greedy"], {"deals": 3000}
    square = nap.compare([*rivals, "never+greedy"], **how).pairs.query("field == 'never+greedy'")
    alone = nap.compare(rivals, field="never+greedy", **how)
    assert alone.pairs.equals(square.reset_index(drop=True))
    assert "against a field of never+greedy" in str(
        nap.compare(rivals[:1], field="never+greedy", **how)
    )


@pytest.mark.parametrize(("rival", "deals"), [("foster+greedy", 200), ("counter+sense", 1000)])
def test_a_comparisons_intervals_cover_the_truth_19_times_in_20(rival, deals):
    """From 93% to 97%, which is two standard errors either way."""
    with setting_up({"threads": 1}) as setup:
        *lone, field = entrants_for(setup, as_strategies([rival, "counter+greedy"]))
        truth = compare_entrants(setup, lone, 2_000_000, field=field).pairs.chips_per_deal[0]
        rows = pd.concat(
            compare_entrants(replace(setup, seed=seed), lone, deals, field=field).pairs
            for seed in range(2, 502)
        )
    assert 0.93 <= ((rows.low <= truth) & (truth <= rows.high)).mean() <= 0.97


def by_points(hands, auction, extra=0, most=5):
    return ((hands.strength + extra) // 10).clip(0, most)


def test_a_sweep_is_a_comparison_at_each_point_and_scores_its_winner_afresh(tmp_path):
    how = {"field": "counter+greedy", "deals": 5000}
    swept = nap.sweep(by_points, {"extra": [-20, -3, 9], "most": "4,5"}, play="greedy", **how)
    assert (len(swept.points), swept.best["extra"]) == (6, -3)
    same = nap.compare([(partial(by_points, **swept.best), "greedy")], **how).pairs.chips_per_deal[
        0
    ]
    assert swept.points.chips_per_deal.max() == same != swept.chips_per_deal
    assert swept.chips_per_deal == pytest.approx(same, abs=0.1)
    swept.plot(tmp_path / "sweep.png")


@pytest.mark.parametrize(
    ("param", "cause"),
    [
        ("extr=1", "doesn't fit"),
        ("extra", "needs values"),
        ({"extra": range(10**9)}, "limit of 1,000"),
    ],
)
def test_a_bad_grid_is_refused(param, cause):
    with pytest.raises(nap.NapError, match=cause):
        nap.sweep(by_points, param)


def test_the_deals_are_those_that_simulate_plays(tmp_path):
    how = {"players": 3, "deals": 400, "seed": 5, "joker": True}
    frame = nap.deals("counter+greedy", **how)
    nap.simulate("counter+greedy", log=tmp_path / "log", **how)
    logged = pd.read_json(tmp_path / "log", lines=True, dtype=False).explode(
        ["hands", "calls", "tricks", "chips"]
    )
    assert frame.hand.tolist() == logged.hands.map(" ".join).tolist()
    assert (
        frame[["deal", "call", "tricks", "chips"]].values.tolist()
        == logged[["deal", "calls", "tricks", "chips"]].values.tolist()
    )
    assert frame.groupby("deal").declarer.sum().max() == 1
    assert (frame.aces == frame.hand.str.count("A")).all()
    assert frame.plays.tolist() == logged.plays.map(" ".join).tolist()
    assert (frame.lead == frame.plays.str.partition(" ")[0]).all()
    assert (frame.trump_suit == frame.lead.str[-1]).all()
    assert frame.lead.str.startswith("JK:").any()


def test_a_deal_without_trumps_or_without_play_has_empty_text():
    rules = {"ladder": [3, "misere"], "contracts": {"misere": {"trumps": False}}}
    frame = nap.deals("random+greedy", rules=rules, players=2, deals=200)
    deals = frame.groupby("deal").agg({"call": "max", "trump_suit": "first", "lead": "first"})
    assert set(deals.call) == {"pass", "3", "misere"}
    assert ((deals.trump_suit == "") == (deals.call != "3")).all()
    assert ((deals.lead == "") == (deals.call == "pass")).all()
    about = {"rules": frame.attrs["rule_file"], "players": frame.attrs["players"]}
    assert nap.deals("random+greedy", deals=200, **about).equals(frame)


@pytest.mark.parametrize(
    ("rules", "players"), [("standard", 3), ("peep", 3), ("baxter-wray", 6), ("unshuffled", 3)]
)
def test_the_deals_of_one_hand(rules, players):
    hand, how = "AS KS 9S 4H 2D", {"rules": rules, "players": players}
    seats = ["never+greedy", "always-3+greedy", *["never+greedy"] * (players - 2)]
    frame = nap.deals(seats, hand=hand, seat=2, deals=4000, **how)
    own = frame[frame.seat == 2]
    assert set(own.hand) == {hand} and frame.hand.nunique() > 5000
    assert (frame.groupby("deal").plays.first().str.split().map(set).map(len) % 5 == 0).all()
    if rules != "unshuffled":  # whose model follows the table's bidders
        odds = nap.odds(hand, bid=3, bids=["pass"], opponents="never+greedy", play="greedy", **how)
        made = odds.tricks.at_least[3]
        assert (own.tricks >= 3).mean() == pytest.approx(made, abs=0.03)  # four standard errors


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"hand": "AS KS"}, "five cards"),
        ({"hand": "AS KS 9S 4H 2D", "pack": 24}, "isn't in a 24-card pack"),
        ({"hand": "AS KS 9S 4H 2D", "seat": 5}, "from 1 to 4"),
        ({"seat": 2}, "give the hand too"),
    ],
)
def test_a_hand_that_cannot_be_dealt_is_refused(given, cause):
    with pytest.raises(nap.NapError, match=cause):
        nap.deals("counter+greedy", **given)


def test_a_full_chart_has_every_class_and_a_frame_is_a_chart():
    calls = nap.chart("solved", full=True, bids="2").calls
    assert (calls.hand.nunique(), set(calls.seat), set(calls.to_beat)) == (134_459, {2}, {"2"})
    assert (calls.chance * calls.dealt).sum() == pytest.approx(1)
    assert calls.chance.between(0.01, 0.99).any()
    chart = pd.DataFrame({"bid": [3, 2], "Trumps": [3, None]})
    calls = nap.chart(chart, full=True, pack=24).calls
    assert (calls.call == np.where(calls.trumps >= 3, "3", "2")).all()
    assert len(nap.compare([chart, (chart, "greedy")], deals=10).pairs) == 2


def test_the_card_helpers_come_with_the_package():
    script = "import napoleon_sim as nap; print(nap.cards.rank(nap.cards.ACES))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "14\n"
