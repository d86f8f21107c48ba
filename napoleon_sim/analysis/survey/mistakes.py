"""What the usual mistakes cost, in the auction."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.survey.leads import FEWEST_CASES
from napoleon_sim.analysis.values.call_values import CallValues
from napoleon_sim.analysis.values.ledger import LARGEST_BATCH
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import LOOK, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.deviations import deviations
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import HAND_SIZE
from napoleon_sim.rules.contracts import MOST_CALLS, PASS, Call, Rules, titled

_NO_SLIP = MOST_CALLS
"""What a mistake calls where it can't be made. No such call is legal."""


class _Turns(NamedTuple):
    """One turn of each deal."""

    rules: Rules
    nodes: Array
    """Its place in the auction, shape (deals,)."""
    groups: Array
    """The group of its hand, shape (deals,)."""
    usual: Array
    """The call that the field makes, shape (deals,)."""
    legal: Array
    """Whether each call may be made, shape (deals, calls), up to `_NO_SLIP`."""


_Mistake = Callable[[_Turns], Array]
"""Gives the call that is made in place of the usual one, or `_NO_SLIP`; shape (deals,)."""


def _a_trick_more(turns: _Turns, tricks: int) -> Array:
    """Bid for so many more tricks than usual, with as like a draw as there is."""
    bids, instead = dict(enumerate(turns.rules.ladder, start=1)), np.full(MOST_CALLS, _NO_SLIP)
    for call, usual in bids.items():
        unlike = {
            other: abs(bid.draw - usual.draw)
            for other, bid in bids.items()
            if bid.target == usual.target + tricks and not (bid.is_misere or usual.is_misere)
        }
        instead[call] = min(unlike, key=unlike.__getitem__, default=_NO_SLIP)
    return instead.take(turns.usual)


def _passing_a_bid(turns: _Turns) -> Array:
    return np.where(turns.usual != PASS, PASS, _NO_SLIP)


def _overcalling_a_pass(turns: _Turns) -> Array:
    legal_bids = turns.legal[:, 1:]
    lowest, has_a_bid_to_beat = 1 + legal_bids.argmax(axis=1), ~legal_bids[:, 0]
    return np.where((turns.usual == PASS) & has_a_bid_to_beat, lowest, _NO_SLIP)


def _shunning(bid: Call, next_best: Array, turns: _Turns) -> Array:
    """Make the call in `next_best`, shape (nodes, groups), in place of `bid`."""
    return np.where(turns.usual == bid, next_best[turns.nodes, turns.groups], _NO_SLIP)


TOO_HIGH, TOO_LOW = "Bidding one step too high", "Bidding one step too low"
SLIPS: dict[str, _Mistake] = {
    TOO_HIGH: partial(_a_trick_more, tricks=1),
    TOO_LOW: partial(_a_trick_more, tricks=-1),
    "Passing a hand worth a bid": _passing_a_bid,
    "Overcalling with a hand to pass": _overcalling_a_pass,
}
NEVER_PEEPING, ALWAYS_PEEPING = "Never peeping", "Peeping with every hand"


def shunning(bid: str) -> str:
    """Name the mistake of never making a bid."""
    return f"Never bidding {titled(bid)}"


def call_costs(setup: Setup, field: Entrant, values: CallValues, deals: int) -> pd.DataFrame:
    """Measure what each slip costs each time that it is made, and a deal if it always is."""
    calls, mistakes = np.arange(len(setup.rules.calls)), dict(SLIPS)
    for call, bid in enumerate(setup.rules.ladder, start=1):
        if bid.target in (0, HAND_SIZE):
            next_best = np.where(calls == call, -np.inf, values.chips).argmax(axis=2)
            mistakes[shunning(bid.name)] = partial(_shunning, call, next_best.astype(np.uint8))
    group_of_key = values.of_class.take(classes_of(setup.rules.pack).of_key)
    table = setup.table([field])
    job = partial(_call_sums, table, group_of_key, list(mistakes.values()))
    total = setup.runner.total(job, deals, largest=LARGEST_BATCH).sums["costs"]
    setup.runner.raise_if_stopped()
    names = [*mistakes, *((NEVER_PEEPING, ALWAYS_PEEPING) if setup.rules.peep else ())]
    unit, has_cards = 1 / table.parts_a_chip, setup.dealt_in / setup.players
    rows = [
        {"mistake": mistake, "turns": count}
        | stats.mean(sums, squares, count, 2 * table.most_worth).scaled(unit).named("cost")
        | stats.mean(sums, squares, deals, 2 * table.most_worth)
        .scaled(unit * has_cards)
        .named("per_deal", "per_deal_")
        for mistake, (count, sums, squares) in zip(names, total, strict=True)
        if count >= FEWEST_CASES
    ]
    return pd.DataFrame(rows)


def _call_sums(
    table: Table, group_of_key: Array, mistakes: list[_Mistake], first: int, count: int
) -> Sums:
    """Count each mistake's cases, and sum their costs and squares; shape (mistakes, 3).

    Each deal gives one turn, so that the samples are independent. Those of a peep come last.
    """
    played, deals = deviations(table, 0, first, count), np.arange(count)
    tree = auction_tree(table.rules, table.players)
    rows, of_peeps = (first + deals) % table.dealt_in, []
    if table.rules.peep:
        choosing = rows + len(played.calls) // 3
        has_looked = played.calls[choosing, deals] == LOOK
        gains = (
            played.chips[LOOK, choosing, deals].astype(int) - played.chips[PASS, choosing, deals]
        )
        may_look = tree.legal[played.nodes[choosing, deals], LOOK]
        of_peeps = [gains[has_looked], -gains[may_look & ~has_looked]]
        rows = np.where(has_looked, choosing + len(played.calls) // 3, rows)
    nodes, usual = played.nodes[rows, deals], played.calls[rows, deals].astype(int)
    chips = played.chips[:, rows, deals].astype(int)
    legal = np.pad(tree.legal[nodes], ((0, 0), (0, 1)))
    turns = _Turns(table.rules, nodes, group_of_key[played.keys[rows, deals]], usual, legal)
    costs = []
    for mistake in mistakes:
        calls = mistake(turns)
        made = deals[legal[deals, calls]]
        costs.append(chips[usual[made], made] - chips[calls[made], made])
    sums = [[len(own), own.sum(), (own**2).sum()] for own in costs + of_peeps]
    return {"costs": np.array(sums, np.int64)}
