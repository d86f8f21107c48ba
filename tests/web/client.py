"""A server in this process, and a player for it."""

from fastapi.testclient import TestClient

from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.practice.store import Store
from napoleon_sim.web.app import create_app
from napoleon_sim.web.menu import Menu
from tests.reference import HAND

RASH = f"Ann: {HAND} / Bob: ? | nap | AS QS KS 3C 9S 7C 4H 8H".encode()


def server(folder):
    app = create_app(Menu(load_rules()), Store(folder, warn=lambda notice: None))
    return TestClient(app, base_url="http://127.0.0.1:8052")


def move(client, state, choice):
    return client.post(
        f"/api/matches/{state['id']}/moves", json={"move": choice, "turn": state["turn"]}
    )


def play(client, rounds, is_hinted=False):
    """A whole match, played as badly as bidding the most that it can."""
    state = client.post("/api/matches", json={"players": 2, "rounds": rounds}).json()
    while state["phase"] != "over":
        if is_hinted and state["phase"] == "bidding":
            client.get(f"/api/matches/{state['id']}/hint")
        state = move(
            client, state, "next" if state["phase"] == "settled" else state["legal"][-1]
        ).json()
    return state


def progress_in(client):
    """Your figures, once every deal is graded. Each asking waits a moment for that."""
    answers = (client.get("/api/progress").json() for _ in range(600))
    return next(answer for answer in answers if not answer["waiting"])
