"""The short crib in words and small tables, for a card, the report and the pocket page."""

import math
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise

import numpy as np
import pandas as pd

from napoleon_sim.analysis.survey.crib.reading import parts_of
from napoleon_sim.analysis.survey.crib.scoring import ShortCrib
from napoleon_sim.analysis.survey.crib.short import Needs, ShortCount, count_for, kind_of
from napoleon_sim.errors import listed
from napoleon_sim.present.display import abbreviated, plus_minus
from napoleon_sim.present.plan import table_of
from napoleon_sim.rules.cards import (
    JOKER,
    SPADES,
    highest,
    name,
    pretty,
)
from napoleon_sim.rules.contracts import PASS, Call, Rules, titled
from napoleon_sim.strategies import STRONGEST

Card = list[str | pd.DataFrame]
"""Paragraphs and tables, in order. The name of a table's index heads its first column."""

_KINDS = {
    "trump": "Each trump",
    "side": "Each side card",
    "lowest": "Lowest of a suit",
    "higher": "Each other card",
}
KEEPS = {
    "points": "keep your longest suit from the top, and then your highest cards",
    "misere": "keep your five lowest cards",
}
_LETTERS_ACROSS = 36
"""A table whose columns need more letters than this is cut in two, to fit a phone."""


def short_card(counting: ShortCount, rules: Rules) -> Card:
    used = {own.counted_by for own in (*counting.needs.values(), *counting.after_peep.values())}
    used |= {next(iter(counting.worths))} if counting.peeps else set()
    card: Card = []
    if "points" in used:
        card += _main_count(counting, rules)
    if "misere" in used:
        card += _misere_count(counting, rules)
    return card or ["Always pass: under these rules no bid pays."]


def opponents_of(crib: ShortCrib) -> str:
    """Name the opponents whom the crib's bids are for."""
    return table_of(crib.at_table.opponents) if crib.at_table else str(STRONGEST)


def cost_in_words(crib: ShortCrib, against: str) -> str:
    cost = plus_minus(*crib.cost, 3, sign="")
    usual = f"Bidding by it gives up {cost} chips a deal against a table of {against}."
    if not crib.at_table:
        return usual
    _, wins, gain = crib.at_table
    return (
        f"It is made for a table of {opponents_of(crib)}. There it gets {plus_minus(*wins, 3)} "
        f"chips a deal, which differs from what solved gets by {plus_minus(*gain, 3)}. {usual}"
    )


def _naming_trumps(rules: Rules) -> str:
    joker = ", and the joker" if rules.pack.joker else ""
    return f"Trumps are your longest suit{joker}. In a tie, compare the top cards, then the next."


def _counted_by(name: str, needs: Mapping[Call, Needs]) -> dict[Call, Needs]:
    return {bid: own for bid, own in needs.items() if own.counted_by == name}


def _main_count(counting: ShortCount, rules: Rules) -> Iterator[str | pd.DataFrame]:
    worths = counting.worths["points"]
    blind, seen = (_counted_by("points", own) for own in (counting.needs, counting.after_peep))
    yield f"{_naming_trumps(rules)} Add up your five cards:"
    yield from _worth_tables(worths, ("trump", "side"))
    if extras := [*_extras(worths)]:
        yield f"Add {listed(extras, 'and')}."
    yield from _peeping(counting, rules, "points")
    yield from _needs_tables(rules, blind, seen)
    advice = [
        *_just_below(rules, seen | blind),
        "Make the highest bid that you have the points for, or pass.",
        *_limit(rules, blind, seen),
        *_playing(rules, "points"),
    ]
    yield " ".join(advice)
    yield _example(counting, rules)


def _extras(worths: Mapping[str, int]) -> Iterator[str]:
    if worths["side pair"]:
        yield f"{worths['side pair']} if two side cards are of one suit"
    seconds = [(term[-1], worth) for term, worth in worths.items() if kind_of(term) == "second"]
    subject = "if your second trump is"
    for (_, below), (rank, worth) in pairwise([("", 0), *seconds]):
        if worth > below:
            more = " more" if below else ""
            yield f"{worth - below}{more} {subject} {pretty(rank)} or higher"
            subject = "if it is"


def _peeping(counting: ShortCount, rules: Rules, name: str) -> Iterator[str | pd.DataFrame]:
    """Say when to peep, if that goes by the count called `name`."""
    if not rules.peep or name != next(iter(counting.worths)):
        return
    if not counting.peeps:
        yield "Never peep."
        return
    ranges = {
        abbreviated(rules.calls[call]) if call else "None": f"{least}\N{EN DASH}{most}"
        for call, (least, most) in counting.peeps.items()
    }
    yield from _narrow(pd.DataFrame(ranges, ["Peep with"]).rename_axis("Bid to beat"))
    unaided = [
        titled(rules.calls[bid]) for bid in counting.after_peep if not rules.contract(bid).draw
    ]
    never = f" If the widow is among them, don't bid {listed(unaided)}." if unaided else ""
    five = (
        "the five that you would keep"
        if name == "points"
        else "your longest suit and highest others"
    )
    yield f"After a peep, count {five}.{never}"


def _needs_tables(
    rules: Rules, blind: Mapping[Call, Needs], seen: Mapping[Call, Needs]
) -> Iterator[pd.DataFrame]:
    bids, rows = sorted({*blind, *seen}), dict[str, list[str]]()
    labels = [("Points needed", "Over the bid just below"), ("After a peep", "Peeped, just below")]
    for needs, (usual, next_up) in zip((blind, seen), labels, strict=True):
        every = [needs.get(bid) for bid in bids]
        if needs:
            rows[usual] = [_points(own and own.usual) for own in every]
        if any(own.next_up != own.usual for own in needs.values()):
            rows[next_up] = [
                _points(own.next_up) if own and own.just_below else "" for own in every
            ]
    heads = [abbreviated(rules.calls[bid]) for bid in bids]
    yield from _narrow(pd.DataFrame.from_dict(rows, "index", columns=heads).rename_axis("Bid"))


def _narrow(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Cut a table into as few as fit across the card."""
    widths = np.array([max(map(len, [head, *cells])) + 1 for head, cells in table.items()])
    parts = (widths.cumsum() - 1) * math.ceil(widths.sum() / _LETTERS_ACROSS) // widths.sum()
    for part in np.unique(parts):
        yield table.loc[:, parts == part]


def _just_below(rules: Rules, needs: Mapping[Call, Needs]) -> Iterator[str]:
    for bid, own in needs.items():
        if len(own.just_below) > 1 and own.next_up != own.usual:
            below = listed((titled(rules.calls[call]) for call in own.just_below), "and")
            every = "both" if len(own.just_below) == 2 else "all"
            yield f"{below} are {every} just below {titled(rules.calls[bid])}."


def _limit(rules: Rules, blind: Mapping[Call, Needs], seen: Mapping[Call, Needs]) -> Iterator[str]:
    """Say when a hand may bid no more tricks than it has trumps."""
    every = [*blind.items(), *seen.items()]
    limited = {bid: own for bid, own in every if own.trumps[0]}
    if not limited:
        return
    has_draws = any(not own.trumps[0] and rules.contract(bid).draw for bid, own in every)
    unseen = " and no card to draw unseen" if has_draws else ""
    free = [titled(rules.calls[bid]) for bid, own in sorted(limited.items()) if not own.trumps[1]]
    but = f", except for {listed(free)} over the bid just below" if free else ""
    yield f"With no side A, K or Q{unseen}, bid no more tricks than you have trumps{but}."


def _playing(rules: Rules, name: str) -> Iterator[str]:
    """Say what to throw after the bids of one count, and where the lead is forced."""
    bids = [bid for bid in rules.ladder if count_for(bid) == name]
    if any(bid.draw for bid in bids):
        yield f"After a draw, {KEEPS[name]}."
    if forced := [titled(bid.name) for bid in bids if bid.leads_lowest]:
        yield f"At {listed(forced)} you must open with the lowest card of the suit."


def _misere_count(counting: ShortCount, rules: Rules) -> Iterator[str | pd.DataFrame]:
    blind, seen = (_counted_by("misere", own) for own in (counting.needs, counting.after_peep))
    names = [titled(bid.name) for bid in rules.ladder if bid.is_misere]
    joker = ", with 0 for the joker" if rules.pack.joker else ""
    yield f"For {listed(names)}, count your cards this way{joker}:"
    yield from _worth_tables(counting.worths["misere"], ("lowest", "higher"))
    yield from _peeping(counting, rules, "misere")
    highest, advice = max(counting.needs | counting.after_peep, default=PASS), []
    for opening, needs in (("Bid", blind), ("After a peep, bid", seen)):
        for bid, own in needs.items():
            ways = [] if own.usual is None else [_holding(own.usual)]
            if own.next_up is not None and own.next_up != own.usual:
                below = listed(titled(rules.calls[call]) for call in own.just_below)
                ways.append(f"{_holding(own.next_up)} over {below}")
            name = titled(rules.calls[bid]) if len(names) > 1 else "it"
            unless = "" if bid == highest else ", unless you have the points for a higher bid"
            advice.append(f"{opening} {name} {', or '.join(ways)}{unless}.")
    if counting.peeps and not seen:
        advice.append(f"After a peep, don't bid {listed(names)}.")
    yield " ".join([*advice, *_playing(rules, "misere")])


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
            if kind_of(term) == kind
        ]
        bands = {}
        for worth, band in groupby(own[::-1], lambda each: each[1]):
            ranks = [rank for rank, _ in band]
            is_named = len(ranks) < 3
            bands[", ".join(ranks) if is_named else f"{ranks[0]} to {ranks[-1]}"] = str(worth)
        yield pd.DataFrame(bands, ["Points"]).rename_axis(_KINDS[kind])


def _example(counting: ShortCount, rules: Rules) -> str:
    example, worths = counting.example, counting.worths["points"]
    parts = parts_of("points", worths, example.hand)
    cards, points = [part.card for part in parts if part.card], [part.worth for part in parts]
    return (
        f"Example: {pretty(' '.join(map(name, cards)))} counts {'+'.join(map(str, points))} = "
        f"{example.points}. Speaking first, {_example_call(counting, rules)}."
    )


def _example_call(counting: ShortCount, rules: Rules) -> str:
    hand, points, call = counting.example
    least, most = counting.peeps.get(PASS, (1, 0))
    if least <= points <= most:
        return "peep"
    if call == PASS:
        return "pass"
    bid = rules.contract(call)
    if bid.draw or bid.leads_lowest:
        return f"bid {titled(bid.name)}"
    return f"bid {titled(bid.name)} and lead {pretty(name(highest(hand & (SPADES | JOKER))))}"
