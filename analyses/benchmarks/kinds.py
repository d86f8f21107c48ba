"""Questions about kinds of hand, beside the same question about one hand.

A breakdown by players may take twice the plain answers at its sizes, a rare kind should be as quick
as a common one, and memory must not grow with the deals.
"""

from functools import partial

from analyses.benchmarks.measuring import HAND, NOW, show

_COMMON, _USUAL, _RARE = "trumps>=2", "top_trumps=2, side_aces=1", "sure_tricks=5"
"""Every hand, one in 226, and one in 649,740."""


def _plain_at_each_size(**options: int) -> float:
    return sum(NOW.seconds("odds", HAND, players=players, **options) for players in range(2, 8))


def _megabytes(deals: str) -> float:
    question = ("--where", _USUAL, "--by", "trumps,players", "--bid", "3", "--deals", deals)
    return NOW.command("odds", *question, "--play", "greedy", "--opponents", "greedy").megabytes


def measure() -> None:
    print("| Question | Times the baseline | Seconds or MB |")
    NOW.seconds("odds", where=_USUAL, by="players", deals=100)  # to warm it
    # Unless the deals are given, a plain answer for two players counts every hand, which is slower.
    for flags, options in (("", {}), (" --bid 3 --deals 200k", {"bid": 3, "deals": 200_000})):
        for where in (_COMMON, _USUAL):
            show(
                f"odds --where '{where}' --by players{flags}, to plain odds",
                partial(NOW.seconds, "odds", where=where, by="players", **options),
                partial(_plain_at_each_size, **options),
                runs=3,
            )
    rare, common = (partial(NOW.seconds, "odds", where=where) for where in (_RARE, _COMMON))
    show("odds for a kind dealt once in 649,740, to that for every hand", rare, common, runs=3)
    plain, pooled = (partial(NOW.seconds, "advise", HAND, pool=pool) for pool in (None, 20))
    plain()
    show("advise --pool 20, to advise", pooled, plain, runs=3)
    many, few = partial(_megabytes, "5M"), partial(_megabytes, "200k")
    show("Peak memory of odds --by at 5M deals a table, to that at 200,000", many, few, runs=1)
