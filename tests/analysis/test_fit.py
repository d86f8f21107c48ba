"""Fitting a bidder to someone's calls."""

from functools import cache

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.analysis import fit, temperament
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.deal_log import read_log
from napoleon_sim.kernel.bidders import CERTAIN, auction_tree
from napoleon_sim.strategies import as_strategies, load_bidder
from napoleon_sim.strategies.bidders.solved_file import read_solved, write_solved
from tests.reference import HAND, STANDARD


@cache
def model_at(players):
    with setting_up({"players": players}) as setup:
        return temperament.model_for(setup, load_bidder("solved", STANDARD, players))


@pytest.fixture(autouse=True)
def models_made_once(monkeypatch):
    monkeypatch.setattr(fit, "model_for", lambda setup, solved: model_at(setup.players))


def surprise(bidder, log):
    """Minus the mean log chance that a bidder gives the dealer's calls, with 3% left for any."""
    bids, nodes = load_bidder(bidder, STANDARD, 2), auction_tree(STANDARD, 2).nodes
    games = [deal.known for _, deal in read_log(log, STANDARD, [])]
    chances = [
        bids.by_hand(nodes[()], np.array(known.hands[:1]))[0, known.calls[0]] for known in games
    ]
    return -np.log(0.97 * np.array(chances) / CERTAIN + 0.005).mean()


@pytest.mark.parametrize(("bidder", "sign"), [("always-5", 1), ("sure", -1), ("counter", -1)])
def test_thirty_deals_show_how_someone_bids_and_predict_their_other_calls(tmp_path, bidder, sign):
    for name, deals in (("seen", 30), ("unseen", 300)):
        nap.simulate([bidder, "solved"], deals=deals, seed=deals, log=tmp_path / name)
    fitted = nap.fit(tmp_path / "seen", seat=1, out=tmp_path / "them")
    boldness = fitted.parameters.iloc[0]
    assert (fitted.calls, np.sign(boldness.low), np.sign(boldness.high)) == (30, sign, sign)
    assert (
        surprise(tmp_path / "them", tmp_path / "unseen")
        < surprise("solved", tmp_path / "unseen") - 0.5
    )
    assert nap.advise(HAND, players=2, opponents=tmp_path / "them", deals=99).best


@pytest.mark.slow
def test_a_fit_recovers_the_parameters_that_made_the_calls_and_finds_solved_neutral(tmp_path):
    def fitted(bidder, deals, out):
        nap.simulate([bidder, "solved", "solved"], deals=deals, log=tmp_path / "log", seed=deals)
        return nap.fit(tmp_path / "log", seat=1, out=tmp_path / out).parameters

    made = fitted("bold", 40, "first")
    found = fitted(tmp_path / "first", 1500, "second")
    assert found.value.tolist() == pytest.approx(made.value.tolist(), abs=0.08)
    assert abs(fitted("solved", 200, "third").value[0]) < 0.1


def test_a_fit_follows_a_name_and_says_when_it_is_not_there(tmp_path):
    log = f"Ann: {HAND} / ? | nap\nBob: ? / ann: {HAND} | 2 nap\nAnn: ? / ? | 1".encode()
    assert nap.fit(log, name="ANN", out=tmp_path / "ann").calls == 2
    with pytest.raises(nap.NapError, match="five cards of 'Bob'"):
        nap.fit(log, name="Bob", out=tmp_path / "bob")


def results_of(bidder, deals):
    """A log of two players in which no hand is seen."""
    rows = nap.deals([bidder, "solved"], deals=deals)
    calls, chips = rows.call.to_numpy().reshape(-1, 2), rows.chips[rows.declarer]
    ends = dict(zip(chips.index // 2, np.where(chips > 0, "made", "down"), strict=True))
    lines = (f"Ann: ? / ? | {' '.join(calls[at])} | {end}" for at, end in ends.items())
    return "\n".join(lines).encode()


@pytest.mark.parametrize(
    ("bidder", "verdicts"),
    [("bold", {"bold"}), ("always-4", {"bold", "erratic"}), ("solved", {None, "alike"})],
)
def test_results_alone_show_an_overbidder_and_leave_a_sound_one_be(tmp_path, bidder, verdicts):
    found = nap.fit(results_of(bidder, 600), name="Ann", out=tmp_path / "ann")
    assert found.verdict in verdicts
    assert found.by_result == found.calls == 600 - sum(map(len, found.left_out.deals))


def test_every_call_that_is_left_out_has_its_reason(tmp_path):
    log = [
        "Ann: ? / ? | 3 | made",
        f"Ann: {HAND} / ? | pass 2",
        "Ann: ? / ? | pass 2 | made",
        "Ann: ? / ? | 2 3 | down",
        "Ann: ? / ? | 3 pass",
        "Bob: ? / ? | 3 | made",
        "? / Ann: ? | 1 pass | made",
    ]
    found = nap.fit("\n".join(log).encode(), name="Ann", out=tmp_path / "ann")
    assert (found.calls, found.by_result) == (2, 1)
    assert dict(found.left_out.values) == {
        "not at the table, or sitting out": [6],
        "a pass with an unseen hand": [3, 7],
        "an overcalled bid with an unseen hand": [4],
        "a bid with neither its hand nor its result": [5],
    }
    assert "Left out, as a pass with an unseen hand: deals 3 and 7." in str(found)


def log_of(tmp_path, bidder, players, deals, seed=1):
    table = [bidder, *["solved"] * (players - 1)]
    nap.simulate(table, deals=deals, seed=seed, log=tmp_path / "log")
    return (tmp_path / "log").read_bytes()


def test_calls_at_tables_of_two_sizes_all_count(tmp_path):
    two, three = (log_of(tmp_path, "bold", players, 25 - players) for players in (2, 3))
    fits = [nap.fit(log, seat=1, out=tmp_path / "out") for log in (two, three, two + three)]
    assert [(own.calls, own.skipped, own.players) for own in fits] == [
        (23, 0, 2),
        (22, 0, 3),
        (45, 0, 2),
    ]
    assert len({own.parameters.value[0] for own in fits}) == 3
    turned = nap.fit(three + two, seat=1, out=tmp_path / "out")
    assert turned.parameters.equals(fits[2].parameters)
    assert str(fits[2]).startswith("Seat 1 bids more boldly than solved.")
    assert "2 or 3 players" in str(fits[2])


def test_a_fit_is_the_same_person_at_a_table_of_another_size(tmp_path):
    out = tmp_path / "ann.npz"
    found = nap.fit(log_of(tmp_path, "cautious", 3, 60), seat=1, out=out).parameters.value
    with setting_up({"players": 2}) as setup:
        ann, solved = entrants_for(setup, as_strategies([f"{out}+greedy", "solved"]))
    assert (ann.name, ann.player.name, solved.name) == (f"{out}+greedy", "greedy", "solved")
    shares = model_at(2).shares(temperament.Temperament(*found, seed=1))
    assert ann.bids.by_group(0)[:, :6] / CERTAIN == pytest.approx(shares[0] / 240, abs=1e-3)
    again = nap.fit(log_of(tmp_path, out, 2, 300), seat=1, out=tmp_path / "again").parameters
    assert again.low[0] < found[0] < again.high[0] < 0
    with pytest.raises(nap.NapError, match="was solved for"):
        nap.simulate(out, players=2, min_bid=2, deals=10)


@pytest.mark.parametrize("person", [[], {"boldness": "x", "erratic": 1, "seed": 1}, {"seed": 1}])
def test_a_fit_whose_person_is_damaged_is_refused(tmp_path, person):
    nap.fit(f"{HAND} / ? | 3".encode(), name="me", out=tmp_path / "me.npz")
    saved = read_solved(tmp_path / "me.npz")
    write_solved(tmp_path / "me.npz", saved._replace(header=saved.header | {"person": person}))
    with pytest.raises(nap.NapError, match="run `nap fit` again"):
        nap.simulate(tmp_path / "me.npz", players=3, deals=10)


def test_too_few_calls_are_said_to_be_in_the_first_line(tmp_path):
    result = nap.fit(f"{HAND} / ? | 3\n? / {HAND} | 2 3".encode(), name="me", out=tmp_path / "me")
    assert (result.verdict, result.more_calls >= 10) == (None, True)
    assert str(result).splitlines()[0] == (
        f"2 calls are too few to tell you from solved: that needs about {result.more_calls} more."
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("boldness", "erratic", "verdict"),
    [(0, 0.15, "alike"), (0.4, 0.15, "bold"), (-0.7, 0.3, "cautious"), (0, 1.5, "erratic")],
)
def test_about_as_many_more_calls_as_it_says_give_a_verdict(boldness, erratic, verdict):
    """Mostly with twice as many, and seldom with a fifth."""
    model, dice = model_at(2), np.random.default_rng(1)
    person = temperament.Temperament(boldness, erratic, seed=1)
    needed, shares = (
        fit._more_calls(fit._LOG_PRIOR, model, person),
        model.turns.ravel().astype(float),
    )

    def verdict_after(calls):
        drawn = dice.choice(len(shares), calls, p=shares / shares.sum())
        turns = model.choices.at(*np.unravel_index(drawn, model.turns.shape))
        chances = turns.chances(boldness, erratic).astype(float)
        made = dice.multinomial(1, chances / chances.sum(axis=1, keepdims=True))
        return fit._verdict(fit._LOG_PRIOR + fit._log_likelihood(turns, made))

    assert [verdict_after(2 * needed) for _ in range(12)].count(verdict) >= 7
    assert [verdict_after(needed // 5) for _ in range(12)].count(None) >= 7
