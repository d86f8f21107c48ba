"""Slow, obvious twins of the kernel, and shorthand for setting up tables."""

import numpy as np

from napoleon_sim.io.notation import parse_cards, parse_deal
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.transcripts import next_move
from napoleon_sim.kernel.players import throw_the_least
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.cards import JOKER, best_suit, each, either, highest, lowest, rank, suit_of
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.rules.view import draw_of, view_of
from napoleon_sim.strategies import as_strategies, load_entrants
from tests.plain_sense import sense

STANDARD = load_rules()
HAND = "AS KS 9S 4H 2D"
GREEDY = {"opponents": "counter+greedy", "play": "greedy"}


def table_of(strategies, players, rules=STANDARD, seed=1):
    entrants = load_entrants(as_strategies(strategies), rules, players)
    return Table(rules, players, seed, [entrants[seat % len(entrants)] for seat in range(players)])


def deal_of(hands, calls, plays="", rules=STANDARD):
    return Deal(rules, parse_deal(hands), rules.parse_calls(calls), parse_cards(plays))


def class_of(hands, rules=STANDARD):
    return classes_of(rules.pack).of_hands(np.ascontiguousarray(hands, np.int64))


def figures(result):
    """A result without its one field that differs from run to run."""
    return {key: value for key, value in result.to_dict().items() if key != "seconds"}


def chips_of(result):
    return result.seats.chips_per_deal.tolist()


def _scramble(bits):
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return bits ^ bits >> 31


def random_in_play(seed, number, step):
    state = _scramble(seed) + (number * 64 + 16 + step) * 0x9E3779B97F4A7C15
    return _scramble(state % 2**64) % 2**31


def plain_greedy(view):
    legal, trumps = view.legal, view.trumps
    if view.turn == 0:
        if view.trick == 0:
            return highest(best_suit(legal))
        return highest(either(legal & (trumps if view.seat == view.declarer else ~trumps), legal))
    winners = legal & view.beating if view.declarer_to_play or view.winner == view.declarer else 0
    return lowest(either(winners, either(legal & ~trumps, legal)))


def plain_discard(draw):
    """What `greedy` throws: all but its best suit from the top, and then its highest cards."""
    suit = best_suit(draw.hand)
    return sum([*each(suit), *each(draw.hand ^ suit)][5:])


def plain_move(table, deal, number):
    """The move of the seat's plain function.

    A network has none, so it is asked about this deal alone, with the other hands hidden.
    """
    player, seen = table.seats[deal.to_move].player, deal.seen_by(deal.to_move)
    if deal.phase is Phase.DISCARDING:
        own = getattr(player.discard, "choose", player.discard)
        return (plain_discard if own is throw_the_least else own)(draw_of(deal))
    if deal.trick == 4 or player.network:
        return deal.playable if deal.trick == 4 else next_move(table, seen)
    view = view_of(deal, random_in_play(table.seed, number, len(deal.plays)))
    if player.name not in ("greedy", "sense"):
        return player.code(view)
    choose = plain_greedy if player.name == "greedy" else sense
    if deal.plays or not deal.bid.leads_lowest:
        return choose(view)
    card = choose(view._replace(legal=view.hand))  # these pick a suit, and the rules pick the card
    suit = best_suit(view.hand) if deal.bid.trumps else view.hand
    return lowest(suit if card == JOKER else view.hand & suit_of(card))


def play_on(table, deal, number=0):
    while not deal.is_over:
        deal.apply(plain_move(table, deal, number))
    return deal


def play_out(table, hands, calls, number=0):
    return play_on(table, Deal(table.rules, hands, calls), number)


def _suit_led(trick, trumps):
    return trumps if trick[0] & trumps else suit_of(trick[0])


def minimax(hands, trumps, is_misere, leader=0, trick=(), memo=None):
    """Seat 0's tricks from here, trying every card."""
    memo = {} if memo is None else memo
    if len(trick) == len(hands):
        led = _suit_led(trick, trumps)
        best = max(trick, key=lambda card: (bool(card & trumps), bool(card & led), rank(card)))
        winner = (leader + trick.index(best)) % len(hands)
        if hands[0] and (hands, winner) not in memo:
            memo[hands, winner] = minimax(hands, trumps, is_misere, winner, (), memo)
        return (winner == 0) + memo.get((hands, winner), 0)
    seat = (leader + len(trick)) % len(hands)
    legal = (hands[seat] & _suit_led(trick, trumps) if trick else 0) or hands[seat]
    after = (tuple(hand & ~card for hand in hands) for card in each(legal))
    values = [
        minimax(left, trumps, is_misere, leader, (*trick, card), memo)
        for left, card in zip(after, each(legal), strict=True)
    ]
    return max(values) if (seat == 0) != is_misere else min(values)
