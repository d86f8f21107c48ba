"""How a match stands."""

from typing import NamedTuple

MAX_CHIPS = 10**9
MAX_ROUNDS_LEFT = 1000


class Score(NamedTuple):
    """The state of a match before a deal."""

    chips: tuple[int, ...]
    """Each seat's chips before this deal."""
    rounds_left: int
    """How many rounds will follow this one."""
