"""The full crib in words and tables: its counts, the points that bids need, and its exceptions."""

from typing import NamedTuple

import pandas as pd

from napoleon_sim.analysis.survey.findings import FullCrib
from napoleon_sim.present.display import abbreviated, plus_minus
from napoleon_sim.present.reasons import a_call
from napoleon_sim.present.short_crib import naming_trumps
from napoleon_sim.rules.cards import RANKS, pretty
from napoleon_sim.rules.contracts import Rules, titled

_PLACES = {"first": "First to speak", "middle": "In between", "dealer": "Dealer"}
_KINDS = {
    "top": "top trump",
    "second": "second trump",
    "lower": "other trump",
    "later": "other trump",
    "side": "side card",
    "head": "top of a side suit",
    "under": "other side card",
    "lowest": "lowest of a suit",
    "higher": "other card",
}
_EXTRAS = {"joker": "Joker", "side pair": "Pair", "two trumps": "Short"}
_HEADS = [*map(pretty, RANKS[::-1]), *_EXTRAS.values()]
"""Everything that a count may give points for, in the order that it is shown."""


class FullCard(NamedTuple):
    how: list[str]
    counts: list[pd.DataFrame]
    """Each has ranks down and kinds of card across, and its index is named for its bids."""
    needs: list[pd.DataFrame]
    """One for each place, with the bid to beat down and the bids across."""
    exceptions: list[str]


def full_card(crib: FullCrib, rules: Rules) -> FullCard:
    bids, terms = crib.rows[crib.rows.bid.notna()], crib.rows[crib.rows.card.notna()]
    order = [bid for bid in rules.calls if bid in set(bids.bid)]
    uses = bids.drop_duplicates("bid").set_index("bid")["count"][order]
    counts = [
        _count_table(terms[terms["count"] == name], list(map(titled, own.index)))
        for name, own in uses.groupby(uses, sort=False)
    ]
    how = [
        f"{naming_trumps(rules)} Add up your five cards by the count for a bid. Find your place "
        "and the bid to beat, and make the highest bid that you have the points for. With too few, "
        "or no row, pass.",
        "Add Pair if two side cards are of one suit, and Short if you have only two trumps.",
    ]
    return FullCard(
        how,
        counts,
        [_needs_table(own, order, place) for place, own in bids.groupby("note", sort=False)],
        [
            f"{_spot(row.place, row.to_beat)}, with {pretty(row.hand)}: "
            f"it says {a_call(row.call)}, but {a_call(row.better)} gains "
            f"{plus_minus(row.cost, row.low, row.high, 1, '')} chips."
            for row in crib.exceptions.itertuples()
        ],
    )


def _count_table(terms: pd.DataFrame, bids: list[str]) -> pd.DataFrame:
    """Lay out one count. The extras stand in its first column, below the ranks."""
    columns: dict[str, dict[str, str]] = {}
    for term in terms.itertuples():
        kind, _, rank = term.card.partition(" ")
        column = next(iter(columns)) if term.card in _EXTRAS else _KINDS[kind]
        columns.setdefault(column, {})[_EXTRAS.get(term.card) or pretty(rank)] = str(term.worth)
    table = pd.DataFrame(columns, dtype=object)
    served = bids[0] if len(bids) == 1 else f"{bids[0]} to {bids[-1]}"
    return table.loc[[row for row in _HEADS if row in table.index]].fillna("").rename_axis(served)


def _needs_table(bids: pd.DataFrame, order: list[str], place: str) -> pd.DataFrame:
    points = bids.assign(needs=bids.needs.astype(str).mask(bids.needs == 0, "any"))
    table = points.pivot(index="to_beat", columns="bid", values="needs")
    return (
        table.reindex(index=bids.to_beat.unique(), columns=order)
        .astype(object)
        .fillna("")
        .rename(lambda call: "no bid yet" if call == "pass" else f"over {abbreviated(call)}")
        .rename(columns=abbreviated)
        .rename_axis(index=_PLACES[place], columns=None)
    )


def counts_in_one_table(card: FullCard) -> pd.DataFrame:
    """Put every count in one wide table, with ranks across, for the picture."""
    parts = [count.T.add_prefix(f"{count.index.name}: ", axis=0) for count in card.counts]
    table = pd.concat(parts)
    table = table[[head for head in _HEADS if head in table]].fillna("")
    return table.rename_axis(index="Points", columns=None)


def _spot(place: str, to_beat: str) -> str:
    if place == "first":
        return _PLACES[place]
    return f"{_PLACES[place]}, {'no bid yet' if to_beat == 'pass' else f'over {titled(to_beat)}'}"
