"""The built-in bidders."""

from functools import lru_cache, partial
from typing import NamedTuple

from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.strategies.bidders import baselines, books, chances
from napoleon_sim.strategies.bidders.shelf import solved
from napoleon_sim.strategies.bidders.tabulate import Bidder, TableMaker, table_of

DEFAULT_BIDDER = "solved"
BEST_HEURISTIC = "chances"


class BuiltIn(NamedTuple):
    description: str
    make: TableMaker


_FUNCTIONS: dict[str, Bidder] = {
    "sure": books.sure,
    "foster": books.foster,
    "hoffmann": books.hoffmann,
    "baxter-wray": books.baxter_wray,
    "counter": baselines.counter,
    **{f"always-{bid}": baselines.always(bid) for bid in range(1, 6)},
    "never": baselines.always(0),
}
_TABLES: tuple[TableMaker, ...] = (
    solved,
    chances.chances,
    chances.cautious,
    chances.bold,
    baselines.random,
)
BIDDERS = {make.__name__: BuiltIn(make.__doc__ or "", make) for make in _TABLES} | {
    name: BuiltIn(bidder.__doc__ or "", partial(table_of, bidder, name))
    for name, bidder in _FUNCTIONS.items()
}


def built_in_table(name: str, rules: Rules, players: int) -> BidTable:
    # A solve may finish at any time, so that one is looked for afresh.
    return solved(rules, players) if name == "solved" else _unchanging(name, rules, players)


@lru_cache(maxsize=256)
def _unchanging(name: str, rules: Rules, players: int) -> BidTable:
    return BIDDERS[name].make(rules, players)
