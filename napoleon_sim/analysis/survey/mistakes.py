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
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.deviations import deviations
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.table import Entrant, Table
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


def _steps(rules: Rules) -> list[Call]:
    """List the bids of a number of tricks, which Misère is not."""
    return [call for call, bid in enumerate(rules.ladder, start=1) if bid.target]


def _swapped(calls: Array, old: list[Call], new: list[Call]) -> Array:
    instead = np.full(MOST_CALLS, _NO_SLIP)
    instead[old] = new
    return instead.take(calls)


def _one_step_too_high(turns: _Turns) -> Array:
    steps = _steps(turns.rules)
    return _swapped(turns.usual, steps[:-1], steps[1:])


def _one_step_too_low(turns: _Turns) -> Array:
    steps = _steps(turns.rules)
    return _swapped(turns.usual, steps[1:], steps[:-1])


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
    TOO_HIGH: _one_step_too_high,
    TOO_LOW: _one_step_too_low,
    "Passing a hand worth a bid": _passing_a_bid,
    "Overcalling with a hand to pass": _overcalling_a_pass,
}


def call_costs(setup: Setup, field: Entrant, values: CallValues, deals: int) -> pd.DataFrame:
    """Measure what each slip costs each time that it is made, and a deal if it always is."""
    never_bid = [
        call for call, bid in enumerate(setup.rules.ladder, start=1) if bid.name in ("misere", "5")
    ]
    calls, mistakes = np.arange(len(setup.rules.calls)), dict(SLIPS)
    for bid in never_bid:
        next_best = np.where(calls == bid, -np.inf, values.chips).argmax(axis=2).astype(np.uint8)
        mistake = f"Never bidding {titled(setup.rules.calls[bid])}"
        mistakes[mistake] = partial(_shunning, bid, next_best)
    group_of_key = values.of_class.take(classes_of(setup.rules.pack).of_key)
    job = partial(_call_sums, setup.table([field]), group_of_key, list(mistakes.values()))
    total = setup.runner.total(job, deals, largest=LARGEST_BATCH).sums["costs"]
    setup.runner.raise_if_stopped()
    rows = [
        {"mistake": mistake, "turns": count}
        | stats.mean(sums[0], sums[1], count, 2 * setup.most_chips).named("cost")
        | stats.mean(sums[0], sums[1], deals, 2 * setup.most_chips).named("per_deal", "per_deal_")
        for mistake, (count, *sums) in zip(mistakes, total, strict=True)
        if count >= FEWEST_CASES
    ]
    return pd.DataFrame(rows)


def _call_sums(
    table: Table, group_of_key: Array, mistakes: list[_Mistake], first: int, count: int
) -> Sums:
    """Count each mistake's cases, and sum their costs and squares; shape (mistakes, 3).

    Each deal gives one turn, so that the samples are independent.
    """
    played, deals = deviations(table, 0, first, count), np.arange(count)
    rows = (first + deals) % table.players
    nodes, usual = played.nodes[rows, deals], played.calls[rows, deals].astype(int)
    chips = played.chips[:, rows, deals].astype(int)
    legal = np.pad(auction_tree(table.rules, table.players).legal[nodes], ((0, 0), (0, 1)))
    turns = _Turns(table.rules, nodes, group_of_key[played.keys[rows, deals]], usual, legal)
    sums = []
    for mistake in mistakes:
        calls = mistake(turns)
        made = deals[legal[deals, calls]]
        costs = chips[usual[made], made] - chips[calls[made], made]
        sums.append([len(costs), costs.sum(), (costs**2).sum()])
    return {"costs": np.array(sums, np.int64)}
