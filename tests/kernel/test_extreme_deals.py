"""Deals at the ends of every range. CI runs the kernel's tests again with every index checked."""

from itertools import product

import numpy as np
import pytest

from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.engine import Deals, Script
from napoleon_sim.kernel.jobs.transcripts import transcripts_of
from napoleon_sim.rules.cards import CLUBS, DIAMONDS, HEARTS, JOKER, SPADES, each
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.pack import SIZES
from tests.reference import table_of


def extreme_deals(pack, players):
    """Hands in runs of a suit or of a rank, from either end of the pack, in every rotation."""
    by_rank = list(each(pack.cards))
    by_suit = [
        card
        for suit in (JOKER, SPADES, HEARTS, DIAMONDS, CLUBS)
        for card in each(pack.cards & suit)
    ]
    for cards, step, shift in product((by_rank, by_suit), (1, -1), range(players)):
        hands = [sum(cards[::step][5 * seat : 5 * seat + 5]) for seat in range(players)]
        yield hands[shift:] + hands[:shift]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("joker", [False, True])
@pytest.mark.parametrize("book", ["foster", "baxter-wray"])
def test_every_contract_is_played_legally_by_every_player(book, joker, size):
    rules = load_rules(book, pack=size, joker=joker, settle="every-bidder")
    for players in rules.sizes:
        hands = np.array(list(extreme_deals(rules.pack, rules.dealt_in(players))))
        for player, call in product(("expert", "sense", "greedy"), range(1, len(rules.calls))):
            table, calls = table_of(f"never+{player}", players, rules), [call // 2, call]
            played = transcripts_of(table, Deals.holding(hands.T), Script(calls))
            assert (played.hands == hands).all()
            for index, tricks in enumerate(played.tricks.tolist()):
                dealt, calls, plays = (column[index].tolist() for column in played[:3])
                assert Deal(rules, dealt, calls, plays, players=players).tricks == tricks
