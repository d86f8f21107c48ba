"""What each seat has seen of a deal, as a row of noughts and ones that grows with each move.

Seats count from the eldest hand, and cards go by their bits. The parts, with their shapes, are
these:

- `hand`, `drawn` and `discards` (53): what you hold, have drawn or peeped at, and have thrown.
- `seat` (players): your own.
- `phase` (4): bidding, discarding, playing or over.
- `calls` (seats, calls): each seat's call. A bid that the rules forced shows as a pass.
- `peeps` and `declarer` (seats): who has paid to look, and who won the auction.
- `trumps` (4): clubs, diamonds, hearts or spades.
- `table` (53): the cards of this trick.
- `plays` (5, seats, 53): each seat's card to each trick.
- `winners` (5, seats): who took each trick.
"""

import math

import numpy as np

from napoleon_sim.errors import NapError
from napoleon_sim.kernel import Array
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, SUITS, Cards, each, position
from napoleon_sim.rules.contracts import PEEP, Rules
from napoleon_sim.rules.deal import Deal, Move, Phase

CARDS = JOKER.bit_length()
"""Every pack has a place for each card and the joker, at the number of its bit."""
_PHASES = list(Phase)


class Observations:
    """A row for each player, with the parts that are listed above."""

    def __init__(self, rules: Rules, players: int) -> None:
        seats = rules.dealt_in(players)
        self.shapes = {
            "hand": (CARDS,),
            "drawn": (CARDS,),
            "discards": (CARDS,),
            "seat": (players,),
            "phase": (len(Phase),),
            "calls": (seats, len(rules.calls)),
            "peeps": (seats,),
            "declarer": (seats,),
            "trumps": (len(SUITS),),
            "table": (CARDS,),
            "plays": (HAND_SIZE, seats, CARDS),
            "winners": (HAND_SIZE, seats),
        }
        sizes = [math.prod(shape) for shape in self.shapes.values()]
        self._at = {part: sum(sizes[:index]) for index, part in enumerate(self.shapes)}
        self.rows = np.zeros((players, sum(sizes)), np.int8)

    def parts(self, rows: Array) -> dict[str, Array]:
        """Part rows of shape (..., places) by name, each part with its own shape at the end."""
        if rows.shape[-1:] != self.rows.shape[1:]:
            raise NapError(
                f"An observation here has {self.rows.shape[1]:,} places, and this has the shape "
                f"{rows.shape}: give one from this environment."
            )
        pieces = np.split(rows, list(self._at.values())[1:], axis=-1)
        return {
            part: piece.reshape(*rows.shape[:-1], *shape)
            for (part, shape), piece in zip(self.shapes.items(), pieces, strict=True)
        }

    def start(self, deal: Deal) -> None:
        self.rows[:] = 0
        self.rows[:, self._at["phase"]] = 1
        for seat in range(deal.players):
            self.rows[seat, self._at["seat"] + seat] = 1
        for seat, hand in enumerate(deal.dealt):
            self._show(seat, "hand", hand or 0)

    def apply(self, deal: Deal, move: Move) -> None:
        """Make a move, and show each seat what it may see of that."""
        seat, phase, at = deal.to_move, deal.phase, self._at
        deal.apply(move)
        if phase is Phase.PLAYING:
            self._note_card(deal, seat, move)
        elif phase is Phase.DISCARDING:
            self.throw(seat, move)
        elif move == PEEP:
            self.rows[:, at["peeps"] + seat] = 1
            self._show(seat, "drawn", deal.widow)
        else:
            self.rows[:, at["calls"] + seat * len(deal.rules.calls) + move] = 1
            if deal.phase is not phase and deal.contract:
                self.rows[:, at["declarer"] + deal.declarer] = 1
                self._show(deal.declarer, "drawn", deal.drawn)
                self._show(deal.declarer, "hand", deal.drawn)
        if deal.phase is not phase:
            self.rows[:, at["phase"] + _PHASES.index(phase)] = 0
            self.rows[:, at["phase"] + _PHASES.index(deal.phase)] = 1

    def throw(self, seat: int, cards: Cards) -> None:
        self._show(seat, "hand", cards, 0)
        self._show(seat, "discards", cards)

    def _note_card(self, deal: Deal, seat: int, move: Move) -> None:
        rows, at, seats = self.rows, self._at, deal.dealt_in
        card, trick = min(move.bit_length(), CARDS) - 1, (len(deal.plays) - 1) // seats
        rows[seat, at["hand"] + card] = 0
        rows[:, at["plays"] + (trick * seats + seat) * CARDS + card] = 1
        if deal.table:
            rows[:, at["table"] + card] = 1
        else:
            rows[:, at["table"] : at["table"] + CARDS] = 0
            rows[:, at["winners"] + trick * seats + deal.to_move] = 1
        if len(deal.plays) == 1 and deal.bid.trumps:
            rows[:, at["trumps"] + position(move) % len(SUITS)] = 1

    def _show(self, seat: int, part: str, cards: Cards, mark: int = 1) -> None:
        for card in each(cards):
            self.rows[seat, self._at[part] + position(card)] = mark
