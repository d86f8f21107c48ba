"""Twenty local clients at once for a minute, against a server that this starts. Linux only.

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
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import napoleon_sim as nap

CLIENTS, SECONDS = 20, 60
QUESTIONS = [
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
        address, opener = (
            re.search(r"http\S+", server.stdout.readline())[0],
            build_opener(ProxyHandler({})),
        )

        def ask(index: int) -> None:
            with opener.open(f"{address}api/advice?{urlencode(QUESTIONS[index])}") as response:
                assert json.load(response)["options"] == expected[index]

        def client(number: int) -> int:
            answers = 0
            while time.monotonic() < end:
                ask((number + answers) % len(QUESTIONS))
                answers += 1
            return answers

        def megabytes() -> int:
            return (
                int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1])
                // 1000
            )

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
                sizes = [time.sleep(SECONDS / 6) or megabytes() for _ in range(6)]
                print(f"{sum(running)} right answers and no errors. Megabytes: {sizes}")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
