"""What each other card would have brought, at every turn of some deals."""

from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.card_leaks.turns import CardTurns
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.jobs.other_cards import played_out, replayed, views_along
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.strategies.players.outlook import lowest


class OtherCards(NamedTuple):
    """The turns at which another card would have changed the seat's chips."""

    turns: CardTurns
    gains: Array
    """With shape (HAND_SIZE + 1, turns): for each legal card from the lowest, and last a 0."""
    numbers: Array
    """The number of each turn's deal, with shape (turns,)."""

    def gain_of(self, cards: Array) -> Array:
        """Give what a legal card at each turn gains over the one that was played."""
        places = np.bitwise_count(self.turns.legal & cards - 1)
        return np.asarray(self.gains[places, np.arange(len(cards))])

    def where(self, wanted: Array) -> "OtherCards":
        return OtherCards(self.turns.where(wanted), self.gains[:, wanted], self.numbers[wanted])


def other_cards(table: Table, numbers: Array) -> OtherCards:
    """Play these deals, and again with every other card at each turn that has a choice."""
    played = played_out(table, numbers)
    turns = CardTurns.with_a_choice(views_along(table, played), table.rules)
    left, cards = turns.legal.copy(), np.empty((HAND_SIZE, len(turns)), np.int64)
    for place in range(HAND_SIZE):
        cards[place] = lowest(left)
        left ^= cards[place]
    places, at = np.nonzero((cards != 0) & (cards != turns.card))
    deals, seats = turns.deal[at], turns.seat[at] - 1
    after = replayed(table, played, deals, turns.step[at], cards[places, at]).chips
    gains = np.zeros((HAND_SIZE + 1, len(turns)), np.int32)
    gains[places, at] = after[seats, np.arange(len(at))].astype(int) - played.chips[seats, deals]
    tried = OtherCards(turns, gains, played.numbers[turns.deal])
    return tried.where(np.flatnonzero(gains.any(axis=0)))
