"""The baseline for `double-dummy`: compiled alpha-beta with no merging, bounds, order or memory."""

import numba
import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.functions import make_compilable
from napoleon_sim.rules.cards import above, either, lowest, suit_of

make_compilable(above)


@numba.njit("i8(i8[::1], i8, i8, i8, i8, i8, i8, i8, i8, i8, i8)")
def _search(
    hands: Array,
    live: int,
    cards: int,
    trumps: int,
    seat: int,
    turn: int,
    led: int,
    beating: int,
    winner: int,
    alpha: int,
    beta: int,
) -> int:
    """The declarer's tricks from here, where `seat` plays one of `cards`."""
    best = -1 if seat == 0 else 6
    while cards and alpha < beta:
        card = lowest(cards)
        cards ^= card
        now_led, now_beating, now_winner = either(led, suit_of(card)), beating, winner
        if card & beating:
            now_beating, now_winner = above(card) | trumps & ~suit_of(card), seat
        following, next_turn, won = (seat + 1) % len(hands), turn + 1, 0
        if next_turn == len(hands):
            following, next_turn, won = now_winner, 0, int(now_winner == 0)
            now_led, now_beating = 0, -1
        value, hand = won, hands[following] & (live ^ card)
        if hand:
            legal, window = either(hand & now_led, hand), (alpha - won, beta - won)
            trick = (following, next_turn, now_led, now_beating, now_winner)
            value += _search(hands, live ^ card, legal, trumps, *trick, *window)
        if seat == 0:
            best, alpha = max(best, value), max(alpha, value)
        else:
            best, beta = min(best, value), min(beta, value)
    return best


@numba.njit
def plain_lead_values(deals: Array) -> Array:
    values = np.zeros((len(deals), 5), np.int64)
    for deal in range(len(deals)):
        hands = deals[deal]
        leads = hands[0]
        for index in range(5):
            lead = lowest(leads)
            leads ^= lead
            values[deal, index] = _search(
                hands, hands.sum(), lead, suit_of(lead), 0, 0, 0, -1, 0, 0, 5
            )
    return values
