"""What bad input and Ctrl-C raise, and help in wording a message."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class NapError(ValueError):
    """Bad input. The message is one line that names the cause and the cure."""


class BadLines(NapError):
    """Several faults in one file, each on a line of its own."""

    def __init__(self, *lines: str) -> None:
        super().__init__("\n".join(lines))
        self.lines = lines


class PlayerRaised(NapError):
    """A user's player raised an error in Python. `traceback` has the lines of its own calls."""

    def __init__(self, message: str, traceback: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.traceback = list(traceback)


class NapWarning(UserWarning):
    """Input that was used, but perhaps not as its writer meant."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. `result` holds the figures so far, marked as partial."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


class WorkersLost(NapError):
    """The machines went away during a run. `result` holds the figures so far, if there are any."""

    result: Any = None


def printable(text: object) -> str:
    """Spell out the control characters in a user's text, so that a terminal only shows it."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(text))


def quoted(value: object) -> str:
    """Make a user's text short and safe to print on one line."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def summary_of(error: BaseException) -> str:
    """Give an error's type and the start of its message, on one line."""
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:200]}".rstrip(":. ")


def listed(items: Iterable[object], last: str = "or") -> str:
    """Join the items as in `a, b or c`."""
    *most, final = map(str, items)
    return f"{', '.join(most)} {last} {final}" if most else final


def unknown(kind: str, name: object, known: Iterable[str]) -> NapError:
    """Make the error for a name that isn't one of `known`, suggesting the nearest that is."""
    choices = list(known)
    nearest = get_close_matches(str(name).lower()[:60], choices, n=1)
    cure = f"did you mean {quoted(nearest[0])}?" if nearest else f"use {listed(choices)}."
    return NapError(f"Unknown {kind} {quoted(name)}: {cure}")
