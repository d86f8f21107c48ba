"""The first `advise` under rules that have to be solved, against the last release."""

import shutil
import statistics
import tempfile
from pathlib import Path

from analyses.benchmarks.measuring import AVX2, NOW, Finished, Version, release

_HAND = "AS KS 9S TH 9D"
_NEW_SETS = ("peep", "sir-garnet", "floater", "pool", "unshuffled")
_RUNS = 2


def _first_advice(version: Version, rules: str) -> Finished:
    """Ask with no solve kept, and a cache that has compiled code but nothing of these rules."""
    with tempfile.TemporaryDirectory() as folder:
        cache = shutil.copytree(version.settings["XDG_CACHE_HOME"], Path(folder, "cache"))
        fresh = version.given(XDG_CACHE_HOME=str(cache), XDG_DATA_HOME=folder)
        return fresh.command("advise", _HAND, "--rules", rules)


def _compile(version: Version, folder: Path, is_now: bool) -> None:
    """Use each sort of rule at another table, which shares only its code with those timed."""
    for rules in ("standard", "pub", *(_NEW_SETS if is_now else ())):
        other = ("--rules", rules, "--players", "2", "--joker")
        version.given(XDG_DATA_HOME=str(folder)).command("advise", _HAND, *other)
    version.command("advise", _HAND)


def _row(label: str, now: list[Finished], then: list[Finished]) -> None:
    ours, theirs = (statistics.median(run.seconds for run in runs) for runs in (now, then))
    cells = f"{ours / theirs:.2f} | {ours:.3g} / {theirs:.3g}"
    print(f"| {label} | {cells} | {now[0].megabytes:.0f} / {then[0].megabytes:.0f} |", flush=True)


def measure() -> None:
    print("| The first advice | Times the release | Seconds | Peak MB |")
    for target, settings in (("native", {}), ("AVX2", AVX2)):
        with tempfile.TemporaryDirectory() as name:
            stakes, folder = Path(name, "stakes.toml"), Path(name)
            stakes.write_text("[contracts]\nnap = { win = 12, lose = 6 }\n")
            now, then = (each.given(XDG_CACHE_HOME=name, **settings) for each in (NOW, release()))
            _compile(now, folder, is_now=True)
            _compile(then, folder, is_now=False)
            for label, rules in (
                ("pub", "pub"),
                ("other stakes", str(stakes)),
                ("foster", "foster"),
            ):
                runs = [[_first_advice(each, rules) for each in (now, then)] for _ in range(_RUNS)]
                ours, theirs = map(list, zip(*runs, strict=True))
                _row(f"{target}, {label}", ours, theirs)
            for rules in _NEW_SETS:
                _row(f"{target}, {rules}, to foster", [_first_advice(now, rules)], theirs)
