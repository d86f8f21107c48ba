"""A deal as one seat may know it, in the form that the page draws."""

from collections.abc import Sequence
from typing import Any

from napoleon_sim.rules.cards import JOKER, Cards, name, names
from napoleon_sim.rules.contracts import PEEP
from napoleon_sim.rules.deal import Deal, Move, Phase

YOU = 0
"""People are numbered clockwise from you."""


def shown_to(seat: int, deal: Deal, dealt: Sequence[Cards]) -> dict[str, Any]:
    """Describe a deal for the page, as one seat sees it. `dealt` has its cards in their order."""

    def person(at: int) -> int:
        return (at - seat) % deal.players

    seen = deal.seen_by(seat)
    now, events = seen.before(0), list[dict[str, Any]]()
    for move in seen.moves:
        events.append({"who": person(now.to_move)} | _event(now, move))
        now.apply(move)
        if "card" in events[-1] and not now.table:
            events[-1]["taken_by"] = person(now.to_move)
    is_auction_over = now.phase is not Phase.BIDDING
    has_contract = is_auction_over and bool(now.contract)
    return {
        "rules": now.rules.name,
        "players": now.players,
        "dealt_in": now.dealt_in,
        "dealer": person(now.players - 1),
        "dealt": [name(card) for card in dealt],
        "widow": name(now.widow) if seat in now.peeps else None,
        "drawn": names(now.drawn) if seat == now.declarer else [],
        "pool_before": now.carry.pool if now.rules.has_pool or now.carry.pool else None,
        "stakes": now.carry.stakes,
        "legal": _legal_moves(now),
        "events": events,
        "declarer": person(now.declarer) if has_contract else None,
        "contract": now.rules.calls[now.contract] if is_auction_over else None,
        "forced": now.is_forced,
        "to_play": person(now.to_move) if has_contract and not now.is_over else None,
        "target": now.bid.target if has_contract else None,
        "draw": now.bid.draw if has_contract else 0,
        "leads_lowest": has_contract and now.bid.leads_lowest,
        "names_trumps": has_contract and now.bid.trumps,
        "has_trumps": bool(now.trumps & ~JOKER),
    }


def _event(now: Deal, move: Move) -> dict[str, Any]:
    """Describe a move that is about to be made. Another seat's discards are an empty list."""
    if now.phase is Phase.DISCARDING:
        return {"discards": names(move)}
    if now.phase is Phase.PLAYING:
        return {"card": name(move)}
    return {"peep": now.rules.peep} if move == PEEP else {"call": now.name_of(move)}


def _legal_moves(deal: Deal) -> list[str]:
    """Name the legal moves, with cards as a hand is held, and last each suit a joker may name."""
    if deal.phase is not Phase.PLAYING:
        return [*map(deal.name_of, deal.legal)]
    naming = [name(card) for card in deal.legal if card > JOKER]
    return [*names(deal.playable & ~JOKER), *naming] if naming else names(deal.playable)


def shown_afterwards(seat: int, deal: Deal) -> Deal:
    """Give a finished deal as a seat may go over it.

    That is the whole of it, unless the pack goes on unshuffled. A card that stayed face down would
    then tell of the deals to come, and so it stays unknown.
    """
    if deal.rules.always_shuffles:
        return deal
    seen = deal.seen_by(seat)
    hands = [
        hand if other == seat or (hand == deal.shown[other] and not _drew(deal, other)) else None
        for other, hand in enumerate(deal.dealt)
    ]
    return seen.with_cards(hands, seen.stock, seen.discards, seen.plays)


def _drew(deal: Deal, seat: int) -> bool:
    return seat == deal.declarer and bool(deal.drawn)
