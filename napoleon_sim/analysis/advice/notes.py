"""What an answer had to assume, as facts. `present` puts them in words."""

from enum import Enum, auto
from typing import NamedTuple

from napoleon_sim.rules.cards import Cards


class NoteKind(Enum):
    ODD_CARD = auto()
    CARDS_UNREAD = auto()
    AT_MOST = auto()
    AS_OPENING = auto()
    ANY_HAND = auto()
    FEW_HANDS = auto()
    GAVE_UP = auto()


class Note(NamedTuple):
    kind: NoteKind
    seat: int = 0
    call: str = ""
    who: str = ""
    """The seat's strategy."""
    like: str = ""
    """The call that it was read as."""
    card: Cards = 0
    number: int = 0
    detail: str = ""
    is_blocked: bool = False
    """Whether the known cards, and not the bidder's habits, made the call unlikely."""
