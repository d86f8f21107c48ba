import csv
import io
import json
import os
import subprocess
import sys

import pytest

from tests.reference import HAND

SAMPLED = "deals seed players rules seconds"
GREEDY = ["--opponents", "counter+greedy", "--play", "greedy", "--deals", "500"]
DEAL = "AS KS 9S 4H 2D / QS JH 8H 7C 3C | 3 pass | AS QS KS 3C 9S 7C 4H 8H JH 2D"
# Each command, and the JSON keys that scripts rely on.
COMMANDS = {
    "odds": (
        ["odds", *HAND.split(), "--deals", "500"],
        {"": f"{SAMPLED} exact", "tricks": "tricks exactly at_least low high"},
    ),
    "advise": (
        ["advise", HAND, "--bids", "pass,2", *GREEDY],
        {
            "": f"{SAMPLED} seat best lead exact notes",
            "options": "call chips low high wins_auction makes lead",
        },
    ),
    "in play": (
        ["advise", HAND, "--bids", "2,p,p", "--seat", "2", "--played", "QS", *GREEDY],
        {"": f"{SAMPLED} best", "options": "card chips low high"},
    ),
    "hands": (
        ["advise", "--hands", "hands.txt", *GREEDY],
        {"": SAMPLED, "hands": "hand best lead chips low high"},
    ),
    "simulate": (
        ["simulate", "counter+greedy", "--deals", "50", "--rules", "foster"],
        {
            "": f"{SAMPLED} passed_out",
            "seats": "seat strategy chips_per_deal low high",
            "contracts": "bid declared made rate low high",
        },
    ),
    "compare": (
        ["compare", "counter", "sure", "foster", "--deals", "1"],
        {
            "": SAMPLED,
            "pairs": "strategy field chips_per_deal low high",
            "ranking": "strategy worst_field chips_per_deal low high",
        },
    ),
    "match": (
        ["match", "counter", "sure", "--rounds", "3", "--matches", "2", "--chips", "5"],
        {"": SAMPLED, "entrants": "strategy wins low high chips goes_broke"},
    ),
    "chart": (["chart", "counter"], {"": "players rules", "calls": "hand seat to_beat call"}),
    "double-dummy": (["double-dummy", HAND, "QS JH 8H 7C 3C"], {"leads": "lead tricks"}),
    "review": (
        ["review", "deals.txt", *GREEDY],
        {"": SAMPLED, "decisions": "deal seat chosen best cost low high"},
    ),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hands.txt").write_text(HAND)
    (tmp_path / "club.toml").write_text("pack = 24")
    (tmp_path / "deals.txt").write_text(DEAL)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_in_each_format_and_as_a_picture(cli, tmp_path, command):
    arguments, keys = COMMANDS[command]
    code, out, warnings = cli(*arguments, "--format", "json")
    assert (code, warnings) == (0, [])
    answer = json.loads(out)
    for table, columns in keys.items():
        assert set(columns.split()) <= set(answer[table][0] if table else answer)
    main = next(table for table in keys if table)
    rows = list(csv.DictReader(io.StringIO(cli(*arguments, "--format", "csv")[1])))
    assert len(rows) == len(answer[main])
    assert set(keys[main].split()) <= set(rows[0])
    code, out, _ = cli(*arguments, "--plot", "chart.png")
    assert (code, " rules" in out, "nan" in out.lower().split()) == (0, True, False)
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("command", [["exploit", "counter+greedy"], ["solve", "--out", "s.npz"]])
def test_the_solvers_commands(cli, tmp_path, command):
    small = ["--players", "2", "--pack", "24", "--deals", "4000", "--plot", "chart.svg"]
    answer = json.loads(cli(*command, *small, "--format", "json")[1])
    # No counter-bidder wins the most that there is, and `counter` is far from sound with 24 cards.
    assert (0.3 if "exploit" in command else -0.3) < answer["exploitability"] < 3
    assert 0.005 < answer["high"] - answer["low"] < 0.9
    assert (tmp_path / "chart.svg").exists()


def test_list_has_a_line_for_each(cli):
    lines = {line.split()[0] for line in cli("list")[1].splitlines() if line}
    assert {"counter", "always-5", "greedy", "expert", "solved", "britannica"} <= lines


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["advise", "AS KS 9S 4H"], "five cards, not 4"),
        (["advise"], "Give either a hand"),
        (["advise", HAND, "--players", "8"], "2 to 7 players, not 8"),
        (["advise", HAND, "--bids", "3,2"], "doesn't beat the 3"),
        (["advise", HAND, "--bids", "p,p,p,p"], "leave no seat"),
        (["advise", HAND, "--bids", "misere"], "isn't a bid under 'standard' rules"),
        (["advise", HAND, "--lead", "QH"], "QH isn't in the hand"),
        (["advise", HAND, "--exact"], "needs two players"),
        (["advise", HAND, "--precision", "nan"], "precision can't be"),
        (["advise", HAND, "--pack", "28"], "2D isn't in a 28-card pack"),
        (["advise", HAND, "--play", "gredy"], "did you mean 'greedy'"),
        (["advise", HAND, "--bidz", "2"], "--bidz"),
        (["simulate", "countr"], "did you mean 'counter'"),
        (["simulate", "greedy"], "is a player"),
        (["simulate", "missing.csv"], "Can't read"),
        (["simulate", "--deals", "0"], "deals can't be '0'"),
        (["simulate", "--deals", "-5"], "deals can't be '-5'"),
        (["simulate", "--deals", "1,5"], "whole number"),
        (["simulate", "--deals", "1e99"], "deals can't be"),
        (["simulate", "--seed", "-1"], "seed can't be"),
        (["simulate", "--players", "5", "--pack", "24"], "5 players need 25 cards"),
        (["simulate", "counter", "sure", "--players", "3"], "don't fill 3 seats"),
        (["simulate", "--deals", "1e12", "--plot", "no/chart.png"], "Can't write"),
        (["simulate", "--plot", "chart.doc"], "end it in .png"),
        (["simulate", "--log", "no/log.jsonl"], "Can't write"),
        (["simulate", "--log", "new/"], "it is a folder"),
        (["simulate", "hands.txt+greedy", "--log", "./hands.txt"], "an output and an input"),
        (["simulate", "--log", "x.svg", "--plot", "x.svg"], "an output and another output"),
        (["solve", "--out", "x.svg", "--plot", "x.svg"], "an output and another output"),
        (["solve", "--rules", "club.toml", "--out", "club.toml"], "an output and an input"),
        (["simulate", "--format", "xml"], "xml"),
        (["advise", "JK KS 9S 4H 2D"], "no joker"),
        (["advise", HAND, "--pack", "30"], "pack can't be '30'"),
        (["advise", HAND, "--players", "4", *["--opponents", "bold"] * 2], "2 opponents don't fit"),
        (["odds", HAND, "--players", "2", *["--opponents", "sense"] * 2], "2 opponents don't fit"),
        (["review", "deals.txt", *["--opponents", "bold"] * 2], "name it with --seat"),
        (["advise", HAND, "--score", "1,2", "--rounds-left", "0", "--players", "3"], "3 scores"),
        (["advise", HAND, "--score", "91,109"], "needs --rounds-left"),
        (["advise", HAND, "--score", "a,b", "--rounds-left", "0"], "a score can't be 'a'"),
        (["advise", HAND, "--rounds-left", "0"], "needs the score"),
        (["simulate", "\x1b[2J\nx"], r"\x1b[2J\nx"),
        (["compare", "counter"], "2 to 32 strategies"),
        (["match", "--rounds", "0"], "rounds can't be"),
        (["double-dummy", HAND, HAND], "in two hands"),
        (["review", "hands.txt"], "line 1"),
        (["advize"], "advize"),
    ],
)
def test_bad_input_gets_one_line_and_exit_code_2(cli, arguments, cause):
    code, out, warnings = cli(*arguments)
    assert (code, out, len(warnings)) == (2, "", 1)
    assert cause in warnings[0]


def nap(*arguments, **environment):
    return subprocess.Popen(
        [sys.executable, *arguments],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_help_loads_neither_numba_nor_pandas():
    out, imports = nap("-X", "importtime", "-m", "napoleon_sim", "--help").communicate()
    assert "advise" in out
    assert "click" in imports
    assert not {"numba", "pandas", "numpy"} & set(imports.split())


def test_it_runs_with_no_cache_on_an_ascii_terminal(tmp_path):
    nowhere = str(tmp_path / "hands.txt" / "cache")
    arguments = ["-m", "napoleon_sim", "odds", HAND, "--play", "greedy", "--opponents", "greedy"]
    folders = dict.fromkeys(["XDG_CACHE_HOME", "HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], nowhere)
    process = nap(*arguments, **folders, PYTHONIOENCODING="ascii")
    out, err = process.communicate()
    assert (process.returncode, out.isascii()) == (0, True)
    assert out.startswith("AS KS 9S 4H 2D most often takes 3")
    assert "+/-" in out
    assert err.startswith("Compiling")


def test_ctrl_c_prints_the_figures_so_far():
    script = (
        # A background job starts with the signal ignored.
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from napoleon_sim.runner import Total\n"
        "plus = Total.plus\n"
        "def pressing(*given):\n"
        "    total = plus(*given)\n"
        "    if given[0].deals > 1000: signal.raise_signal(signal.SIGINT)\n"
        "    return total\n"
        "Total.plus = pressing\n"
        "from napoleon_sim.cli import main; main()"
    )
    process = nap("-c", script, "simulate", "counter+greedy", "--deals", "1e12", "--format", "json")
    out, err = process.communicate(timeout=60)
    assert (process.returncode, json.loads(out)["partial"]) == (130, True)
    assert "Traceback" not in err


def test_ctrl_c_before_any_figure_says_so(cli, monkeypatch):
    def pressing(*given):
        raise KeyboardInterrupt

    monkeypatch.setattr("napoleon_sim.runner.Total.plus", pressing)
    code, out, said = cli("simulate", "counter+greedy", "--deals", 100)
    assert (code, out, said[0]) == (130, "", "Stopped before there were any figures to show.")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_nowhere_to_print_gets_one_line():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "napoleon_sim", "list"]
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert "no space left" in ended.stderr
