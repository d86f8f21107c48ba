"""The arguments that every analysis shares, read once into typed values."""

import math
import re
import secrets
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import closing, contextmanager
from decimal import Decimal
from typing import Any, TypedDict

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.judges import Effort
from napoleon_sim.errors import NapError, NapWarning, option, quoted, unknown
from napoleon_sim.io.files import one_command
from napoleon_sim.io.rule_file import RulesLike, load_rules
from napoleon_sim.io.rule_keys import FLAGS
from napoleon_sim.kernel.players import PlayerFault
from napoleon_sim.rules.contracts import MAX_PLAYERS, MIN_PLAYERS, Rules
from napoleon_sim.rules.score import MAX_CHIPS, MAX_ROUNDS_LEFT, Score
from napoleon_sim.runner import Runner
from napoleon_sim.runner.blas import one_blas_thread
from napoleon_sim.runner.pools import pool_for
from napoleon_sim.strategies import StrategiesLike, Strategy, as_strategies
from napoleon_sim.strategies.faults import error_for

Count = int | float | str
"""A number, or text such as `1e6`, `1,000,000` or `2M`."""

Implied = int | Callable[[Rules], int]
"""The size of table that a command's arguments imply, which may depend on the rules."""

DEFAULT_PLAYERS = 4
DEFAULT_SEED = 1

MAX_DEALS = 10**12
MAX_THREADS = 1024
FINEST_PRECISION = 0.0001
"""The smallest margin, in chips, that may be asked for."""

_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}


class Shared(TypedDict, total=False):
    """What every analysis takes. docs/commands.md explains each."""

    players: int | None
    seed: int | None
    rules: RulesLike | None
    settle: str | None
    min_bid: int | None
    pack: int | None
    joker: bool | None
    all_pass: str | None
    threads: int | None
    scheduler: str | None
    executor: Any
    progress: Callable[[str, int, int], None] | None


@contextmanager
def setting_up(options: Shared, players: Implied = DEFAULT_PLAYERS) -> Iterator[Setup]:
    """Lend the `Setup` that the shared options describe.

    `players` is the default, for a command whose arguments imply one.
    """
    for key in options.keys() - Shared.__annotations__.keys():
        raise unknown("option", key, Shared.__annotations__)
    with one_command(), one_blas_thread():
        yield from _set_up(options, players)


def _set_up(options: Shared, implied: Implied) -> Iterator[Setup]:
    rules = rules_from(options)
    usual = implied(rules) if callable(implied) else implied
    players = whole(options.get("players"), "players", usual, -math.inf, math.inf)
    rules.check_players(players)
    seed = whole(options.get("seed", DEFAULT_SEED), "seed", _fresh_seed(), 0, 2**63 - 1)
    threads = whole(options.get("threads"), "threads", 0, 1, MAX_THREADS)
    pool = pool_for(threads, options.get("executor"), options.get("scheduler"))
    with closing(Runner(pool, options.get("progress"))) as runner:
        try:
            yield Setup(rules, players, seed, runner)
        except PlayerFault as fault:
            raise error_for(fault) from fault.__cause__


def _fresh_seed() -> int:
    """Draw the seed for `seed=None`, short enough to be typed again."""
    return secrets.randbelow(10**9)


def rules_from(options: Shared) -> Rules:
    source = options.get("rules")
    flags = {key: options.get(key) for key in FLAGS}
    return load_rules("standard" if source is None else source, **flags)


def whole(value: Any, name: str, default: int, least: float, most: float) -> int:
    """Read a whole number, and refuse one outside its limits."""
    if value is None:
        return default
    if isinstance(value, int) and value.bit_length() > 1000:
        value = Decimal(value)  # which Python will write out
    text = str(value).strip().lower().replace("_", "")
    if re.fullmatch(r"\d{1,3}([, ]\d{3})+", text):
        text = re.sub("[, ]", "", text)
    parts = re.fullmatch(r"([-+]?\d+(?:\.\d*)?(?:e[-+]?\d{1,2})?)([kmb]?)", text)
    number = Decimal(parts[1]) * _SUFFIXES[parts[2]] if parts and len(text) < 99 else None
    if number is None or number != number.to_integral() or not least <= number <= most:
        limits = f" from {least:,} to {most:,}" if most < math.inf else ""
        raise NapError(f"{name} can't be {quoted(value)}: give a whole number{limits}.")
    return int(number)


def deal_count(deals: Count | None, default: int) -> int:
    return whole(deals, "deals", default, 1, MAX_DEALS)


def chips_precision(value: Any, name: str = "precision") -> float:
    try:
        precision = float(value)
    except (TypeError, ValueError):
        precision = math.nan
    if not FINEST_PRECISION <= precision < math.inf:
        raise NapError(f"{name} can't be {quoted(value)}: give {FINEST_PRECISION} chips or more.")
    return precision


def effort_of(deals: Count | None, precision: object, exact: bool) -> Effort:
    if exact and (deals is not None or precision is not None):
        raise NapError(
            f"{option('exact')} plays every hand: "
            f"leave it out, or {option('deals')} and {option('precision')}."
        )
    if deals is not None and precision is not None:
        raise NapError(
            f"{option('deals')} and {option('precision')} both say when to stop: give one of them."
        )
    return Effort(
        None if deals is None else deal_count(deals, 0),
        None if precision is None else chips_precision(precision),
        bool(exact),
        is_usual=deals is None and precision is None and not exact,
    )


def players_with(opponents: Sized) -> int:
    return len(opponents) + 1 if len(opponents) > 1 else DEFAULT_PLAYERS


def named_opponents(given: StrategiesLike | None) -> list[Strategy]:
    """Read the opponents that are named, which may be none."""
    return [] if given is None else as_strategies(given)


def score_of(score: str | Sequence[int] | None, rounds_left: Count | None) -> Score | None:
    if score is None:
        if rounds_left is not None:
            raise NapError(
                f"{option('rounds_left')} needs the score: "
                f"add {option('score')}, with each seat's chips."
            )
        return None
    if rounds_left is None:
        raise NapError(
            f"{option('score')} needs {option('rounds_left')}: give 0 if this is the last round."
        )
    given = score if isinstance(score, Iterable) and not isinstance(score, str) else None
    parts = _seats_of(str(score)) if given is None else given
    chips = tuple(whole(part, "a score", 0, -MAX_CHIPS, MAX_CHIPS) for part in parts)
    if not MIN_PLAYERS <= len(chips) <= MAX_PLAYERS:
        raise NapError(f"A score has 2 to 7 seats' chips, not {len(chips)}: write it like 91,109.")
    return Score(chips, whole(rounds_left, "rounds-left", 0, 0, MAX_ROUNDS_LEFT))


def _seats_of(score: str) -> list[str]:
    """Split a score into each seat's chips, and refuse it if a mark may be parting thousands."""
    text = unicodedata.normalize("NFKC", score).replace("\u2212", "-").strip()
    seats = re.findall(r"[^\s,;]+", text)
    is_parted_otherwise = re.search(r"[\s;]", text.strip(",; "))
    may_be_thousands = (
        is_parted_otherwise and re.search(r"\d,\d{3}\b", text),  # 1,250, 950
        re.search(r"[,;]", text.strip(",; ")) and re.search(r"\d \d{3}\b", text),  # 1 250; 950
        re.search(r"\d[, ]0\d\d\b", text),  # 1,050,950: nobody writes fifty chips as 050
        re.search(r"\d\.\d{3}\b", text),  # 1.000
    )
    if any(may_be_thousands):
        raise NapError(
            f"The score {quoted(score)} can be read in two ways: "
            "leave out the marks between thousands, as in 1050,950."
        )
    if len(seats) > MIN_PLAYERS and re.search(r"\b[1-9],\d{3}\b", text):  # 1,150,950
        doubt = f"The score {quoted(score)} is read as {len(seats)} seats, with no thousands in it."
        warnings.warn(doubt, NapWarning, stacklevel=2)
    return seats
