"""The commands that take many seconds, against the last release and in the yardstick's deals.

The release's report needs `pip install scikit-learn`.
"""

import tempfile

from analyses.benchmarks.measuring import NOW, ROOT, release, yardstick

_JOBS = {
    "nap simulate counter+greedy, 10M deals": ("simulate", "counter+greedy", "--deals", "1e7"),
    "The same, with 300M deals": ("simulate", "counter+greedy", "--deals", "3e8"),
    "nap exploit": ("exploit",),
    "The first use of the pub rules": (
        "chart",
        "--players",
        "5",
        "--rules",
        str(ROOT / "analyses/pub.toml"),
    ),
    "nap solve": ("solve", "--out", "{}/solved.npz"),
    "nap report": ("report", "--out", "{}/report"),
}


def measure() -> None:
    print("| On every core | Times the release | Yardstick deals | Seconds | Peak MB |")
    for version in (NOW, release()):  # so that neither has to compile
        version.command("exploit", "--deals", "100")
        version.command("compare", "solved", "counter+greedy", "counter+sense", "--deals", "1")
    for label, arguments in _JOBS.items():
        runs = []
        for version in (NOW, release()):
            with tempfile.TemporaryDirectory() as empty:
                own = (argument.replace("{}", empty) for argument in arguments)
                runs.append(version.given(XDG_DATA_HOME=empty).command(*own))
        now, then = runs
        cells = (
            f"{now.seconds / then.seconds:.3g}",
            f"{now.seconds * yardstick() / 1e6:.0f}M",
            f"{now.seconds:.3g} / {then.seconds:.3g}",
            f"{now.megabytes:.0f} / {then.megabytes:.0f}",
        )
        print(f"| {label} | {' | '.join(cells)} |", flush=True)
