"""What the reasons add to a warm answer. They may add at most a fifth."""

import time
from functools import partial
from typing import Any
from unittest import mock

import napoleon_sim as nap
from analyses.benchmarks.measuring import HAND, release, show

_IN_PLAY = {"bids": "3,p,p,p", "seat": 1, "played": "AS 3S 4C 7S"}
_QUESTIONS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "advise": ("advise", HAND, {}),
    "advise, with a lead to explain": ("advise", "AS AH AD KC 2C", {}),
    "advise, two players": ("advise", "QS JH 8H 7C 3C", {"players": 2}),
    "advise, in mid-play": ("advise", HAND, _IN_PLAY),
    "odds --bid 3": ("odds", HAND, {"bid": 3}),
}


def _seconds(name: str, hand: str, **options: Any) -> float:
    start = time.perf_counter()
    str(getattr(nap, name)(hand, **options))
    return time.perf_counter() - start


def _seconds_unexplained(name: str, hand: str, **options: Any) -> float:
    """With one deal to replay, no reason is sought."""
    with mock.patch("napoleon_sim.analysis.reasons.replays._MOST_DEALS", 1):
        return _seconds(name, hand, **options)


def measure() -> None:
    print("| Answer | Times without reasons | Times the release | Seconds |")
    for label, (name, hand, options) in _QUESTIONS.items():
        timers = (_seconds, _seconds_unexplained, release().seconds)
        sides = [partial(timer, name, hand, threads=1, **options) for timer in timers]
        for side in sides:
            side()  # to warm it
        show(label, *sides, runs=7)
