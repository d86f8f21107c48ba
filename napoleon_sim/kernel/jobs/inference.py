"""What a seat's call and cards say of its hand: how likely its strategy was to make each of them.

A player sees only its own hand, so each seat's hands are weighed by themselves. People aren't the
model, so no card rules a hand out. This is policy-based inference (arXiv 1905.10911).

A hand's weight is multiplied by 1 for the card that the player would choose from it, by 0.25 for
one that touches that, by 0.02 for another of that suit, and by 0.004 for any other.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import CERTAIN, LOOK, BidTable, Sight, auction_tree
from napoleon_sim.kernel.classes import classes_of, single_cards
from napoleon_sim.kernel.engine import AS_DRAWN, Deals, Script, kept_fields
from napoleon_sim.kernel.engine.card_bytes import bytes_of, masks_of
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.keys import key_after_look
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import SUIT_BITS
from napoleon_sim.rules.cards import HAND_SIZE, Cards, bare, count, lowest, union
from napoleon_sim.rules.contracts import Call
from napoleon_sim.rules.deal import Deal

AS_THE_MODEL, TOUCHING, SAME_SUIT, ANY_OTHER = 1.0, 0.25, 0.02, 0.004
"""A hand's weight for one card, by how near that is to the card that the player would choose."""


class Evidence(NamedTuple):
    """The play so far, and the strategies that are taken to have made it."""

    table: Table
    deal: Deal

    def steps_of(self, seat: int) -> list[int]:
        """Give the steps at which a seat played a card, but for the last trick's."""
        if seat >= self.deal.dealt_in:  # a card of the stock
            return []
        plays = self.deal.plays[: (HAND_SIZE - 1) * self.deal.dealt_in]
        return [step for step, card in enumerate(plays) if bare(card) & self.deal.shown[seat]]

    def likelihoods(self, seat: int, hands: Array, thrown: Array | None = None) -> Array:
        """Weigh each hand by each card that the seat played, with shape (its steps, hands).

        `thrown` has the discards that go with each of a declarer's hands, if they are known.
        """
        deal, steps = self.deal, self.steps_of(seat)
        stock = () if thrown is None else single_cards(thrown, deal.bid.draw)
        chosen = self._choices(
            Deals.of_one_seat(self.table, seat, hands, *stock), seat, steps[-1] + 1
        )
        rows = []
        for step in steps:
            card, own = bare(deal.plays[step]), masks_of(chosen[step])
            suit, gone = (
                deal.suit_of(card),
                union(map(bare, deal.plays[: step - step % deal.dealt_in])),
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

    def _choices(self, deals: Deals, seat: int, steps: int) -> Array:
        """Give what the seat's player would have chosen in each deal, shape (steps, deals)."""
        calls, plays = self.deal.calls, self.deal.plays[:steps]
        script = Script(calls, plays, watched=seat, steps=steps, discards=AS_DRAWN)
        [[chosen]] = kept_fields(self.table.without_search(), deals, [script], chosen=steps)
        return np.asarray(chosen)


def call_chances(table: Table, bids: BidTable, before: tuple[Call, ...], call: Call) -> Array:
    """Give each class's chance of making a call, out of `CERTAIN`, with shape (classes,).

    Where a seat may have peeped, it is the mean over every widow that it might have seen.
    """
    tree = auction_tree(table.rules, table.players)
    if not table.rules.peep:
        return bids.chances(tree.nodes[before], call)
    return _with_peeps(bids, tuple(tree.node(before, sight) for sight in Sight), call)


@lru_cache(maxsize=32)
def _with_peeps(bids: BidTable, nodes: tuple[int, ...], call: Call) -> Array:
    blind, _, *after_look = (bids.chances(node, call) for node in nodes)
    looks, classes = bids.chances(nodes[Sight.CHOOSING], LOOK) / CERTAIN, classes_of(bids.pack)
    [looking] = np.nonzero(looks)
    seen = np.zeros(len(looking))
    hands = classes.hands[looking]
    _mean_over_widows(hands, bids.pack.cards, classes.of_key, np.array(after_look), seen)
    chances = blind * (1 - looks)
    chances[looking] += seen * looks[looking]
    return np.asarray(np.ceil(chances), np.uint16)


@kernel
def _mean_over_widows(
    hands: Array, pack: Cards, of_key: Array, chances: Array, means: Array
) -> None:
    """`chances` has shape (2, classes), by whether the widow is of use."""
    for index in range(len(hands)):
        widows = pack & ~hands[index]
        share = 1 / count(widows)
        while widows:
            found = key_after_look(hands[index], lowest(widows))
            means[index] += share * chances[found & 1, of_key[found >> 1]]
            widows &= widows - 1
