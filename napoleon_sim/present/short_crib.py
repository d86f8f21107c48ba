"""The short crib in words and small tables, for a card, the report and the pocket page."""

from collections.abc import Iterator, Mapping
from itertools import groupby

import numpy as np
import pandas as pd

from napoleon_sim.analysis.survey.crib.scoring import ShortCrib
from napoleon_sim.analysis.survey.crib.short import Needs
from napoleon_sim.analysis.survey.leads import HABITS
from napoleon_sim.errors import listed
from napoleon_sim.present.display import abbreviated, plus_minus
from napoleon_sim.rules.cards import JOKER, SPADES, Cards, each, name, pretty
from napoleon_sim.rules.contracts import PASS, Call, Rules, titled

Card = list[str | pd.DataFrame]
"""Paragraphs and tables, in order. The name of a table's index heads its first column."""

_KINDS = {
    "trump": "Each trump",
    "side": "Each side card",
    "lowest": "Lowest of a suit",
    "higher": "Each other card",
}
_LEADS = {
    "Top trump": "your top trump",
    "Second trump": "your second-highest trump",
    "Lowest trump": "the lowest card of your longest suit",
    "Lowest card": "your lowest card",
    "Lowest of the shortest suit": "the lowest card of your shortest suit",
}


def short_card(crib: ShortCrib, rules: Rules) -> Card:
    needs = crib.counting.needs
    numbered = {bid: own for bid, own in needs.items() if own.counted_by == "points"}
    card: Card = list(_main_count(crib, rules, numbered)) if numbered else []
    for bid in needs.keys() - numbered.keys():
        card += _misere_count(crib, rules, bid)
    return card or ["Always pass: under these rules no bid pays."]


def cost_in_words(crib: ShortCrib, against: str) -> str:
    leading = plus_minus(*crib.lead_cost, 3, sign="")
    if crib.lead_cost.low <= 0:  # it can't be told from nothing
        leading = f"at most {max(crib.lead_cost.high, 0.001):.3f}"
    return (
        f"Bidding by it gives up {plus_minus(*crib.cost, 3, sign='')} chips a deal against a table "
        f"of {against}. Leading by it, in place of expert's lead, gives up {leading} more."
    )


def _naming_trumps(rules: Rules) -> str:
    joker = ", and the joker" if rules.pack.joker else ""
    return f"Trumps are your longest suit{joker}. In a tie, compare the top cards, then the next."


def _main_count(
    crib: ShortCrib, rules: Rules, needs: Mapping[Call, Needs]
) -> Iterator[str | pd.DataFrame]:
    worths = crib.counting.worths["points"]
    yield f"{_naming_trumps(rules)} Add up your five cards:"
    yield from _worth_tables(worths, ("trump", "side"))
    if worths["side pair"]:
        yield f"Add {worths['side pair']} if two side cards are of one suit."
    rows = {"Points needed": [_points(own.usual) for own in needs.values()]}
    if any(own.next_up != own.usual for own in needs.values()):
        rows["Over the bid just below"] = [
            _points(own.next_up) if own.just_below else "" for own in needs.values()
        ]
    bids = [abbreviated(rules.calls[bid]) for bid in needs]
    yield pd.DataFrame.from_dict(rows, orient="index", columns=bids).rename_axis("Bid")
    shared = [
        f"{listed((titled(rules.calls[call]) for call in own.just_below), 'and')} are both just "
        f"below {titled(rules.calls[bid])}. "
        for bid, own in needs.items()
        if len(own.just_below) > 1 and own.next_up != own.usual
    ]
    yield (
        f"{''.join(shared)}Make the highest bid that you have the points for, or pass. "
        f"Lead {_LEADS[crib.leads['points']]}."
    )
    yield _example(crib, rules)


def _misere_count(crib: ShortCrib, rules: Rules, bid: Call) -> Iterator[str | pd.DataFrame]:
    own = crib.counting.needs[bid]
    joker = ", with 0 for the joker" if rules.pack.joker else ""
    yield f"For Misère, count your cards this way{joker}:"
    yield from _worth_tables(crib.counting.worths["misere"], ("lowest", "higher"))
    ways = [] if own.usual is None else [_holding(own.usual)]
    if own.next_up is not None and own.next_up != own.usual:
        ways.append(f"{_holding(own.next_up)} over {titled(rules.calls[own.just_below[0]])}")
    is_highest = bid == max(crib.counting.needs)
    unless = "" if is_highest else ", unless you have the points for a higher bid"
    yield f"Bid it {', or '.join(ways)}{unless}. Lead {_LEADS[crib.leads['misere']]}."


def _points(need: int | None) -> str:
    return "no" if need is None else str(need or "any")


def _holding(need: int) -> str:
    return f"with {need} points" if need else "with any hand"


def _worth_tables(worths: Mapping[str, int], kinds: tuple[str, str]) -> Iterator[pd.DataFrame]:
    """Make a table for each kind of card, with one column for all the ranks of equal worth."""
    for kind in kinds:
        own = [
            ("Joker" if term == "joker" else pretty(term[-1]), worth)
            for term, worth in worths.items()
            if term[:-2] == kind or (term, kind) == ("joker", "trump")
        ]
        bands = {}
        for worth, band in groupby(own[::-1], lambda each: each[1]):
            ranks = [rank for rank, _ in band]
            is_named = len(ranks) < 3
            bands[", ".join(ranks) if is_named else f"{ranks[0]} to {ranks[-1]}"] = str(worth)
        yield pd.DataFrame(bands, ["Points"]).rename_axis(_KINDS[kind])


def _example(crib: ShortCrib, rules: Rules) -> str:
    example, worths = crib.counting.example, crib.counting.worths["points"]
    trumps = example.hand & (SPADES | JOKER)
    side = sorted(each(example.hand ^ trumps), key=lambda card: "HDC".index(name(card)[1]))
    cards = [*each(trumps), *side]
    points = [worths[_term(card, trumps)] for card in cards]
    if example.has_pair and worths["side pair"] > 0:
        points.append(worths["side pair"])
    [lead] = HABITS[crib.leads["points"]](np.array([example.hand])).tolist()
    bid = f"bid {titled(rules.calls[example.call])} and lead {pretty(name(lead))}"
    return (
        f"Example: {pretty(' '.join(map(name, cards)))} counts {'+'.join(map(str, points))} = "
        f"{example.points}. Speaking first, {'pass' if example.call == PASS else bid}."
    )


def _term(card: Cards, trumps: Cards) -> str:
    return "joker" if card == JOKER else f"{'trump' if card & trumps else 'side'} {name(card)[0]}"
