"""A deal as one seat may know it, in the form that the page draws."""

from collections.abc import Sequence
from typing import Any

from napoleon_sim.rules.cards import JOKER, Cards, name, names
from napoleon_sim.rules.deal import Deal, Phase

YOU = 0
"""People are numbered clockwise from you."""


def shown_to(seat: int, deal: Deal, dealt: Sequence[Cards]) -> dict[str, Any]:
    """Describe a deal for the page, as one seat sees it. `dealt` has its cards in their order."""

    def person(at: int) -> int:
        return (at - seat) % deal.players

    seen = deal.seen_by(seat)
    now, events = seen.before(0), list[dict[str, Any]]()
    for move in seen.moves:
        is_call = now.phase is Phase.BIDDING
        events.append(
            {"who": person(now.to_move), "call" if is_call else "card": now.name_of(move)}
        )
        now.apply(move)
        if not is_call and not now.table:
            events[-1]["taken_by"] = person(now.to_move)
    is_auction_over = now.phase is not Phase.BIDDING
    has_contract = is_auction_over and bool(now.contract)
    return {
        "rules": now.rules.name,
        "players": now.players,
        "dealer": person(now.players - 1),
        "dealt": [name(card) for card in dealt],
        "legal": _legal_moves(now),
        "events": events,
        "declarer": person(now.declarer) if has_contract else None,
        "contract": now.rules.calls[now.contract] if is_auction_over else None,
        "forced": now.is_forced,
        "to_play": person(now.to_move) if now.phase is Phase.PLAYING else None,
        "names_trumps": has_contract and now.bid.trumps,
        "has_trumps": bool(now.trumps & ~JOKER),
    }


def _legal_moves(deal: Deal) -> list[str]:
    """Name the legal moves, with cards as a hand is held, and last each suit a joker may name."""
    if deal.phase is not Phase.PLAYING:
        return [*map(deal.name_of, deal.legal)]
    naming = [name(card) for card in deal.legal if card > JOKER]
    return [*names(deal.playable & ~JOKER), *naming] if naming else names(deal.playable)
