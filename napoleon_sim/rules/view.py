"""What a player is shown when it must choose."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from napoleon_sim.rules.cards import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    JOKER,
    SPADES,
    Cards,
    bare,
    name,
    names,
)
from napoleon_sim.rules.contracts import PASS, Call
from napoleon_sim.rules.deal import Deal

NO_BID = -1
SEATS_SHOWN = 6
"""A field by seat has this many entries, or at a larger table one for each seat."""
BY_SEAT = ("bids", "tricks", "shown", "voids")


class View(NamedTuple):
    """All that one seat may know when it is to play. docs/strategies.md explains each field."""

    hand: Cards
    legal: Cards
    played: Cards
    unseen: Cards
    table: Cards
    trumps: Cards
    led: Cards
    beating: Cards
    players: int
    seat: int
    declarer: int
    winner: int
    declarer_to_play: bool
    trick: int
    turn: int
    target: int
    no_trumps: bool
    every_bidder: bool
    my_target: int
    my_tricks: int
    declarer_tricks: int
    bids: tuple[int, ...]
    tricks: tuple[int, ...]
    shown: tuple[Cards, ...]
    voids: tuple[Cards, ...]
    random: int
    plays: Sequence[Cards] = ()

    def __repr__(self) -> str:
        """Show a line for each field, with cards and suits by their names."""
        lines = []
        for field, value in zip(self._fields, self, strict=True):
            text = _IN_WORDS.get(field, str)
            if field == "plays":
                value = " ".join(map(name, self.plays)) or _NONE
            elif isinstance(value, tuple):
                value = " / ".join(map(text, value[: self.players]))
            else:
                value = text(value)
            lines.append(f"  {field:<17}{value}")
        return "\n".join(["View", *lines])


def _cards_in(cards: Cards) -> str:
    return " ".join(names(cards)) or _NONE


def _suits_in(cards: Cards) -> str:
    suits = {"spades": SPADES, "hearts": HEARTS, "diamonds": DIAMONDS, "clubs": CLUBS, "JK": JOKER}
    return " ".join(word for word, suit in suits.items() if cards & suit) or _NONE


_NONE = "-"
_IN_WORDS: dict[str, Callable[[Any], str]] = {
    **dict.fromkeys(("hand", "legal", "played", "unseen", "table", "beating", "shown"), _cards_in),
    **dict.fromkeys(("trumps", "led", "voids"), _suits_in),
}


class Draw(NamedTuple):
    """All that a declarer may go by in discarding. docs/strategies.md explains each field."""

    hand: Cards
    drawn: Cards
    unseen: Cards
    players: int
    target: int
    no_trumps: bool
    leads_lowest: bool = False


def draw_of(deal: Deal) -> Draw:
    """Give what a player is shown when the declarer must discard."""
    unseen, bid = deal.rules.pack.cards & ~deal.hand, deal.bid
    terms = bid.target, not bid.trumps, bid.leads_lowest
    return Draw(deal.hand, deal.drawn, unseen, deal.dealt_in, *terms)


def view_of(deal: Deal, random: int = 0) -> View:
    """Give what a player is shown when the seat to move must play a card."""
    rules, seat = deal.rules, deal.to_move

    def target(call: Call) -> int:
        return rules.contract(call).target if call else NO_BID

    def by_seat(values: list[int], absent: int = 0) -> tuple[int, ...]:
        return (*values, *[absent] * (SEATS_SHOWN - deal.dealt_in))

    thrown = deal.discards if seat == deal.declarer else 0
    return View(
        hand=deal.hand,
        legal=deal.playable,
        played=deal.played,
        unseen=rules.pack.cards & ~(deal.hand | deal.played | thrown),
        table=deal.table,
        trumps=deal.trumps,
        led=deal.led,
        beating=deal.beating & rules.pack.cards,
        players=deal.dealt_in,
        seat=seat + 1,
        declarer=deal.declarer + 1,
        winner=deal.winner + 1,
        declarer_to_play=not deal.shown[deal.declarer] & deal.table,
        trick=deal.trick,
        turn=len(deal.plays) % deal.dealt_in,
        target=deal.bid.target,
        no_trumps=not deal.bid.trumps,
        every_bidder=rules.every_bidder,
        my_target=target(deal.settled.get(seat, PASS)),
        my_tricks=deal.tricks[seat],
        declarer_tricks=deal.tricks[deal.declarer],
        bids=by_seat([target(call) for call in deal.calls], absent=NO_BID),
        tricks=by_seat(deal.tricks),
        shown=by_seat(deal.shown),
        voids=by_seat(deal.voids),
        random=random,
        plays=tuple(map(bare, deal.plays)),
    )
