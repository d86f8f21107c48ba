"""What does this bidder call with what?"""

from functools import lru_cache

import numpy as np
import pandas as pd

from napoleon_sim.analysis.dealt import written
from napoleon_sim.analysis.figures import Detail, Result, figures
from napoleon_sim.analysis.stats import Floats
from napoleon_sim.io.rule_file import to_document
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import CERTAIN, LOOK, BidTable, Sight, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.run_model import RunModel
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.contracts import PASS, PEEP, Call, Rules
from napoleon_sim.rules.pack import Pack
from napoleon_sim.strategies.bidders.features import features_of
from napoleon_sim.strategies.unshuffled import model_for

AGREED = 0.8
"""A kind of hand that makes its commonest call less often than this is marked as mixed."""
_HEADS = ("K or less", "A", "AK", "AKQ")
_HEADS_WITH_JOKER = ("no joker", "joker", "joker A", "joker AK")


@figures
class BidChart(Result):
    strategy: str
    players: int
    rules: str
    calls: pd.DataFrame
    kinds: Detail[pd.DataFrame]
    """The commonest call by kind of hand, which is `calls` unless every class was asked for."""
    ladder: Detail[tuple[str, ...]]
    """The name of each call, and last any peep."""
    is_of_one_auction: Detail[bool]
    pool: Detail[int | None]
    """The chips in the pool of an evening's first deal, at a table that has a pool."""
    heeds_pool: Detail[bool]


def chart_of_bidder(
    entrant: Entrant,
    rules: Rules,
    players: int,
    before: tuple[Call, ...] | None,
    is_full: bool,
    only: int = 0,
) -> BidChart:
    """Chart a bidder's calls at every point of the auction, or only after the calls `before`.

    `only` picks one seat, from 1. A peep is charted as a call, and what follows it is not.
    """
    name, bids, _ = entrant
    model = model_for(rules, players, [entrant])
    kinds, described = hand_kinds(rules.pack, model)
    weights = (model or classes_of(rules.pack)).weights
    hands = np.zeros((len(described), len(bids.sizes)))
    np.add.at(hands, (kinds, bids.groups), weights)
    parts = []
    if before is None and not is_full:
        every = _mixes_by_spot(bids, rules, players)
        mixes = {spot: mix for spot, mix in every.items() if only in (0, spot[0])}
    else:
        before = before or ()
        mix = _first_moves(bids, rules, players, before)
        mixes = {(len(before) + 1, max(before, default=PASS)): mix}
    for (seat, to_beat), mix in mixes.items():
        shares = hands @ mix / hands.sum(axis=1, keepdims=True)
        calls = _names_of_moves(rules)[shares.argmax(axis=1)]
        spot = {"seat": seat, "to_beat": rules.calls[to_beat], "call": calls}
        parts.append(described.assign(**spot, share=shares.max(axis=1), bids=1 - shares[:, PASS]))
    by_kind = pd.concat(parts, ignore_index=True)
    return BidChart(
        strategy=name,
        players=players,
        rules=rules.name,
        rule_file=to_document(rules),
        calls=_by_class(rules, mix[bids.groups], weights, by_kind) if is_full else by_kind,
        kinds=by_kind,
        is_of_one_auction=before is not None,
        pool=rules.first_carry(players).pool if rules.has_pool else None,
        heeds_pool=bids.leaning is not None,
        ladder=(*rules.calls, "peep") if rules.peep else rules.calls,
    )


def _first_moves(bids: BidTable, rules: Rules, players: int, before: tuple[Call, ...]) -> Floats:
    """Give each group's chance of each call with no peep, and of `PEEP`: shape (groups, moves)."""
    tree = auction_tree(rules, players)
    blind, peeps = bids.by_group(tree.nodes[before]) / CERTAIN, np.zeros(len(bids.sizes))
    if rules.peep:
        peeps = bids.by_group(tree.node(before, Sight.CHOOSING))[:, LOOK] / CERTAIN
    return np.column_stack([blind * (1 - peeps[:, None]), peeps])


def _names_of_moves(rules: Rules) -> Array:
    return np.array([*rules.calls, *[""] * (PEEP - len(rules.calls)), "peep"])


def _by_class(rules: Rules, chances: Array, weights: Array, by_kind: pd.DataFrame) -> pd.DataFrame:
    """Give a row for each class of hand and each call that it makes, from the strongest down.

    `chances` has shape (classes, calls), and `weights` has shape (classes,).
    """
    classes, features = classes_of(rules.pack), features_of(rules.pack)
    order = np.lexsort((classes.hands, features.strength))[::-1]
    places, calls = np.nonzero(chances[order])
    own = order[places]
    columns = {
        "hand": written(classes.hands[own]).astype(str),
        "seat": by_kind.seat[0],
        "to_beat": by_kind.to_beat[0],
        "call": _names_of_moves(rules)[calls],
        "chance": chances[own, calls],
        "dealt": weights[own] / weights.sum(),
        "kind": by_kind.hand.to_numpy()[hand_kinds(rules.pack)[0][own]],
    }
    return pd.DataFrame(columns).join(features.iloc[own].reset_index(drop=True))


@lru_cache(maxsize=16)
def hand_kinds(pack: Pack, model: RunModel | None = None) -> tuple[Array, pd.DataFrame]:
    """Give each class's kind, shape (classes,), and a row for each kind with its chance."""
    hands, weights = features_of(pack), (model or classes_of(pack)).weights
    traits = pd.DataFrame(
        {
            "trumps": hands.trumps,
            "top_trumps": hands.top_trumps.clip(upper=len(_HEADS) - 1),
            "side_aces": hands.side_aces.clip(upper=1),
        }
    )
    grouped = traits.assign(dealt=weights / weights.sum()).groupby(list(traits))
    described = grouped.sum().reset_index()
    heads = _HEADS_WITH_JOKER if pack.joker else _HEADS
    names = [
        f"{kind.trumps} trumps, {heads[kind.top_trumps]}{', side ace' if kind.side_aces else ''}"
        for kind in described.itertuples()
    ]
    described.insert(0, "hand", names)
    return grouped.ngroup().to_numpy(), described


def _mixes_by_spot(bids: BidTable, rules: Rules, players: int) -> dict[tuple[int, Call], Floats]:
    """Give each group's chance of each call, shape (groups, calls), by seat and bid to beat.

    Auctions that lead to the same spot count by how often a table of this bidder has them, going
    by its calls with no peep.
    """
    reach: dict[tuple[Call, ...], float] = {(): 1.0}
    sums: dict[tuple[int, Call], Floats] = {}
    for calls, node in auction_tree(rules, players).nodes.items():
        mix = _first_moves(bids, rules, players, calls)
        usual = bids.sizes @ (bids.by_group(node) / CERTAIN) / bids.sizes.sum()
        reach |= {(*calls, call): reach[calls] * usual[call] for call in rules.legal_calls(calls)}
        if len(rules.legal_calls(calls)) > 1:
            spot = (len(calls) + 1, max(calls, default=PASS))
            sums[spot] = sums.get(spot, 0) + (reach[calls] + 1e-12) * mix
    return {spot: sums[spot] / sums[spot].sum(axis=1, keepdims=True) for spot in sorted(sums)}
