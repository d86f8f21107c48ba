"""A pack that goes from deal to deal unshuffled: how it is gathered, cut and dealt.

A pack in order is a sequence of single cards, from the top.
"""

import random
from collections.abc import Sequence

from napoleon_sim.rules.cards import HAND_SIZE, Cards, bare, each, union
from napoleon_sim.rules.contracts import PASS, Rules
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.pool import Carry

FIRST_ROUND = 3
"""Each hand is dealt so many cards together, and then the rest together."""


def places_of(seat: int, dealt_in: int) -> list[int]:
    """Say where in the pack a seat's cards lie, in the order in which it is dealt them."""
    second_round = HAND_SIZE - FIRST_ROUND
    first, second = seat * FIRST_ROUND, dealt_in * FIRST_ROUND + seat * second_round
    return [*range(first, first + FIRST_ROUND), *range(second, second + second_round)]


def dealt_from(
    pack: Sequence[Cards], rules: Rules, players: int, carry: Carry | None = None
) -> Deal:
    """Deal three each and then two each, from the eldest hand on. Any stock comes next."""
    dealt_in = rules.dealt_in(players)
    hands = [union(pack[at] for at in places_of(seat, dealt_in)) for seat in range(dealt_in)]
    stock = pack[dealt_in * HAND_SIZE :][: rules.stock_size]
    return Deal(rules, hands, stock=stock, players=players, carry=carry)


def gathered(pack: Sequence[Cards], deal: Deal) -> list[Cards]:
    """Put together the pack from which a finished deal was dealt.

    From the top it has the cards as they were played, any discards, and those never dealt. Hands
    that were thrown in go seat by seat, each as it was dealt.
    """
    undealt = pack[deal.dealt_in * HAND_SIZE :]
    if deal.contract == PASS:
        seats = range(deal.dealt_in)
        return [*(pack[at] for seat in seats for at in places_of(seat, deal.dealt_in)), *undealt]
    return [*map(bare, deal.plays), *each(deal.discards), *undealt[deal.bid.draw :]]


def cut(pack: Sequence[Cards], depth: int) -> list[Cards]:
    """Move so many cards from the top of the pack to the bottom."""
    return [*pack[depth:], *pack[:depth]]


def is_shuffled_after(deal: Deal) -> bool:
    """Say whether a finished deal calls for a shuffle, as one with a made Nap always does."""
    rules = deal.rules
    return rules.always_shuffles or any(
        rules.takes_pool(call) and rules.contract(call).is_made(deal.tricks[seat])
        for seat, call in deal.settled.items()
    )


def shuffled(rules: Rules, chance: random.Random) -> list[Cards]:
    cards = list(each(rules.pack.cards))
    return chance.sample(cards, len(cards))


def next_pack(pack: Sequence[Cards], deal: Deal, chance: random.Random) -> list[Cards]:
    """Give the pack that follows a finished deal, which was dealt from `pack`."""
    if is_shuffled_after(deal):
        return shuffled(deal.rules, chance)
    return cut(gathered(pack, deal), chance.randrange(len(pack)))
