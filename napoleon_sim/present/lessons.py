"""What the crib or the maxims say of one turn, and whether that is the hinted move."""

from collections.abc import Iterator
from typing import NamedTuple

from napoleon_sim.analysis.survey.crib.reading import Part, Reading, reading_of
from napoleon_sim.analysis.survey.crib.short import ShortCount, count_for
from napoleon_sim.analysis.survey.primer import Primer
from napoleon_sim.errors import listed
from napoleon_sim.present.short_crib import KEEPS
from napoleon_sim.rules.cards import Cards, bare, best_suit, count, lowest, name, names, pretty
from napoleon_sim.rules.contracts import PASS, PEEP, titled
from napoleon_sim.rules.deal import Deal, Move, Phase
from napoleon_sim.rules.view import draw_of, view_of
from napoleon_sim.strategies.players.maxims import discard, maxim_at

_BONUSES = {"side": "two side cards of a suit", "second": "your second trump"}
_DIFFERS = "The hint differs: it tries out this very position, where {} only a rule of thumb."


class Lesson(NamedTuple):
    lines: list[str]
    move: str
    """The move that the crib or the maxims make."""
    agrees: bool
    """Whether that is the hinted move, or comes to the same. If not, the last line says so."""


def lesson_at(primer: Primer, deal: Deal, hinted: Move) -> Lesson:
    if deal.phase is Phase.PLAYING:
        return _by_maxim(primer, deal, hinted)
    if deal.phase is Phase.DISCARDING:
        move = discard(draw_of(deal))
        lines = [f"The crib says to {KEEPS[count_for(deal.bid)]}: throw {pretty(names(move))}."]
    else:
        reading = reading_of(primer.counting, deal)
        move, lines = reading.move, [*_counted(primer.counting, deal, reading)]
    differs = [] if move == hinted else [_DIFFERS.format("the crib is")]
    return Lesson(lines + differs, deal.name_of(move), move == hinted)


def _by_maxim(primer: Primer, deal: Deal, hinted: Cards) -> Lesson:
    if count(deal.playable) == 1:
        return Lesson([f"{_shown(hinted)} is the only card that you may play."], name(hinted), True)
    if deal.is_decided:
        return Lesson(["The result is settled, so any card will do."], name(hinted), True)
    maxims = [*primer.maxims]
    maxim, card = maxim_at(maxims, view_of(deal))
    rule = (
        f"Maxim {maxims.index(maxim) + 1}: “{maxim.words}”"
        if maxim
        else "No maxim fits, so play your lowest card, and a trump last."
    )
    agrees = bool(deal.equals(card) & bare(hinted))
    same = f", and {_shown(hinted)} comes to the same" if agrees and card != bare(hinted) else ""
    differs = [] if agrees else [_DIFFERS.format("a maxim is")]
    return Lesson([f"{rule} That gives {_shown(card)}{same}.", *differs], name(card), agrees)


def _shown(card: Cards) -> str:
    return pretty(name(card))


def _counted(crib: ShortCount, deal: Deal, reading: Reading) -> Iterator[str]:
    """Add up the hand by each count that matters here, and say what the nearest bids need."""
    first = next(iter(reading.parts))
    if reading.move == PEEP:
        least, most = crib.peeps[max(deal.spoken, default=PASS)]
        yield _sum(reading, first, deal)
        yield f"With {least} to {most} points here, the crib peeps."
        return
    higher = [bid for bid in reading.ways if bid > reading.move]
    numbered = [bid for bid in higher if reading.ways[bid].counted_by == first]
    nearest = [*filter(None, [reading.move]), *(numbered or higher)[:1]]
    for counted_by in dict.fromkeys(reading.ways[bid].counted_by for bid in nearest) or [first]:
        yield _sum(reading, counted_by, deal)
    call = f"bids {titled(deal.name_of(reading.move))}" if reading.move else "passes"
    needs = listed((_needs(deal, reading, bid) for bid in nearest), "and") if nearest else ""
    yield f"Here {needs or 'no bid is worth making'}, so the crib {call}."


def _sum(reading: Reading, counted_by: str, deal: Deal) -> str:
    parts = " + ".join(map(_part, reading.parts[counted_by]))
    trumps = _shown(lowest(best_suit(reading.hand)))[-1]
    how = "For Misère" if counted_by == "misere" else f"With {trumps} as trumps"
    widow = "" if reading.hand == deal.hand else ", and the widow in your hand"
    return f"{how}{widow}, count {parts} = {reading.points(counted_by)} points."


def _part(part: Part) -> str:
    counted = _shown(part.card) if part.card else _BONUSES[part.term.split()[0]]
    return f"{part.worth} for {counted}"


def _needs(deal: Deal, reading: Reading, bid: Move) -> str:
    way, called = reading.ways[bid], titled(deal.name_of(bid))
    subject = f"a bid of {called}" if called.isdigit() else called
    if way.is_barred and reading.points(way.counted_by) >= way.points:
        return f"{subject} needs more trumps or a side A, K or Q"
    return f"{subject} needs {way.points or 'no'} points"
