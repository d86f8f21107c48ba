"""Twenty local clients at once for a minute, against a server that this starts.

Every answer is checked against the same call in Python.
"""

import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import psutil

import napoleon_sim as nap

CLIENTS, SECONDS = 20, 60
QUESTIONS: list[dict[str, Any]] = [
    {"hand": "AS KS 9S 4H 2D"},
    {"hand": "KS QS 7S 5H 3D", "bids": "2,pass"},
    {"hand": "AH 9H 8H 3H KC", "players": 6, "bids": "pass,2,3"},
    {"hand": "QS 9S QH TH JD", "players": 3, "settle": "every-bidder"},
]


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    expected = [nap.advise(**question).to_dict()["options"] for question in QUESTIONS]
    serve = [sys.executable, "-m", "napoleon_sim", "serve", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        [address] = re.findall(r"http\S+", server.stdout.readline())
        opener = build_opener(ProxyHandler({}))

        def ask(index: int) -> None:
            with opener.open(f"{address}api/advice?{urlencode(QUESTIONS[index])}") as response:
                assert json.load(response)["options"] == expected[index]

        def client(number: int) -> int:
            answers = 0
            while time.monotonic() < end:
                ask((number + answers) % len(QUESTIONS))
                answers += 1
            return answers

        def megabytes_after(seconds: float) -> int:
            time.sleep(seconds)
            return psutil.Process(server.pid).memory_info().rss // 1_024_000

        try:
            pairs = [
                (timed(lambda: ask(0)), timed(lambda: nap.advise(**QUESTIONS[0]))) for _ in range(9)
            ]
            print(
                "Seconds by the web and in Python:",
                *(f"{statistics.median(side):.3f}" for side in zip(*pairs, strict=True)),
            )
            end = time.monotonic() + SECONDS
            with ThreadPoolExecutor(CLIENTS) as pool:
                running = pool.map(client, range(CLIENTS))
                sizes = [megabytes_after(SECONDS / 6) for _ in range(6)]
                print(f"{sum(running)} right answers and no errors. Megabytes: {sizes}")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
