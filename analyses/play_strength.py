"""How strong are `expert` and `search`? The tables in docs/play.md come from here.

    python -m analyses.play_strength [expert] [search]

It seats one lone player at a time. `nap compare` would also seat a field of `search`, which
takes five times as long for the same margin.
"""

import sys
from functools import partial

import napoleon_sim as nap
from napoleon_sim.analysis import stats
from napoleon_sim.analysis.display import plus_minus
from napoleon_sim.analysis.setup import setting_up
from napoleon_sim.kernel.moments import moments
from napoleon_sim.kernel.tally import record
from napoleon_sim.strategies import as_strategies, load_entrants

SETTINGS = {
    "`counter`, 2 players": ("counter", {"players": 2}),
    "`counter`, 4 players": ("counter", {}),
    "`counter`, 6 players": ("counter", {"players": 6}),
    "`bold`": ("bold", {}),
    **{f"`always-{bid}`": (f"always-{bid}", {}) for bid in range(1, 6)},
    "24 cards, 3 players": ("chances", {"pack": 24, "players": 3}),
    "28 cards": ("chances", {"pack": 28}),
    "32 cards, 5 players": ("chances", {"pack": 32, "players": 5}),
    "Misère, no trumps": (lambda hands, auction: "misere", {"rules": "foster"}),
    "Misère with trumps": (lambda hands, auction: "misere", {"rules": "baxter-wray"}),
    "Every bidder settled": ("counter", {"settle": "every-bidder"}),
}


def expert_table():
    print("| Bidding and rules | From `greedy` | Declaring | Defending | From `sense` |")
    for name, (bidder, options) in SETTINGS.items():
        greedy, sense = (
            nap.compare([(bidder, "expert"), (bidder, field)], deals=100_000, **options)
            for field in ("greedy", "sense")
        )
        rows = [greedy.pairs[:1], greedy.breakdown.query("bid == 'all'")[:2], sense.pairs[:1]]
        cells = [
            plus_minus(row.chips_per_deal, row.low, row.high, 3)
            for frame in rows
            for row in frame.itertuples()
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def rotations(tables, first, count):
    chips = sum(record(table, first, count).chips[:, seat] for seat, table in enumerate(tables))
    return moments(chips[None].astype("int32"))


def lone_gain(lone, field, players, deals):
    with setting_up({"players": players}) as setup:
        one, rest = load_entrants(as_strategies([lone, field]), setup.rules, players)
        seats = range(players)
        tables = [setup.table([one if at == seat else rest for at in seats]) for seat in seats]
        total = setup.runner.total(partial(rotations, tables), deals)
        return stats.Moments(total, setup.most_chips * players).mean(0).scaled(1 / players)


def search_table(deals=8000):
    print("| Field | Players | `search` wins | `expert` wins, on the same deals |")
    for field, players in (
        ("expert", 4),
        ("sense", 4),
        ("greedy", 2),
        ("greedy", 4),
        ("greedy", 6),
    ):
        gains = [
            lone_gain(f"counter+{lone}", f"counter+{field}", players, deals)
            for lone in ("search", "expert")
        ]
        cells = " | ".join(plus_minus(*gain, 3) for gain in gains)
        print(f"| `{field}` | {players} | {cells} |", flush=True)


if __name__ == "__main__":
    for table in sys.argv[1:] or ("expert", "search"):
        {"expert": expert_table, "search": search_table}[table]()
