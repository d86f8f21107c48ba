"""Which strategy is better?

Each plays alone against a field of each other, from every seat of the same deals, and a deal with
all its rotations is one sample. They rank by their result against the field that suits them least.
`saving` is how many times as many games a fresh deal for each would need for the same margin. The
breakdown is of the lone strategy's chips, less the field's own in the same seats of the same deals.
"""

import dataclasses
import itertools
import math
from collections.abc import Sequence
from functools import partial
from statistics import NormalDist, median
from typing import Any

import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.chart import hand_kinds
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.figures import Detail, Sampled, figures, in_words
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.tournament import disqualifications
from napoleon_sim.analysis.values.racing import NextHeat, deals_for, race
from napoleon_sim.kernel.jobs.duels import DECLARING, DEFENDING, Pairs, duels
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.runner import Total

_FIRST_DEALS = 2_000
"""With a precision to reach, this many deals are played before the margin is first looked at."""


@figures
class Comparison(Sampled):
    pairs: pd.DataFrame
    ranking: pd.DataFrame
    gaps: pd.DataFrame
    breakdown: pd.DataFrame
    by_seat: pd.DataFrame
    by_hand: pd.DataFrame
    saving: float | None
    notes: list[str] = in_words(list)
    disqualified: pd.DataFrame = dataclasses.field(default_factory=disqualifications)
    order: Detail[list[int]]
    """The entrants, as given, in the order of the ranking. Their names may not be distinct."""
    duels: Detail[Pairs]
    has_one_field: Detail[bool]


def compare_entrants(
    setup: Setup,
    entrants: Sequence[Entrant],
    most: int,
    precision: float | None = None,
    field: Entrant | None = None,
    block: Block = Block.SCORING,
) -> Comparison:
    """Play each entrant alone against a table of each other one, or all against one `field`."""
    count = len(entrants)
    pairs = (
        [(lone, count) for lone in range(count)]
        if field
        else [*itertools.permutations(range(count), 2)]
    )
    table = setup.table([*entrants, field] if field else entrants)
    job = partial(duels, table, pairs, hand_kinds(setup.rules.pack)[0], block)

    def next_heat(_: Pairs, total: Total) -> NextHeat | None:
        margin = max(_moments(setup, total).mean(pair).margin for pair in range(len(pairs)))
        if precision is None or margin <= precision:
            return None
        return NextHeat(deals_for(precision, margin, total.deals))

    first = most if precision is None else min(most, _FIRST_DEALS)
    total = race(setup.runner, lambda _: job, pairs, next_heat, first, most, largest=1 << 14)
    return _summarise(setup, [entrant.name for entrant in table.entrants], pairs, total)


def cost_at_table(setup: Setup, lone: Entrant, field: Entrant, deals: int) -> stats.Estimate:
    """Measure the chips a deal that one entrant loses at a table of another."""
    [duel] = compare_entrants(setup, [lone], deals, field=field).pairs.itertuples()
    setup.runner.raise_if_stopped()
    return stats.Estimate(-duel.chips_per_deal, -duel.high, -duel.low)


def one_swing(setup: Setup) -> float:
    """Give the chips that a rare difference is taken to be: a middling bid, made and not lost.

    The worst that could happen in every rotation at once would make small samples' margins several
    times too wide.
    """
    return max(median(bid.win + bid.lose for bid in setup.rules.ladder), 1) * (setup.players - 1)


def _moments(setup: Setup, total: Total) -> stats.Moments:
    parts = setup.parts_a_chip
    return stats.Moments(
        total,
        setup.most_chips * setup.players * parts,
        one_swing(setup) * parts,
        1 / setup.players / parts,
    )


def _summarise(setup: Setup, names: list[str], pairs: Pairs, total: Total) -> Comparison:
    moments = _moments(setup, total)
    labels = [{"strategy": names[lone], "field": names[field]} for lone, field in pairs]
    rows = pd.DataFrame(
        own | moments.mean(at).named("chips_per_deal") for at, own in enumerate(labels)
    )
    lones = range(max(pairs)[0] + 1)
    own = [[at for at, pair in enumerate(pairs) if pair[0] == lone] for lone in lones]
    worst = [min(fields, key=lambda pair: moments.mean(pair).value) for fields in own]
    order = sorted(lones, key=lambda entrant: -moments.mean(worst[entrant]).value)
    ranking = rows.iloc[[worst[entrant] for entrant in order]].reset_index(drop=True)
    claims = len(pairs) * (len(lones) - 1)
    gaps = [
        [
            names[better],
            names[worse],
            *moments.gap(worst[better], worst[worse]),
            _is_ahead(moments, own[better], worst[worse], claims),
        ]
        for better, worse in itertools.combinations(order, 2)
    ]

    def split(key: str, places: Sequence[tuple[Any, dict[str, Any]]]) -> pd.DataFrame:
        parts = setup.parts_a_chip
        bound, step = 2 * setup.most_chips * setup.players * parts, one_swing(setup) * parts
        return pd.DataFrame(
            own
            | about
            | stats.mean(sums[at][0], sums[at][1], total.deals, bound, step)
            .scaled(1 / setup.players / parts)
            .named("chips_per_deal")
            for own, sums in zip(labels, total.sums[key], strict=True)
            for at, about in places
        )

    bids = [*enumerate(setup.rules.calls[1:], start=1), (0, "all")]
    roles = ((DECLARING, "declaring"), (DEFENDING, "defending"))
    kinds = hand_kinds(setup.rules.pack)[1].hand
    return Comparison(
        pairs=rows,
        ranking=ranking.rename(columns={"field": "worst_field"}),
        gaps=pd.DataFrame(gaps, columns=["better", "worse", "gap", "low", "high", "real"]),
        breakdown=split(
            "parts",
            [
                ((role, call), {"role": word, "bid": bid})
                for role, word in roles
                for call, bid in bids
            ],
        ),
        by_seat=split("seats", [(seat, {"seat": seat + 1}) for seat in range(setup.players)]),
        by_hand=split("kinds", [(kind, {"hand": hand}) for kind, hand in enumerate(kinds)]),
        saving=_saving(setup, total),
        order=order,
        duels=pairs,
        has_one_field=len(names) > len(lones),
        **setup.result_fields(total.deals),
    )


def _is_ahead(moments: stats.Moments, fields: list[int], rival: int, claims: int) -> bool:
    """Say whether a strategy does better against every field than its rival does against one.

    By Bonferroni's rule, over all the `claims` that might have been picked, the chance of calling
    any gap real in error is at most 5%.
    """
    stretch = NormalDist().inv_cdf(1 - 0.05 / claims) / stats.Z
    gaps = (moments.gap(field, rival) for field in fields)
    return all(gap.value > stretch * (gap.value - gap.low) for gap in gaps)


def _saving(setup: Setup, total: Total) -> float | None:
    """Say how many times the games the same margin would take, were each game a fresh deal."""
    moments, games = _moments(setup, total), total.deals * setup.players
    paired = unpaired = 0.0
    for pair, squares in enumerate(total.sums["game_squares"]):
        paired += (moments.error(pair) * setup.parts_a_chip) ** 2
        unpaired += stats.standard_error(total.sums["sums"][pair], squares, games) ** 2
    return unpaired / paired if 0 < paired < math.inf else None
