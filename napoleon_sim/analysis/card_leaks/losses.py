"""Does a strategy's loss lie in its card play? Give its bids to a better player, and see."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from napoleon_sim.analysis.compare import Comparison, compare_entrants
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant

_SHARE = 5
"""The check takes one in so many of a command's deals."""
_FEWEST = 2_000
"""The check takes at least this many deals, if the command has them."""


class PlayLoss(NamedTuple):
    """The chips a deal by which a strategy's card play is worse than a rival player's."""

    strategy: str
    rival: str
    cost: Estimate


def loss_in_play(setup: Setup, loser: Entrant, rival: Player, deals: int) -> list[PlayLoss]:
    """Give the loss, if its own bidder clearly wins from a table of it with the rival's play."""
    if loser.player != rival and not setup.runner.interrupted:
        count = max(deals // _SHARE, min(deals, _FEWEST))
        with setup.runner.interruptible():
            found = compare_entrants(setup, [loser._replace(player=rival)], count, field=loser)
            [gain] = _estimates(found.pairs, "chips_per_deal")
            if gain.low > 0:
                return [PlayLoss(loser.name, rival.name, gain)]
    return []


def losses_in(
    setup: Setup, found: Comparison, entrants: Sequence[Entrant], field: Entrant | None
) -> list[PlayLoss]:
    """Check those that are really behind the best, or behind the field if it beats them all."""
    best, *others = ranked = [entrants[at] for at in found.order]
    if field and found.ranking.high[0] < 0:
        results = _estimates(found.ranking, "chips_per_deal")
        gaps = [Estimate(-own.value, -own.high, -own.low) for own in results]
        best, behind = field, [*zip(ranked, gaps, strict=True)]
    else:
        gaps = _estimates(found.gaps, "gap")
        if not field:  # a gap would count the same difference from both sides
            results = _estimates(found.pairs, "chips_per_deal")
            first, *rest = found.order
            gaps = [results[found.duels.index((first, other))] for other in rest]
        rows = zip(others, gaps, found.gaps.real, strict=False)
        behind = [(loser, gap) for loser, gap, is_real in rows if is_real]
    losses = []
    for loser, gap in behind:
        if loser.bids is not best.bids:
            losses += loss_in_play(setup, loser, best.player, found.deals)
        elif gap.low > 0:
            losses.append(PlayLoss(loser.name, best.player.name, gap))
    return losses


def _estimates(rows: pd.DataFrame, column: str) -> list[Estimate]:
    return [Estimate(*row) for row in rows[[column, "low", "high"]].values.tolist()]
