import subprocess
import sys
import zlib

import numpy as np
import pytest
from scipy.optimize import linprog

import napoleon_sim as nap
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.deviations import Shortcuts, deviations
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.strategies.bidders import shelf, solved_file
from napoleon_sim.strategies.bidders.solved_file import WHOLE, read_solved, write_solved
from tests.reference import class_of, table_of

SMALL = {"players": 2, "pack": 24, "min_bid": 2}
QUICK = SMALL | {"play": "greedy", "groups": 12, "target": 0.0001}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A small game, solved."""
    out = tmp_path_factory.mktemp("solver") / "small.npz"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_data_path", lambda name: out.parent)
        nap.solve(out, deals="2M", **QUICK)
    return out


def payoffs(groups, rules, deals=1_500_000):
    """Seat 1's chips times their chance, by both seats' groups and calls."""
    size, calls = groups.max() + 1, len(rules.calls)
    matrix = np.zeros((size, calls, size, calls))
    for call in range(1, calls):
        bidder = f"always-{rules.calls[call]}+greedy"
        for seats in ([bidder, "never+greedy"], ["never+greedy", bidder]):
            played = transcribe(table_of(seats, 2, rules, seed=9), 0, deals)
            first, second = (groups[class_of(hands, rules)] for hands in played.hands.T)
            chips = np.bincount(first * size + second, played.chips[:, 0], size**2) / deals
            if seats[0] == bidder:
                matrix[:, call, :, 0] = chips.reshape(size, size)
            else:
                matrix[:, :call, :, call] = chips.reshape(size, 1, size)
    return matrix


def test_a_small_game_has_the_value_that_a_linear_program_gives(small):
    solved = read_solved(small)
    rules, matrix = solved.rules, payoffs(solved.groups, solved.rules)
    size, calls = matrix.shape[:2]
    # Maximise the sum of v[h, c], where v[h, c] is at most what each reply r leaves seat 1.
    cells, limits = size * calls, []
    for call, group in np.ndindex(calls, size):
        for reply in rules.legal_calls([call]):
            row = np.zeros((2, size, calls))
            row[0, :, call], row[1, group, call] = -matrix[:, call, group, reply], 1
            limits.append(row.ravel())
    whole = np.hstack([np.kron(np.eye(size), np.ones(calls)), np.zeros((size, cells))])
    bounds = [(0, 1)] * cells + [(None, None)] * cells
    program = linprog(
        np.repeat([0, -1], cells), limits, np.zeros(len(limits)), whole, np.ones(size), bounds
    )

    opening, replies = solved.shares[0] / WHOLE, solved.shares[1:] / WHOLE
    by_reply = np.einsum("gc,gchr->chr", opening, matrix)
    floor = sum(by_reply[c][:, rules.legal_calls([c])].min(axis=1).sum() for c in range(calls))
    ceiling = np.einsum("chr,gchr->gc", replies, matrix).max(axis=1).sum()
    # What seat 1's strategy guarantees, and what seat 2's concedes, close in on the value.
    assert (floor, ceiling) == pytest.approx((-program.fun, -program.fun), abs=0.004)


@pytest.mark.parametrize("settle", ["declarer", "every-bidder"])
def test_each_call_is_worth_what_playing_it_out_gives(settle):
    rules = load_rules("foster", settle=settle)
    turns = deviations(table_of("counter+expert", 3, rules), 0, 0, 600)
    for seat in range(3):
        for bid in (0, 2, 5):
            seats = ["counter"] * 3
            seats[seat] = f"always-{bid}" if bid else "never"
            chips = transcribe(table_of(seats, 3, rules), 0, 600).chips[:, seat]
            assert (turns.chips[rules.parse_bid(bid) if bid else 0, seat] == chips).all()


def test_shortcuts_change_only_the_calls_that_are_not_close():
    table = table_of("never+greedy", 3)
    calls, keys = len(table.rules.calls), classes_of(table.rules.pack).of_key
    is_close = (np.arange(calls) != 1)[:, None]
    shortcuts = Shortcuts(np.zeros_like(keys), is_close, np.full((calls, 1), 64))
    exact, quick = deviations(table, 0, 0, 20_000), deviations(table, 0, 0, 20_000, shortcuts)
    assert np.array_equal(exact.chips[2:], quick.chips[2:])
    made = [(own.chips[1] > 0).mean() for own in (exact, quick)]
    assert made[0] > 1 / 2 and made[1] == pytest.approx(1 / 4, abs=0.01)


@pytest.mark.slow
def test_exploit_finds_what_is_known_to_be_there():
    result = nap.exploit("counter+greedy", deals="1M")
    assert result.low > 0.32
    assert result.exploitability == pytest.approx(result.seats.gain.mean())


def test_a_solved_file_is_a_bidder_and_only_a_sound_one_for_expert_is_kept(
    small, tmp_path, own_shelf
):
    assert nap.compare([f"{small}+greedy", "chances+greedy"], **SMALL).pairs.low[0] > 0
    nap.solve(tmp_path / "rough", groups=1, deals=10, **SMALL)
    assert (
        nap.solve(tmp_path / "for other play", deals="300k", **QUICK | {"groups": 60}).high
        < shelf.ROUGH
    )
    assert shelf.find_solved(load_rules(pack=24, min_bid=2), 2) is None
    nap.solve(tmp_path / "sound", deals="300k", groups=60, **SMALL)
    assert nap.chart(tmp_path / "sound", **SMALL).calls.equals(nap.chart("solved", **SMALL).calls)


def test_a_solve_ends_at_the_first_check_that_meets_its_target(tmp_path):
    highs = nap.solve(
        tmp_path / "solved", **QUICK | {"target": 0.05, "groups": 60}
    ).convergence.high
    assert highs.iloc[-1] <= 0.05 < highs[:-1].min()


@pytest.mark.slow
def test_first_use_solves_any_rules_once_and_the_same_after_ctrl_c_or_damage(own_shelf):
    def press(label, done, total):
        if done > 5_000:
            raise KeyboardInterrupt

    def first_use(**how):
        told = []
        chart = nap.chart("solved", progress=lambda *step: told.append(step), **SMALL | how).calls
        return chart, [done for _, done, _ in told if done]

    with pytest.raises(KeyboardInterrupt):
        nap.chart("solved", progress=press, **SMALL)
    resumed, steps = first_use()
    [kept] = own_shelf.glob("solved/*")
    assert steps and first_use()[1] == []
    assert nap.exploit("solved", deals=300_000, seed=3, **SMALL).high < 0.025
    kept.write_bytes(kept.read_bytes()[:99])
    assert first_use(seed=5, threads=1)[0].equals(resumed)


@pytest.mark.slow
def test_two_processes_may_start_the_same_solve_and_each_tells_a_pipe_how_it_goes(own_shelf):
    flags = ["--players", "2", "--pack", "24", "--min-bid", "3", "--format", "csv"]
    command, pipe = [sys.executable, "-m", "napoleon_sim", "chart", *flags], subprocess.PIPE
    runs = [subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) for _ in range(2)]
    (one, told), (other, _) = (run.communicate() for run in runs)
    assert ([run.returncode for run in runs], one) == ([0, 0], other)
    assert "Solving these rules for 2 players" in told


def test_an_interrupted_solve_resumes_to_the_same_answer(tmp_path):
    def press(label, done, total):
        if label == "Solving" and done > 40_000:
            raise KeyboardInterrupt

    whole, resumed, played = tmp_path / "whole", tmp_path / "resumed", []
    nap.solve(whole, deals=100_000, **QUICK)
    with pytest.raises(nap.Interrupted):
        nap.solve(resumed, deals=100_000, progress=press, **QUICK)
    with pytest.warns(UserWarning, match="is an unfinished solve"):
        assert nap.simulate(f"{resumed}+greedy", deals=10, **SMALL).deals == 10
    with pytest.raises(nap.NapError, match="unfinished solve with other seed"):
        nap.solve(resumed, seed=2, **QUICK)
    nap.solve(resumed, deals=100_000, progress=lambda *step: played.append(step), **QUICK)
    assert played[0][0] == "Solving" and played[0][1] >= 10_000  # from the last checkpoint
    assert (read_solved(whole).shares == read_solved(resumed).shares).all()


def test_a_solved_file_that_does_not_fit_is_refused_with_the_reason(small, tmp_path):
    solved, path = read_solved(small), tmp_path / "other.npz"

    def refusal(**changes):
        with pytest.raises(nap.NapError) as error:
            nap.chart(path, **SMALL | changes)
        return str(error.value)

    write_solved(path, solved)
    assert "for 2 players, not 3" in refusal(players=3)
    assert "rules, which differ" in refusal(settle="every-bidder")
    write_solved(path, solved._replace(header=solved.header | {"version": 99}))
    assert "newer version" in refusal()
    write_solved(path, solved._replace(shares=solved.shares[:, :, ::-1]))
    assert "damaged" in refusal()
    path.write_bytes(small.read_bytes()[:-200])
    assert "cut short" in refusal()


@pytest.mark.parametrize("settle", ["declarer", "every-bidder"])
@pytest.mark.parametrize("players", range(2, 8))
def test_a_solution_is_shipped_that_mixes_and_beats_the_best_heuristic(players, settle):
    solved = read_solved(shelf.find_solved(load_rules(settle=settle), players))
    assert solved.header["command"] == "python -m analyses.solve_shipped"
    assert ((solved.shares > 0) & (solved.shares < WHOLE)).any()
    deals = 900_000 // players**2  # the edge is smaller at a smaller table
    pairs = nap.compare(["solved", "chances"], players=players, settle=settle, deals=deals).pairs
    assert pairs.low[0] > 0 > pairs.high[1]


def test_the_shipped_solutions_are_small():
    assert sum(path.stat().st_size for path in solved_file.SHIPPED.iterdir()) < 5_000_000


def test_the_orders_that_a_solved_file_relies_on_never_change():
    packs = (classes_of(load_rules(pack=pack).pack).hands for pack in (24, 28, 32, 52))
    assert [zlib.crc32(hands.astype("<i8").tobytes()) for hands in packs] == [
        3810966023,
        861132834,
        1004228495,
        3879075423,
    ]
    assert list(auction_tree(load_rules(min_bid=4), 3).nodes) == [
        (), (0,), (1,), (2,), (0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0)
    ]  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize(("players", "deals", "most"), [(2, 800_000, 0.008), (4, 400_000, 0.012)])
def test_little_can_be_won_from_a_shipped_solution_on_deals_that_it_never_saw(players, deals, most):
    assert nap.exploit("solved", players=players, deals=deals, seed=7).high < most
