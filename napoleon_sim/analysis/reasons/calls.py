"""Why one call is better than another: which part of the gap in chips is the largest.

The parts come of being made more often, of winning more, of losing less, and of being overcalled
less. The chance that a bid *needs* is that at which it would tie with the other call, all else
staying as it is.
"""

import math
from enum import Enum, auto
from typing import NamedTuple

from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.rules.contracts import Contract

_LEAST_SHIFT = 0.03
"""Two chances must differ by this much to be given as a reason."""
_LEAST_SAVED = 0.15
"""In chips: a sacrifice must save this much for the two losses to be worth comparing."""


class CallFigures(NamedTuple):
    name: str
    bid: Contract | None
    """What the call plays for. A pass plays for nothing, unless it is sure to be forced."""
    chips: Estimate
    wins_auction: Estimate
    makes: Estimate
    """How often the bid is made when it is settled, or NaN if it almost never is settled."""
    is_always_settled: bool
    win: float = 0
    """What the bid wins from each opponent when it is made, with any share of the pool."""
    lose: float = 0
    is_for_pool: bool = False
    sure_tricks: int = 0
    """The tricks that the trumps must take, in the deals that `makes` counts."""

    @property
    def cannot_fail(self) -> bool:
        return self.bid is not None and 0 < self.bid.target <= self.sure_tricks

    @property
    def has_makes(self) -> bool:
        return self.bid is not None and not math.isnan(self.makes.value)

    @property
    def settled(self) -> float:
        """The share of deals in which the bid is settled."""
        return 1.0 if self.is_always_settled else self.wins_auction.value

    @property
    def stake(self) -> float:
        """What the bid wins from each opponent, on average, when it is settled."""
        return self.makes.value * (self.win + self.lose) - self.lose if self.bid else 0.0


class Cause(Enum):
    FAILS = auto()
    """The worse call is a bid that fails too often, and the better one is a pass."""
    PAYS = auto()
    """The better call is a bid that wins chips, and the worse one is a pass."""
    SACRIFICE = auto()
    """The better call is a bid that loses chips, and a pass loses more."""
    MADE_LESS = auto()
    OVERCALLED = auto()
    WINS_LESS = auto()
    LOSES_MORE = auto()


class CallGap(NamedTuple):
    better: CallFigures
    worse: CallFigures
    cause: Cause | None
    break_even: float
    """How often the bid that it is about must be made to tie, all else being as it is."""

    @property
    def is_about_worse(self) -> bool:
        """Whether it turns on how often the worse call fails."""
        return self.cause in (Cause.FAILS, Cause.MADE_LESS)


def call_gap(better: CallFigures, worse: CallFigures, players: int) -> CallGap:
    """Find the main cause of the gap between two calls, if one that a player would name fits."""
    gap = CallGap(better, worse, _cause(better, worse, players), math.nan)
    bid, other = (worse, better) if gap.is_about_worse else (better, worse)
    if not (swing := bid.settled * (bid.win + bid.lose) * (players - 1)):
        return gap
    return gap._replace(break_even=bid.makes.value - (bid.chips.value - other.chips.value) / swing)


def _cause(better: CallFigures, worse: CallFigures, players: int) -> Cause | None:
    if not better.bid:
        return Cause.FAILS if worse.has_makes and not worse.cannot_fail else None
    if not better.has_makes:
        return None
    if not worse.bid:
        if better.stake > 0:
            return Cause.PAYS
        saved = better.chips.value - worse.chips.value
        return Cause.SACRIFICE if better.chips.high < 0 and saved >= _LEAST_SAVED else None
    is_overcalled = _is_above(better.wins_auction, worse.wins_auction)
    if not worse.has_makes:
        return Cause.OVERCALLED if is_overcalled else None
    # Each part is what its own difference is worth, with the rest held halfway between the calls.
    scale = (better.settled + worse.settled) / 2 * (players - 1)
    makes = (better.makes.value + worse.makes.value) / 2
    swing = (better.win + better.lose + worse.win + worse.lose) / 2
    parts = {
        Cause.MADE_LESS: scale * swing * (better.makes.value - worse.makes.value),
        Cause.WINS_LESS: scale * makes * (better.win - worse.win),
        Cause.LOSES_MORE: scale * (1 - makes) * (worse.lose - better.lose),
    }
    parts[Cause.OVERCALLED] = better.chips.value - worse.chips.value - sum(parts.values())
    cause = max(parts, key=parts.__getitem__)
    is_plain = {
        Cause.MADE_LESS: _is_above(better.makes, worse.makes),
        Cause.OVERCALLED: is_overcalled,
    }
    return cause if parts[cause] > 0 and is_plain.get(cause, True) else None


def _is_above(one: Estimate, other: Estimate) -> bool:
    return one.low > other.high and one.value - other.value >= _LEAST_SHIFT
