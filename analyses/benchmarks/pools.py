"""`match` with a pool, which must run at two thirds of its speed without, in fixed memory."""

from functools import partial

from analyses.benchmarks.measuring import NOW, show


def _megabytes(deals: str) -> float:
    return NOW.command("match", "counter+greedy", "--rules", "pool", "--deals", deals).megabytes


def measure() -> None:
    print("| Question | Times the baseline | Deals a second, or MB |")
    for strategy, deals in (("counter+greedy", "10M"), ("solved+greedy", "10M"), ("solved", "1M")):
        plain = partial(NOW.speed, "match", strategy, deals=deals)
        pooled = partial(plain, rules="pool")
        pooled()  # to warm it
        show(f"The speed of match {strategy} --rules pool, to match", pooled, plain, runs=3)
    many, few = partial(_megabytes, "100M"), partial(_megabytes, "10M")
    show("Peak memory of match --rules pool at 100M deals, to that at 10M", many, few, runs=1)
