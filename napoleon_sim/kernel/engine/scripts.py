"""What a job tells the engine: which deals to play, and in what ways."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import Cards
from napoleon_sim.rules.contracts import Call

ASK = 255
"""In a script, a call that is left to the seat's bidder."""
NO_SEAT = 255
AS_DRAWN: Cards = -1
"""In a script, discards that are the very cards drawn, so that the hand dealt is the one played."""


class Deals(NamedTuple):
    """Some deals, and what is already known of each. The engine works out the rest."""

    numbers: range | Array
    """With the table's seed, a deal's number fixes its cards and every random choice in it."""
    hands: Array | None = None
    """Masks of shape (rows, deals), in place of a shuffle. A hand that isn't known is 0.

    There is a row for each seat that is dealt in. Any more have a card of the stock each.
    """
    calls: Array | None = None
    """Calls of shape (seats, deals), in place of an auction."""
    plays: Array | None = None
    """Card bytes of shape (steps, deals), for the first steps. A 0 leaves a card to its player."""
    tricks: Array | None = None
    """In place of the play, what each hand takes as declarer, with shape (hands, calls, deals)."""
    packs: Array | None = None
    """From `new_packs`. Each deal is dealt from its own, which is left as it was then gathered."""
    rounds: int = 1
    """How many deals are played one after another from each number, taking the numbers after it."""
    is_evening: bool = False
    """Whether the scripts take turns, one for each round, and the pool and the stakes carry on."""

    @classmethod
    def numbered(cls, first: int, count: int) -> "Deals":
        return cls(range(first, first + count))

    @classmethod
    def holding(cls, hands: Array, first: int = 0) -> "Deals":
        """Give the deals with these hands, of shape (rows, deals), numbered from `first`."""
        return cls(range(first, first + hands.shape[1]), hands)

    @classmethod
    def of_one_seat(cls, table: Table, seat: int, hands: Array, *stock: Array) -> "Deals":
        """Give a deal for each of one seat's hands, in which the other hands aren't known."""
        by_seat = np.zeros((table.dealt_in, len(hands)), np.int64)
        by_seat[seat] = hands
        return cls.holding(np.vstack([by_seat, *stock]) if stock else by_seat)


class Plan(NamedTuple):
    """Cards that one seat prefers to its player's choice, each list from the first choice down.

    A plan asks only what the seat holds and what is on the table, so a person could follow it.
    """

    seat: int = NO_SEAT
    leads: tuple[Cards, ...] = ()
    takes: tuple[Cards, ...] = ()
    """To be played whenever they beat the cards on the table."""
    throws: tuple[Cards, ...] = ()
    """To be played, if they don't beat those, in place of another card that doesn't."""


class Script(NamedTuple):
    """One way to play every deal. Whatever it doesn't say is left to the table's strategies."""

    calls: Sequence[Call] = ()
    """The first seats' calls. A bid that is no higher than an earlier one throws the deal in."""
    cards: Sequence[Cards] = ()
    """The first cards, in the order of play."""
    leader: int = NO_SEAT
    """With a seat here, `cards` hold only in the deals that it declares."""
    watched: int = NO_SEAT
    """A seat whose player is asked even where its card is given, so that `chosen` has its own."""
    steps: int | None = None
    """How many cards are played, if not all."""
    seating: Sequence[int] = ()
    """Which of the table's entrants is in each seat, if they don't sit in order."""
    shift: int = 0
    """How many seats to the left the deal has passed, while the hands stay with their holders."""
    peeps: Sequence[int] = ()
    """Whether each of the first seats peeps. By default a seat whose call is given doesn't."""
    discards: Cards = 0
    """What the declarer throws, or `AS_DRAWN`."""
    plan: Plan = Plan()

    def entrants_at(self, table: Table) -> Sequence[int]:
        """Give the number of the entrant in each seat."""
        return self.seating or [seat % len(table.entrants) for seat in range(table.players)]
