"""Any Python function is a player, and one position can be made by hand."""

import json
import os
import subprocess
import sys
import threading
import time
import traceback
from functools import partial

import numba
import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.cards import either, highest, lowest, names, parse_hand
from napoleon_sim.errors import NapWarning
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.view import view_of
from napoleon_sim.strategies import load_player
from tests.reference import HAND, table_of

pytestmark = pytest.mark.filterwarnings("ignore:Player .* runs as plain Python")

FIRST_PLAYER = """\
from napoleon_sim.cards import names, parse_hand

class Card:
    def __init__(self, text):
        self.text, self.order = text, ("23456789TJQKA".index(text[0]), "CDHS".index(text[1]))

def cards(mask):
    return sorted(map(Card, names(mask)), key=lambda card: card.order)

def mine(view):
    legal, winners = cards(view.legal), cards(view.legal & view.beating)
    if view.plays == ():
        print("opening with", legal[-1].text)
    return parse_hand((legal[-1] if view.turn == 0 else (winners or legal)[0]).text)
"""


def twin(view):
    if view.turn == 0:
        return highest(view.legal)
    return lowest(either(view.legal & view.beating, view.legal))


def uncompiled(choose):
    """The same player, as something that numba won't try."""
    return partial(choose)


@pytest.fixture
def first(tmp_path):
    (tmp_path / "first.py").write_text(FIRST_PLAYER)
    return f"{tmp_path / 'first.py'}:mine"


def figures_of(result):
    text = json.dumps({key: own for key, own in result.to_dict().items() if key != "seconds"})
    return json.loads(text.replace("Python", "twin"))


def test_a_first_player_runs_with_one_line_of_warning_and_its_prints_leave_json_valid(cli, first):
    asked = ("simulate", *[f"counter+{first}"] * 3, "--deals", 200)
    code, out, said = cli(*asked, "--format", "json")
    assert code == 0
    assert "plain Python, which is slow" in said[0]
    assert "it prints (" in said[0] and "first.py, line 13)" in said[0]
    result, compiled = json.loads(out), nap.simulate(("counter", twin), deals=200, players=3)
    assert [seat["chips_per_deal"] for seat in result["seats"]] == [*compiled.seats.chips_per_deal]
    assert len(said[1:]) == 200 - result["passed_out"]
    assert all(line.startswith("opening with") for line in said[1:])
    assert cli(*asked)[1].count("opening with") == len(said[1:])


@pytest.mark.parametrize(
    "ask",
    [
        lambda own: nap.compare([own, "counter+greedy"], deals=150, joker=True, pack=28),
        lambda own: nap.match([own, "counter+greedy"], rounds=4, matches=40),
        lambda own: nap.exploit(own, cards=True, deals=400, players=2),
        lambda own: nap.advise(HAND, opponents=own, deals=60, settle="every-bidder"),
        lambda own: nap.odds(
            "AS KS 9S TH JD", opponents=own, bid=3, exact=True, players=2, pack=24
        ),
    ],
    ids=["compare", "match", "exploit", "advise", "exact odds"],
)
def test_it_gives_the_figures_of_its_compiled_twin(ask):
    def in_python(view):
        return {"card": twin(view), "why": None}.get("card")

    plain, compiled = (
        nap.Strategy("counter", in_python, "Python"),
        nap.Strategy("counter", twin, "twin"),
    )
    with pytest.warns(NapWarning, match="plain Python"):
        ours = figures_of(ask(plain))
    theirs = figures_of(ask(compiled))
    assert ours | {"opponents": ""} == theirs | {"opponents": ""}


def test_it_is_shown_just_what_the_plain_game_and_nap_view_show():
    rules, seen = load_rules("foster", pack=28, joker=True, settle="every-bidder"), []

    def watching(view):
        seen.append(view)
        return np.int64(highest(view.legal))

    table = table_of("random+greedy", 3, rules)
    table = table.seating([table.entrants[0]._replace(player=load_player(watching))])
    expected = []
    for hands, calls, plays, *_ in zip(*transcribe(table, 0, 30), strict=True):
        for step in range(12 * calls.any()):
            deal = Deal(rules, hands.tolist(), calls.tolist(), plays[:step].tolist())
            expected.append(view_of(deal))
            played = [names(card)[0] for card in view_of(deal).plays]
            if played[:1] != ["JK"]:  # whose suit would have to be written
                bids, hand = [rules.calls[call] for call in calls], names(deal.hands[deal.to_move])
                assert nap.view(hand, bids=bids, played=played, rules=rules) == view_of(deal)
    assert sorted(view._replace(random=0) for view in seen) == sorted(expected)
    assert {type(entry) for view in seen for entry in view} == {int, bool, tuple}


def by_order(view):
    """Its choice turns on the number of the plays, and on the first and the last of them."""
    if len(view.plays) != view.trick * view.players + view.turn:
        return 0
    is_rising = len(view.plays) > 0 and view.plays[-1] > view.plays[0]
    return highest(view.legal) if is_rising else lowest(view.legal)


def test_a_compiled_player_reads_the_plays_as_one_in_python_does():
    compiled, plain = (
        nap.deals(("counter", own), deals=300) for own in (by_order, uncompiled(by_order))
    )
    assert compiled.equals(plain)
    assert not compiled.equals(nap.deals(("counter", twin), deals=300))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return lowest(view.legl)", r"line 5\) raised AttributeError.*legl"),
        ("return deep(view)", r"line 3\) raised KeyError: 0 at trick 1"),
        ("raise SystemExit(str(view))", r"line 5\) raised SystemExit"),
        ("return names(view.legal)[0]", r"line 4\) returned '\w\w' at trick 1.*view.legal"),
        ("return [*names(view.hand)] and lowest(view.hand)", r"line 4\) returned \w\w at trick"),
        ("return [*names(view.hand)] and view.legal", r"line 4\) returned \w\w \w\w"),
        ("return [*names(view.hand)] and -1", r"returned -1 at"),
        ("return [*names(view.hand)] and 1 << 80", r"returned \d{25} at"),
        ("names(view.hand)", r"line 4\) returned no card"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, body, cause):
    (tmp_path / "mine.py").write_text(
        "from napoleon_sim.cards import lowest, names\n"
        f"def deep(view):\n    return {{}}[view.trick]\ndef play(view):\n    {body}\n"
    )
    with pytest.warns(NapWarning, match="mine.py, line"), pytest.raises(nap.NapError) as error:
        nap.simulate(f"counter+{tmp_path}/mine.py:play", deals=500)
    error.match(r"mine.py, line.*Hands: .*Calls: ")
    error.match(cause)
    assert "\n" not in str(error.value)
    if "raised" in cause:
        assert traceback.extract_tb(error.value.__cause__.__traceback__)[-1].filename.endswith(
            "mine.py"
        )


def test_the_command_shows_a_traceback_of_the_users_own_calls(cli, tmp_path):
    (tmp_path / "tools.py").write_text("def pick(view):\n    return {}[view.trick]\n")
    (tmp_path / "mine.py").write_text(
        "import tools\ndef play(view):\n    return tools.pick(view)\n"
    )
    code, out, said = cli("simulate", f"counter+{tmp_path / 'mine.py'}:play", "--deals", 50)
    assert (code, out) == (2, "")
    assert "tools.py, line 2)" in said[0]
    places = [line.rpartition(os.sep)[2] for line in said if line.startswith("  File")]
    assert places == ['mine.py", line 3, in play', 'tools.py", line 2, in pick']
    assert "mine.py, line 3) raised KeyError" in said[-1]


@pytest.mark.slow
def test_a_breakpoint_stops_in_the_users_file_and_quitting_ends_the_run(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def play(view):\n    breakpoint()\n    return view.legal & -view.legal\n"
    )
    command = ["simulate", f"counter+{tmp_path}/mine.py:play", "--deals", "99", "--threads", "4"]
    done = subprocess.run(
        [sys.executable, "-m", "napoleon_sim", *command],
        input="p view\nc\nq\ny\n" + "p 'too late'\nq\n" * 9,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONBREAKPOINT": ""},
        check=False,
    )
    assert (done.returncode, done.stdout.count("mine.py(")) == (130, 2), done.stderr
    assert "  legal            " in done.stdout
    assert "too late" not in done.stdout


@pytest.mark.slow
def test_the_default_deals_shrink_to_suit_its_speed(monkeypatch):
    clock, step = [0.0], [1e-6]

    def timed(view):
        clock[0] += step[0]
        return lowest(view.legal)

    monkeypatch.setattr("napoleon_sim.kernel.pace.perf_counter", lambda: clock[0])
    own = ("counter", uncompiled(timed))
    assert nap.simulate(own, players=2).deals == 20_000
    step[0] = 2e-3
    assert nap.simulate(own, players=2).deals == 200
    assert nap.simulate(own, players=2, deals=300).deals == 300
    assert nap.compare([own, "counter+greedy"]).deals == 40
    assert nap.match([own, "counter+greedy"]).deals == 600
    assert len(nap.deals(own, players=2)) == 2 * 20
    assert nap.exploit(own, cards=True).deals < 100
    assert nap.odds(HAND, play=own[1], opponents="greedy", players=2).deals == 40
    assert nap.advise(HAND, opponents=own).deals < 40
    assert nap.sweep(lambda hands, auction, bid: bid, {"bid": [2]}, field=own).deals == 20


def test_it_shows_progress_and_is_asked_no_more_after_ctrl_c():
    asked, told = [], []

    def slow(view):
        asked.append(time.sleep(1e-4))
        return lowest(view.legal)

    def interrupt(label, done, total):
        told.append(done)
        if len(told) == 5:
            raise KeyboardInterrupt

    with pytest.raises(nap.Interrupted) as stopped:
        nap.simulate(("counter", slow), deals="1M", threads=2, progress=interrupt)
    by_then = len(asked)
    time.sleep(0.3)
    assert len(asked) <= by_then + 1
    assert (stopped.value.result.partial, stopped.value.result.deals) == (True, told[-1])


@pytest.mark.slow
def test_it_runs_on_a_cluster_and_its_faults_come_back(first, tmp_path):
    (tmp_path / "bad.py").write_text(
        "class Bot:\n  def __call__(self, view):\n    1 / 0\nbot = Bot()"
    )
    lock, how = threading.Lock(), {"host": "127.0.0.1", "dashboard_address": None}
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(n_workers=1, threads_per_worker=2, **how)
    with cluster, distributed.Client(cluster) as client:
        remote = nap.simulate(f"counter+{first}", deals=300, executor=client)
        with pytest.raises(nap.NapError, match=r"bad.py, line 3\) raised ZeroDivisionError"):
            nap.simulate(f"counter+{tmp_path}/bad.py:bot", deals=300, executor=client)
        with pytest.raises(nap.NapError, match="can't be sent to a worker"):
            nap.simulate(("counter", lambda view: lock and twin(view)), deals=9, executor=client)
    assert figures_of(remote) == figures_of(nap.simulate(f"counter+{first}", deals=300))


def by_dice(view):
    import random

    return parse_hand(random.choice(names(view.legal)))


def by_field(view):
    return parse_hand(names(view.legal)[view.random % 2 - 1])


class Coin:
    def toss(self):
        return np.random.random() < 0.5


def by_method(view):
    return highest(view.legal) if Coin().toss() else lowest(view.legal)


MEMORY = []


def by_memory(view):
    MEMORY.append(view.trick)
    return highest(view.legal) if len(MEMORY) % 2 else lowest(view.legal)


def test_only_one_that_uses_no_chance_and_keeps_no_state_may_be_counted_exactly(first):
    assert all(load_player(own).is_random for own in (by_dice, by_field, by_method, by_memory))
    assert not load_player(first).is_random


def test_a_view_prints_as_cards():
    view = nap.view("QS 3S 8H 7H 2D", bids="3,pass,pass", seat=2, played="AS 3S 4C KS", random=7)
    shown = dict(line.split(maxsplit=1) for line in repr(view).splitlines()[1:])
    assert list(shown) == list(view._fields)
    expected = {
        **{"hand": "QS 8H 7H 2D", "legal": "QS", "table": "KS", "plays": "AS 3S 4C KS"},
        **{"trumps": "spades", "voids": "- / - / spades", "shown": "AS KS / 3S / 4C"},
        **{"tricks": "1 / 0 / 0", "seat": "2", "random": "7"},
    }
    assert {field: shown[field] for field in expected} == expected
    assert view.plays == tuple(map(parse_hand, ["AS", "3S", "4C", "KS"]))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"played": "AS"}, "needs all 4 calls, not 0"),
        ({"bids": "pass pass"}, "thrown in"),
        ({"bids": "3 pass", "seat": 2}, "seat 1's turn"),
        ({"bids": "3 pass", "seat": 3, "played": "KH"}, "1 to 2"),
        ({"bids": "3 pass", "seat": 4}, "speaks after 3 calls"),
        ({"bids": "3 pass", "seat": 1, "played": "QS 2S"}, "doesn't hold it"),
        ({"bids": "3 pass", "random": -1}, "random can't be"),
    ],
)
def test_a_position_that_cannot_be_is_refused(given, cause):
    with pytest.raises(nap.NapError, match=cause):
        nap.view(HAND, **given)


def printing(view):
    print(view, f"{view}")
    return lowest(view.legal)


def test_a_player_that_prints_a_view_runs_in_python_and_shows_its_cards(capsys):
    with pytest.warns(NapWarning, match=r"it prints \(.*test_python_players.py, line \d+\)"):
        nap.simulate(("counter", printing), deals=2)
    printed = capsys.readouterr().out
    assert ("  legal  " in printed, "withheld" in printed) == (True, False)


def handing_over(view):
    with numba.objmode(card="int64"):
        card = lowest(view.legal)
    return card  # noqa: RET504 - numba allows no return inside the block


def test_a_view_that_is_handed_to_python_from_compiled_code_does_not_crash():
    ours, plain = (nap.deals(("counter", own), deals=20) for own in (handing_over, lowest_card))
    assert ours.equals(plain)


def lowest_card(view):
    return lowest(view.legal)


WEIGHTS = np.array([1, 0, 1])


@pytest.mark.filterwarnings("error:Player .* runs as plain Python")
@pytest.mark.parametrize(
    ("player", "error"),
    [
        (lambda view: lowest(view.legal) + 4 // view.trick * 0, "ZeroDivisionError"),
        (lambda view: lowest(view.legal) + (view.my_tricks / view.trick < 0), "ZeroDivisionError"),
        (lambda view: lowest(view.legal) + WEIGHTS[view.trick] * 0, "IndexError"),
    ],
)
def test_what_is_an_error_in_python_is_one_when_compiled(player, error):
    with pytest.raises(nap.NapError, match=f"raised {error}.* at trick"):
        nap.simulate(("counter", player), deals=200)


@pytest.mark.parametrize(
    ("strategy", "cure"),
    [
        ("{}:text", "as a card player does: name a bidder too"),
        ("counter+{}:text", "as a mask, which parse_hand makes from text"),
        ("counter+{}:Bot", r"is a class: name an object of it, as with mine = Bot\(\)"),
    ],
)
def test_a_beginners_slip_is_told_its_cure(tmp_path, strategy, cure):
    (tmp_path / "mine.py").write_text("def text(view):\n    return 'AS'\nclass Bot:\n    pass\n")
    with pytest.raises(nap.NapError, match=cure):
        nap.simulate(strategy.format(tmp_path / "mine.py"), deals=20)


def test_the_warning_names_the_helper_that_does_not_compile_and_not_its_insides():
    with pytest.warns(NapWarning, match=r"players.py, line \d+\): parse_hand doesn't compile"):
        load_player(lambda view: parse_hand("AS"))


def test_a_player_with_a_parameter_is_not_taken_for_a_second_bidder():
    def tuned(view, is_high=False):
        return highest(view.legal) if is_high else lowest(view.legal)

    ours, plain = (nap.deals(("counter", own), deals=50) for own in (tuned, lowest_card))
    assert ours.equals(plain)
