"""Practice that lasts: matches, progress, puzzles and drills."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import napoleon_sim as nap
from napoleon_sim.practice import puzzles
from napoleon_sim.practice.habits import HABITS
from tests.reference import HAND
from tests.web.client import RASH, move, play, progress_in, server


@pytest.fixture
def client(tmp_path):
    return server(tmp_path)


def test_two_servers_share_a_match_and_never_play_one_move_twice(tmp_path):
    servers = [server(tmp_path), server(tmp_path)]
    state = servers[0].post("/api/matches", json={"opponents": ["always-1"]}).json()
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda each: move(each, state, "pass"), servers * 3))
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 5
    [moved] = (reply.json() for reply in replies if reply.status_code == 200)
    assert server(tmp_path).get(f"/api/matches/{state['id']}").json() == moved


def test_progress_is_what_the_coach_charged_and_the_history_can_be_kept_or_deleted(
    client, monkeypatch
):
    # Someone far behind is right to bid Nap, so here the score must never overrule chips.
    monkeypatch.setattr("napoleon_sim.analysis.advice.advisor.USEFUL_GAIN", 2)
    address = f"/api/matches/{play(client, 14)['id']}"
    coach, progress = client.get(f"{address}/coach").json(), progress_in(client)
    assert coach["summary"].startswith("Over the whole match")
    assert progress["cost"] == pytest.approx(-coach["skill"] / 14, abs=0.002)
    assert progress["cost"] == pytest.approx(sum(part["cost"] for part in progress["parts"]))
    assert progress["yardsticks"][0]["cost"] * 3 < progress["cost"] < progress["high"]
    habits = progress["habits"]
    assert any(habit.startswith("You bid more than the hand can take") for habit in habits)
    costs = [float(re.search(r"about ([\d.]+) chips", habit)[1]) for habit in habits]
    assert costs == sorted(costs, reverse=True)
    faults = [HABITS[own["drill"]].fault for own in progress["cures"]]
    assert faults == [habit.partition(":")[0] for habit in habits]
    assert [point["deal"] for point in progress["course"]] == [4, 9, 14]

    play(client, 3, is_hinted=True)
    assert progress_in(client)["parts"][0]["cost"] == progress["parts"][0]["cost"]
    review = nap.review(client.get("/api/history").content, deals=9)
    assert (review.reviewed, set(review.seats.name)) == (17, {"You", "Ney"})
    client.delete("/api/history")
    assert (
        client.get("/api/progress").json()["deals"],
        client.get("/api/puzzles").json()["due"],
    ) == (0, 0)


def test_a_mistake_comes_back_in_other_suits_at_longer_gaps(client, monkeypatch):
    def answer(choice):
        puzzle = client.get("/api/puzzles").json()["puzzle"]
        while puzzle["phase"] != "bidding":  # the log's mistakes in the play
            client.post(f"/api/puzzles/{puzzle['id']}/answer", json={"move": puzzle["legal"][0]})
            puzzle = client.get("/api/puzzles").json()["puzzle"]
        assert "AS" not in puzzle["dealt"] and {card[0] for card in puzzle["dealt"]} == set("AK942")
        address, body = (
            f"/api/puzzles/{puzzle['id']}/answer",
            {"move": choice, "turn": puzzle["turn"]},
        )
        marked = client.post(address, json=body).json()
        assert client.post(address, json=body).status_code == 409
        assert (client.get("/api/puzzles").json()["puzzle"] or {}).get("id") != puzzle["id"]
        now[0] += marked["days"] * 86_400 + 1
        return marked

    now = [time.time()]
    monkeypatch.setattr(puzzles, "time", type("Clock", (), {"time": staticmethod(lambda: now[0])}))
    made = [client.post("/api/puzzles?name=ann", content=RASH).json() for _ in range(2)]
    due = client.get("/api/puzzles").json()["due"]
    assert made == [{"puzzles": due, "added": due}, {"puzzles": due, "added": 0}]
    wrong = answer("5")
    assert not wrong["right"] and "danger to Nap" in wrong["reason"]
    assert [answer(wrong["answers"][0])["days"] for _ in range(3)] == [1, 2.5, 6.25]


@pytest.mark.parametrize("kind", ["calls", "leads", "defence"])
def test_a_drill_has_a_clear_answer_with_a_reason_and_shows_no_hidden_card(client, kind):
    drill = client.post("/api/drills", json={"kind": kind, "players": 3}).json()
    seen = {*drill["dealt"], *(event.get("card") for event in drill["events"])}
    assert set(re.findall(r'"([2-9TJQKA][CDHS])"', json.dumps(drill))) <= seen
    assert (drill["phase"] == "bidding", drill["declarer"] == 0) == (
        kind == "calls",
        kind == "leads",
    )
    assert client.post(f"/api/puzzles/{drill['id']}/answer", json={"move": "7"}).status_code == 400
    marked = client.post(
        f"/api/puzzles/{drill['id']}/answer", json={"move": drill["legal"][0]}
    ).json()
    assert 0 < len(marked["answers"]) < len(drill["legal"])
    assert marked["right"] == (drill["legal"][0] in marked["answers"])
    assert "cost about" in marked["reason"]
    assert client.get("/api/puzzles").json()["later"] == (not marked["right"])


def test_equal_cards_are_all_right_answers(client):
    client.post("/api/puzzles?seat=1", content=f"{HAND} / ? | 3 | 2D".encode())
    puzzle = client.get("/api/puzzles").json()["puzzle"]
    king = next(card for card in puzzle["legal"] if card[0] == "K")
    marked = client.post(f"/api/puzzles/{puzzle['id']}/answer", json={"move": king}).json()
    assert (marked["right"], {card[0] for card in marked["answers"]} >= set("AK")) == (True, True)
