"""Habits for the discard and the opening lead, and what each gives up against a player's own."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from napoleon_sim.analysis import stats
from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.survey.crib.short import count_for
from napoleon_sim.analysis.values.leads import declared_deals
from napoleon_sim.analysis.values.ledger import LARGEST_BATCH
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.classes import best_suits
from napoleon_sim.kernel.jobs.moments import Sums
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.rules.cards import CLUBS, HAND_SIZE, SUITS

Habit = Callable[[Array], Array]
"""Picks some cards from each hand. Both arrays are of masks, with shape (hands,)."""

FEWEST_CASES = 30
"""With fewer cases, a cost says nothing."""


def _highest(cards: Array) -> Array:
    """Give the highest card of each mask, or 0 for an empty one."""
    highest: Array = np.int64(1) << np.frexp(cards)[1] >> 1
    return highest


def _lowest(cards: Array) -> Array:
    return cards & -cards


def _below_the_top(cards: Array) -> Array:
    """Take the highest card out of each mask."""
    return np.asarray(cards ^ _highest(cards))


def _shortest_suit(hands: Array) -> Array:
    """Give each hand's cards in its shortest suit. Of equal suits, it takes the lowest card's."""
    suits = np.array([hands & CLUBS << suit for suit in range(len(SUITS))])
    lengths = np.where(suits, np.bitwise_count(suits), HAND_SIZE + 1)
    shortest = np.lexsort((_lowest(suits), lengths), axis=0)[:1]
    return np.take_along_axis(suits, shortest, 0).ravel()


def _best_five(held: Array) -> Array:
    """Do as `best_five` does, for masks of shape (hands,)."""
    suits = best_suits(held)
    while (has_spare := np.bitwise_count(held) > HAND_SIZE).any():
        held = held ^ _lowest(np.where(held & ~suits, held & ~suits, held)) * has_spare
    return held


def _lowest_five(held: Array) -> Array:
    while (has_spare := np.bitwise_count(held) > HAND_SIZE).any():
        held = held ^ _highest(held) * has_spare
    return held


KEEPS: dict[str, Habit] = {"points": _best_five, "misere": _lowest_five}
"""For each of a crib's counts, the five cards to keep after a draw."""
HABITS: dict[str, Habit] = {
    "Top trump": lambda hands: _highest(best_suits(hands)),
    "Second trump": lambda hands: _highest(_below_the_top(best_suits(hands))),
    "Lowest trump": lambda hands: _lowest(best_suits(hands)),
    "Best side card": lambda hands: _highest(hands ^ best_suits(hands)),
    "Lowest card": _lowest,
    "Lowest of the shortest suit": lambda hands: _lowest(_shortest_suit(hands)),
}
"""Each gives a card for every hand, or 0 if it has none. "Trumps" are the hand's best suit."""
WITH_TRUMPS = ("Top trump", "Second trump", "Lowest trump", "Best side card")
_FOR_A_CRIB = {
    "points": ("Top trump", "Second trump", "Lowest trump"),
    "misere": ("Lowest card", "Lowest trump", "Lowest of the shortest suit"),
}
_CHOOSING_SHARE = 4
"""A crib's habits are chosen on one deal for every so many that measure their cost."""


def lead_costs(setup: Setup, field: Entrant, deals: int) -> pd.DataFrame:
    """Measure what a declarer gives up by each habit, for each contract with trumps."""
    sums = _habit_sums(setup, field, WITH_TRUMPS, deals, Block.SCORING)
    return pd.DataFrame(
        {"bid": bid.name, "lead": lead, "contracts": count}
        | stats.mean(total, squares, count, 2 * setup.most_chips).named("cost")
        for call, bid in enumerate(setup.rules.ladder, start=1)
        for lead, (count, total, squares) in zip(WITH_TRUMPS, sums[..., call], strict=True)
        if count >= FEWEST_CASES and bid.target and bid.trumps and not bid.leads_lowest
    )


def best_habits(setup: Setup, crib: Entrant, deals: int) -> tuple[dict[str, str], Estimate]:
    """Choose the habit that suits the bids of each count, at a table where all bid by the crib.

    The estimate is the chips a deal that one player gives up by them and `KEEPS`, on other deals.
    """
    counts = np.array(["", *map(count_for, setup.rules.ladder)])
    habits, total, squares = {}, 0, 0
    for name, tried in _FOR_A_CRIB.items():
        if (own := counts == name).any():
            few, keep = max(deals // _CHOOSING_SHARE, 1), KEEPS[name]
            costs = _habit_sums(setup, crib, tried, few, Block.CHOOSING_LEADS, keep)[:, 1, own]
            habits[name] = tried[costs.sum(axis=1).argmin()]
            [sums] = _habit_sums(setup, crib, [habits[name]], deals, Block.SCORING, keep)
            total, squares = total + sums[1, own].sum(), squares + sums[2, own].sum()
    return habits, stats.mean(total, squares, deals, 2 * setup.most_chips).scaled(1 / setup.players)


def _habit_sums(
    setup: Setup,
    field: Entrant,
    habits: Sequence[str],
    deals: int,
    block: Block,
    keep: Habit | None = None,
) -> Array:
    """Count each habit's cases, and sum their costs and squares; shape (habits, 3, calls)."""
    job = partial(_sums, setup.table([field]), habits, keep, block)
    total = setup.runner.total(job, deals, label="Trying leads", largest=LARGEST_BATCH)
    setup.runner.raise_if_stopped()
    return total.sums["costs"]


def _sums(
    table: Table, habits: Sequence[str], keep: Habit | None, offset: int, first: int, count: int
) -> Sums:
    """Play one batch for `_habit_sums`, whose `costs` have shape (habits, 3, calls)."""
    deals, sums = declared_deals(table, offset + first, count), []
    deals = deals.keeping(keep) if keep else deals
    for habit in habits:
        cards = HABITS[habit](deals.hands)
        costs = -deals.gains_by_leading(
            deals.as_allowed(np.where(cards, cards, _highest(deals.hands)))
        )
        terms = ((cards != 0) * costs**power for power in range(3))
        sums.append([np.bincount(deals.contracts, term, len(table.rules.calls)) for term in terms])
    return {"costs": np.array(sums).astype(np.int64)}
