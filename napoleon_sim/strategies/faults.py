"""Telling a user what went wrong in their own code, and where."""

import dis
import os
import re
import traceback
from collections.abc import Callable
from os.path import abspath, basename, dirname
from typing import Any, cast

import numba

from napoleon_sim import cards
from napoleon_sim.errors import NapError, PlayerRaised, quoted
from napoleon_sim.kernel.functions import with_helpers
from napoleon_sim.kernel.players import (
    Choose,
    IllegalCard,
    IllegalDiscard,
    InPython,
    Outcome,
    PlayerFault,
)
from napoleon_sim.kernel.purity import ONE_AT_A_TIME, borrowing_generators, seed_as_compiled
from napoleon_sim.rules.cards import count, name, names
from napoleon_sim.rules.pack import Pack
from napoleon_sim.rules.view import view_of

_OURS = (dirname(dirname(__file__)) + os.sep, dirname(numba.__file__) + os.sep)
_NUMBA_PLACE = re.compile(r'File "(?P<file>[^"\n]+)", line (?P<line>\d+)')
_NUMBA_CALL = re.compile(r"Function\(<function (?P<name>\w+)")
_NUMBA_CAUSE = re.compile(
    r"Unknown attribute '\w+'|Untyped global name '\w+'|NameError: .*|Cannot unify \S+ and \S+"
    r"|Use of unsupported opcode \(\w+\)|Unsupported [^.\n]*|Invalid use of \S+"
)


def _code_of(function: Callable[..., Any]) -> Any:
    """Give the code of a function, a partial, a method or a callable object, or else None."""
    inner = getattr(function, "func", function)
    return getattr(inner, "__code__", None) or getattr(type(inner).__call__, "__code__", None)


def file_of(function: Callable[..., Any]) -> str:
    return str(getattr(_code_of(function), "co_filename", ""))


def place_of(function: Callable[..., Any], error: BaseException | None = None) -> str:
    """Give ` (file, line N)` for where the error last was in the function's file, or its start."""
    return _place_among(function, traceback.extract_tb(error.__traceback__) if error else [])


def _place_among(function: Callable[..., Any], frames: list[traceback.FrameSummary]) -> str:
    if (code := _code_of(function)) is None:
        return ""
    lines = [frame.lineno for frame in frames if frame.filename == code.co_filename]
    return f" ({code.co_filename}, line {lines[-1] if lines else code.co_firstlineno})"


def where_it_prints(choose: Choose) -> str:
    """Name any line of its file at which a function calls `print`, as numba's prints otherwise."""
    places = (
        f"it prints ({file_of(function)}, line {step.positions.lineno})"
        for function in with_helpers(choose)
        if file_of(function) == file_of(choose)
        for step in dis.get_instructions(function)
        if (step.opname, step.argval) == ("LOAD_GLOBAL", "print") and step.positions
    )
    return next(places, "")


def why_not_compiled(choose: Choose, error: Exception) -> str:
    """Say which line of the user's keeps numba from compiling a function, and how."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    own = file_of(choose)
    named = [at.groups() for at in _NUMBA_PLACE.finditer(text)]
    named += [(own, at) for at in re.findall(rf"{re.escape(basename(own))} \((\d+)\)", text)]
    places = (
        f" ({own if basename(file) == basename(own) else file}, line {line})"
        for file, line in named
        if not abspath(file).startswith(_OURS)
    )
    cause = _NUMBA_CAUSE.search(text)
    reason = f": {cause[0][:120].rstrip('. ')}" if cause else ""
    if named and abspath(named[0][0]).startswith(_OURS):  # a cause inside a helper tells nothing
        calls = (call for call in _NUMBA_CALL.finditer(text) if call["name"] in cards.__all__)
        reason = next((f": {call['name']} doesn't compile" for call in calls), reason)
    return f"numba can't compile it{next(places, place_of(choose))}{reason}"


def error_for(fault: PlayerFault) -> NapError:
    """Put a player's fault in words. Any error of the user's own is the cause."""
    if isinstance(fault, IllegalCard):
        error = _illegal_card(fault)
    else:
        error = _illegal_discard(cast(IllegalDiscard, fault))
    error.__cause__ = fault.__cause__
    return error


def _illegal_card(fault: IllegalCard) -> NapError:
    """Say what a player did in place of playing a legal card, and in what position."""
    deal, code = fault.deal, fault.player.code
    choose = code.choose if isinstance(code, InPython) else cast(Choose, code)
    outcome = fault.outcome or _asked_again(choose, fault)
    hands = " / ".join(" ".join(names(hand or 0)) for hand in deal.hands)
    cure = "mend the error" if outcome.error else "return one card of view.legal"
    if isinstance(outcome.answer, str):
        cure += ", as a mask, which parse_hand makes from text"
    message = (
        f"Player {quoted(fault.player.name)}{_place_among(choose, outcome.frames)} "
        f"{_what_it_did(outcome)} at trick {deal.trick + 1}, where seat "
        f"{deal.to_move + 1} may play {' '.join(names(deal.playable))}: {cure}. "
        f"Hands: {hands}. Calls: {','.join(deal.rules.calls[call] for call in deal.calls)}. "
        f"Played: {' '.join(map(name, deal.plays)) or 'nothing'}."
    )
    if not (outcome.error and isinstance(code, InPython)):
        return NapError(message)
    lines = "".join(traceback.format_list(outcome.frames)).splitlines()
    return PlayerRaised(message, ["Traceback (most recent call last):", *lines, outcome.error])


def _illegal_discard(fault: IllegalDiscard) -> NapError:
    """Say what a player's `discard` did in place of throwing as many cards as it drew."""
    draw, outcome = fault.draw, fault.outcome
    place = "".join(f" ({last.filename}, line {last.lineno})" for last in outcome.frames[-1:])
    cure = "mend the error" if outcome.error else f"return {count(draw.drawn)} of those, as a mask"
    return NapError(
        f"Player {quoted(fault.player.name)}{place} {_what_it_did(outcome)} as its discard from "
        f"{' '.join(names(draw.hand))}: {cure}."
    )


def _asked_again(choose: Choose, fault: IllegalCard) -> Outcome:
    """Run the player again in plain Python, as compiled code doesn't say what it did."""
    with ONE_AT_A_TIME, borrowing_generators():
        seed_as_compiled(fault.random)
        try:
            return Outcome.of_answer(choose(view_of(fault.deal, fault.random)))
        except (Exception, SystemExit) as error:
            return Outcome.of_error(error)


def _what_it_did(outcome: Outcome) -> str:
    if outcome.error:
        return f"raised {outcome.error}"
    answer = outcome.answer
    is_cards = isinstance(answer, int) and 0 < answer <= Pack(joker=True).cards
    return f"returned {' '.join(names(cast(int, answer))) if is_cards else answer or 'no card'}"
