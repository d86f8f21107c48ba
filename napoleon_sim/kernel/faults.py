"""Telling a user what went wrong in their own code, and where."""

import traceback
from collections.abc import Callable
from typing import Any

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.kernel.core.lanes import Lanes
from napoleon_sim.kernel.players import Player
from napoleon_sim.rules.cards import each, name, names
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.rules.game import Game
from napoleon_sim.rules.pack import Pack


def place_of(function: Callable[..., Any], error: BaseException | None = None) -> str:
    """` (file, line N)`: where the error last was in the function's file, or else its start."""
    code = getattr(getattr(function, "func", function), "__code__", None)
    if code is None:
        return ""
    frames = traceback.extract_tb(error.__traceback__) if error else []
    lines = [frame.lineno for frame in frames if frame.filename == code.co_filename]
    return f" ({code.co_filename}, line {lines[-1] if lines else code.co_firstlineno})"


def summary_of(error: BaseException) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:200]}".rstrip(":. ")


def illegal_card(lanes: Lanes, rules: Rules, seated: dict[int, Player]) -> NapError:
    """The error for the first lane whose card is illegal. `seated` is by address."""
    chosen = zip(lanes["card"].tolist(), lanes["legal"].tolist(), strict=True)
    lane = next(lane for lane, (card, legal) in enumerate(chosen) if card not in each(legal))
    game, card = _replay(lanes, lane, rules), int(lanes["card"][lane])
    player = seated[int(lanes["player_at"][game.seat])]
    is_cards = 0 < card <= Pack().cards
    fault = f"returned {' '.join(names(card)) if is_cards else card or 'no card'}"
    place = place_of(player.choose)
    try:
        player.choose(game.view())
    except Exception as error:
        fault, place = f"raised {summary_of(error)}", place_of(player.choose, error)
    hands = " / ".join(" ".join(names(hand or 0)) for hand in game.hands)
    return NapError(
        f"Player {quoted(player.name)}{place} {fault} at trick {game.trick + 1}, where seat "
        f"{game.seat + 1} may play {' '.join(names(game.legal))}: return one card of view.legal. "
        f"Hands: {hands}. Calls: {','.join(rules.calls[call] for call in game.calls)}. "
        f"Played: {' '.join(map(name, game.plays)) or 'nothing'}."
    )


def _replay(lanes: Lanes, lane: int, rules: Rules) -> Game:
    players, trick = int(lanes["players"]), int(lanes["trick"])
    calls = [int(lanes["calls"][lane]) >> 4 * seat & 15 for seat in range(players)]
    game = Game(rules, lanes["hands"][:players, lane].tolist(), calls)
    played_after = [*lanes["played_before"][1 : trick + 1, lane].tolist(), lanes["played"][lane]]
    for step in range(trick * players + int(lanes["turn"])):
        game.play(game.hand & int(played_after[step // players]))
    return game
