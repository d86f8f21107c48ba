"""Work on a strategy: sweep its parameters, fit one to a person, and list its deals."""

import ast
import inspect
import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any, Unpack

import numpy as np
import pandas as pd

from napoleon_sim.analysis.dealt import MAX_LISTED_DEALS, list_deals
from napoleon_sim.analysis.fit import Fit, fit_person
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.sweep import Sweep, sweep_grid
from napoleon_sim.api.contests import implied_players, table_for
from napoleon_sim.api.options import Count, Shared, deal_count, setting_up, whole
from napoleon_sim.errors import NapError, listed, option, printable, quoted
from napoleon_sim.io.deal_log import Seating
from napoleon_sim.io.files import PathLike, Source, claim_output
from napoleon_sim.present.lab import fit_account, sweep_account
from napoleon_sim.rules.contracts import MAX_PLAYERS, MIN_PLAYERS
from napoleon_sim.strategies import (
    BidderLike,
    PlayerLike,
    StrategiesLike,
    Strategy,
    StrategyLike,
    as_strategies,
    as_strategy,
    name_of,
)
from napoleon_sim.strategies.bidders.tabulate import Bidder
from napoleon_sim.strategies.user_code import FILE_AND_FUNCTION, loaded_function

MAX_POINTS = 1000
Grid = Mapping[str, Any] | str | Sequence[str]
"""Each parameter's values, or as on the command line, `NAME=V1,V2`."""
_TAKEN = ("chips_per_deal", "low", "high")


def sweep(
    bidder: BidderLike,
    param: Grid = (),
    *,
    field: StrategyLike | None = None,
    play: PlayerLike | None = None,
    deals: Count | None = None,
    **options: Unpack[Shared],
) -> Sweep:
    """Play a bidder at every point of a grid of its keyword parameters, on the same deals."""
    grid, against, count = _grid_of(param), as_strategy(field), deal_count(deals, 0)
    strategy = as_strategy(bidder)
    strategy = strategy if play is None else as_strategy(Strategy(strategy.bidder, play))
    with setting_up(options) as setup:
        [others] = entrants_for(setup, [against])
        with _function_of(strategy.bidder) as function:
            _check_parameters(function, grid)
            swept = sweep_grid(setup, strategy, function, grid, others, count)
        return setup.finish(swept.told_by(sweep_account))


def fit(
    log: Source,
    *,
    out: PathLike,
    seat: int | None = None,
    name: str | None = None,
    **options: Unpack[Shared],
) -> Fit:
    """Make a bidder that calls as one person of a deal log did, and save it as `out`."""
    if (seat is None) == (not name):
        raise NapError(f"Say whose calls to fit: give either {option('seat')} or {option('name')}.")
    number = whole(seat, "seat", 0, 1, MAX_PLAYERS)
    with setting_up(options, players=MIN_PLAYERS) as setup:
        out = claim_output(out)
        hint = Seating(number, setup.players if options.get("players") else 0)
        found = fit_person(setup, log, hint, str(name or "").strip(), out)
        return setup.finish(found.told_by(fit_account))


def deals(
    strategies: StrategiesLike | None = None,
    *,
    deals: Count | None = None,
    **options: Unpack[Shared],
) -> pd.DataFrame:
    """Give a row for each seat of each deal that `simulate` would play with the same seed.

    `call` is text, such as `"3"` or `"pass"`, and `tricks_bid` is the number.
    """
    seated, count = as_strategies(strategies), whole(deals, "deals", 0, 1, MAX_LISTED_DEALS)
    with setting_up(options, implied_players(seated)) as setup:
        table = table_for(seated, setup)
        return list_deals(setup, table, count or table.usual(100_000))


def _grid_of(param: Grid) -> dict[str, list[Any]]:
    if isinstance(param, Mapping):
        pairs = [(str(name), _values_of(values)) for name, values in param.items()]
    else:
        parts = (
            str(text).partition("=") for text in ([param] if isinstance(param, str) else param)
        )
        pairs = [(name.strip(), _values_of(values)) for name, _, values in parts]
    grid = dict(pairs)
    if not grid or not all(name and values for name, values in pairs):
        raise NapError(f"A sweep needs values for a parameter: write {option('param')} NAME=1,2,3.")
    if len(grid) < len(pairs) or grid.keys() & _TAKEN:
        raise NapError(f"Each parameter needs a name of its own, other than {listed(_TAKEN)}.")
    if (points := math.prod(map(len, grid.values()))) > MAX_POINTS:
        raise NapError(
            f"The grid has {points:,} points, over the limit of {MAX_POINTS:,}: try fewer."
        )
    return grid


def _values_of(given: Any) -> list[Any]:
    def value(text: str) -> Any:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            if (
                isinstance(literal := ast.literal_eval(text), int | float | str)
                and math.inf != literal != -math.inf
            ):
                return literal
        return text

    if isinstance(given, str):
        return [value(text.strip()) for text in given.split(",") if text.strip()]
    values = itertools.islice(given, MAX_POINTS + 1) if isinstance(given, Iterable) else [given]
    return [each.item() if isinstance(each, np.generic) else each for each in values]


def _function_of(bidder: BidderLike) -> AbstractContextManager[Bidder]:
    if callable(bidder):
        return nullcontext(bidder)
    if code := FILE_AND_FUNCTION.fullmatch(name := name_of(bidder)):
        return loaded_function(code["path"], code["function"])
    raise NapError(f"{quoted(name)} has no parameters: name a function, as FILE.py:FUNCTION.")


def _check_parameters(bidder: Bidder, grid: Mapping[str, Any]) -> None:
    try:
        inspect.signature(bidder).bind("hands", "auction", **grid)
    except TypeError as error:
        takes = f"{name_of(bidder)}{inspect.signature(bidder)}"
        raise NapError(
            f"{printable(takes)} doesn't fit those parameters ({error}): check {option('param')}."
        ) from None
