"""The short crib: one point count and two thresholds a bid, in at most 20 numbers.

Misère, where there is one, has a small count of its own. A peep adds a range of points for each
bid to beat, and the thresholds for a seat that has looked.

A ladder of eight bids or more may need more numbers. A bid's second threshold is for use over the
bid just below it. Where it helps, a hand with no side ace, king or queen bids no more tricks than
it has trumps.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from napoleon_sim.rules.cards import QUEEN, Cards
from napoleon_sim.rules.contracts import Call, Contract, Rules

HIGH_SIDE_CARD = QUEEN
"""Without one, a hand's trumps may limit its bid. No sum can tell that A K Q J 2 has a loser."""
_COLUMNS = ["bid", "to_beat", "count", "needs", "trumps", "side_high", "card", "worth"]
_PEEP_COLUMNS = ["up_to", "max_has_peeped", "has_peeped", "max_widow_helps"]

Worths = dict[str, dict[str, int]]
"""For each count, what every one of its terms is worth."""


class Needs(NamedTuple):
    """The points that one bid needs, each of which is `None` for never."""

    counted_by: str
    """The name of the count by which the bid is made."""
    usual: int | None
    next_up: int | None
    """The points that it needs when the bid to beat is one of `just_below`."""
    just_below: list[Call]
    trumps: tuple[int, int]
    """The trumps that it needs with no `HIGH_SIDE_CARD`: usually, and as the next bid up."""


class Example(NamedTuple):
    """A hand worked through for the first to speak. Its trumps are spades."""

    hand: Cards
    points: int
    call: Call


class ShortCount(NamedTuple):
    worths: Worths
    needs: dict[Call, Needs]
    """The points needed for each bid that the crib ever makes without a peep."""
    peeps: dict[Call, tuple[int, int]]
    """For each bid to beat, the fewest and the most points of the first count to peep with."""
    after_peep: dict[Call, Needs]
    """The points needed by the best five of six cards."""
    example: Example


def count_for(bid: Contract) -> str:
    """Name the count by which a bid is made."""
    return "misere" if bid.is_misere else "points"


def kind_of(term: str) -> str:
    """Give the kind of card that a term counts, such as `trump`, or else the term itself."""
    return {"joker": "trump", "side pair": term}.get(term, term[:-2])


def chart_rows(rules: Rules, crib: ShortCount) -> pd.DataFrame:
    """Write the crib as the rows of a chart."""
    rows, first = list[dict[str, Any]](), next(iter(crib.worths))
    used = {own.counted_by for own in (*crib.needs.values(), *crib.after_peep.values())}
    for name, worths in crib.worths.items():
        if name in used or (crib.peeps and name == first):
            terms = reversed(worths.items())
            rows += [{"count": name, "card": term, "worth": each} for term, each in terms if each]
    for bid, own in crib.needs.items():
        rows += _rows_for(rules, bid, own, {"max_has_peeped": 0})
    for to_beat, (least, most) in crib.peeps.items():
        when = {"to_beat": rules.calls[to_beat], "needs": least, "up_to": most}
        rows.append({"bid": "peep", "count": first} | when)
    for bid, own in crib.after_peep.items():
        unaided = {} if rules.contract(bid).draw else {"max_widow_helps": 0}
        rows += _rows_for(rules, bid, own, {"has_peeped": 1} | unaided)
    extra = _PEEP_COLUMNS if crib.peeps else []
    frame = pd.DataFrame(rows, columns=_COLUMNS + extra)
    return frame.astype(dict.fromkeys(["needs", "trumps", "side_high", "worth", *extra], "Int64"))


def _rows_for(
    rules: Rules, bid: Call, needs: Needs, limits: dict[str, int]
) -> Iterator[dict[str, Any]]:
    """Write a row for each way to reach a bid: by the bid to beat, and by trumps or a side card."""
    usual, next_up = zip((needs.usual, needs.next_up), needs.trumps, strict=True)
    ways = [
        (None, usual),
        *((rules.calls[c], next_up) for c in needs.just_below if next_up != usual),
    ]
    for to_beat, (points, trumps) in ways:
        row = {"bid": rules.calls[bid], "to_beat": to_beat, "count": needs.counted_by} | limits
        backings = [{"trumps": trumps}, {"side_high": HIGH_SIDE_CARD}] if trumps else [{}]
        if points is not None:
            yield from (row | {"needs": points} | backing for backing in backings)
