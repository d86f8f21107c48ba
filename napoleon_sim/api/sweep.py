"""Tuning the keyword parameters of a user's bidder, card player, or both."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any, Unpack

from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.sweep import Sweep, sweep_grid
from napoleon_sim.api.options import Count, Shared, deal_count, setting_up
from napoleon_sim.errors import NapError, option, printable, quoted
from napoleon_sim.io.parameters import Grid, fitted_to, read_grid
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.present.lab import sweep_account
from napoleon_sim.strategies import (
    PlayerLike,
    Strategy,
    StrategyLike,
    as_strategy,
    load_bidder,
    name_of,
)
from napoleon_sim.strategies.bidders import DEFAULT_BIDDER
from napoleon_sim.strategies.user_code import FILE_AND_FUNCTION, loaded_function, player_of, takes

Function = Callable[..., Any]
Values = dict[str, list[Any]]


def sweep(
    bidder: StrategyLike | Function,
    param: Grid = (),
    *,
    field: StrategyLike | None = None,
    play: PlayerLike | None = None,
    deals: Count | None = None,
    **options: Unpack[Shared],
) -> Sweep:
    """Play a strategy at every point of a grid of its keyword parameters, on the same deals.

    Each parameter goes to the bidder or the card player, whichever takes it. A card player that
    is given alone bids as `solved`.
    """
    grid, against, count = read_grid(param), as_strategy(field), deal_count(deals, 0)
    strategy = as_strategy(bidder)
    strategy = strategy if play is None else as_strategy(Strategy(strategy.bidder, play))
    with setting_up(options) as setup, ExitStack() as files:
        bid, choose = (_function_of(part, files) for part in (strategy.bidder, strategy.player))
        if bid and strategy.player is None and _is_player(bid, grid):
            strategy = Strategy(DEFAULT_BIDDER, strategy.bidder)  # type: ignore[arg-type]
            bid, choose = None, bid
        for_bidder, for_player = _shared_out(grid, bid, choose, strategy)
        untuned = Strategy(
            "never" if for_bidder else strategy.bidder, None if for_player else strategy.player
        )
        others, usual = entrants_for(setup, [against, untuned])

        def entrant_at(point: dict[str, Any]) -> Entrant:
            _, bids, player = usual
            if bid and for_bidder:
                tuned = partial(bid, **{key: point[key] for key in for_bidder})
                bids = load_bidder(tuned, setup.rules, setup.players)
            if choose and for_player:
                tuned = partial(choose, **{key: point[key] for key in for_player})
                player = player_of(tuned, name_of(choose))
            return Entrant(str(strategy), bids, player)

        grid |= for_bidder | for_player
        swept = sweep_grid(setup, entrant_at, grid, others, count)
        return setup.finish(swept.told_by(sweep_account))


def _function_of(part: Any, files: ExitStack) -> Function | None:
    """Give a user's function, or `None` for anything that has no parameters."""
    if callable(part):
        return part  # type: ignore[no-any-return]
    code = FILE_AND_FUNCTION.fullmatch(name_of(part or ""))
    return files.enter_context(loaded_function(code["path"], code["function"])) if code else None


def _is_player(function: Function, grid: Values) -> bool:
    tuned, names = partial(function, **grid), list(inspect.signature(function).parameters)
    fits_only_as_one = grid.keys() <= set(names) and takes(tuned, 1) and not takes(tuned, 2)
    return names[:1] == ["view"] or fits_only_as_one


def _shared_out(
    grid: Values, bid: Function | None, choose: Function | None, strategy: Strategy
) -> tuple[Values, Values]:
    """Give the bidder's parameters and the card player's, with their values fully read."""
    if not (bid or choose):
        raise NapError(
            f"{quoted(strategy)} has no parameters: name a function, as FILE.py:FUNCTION."
        )
    bids, plays = (set(inspect.signature(own).parameters if own else ()) for own in (bid, choose))
    for key in sorted(grid.keys() & bids & plays):
        raise NapError(
            f"Both the bidder and the card player take {printable(key)}: rename one, and say "
            f"which with {option('param')}."
        )
    for_player = {key: own for key, own in grid.items() if key in plays or not bid}
    for_bidder = {key: own for key, own in grid.items() if key not in for_player}
    return (
        fitted_to(bid, name_of(bid), for_bidder) if bid and for_bidder else {},
        fitted_to(choose, name_of(choose), for_player, 1) if choose and for_player else {},
    )
