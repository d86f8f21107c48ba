"""Deals a second in `nap simulate`, against the last release and against the yardstick."""

from functools import partial

from analyses.benchmarks.measuring import AVX2, NOW, USER_CODE, release, show, yardstick

GREEDY = "counter+greedy"
STRATEGIES = {
    GREEDY: (GREEDY, "10M"),
    "A user's copy of greedy": (f"counter+{USER_CODE}:my_greedy", "4M"),
    "counter+sense": ("counter+sense", "8M"),
    "solved+expert": ("solved+expert", "2M"),
}


def measure() -> None:
    print("| One thread | Times the release | Times the yardstick | Deals a second |")
    for target, settings in (("native", {}), ("haswell", AVX2)):
        versions = NOW.given(**settings), release().given(**settings)
        for label, (strategy, deals) in STRATEGIES.items():
            for players in (2, 4, 6) if label in (GREEDY, "solved+expert") else (4,):
                now, then = (
                    partial(each.speed, "simulate", strategy, players=players, deals=deals)
                    for each in versions
                )
                baseline = partial(yardstick, players, target)
                show(f"{target}, {label}, {players} players", now, then, baseline, runs=3)

    print("\n| Two threads | Times one | Deals a second |")
    show("Two yardsticks side by side", partial(yardstick, copies=2), yardstick)
    for label, (strategy, deals) in STRATEGIES.items():
        alone = partial(NOW.speed, "simulate", strategy, deals=deals)
        show(label, partial(alone, threads=2), alone)

    print(f"\n| Four players | Times {GREEDY} | Deals a second |")
    usual = partial(NOW.speed, "simulate", GREEDY, deals="10M")
    others = {
        "A joker": partial(usual, joker=True),
        "A widow": partial(usual, rules={"draw": 1}),
        "foster's rules": partial(usual, rules="foster"),
        "An unshuffled pack": partial(usual, rules="unshuffled"),
        "nap match": partial(NOW.speed, "match", GREEDY, deals="10M"),
        "nap match, unshuffled": partial(
            NOW.speed, "match", GREEDY, deals="10M", rules="unshuffled"
        ),
        "A user's copy of counter": partial(
            NOW.speed, "simulate", f"{USER_CODE}:my_counter+greedy", deals="10M"
        ),
    }
    for label, other in others.items():
        show(label, other, usual, runs=3)
