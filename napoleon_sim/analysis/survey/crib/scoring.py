"""What following a crib costs, measured by playing it on deals that it was not fitted to."""

from typing import NamedTuple

import pandas as pd

from napoleon_sim.analysis.compare import compare_entrants
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.survey.crib.fitting import fit_short_count
from napoleon_sim.analysis.survey.crib.short import ShortCount, chart_rows
from napoleon_sim.analysis.survey.leads import best_habits
from napoleon_sim.analysis.values.call_values import CallValues, call_values_of, coarse_groups
from napoleon_sim.analysis.values.groups import Groups
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.strategies import Strategy
from napoleon_sim.strategies.bidders.chart_file import chart_of

GROUPS = 3000
"""The most groups of hands that the pocket page tells apart."""
_DEALS_A_GROUP = 10
_FEWEST_GROUPS = 20
_LEADING_SHARE = 4
"""The leads are measured on one deal for every so many that measure the bidding."""


class ShortCrib(NamedTuple):
    """A short point count, with its leads and what following it costs."""

    counting: ShortCount
    rows: pd.DataFrame
    """The point count as the rows of a chart."""
    leads: dict[str, str]
    """For each count, the habit by which to lead after one of its bids."""
    cost: Estimate
    """The chips a deal that bidding by it gives up against a table of the strongest strategy."""
    lead_cost: Estimate
    """The chips a deal that discarding and leading by it give up as well."""


class CribDeals(NamedTuple):
    """The deals behind a crib. The report and the pocket page use the same, to have one crib."""

    profiling: int = 1_000_000
    valuing: int = 100_000
    costing: int = 200_000

    def shared_by(self, parts: float) -> "CribDeals":
        return CribDeals(*(max(round(deals / parts), 1) for deals in self))

    @property
    def groups(self) -> int:
        """The most groups of hands to tell apart. With few deals, each still has some."""
        return min(GROUPS, max(self.valuing // _DEALS_A_GROUP, _FEWEST_GROUPS))


def short_crib_for(setup: Setup, field: Entrant, deals: CribDeals) -> tuple[ShortCrib, Groups]:
    """Make the crib for a table of `field`, and give the groups of hands that it began from."""
    groups = coarse_groups(setup, field, deals.profiling, deals.groups)
    values = call_values_of(setup, field, groups, deals.valuing, len(groups.profiles))
    return short_crib_of(setup, field, values, deals.costing), groups


def short_crib_of(setup: Setup, field: Entrant, values: CallValues, deals: int) -> ShortCrib:
    """Fit a short crib to `values`, and measure it against a table of `field` on `deals` deals."""
    counting = fit_short_count(setup, values)
    rows = chart_rows(setup.rules, counting)
    crib = entrant_of(setup, rows)
    leads, lead_cost = best_habits(setup, crib, max(deals // _LEADING_SHARE, 1))
    return ShortCrib(counting, rows, leads, _cost_of(setup, crib, field, deals), lead_cost)


def entrant_of(setup: Setup, rows: pd.DataFrame) -> Entrant:
    """Seat a chart's rows as a bidder, with the default card play."""
    return entrants_for(setup, [Strategy(chart_of(rows), name="crib")])[0]


def _cost_of(setup: Setup, lone: Entrant, field: Entrant, deals: int) -> Estimate:
    """Measure the chips a deal that one entrant loses at a table of another."""
    [duel] = compare_entrants(setup, [lone], deals, field=field).pairs.itertuples()
    setup.runner.raise_if_stopped()
    return Estimate(-duel.chips_per_deal, -duel.high, -duel.low)
