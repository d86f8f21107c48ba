"""How far is the model of an unshuffled table from the true run of deals?"""

import numpy as np
import pandas as pd

import napoleon_sim as nap
from analyses.study import SEED
from napoleon_sim.analysis import stats
from napoleon_sim.api.contests import table_for
from napoleon_sim.api.options import setting_up
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.engine import Deals, Script, kept_fields
from napoleon_sim.kernel.jobs.runs import batch_unit, transcribe_in_turn
from napoleon_sim.kernel.table import Table
from napoleon_sim.strategies import as_strategies
from napoleon_sim.strategies.bidders.features import features_of

KIND = ["side_aces", "trumps", "top_trumps"]
KINDS = 20
"""The commonest kinds are measured, of those whose usual bid can fail."""


def true_chances(table: Table, deals: int) -> pd.DataFrame:
    """Have seat 1 declare what `counter` would, in each deal of a true run, and count by kind."""
    hands, classes = features_of(table.rules.pack), classes_of(table.rules.pack)
    bids = (hands.trumps - 1 + hands.aces).clip(1, 5).to_numpy()
    counts, unit = np.zeros((len(bids), 2), np.int64), batch_unit(table)
    for first in range(0, deals, unit):
        dealt = np.ascontiguousarray(transcribe_in_turn(table, first, unit).hands.T)
        own, calls = classes.of_hands(dealt[0]), np.zeros(dealt.shape, np.uint8)
        calls[0] = bids[own]
        declared = Deals.holding(dealt, first)._replace(calls=calls)
        [[[tricks]]] = kept_fields(table, declared, [Script()], tricks=1)
        np.add.at(counts, (own, (tricks >= calls[0]).astype(int)), 1)
    found = hands[KIND].assign(tricks=bids, made=counts[:, 1], deals=counts.sum(axis=1))
    kinds = found.groupby([*KIND, "tricks"], as_index=False).sum()
    kinds = kinds[kinds.made < kinds.deals].nlargest(KINDS, "deals")
    rates = [*map(stats.rate, kinds.made, kinds.deals)]
    return kinds.assign(true=[own.value for own in rates], margin=[own.margin for own in rates])


def errors(strategy: str, players: int, deals: int = 8_000_000) -> pd.DataFrame:
    """Set what `odds` says beside each kind's true chance."""
    with setting_up({"rules": "unshuffled", "players": players, "seed": SEED}) as setup:
        kinds = true_chances(table_for(as_strategies(strategy), setup), deals)

    def said(kind: pd.Series) -> float:
        odds = nap.odds(
            where=", ".join(f"{column}={kind[column]}" for column in KIND),
            bid=int(kind.tricks),
            play=strategy.partition("+")[2],
            opponents=strategy,
            deals=deals // 50,
            players=players,
            rules="unshuffled",
            seed=SEED,
        )
        return float(odds.tricks.at_least[kind.tricks])

    asked = [kind for _, kind in kinds[[*KIND, "tricks"]].iterrows()]
    return kinds.assign(model=[said(kind) for kind in asked])


def table() -> None:
    """Seat 1 declares `counter`'s bid in 8 million deals of a true run, with seed 1. The chances of
    the twenty commonest kinds of hand are set beside what `odds` says. Errors are in points.
    """
    print("| Table | Players | Mean error | Largest | Its margin |")
    for strategy in ("counter+greedy", "solved+expert"):
        for players in range(2, 8):
            kinds = errors(strategy, players)
            off = (kinds.model - kinds.true).abs()
            shown = off.mean(), off.max(), kinds.margin[off.idxmax()]
            points = " | ".join(f"{100 * each:.1f}" for each in shown)
            print(f"| `{strategy}` | {players} | {points} |", flush=True)
