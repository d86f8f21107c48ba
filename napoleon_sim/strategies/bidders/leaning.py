"""How `solved` bids for a pool of any size, with no solve for each.

A pool is a change in Nap's stakes. So each hand has, at each turn, one size of pool at which Nap
overtakes its best other call, or falls behind it.

That size comes from the hand's simulated chances of making each bid, with the odds on Nap corrected
for the calls so far. Doubled stakes count as half the pool. It is no equilibrium for a large pool:
it doesn't bid to keep the pool from a later seat, or peep more. Where a failed Nap doubles the
pool, Nap needs a chance of about a half however large that is.
"""

import zlib
from dataclasses import replace
from functools import lru_cache

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import CERTAIN, BidTable, Leaning, Sight, auction_tree
from napoleon_sim.kernel.cache import kept_arrays
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.tally import tries_at
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.contracts import PASS, Call, Rules
from napoleon_sim.rules.pool import MAX_POOL
from napoleon_sim.strategies.bidders.chances import DEFENDING_COSTS, chances_by_kind
from napoleon_sim.strategies.players.expert import EXPERT
from napoleon_sim.strategies.unshuffled import model_for

_DEALS = 250_000
"""Each seat tries Nap on this many deals."""
_SEED = 20_212
_DOUBTFUL = 0.3
"""Only the hands whose chance is this near to evens are counted."""
_PRIOR = 10
"""So many Naps made, and as many lost, are added to both sides, to steady rare nodes."""
_LEAST_MARGIN = 0.05
"""With no pool, the solve's own call is taken to be ahead by this many chips from each seat."""


@lru_cache(maxsize=16)
def leaning_to_pool(bids: BidTable, rules: Rules, players: int) -> BidTable:
    """Make a bidder that was solved with no pool into one that bids for whatever pool there is."""
    takers = np.array([rules.takes_pool(call) for call in range(len(rules.calls))])
    if not takers.any():
        return bids
    tree, blind = auction_tree(rules, players), _make_chances(bids, rules, players)
    seen = _make_chances(bids, _after_a_look(rules), players) if rules.peep else blind
    odds = _odds_after_calls(bids, rules, players, int(takers.argmax()), blind)
    poor, rich, turning = bids.cells.copy(), bids.cells.copy(), np.zeros_like(bids.cells)
    usual = np.diff(bids.thresholds.astype(np.int32), prepend=0)
    goes_nap = usual[:, : len(takers)] @ takers > CERTAIN / 2
    for node, (sight, before) in enumerate(tree.points):
        legal, cells = tree.legal[node, : len(takers)], bids.cells[node]
        if sight is Sight.CHOOSING or not (legal & takers).any():
            continue
        made = blind if sight is Sight.BLIND else seen
        worth, is_nap = _worths(rules, players, made, before), goes_nap[cells]
        likeliest = np.where(legal & takers, made, -1).argmax(axis=1)
        nap = np.where(is_nap, (usual[cells, : len(takers)] * takers).argmax(axis=1), likeliest)
        other = np.where(legal & ~takers, worth, -np.inf).argmax(axis=1)

        groups = np.arange(len(cells))
        lead = worth[groups, nap] - worth[groups, other]
        lead = np.where(is_nap, lead.clip(min=_LEAST_MARGIN), lead.clip(max=-_LEAST_MARGIN))
        chance, least = _with_odds(made[groups, nap], odds[node % len(odds)]), rules.pool.forfeit(0)
        lead -= (1 - chance) * least / players
        slope = (chance - (1 - chance) * (rules.pool.forfeit(1) - least)) / players

        with_nap, without = np.where(is_nap, cells, nap), np.where(is_nap, other, cells)
        poor[node] = np.where(lead > 0, with_nap, without)
        rich[node] = np.where(slope > 0, with_nap, without)
        turning[node] = np.ceil(abs(lead) / abs(slope).clip(min=1e-9)).clip(1, 100 * MAX_POOL)
    return replace(bids, cells=poor, leaning=Leaning(poor, rich, turning))


def _with_odds(chances: Array, factor: Array) -> Array:
    return np.asarray(chances * factor / (chances * factor + 1 - chances))


def _odds_after_calls(bids: BidTable, rules: Rules, players: int, nap: Call, made: Array) -> Array:
    """Say what the calls so far multiply the odds on Nap by, with shape (blind nodes,).

    Nap is easier after passes than after a bid of 4. `made` has the chances against any hands, with
    shape (groups, calls). Nodes with one seat and one bid to beat are measured together.
    """
    spots = [(len(calls), max(calls, default=PASS)) for calls in auction_tree(rules, players).nodes]
    spot_of = np.unique(spots, axis=0, return_inverse=True)[1].reshape(-1)
    model = model_for(rules, players)
    table = Table(rules.without_carry, players, _SEED, [Entrant("", bids, EXPERT)], model=model)

    def measure() -> list[Array]:
        tries = [tries_at(table, seat, nap, range(_DEALS)) for seat in range(table.dealt_in)]
        nodes, keys, tricks = map(np.concatenate, zip(*tries, strict=True))
        chances = made[bids.group_of_key[keys], nap]
        in_doubt = np.flatnonzero(abs(chances - 1 / 2) < _DOUBTFUL)
        spot, chances, tricks = spot_of[nodes[in_doubt]], chances[in_doubt], tricks[in_doubt]
        hits, expected, tried = (
            np.bincount(spot, own, spot_of.max() + 1)
            for own in (tricks == HAND_SIZE, chances, None)
        )
        odds = (hits + _PRIOR) / (tried - hits + _PRIOR)
        return [odds * (tried - expected + _PRIOR) / (expected + _PRIOR)]

    bidder = zlib.crc32(bids.cells.tobytes() + made.tobytes())
    key = "odds on nap", table.rules.at_table(players), players, bidder
    return np.asarray(kept_arrays(measure, *key)[0][spot_of])


def _after_a_look(rules: Rules) -> Rules:
    """A seat that has seen the widow bids on the five cards that it would keep."""
    ladder = (replace(bid, draw=0) if bid.draw == 1 else bid for bid in rules.ladder)
    return replace(rules, ladder=tuple(ladder), peep=0)


def _make_chances(bids: BidTable, rules: Rules, players: int) -> Array:
    """Give each group's chance of making each call, with shape (groups, calls)."""
    kinds, made = chances_by_kind(rules.without_carry, players)
    weights = classes_of(rules.pack).weights
    sums = [np.bincount(bids.groups, weights * own[kinds], len(bids.sizes)) for own in made]
    return np.asarray(np.pad(sums, ((1, 0), (0, 0))) / bids.sizes.clip(min=1)).T


def _worths(rules: Rules, players: int, made: Array, before: tuple[Call, ...]) -> Array:
    """Say roughly what each call wins from each seat with no pool; shape (groups, calls)."""
    wins, losses = np.array([(0, 0), *((bid.win, bid.lose) for bid in rules.ladder)]).T
    worth = made * (wins + losses) - losses
    is_last_word = len(before) + 1 == rules.dealt_in(players) and not any(before)
    worth[:, PASS] = 0 if is_last_word else -DEFENDING_COSTS / (players - 1)
    return np.asarray(worth)
