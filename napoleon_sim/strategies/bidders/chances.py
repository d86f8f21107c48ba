"""Bidders that go by each hand's simulated chance of making each contract.

Hands are pooled into a few thousand kinds, and each contract is played out by `expert` on random
deals, for the pack and table in use. That takes about a second, once, and is then cached.
"""

from contextlib import closing
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.kernel.cache import kept_arrays
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.rules.cards import ACE, CLUBS, JACK, KING
from napoleon_sim.rules.contracts import Contract, Rules
from napoleon_sim.rules.pack import Pack
from napoleon_sim.runner import Runner
from napoleon_sim.runner.pools import Threads
from napoleon_sim.strategies.bidders.declaring import times_made, tricks_by_class
from napoleon_sim.strategies.bidders.features import features_of, ranks_of
from napoleon_sim.strategies.bidders.tabulate import Auction, tabulate
from napoleon_sim.strategies.players.expert import EXPERT

_DEALS = 1_000_000
"""Each contract is played out on this many deals."""
_SEED = 20_211
"""It is fixed, so that these bidders are the same whatever a command's seed."""
DEFENDING_COSTS = 1.2
"""What a declarer wins from each other seat, on average, and so what a pass is taken to lose."""
_SURVIVES_OVERCALL = 0.3
"""The share of its chance that a bid for tricks keeps when another seat names the trumps."""


def chances(rules: Rules, players: int) -> BidTable:
    """Makes the call that its hand's simulated chances say will earn most."""
    return _by_chances(rules, players, optimism=1)


def cautious(rules: Rules, players: int) -> BidTable:
    """Passes with the weaker half of all hands, and underrates the rest."""
    return _by_chances(rules, players, optimism=0.5, stays_out=0.5)


def bold(rules: Rules, players: int) -> BidTable:
    """Overrates its hand, and gives up on only the weakest twentieth of all hands."""
    return _by_chances(rules, players, optimism=2, stays_out=0.05)


def wary(rules: Rules, players: int) -> BidTable:
    """Made for a shuffled pack, this bids much as `solved` does for one that isn't."""
    return _by_chances(rules, players, optimism=2 / 3)


def _by_chances(rules: Rules, players: int, optimism: float, stays_out: float = 0) -> BidTable:
    """Make the bidder that multiplies the odds on every contract by `optimism`.

    It bids for no tricks with the weakest share `stays_out` of hands. By the chips alone a low bid
    is nearly free, as it is overcalled, so it would open with anything. A person doesn't, and what
    a pass shows is most of what sets one temperament apart from another.
    """
    kinds, made = chances_by_kind(rules, players)
    weights = np.bincount(kinds, classes_of(rules.pack).weights)
    is_for_tricks = np.array([not bid.is_misere for bid in rules.ladder])
    is_weak = _weakest(made[is_for_tricks].sum(axis=0), weights, stays_out)
    made = made * optimism / (made * optimism + 1 - made)
    wins, losses = np.array([[[bid.win], [bid.lose]] for bid in rules.ladder]).transpose(1, 0, 2)
    worth = made * (wins + losses) - losses
    defending = -DEFENDING_COSTS / (players - 1)
    overcalled = np.full_like(worth, defending)
    if rules.every_bidder:
        survives = np.array([[_SURVIVES_OVERCALL if bid.target else 1] for bid in rules.ladder])
        overcalled += made * survives * (wins + losses) - losses
    # How often one later seat leaves each bid standing: when it has nothing better than defending.
    stands = np.ones_like(wins, float)
    for call in range(1, len(rules.calls)):
        if higher := [over - 1 for over in rules.legal_calls([call]) if over]:
            stands[call - 1] = np.average(worth[higher].max(axis=0) < defending, weights=weights)

    def choose_calls(auction: Auction) -> Array:
        legal, seats_left = auction.legal, auction.players - auction.seat
        holds = stands**seats_left
        no_bid = np.full(len(weights), defending)
        if not seats_left and auction.to_beat == "pass":
            no_bid = {"dealer": worth[0], "eldest": no_bid}.get(rules.all_pass, 0 * no_bid)
        values = np.vstack([no_bid, holds * worth + (1 - holds) * overcalled])
        values[1:][np.outer(is_for_tricks, is_weak)] = -np.inf
        values[[call not in legal for call in rules.calls]] = -np.inf
        return np.asarray(values.argmax(axis=0))

    return tabulate(choose_calls, kinds, rules, players)


def _weakest(strength: Array, weights: Array, share: float) -> Array:
    """Mark the weakest kinds of hand, up to a share of all hands. Each array has shape (kinds,)."""
    order = np.argsort(strength, kind="stable")
    is_weak = np.zeros(len(order), bool)
    is_weak[order] = weights[order].cumsum() <= share * weights.sum()
    return is_weak


@lru_cache(maxsize=64)
def chances_by_kind(rules: Rules, players: int) -> tuple[Array, Array]:
    """Give each hand class's kind, and each kind's chance of making each contract.

    The two arrays have shape (classes,) and shape (contracts, kinds).
    """
    pools = [_pools(rules.pack, bid.target == 0) for bid in rules.ladder]
    sorts = {bid.target == 0 for bid in rules.ladder}
    kinds = pd.factorize(sum(_pools(rules.pack, misere) << 20 * misere for misere in sorts))[0]
    examples = np.zeros(kinds.max() + 1, np.int64)
    examples[kinds] = np.arange(len(kinds))
    made = [
        _simulated(rules, players, bid)[pool[examples]]
        for bid, pool in zip(rules.ladder, pools, strict=True)
    ]
    return kinds, np.array(made)


@cache
def _pools(pack: Pack, for_misere: bool) -> Array:
    """Put the hand classes of much the same strength in one pool; shape (classes,)."""
    hands = features_of(pack)
    if for_misere:
        suits = [classes_of(pack).hands & CLUBS << suit for suit in range(4)]
        worst_guard = np.max([ranks_of(suit & -suit)[0] for suit in suits], axis=0)
        traits = [hands.high_card, hands.points // 3, hands.suits, worst_guard]
    else:
        lesser = (hands.trump_second, hands.side_high, hands.side_second)
        traits = [hands.trumps, hands.trump_high.clip(lower=8), hands.top_trumps]
        traits += [np.digitize(ranks, (9, JACK, KING, ACE)) for ranks in lesser]
    pools: Array = pd.factorize(np.ravel_multi_index(traits, [32] * len(traits)))[0]
    return pools


def _simulated(rules: Rules, players: int, bid: Contract) -> Array:
    """Give each pool's chance of making `bid`, shape (pools,). It is cached on disk."""

    def simulate() -> list[Array]:
        with closing(Runner(Threads())) as runner:
            table = (replace(rules, settle="declarer"), players, _SEED)
            counts = tricks_by_class(runner, *table, EXPERT, bid, range(_DEALS))
        pools = _pools(rules.pack, bid.target == 0)
        made, tried = (np.bincount(pools, n) for n in (times_made(bid, counts), counts.sum(axis=1)))
        return [(made + 0.5) / (tried + 1)]

    game = rules.pack, rules.shuffle, rules.dealt_in(players), bid.play
    return kept_arrays(simulate, "chances", *game)[0]
