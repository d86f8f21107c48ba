"""Strategies: from what a user names or writes, to what the kernel runs."""

import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from napoleon_sim.errors import CodeFault, NapError, quoted, unknown
from napoleon_sim.io.files import is_file
from napoleon_sim.kernel.bidders import BidTable
from napoleon_sim.kernel.players import Choose, Player
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.strategies.bidders import BIDDERS, DEFAULT_BIDDER, built_in_table
from napoleon_sim.strategies.bidders.chart_file import Chart, chart_of, read_chart
from napoleon_sim.strategies.bidders.solved_file import is_solved_file, load_solved
from napoleon_sim.strategies.bidders.tabulate import Bidder, checked_table_of, table_of
from napoleon_sim.strategies.players import DEFAULT_PLAYER, PLAYERS
from napoleon_sim.strategies.players.maxims import player_by
from napoleon_sim.strategies.players.maxims.maxims_file import is_maxims_file, read_maxims
from napoleon_sim.strategies.user_code import (
    FILE_AND_FUNCTION,
    loaded_function,
    looks_like_a_player,
    player_of,
)

BidderLike = str | os.PathLike[str] | Bidder
PlayerLike = str | os.PathLike[str] | Choose


@dataclass(frozen=True)
class Strategy:
    """A bidder and a player, each a name, a file or a function, and what results call them."""

    bidder: BidderLike
    player: PlayerLike | None = None
    name: str | None = None

    def __str__(self) -> str:
        parts = (part for part in (self.bidder, self.player) if part is not None)
        return self.name or "+".join(map(name_of, parts))


STRONGEST = Strategy(DEFAULT_BIDDER, DEFAULT_PLAYER)

StrategyLike = Strategy | BidderLike | tuple[BidderLike, PlayerLike]
StrategiesLike = StrategyLike | Sequence[StrategyLike] | Mapping[str, StrategyLike]


def name_of(part: BidderLike | PlayerLike) -> str:
    """Give a bidder's or a player's name: a function's own, or else the text or path given."""
    if callable(part):
        return str(getattr(getattr(part, "func", part), "__name__", type(part).__name__))
    return os.fspath(part)


def as_strategy(given: StrategyLike | None) -> Strategy:
    """Read one strategy, and check its built-in names before any slow work."""
    if given is None:
        given = STRONGEST
    elif isinstance(given, str):
        given = _split(given)
    elif isinstance(given, tuple) and len(given) == 2:
        given = Strategy(*given)
    elif not isinstance(given, Strategy):
        given = Strategy(given)
    if isinstance(given.bidder, pd.DataFrame):
        given = replace(given, bidder=chart_of(given.bidder))
    _check_bidder(given.bidder)
    check_player(given.player)
    return given


def as_strategies(given: StrategiesLike | None) -> list[Strategy]:
    """Read one strategy, a sequence of them, or a mapping from names to them."""
    if isinstance(given, Mapping):
        parsed = {str(name): as_strategy(each) for name, each in given.items()}
        return [Strategy(each.bidder, each.player, name) for name, each in parsed.items()]
    if isinstance(given, str) or not isinstance(given, Sequence) or _is_pair(given):
        return [as_strategy(given)]  # type: ignore[arg-type]
    return [as_strategy(each) for each in given]  # type: ignore[arg-type]


def as_opponents(given: StrategiesLike | None) -> list[Strategy]:
    """Read the opponents' strategies. With none given, they play the strongest."""
    return as_strategies(given) or [STRONGEST]


def as_defenders(given: Any) -> list[Strategy]:
    """Read the defenders' strategies. A player alone stands for `solved` with that player."""
    several = isinstance(given, Sequence) and not isinstance(given, str) and not _is_pair(given)
    return [_defender(each) for each in (given if several else [given])] or [STRONGEST]


def _defender(given: Any) -> Strategy:
    is_whole = isinstance(given, Strategy | tuple) or "+" in str(given) or str(given) in BIDDERS
    if is_whole and not callable(given) and not _names_a_player(given):
        return as_strategy(given)
    check_player(given)
    return Strategy(DEFAULT_BIDDER, given or DEFAULT_PLAYER)


def load_entrants(strategies: Sequence[Strategy], rules: Rules, players: int) -> list[Entrant]:
    """Load each strategy for this table, under a name that no different one has."""
    bidders = [each.bidder for each in strategies]
    tables: list[BidTable] = []
    for index, bidder in enumerate(bidders):
        first = bidders.index(bidder)
        with _blaming(bidder):
            tables.append(tables[first] if first < index else load_bidder(bidder, rules, players))
    entrants: list[Entrant] = []
    given = [each.player for each in strategies]
    for index, (each, table) in enumerate(zip(strategies, tables, strict=True)):
        first = given.index(each.player)
        with _blaming(each.player):
            player = entrants[first].player if first < index else load_player(each.player)
        entrant = Entrant(str(each), table, player)
        taken = {other.name for other in entrants if not other.is_like(entrant)}
        names = (f"{each} ({number})" if number > 1 else str(each) for number in itertools.count(1))
        entrants.append(entrant._replace(name=next(name for name in names if name not in taken)))
    return entrants


@contextmanager
def _blaming(part: BidderLike | PlayerLike | None) -> Iterator[None]:
    try:
        yield
    except CodeFault as fault:
        fault.part = part
        raise


def load_bidder(bidder: BidderLike, rules: Rules, players: int) -> BidTable:
    """Make the kernel's table from a built-in's name, a function, a solve or a chart."""
    name = name_of(bidder)
    if not callable(bidder):
        if name.lower() in BIDDERS:
            return built_in_table(name.lower(), rules, players)
        if code := FILE_AND_FUNCTION.fullmatch(name):
            with loaded_function(code["path"], code["function"]) as function:
                return _table_of_code(function, name, rules, players)
        if is_solved_file(name):
            return load_solved(name, rules, players)
        bidder = read_chart(name)
    if isinstance(bidder, Chart):
        bidder.warn_of_unused(rules)
        return table_of(bidder, name, rules, players)
    return _table_of_code(bidder, name, rules, players)


def _table_of_code(bidder: Bidder, name: str, rules: Rules, players: int) -> BidTable:
    try:
        return checked_table_of(bidder, name, rules, players)
    except NapError as error:
        raise CodeFault(error.marked) from error.__cause__


def load_player(player: PlayerLike | None) -> Player:
    """Make a player from a built-in's name, a function, `file.py:function` or a file of maxims."""
    check_player(player)
    if callable(player):
        return player_of(player, name_of(player))
    name = name_of(player or DEFAULT_PLAYER)
    if code := FILE_AND_FUNCTION.fullmatch(name):
        with loaded_function(code["path"], code["function"]) as function:
            return player_of(function, name)
    if is_maxims_file(name):
        return player_by(read_maxims(name), name)
    return PLAYERS[name.lower()]


def check_player(player: Any) -> None:
    if player is None or callable(player) or _names_a_player(player):
        return
    if "+" in str(player) or str(player).lower() in BIDDERS:
        raise NapError(f"{quoted(player)} isn't a player: name card play alone, such as greedy.")
    raise unknown("player", player, PLAYERS)


def _check_bidder(bidder: Any) -> None:
    if callable(bidder) or isinstance(bidder, os.PathLike):
        return
    if isinstance(bidder, str):
        if bidder.lower() in BIDDERS or os.path.splitext(bidder)[1] or is_file(bidder):
            return
        if bidder.lower() in PLAYERS:
            raise NapError(f"{quoted(bidder)} is a player: name a bidder too, as counter+{bidder}.")
    raise unknown("bidder", bidder, BIDDERS)


def _names_a_player(text: Any) -> bool:
    if isinstance(text, os.PathLike):
        return is_maxims_file(name_of(text))
    return isinstance(text, str) and bool(
        text.lower() in PLAYERS or FILE_AND_FUNCTION.fullmatch(text) or is_maxims_file(text)
    )


def _split(text: str) -> Strategy:
    """Read `BIDDER+PLAYER`, where a file's name may hold a plus sign too."""

    def is_whole(part: str) -> bool:
        code = FILE_AND_FUNCTION.fullmatch(part)
        return part.lower() in BIDDERS or is_file(code["path"] if code else part)

    if text.strip().startswith("+") and not is_whole(text):
        raise NapError("A strategy is one word: write it like counter+greedy, with no spaces.")
    cuts = [index for index, letter in enumerate(text) if letter == "+"]
    if not cuts or is_whole(text):
        return Strategy(text)
    cut = next((cut for cut in cuts if is_whole(text[:cut].strip())), cuts[-1])
    return Strategy(text[:cut].strip(), text[cut + 1 :].strip(), name=text)


def _is_pair(given: Sequence[Any]) -> bool:
    """Say whether a tuple is a bidder and a player, and not two strategies."""
    if not isinstance(given, tuple) or len(given) != 2:
        return False
    if callable(given[1]):
        return looks_like_a_player(given[1])
    return str(given[1]) in PLAYERS.keys() - BIDDERS.keys()
