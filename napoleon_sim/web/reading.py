"""How each line of a log is read, before any decision in it is graded."""

from collections.abc import Sequence
from typing import Any

from napoleon_sim.io.deal_log import BadLine, read_log
from napoleon_sim.io.recalled import WRITER, Recalled
from napoleon_sim.present.review import deal_in_words
from napoleon_sim.rules.cards import Cards, bare, name, names
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.web.labels import with_labels


def reading_of(log: bytes, rules: Rules) -> dict[str, Any]:
    errors = list[str]()
    deals = [_as_read(deal) for _, deal in read_log(log, rules, errors)]
    return {"deals": deals} | faults_in(errors)


def faults_in(errors: Sequence[str]) -> dict[str, Any]:
    """Part the faults that belong to a line from those of the whole log."""
    bad = [each for each in errors if isinstance(each, BadLine)]
    return {
        "bad_lines": [{"line": each.line, "cause": with_labels(each.cause)} for each in bad],
        "other_errors": [with_labels(each) for each in errors if not isinstance(each, BadLine)],
    }


def _as_read(deal: Recalled) -> dict[str, Any]:
    """Give what a line says, and what follows from it. Seats are counted from 1."""
    written, own = deal.written, deal.written.seat_of(WRITER[0])
    return {
        "line": deal.line,
        "understood": deal_in_words(deal, own),
        "players": len(written.names),
        "seat": None if own is None else own + 1,
        "hands": [names(hand) for hand in written.dealt],
        "calls": [written.rules.calls[call] for call in written.calls],
        "peeps": [seat + 1 for seat in written.peeps],
        "stock": _named(written.stock),
        "discards": _named(written.discards),
        "pool": written.pool,
        "stakes": written.stakes,
        "plays": _named(written.plays),
        "is_one_hand": written.only_seat is not None,
        "played_by": {
            name(bare(placed.card)): placed.seat + 1
            for placed in deal.cards
            if placed.seat is not None
        },
        "success": written.outcome.is_success if written.outcome else None,
    }


def _named(cards: Sequence[Cards]) -> list[str]:
    return [name(card) if card else "?" for card in cards]
