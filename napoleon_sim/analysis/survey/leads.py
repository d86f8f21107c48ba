"""Habits for the opening lead, and what each gives up against a player's own."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.leads import declared_deals
from napoleon_sim.analysis.values.ledger import LARGEST_BATCH
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import best_suits
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.strategies.players.outlook import highest, lowest

Habit = Callable[[Array], Array]
"""Picks some cards from each hand. Both arrays are of masks, with shape (hands,)."""

FEWEST_CASES = 30
"""With fewer cases, a cost says nothing."""


def _below_the_top(cards: Array) -> Array:
    """Take the highest card out of each mask."""
    return np.asarray(cards ^ highest(cards))


HABITS: dict[str, Habit] = {
    "Top trump": lambda hands: highest(best_suits(hands)),
    "Second trump": lambda hands: highest(_below_the_top(best_suits(hands))),
    "Lowest trump": lambda hands: lowest(best_suits(hands)),
    "Best side card": lambda hands: highest(hands ^ best_suits(hands)),
}
"""Each gives a card for every hand, or 0 if it has none. "Trumps" are the hand's best suit."""


def lead_costs(setup: Setup, field: Entrant, deals: int) -> pd.DataFrame:
    """Measure what a declarer gives up by each habit, for each contract with trumps."""
    job = partial(_sums, setup.table([field]))
    played = setup.runner.total(job, deals, label="Trying leads", largest=LARGEST_BATCH)
    setup.runner.raise_if_stopped()
    sums = played.sums["costs"]
    return pd.DataFrame(
        {"bid": bid.name, "lead": lead, "contracts": count}
        | stats.mean(total, squares, count, 2 * setup.most_chips).named("cost")
        for call, bid in enumerate(setup.rules.ladder, start=1)
        for lead, (count, total, squares) in zip(HABITS, sums[..., call], strict=True)
        if count >= FEWEST_CASES and bid.target and bid.trumps and not bid.leads_lowest
    )


def _sums(table: Table, first: int, count: int) -> Sums:
    """Count each habit's cases, and sum their costs and squares; shape (habits, 3, calls)."""
    deals, sums = declared_deals(table, first, count), []
    for habit in HABITS.values():
        cards = habit(deals.hands)
        costs = -deals.gains_by_leading(
            deals.as_allowed(np.where(cards, cards, highest(deals.hands)))
        )
        terms = ((cards != 0) * costs**power for power in range(3))
        sums.append([np.bincount(deals.contracts, term, len(table.rules.calls)) for term in terms])
    return {"costs": np.array(sums).astype(np.int64)}
