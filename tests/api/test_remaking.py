"""A saved result holds all that is needed to make it again."""

import csv
import io
import json
from functools import partial
from importlib import metadata

import pytest

import napoleon_sim as nap
from napoleon_sim.io.rule_file import BUILT_IN, load_rules
from tests.reference import GREEDY, figures

CLUB = """
base = "pub"
draw = 1
min_bid = 3
joker = true
dealer_sits_out = 4
ladder = [2, 3, "misere", 4, "garnet", "nap"]
[contracts]
garnet = { tricks = 5, draw = 2, win = 7, final = true }
nap = { draw = 0, lead = "lowest" }
[pool]
ante = 2
"""
HAND = "AS KS 9S TH QD"
FEW = {"deals": 300}
QUESTIONS = {
    "simulate": partial(nap.simulate, "counter+greedy", **FEW),
    "compare": partial(nap.compare, ["counter+greedy", "random+greedy"], **FEW),
    "match": partial(nap.match, "counter+greedy", rounds=3, **FEW),
    "odds": partial(nap.odds, HAND, bid=3, **GREEDY, **FEW),
    "advise": partial(nap.advise, HAND, **GREEDY, **FEW),
    "chart": partial(nap.chart, "counter"),
    "double-dummy": partial(nap.double_dummy, [HAND, "QS JH 9H TC AC"]),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_result_is_made_again_once_its_rule_file_is_gone(question, tmp_path):
    ask, file = QUESTIONS[question], tmp_path / "club.toml"
    file.write_text(CLUB)
    first = ask(rules=file, settle="every-bidder", seed=None)
    saved = json.loads(first.to_json())
    file.unlink()
    again = ask(rules=saved["rule_file"], players=saved["players"], seed=saved.get("seed"))
    assert figures(again) == figures(first)
    assert saved["version"] == metadata.version("napoleon-sim")
    row = next(csv.DictReader(io.StringIO(first.to_csv())))
    assert (row["version"], json.loads(row["rule_file"])) == (saved["version"], saved["rule_file"])


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("flags", [{}, {"min_bid": 4, "pack": 32}])
def test_a_rule_file_gives_back_the_very_rules(name, flags):
    result = QUESTIONS["double-dummy"](rules=name, **flags)
    assert load_rules(json.loads(result.to_json())["rule_file"]) == load_rules(name, **flags)


def test_rules_that_were_compared_are_each_kept():
    first = nap.compare_rules(vary={"settle": ["declarer", "every-bidder"]}, players=2, **FEW)
    again = nap.compare_rules(rules=json.loads(first.to_json())["rule_file"], players=2, **FEW)
    assert figures(again) == figures(first)
