"""What every call is worth with every hand, against the strongest strategy or named opponents.

The crib and the pocket page are both made from this.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.groups import Groups, group_hands, group_profiles, whole_shares
from napoleon_sim.analysis.values.ledger import Ledger
from napoleon_sim.analysis.values.limits import chip_limits
from napoleon_sim.analysis.values.profiles import events_of, profiles_from
from napoleon_sim.analysis.values.shipped_chances import shipped_chances
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import CERTAIN, BidTable, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.strategies.bidders.features import features_of
from napoleon_sim.strategies.bidders.solved_file import WHOLE
from napoleon_sim.strategies.players.expert import EXPERT

_COARSE_GROUPS = 1200
"""The calls are sampled for at most so many groups, which are then split."""
_MOST_CELLS = 20_000_000
"""A long auction has fewer groups, so that nodes times groups times calls stay within this."""
_FEW_TURNS = 0.002
"""An auction that fewer deals than this share reach is also sampled with timid bidders."""
_TIMID_SHARE = 5
"""The timid bidders play one deal for every so many that the usual bidders play."""
_WEAKEST = 1 / 3
"""The timid bidders are timid with this share of their hands, from the weakest up."""


class CallValues(NamedTuple):
    """What each call is worth to each group of hands, at each node of the auction."""

    of_class: Array
    """Each class's group, shape (classes,)."""
    chips: Array
    """Expected chips, shape (nodes, groups, calls); minus infinity where the call is illegal."""
    turns: Array
    """How many turns a deal has at each node, shape (nodes,)."""
    spots: Array
    """A number for each node's seat and bid to beat, shape (nodes,)."""


def coarse_groups(
    setup: Setup, field: Entrant, profile_deals: int, most: int, may_reuse: bool = False
) -> Groups:
    """Profile the hands, and sort them into the groups for which calls are sampled.

    If it `may_reuse` the shipped chances it is quicker, but tells fewer hands apart.
    """
    groups = min(_within_memory(setup, most), _COARSE_GROUPS)
    known = shipped_chances(setup) if may_reuse and field.player == EXPERT else {}
    events = events_of(setup.rules)
    if all(event in known for event in events):
        chances = np.array([known[event] for event in events], np.float32).T
        return group_profiles(setup, profiles_from(setup, chances), groups)
    return group_hands(setup, field.player, profile_deals, groups)


def _within_memory(setup: Setup, groups: int) -> int:
    nodes = len(auction_tree(setup.rules, setup.players).points)
    return min(groups, _MOST_CELLS // (nodes * len(setup.rules.calls)))


def call_values_of(
    setup: Setup,
    field: Entrant,
    coarse: Groups,
    deals: int,
    groups: int,
    opponents: Sequence[Entrant] = (),
) -> CallValues:
    """Value the calls on `deals` deals, and split the `coarse` groups into at most `groups`.

    The others are like `field`, unless they are `opponents`, in order from its left.
    """
    ledger = Ledger(setup, coarse)
    first = Block.VALUING_CALLS
    ledger.add(setup.table([field, *opponents]), range(first, first + deals), "Valuing calls")
    turns = ledger.counts.sum(axis=1) / ledger.counts[0].sum()

    # People pass far more than `solved` does, so the auctions that it seldom has come from others.
    timid, is_rare = Ledger(setup, ledger.groups), turns < _FEW_TURNS
    seated = [field, *opponents]
    bidders = {bids: _more_timid(setup, bids) for bids in {each.bids for each in seated}}
    table = setup.table([each._replace(bids=bidders[each.bids]) for each in seated])
    timid.add(table, range(first, first + deals // _TIMID_SHARE), "Valuing calls")
    ledger.sums[is_rare] += timid.sums[is_rare]
    ledger.counts[is_rare] += timid.counts[is_rare]

    chips, of_class = ledger.expected_chips(), coarse.of_class
    if (groups := _within_memory(setup, groups)) > len(coarse.profiles):
        split = ledger.split(groups)
        chips, of_class = split.refined(chips), split.groups.of_class
    chips[..., 1:] += chips[..., :1]
    # A trend that is fitted to all the hands overshoots for the best and the worst of them.
    least, most = chip_limits(setup.rules, setup.players)[:, :, None]
    chips.clip(least, most, out=chips)
    return CallValues(of_class, chips, turns, ledger.spots)


def _more_timid(setup: Setup, bids: BidTable) -> BidTable:
    """Make a bidder that often passes with its weakest hands, or bids as little as it can."""
    rules, tree = setup.rules, auction_tree(setup.rules, setup.players)
    weights = classes_of(rules.pack).weights
    strength = np.bincount(
        bids.groups, weights * features_of(rules.pack).strength
    ) / bids.sizes.clip(min=1)
    order = np.argsort(strength, kind="stable")
    is_weak = np.zeros((len(order), 1), bool)
    is_weak[order[bids.sizes[order].cumsum() < _WEAKEST * weights.sum()]] = True
    shares = []  # a node at a time, as all their chances at once would fill 100 MB
    for node, legal in enumerate(tree.legal):
        own = bids.by_group(node)[:, : len(rules.calls)] / CERTAIN
        lowest_two = np.isin(range(len(rules.calls)), np.flatnonzero(legal)[:2])
        timid = 0.2 * own + lowest_two * np.where(range(len(rules.calls)), 0.2, 0.6)
        shares.append(whole_shares(np.where(is_weak, timid, own)[None]))
    return BidTable.mixed(rules.pack, bids.groups, np.concatenate(shares), WHOLE)
