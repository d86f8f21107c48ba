"""The chips that a call can bring, found by trying every auction and every result."""

import itertools


def possible_chips(rules, players, calls):
    """The least and the most for the seat that made the last of these calls."""
    seat, auctions, chips = len(calls) - 1, [tuple(calls)], []
    for _ in range(players - len(calls)):
        auctions = [(*each, call) for each in auctions for call in rules.legal_calls(each)]
    for auction in auctions:
        if not any(auction):
            auction = [int(each == rules.forced_seat(players)) for each in range(players)]
        settled = [call * (rules.every_bidder or call == max(auction)) for call in auction]
        payoffs = [{rules.payoff(call, tricks) for tricks in range(6)} for call in settled]
        chips += [players * won[seat] - sum(won) for won in itertools.product(*payoffs)]
    return min(chips), max(chips)
