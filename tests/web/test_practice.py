"""Practice that lasts: the store, progress, puzzles and drills."""

import json
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from fastapi.testclient import TestClient

import napoleon_sim as nap
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.practice import puzzles
from napoleon_sim.practice.store import FILE_NAME, Store
from napoleon_sim.web.app import create_app
from napoleon_sim.web.menu import Menu
from tests.reference import HAND

RASH = f"Ann: {HAND} / Bob: ? | nap | AS QS KS 3C 9S 7C 4H 8H".encode()


def server(folder):
    app = create_app(Menu(load_rules()), Store(folder, warn=lambda notice: None))
    return TestClient(app, base_url="http://127.0.0.1:8052")


@pytest.fixture
def client(tmp_path):
    return server(tmp_path)


def move(client, state, choice):
    return client.post(
        f"/api/matches/{state['id']}/moves", json={"move": choice, "turn": state["turn"]}
    )


def play(client, rounds, is_hinted=False):
    """As badly as bidding the most that it can."""
    state = client.post("/api/matches", json={"players": 2, "rounds": rounds}).json()
    while state["phase"] != "over":
        if is_hinted and state["phase"] == "bidding":
            client.get(f"/api/matches/{state['id']}/hint")
        state = move(
            client, state, "next" if state["phase"] == "settled" else state["legal"][-1]
        ).json()
    return state


def test_two_servers_share_a_match_and_never_play_one_move_twice(tmp_path):
    servers = [server(tmp_path), server(tmp_path)]
    state = servers[0].post("/api/matches", json={"opponents": ["always-1"]}).json()
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda each: move(each, state, "pass"), servers * 3))
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 5
    [moved] = (reply.json() for reply in replies if reply.status_code == 200)
    assert server(tmp_path).get(f"/api/matches/{state['id']}").json() == moved


@pytest.mark.parametrize("damage", [lambda data: b"not a database" * 99, lambda data: data[:5000]])
def test_a_damaged_file_is_set_aside_whole(client, tmp_path, damage):
    play(client, 1)
    spoilt = damage((tmp_path / FILE_NAME).read_bytes())
    (tmp_path / FILE_NAME).write_bytes(spoilt)
    later = server(tmp_path)
    [aside] = tmp_path.glob("*damaged*")
    assert (aside.name in later.get("/api/menu").json()["notice"], aside.read_bytes()) == (
        True,
        spoilt,
    )
    assert play(later, 1)["phase"] == "over"


def test_with_nowhere_to_write_or_a_newer_file_it_works_and_says_so(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as newer:
        newer.execute("PRAGMA user_version = 2")
    before = (tmp_path / FILE_NAME).read_bytes()
    for folder in (tmp_path, tmp_path / FILE_NAME / "under a file"):
        assert "won't be kept" in play(server(folder), 1)["notice"]
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_disk_that_fills_up_loses_no_match(tmp_path):
    store = Store(tmp_path, warn=lambda notice: None)
    client = TestClient(create_app(Menu(load_rules()), store), base_url="http://127.0.0.1")
    first = play(client, 1)
    store.run(lambda database: database.execute("PRAGMA max_page_count = 1").fetchall())
    assert "won't be kept" in play(client, 30)["notice"]
    assert client.get(f"/api/matches/{first['id']}").json()["chips"] == first["chips"]


def test_progress_is_what_the_coach_charged_and_the_history_can_be_kept_or_deleted(client):
    address = f"/api/matches/{play(client, 14)['id']}"
    coach, progress = (client.get(route).json() for route in (f"{address}/coach", "/api/progress"))
    assert coach["summary"].startswith("Over the whole match")
    assert progress["cost"] == pytest.approx(-coach["skill"] / 14, abs=0.002)
    assert progress["cost"] == pytest.approx(sum(part["cost"] for part in progress["parts"]))
    assert progress["yardsticks"][0]["cost"] < 0.3 < progress["cost"] < progress["high"]
    assert progress["habits"][0].startswith("You bid more than the hand can take")
    assert [point["deal"] for point in progress["course"]] == [4, 9, 14]

    play(client, 3, is_hinted=True)
    assert client.get("/api/progress").json()["parts"][0]["cost"] == progress["parts"][0]["cost"]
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
    made = [client.post("/api/puzzles?name=ann", content=RASH).json()["puzzles"] for _ in range(2)]
    assert made == [client.get("/api/puzzles").json()["due"]] * 2
    wrong = answer("5")
    assert (wrong["right"], "because" in wrong["reason"]) == (False, True)
    assert [answer(wrong["answers"][0])["days"] for _ in range(3)] == [1, 2.5, 6.25]


@pytest.mark.parametrize("kind", puzzles.DRILLS)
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
