"""How strong are `expert` and `search`?"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import napoleon_sim as nap
from napoleon_sim.analysis.compare import cost_at_table
from napoleon_sim.analysis.maxims.play_crib import maxims_for
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.api.options import Shared, setting_up
from napoleon_sim.present.display import plus_minus
from napoleon_sim.rules.contracts import titled
from napoleon_sim.strategies import STRONGEST
from napoleon_sim.strategies.players.baselines import GREEDY
from napoleon_sim.strategies.players.maxims import player_by

SETTINGS: dict[str, tuple[Any, dict[str, Any]]] = {
    "`counter`, 2 players": ("counter", {"players": 2}),
    "`counter`, 4 players": ("counter", {}),
    "`counter`, 6 players": ("counter", {"players": 6}),
    "`bold`": ("bold", {}),
    "`counter`, 7 players": ("counter", {"players": 7}),
    "`counter`, with a widow": ("counter", {"rules": {"draw": 1}}),
    **{f"`always-{bid}`": (f"always-{bid}", {}) for bid in range(1, 6)},
    "24 cards, 3 players": ("chances", {"pack": 24, "players": 3}),
    "28 cards": ("chances", {"pack": 28}),
    "32 cards, 5 players": ("chances", {"pack": 32, "players": 5}),
    "52 cards and a joker": ("chances", {"joker": True}),
    "Misère, no trumps": (lambda hands, auction: "misere", {"rules": "foster"}),
    "Misère with trumps": (lambda hands, auction: "misere", {"rules": "baxter-wray"}),
    "Every bidder settled": ("counter", {"settle": "every-bidder"}),
}


PUB: dict[str, Any] = {"rules": Path(__file__).with_name("pub.toml"), "players": 5}
PACKS: dict[str, dict[str, Any]] = {f"{size} cards": {"pack": size} for size in range(24, 53, 4)}
SEARCHED: dict[str, tuple[str, str, int, dict[str, Any]]] = {
    "2 players": ("solved", "expert", 4000, {"players": 2}),
    "4 players": ("solved", "expert", 4000, {}),
    "28 cards, Misère, 5 players": ("solved", "expert", 400, PUB),
    "2 players, `greedy`": ("solved", "greedy", 1500, {"players": 2}),
}


def expert_table() -> None:
    """Each figure is the chips a deal that `expert` wins from a field with the same bidding, over
    every seat of 200,000 deals, with seed 1. There are four players unless stated. Stripped packs
    and the joker bid as `chances`, and every seat bids Misère in those rows.
    """
    print("| Bidding and rules | From `greedy` | Declaring | Defending | From `sense` |")
    for name, (bidder, options) in SETTINGS.items():
        greedy, sense = (
            nap.compare([(bidder, "expert")], field=(bidder, field), deals=200_000, **options)
            for field in ("greedy", "sense")
        )
        rows = [greedy.pairs[:1], greedy.breakdown.query("bid == 'all'")[:2], sense.pairs[:1]]
        cells = [
            plus_minus(row.chips_per_deal, row.low, row.high, 3)
            for frame in rows
            for row in frame.itertuples()
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def search_table() -> None:
    """Each figure is in chips a deal, with seed 1 and `solved` bidding unless stated. What `search`
    wins from `expert` is a lower bound on what `expert`'s play gives away.
    """
    print("| Table | Field | Deals | `search` wins | More than `expert` does by |")
    for name, (bidder, field, deals, options) in SEARCHED.items():
        rivals = [(bidder, "search"), (bidder, "expert")]
        found = nap.compare(rivals, field=(bidder, field), deals=deals, threads=1, **options)
        wins, gap = found.pairs.iloc[0], found.gaps.iloc[0]
        sign = 1 if "search" in gap.better else -1
        low, high = sorted((sign * gap.low, sign * gap.high))
        more = plus_minus(sign * gap.gap, low, high, 3)
        figure = plus_minus(wins.chips_per_deal, wins.low, wins.high, 3)
        print(f"| {name} | `{field}` | {found.deals:,} | {figure} | {more} |", flush=True)


def maxims_table() -> None:
    """Each figure is the chips a deal that one seat gives up by its cards at a table of
    `solved+expert`. The maxims are chosen with seed 1, and scored on two million hands of seed 2.
    """
    print("| Table | `greedy` | The maxims |")
    tables: dict[str, Shared] = {f"{size} players": {"players": size} for size in (2, 4, 6)}
    tables["`pub`, 4 players"] = {"rules": "pub"}
    for name, options in tables.items():
        with setting_up(options) as setup:
            [best] = entrants_for(setup, [STRONGEST])
            players = GREEDY, player_by(maxims_for(setup, best))
            fresh, deals = replace(setup, seed=2), 2_000_000 // setup.players
            costs = [
                cost_at_table(fresh, best._replace(player=own), best, deals) for own in players
            ]
        cells = (plus_minus(*cost, 3, sign="") for cost in costs)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def open_cards_table(deals: int = 3000) -> None:
    """This is how often the contract is made in play, and how often it could be with every card
    seen, on 3,000 deals with seed 1. Misère is bid by `solved`, and the rest at four by `chances`.
    """
    print("| Table | Contract | Deals | Made | With open cards |")
    for name, options in {**PACKS, "28 cards, Misère, 5 players": PUB}.items():
        is_misere = "rules" in options
        played = nap.deals("solved" if is_misere else "chances", deals=deals, **options)
        bid, made, proved = "misere" if is_misere else "3", [], []
        for _, seats in played.groupby("deal"):
            if (seats.call[seats.declarer] == bid).any():
                first = int(seats.declarer.to_numpy().argmax())
                hands = [*seats.hand[first:], *seats.hand[:first]]
                best = nap.double_dummy(hands, bid=bid, **options).leads.tricks[0]
                made.append(seats.chips.iloc[first] > 0)
                proved.append(best == 0 if is_misere else best >= 3)
        cells = (f"{sum(own) / len(own):.0%} ±{98 / len(own) ** 0.5:.0f}" for own in (made, proved))
        print(f"| {name} | {titled(bid)} | {len(made):,} | {' | '.join(cells)} |", flush=True)
