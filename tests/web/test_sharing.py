"""How the server shares its time, and what it does when a client or the server itself stops."""

import errno
import json
import mimetypes
import re
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

import napoleon_sim as nap
from napoleon_sim.analysis.solver import first_use
from napoleon_sim.api.options import setting_up
from napoleon_sim.practice.trainer import Trainer
from napoleon_sim.strategies.bidders import shelf, solved_file
from napoleon_sim.web.thinking import ASKER, Abandoned, Asker, Thinking
from tests.web.client import play, progress_in, server

PATIENCE = 120
UNSOLVED = "/api/advice?hand=AS+KS+9S+TH+JD&pack=24&players={}"


def until(is_so):
    deadline = time.monotonic() + PATIENCE
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Endless:
    """Work that plays batches until it is stopped."""

    def __init__(self, thinking):
        self.thinking, self.batches, self.has_ended = thinking, 0, False

    def __call__(self):
        try:
            with setting_up({"progress": self.thinking.tell}) as setup:
                for _ in setup.runner.batches(lambda *_: None, range(10**9), "Solving", largest=1):
                    self.batches += 1
        finally:
            self.has_ended = True


def ask(thinking, asker, work):
    ASKER.set(asker)
    return thinking.answer(work)


def test_long_work_holds_up_no_answer_stands_aside_for_it_and_stops_when_its_asker_leaves():
    thinking, askers = Thinking(), [Asker() for _ in range(3)]
    works = [Endless(thinking) for _ in askers]

    def batches_meanwhile():
        before = sum(work.batches for work in works)
        time.sleep(0.1)
        return sum(work.batches for work in works) - before

    with ThreadPoolExecutor(3) as pool:
        replies = [pool.submit(ask, thinking, *pair) for pair in zip(askers, works, strict=True)]
        try:
            until(lambda: all(work.batches > 100 for work in works))
            assert min(ask(thinking, Asker(), batches_meanwhile) for _ in range(3)) <= 6
        finally:
            for asker in askers:
                asker.has_left.set()
    assert all(isinstance(reply.exception(), Abandoned) for reply in replies)
    until(lambda: all(work.has_ended for work in works))


def test_progress_and_puzzles_answer_while_deals_wait_to_be_graded(tmp_path, monkeypatch):
    released, grade = threading.Event(), Trainer.grade
    monkeypatch.setattr(Trainer, "grade", lambda *given: released.wait(PATIENCE) and grade(*given))
    client = server(tmp_path)
    play(client, 2)
    assert [client.get(f"/api/{name}").json()["waiting"] for name in ("progress", "puzzles")] == [
        2,
        2,
    ]
    released.set()
    assert progress_in(client)["deals"] == 2


def test_the_pages_types_do_not_depend_on_the_registry(tmp_path, monkeypatch):
    mimetypes.init()
    for ending in (".js", ".css", ".html", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")
    client = server(tmp_path)
    types = [
        client.get(f"/{name}").headers["Content-Type"] for name in ("main.js", "style.css", "")
    ]
    assert [each.partition(";")[0] for each in types] == [
        "text/javascript",
        "text/css",
        "text/html",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C can't be sent to one process")
def test_a_dropped_request_stops_its_solve_and_nothing_prints_a_traceback(own_shelf):
    def sent(request):
        connection = socket.create_connection(("127.0.0.1", port))
        connection.sendall(request.replace("\n", " HTTP/1.1\r\nHost: 127.0.0.1\r\n", 1).encode())
        return connection

    def is_solving():
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://127.0.0.1:{port}/api/solving") as reply:
            return "Solving" in json.load(reply).get("label", "")

    half_an_upload = "POST /api/review\nContent-Length: 500\r\n\r\nAS KS"
    with subprocess.Popen(
        [sys.executable, "-m", "napoleon_sim", "serve", "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            port = int(re.search(r":(\d+)/", process.stdout.readline())[1])
            sent(half_an_upload).close()
            with closing(sent(f"GET {UNSOLVED.format(3)}\n\r\n")):
                until(is_solving)
            until(lambda: not is_solving())
            assert not list(own_shelf.glob("solved/*.npz"))
            with closing(sent(f"GET {UNSOLVED.format(4)}\n\r\n")) as waiting:
                with closing(sent(half_an_upload)):
                    until(is_solving)
                    process.send_signal(signal.SIGINT)
                    _, errors = process.communicate(timeout=PATIENCE)
                assert b" 503 " in waiting.recv(100)
        finally:
            process.kill()
    said = [line for line in errors.splitlines() if line and not line.startswith("Compiling")]
    assert (process.returncode, said) == (130, [])


def test_a_full_data_disk_does_not_stop_advice_under_new_rules(
    rough_solves, own_shelf, monkeypatch
):
    def no_room(file, **arrays):
        raise OSError(errno.ENOSPC, "No space left on device")

    for save in ("savez", "savez_compressed"):
        monkeypatch.setattr(
            solved_file, "np", SimpleNamespace(**vars(solved_file.np) | {save: no_room})
        )
    monkeypatch.setattr(shelf, "_held", {})
    assert server(own_shelf).get(UNSOLVED.format(2)).json()["best"]
    assert (len(shelf._held), list(own_shelf.glob("solved/*"))) == (1, [])


def test_a_solves_progress_never_restarts(rough_solves):
    told = []
    nap.chart("solved", players=2, pack=24, progress=lambda *step: told.append(step))
    solving = [(done, done / total) for label, done, total in told if label.startswith("Solving")]
    assert [share for _, share in solving] == sorted(share for _, share in solving)
    assert solving[-1][0] >= first_use._MOST_DEALS
