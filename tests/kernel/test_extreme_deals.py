"""Deals at the ends of every range. CI runs the kernel's tests again with every index checked."""

from itertools import product

import numpy as np
import pytest

from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.engine.deal import laid_out, plays_of
from napoleon_sim.kernel.engine.lanes import new_rows
from napoleon_sim.kernel.engine.play import play
from napoleon_sim.rules.cards import CLUBS, DIAMONDS, HEARTS, JOKER, SPADES, each
from napoleon_sim.rules.game import Game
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
    for players in range(2, min(6, rules.pack.most_players) + 1):
        hands = np.array(list(extreme_deals(rules.pack, players)))
        for player, call in product(("expert", "sense", "greedy"), range(1, len(rules.calls))):
            table, deals = table_of(f"never+{player}", players, rules), laid_out(hands.T)
            calls, plays = new_rows(len(hands), players), new_rows(len(hands), 5 * players)
            calls[0], calls[1] = call // 2, call
            tricks = play(table, deals, calls, chosen=plays)
            for at, dealt in enumerate(hands.tolist()):
                game = Game(rules, dealt, calls[:, at].tolist())
                for card in plays_of(plays[:, at]).tolist():
                    game.play(card)
                assert game.tricks == tricks[:, at].tolist()
