"""What a seat's cards say of its hand: how likely its player was to play each of them.

A player sees only its own hand, so each seat's hands are weighed by themselves. People aren't the
model, so no card rules a hand out. This is policy-based inference (arXiv 1905.10911).
"""

from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine import Deals, Script, kept_fields
from napoleon_sim.kernel.engine.card_bytes import bytes_of, masks_of
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import SUIT_BITS
from napoleon_sim.rules.cards import HAND_SIZE, bare
from napoleon_sim.rules.deal import Deal

AS_THE_MODEL, TOUCHING, SAME_SUIT, ANY_OTHER = 1.0, 0.25, 0.02, 0.004
"""A hand's weight for one card, by how near that is to the card that the player would choose."""


class Evidence(NamedTuple):
    """The play so far, and the strategies that are taken to have made it."""

    table: Table
    deal: Deal

    def steps_of(self, seat: int) -> list[int]:
        """Give the steps at which a seat played a card, but for the last trick's."""
        plays = self.deal.plays[: (HAND_SIZE - 1) * self.deal.players]
        return [step for step, card in enumerate(plays) if bare(card) & self.deal.shown[seat]]

    def likelihoods(self, seat: int, hands: Array) -> Array:
        """Weigh each hand by each card that the seat played, with shape (its steps, hands)."""
        deal, steps = self.deal, self.steps_of(seat)
        chosen = self._choices(seat, hands, steps[-1] + 1)
        rows = []
        for step in steps:
            card, own = bare(deal.plays[step]), masks_of(chosen[step])
            suit, gone = (
                deal.suit_of(card),
                sum(map(bare, deal.plays[: step - step % deal.players])),
            )
            # An opening lead of the joker is as near as the suit that it names.
            is_same_suit = (
                own & suit != 0 if step else chosen[0] & bytes_of(deal.plays[:1]) & SUIT_BITS != 0
            )
            low, high = np.minimum(own, card), np.maximum(own, card)
            is_touching = (high - low) & suit & ~(hands | gone) == 0
            near = np.where(own == card, AS_THE_MODEL, np.where(is_touching, TOUCHING, SAME_SUIT))
            rows.append(np.where(is_same_suit | (own == deal.plays[step]), near, ANY_OTHER))
        return np.array(rows)

    def _choices(self, seat: int, hands: Array, steps: int) -> Array:
        """Give what the seat's player would have chosen from each hand, shape (steps, hands)."""
        table, deal = self.table.without_search(), self.deal
        script = Script(deal.calls, deal.plays[:steps], watched=seat, steps=steps)
        [[chosen]] = kept_fields(
            table, Deals.of_one_seat(table, seat, hands), [script], chosen=steps
        )
        return np.asarray(chosen)
