"""The least and the most chips that a call can bring, whatever the cards."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import LOOK, Sight, auction_tree
from napoleon_sim.rules.contracts import PASS, Call, Rules


def chip_limits(rules: Rules, players: int, is_made: bool | None = None) -> Array:
    """Give the least and the most for the seat that calls; shape (2, nodes, calls).

    Both are minus infinity where the call is illegal. `is_made` says how the seat's bid ends
    if it wins the auction, where its cards prove that.
    """

    stakes = {call: rules.at_stake(call, players) for call in range(1, len(rules.calls))}

    @cache
    def limits(seat: int, calls: tuple[Call, ...]) -> tuple[float, float]:
        if len(calls) == rules.dealt_in(players):
            return _settled(rules, stakes, players, seat, calls, is_made)
        ends = [limits(seat, (*calls, call)) for call in rules.legal_calls(calls)]
        return min(least for least, _ in ends), max(most for _, most in ends)

    nodes = auction_tree(rules, players).nodes
    found = np.full((2, len(nodes), len(rules.calls)), -np.inf, np.float32)
    for before, node in nodes.items():
        for call in rules.legal_calls(before):
            found[:, node, call] = limits(len(before), (*before, call))
    return _with_peeps(found, rules.peep * (players - 1)) if rules.peep else found


def _with_peeps(blind: Array, most_paid: int) -> Array:
    """Add the nodes of every other sight, and allow for what the peeps may cost or bring."""
    calling = blind + np.array([-most_paid, most_paid], np.float32)[:, None, None]
    choosing = np.full_like(calling, -np.inf)
    choosing[0, :, : LOOK + 1] = np.nan_to_num(calling[0], neginf=0).min(axis=1, keepdims=True)
    choosing[1, :, : LOOK + 1] = calling[1].max(axis=1, keepdims=True)
    choosing[:, np.isinf(calling[0, :, 1:]).all(axis=1), LOOK] = -np.inf
    return np.concatenate([choosing if own is Sight.CHOOSING else calling for own in Sight], axis=1)


def _settled(
    rules: Rules,
    stakes: Mapping[Call, tuple[float, float]],
    players: int,
    seat: int,
    calls: Sequence[Call],
    is_made: bool | None,
) -> tuple[float, float]:
    """Give one seat's chips if every settled bid goes against it, and if every one goes for it."""
    bids = {bidder: call for bidder, call in enumerate(calls) if call != PASS}
    if not bids and (forced := rules.forced_seat(players)) is not None:
        bids = {forced: 1}
    least = most = 0.0
    for bidder, call in bids.items():
        others, stands = players - 1, call == max(bids.values())
        win, lose = stakes[call]
        worst, best = -win, lose
        if bidder == seat:
            worst, best = -lose * others, win * others
            if stands and is_made is not None:
                worst = best = best if is_made else worst
        if stands or rules.every_bidder:
            least, most = least + worst, most + best
    return least, most
