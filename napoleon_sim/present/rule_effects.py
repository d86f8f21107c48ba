"""House rules side by side, in words and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from napoleon_sim.analysis.compare_rules import RulesComparison
from napoleon_sim.present import display
from napoleon_sim.present.account import Account
from napoleon_sim.present.reasons import a_call
from napoleon_sim.present.side_by_side import (
    THROWN_IN,
    by_bid,
    shares_of,
    side_by_side,
    table_names,
)
from napoleon_sim.rules.contracts import Contract, titled

_TAKEN_OVER = 2 / 3
"""A bid with more of the contracts has taken over. In the standard game 3 has nearly as many."""
_MISERE_TAKEN_OVER = 1 / 2
"""It is meant to be the exception, so it takes over sooner."""
_RARE = 0.001
"""A bid that is surely called in fewer deals than this is hardly part of the game."""
_OFTEN_THROWN_IN = 0.2
_FEWEST_CONTRACTS = 30
"""How often a bid is made says nothing with fewer."""
_NOTICEABLE = 0.03
"""A smaller change in a contract's share may be only the difference between two solves."""


def word_rules(found: RulesComparison) -> RulesComparison:
    """Note where a bid has taken over or is not worth making, and where all often pass."""
    by_table = found.contracts.groupby(table_names(found.contracts), sort=False)
    notes = [
        f"{name}: {note}"
        for (name, bids), ladder, thrown_in in zip(
            by_table, found.ladders, found.tables.thrown_in, strict=True
        )
        for note in _notes(bids, ladder, thrown_in, found.deals)
    ]
    return replace(found, notes=notes).told_by(_account)


def _account(found: RulesComparison) -> Account:
    return Account(found, _headline(found), _body(found), _footer(found), found.contracts)


def _headline(found: RulesComparison) -> str:
    shares = shares_of(found).fillna(0)
    if len(shares) == 1:
        outcome, share = shares.iloc[0].idxmax(), display.percent(shares.iloc[0].max())
        return f"Under {shares.index[0]}, {_happening(outcome)} in {share} of deals."
    changes = (shares - shares.iloc[0]).abs()
    name = changes.sum(axis=1).idxmax()
    if changes.max(axis=None) < _NOTICEABLE:
        return "These rules give much the same contracts."
    outcome = changes.loc[name].idxmax()
    before, after = map(display.percent, shares.loc[[shares.index[0], name], outcome])
    return (
        f"The biggest difference is that {_happening(outcome)} in {after} of deals under "
        f'"{name}", and in {before} under "{shares.index[0]}".'
    )


def _body(found: RulesComparison) -> list[display.Block]:
    contracts, tables = found.contracts, found.tables
    is_known = contracts.declared >= _FEWEST_CONTRACTS
    shares = by_bid(found, display.percents(contracts, "share", "share_"))
    shares["Thrown in"] = display.percents(tables, "thrown_in", "thrown_in_")
    if "peeped" in tables:
        peeps = pd.Series(display.percents(tables.fillna(0), "peeped", "peeped_"))
        shares["Any peep"] = peeps.where(tables.peeped.notna()).to_numpy()
    made = by_bid(found, pd.Series(display.chances(contracts, "rate")).where(is_known))
    seats = side_by_side(found.seats, display.figures(found.seats, "chips_per_deal"), "seat")
    chips = seats.add_prefix("Seat ")
    moved = display.figures(tables, "chips_moved", prefix="chips_moved_")
    chips.insert(0, "Change hands", [text.lstrip("+") for text in moved])
    return [
        found.notes,
        _as_text("Share of deals", shares),
        _as_text("How often made", made.dropna(axis=1, how="all")),
        _as_text("Chips a deal", chips),
    ]


def _footer(found: RulesComparison) -> str:
    sizes = found.tables.players.unique()
    players = f"{sizes[0]} players, all" if len(sizes) == 1 else "Every seat is"
    margin = 100 * (found.contracts.share_high - found.contracts.share_low).max() / 2
    stopped = "Partial: stopped before the last table. " if found.partial else ""
    modelled = " An unshuffled table's bidding and its chips moved rest on a model of the pack."
    as_first = " Each deal is played as an evening's first, with only its own antes in any pool."
    return (
        f"{stopped}{players} {found.strategy}, solved for each set of rules. "
        f"{display.plural(found.deals, 'deal')} each, seed {found.seed}; ± is a 95% interval, "
        f"and a share's is within ±{max(margin, 0.1):.1f} points."
        f"{modelled if found.modelled else ''}"
        f"{as_first if found.has_carry else ''}"
    )


def _notes(
    bids: pd.DataFrame, ladder: Sequence[Contract], thrown_in: float, deals: int
) -> Iterator[str]:
    if thrown_in > _OFTEN_THROWN_IN:
        yield f"{display.percent(thrown_in)} of the deals are thrown in."
    for row, contract in zip(bids.itertuples(), ladder, strict=True):
        bid, played = a_call(row.bid), 1 - thrown_in
        most = _MISERE_TAKEN_OVER if contract.is_misere else _TAKEN_OVER
        if len(bids) > 1 and row.share_low > most * played > 0:
            yield (
                f"{bid} has taken over. It is {display.percent(row.share / played)} of the "
                f"contracts, and is made {display.percent(row.rate)} of the time."
            )
        elif row.called_high < _RARE:
            yield _rarely_bid(row.bid, row.called, deals, contract.only_over)


def _rarely_bid(bid: str, share: float, deals: int, only_over: str | None) -> str:
    often = f"Nobody chose it in {deals:,} deals."
    if share:
        often = f"It is chosen in about one deal in {float(f'{1 / share:.1g}'):,.0f}."
    never = "almost never" if share else "never"
    if only_over:  # which may be worth bidding, if ever there were the chance
        below = titled(only_over)
        return f"{titled(bid)}, which must be over {below}, is {never} bid. {often}"
    return f"{a_call(bid)} is {never} worth bidding. {often}"


def _happening(outcome: str) -> str:
    return "everyone passes" if outcome == THROWN_IN else f"{a_call(outcome)} is the contract"


def _as_text(heading: str, wide: pd.DataFrame) -> pd.DataFrame:
    columns = {titled(head): cells for head, cells in wide.fillna("").items()}
    return display.table({heading: wide.index} | columns)
