"""What bad input and Ctrl-C raise, and help in wording a message."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any, Self

_OPTION = re.compile("\0<([a-z_]+)>\0")
"""An option's mark. A user's text can't pass for one, since `quoted` and `printable` escape it."""


def option(name: str) -> str:
    """Mark an option in a message, by its name in Python, for each front end to word for itself."""
    return f"\0<{name}>\0"


class Message(str):
    """Text that may name options. It reads as Python words them, and `marked` keeps the marks."""

    marked: str

    def __new__(cls, text: str) -> Self:
        marked = text.marked if isinstance(text, Message) else text
        message = super().__new__(cls, _OPTION.sub(r"`\1`", marked))
        message.marked = marked
        return message


def worded(text: str, spell: Callable[[str], str]) -> str:
    """Give the text with each option, if it is a `Message`, as a front end spells it."""
    if not isinstance(text, Message):
        return text
    return _OPTION.sub(lambda found: spell(found[1]), text.marked)


class NapError(ValueError):
    """Bad input. The message is one line that names the cause and the cure."""

    def __init__(self, message: str = "") -> None:
        self.message = Message(message)
        super().__init__(str(self.message))

    @property
    def marked(self) -> str:
        """The text to put inside another message, so that its options stay options."""
        return self.message.marked


class BadLines(NapError):
    """Several faults in one file, each on a line of its own."""

    def __init__(self, *lines: str) -> None:
        self.lines = [line if isinstance(line, Message) else Message(line) for line in lines]
        super().__init__("\n".join(line.marked for line in self.lines))


class PlayerRaised(NapError):
    """A user's player raised an error in Python. `traceback` has the lines of its own calls."""

    def __init__(self, message: str, traceback: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.traceback = list(traceback)


class CodeFault(NapError):
    """A user's file or bidder was found, but failed when it was run."""

    part: object = None
    """The bidder or the player at fault, as it was given."""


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
    return f"{type(error).__name__}: {printable(first_line[:200])}".rstrip(":. ")


def listed(items: Iterable[object], last: str = "or") -> str:
    """Join the items as in `a, b or c`."""
    *most, final = map(str, items)
    return f"{', '.join(most)} {last} {final}" if most else final


def unknown(kind: str, name: object, known: Iterable[str], prefix: str = "") -> NapError:
    """Make the error for a name that isn't one of `known`, suggesting the nearest that is.

    A `prefix` is shown before the name and the suggestion, but makes no two names alike.
    """
    choices = list(known)
    nearest = get_close_matches(str(name).lower()[:60], choices, n=1)
    cure = f"did you mean {quoted(prefix + nearest[0])}?" if nearest else f"use {listed(choices)}."
    return NapError(f"Unknown {kind} {quoted(f'{prefix}{name}')}: {cure}")
