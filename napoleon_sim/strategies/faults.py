"""Telling a user what went wrong in their own code, and where."""

import traceback
from collections.abc import Callable
from typing import Any, cast

from napoleon_sim.errors import NapError, quoted
from napoleon_sim.kernel.players import Choose, IllegalCard
from napoleon_sim.rules.cards import name, names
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


def illegal_card(fault: IllegalCard) -> NapError:
    """Ask the player again, in plain Python, to learn what it did."""
    game, choose = fault.game, cast(Choose, fault.player.code)
    try:
        card, place = choose(game.view(fault.random)), place_of(choose)
        did = f"returned {' '.join(names(card)) if 0 < card <= Pack().cards else card or 'no card'}"
    except Exception as error:
        did, place = f"raised {summary_of(error)}", place_of(choose, error)
    hands = " / ".join(" ".join(names(hand or 0)) for hand in game.hands)
    return NapError(
        f"Player {quoted(fault.player.name)}{place} {did} at trick {game.trick + 1}, where seat "
        f"{game.seat + 1} may play {' '.join(names(game.legal))}: return one card of view.legal. "
        f"Hands: {hands}. Calls: {','.join(game.rules.calls[call] for call in game.calls)}. "
        f"Played: {' '.join(map(name, game.plays)) or 'nothing'}."
    )
