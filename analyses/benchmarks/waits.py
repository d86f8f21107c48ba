"""How long whole commands take, against the last release and against importing the libraries."""

import tempfile
from functools import partial

from analyses.benchmarks.measuring import HAND, NOW, Version, importing, release, show

_GREEDY = ("advise", HAND, "--play", "greedy", "--opponents", "counter+greedy")
_WARM = {
    "--help": ("--help",),
    "advise, greedy all round": _GREEDY,
    "advise": ("advise", HAND),
    "advise, a close call": ("advise", "KS QS 7S 5H 3D"),
    "advise, in mid-play": (
        "advise",
        HAND,
        "--bids",
        "3,p,p,p",
        "--seat",
        "1",
        "--played",
        "AS 3S 5S 7H",
    ),
    "advise, with plans to race": (
        *("advise", "AC 4C AH 3C 2D", "--bids", "5,p,p,p", "--seat", "4"),
        *("--played", "AD 4S 3S 2D QD 6C 6S"),
    ),
    "advise, two players, exact": (*_GREEDY, "--players", "2"),
    "compare": ("compare", "solved", "bold", "--deals", "200000"),
}
_FIRST = (
    ("advise", HAND),
    ("simulate", "--deals", "1"),
    ("compare", "solved", "bold", "--deals", "1"),
    ("odds", HAND),
)


def _seconds(version: Version, arguments: tuple[str, ...]) -> float:
    return version.command(*arguments).seconds


def measure() -> None:
    print("| Command | Times the release | Times the import | Seconds |")
    with tempfile.TemporaryDirectory() as empty:
        versions = NOW.given(XDG_CACHE_HOME=empty), release().given(XDG_CACHE_HOME=empty)
        for arguments in _FIRST:
            now, then = (each.command(*arguments) for each in versions)
            print(
                f"| The first {arguments[0]} | {now.seconds / then.seconds:.3g} "
                f"| {now.seconds / importing():.3g} | {now.seconds:.3g} / {then.seconds:.3g}; "
                f"{now.megabytes:.0f} / {then.megabytes:.0f} MB |"
            )
        for label, command in _WARM.items():
            show(label, *(partial(_seconds, each, command) for each in versions), importing, runs=3)

    _after_a_rare_auction()


def _after_a_rare_auction() -> None:
    print("\n| After 1,2,3,4,pass at six players | Times speaking first | Seconds |")
    hand, bids = "KS TS 4S AH 9D", "1,2,3,4,pass"
    table = {"players": 6, "opponents": "counter+greedy", "deals": 300_000}
    flags = [f"--{key}={value}" for key, value in table.items()]
    for label, version in (("Now", NOW), ("The release", release())):
        for play in ("expert", "greedy"):
            first = partial(version.seconds, "advise", hand, play=play, **table)
            show(f"{label}, playing as {play}", partial(first, bids=bids), first)
        peak = version.command("advise", hand, f"--bids={bids}", *flags).megabytes
        print(f"| {label}, peak memory | | {peak:.0f} MB |")
