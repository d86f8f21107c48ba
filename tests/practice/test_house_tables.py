"""Practice at tables with a draw, a peep, a pool, an unshuffled pack or a dealer who sits out."""

import json
import random
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from napoleon_sim.analysis import seating
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.deal_log import read_log
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.practice import match as matches
from napoleon_sim.practice.habits import _habit_in_auction
from napoleon_sim.practice.match import PracticeMatch
from napoleon_sim.practice.store import FILE_NAME
from napoleon_sim.rules.cards import each, names
from napoleon_sim.rules.gathering import cut, gathered, is_shuffled_after, places_of
from napoleon_sim.strategies import as_strategies, load_bidder, load_entrants
from tests.reference import HAND, STANDARD
from tests.web.client import move, progress_in, server

LOW = {"ladder": [3, "nap", "wellington"], "contracts": {"wellington": {"lead": "lowest"}}}
TABLES = {
    "peep": ({"base": "peep"}, 4),
    "garnet": ({"base": "sir-garnet"}, 3),
    "floater": ({"base": "floater"}, 4),
    "seven": ({}, 7),
    "low lead": (LOW, 3),
    "everything": ({"base": "peep", "dealer_sits_out": 4, "shuffle": "after-nap"}, 4),
}


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(matches, "_RANDOM", random.Random(1))


@pytest.fixture
def client(tmp_path, monkeypatch):
    """A server at which `counter` stands in for the slower bidders, so that nothing is solved."""

    def quick(setup, strategies, **_):
        counters = as_strategies(["counter+expert"] * len(strategies))
        return load_entrants(counters, setup.rules, setup.players)

    for module in ("practice.trainer", "practice.coach", "analysis.advice.advisor"):
        monkeypatch.setattr(f"napoleon_sim.{module}.entrants_for", quick)
    monkeypatch.setattr(
        "napoleon_sim.analysis.advice.calls.load_bidder",
        lambda _, *table: load_bidder("counter", *table),
    )
    monkeypatch.setattr("napoleon_sim.practice.trainer.PRECISION", 0.6)
    monkeypatch.setattr(
        seating, "solve_for_first_use", lambda *_: pytest.fail("It solved the rules.")
    )
    return server(tmp_path)


def evening(settings, players, opponent="random+random", rounds=12):
    """Yield a match at each turn of someone who moves at random. It is stored between moves."""
    rules, dice = load_rules(settings), random.Random(2)
    others = load_entrants(as_strategies([opponent]), rules, players) * (players - 1)
    match = PracticeMatch(rules, players, rounds, 100, [])
    match.begin(others)
    while True:
        state, match = match.state(), PracticeMatch.from_json(match.to_json())
        assert match.state() == state
        yield match, state
        if match.phase == "over":
            return
        legal = state["legal"] or ["next"]
        match.move(dice.choice([legal[0], dice.choice(legal)]), others)


def cards_in(reply):
    return set(re.findall(r"\b[2-9TJQKA][SHDC]\b", json.dumps(reply)))


@pytest.mark.parametrize("table", TABLES)
def test_an_evening_shows_only_what_your_seat_sees_and_loses_no_chip(table):
    for match, state in evening(*TABLES[table]):
        deal, seat = match.deal, match.seat_of(0)
        assert sum(state["chips_before"]) + (state["pool_before"] or 0) == 100 * match.players
        peeps = sum(event.get("peep", 0) for event in state["events"])
        if not deal.is_over:
            assert state["pool"] == (state["pool_before"] or 0) + peeps
        else:
            assert state["pool"] + sum(state["shared"]) == deal.left.pool
        if deal.is_over and match.rules.always_shuffles:
            continue
        seen = deal.played | (deal.dealt[seat] if seat < deal.dealt_in else 0)
        seen |= deal.widow if seat in deal.peeps else 0
        seen |= deal.drawn if seat == deal.declarer else 0
        assert cards_in(state) == set(names(seen))
        if deal.is_over:
            assert cards_in(json.loads(match.log_line(state["round"] - 1))) == set(names(seen))
    assert (sum(state["chips"]), state["pool"]) == (100 * match.players, 0)
    errors, log = [], "".join(map(match.log_line, range(match.rounds)))
    read = [deal.known for _, deal in read_log(log.encode(), STANDARD, errors)]
    assert errors == []
    assert [(own.is_over, own.chips) for own in read] == [
        (True, own.deal.chips) for own in match.played
    ]


def test_an_unshuffled_pack_is_the_last_one_cut_until_a_nap_is_made():
    *_, (match, _) = evening({"base": "unshuffled", "pack": 24}, 2, "counter+greedy", 30)
    shuffles = []
    for last, this in zip(match.played, match.played[1:], strict=False):
        cuts = [cut(gathered(last.pack, last.deal), depth) for depth in range(24)]
        shuffles.append(this.pack not in cuts)
        assert shuffles[-1] == is_shuffled_after(last.deal)
    assert 0 < sum(shuffles) < len(shuffles)


def planted(rules, hands, stock=""):
    """Give a pack from which these hands and this stock are dealt."""
    by_place = {
        place: card
        for seat, hand in enumerate(hands)
        for place, card in zip(places_of(seat, len(hands)), parse_cards(hand), strict=True)
    }
    top = [*(by_place[place] for place in sorted(by_place)), *parse_cards(stock)]
    return [*top, *(card for card in each(rules.pack.cards) if card not in top)]


def test_the_pool_and_the_doubled_stakes_are_carried_and_the_last_pool_is_shared():
    rules = load_rules("pool", all_pass="double")
    others = load_entrants(as_strategies(["never+greedy"]), rules, 2)
    pack = planted(rules, ["2S 3S 4S 5S 7H", "AS KS QS JS 8H"])
    match = PracticeMatch(rules, 2, 3, 100, [])

    def standing(*keys):
        state = PracticeMatch.from_json(match.to_json()).state()
        return [state[key] for key in ("chips", "pool", "stakes", *keys)]

    match.deal_from(pack)
    assert standing("dues") == [[99, 98], 3, 1, [1, 2]]
    match.move("pass", others)
    assert standing("next_stakes") == [[99, 98], 3, 1, 2]
    match.move("next", others)
    match.move("pass", others)
    assert standing("next_stakes") == [[98, 98], 4, 2, 4]
    match.deal_from(pack)
    assert (standing(), match.won_so_far()) == ([[98, 97], 5, 4], -2)
    match.move("nap", others)
    while match.phase != "over":
        match.move(match.state()["legal"][0], others)
    # The failed Nap pays 4 times 5 to Ney and 5 to the pool, whose 10 are then shared.
    assert standing("shared") == [[78, 122], 0, 4, [5, 5]]


def test_the_opponents_go_nap_for_a_large_pool_with_a_hand_that_they_otherwise_would_not():
    rules, calls = load_rules(pool={"ante": 1}), []
    with setting_up({"rules": rules, "players": 2}) as setup:
        others = seating.entrants_for(setup, as_strategies(["solved+expert"]))
    for pool in (2, 300):
        match = PracticeMatch(rules, 2, 3, 100, [])
        match.deal_from(planted(rules, ["2C 3C 4D 5D 7H", HAND]))
        match.deal.carry = match.deal.carry._replace(pool=pool)
        match.move("pass", others)
        calls.append(match.state()["events"][1]["call"])
    assert calls[0] != calls[1] == "5"


def start(client, monkeypatch, hands, stock, first_speaker=0, **table):
    """Start a match of one round, whose cards are given by seat."""
    monkeypatch.setattr(matches, "shuffled", lambda rules, _: planted(rules, hands, stock))
    monkeypatch.setattr(matches._RANDOM, "randrange", lambda _: first_speaker)
    return client.post("/api/matches", json={"players": 2, "rounds": 1} | table).json()


def played_out(client, state):
    while state["phase"] == "playing":
        state = move(client, state, state["legal"][0]).json()
    return client.get(f"/api/matches/{state['id']}/coach").json()


def test_a_peep_and_a_discard_are_hinted_graded_and_set_again(client, monkeypatch, tmp_path):
    monkeypatch.setattr("napoleon_sim.analysis.advice.advisor.USEFUL_GAIN", 2)
    state = start(client, monkeypatch, ["AS KS QS 9S 2D", "2C 3C 4D 5D 7H"], "JS", rules="peep")
    hint = f"/api/matches/{state['id']}/hint"
    assert "peep" in [row["call"] for row in client.get(hint).json()["options"]]
    assert "JS" not in cards_in(state)
    state = move(client, state, "peep").json()
    assert (state["widow"], state["pool"], state["chips"]) == ("JS", 4, [98, 98])
    assert "may not peep" in move(client, state, "peep").json()["error"]
    assert [client.get(hint).json()[key] for key in ("peeped", "best", "pool")] == ["JS", "5", 3]
    state = move(client, state, "nap").json()
    assert (state["phase"], state["drawn"]) == ("discarding", ["JS"])
    assert server(tmp_path).get(f"/api/matches/{state['id']}").json() == state
    for bad in ("2C", "8H", "2D 2D", "AS KS", "", "next"):
        assert move(client, state, bad).status_code == 400
    coach = played_out(client, move(client, state, "AS").json())
    assert [row["kind"] for row in coach["decisions"][:4]] == ["peep", "call", "discard", "opening"]
    thrown = coach["decisions"][2]
    assert (thrown["best"], thrown["habit"], thrown["grade"]) == ("2D", "exchange", "blunder")
    assert progress_in(client)["deals"] == 1  # its calls were hinted, but its cards count

    puzzles = [client.get(f"/api/puzzles/{key}").json() for key in (1, 2)]
    [puzzle] = (own for own in puzzles if own.get("phase") == "discarding")
    [two] = (card for card in puzzle["dealt"] if card[0] == "2")
    assert puzzle["widow"] == puzzle["drawn"][0] == "J" + puzzle["dealt"][0][1] != "JS"
    assert client.post(f"/api/puzzles/{puzzle['id']}/answer", json={"move": two}).json()["right"]


def test_sir_garnet_is_hinted_and_its_puzzle_offers_a_few_discards(client, monkeypatch):
    monkeypatch.setattr("napoleon_sim.analysis.advice.advisor.USEFUL_GAIN", 2)
    hands, spare = ["AS KS 4H 3D 2C", "5C 3C 4D 5D 7H"], "QS JS TS 6H 7D"
    state = move(client, start(client, monkeypatch, hands, spare, garnet=True), "garnet").json()
    hint = client.get(f"/api/matches/{state['id']}/hint").json()
    assert (hint["keep"], len(state["legal"])) == (["AS", "KS", "QS", "JS", "TS"], 252)
    coach = played_out(client, move(client, state, "TS js QS KS AS").json())
    assert [coach["decisions"][1][key] for key in ("grade", "hinted")] == ["blunder", True]
    puzzles = [client.get(f"/api/puzzles/{key}").json() for key in (1, 2)]
    [puzzle] = (own for own in puzzles if own.get("phase") == "discarding")
    [best] = (own for own in puzzle["legal"] if not set(own) & set("AKQJT"))
    backwards = " ".join(reversed(best.split()))
    marked = client.post(f"/api/puzzles/{puzzle['id']}/answer", json={"move": backwards}).json()
    assert (len(puzzle["legal"]), marked["right"], marked["answers"]) == (4, True, [best])


def test_a_deal_that_you_sit_out_is_settled_for_you_and_adds_no_figure(client, monkeypatch):
    hands = ["AS KS QS JS TS", "2C 3C 4D 5D 7H"]
    state = start(client, monkeypatch, hands, "", 1, players=3, dealer_sits_out=3)
    assert [state[key] for key in ("phase", "dealt", "chips")] == ["over", [], [90, 120, 90]]
    coach = client.get(f"/api/matches/{state['id']}/coach").json()
    assert (coach["decisions"], coach["luck"]) == ([], -10)
    assert progress_in(client)["deals"] == 0


def test_there_are_drills_of_discards_only_where_a_bid_draws(client):
    table = {"kind": "discards", "players": 2}
    puzzle = client.post("/api/drills", json=table | {"draw": 1}).json()
    assert set(puzzle["legal"]) == {*puzzle["dealt"], *puzzle["drawn"]}
    assert len(puzzle["legal"]) == 6
    assert "no choice of discards" in client.post("/api/drills", json=table).json()["error"]


def test_the_habits_of_a_peep_and_of_a_bid_without_the_floater():
    pairs = [("peep", "3"), ("3", "peep"), ("3-without", "3"), ("4", "3-without")]
    habits = [_habit_in_auction(load_rules("floater"), *pair) for pair in pairs]
    assert habits == ["peeping", "blind", "draw call", "overbid"]


def test_advice_and_the_position_follow_a_peep_a_draw_and_a_discard(client):
    asked = {"rules": "peep", "players": 3, "dealer_sits_out": 3, "hand": HAND, "deals": 300}
    assert client.get("/api/advice", params=asked | {"peeped": "QS"}).json()["peeped"] == "QS"
    asked |= {"bids": "pass,4", "seat": 2, "drawn": "QS"}
    assert client.get("/api/advice", params=asked).json()["discard"] in (["2D"], ["4H"])
    asked |= {"discarded": "2D", "played": "AS"}
    position = client.get("/api/position", params=asked).json()
    assert position["events"][2:] == [{"who": 0, "discards": ["2D"]}, {"who": 0, "card": "AS"}]
    assert (position["to_play"], position["dealer"]) == (2, 1)


def test_each_control_changes_its_rule_and_shows_it(client):
    controls = {"draw": 1, "peep": 2, "garnet": True, "dealer_sits_out": 6, "shuffle": "after-nap"}
    controls |= {"ante": 1, "dealer_pays": 2, "failed_nap": 5, "wellington_lead": "lowest"}
    shown = client.get("/api/rules", params=controls | {"rules": "britannica"}).json()
    assert {key: shown[key] for key in controls} == controls
    assert shown["bids"]["garnet"] == {"only_over": None, "final": True, "draw": 5}
    for book in client.get("/api/menu").json()["rules"]:
        same = {key: book[key] for key in controls} | {"rules": book["name"]}
        assert client.get("/api/rules", params=same).json().items() <= book.items()
    floater = {"rules": "floater", "min_bid": 4, "misere": 5, "stakes": "nap-without:12/6"}
    shown = client.get("/api/rules", params=floater).json()
    assert shown["calls"] == ["pass", "4", "4-without", "misere", "5", "nap-without"]
    assert (shown["stakes"]["nap-without"], shown["sizes"]) == ([12, 6], [2, 3, 4])
    for bad in ({"peep": 1}, {"draw": 6}, {"failed_nap": "²"}, {"ante": -1}, {"shuffle": "x"}):
        assert client.get("/api/rules", params=bad).status_code == 400


def test_a_match_in_a_file_of_version_1_goes_on_and_is_stored_anew(tmp_path):
    released = Path(__file__).parents[1] / "released" / "a869269"
    shutil.copy(released / FILE_NAME, tmp_path)
    said = json.loads((released / "practice.json").read_text())
    [before] = (own for path, own in said.items() if path.startswith("matches/"))
    client = server(tmp_path)
    state = move(client, before, before["legal"][0]).json()
    assert (state["dealt"], state["chips_before"]) == (before["dealt"], before["chips_before"])
    assert state["events"][: len(before["events"])] == before["events"] != state["events"]
    assert server(tmp_path).get(f"/api/matches/{state['id']}").json() == state
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (2,)
