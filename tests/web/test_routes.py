import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from fastapi.testclient import TestClient

import napoleon_sim as nap
from napoleon_sim.io.rule_file import from_document, load_rules
from napoleon_sim.practice import match_store
from napoleon_sim.practice.store import Store
from napoleon_sim.web import guard
from napoleon_sim.web.app import create_app
from napoleon_sim.web.labels import LABELS
from napoleon_sim.web.menu import Menu
from napoleon_sim.web.requests import AtTable
from tests.reference import HAND


@pytest.fixture
def client(tmp_path):
    return TestClient(
        create_app(Menu(load_rules()), Store(tmp_path)), base_url="http://127.0.0.1:8052"
    )


def start(client, **settings):
    return client.post("/api/matches", json=settings).json()


def move(client, state, choice):
    return client.post(f"/api/matches/{state['id']}/moves", json={"move": choice})


def test_advice_is_the_same_as_in_python(client):
    question = {"hand": HAND, "bids": "2", "players": 3, "opponents": "counter+sense", "deals": 999}
    answer = client.get("/api/advice", params=question).json()
    assert answer["options"] == nap.advise(**question).to_dict()["options"]


@pytest.mark.parametrize(
    "extra",
    [
        {"rules": "pyproject.toml"},
        {"opponents": "analyses/boldness.py:bidder"},
        {"opponents": "counter+analyses/benchmarks/user_code.py:my_greedy"},
        {"opponents": "reports/standard/short-crib-4.csv"},
        {"play": "analyses/benchmarks/user_code.py:my_greedy"},
        {"play": "search"},
        {"hands": "README.md"},
        {"deals": "200001"},
        {"players": "8"},
        {"settle": "never"},
    ],
    ids=str,
)
def test_a_request_names_no_path_or_code_and_keeps_to_its_limits(client, extra):
    response = client.get("/api/advice", params={"hand": HAND} | extra)
    assert response.status_code == 400
    assert response.json()["error"]


def test_what_the_command_line_gave_is_offered_by_name():
    menu = Menu(load_rules("foster", pack=32), ["charts/mine.csv+greedy"])
    assert menu.rules(None).pack.size == 32
    assert menu.strategy(menu.describe()["opponents"][0]).bidder == "charts/mine.csv"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "nap.example"},
        {"Host": "127.0.0.1.nap.example:8052"},
        {"Origin": "http://nap.example"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    assert client.get("/api/menu", headers=headers).status_code == 403
    assert client.get("/api/menu", headers={"Origin": "http://127.0.0.1:8052"}).status_code == 200


def test_a_browser_is_told_not_to_guess_at_types(client):
    assert client.get("/").headers["X-Content-Type-Options"] == "nosniff"


def test_a_large_request_is_refused(client):
    assert client.post("/api/matches", json={"rules": "x" * 5000}).status_code == 413
    assert client.get("/api/advice", params={"hand": "x" * 5000}).status_code == 413


def test_requests_past_the_limit_in_flight_are_refused(client, monkeypatch):
    entered, released = threading.Event(), threading.Event()
    monkeypatch.setattr(guard, "MAX_IN_FLIGHT", 1)
    monkeypatch.setattr(Menu, "describe", lambda _: (entered.set(), released.wait(30), {})[-1])
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.get, "/api/menu")
        entered.wait(30)
        assert client.get("/api/menu").status_code == 429
        released.set()
    assert (first.result().status_code, client.get("/api/menu").status_code) == (200, 200)


def test_matches_past_the_limit_are_refused_and_none_in_play_is_lost(client, monkeypatch):
    monkeypatch.setattr(match_store, "MAX_MATCHES", 2)
    first, second = start(client), start(client)
    assert client.post("/api/matches", json={}).status_code == 429
    client.delete(f"/api/matches/{second['id']}")
    assert client.get(f"/api/matches/{second['id']}").status_code == 404
    assert client.post("/api/matches", json={}).status_code == 201
    assert client.get(f"/api/matches/{first['id']}").json() == first


@pytest.mark.parametrize(
    ("players", "rules"),
    [(4, "standard"), (2, "foster"), (2, "standard"), (6, "standard"), (3, "foster")],
)
@pytest.mark.slow
def test_a_whole_match_hides_the_cards_refuses_bad_moves_and_can_be_reviewed(
    client, tmp_path, rough_solves, players, rules
):
    state, dealers = start(client, players=players, rounds=3, chips=20, rules=rules), []
    address = f"/api/matches/{state['id']}"
    while state["phase"] != "over":
        if state["phase"] == "settled":
            dealers.append(state["dealer"])
            state = move(client, state, "next").json()
            continue
        known = set(state["dealt"]) | {event.get("card") for event in state["events"]}
        stranger = next(f"{rank}C" for rank in "23456789TJQKA" if f"{rank}C" not in known)
        refused = move(client, state, stranger)
        assert (refused.status_code, client.get(address).json()) == (400, state)
        assert "seat" not in refused.text
        hint = client.get(f"{address}/hint").json()
        # These two speak of unseen cards, wherever they lie.
        sent = json.dumps([state, hint | {"holdings": None, "dangers": None}])
        assert set(re.findall(r'"([2-9TJQKA][CDHS])"', sent)) <= known
        assert client.get(f"{address}/log").text.count("\n") == state["round"] - 1
        state = move(client, state, state["legal"][0]).json()
    assert dealers[1] == (dealers[0] + 1) % players
    assert sum(state["chips"]) == 20 * players
    assert move(client, state, "next").status_code == 400

    coach = client.get(f"{address}/coach").json()
    assert coach["skill"] + coach["luck"] == pytest.approx(state["chips"][0] - 20)
    (tmp_path / "log").write_text(client.get(f"{address}/log").text)
    review = nap.review(tmp_path / "log", deals=10)
    assert (review.reviewed, review.errors, review.rules) == (3, [], rules)


def test_a_port_in_use_gets_a_clear_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, [line] = cli("serve", "--port", taken.getsockname()[1])
    assert (code, "in use" in line) == (2, True)


def test_a_question_may_have_a_pack_a_joker_opponents_who_differ_and_a_score(client):
    question = {"hand": "JK KS 9S TH JD", "players": 3, "pack": 28, "joker": True, "deals": 999}
    question |= {"opponents": ["counter", "sure"], "score": "9,8,7", "rounds_left": 0}
    answer = client.get("/api/advice", params=question).json()
    assert answer["options"] == nap.advise(**question).to_dict()["options"]
    assert client.get("/api/solving").json() == {}


def test_practice_seats_the_opponents_chosen_and_its_hints_know_the_score(client):
    state = start(client, players=3, opponents=["never", "always-1"])
    assert "wins_match" in client.get(f"/api/matches/{state['id']}/hint").json()["options"][0]
    calls = {
        each["who"]: each.get("call") for each in move(client, state, "pass").json()["events"][:3]
    }
    assert calls == {0: "pass", 1: "pass", 2: "1"}


@pytest.mark.parametrize("body", ["{", "[]", "[" * 2000, '{"rounds": ' + "9" * 3000 + "}", "\xff"])
def test_malformed_json_is_refused_in_our_own_words(client, body):
    response = client.post(
        "/api/matches", content=body.encode("latin-1"), headers={"Content-Type": "application/json"}
    )
    assert response.status_code == 400
    assert re.search("not a JSON object|from 1 to 100", response.json()["error"])


def test_a_log_that_is_sent_is_reviewed_as_in_python(client):
    log = f"Zoë: {HAND} / ? | nap | AS QS KS 3C 9S 7C 4H 8H".encode("cp1252")
    answer = client.post("/api/review", content=log).json()
    assert answer["costliest"] == nap.review(log).costliest != []
    assert answer["seats"][0]["name"] == "Zoë"
    assert client.post("/api/review", content=b"x\n" * 201).status_code == 400
    assert client.post("/api/review", content=b"x" * 200_001).status_code == 413


def test_each_line_of_a_log_is_read_as_the_review_reads_it(client):
    log = f"# a note\nAnn: ? / Me: {HAND} | 2 3 | AS KS made\nAS KS | 9 |".encode()
    reading, told = client.post("/api/reading", content=log).json(), nap.review(log, deals=10)
    (deal,) = reading["deals"]
    assert [f"Deal 1: {deal['understood']}."] == told.understood
    assert (deal["line"], deal["seat"], deal["played_by"]) == (2, 2, {"AS": 2, "KS": 2})
    assert reading["bad_lines"] == told.bad_lines.to_dict("records") != []
    (too_many,) = client.post("/api/reading", content=b"x\n" * 150).json()["other_errors"]
    assert "too many bad lines" in too_many


@pytest.mark.parametrize(
    ("asked", "document"),
    [
        ("rules=pub", {"pack": 28, "ladder": [3, "misere", 4, 5]}),
        ("pack=28&min_bid=3&misere=4", {"base": "pub"}),
        ("rules=pub&pack=52&min_bid=1&misere=no", {}),
        ("rules=baxter-wray&min_bid=3", {"base": "baxter-wray", "min_bid": 3}),
        (
            "stakes=nap:5/6&all_pass=dealer",
            {"contracts": {"5": {"win": 5, "lose": 6}}, "all_pass": "dealer"},
        ),
        (
            "misere=3&misere_trumps=true&stakes=misere:2/4",
            {
                "ladder": [1, 2, "misere", 3, 4, 5],
                "contracts": {"misere": {"win": 2, "lose": 4, "trumps": True}},
            },
        ),
    ],
)
def test_the_controls_give_the_same_rules_as_a_rule_file(asked, document):
    rules = AtTable(**dict(parse_qsl(asked))).rules_on(Menu(load_rules()))
    assert replace(rules, name="") == replace(from_document(document, ""), name="")


@pytest.mark.parametrize(
    "asked",
    [
        *("stakes=nap", "stakes=nap:1001/5", "stakes=pass:1/1", "misere=7", "min_bid=0"),
        *("hand=JK+KS+9S+4H+2D", "score=1,2,3,4", "rounds_left=1", "seat=3", "played=AS&bids=3"),
        *("where=players=3", "where=trumps>9", "pool=-1", "where=aces=1&seat=1&bids=3,p,p,p"),
        "played=&bids=3,pass,pass,pass",
    ],
)
def test_a_refusal_names_no_flag_of_the_command_line(client, asked):
    error = client.get("/api/advice", params={"hand": HAND} | dict(parse_qsl(asked, True))).json()[
        "error"
    ]
    assert not any(mark in error for mark in ("--", "`", "\0"))


def test_a_refusal_names_a_control_by_its_label(client):
    error = client.get("/api/advice", params={"hand": "JK KS 9S 4H 2D"}).json()["error"]
    assert error.endswith("turn on “Joker”.")
    page = client.get("/").text
    assert all(f">{label[1:-1]}" in page for label in LABELS.values() if label[0] == "“")


def test_the_odds_are_the_same_as_in_python(client):
    question = {"hand": "AS KS ? ? ?", "where": "trumps=3", "bids": "1", "deals": 999}
    question["opponents"] = "counter+sense"
    answer = client.get("/api/odds", params=question).json()
    assert answer["tricks"] == nap.odds(**question).to_dict()["tricks"]
