"""A crib as a card to print: its counts, the points that each bid needs, and its exceptions."""

from typing import NamedTuple

import pandas as pd

from napoleon_sim.analysis.survey.findings import Crib
from napoleon_sim.present.decisions import a_call
from napoleon_sim.present.display import plus_minus
from napoleon_sim.rules.cards import RANKS, pretty
from napoleon_sim.rules.contracts import Rules, titled

PLACES = {"first": "First to speak", "middle": "In between", "dealer": "Dealer"}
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


class CribCard(NamedTuple):
    how: list[str]
    points: pd.DataFrame
    needs: pd.DataFrame
    exceptions: list[str]


def crib_card(crib: Crib, rules: Rules) -> CribCard:
    bids, terms = crib.rows[crib.rows.bid.notna()], crib.rows[crib.rows.card.notna()]
    order = [bid for bid in rules.calls if bid in set(bids.bid)]
    uses = bids.drop_duplicates("bid").set_index("bid")["count"]
    points: dict[str, dict[str, str]] = {}
    for name in dict.fromkeys(uses[order]):
        own = [titled(bid) for bid in order if uses[bid] == name]
        served, first = own[0] if len(own) == 1 else f"{own[0]} to {own[-1]}", ""
        for term in terms[terms["count"] == name].itertuples():
            kind, _, rank = term.card.partition(" ")
            row = first if term.card in _EXTRAS else f"{served}: {_KINDS[kind]}"
            points.setdefault(row, {})[_EXTRAS.get(term.card) or pretty(rank)] = str(term.worth)
            first = first or row
    columns = dict.fromkeys([*map(pretty, RANKS[::-1]), *_EXTRAS.values()])
    table = pd.DataFrame.from_dict(points, orient="index")
    needs = bids.needs.astype(str).mask(bids.needs == 0, "any")
    spots = [_spot(row.note, row.to_beat) for row in bids.itertuples()]
    needs = needs.set_axis(pd.MultiIndex.from_arrays([spots, bids.bid])).unstack()
    how = [
        "Call your longest suit trumps, and add up your five cards by the count for a bid. "
        "Find your "
        "row, and make the highest bid that you have the points for; with too few, or no "
        "row, pass.",
        "Add Pair if two side cards are of one suit, and Short if you have only two trumps.",
    ]
    return CribCard(
        how,
        table[[head for head in columns if head in table]].fillna("").rename_axis("Points"),
        needs.reindex(index=list(dict.fromkeys(spots)), columns=order)
        .fillna("")
        .rename(columns=titled)
        .rename_axis(index="Points to bid", columns=None),
        [
            f"{_spot(row.place, row.to_beat)}, with {pretty(row.hand)}: it says "
            f"{a_call(row.call)}, "
            f"but {a_call(row.better)} gains "
            f"{plus_minus(row.cost, row.low, row.high, 1, '')} chips."
            for row in crib.exceptions.itertuples()
        ],
    )


def _spot(place: str, to_beat: str) -> str:
    if place == "first":
        return PLACES[place]
    return f"{PLACES[place]}, {'no bid yet' if to_beat == 'pass' else f'over {titled(to_beat)}'}"
