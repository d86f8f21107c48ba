"""One hand counted by the short crib, as a person would count it at the table."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from napoleon_sim.analysis.survey.crib.short import HIGH_SIDE_CARD, Needs, ShortCount
from napoleon_sim.rules.cards import (
    JOKER,
    Cards,
    below,
    best_five,
    best_suit,
    count,
    each,
    name,
    position,
    rank,
    suit_of,
)
from napoleon_sim.rules.contracts import PASS, PEEP, Call
from napoleon_sim.rules.deal import Deal, Move


class Part(NamedTuple):
    term: str
    card: Cards
    """The card that it counts, or 0 for a bonus."""
    worth: int


class Way(NamedTuple):
    """The easiest way in which the crib makes a bid at this turn."""

    counted_by: str
    points: int
    is_barred: bool
    """Whether the hand has too few trumps for it, whatever its points."""


class Reading(NamedTuple):
    hand: Cards
    """The five cards that are counted, which after a peep are the best of six."""
    parts: dict[str, list[Part]]
    """The hand's points by each count."""
    ways: dict[Call, Way]
    """The legal bids that the crib may make here."""
    move: Move

    def points(self, counted_by: str) -> int:
        return sum(part.worth for part in self.parts[counted_by])


def reading_of(crib: ShortCount, deal: Deal) -> Reading:
    """Count the hand of the seat that is to call, and give the crib's call."""
    has_peeped, to_beat = deal.to_move in deal.peeps, max(deal.spoken, default=PASS)
    hand = best_five(deal.hand | deal.widow) if has_peeped else deal.hand
    ways = {
        bid: way
        for bid, needs in sorted((crib.after_peep if has_peeped else crib.needs).items())
        if bid in deal.legal
        and (hand == deal.hand or deal.rules.contract(bid).draw)
        and (way := _way(needs, hand, to_beat))
    }
    parts = {own: parts_of(own, worths, hand) for own, worths in crib.worths.items()}
    found = Reading(hand, parts, ways, PASS)
    least, most = crib.peeps.get(to_beat, (1, 0))
    if PEEP in deal.legal and least <= found.points(next(iter(parts))) <= most:
        return found._replace(move=PEEP)
    reached = (
        bid
        for bid, way in ways.items()
        if found.points(way.counted_by) >= way.points and not way.is_barred
    )
    return found._replace(move=max(reached, default=PASS))


def parts_of(counted_by: str, worths: Mapping[str, int], hand: Cards) -> list[Part]:
    """List what each card is worth, with the trumps first, and then any bonuses."""
    terms = _low_terms(hand) if counted_by == "misere" else _high_terms(hand)
    parts = (Part(term, card, worths.get(term, 0)) for term, card in terms)
    return [part for part in parts if part.card or part.worth]


def _high_terms(hand: Cards) -> Iterator[tuple[str, Cards]]:
    trumps = best_suit(hand)
    side = hand ^ trumps
    for card in each(trumps):
        yield "joker" if card == JOKER else f"trump {name(card)[0]}", card
    for card in _by_suit(side):
        yield f"side {name(card)[0]}", card
    if any(count(side & suit_of(card)) > 1 for card in each(side)):
        yield "side pair", 0
    yield f"second {name([*each(trumps)][1])[0]}", 0


def _low_terms(hand: Cards) -> Iterator[tuple[str, Cards]]:
    for card in _by_suit(hand & ~JOKER):
        yield f"{'higher' if hand & below(card) else 'lowest'} {name(card)[0]}", card


def _by_suit(cards: Cards) -> list[Cards]:
    return sorted(each(cards), key=lambda card: -(position(card) & 3))


def _way(needs: Needs, hand: Cards, to_beat: Call) -> Way | None:
    trumps = best_suit(hand)
    has_high_side = any(rank(card) >= HIGH_SIDE_CARD for card in each(hand ^ trumps))
    usual, next_up = zip((needs.usual, needs.next_up), needs.trumps, strict=True)
    ways = [
        Way(needs.counted_by, points, count(trumps) < fewest and not has_high_side)
        for points, fewest in ([usual, next_up] if to_beat in needs.just_below else [usual])
        if points is not None
    ]
    return min(ways, key=lambda way: (way.is_barred, way.points), default=None)
