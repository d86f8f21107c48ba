"""What a solve leaves on disk, and what is trusted of it later."""

import os
import shutil
import time

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.strategies.bidders import shelf
from napoleon_sim.strategies.bidders.solved_file import read_solved, write_solved
from napoleon_sim.strategies.players.expert import EXPERT, with_weights

SMALL = {"players": 2, "pack": 24, "min_bid": 2}
BRIEF = SMALL | {"groups": 60, "target": 0.0001, "deals": 30_000}
KEPT = "A copy is kept"

pytestmark = pytest.mark.usefixtures("rough_solves")


def stopped(out, **how):
    def press(label, done, total):
        if label == "Solving" and done > 10_000:
            raise KeyboardInterrupt

    with pytest.raises(nap.Interrupted) as stop:
        nap.solve(out, progress=press, **BRIEF | how)
    return stop.value.result


def first_step(ask, *arguments, **how):
    """How far a solve had got when it first told its progress, or None if there was none."""
    steps = []
    ask(*arguments, progress=lambda *step: steps.append(step), **how)
    return next((done for label, done, _ in steps if label.startswith("Solving")), None)


def solves_afresh():
    return first_step(nap.chart, "solved", **SMALL) is not None


def test_a_finished_file_is_replaced_only_by_a_finished_one(tmp_path):
    out, beside = tmp_path / "a.npz", tmp_path / "a.unfinished.npz"
    nap.solve(out, **BRIEF)
    finished = out.read_bytes()
    result = stopped(out, seed=2)
    assert (out.read_bytes(), result.out) == (finished, str(beside))
    assert f"Saved as {beside}. It is unfinished" in str(result)
    assert first_step(nap.solve, out, seed=2, **BRIEF) == 10_000
    assert (read_solved(out).header["seed"], beside.exists()) == (2, False)


def test_an_unfinished_solve_at_home_resumes(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    stopped("~/x.npz")
    assert first_step(nap.solve, "~/x.npz", **BRIEF) == 10_000


def test_an_unfinished_solve_says_so_wherever_it_bids(tmp_path, cli):
    out = stopped(tmp_path / "a.npz").out
    flags = ["--players", 2, "--pack", 24, "--min-bid", 2]
    for command in (["chart", out], ["advise", "AS KS 9S TH QD", "--opponents", out, "--deals", 9]):
        code, _, warnings = cli(*command, *flags)
        assert code == 0 and any("is an unfinished solve" in line for line in warnings)


def test_a_solve_resumes_after_its_player_is_tidied_but_not_after_it_is_changed(tmp_path):
    source = "from napoleon_sim.cards import {0}\ndef play(view):\n    return {0}(view.legal)\n"
    bot, out = tmp_path / "bot.py", tmp_path / "a.npz"
    bot.write_text(source.format("lowest"))
    stopped(out, play=f"{bot}:play")
    bot.write_text(source.format("highest"))
    with pytest.raises(nap.NapError, match="has changed since"):
        nap.solve(out, play=f"{bot}:play", **BRIEF)
    bot.write_text("# Tidied.\n" + source.format("lowest"))
    assert first_step(nap.solve, out, play=f"{bot}:play", **BRIEF) == 10_000


def test_a_solve_begun_for_an_earlier_expert_resumes_with_a_warning(tmp_path):
    out = stopped(tmp_path / "a.npz").out
    saved = read_solved(out)
    write_solved(out, saved._replace(header=saved.header | {"fingerprint": "earlier"}))
    with pytest.warns(UserWarning, match="earlier release"):
        assert first_step(nap.solve, out, **BRIEF) == 10_000


def test_a_solve_kept_for_another_expert_is_not_used_and_goes_after_a_month(own_shelf, monkeypatch):
    other = with_weights(np.zeros_like(EXPERT.network.weights))
    with monkeypatch.context() as patch:
        for module in ("analysis.solver.first_use", "strategies.bidders.shelf"):
            patch.setattr(f"napoleon_sim.{module}.EXPERT", other)
        assert solves_afresh()
    [stale] = own_shelf.glob("solved/*")
    assert solves_afresh() and not solves_afresh()
    assert stale.exists()

    (own_shelf / "solved" / "mine.npz").touch()
    before = set(own_shelf.glob("solved/*"))
    for path in before:
        os.utime(path, (0, time.time() - 31 * 24 * 3600))
    nap.chart("solved", **SMALL | {"min_bid": 3})
    assert before - set(own_shelf.glob("solved/*")) == {stale}


def test_only_the_newest_solves_are_kept_past_the_limit(own_shelf, monkeypatch):
    monkeypatch.setattr(shelf, "_MOST_KEPT", 1)
    for min_bid in (3, 2):
        nap.chart("solved", **SMALL | {"min_bid": min_bid})
    assert (len([*own_shelf.glob("solved/*")]), solves_afresh()) == (1, False)


def test_a_counter_bidder_among_the_kept_solves_is_not_taken_for_one(tmp_path):
    place = shelf.place_on_shelf(load_rules(pack=24, min_bid=2), 2)
    place.parent.mkdir(parents=True, exist_ok=True)
    nap.exploit("never", deals=100, out=tmp_path / "counter.npz", **SMALL)
    shutil.copy(tmp_path / "counter.npz", place)
    assert solves_afresh()
    shutil.copy(tmp_path / "counter.npz", place)
    assert KEPT in str(nap.solve(tmp_path / "a.npz", **BRIEF | {"deals": 300_000}))
    assert (read_solved(place).shares == read_solved(tmp_path / "a.npz").shares).all()


def test_no_copy_is_claimed_where_solved_would_not_find_it(tmp_path, own_shelf, monkeypatch):
    monkeypatch.setattr(shelf, "ROUGH", 99)
    assert KEPT not in str(nap.solve(tmp_path / "standard.npz", players=2, deals=10, groups=2))
    assert not own_shelf.exists()
    (tmp_path / "data").write_text("a file, where a folder is needed")
    assert KEPT not in str(nap.solve(tmp_path / "a.npz", **BRIEF))
