"""Whether the web server stays quick: after requests are dropped, and as the history grows."""

import json
import os
import re
import shutil
import socket
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

from analyses.benchmarks.measuring import HAND, NOW, RELEASE, ROOT, Version, release, show

_ADVICE = f"advice?hand={quote(HAND)}"
_UNSOLVED = (f"{_ADVICE}&rules=foster", f"{_ADVICE}&rules=hoffmann")
_DEALS = 2000
_SECONDS_BEFORE_LEAVING = 2
_OPENER = build_opener(ProxyHandler({}))


@contextmanager
def _serving(deals: int = 0) -> Iterator[int]:
    """Give the port of a server that has no solves kept, and so many graded deals and puzzles."""
    with tempfile.TemporaryDirectory() as folder:
        if deals:
            _write_history(Path(folder, "practice.sqlite"), deals)
        command = ("-m", "napoleon_sim", "serve", "--port", "0", "--data", folder)
        with NOW.given(XDG_DATA_HOME=folder).start(*command) as server:
            try:
                assert server.stdout
                [port] = map(int, re.findall(rb":(\d+)/", server.stdout.readline()))
                while _answer(port, "progress")["waiting"]:
                    pass
                yield port
            finally:
                server.kill()


def _write_history(path: Path, deals: int) -> None:
    """Copy one deal and one puzzle of a released file, again and again."""
    shutil.copy(ROOT / "tests" / "released" / RELEASE / "practice.sqlite", path)
    graded = "line, opponents, hinted, grades"
    with closing(sqlite3.connect(path)) as database, database:
        for number in range(deals - 1):
            database.execute(f"INSERT INTO deals ({graded}) SELECT {graded} FROM deals LIMIT 1")
            database.execute(
                "INSERT INTO puzzles (puzzle, position, due) SELECT puzzle, ?, due FROM puzzles "
                "LIMIT 1",
                [number],
            )


def _answer(port: int, route: str) -> Any:
    with _OPENER.open(f"http://127.0.0.1:{port}/api/{route}") as reply:
        return json.load(reply)


def _seconds(port: int, route: str) -> float:
    start = time.perf_counter()
    _answer(port, route)
    return time.perf_counter() - start


def _advice_beside_solves(port: int) -> None:
    def usual() -> float:
        return statistics.median(_seconds(port, _ADVICE) for _ in range(5))

    idle = usual()
    with ExitStack() as askers:
        for route in _UNSOLVED:
            asker = askers.enter_context(socket.create_connection(("127.0.0.1", port)))
            asker.sendall(f"GET /api/{route} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
        time.sleep(_SECONDS_BEFORE_LEAVING)
        waited_for = usual()
    for label, seconds in (("waited for", waited_for), ("dropped", usual())):
        print(f"| Two solves, {label} | {seconds / idle:.3g} | {seconds:.3g} / {idle:.3g} |")


def _megabytes(version: Version) -> float:
    """Give the server's peak memory over some advice, some odds and a solve."""
    with tempfile.TemporaryDirectory() as folder:
        command = ("-m", "napoleon_sim", "serve", "--port", "0", "--data", folder)
        with version.given(XDG_DATA_HOME=folder).start(*command) as server:
            assert server.stdout
            [port] = map(int, re.findall(rb":(\d+)/", server.stdout.readline()))
            for route in (_ADVICE, f"odds?hand={quote(HAND)}", _UNSOLVED[0]):
                _answer(port, route)
            server.kill()
            return os.wait4(server.pid, 0)[2].ru_maxrss / 1000


def measure() -> None:
    with _serving(_DEALS) as short, _serving(10 * _DEALS) as long:
        print(f"| At {10 * _DEALS:,} deals | Times that at {_DEALS:,} | Seconds |")
        for route in ("progress", "puzzles"):
            show(route, partial(_seconds, long, route), partial(_seconds, short, route), runs=21)
        print("\n| Advice beside | Times an idle server's | Seconds |")
        _advice_beside_solves(short)
    print("\n| The server | Times the release | MB |")
    show("Peak memory", partial(_megabytes, NOW), partial(_megabytes, release()), runs=3)
