"""The lab for card players: a player in plain Python, and the search for card leaks."""

from functools import partial
from pathlib import Path

from analyses.benchmarks.measuring import NOW, SCRATCH, show, yardstick

_TRIVIAL = """
from napoleon_sim.cards import lowest

turns = 0


def play(view):
    global turns  # which numba can't compile
    turns += 1
    return lowest(view.legal)
"""


def measure() -> None:
    print("| Question | Times the baseline | Each |")
    file = Path(SCRATCH.name, "trivial.py")
    file.write_text(_TRIVIAL)
    in_python = partial(NOW.speed, "simulate", f"counter+{file}:play", deals=20_000)
    show("A trivial player in Python, deals a second against the yardstick", in_python, yardstick)
    for strategy in ("counter+greedy", "solved+expert"):
        exploit = partial(NOW.seconds, "exploit", strategy)
        for cards in (True, False):  # to compile
            exploit(cards=cards, deals=1000)
        label = f"`exploit {strategy} --cards`, seconds against `exploit`"
        show(label, partial(exploit, cards=True), exploit, runs=1)
