"""What does each set of house rules do to the game, once everyone has learned to bid under it?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.figures import Detail, Result, figures, in_words
from napoleon_sim.analysis.seating import entrants_for, is_solved, solve_once
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.simulate import simulate_table
from napoleon_sim.analysis.values.ledger import LARGEST_BATCH
from napoleon_sim.io.rule_file import to_document
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.table import Table
from napoleon_sim.rules.contracts import MOST_CALLS, Contract
from napoleon_sim.strategies import STRONGEST


@figures
class RulesComparison(Result):
    contracts: pd.DataFrame
    tables: pd.DataFrame
    seats: pd.DataFrame
    strategy: str
    solves: int
    """How many of the tables had to be solved first."""
    deals: int
    """How many deals were played at each table."""
    seed: int
    modelled: bool
    """Whether a model stood in for an unshuffled table's true run, as in its solve."""
    seconds: float
    partial: bool
    notes: list[str] = in_words(list)
    has_carry: Detail[bool]
    """Whether any table has a pool or doubled stakes."""
    bids: Detail[list[str]]
    """The names of every table's bids, from the lowest."""
    ladders: Detail[list[tuple[Contract, ...]]]
    """Each table's own bids, as one name may mean different things at two."""


class _Rows(NamedTuple):
    """One table's rows of the comparison."""

    contracts: pd.DataFrame
    tables: pd.DataFrame
    seats: pd.DataFrame


def compare_tables(setups: Sequence[Setup], deals: int) -> RulesComparison:
    """Solve and play each table in turn. The setups differ only in their rules and players."""
    runner = setups[0].runner
    unsolved = list(dict.fromkeys(_game_of(each) for each in setups if not is_solved(each)))
    if unsolved:
        solves = "1 solve" if len(unsolved) == 1 else f"{len(unsolved)} solves"
        runner.announce(f"This needs {solves}, of about 20 seconds each. Each is kept.")

    def rows_of(setup: Setup) -> _Rows:
        if _game_of(setup) in unsolved:
            place = f"{unsolved.index(_game_of(setup)) + 1} of {len(unsolved)}"
            solve_once(setup, f"Solving {place}, for {setup.players} players")
        return _rows_of(setup, deals)

    found = runner.each(rows_of, setups, len(setups), "Playing")
    contracts, tables, seats = (
        pd.concat(own, ignore_index=True) for own in zip(*found, strict=True)
    )
    return RulesComparison(
        contracts=contracts,
        tables=tables,
        seats=seats,
        strategy=entrants_for(setups[0], [STRONGEST])[0].name,
        rule_file=[*map(to_document, dict.fromkeys(setup.rules for setup in setups))],
        solves=len(unsolved),
        deals=deals,
        seed=setups[0].seed,
        modelled=not all(setup.rules.always_shuffles for setup in setups),
        seconds=runner.seconds,
        partial=runner.interrupted,
        has_carry=any(setup.rules.has_carry for setup in setups),
        bids=_one_ladder(setups),
        ladders=[setup.rules.ladder for setup in setups[: len(tables)]],
    )


def _one_ladder(setups: Sequence[Setup]) -> list[str]:
    """Merge the tables' ladders. A bid that is new goes just above the one below it in its own."""
    names = list[str]()
    for setup in setups:
        place = 0
        for bid in setup.rules.ladder:
            if bid.name not in names:
                names.insert(place, bid.name)
            place = names.index(bid.name) + 1
    return names


def _game_of(setup: Setup) -> object:
    """Give a key for the table's solve. Rules that differ only in name or pool share one."""
    return replace(setup.rules.without_carry, name=""), setup.players


def _rows_of(setup: Setup, deals: int) -> _Rows:
    table = setup.table(entrants_for(setup, [STRONGEST]) * setup.players)
    played = simulate_table(setup, table, deals)
    sums = setup.runner.total(partial(_bids_and_chips, table), deals, largest=LARGEST_BATCH).sums
    setup.runner.raise_if_stopped()
    bids = [
        {
            "bid": row.bid,
            "share": row.share,
            "share_low": row.share_low,
            "share_high": row.share_high,
        }
        | {"rate": row.rate, "low": row.low, "high": row.high, "declared": row.declared}
        | stats.rate(called, deals).named("called", "called_")
        for row, called in zip(played.contracts.itertuples(), sums["called"][1:], strict=False)
    ]
    total, squares = sums["moved"]
    moved = stats.mean(total, squares, deals, setup.most_chips * setup.players)
    whole = stats.rate(played.passed_out, deals).named("thrown_in", "thrown_in_")
    whole |= moved._replace(low=max(moved.low, 0)).named("chips_moved", "chips_moved_")
    if setup.rules.peep:
        whole |= stats.rate(int(sums["peeped"]), deals).named("peeped", "peeped_")
    frames = pd.DataFrame(bids), pd.DataFrame([whole]), played.seats.drop(columns="strategy")
    for frame in frames:
        frame.insert(0, "rules", setup.rules.name)
        frame.insert(1, "players", setup.players)
    return _Rows(*frames)


def _bids_and_chips(table: Table, first: int, count: int) -> Sums:
    """Count how often each bid is freely `called`, and the deals in which anyone `peeped`.

    The chips `moved` are summed, with their squares.
    """
    played = transcribe(table, first, count)
    moved = played.chips.clip(min=0).sum(axis=1)
    return {
        "called": np.bincount(played.calls[~played.is_forced].ravel(), minlength=MOST_CALLS),
        "peeped": np.array(np.count_nonzero(played.peeps)),
        "moved": np.array([moved.sum(), (moved**2).sum()]),
    }
