"""What a defender can work out of a declarer who has drawn: the hand bid is not the hand played.

A *holding* is all the cards that the declarer had before discarding.

It is weighed by the chance of the call, summed over the ways in which it parts into the dealt and
the drawn. Its player then discards, and the deal must fit the cards played. If there are over
400,000 holdings, a sample of so many stands in.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import classes_of, single_cards
from napoleon_sim.kernel.engine import Deals, Script, kept_fields
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.jobs.inference import ANY_OTHER
from napoleon_sim.kernel.keys import hand_key
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import HAND_SIZE, Cards, count, highest, lowest
from napoleon_sim.rules.deal import Deal

_MOST_SPLITS = 21
"""At most so many of the ways to part a holding into the dealt and the drawn are tried."""
_STRIDE = 11
"""It shares no factor with any number of ways, so the ways that are tried all differ."""


class Exchange(NamedTuple):
    """A draw that the onlooker didn't see, and the strategies that are taken to have made it."""

    table: Table
    deal: Deal

    def weighed(
        self, holdings: Array, shown: Cards, banned: Cards, chances: Array | None
    ) -> tuple[Array, Array]:
        """Give the five that were kept from each holding, and its weight; shapes (holdings,).

        The five must have the cards `shown` and none of those `banned`. `chances` has each class's
        chance of making the declarer's call.
        """
        weights = np.ones(len(holdings))
        if chances is not None:
            draw, of_key = self.deal.bid.draw, classes_of(self.table.rules.pack).of_key
            splits = [*combinations(range(HAND_SIZE + draw), draw)]
            ways = np.array([sum(1 << place for place in split) for split in splits])
            _call_chances(holdings, ways, self.deal.widow, of_key, chances.astype(float), weights)
        kept, [fits] = np.zeros_like(holdings), np.nonzero(weights)
        kept[fits] = self._usual_fives(holdings[fits])
        _fit_to_the_play(holdings, shown, banned, kept, weights)
        return kept, weights

    def _usual_fives(self, holdings: Array) -> Array:
        """Give the five that the declarer's player would keep, with shape (holdings,)."""
        drawn = single_cards(holdings, self.deal.bid.draw)
        hands = holdings - drawn.sum(axis=0)
        deals = Deals.of_one_seat(self.table, self.deal.declarer, hands, *drawn)
        [[[thrown]]] = kept_fields(self.table, deals, [Script(self.deal.calls, steps=0)], thrown=1)
        return np.asarray(holdings ^ thrown)


@kernel
def _call_chances(
    holdings: Array, ways: Array, widow: Cards, of_key: Array, chances: Array, weights: Array
) -> None:
    """Sum the chances of the hands that each holding may have begun as.

    Each of the `ways` has a bit for the places of the cards drawn, which include any known `widow`.
    """
    for index in range(len(holdings)):
        weights[index] = 0
        for tried in range(min(len(ways), _MOST_SPLITS)):
            places, left, drawn = ways[(index + tried * _STRIDE) % len(ways)], holdings[index], 0
            while places:
                drawn |= lowest(left) if places & 1 else 0
                places, left = places >> 1, left & left - 1
            if drawn & widow == widow:
                weights[index] += chances[of_key[hand_key(holdings[index] ^ drawn)]]


@kernel
def _fit_to_the_play(
    holdings: Array, shown: Cards, banned: Cards, kept: Array, weights: Array
) -> None:
    """Where the usual five don't fit, take the nearest that do, as a person may have kept those."""
    for index in range(len(holdings)):
        five, spare = kept[index] & ~banned | shown, holdings[index] & ~banned
        while count(five) > HAND_SIZE:
            five ^= lowest(five & ~shown)
        while count(five) < HAND_SIZE and spare & ~five:
            five |= highest(spare & ~five)
        if five != kept[index]:
            weights[index] *= ANY_OTHER if count(five) == HAND_SIZE else 0
        kept[index] = five
