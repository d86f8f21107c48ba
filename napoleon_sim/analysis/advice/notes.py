"""What an answer had to assume, as facts. `present` puts them in words."""

from enum import Enum, auto
from typing import NamedTuple

from napoleon_sim.rules.cards import Cards


class NoteKind(Enum):
    ODD_CARD = auto()
    """A seat played a card that its player would seldom have chosen."""
    CARDS_UNREAD = auto()
    """Too few deals fit the choices of card, so nothing was inferred from them."""
    AS_IF_SHUFFLED = auto()
    """The model of an unshuffled pack had no deals like this one."""
    AT_MOST = auto()
    """A call was too low for its bidder, and was read as any call up to another."""
    AS_OPENING = auto()
    """A call was read as if only passes had come before it."""
    ANY_HAND = auto()
    """A call was taken to say nothing of the hand."""
    FEW_HANDS = auto()
    """Very few hands fit a call."""
    NO_PEEP = auto()
    """A peep wasn't valued, as the question was about a kind of hand."""
    GAVE_UP = auto()
    """Sampling ended before it reached the precision."""


class Note(NamedTuple):
    """One assumption. Its `kind` decides which of the other fields are filled in."""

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
