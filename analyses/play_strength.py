"""How strong are `expert` and `search`? The tables in docs/play.md come from here.

    python -m analyses.play_strength [expert] [search]

It seats one lone player at a time. `nap compare` would also seat a field of `search`, which
takes five times as long for the same margin.
"""

import sys
from functools import partial

import numpy as np

import napoleon_sim as nap
from napoleon_sim.analysis import stats
from napoleon_sim.api.options import setting_up
from napoleon_sim.kernel.jobs.moments import Sums, moments
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.table import Table
from napoleon_sim.present.display import plus_minus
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


def expert_table() -> None:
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


def rotations(lones: list[list[Table]], first: int, count: int) -> Sums:
    """Each lone player's chips, summed over its seats."""
    chips = [
        sum(transcribe(table, first, count).chips[:, seat] for seat, table in enumerate(tables))
        for tables in lones
    ]
    return moments(np.array(chips, np.int32))


def search_table() -> None:
    print("| Field | Players | Deals | `search` wins | More than `expert` does by |")
    for field, players, deals in (("expert", 4, 8000), *(("greedy", n, 5000) for n in (2, 4, 6))):
        with setting_up({"players": players}) as setup:
            names = [f"counter+{player}" for player in ("search", "expert", field)]
            *lones, rest = load_entrants(as_strategies(names), setup.rules, players)
            seats = range(players)
            tables = [
                [setup.table([lone if at == seat else rest for at in seats]) for seat in seats]
                for lone in lones
            ]
            total = setup.runner.total(partial(rotations, tables), deals)
        found = stats.Moments(total, setup.most_chips * players)
        gains = (
            plus_minus(*gain.scaled(1 / players), 3) for gain in (found.mean(0), found.gap(0, 1))
        )
        print(f"| `{field}` | {players} | {deals:,} | {' | '.join(gains)} |", flush=True)


if __name__ == "__main__":
    for table in sys.argv[1:] or ("expert", "search"):
        {"expert": expert_table, "search": search_table}[table]()
