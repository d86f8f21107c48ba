"""Taking moves back, and what counts in Progress."""

from tests.web.client import move, play, progress_in, server


def back_to_your_call(client, state):
    step = [event["who"] for event in state["events"]].index(0)
    return client.post(f"/api/matches/{state['id']}/back", json={"step": step}).json()


def passing(client, state):
    while state["phase"] != "over":
        state = move(client, state, state["legal"][0]).json()
    return state


def test_a_deal_that_is_played_again_is_coached_but_only_its_first_playing_counts(tmp_path):
    client = server(tmp_path)
    first = play(client, 1)
    before, history = progress_in(client), client.get("/api/history").text
    again = back_to_your_call(client, first)
    assert (again["phase"], again["dealt"], again["hands"]) == ("bidding", first["dealt"], [])
    assert again["chips"] == [100, 100]
    passing(client, again)
    coached = client.get(f"/api/matches/{first['id']}/coach").json()
    assert coached["decisions"][0]["chosen"] == "pass"
    assert (progress_in(client), client.get("/api/history").text) == (before, history)


def test_a_move_taken_back_keeps_the_deal_out_of_progress_and_only_yours_can_be(tmp_path):
    client = server(tmp_path)
    state = client.post(
        "/api/matches", json={"players": 2, "opponents": ["never"], "rounds": 1}
    ).json()
    state = move(client, state, "5").json()
    theirs, address = (
        [own["who"] for own in state["events"]].index(1),
        f"/api/matches/{state['id']}/back",
    )
    for step in (theirs, -1, len(state["events"])):
        assert "wasn't your move" in client.post(address, json={"step": step}).json()["error"]
    assert client.post(address, json={"step": 1 - theirs, "turn": 0}).status_code == 409
    assert passing(client, back_to_your_call(client, state))["replayed"]
    assert progress_in(client)["deals"] == 0


def test_hints_on_every_call_leave_the_figure_for_the_cards(tmp_path):
    client = server(tmp_path)
    play(client, 1, is_hinted=True)
    progress = progress_in(client)
    assert [row["part"] for row in progress["parts"]] == ["leads", "cards"]
    assert progress["cost"] == sum(row["cost"] for row in progress["parts"])
