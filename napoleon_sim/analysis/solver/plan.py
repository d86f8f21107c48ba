"""How do I beat these opponents? The best reply to a mixed table, as changes to sound bidding.

The changes are picked by what the reply expected of them, and costed on other deals. One is shown
only if its gain would survive all the comparisons that were made.
"""

import os
from collections.abc import Sequence
from functools import partial
from statistics import NormalDist
from typing import Any

import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.figures import figures, in_words
from napoleon_sim.analysis.own_table import results_against
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.solver.exploit import Exploitation, as_bidder, counter_bidder
from napoleon_sim.analysis.solver.leaks import Leaks
from napoleon_sim.io.files import PathLike
from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.runner import Total
from napoleon_sim.strategies import STRONGEST
from napoleon_sim.strategies.bidders.solved_file import WHOLE, write_solved

_MOST_CHANGES = 6
_TRIED = 18
NEARLY_ALL = 0.9
_STRETCH = NormalDist().inv_cdf(1 - 0.05 / _TRIED) / stats.Z
"""A gain must be so many times its margin, to allow for all the changes that are tried."""
_SAME = ["bidder", "to_beat", "first_seat", "last_seat", "peeped", "better"]
_COLUMNS = [*_SAME, "calls", "share", "arises", "hand", "example", "gain", "low", "high"]


@figures
class TablePlan(Exploitation):
    """Its `exploitability` is what the reply wins. The gains of `seats` are over sound bidding."""

    opponents: list[str]
    """In order from your left."""
    table: pd.DataFrame
    """What each of them wins against the reply."""
    play: str
    sound: float
    """What `solved` wins at this table."""
    sound_low: float
    sound_high: float
    gain: float
    gain_low: float
    gain_high: float
    changes: pd.DataFrame
    advice: list[str] = in_words(list)


def plan_against(
    setup: Setup,
    opponents: Sequence[Entrant],
    deals: int | None,
    out: PathLike | None,
) -> TablePlan:
    """Find where to depart from `solved`, and play the very bidder that `out` would keep.

    You play the cards as the opponents do, or as `expert` if they differ.
    """
    [you] = entrants_for(setup, [STRONGEST])
    if len({each.player for each in opponents}) == 1:
        you = you._replace(player=opponents[0].player)
    leaks, found = counter_bidder(setup, you, deals, opponents)
    kept = as_bidder(setup, you, found.bidder, [each.name for each in opponents])
    reply = you._replace(bids=BidTable.mixed(setup.rules.pack, kept.groups, kept.shares, WHOLE))
    won = results_against(setup, [reply, you], opponents, found.scoring.deals)
    if out is not None:
        write_solved(out, kept)
    seats = [{"seat": at + 1} | gain.named("gain") for at, gain in enumerate(found.by_seat)]
    return TablePlan(
        strategy=", ".join(each.name for each in opponents),
        opponents=[each.name for each in opponents],
        table=pd.DataFrame(
            {"strategy": each.name} | won.mean(at).named("chips_per_deal")
            for at, each in enumerate(opponents, start=2)
        ),
        play=you.player.name,
        seats=pd.DataFrame(seats),
        leaks=leaks.costliest(found.scoring),
        changes=_changes(leaks, found.scoring),
        out=None if out is None else os.fspath(out),
        **won.mean(0).named("exploitability"),
        **won.mean(1).named("sound", "sound_"),
        **won.gap(0, 1).named("gain", "gain_"),
        **setup.result_fields(found.deals + won.samples),
    )


def _changes(leaks: Leaks, scoring: Total) -> pd.DataFrame:
    """Gather the leaks into a few rules, picked by what the counter-bidder expected of them."""
    alike = leaks.totals(scoring).groupby(["bidder", "to_beat", "sight", "call", "better"])
    change_of = partial(_change, leaks, scoring)
    picked = alike.regrets.sum().nlargest(_TRIED).index
    changes = _joined([change_of(alike.get_group(key)) for key in picked])
    rows = pd.DataFrame(changes, columns=_COLUMNS)
    rows = rows[rows.gain > _STRETCH * (rows.gain - rows.low)].head(_MOST_CHANGES)
    return rows.sort_values("gain", ascending=False, ignore_index=True)


def _joined(changes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Make one change of those that put the same call in place of nearly all of several others."""
    joined: dict[object, dict[str, Any]] = {}
    for at, change in enumerate(changes):
        key = tuple(change[part] for part in _SAME) if change["share"] > NEARLY_ALL else at
        if (first := joined.setdefault(key, change)) is not change:
            chances = sum(own["arises"] / own["share"] for own in (first, change))
            for part in ("calls", "arises", "gain", "low", "high"):
                first[part] += change[part]
            first["share"] = first["arises"] / chances
    return list(joined.values())


def _change(leaks: Leaks, scoring: Total, rows: pd.DataFrame) -> dict[str, Any]:
    """Describe one change of call, for the run of seats in which it is commonest."""
    first = next(rows.itertuples())
    chances = scoring.sums["turns"][first.sight, :, first.bidder, first.to_beat, first.call]
    by_seat = rows.groupby("seat")[["turns", "regrets"]].sum()
    by_seat = by_seat[by_seat.regrets >= by_seat.regrets.max() / 10]
    shares = by_seat.turns / chances[by_seat.index].astype(float)
    common = shares.index[shares >= shares.max() / 3]
    rows = rows[rows.seat.between(common.min(), common.max())]
    # One hand is bid from each seat in turn, so the seats' margins add up in full.
    costs = [leaks.cost_of(own, scoring) for _, own in rows.groupby("seat")]
    typical = rows[rows.kind == rows.groupby("kind").turns.sum().idxmax()]
    about = leaks.described(next(typical.nlargest(1, "case").itertuples()))
    return (
        about
        | {"calls": [about["call"]]}
        | {"bidder": first.bidder, "first_seat": common.min() + 1, "last_seat": common.max() + 1}
        | {"arises": rows.turns.sum() / leaks.turns_in(scoring)}
        | {"share": rows.turns.sum() / chances[common.min() : common.max() + 1].sum()}
        | dict(zip(("gain", "low", "high"), map(sum, zip(*costs, strict=True)), strict=True))
    )
