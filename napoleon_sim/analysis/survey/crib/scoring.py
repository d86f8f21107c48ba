"""What following a crib costs, measured by playing it on deals that it was not fitted to."""

from typing import NamedTuple

import pandas as pd

from napoleon_sim.analysis.compare import compare_entrants
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.survey.crib.short import ShortCount, chart_rows, fit_short_count
from napoleon_sim.analysis.survey.leads import best_habits
from napoleon_sim.analysis.values.call_values import CallValues
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.strategies import Strategy
from napoleon_sim.strategies.bidders.chart_file import chart_of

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
    """The chips a deal that leading by it gives up as well."""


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
