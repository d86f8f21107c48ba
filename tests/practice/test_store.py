"""The practice file, when it is damaged, busy, full or from another release."""

import errno
import json
import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from unittest.mock import Mock

import filelock
import pytest

from napoleon_sim.practice import schema, store
from napoleon_sim.practice.backlog import Backlog
from napoleon_sim.practice.store import FILE_NAME, Store
from tests.reference import HAND
from tests.web.client import RASH, move, play, progress_in, server


def rows_in(path, table):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def set_aside(folder):
    return list(folder.glob("*damaged*"))


@pytest.fixture(scope="module")
def healthy(tmp_path_factory):
    """The bytes of a file with four graded deals, some puzzles and two matches, and their ids."""
    folder = tmp_path_factory.mktemp("healthy")
    client = server(folder)
    matches = [play(client, 4)["id"], client.post("/api/matches", json={}).json()["id"]]
    client.post("/api/puzzles?name=Ann", content=RASH)
    assert progress_in(client)["deals"] == 4
    return (folder / FILE_NAME).read_bytes(), matches


@pytest.fixture
def disk(monkeypatch):
    """Set `is_full`, and SQLite can add no page to a file; or `is_read_only`, and change none."""

    def connect(path=None, seconds_to_wait=0):
        database = schema.connect(path, seconds_to_wait)
        if path and connect.is_full:
            database.execute("PRAGMA max_page_count = 1")
        if path and connect.is_read_only:
            database.execute("PRAGMA query_only = ON")
        return database

    connect.is_full = connect.is_read_only = False
    monkeypatch.setattr(store, "connect", connect)
    return connect


@pytest.mark.parametrize("copies", [25, pytest.param(100, marks=pytest.mark.slow)])
def test_one_changed_byte_never_fails_a_request_and_loses_little(healthy, tmp_path, copies):
    (data, matches), dice, deals_kept = healthy, random.Random(copies), []
    in_use = [at for at, byte in enumerate(data) if byte]
    for copy in range(copies):
        spoilt, folder = bytearray(data), tmp_path / str(copy)
        spoilt[dice.choice(in_use)] ^= dice.randrange(1, 256)
        folder.mkdir()
        (folder / FILE_NAME).write_bytes(spoilt)
        client = server(folder)
        routes = [f"matches/{key}{part}" for key in matches for part in ("", "/log")]
        routes += [f"matches/{matches[0]}/coach", *(f"puzzles/{key}" for key in range(1, 9))]
        for route in routes:  # a row may be gone, or name an opponent that doesn't exist
            reply = client.get(f"/api/{route}")
            assert reply.status_code in (200, 404) or "Unknown" in reply.text, (copy, route)
        assert client.get("/api/puzzles").status_code == 200
        deals_kept.append(len(list(map(json.loads, client.get("/api/history").text.splitlines()))))
        assert progress_in(client)["deals"] == deals_kept[-1]
    assert sum(deals_kept) >= 0.9 * 4 * copies
    assert len(list(tmp_path.glob("*/*damaged*"))) > copies / 5


@pytest.mark.parametrize(
    ("damage", "deals"),
    [
        (lambda data: b"not a database" * 99, 0),
        (lambda data: b"X" + data[1:], 0),
        (lambda data: data.replace(b"CREATE TABLE deals", b"CREATE TAB\xffE deals"), 0),
        (lambda data: data.replace(b"CREATE TABLE puzzles", b"CREATE TAB\xffE puzzles"), 4),
        (lambda data: data.replace(b"DEFAULT 0, tries", b"DEFAULT 9, tries"), 4),
        (lambda data: data.replace(b'"deal": 2, "you"', b'"deal": 2, "y\xffu"'), 3),
        (lambda data: data[:-4096], None),
    ],
    ids=["all", "header", "its layout", "another layout", "default", "one deal", "cut short"],
)
def test_a_damaged_file_is_set_aside_whole_and_what_can_be_read_is_kept(
    healthy, tmp_path, damage, deals
):
    (tmp_path / FILE_NAME).write_bytes(spoilt := damage(healthy[0]))
    client = server(tmp_path)
    kept = client.get("/api/history").text.count("\n")
    assert kept == deals if deals is not None else kept > 0
    [aside] = set_aside(tmp_path)
    assert aside.name in client.get("/api/menu").json()["notice"]
    assert aside.read_bytes()[100:] == spoilt[100:]  # the header counts each opening
    assert play(client, 1)["phase"] == "over"


@pytest.mark.parametrize(("start", "copies"), [(b"", 0), (b"X" * 5000, 1)], ids=["new", "damaged"])
def test_servers_that_start_at_once_never_set_a_healthy_file_aside(tmp_path, start, copies):
    def begin(number):
        row = [str(number)]
        insert = "INSERT INTO matches (id) VALUES (?)"
        Store(tmp_path, lambda notice: None).run(lambda database: database.execute(insert, row))

    (tmp_path / FILE_NAME).write_bytes(start)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(begin, range(8)))
    assert (len(set_aside(tmp_path)), rows_in(tmp_path / FILE_NAME, "matches")) == (copies, 8)


def test_a_failed_constraint_is_no_fault_of_the_file(tmp_path):
    kept = Store(tmp_path)
    with pytest.raises(sqlite3.IntegrityError):
        kept.run(lambda database: database.execute("INSERT INTO matches (id) VALUES (1), (1)"))
    assert (kept.notice, set_aside(tmp_path)) == ("", [])


def test_a_file_that_is_busy_at_the_start_is_used_once_it_is_free(healthy, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "SECONDS_TO_WAIT", 0.05)
    (tmp_path / FILE_NAME).write_bytes(healthy[0])
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as other:
        other.execute("BEGIN EXCLUSIVE")
        client = server(tmp_path)
        assert client.get("/api/history").status_code == 503
    assert play(client, 1)["notice"] == ""
    assert rows_in(tmp_path / FILE_NAME, "deals") == 5


def test_with_nowhere_to_write_or_a_newer_file_practice_is_refused_and_advice_goes_on(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as newer:
        newer.execute(f"PRAGMA user_version = {schema.VERSION + 1}")
    before = (tmp_path / FILE_NAME).read_bytes()
    causes = {tmp_path: "newer version", tmp_path / FILE_NAME / "under a file": "can't be written"}
    for folder, cause in causes.items():
        warnings, client = [], server(folder)
        Store(folder, warnings.append)
        assert [cause in warning for warning in warnings] == [True]
        for reply in (client.post("/api/matches", json={}), client.delete("/api/history")):
            assert (reply.status_code, cause in reply.json()["error"]) == (503, True)
        assert client.get("/api/menu").status_code == 200
        assert client.get("/api/advice", params={"hand": HAND, "deals": 9}).status_code == 200
    assert (tmp_path / FILE_NAME).read_bytes() == before


@pytest.fixture(params=["file", "folder"])
def read_only(request, disk):
    """Makes the practice file read-only for a while, or denies its lock as such a folder does."""

    @contextmanager
    def for_a_while():
        with pytest.MonkeyPatch.context() as patch:
            if request.param == "file":
                patch.setattr(disk, "is_read_only", True)
            else:
                denied = PermissionError(errno.EACCES, "Permission denied")
                patch.setattr(filelock.FileLock, "acquire", Mock(side_effect=denied))
            yield

    return for_a_while


def test_no_change_is_accepted_that_cant_be_stored_and_each_works_once_it_can(
    healthy, tmp_path, read_only
):
    data, (ended, going_on) = healthy
    (tmp_path / FILE_NAME).write_bytes(data)
    client = server(tmp_path)
    state = client.get(f"/api/matches/{going_on}").json()
    puzzle = client.get("/api/puzzles").json()["puzzle"]
    answer = {"move": puzzle["legal"][0], "turn": puzzle["turn"]}
    changes = [
        lambda: client.get(f"/api/matches/{going_on}/hint"),
        lambda: move(client, state, "pass"),
        lambda: client.post("/api/matches", json={}),
        lambda: client.post(f"/api/puzzles/{puzzle['id']}/answer", json=answer),
        lambda: client.delete(f"/api/matches/{ended}"),
        lambda: client.delete("/api/history"),
    ]
    before = (tmp_path / FILE_NAME).read_bytes()
    with read_only():
        for reply in (change() for change in changes):
            assert (reply.status_code, "can't be written" in reply.json()["error"]) == (503, True)
        for reader in (client, server(tmp_path)):
            assert reader.get(f"/api/matches/{going_on}").json() == state
            assert reader.get("/api/history").text.count("\n") == progress_in(reader)["deals"] == 4
    assert (tmp_path / FILE_NAME).read_bytes() == before
    assert [change().status_code for change in changes] == [200, 200, 201, 200, 204, 204]
    assert rows_in(tmp_path / FILE_NAME, "deals") == 0


def test_on_a_full_disk_every_move_that_was_accepted_outlasts_the_server(tmp_path, disk):
    def tap(client, state):
        return move(client, state, "next" if state["phase"] == "settled" else state["legal"][-1])

    client = server(tmp_path)
    state = client.post("/api/matches", json={"players": 2, "rounds": 100}).json()
    disk.is_full = True
    while (reply := tap(client, state)).is_success:
        state = reply.json()
    assert (reply.status_code, "disk is full" in reply.json()["error"]) == (503, True)
    disk.is_full = False
    later = server(tmp_path)
    assert later.get(f"/api/matches/{state['id']}").json() == state
    assert tap(later, state).is_success


def test_a_long_history_is_answered_from_as_few_rows_as_a_short_one(healthy, tmp_path, monkeypatch):
    """The measure is the steps of SQLite's own machine, in which each row that is read counts."""

    def counting(*arguments):
        database = schema.connect(*arguments)
        database.set_progress_handler(lambda: steps.append(1), 1)
        return database

    steps, found = [], []
    (tmp_path / FILE_NAME).write_bytes(healthy[0])
    for doublings in (5, 4):
        with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database, database:
            for _ in range(doublings):
                columns = "line, opponents, hinted, grades"
                database.execute(f"INSERT INTO deals ({columns}) SELECT {columns} FROM deals")
        client = server(tmp_path)
        figures = progress_in(client)
        with monkeypatch.context() as patch:
            patch.setattr(store, "connect", counting)
            patch.setattr(Backlog, "catch_up", lambda self, *_, **__: self._work())
            counts = []
            for _ in range(5):  # the first may count work that is still in the background
                steps.clear()
                client.get("/api/progress"), client.get("/api/puzzles")
                counts.append(len(steps))
        found.append((figures["deals"], figures["cost"], min(counts)))
    (few, cost, short), (many, same_cost, long) = found
    assert (few, many, same_cost) == (128, 2048, pytest.approx(cost))
    assert long < 1.2 * short
