"""The players that never change, because figures are compared with them."""

from napoleon_sim.kernel.players import InVectors, Player
from napoleon_sim.kernel.simd import Vector, first_of, where
from napoleon_sim.kernel.turn import (
    BARE_JOKER,
    SUIT_BITS,
    Stage,
    Turn,
    beats,
    declarer_is_to_play,
)
from napoleon_sim.rules.cards import Cards, count, nth
from napoleon_sim.rules.view import View


def greedy(turn: Turn, stage: Stage) -> Vector:
    """Leads high, and beats the declarer as cheaply as it can."""
    hand, trumps = turn.hand, turn.trumps
    if stage is Stage.OPENING:
        return where(hand[-1] == BARE_JOKER, hand[-1], hand.top_of_best_suit)
    if stage is Stage.LEADING:
        suits = where(turn.seat == turn.declarer, trumps, trumps ^ SUIT_BITS)
        return first_of(hand.within(suits).highest, hand.highest)
    legal = hand.following(turn.led)
    is_contested = declarer_is_to_play(turn) | (turn.winner == turn.declarer)
    winners = legal.having(lambda card: beats(card, turn.best, trumps))
    return first_of(where(is_contested, winners.lowest), legal.outside(trumps).lowest, legal.lowest)


def random(view: View) -> Cards:
    """Plays any legal card, with equal chance."""
    return nth(view.legal, view.random * count(view.legal) >> 31)


GREEDY = Player(
    "greedy",
    InVectors(greedy),
    description=str(greedy.__doc__),
    is_random=False,
    reads_calls=False,
    cost=1,
)
RANDOM = Player("random", random, description=str(random.__doc__), reads_calls=False, cost=1)
