"""A deal as one seat may know it, in the form that the page draws."""

from collections.abc import Sequence
from typing import Any

from napoleon_sim.rules.cards import JOKER, SUITS, Cards, name, names
from napoleon_sim.rules.contracts import Call, Rules
from napoleon_sim.rules.game import Game

YOU = 0
"""People are numbered clockwise from you."""


def shown_to(
    seat: int,
    rules: Rules,
    dealt: Sequence[Cards],
    players: int,
    calls: Sequence[Call],
    plays: Sequence[Cards],
) -> dict[str, Any]:
    """Describe a deal for the page. It is given one seat's cards, so it can't reveal another's."""

    def person(at: int) -> int:
        return (at - seat) % players

    events: list[dict[str, Any]] = [
        {"who": person(at), "call": rules.calls[call]} for at, call in enumerate(calls)
    ]
    game, legal = None, [rules.calls[call] for call in rules.legal_calls(calls)]
    if len(calls) == players:
        game = Game(rules, [sum(dealt) if at == seat else None for at in range(players)], calls)
        for card in plays:
            events.append({"who": person(game.seat), "card": name(card)})
            game.play(card)
            events[-1] |= {} if game.table else {"taken_by": person(game.seat)}
        legal = [] if game.is_over else _legal_cards(game)
    return {
        "rules": rules.name,
        "players": players,
        "dealer": person(players - 1),
        "dealt": [name(card) for card in dealt],
        "legal": legal,
        "events": events,
        "declarer": person(game.declarer) if game and game.contract else None,
        "contract": rules.calls[game.contract] if game else None,
        "forced": bool(game and game.contract and not any(calls)),
        "to_play": person(game.seat) if game and not game.is_over else None,
        "names_trumps": bool(game and game.contract and rules.contract(game.contract).trumps),
        "has_trumps": bool(game and game.trumps & ~JOKER),
    }


def _legal_cards(game: Game) -> list[str]:
    """Name the legal cards. A joker that opens is listed once for each suit that it may name."""
    if game.plays or not game.legal & JOKER or not game.rules.contract(game.contract).trumps:
        return names(game.legal)
    return [*names(game.legal & ~JOKER), *(f"JK:{suit}" for suit in reversed(SUITS))]
