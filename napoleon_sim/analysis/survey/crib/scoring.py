"""What following a crib costs, measured by playing it on deals that it was not fitted to."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from napoleon_sim.analysis.compare import cost_at_table
from napoleon_sim.analysis.maxims.play_crib import (
    CHOOSING_HANDS,
    SCORING_HANDS,
    PlayCrib,
    play_crib_for,
)
from napoleon_sim.analysis.own_table import AtTable, results_against
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.survey.crib.fitting import fit_short_count
from napoleon_sim.analysis.survey.crib.short import ShortCount, chart_rows
from napoleon_sim.analysis.values.call_values import CallValues, call_values_of, coarse_groups
from napoleon_sim.analysis.values.groups import Groups
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.strategies import Strategy
from napoleon_sim.strategies.bidders.chart_file import chart_of

GROUPS = 3000
"""The most groups of hands that the pocket page tells apart."""
_DEALS_A_GROUP = 10
_FEWEST_GROUPS = 20


class ShortCrib(NamedTuple):
    """A short point count, what following it costs, and the maxims on the back of its card."""

    counting: ShortCount
    rows: pd.DataFrame
    """The point count as the rows of a chart."""
    cost: Estimate
    """The chips a deal that bidding by it gives up against a table of the strongest strategy."""
    play: PlayCrib
    at_table: AtTable | None = None
    """How its bidding does against the opponents that it was fitted to, if any were named."""


class CribDeals(NamedTuple):
    """The deals behind a crib. The report and the pocket page use the same, to have one crib."""

    profiling: int = 1_000_000
    valuing: int = 100_000
    costing: int = 200_000
    choosing_maxims: int = CHOOSING_HANDS
    """This and the next count hands, so a larger table plays fewer deals."""
    scoring_maxims: int = SCORING_HANDS

    def shared_by(self, parts: float) -> "CribDeals":
        return CribDeals(*(max(round(deals / parts), 1) for deals in self))

    @property
    def groups(self) -> int:
        """The most groups of hands to tell apart. With few deals, each still has some."""
        return min(GROUPS, max(self.valuing // _DEALS_A_GROUP, _FEWEST_GROUPS))


def short_crib_for(
    setup: Setup, field: Entrant, deals: CribDeals, opponents: Sequence[Entrant] = ()
) -> tuple[ShortCrib, Groups]:
    """Make the crib for a table of `field`, or with its bids for a table of `opponents`.

    The groups of hands that it began from come with it.
    """
    values, groups = values_for_crib(setup, field, deals, opponents)
    crib = short_crib_of(setup, field, values, deals)
    if opponents:
        won = results_against(
            setup, [entrant_of(setup, crib.rows), field], opponents, deals.costing
        )
        setup.runner.raise_if_stopped()
        names = [each.name for each in opponents]
        crib = crib._replace(at_table=AtTable(names, won.mean(0), won.gap(0, 1)))
    return crib, groups


def values_for_crib(
    setup: Setup, field: Entrant, deals: CribDeals, opponents: Sequence[Entrant] = ()
) -> tuple[CallValues, Groups]:
    """Value the calls that a crib is fitted to, and give the groups of hands behind them."""
    groups = coarse_groups(setup, field, deals.profiling, deals.groups, may_reuse=True)
    values = call_values_of(setup, field, groups, deals.valuing, len(groups.profiles), opponents)
    return values, groups


def short_crib_of(setup: Setup, field: Entrant, values: CallValues, deals: CribDeals) -> ShortCrib:
    """Fit a short crib to `values`, measure it against a table of `field`, and add the maxims."""
    counting = fit_short_count(setup, values)
    rows = chart_rows(setup.rules, counting)
    cost = cost_at_table(setup, entrant_of(setup, rows), field, deals.costing)
    play = play_crib_for(setup, field, deals.choosing_maxims, deals.scoring_maxims)
    return ShortCrib(counting, rows, cost, play)


def entrant_of(setup: Setup, rows: pd.DataFrame) -> Entrant:
    """Seat a chart's rows as a bidder, with the default card play."""
    return entrants_for(setup, [Strategy(chart_of(rows), name="crib")])[0]
