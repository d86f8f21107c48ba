"""Hints and the coach judge by one aim, and the score overrules chips only when it is worth it."""

import json
import random
import re
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

import napoleon_sim as nap
from napoleon_sim.io.deal_log import read_log
from napoleon_sim.practice.coach import coaching, grade_deal
from napoleon_sim.practice.progress import Totals
from napoleon_sim.practice.store import Store
from napoleon_sim.practice.trainer import Trainer
from napoleon_sim.rules.score import Score
from napoleon_sim.strategies import as_opponents
from napoleon_sim.web.app import create_app
from napoleon_sim.web.menu import Menu
from tests.reference import STANDARD
from tests.web.client import server

WEAK = "4S 7D QC 9C 2C"
HINTED = {
    "hands": ["AS 5S JD 9D 5C", "4S 2D JC 7C 6C", "TS 3S QH 7H TD"],
    "calls": ["3", "4", "pass"],
    "score": [104, 92, 104],
    "rounds_left": 0,
}
"""The last deal of a match, in which the hint for seat 2 was a 4 that seldom makes."""


def follow_hints(client, players):
    """Play a match of two rounds as hinted, and give the coach's decisions."""
    state = client.post("/api/matches", json={"players": players, "rounds": 2}).json()
    address, decisions, lead = f"/api/matches/{state['id']}", [], None
    while state["phase"] != "over":
        if state["phase"] == "settled":
            decisions += client.get(f"{address}/coach").json()["decisions"]
            move = "next"
        elif state["phase"] == "playing" and not any("card" in own for own in state["events"]):
            move = lead
        else:
            hint = client.get(f"{address}/hint").json()
            move, lead = hint["best"], hint.get("lead")
        state = client.post(f"{address}/moves", json={"move": move}).json()
    return decisions + client.get(f"{address}/coach").json()["decisions"]


@pytest.mark.parametrize("players", [2, pytest.param(4, marks=pytest.mark.slow)])
def test_a_followed_hint_is_never_a_mistake(players, tmp_path):
    app = create_app(Menu(STANDARD), Store(tmp_path))
    client = TestClient(app, base_url="http://127.0.0.1")
    decisions = []
    for _ in range(10):  # until the score has overruled the chips
        decisions += follow_hints(client, players)
        if any(each["match_cost"] is not None for each in decisions):
            break
    else:
        pytest.fail("No hint played to the score")
    assert [(each["grade"], each["cost"]) for each in decisions] == [(None, 0)] * len(decisions)
    assert client.get("/api/puzzles").json()["due"] == 0
    last = json.loads(client.get("/api/history").text.splitlines()[-1])
    assert (sum(last["score"]), last["rounds_left"]) == (100 * players, 0)


def graded(tmp_path, calls, score):
    trainer = Trainer(Store(tmp_path), lambda names: as_opponents(None), lambda *_: None)
    [(_, deal)] = read_log(f"{WEAK} / ? | {calls}".encode(), STANDARD, [])
    with trainer.advisor(STANDARD, trainer.opponents(STANDARD, 2, ()), 0) as advisor:
        grades, puzzles = grade_deal(advisor, replace(deal, score=score), 1, 1, ())
    return coaching([grades], 0, False)["decisions"][0], puzzles


def test_a_call_is_judged_by_the_aim_that_was_in_force(tmp_path):
    behind = Score((90, 110), 0)
    for_match, puzzles = graded(tmp_path, "nap pass", behind)
    assert (for_match["verdict"], puzzles) == ("Bidding Nap was best for the match.", [])
    for_chips, puzzles = graded(tmp_path, "nap pass", None)
    assert (for_chips["grade"], len(puzzles)) == ("error", 1)
    timid, puzzles = graded(tmp_path, "3 pass", behind)
    assert (timid["best"], timid["cost"], puzzles) == ("5", 0, [])
    assert timid["match_cost"] == pytest.approx(0.083, abs=0.01)  # half of Nap's chance: a tie


def test_a_call_that_is_bad_for_both_chips_and_the_match_costs_its_chips(tmp_path):
    close = Score((97, 103), 0)  # a 3 is best for chips, and a 4 for the match
    for_chips, [plain_puzzle] = graded(tmp_path, "nap pass", None)
    hopeless, [puzzle] = graded(tmp_path, "nap pass", close)
    assert hopeless["cost"] == for_chips["cost"] == pytest.approx(1.5, abs=0.2)
    assert re.fullmatch(
        r"Bidding Nap cost about 1\.[3-7] chips, and about 2[5-9] points of the chance of the "
        r"match; at that score a bid of 4 was better\.",
        hopeless["verdict"],
    )
    assert (hopeless["habit"], hopeless["yardsticks"]) == ("overbid", for_chips["yardsticks"])
    assert Totals.none().plus([hopeless]) == Totals.none().plus([for_chips])
    assert puzzle.marked("3")["answers"] == plain_puzzle.marked("3")["answers"] == ["3"]
    assert "match" not in puzzle.marked("5")["reason"]  # a puzzle doesn't show the score
    hinted, puzzles = graded(tmp_path, "4 pass", close)
    assert (hinted["cost"], hinted["grade"], puzzles) == (0, None, [])


def logged(**changes):
    return json.dumps(HINTED | changes).encode()


def test_a_review_judges_by_the_score_that_the_log_holds():
    hinted = nap.review(logged(), seat=2)
    assert (hinted.decisions.cost[0], hinted.decisions.match_cost[0]) == (0, 0)
    assert hinted.mistakes.empty and "the score changed what was best" in " ".join(hinted.notes)
    for_chips = nap.review(logged(score=None, rounds_left=None), seat=2)
    assert for_chips.decisions.cost[0] == pytest.approx(5.1, abs=0.3)
    assert "score" not in " ".join(for_chips.notes)


def test_a_review_tells_a_mistake_for_the_match_from_one_for_chips_too():
    timid = nap.review(logged(calls=["3", "pass", "pass"]), seat=2, every_decision=True)
    assert timid.decisions.cost[0] == 0 < timid.decisions.match_cost[0]
    assert timid.summary[-1].endswith("1 clearly cost chips or some chance of the match.")
    assert re.search(r"pass +4 +(doubtful|error)", str(timid))
    rash = nap.review(logged(calls=["3", "nap", "pass"]), seat=2)
    assert rash.summary[-1].endswith("1 clearly cost chips.")
    assert (rash.decisions.best[0], rash.decisions.grade[0]) == ("4", "blunder")
    assert rash.decisions.match_cost[0] < 0.01  # so little is left to lose, but it gains nothing
    assert rash.seats.skill[0] < -5


def test_a_hinted_call_in_an_uploaded_log_makes_no_puzzle(tmp_path):
    client = server(tmp_path)
    logs = (logged(), logged(score=None, rounds_left=None))
    made = [client.post("/api/puzzles?seat=2", content=log).json()["puzzles"] for log in logs]
    assert made == [0, 1]


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("score", [None, "104,92,104", [104, 92], [104, 92, 1.5], [1, 2, True], [1, 2, 10**10]]),
        ("rounds_left", [None, -1, 1001, "0", False]),
    ],
)
def test_a_logged_score_that_cant_be_is_refused(key, values):
    for value in values:
        errors = []
        assert list(read_log(logged(**{key: value}), STANDARD, errors)) == []
        assert [f"key '{key}'" in error for error in errors] == [True]


def test_a_puzzle_in_other_suits_gives_its_reason_in_those_suits(tmp_path):
    [puzzle] = graded(tmp_path, "nap pass", None)[1]
    for tries in range(3):
        other = puzzle.in_other_suits(tries)
        reason = other.marked("2")["reason"]
        named = re.findall(r"(\w+)([♣♦♥♠])", reason)
        assert named and {rank + "CDHS"["♣♦♥♠".index(suit)] for rank, suit in named} <= set(
            other.hand
        )


@pytest.mark.parametrize(("score", "rounds_left"), [("60,110,115,115", 0), ("70,110,110,110", 1)])
def test_a_hopeless_match_is_no_reason_to_throw_chips_away(score, rounds_left):
    advice = nap.advise(
        "9S 7H 5D 4C 2C", bids="3", score=score, rounds_left=rounds_left, precision=0.15
    )
    options = advice.options.set_index("call")
    assert (advice.best, options.cost["5"] > 10) == ("pass", True)


def test_the_score_overrules_chips_only_by_a_margin_that_is_there_on_fresh_deals():
    dice, overruled = random.Random(1), 0
    for hand in nap.deals(players=2, deals=5, seed=5).hand:
        lead = dice.randrange(-12, 13)
        asked = {"score": [100 + lead, 100 - lead], "rounds_left": dice.randrange(2)}
        advice = nap.advise(hand, precision=0.15, **asked)
        for_chips = advice.options.set_index("call").cost.idxmin()
        fresh = nap.advise(hand, deals=20_000, seed=2, **asked).options.set_index("call").wins_match
        if advice.best != for_chips:
            overruled += 1
            assert fresh[advice.best] - fresh[for_chips] > 0.005
            said = re.findall(r"(\d+)%", next(r for r in advice.reasons if "score" in r))
            assert [int(rate) / 100 for rate in said] == pytest.approx(
                [fresh[advice.best], fresh[for_chips]], abs=0.03
            )
        else:
            assert fresh.max() - fresh[for_chips] < 0.02
    assert 0 < overruled < 10
