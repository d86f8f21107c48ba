"""The crib and the maxims that a report gives for a table, with none of its measurements."""

import pickle
from typing import NamedTuple

from napoleon_sim.analysis.maxims.play_crib import Example, examples_of, maxims_for
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.survey.crib.fitting import fit_short_count
from napoleon_sim.analysis.survey.crib.scoring import CribDeals, values_for_crib
from napoleon_sim.analysis.survey.crib.short import ShortCount
from napoleon_sim.kernel.cache import digest_of, fetch, keep
from napoleon_sim.strategies import STRONGEST
from napoleon_sim.strategies.players.maxims.catalogue import Maxim

_DEALS = CribDeals()
_DEALS_FOR_EXAMPLES = 8_000


class Primer(NamedTuple):
    counting: ShortCount
    maxims: dict[Maxim, Example | None]
    """The maxims in their order, each with a turn at which it pays."""


def primer_for(setup: Setup) -> Primer:
    """Make the primer for a table of the strongest strategy. It takes seconds, and so is kept."""
    made_by = digest_of("analysis/**/*.py", "strategies/solved/*.npz")
    key = "primer", setup.rules, setup.players, setup.seed, _DEALS, made_by
    if stored := fetch(*key):
        primer: Primer = pickle.loads(stored)
        return primer
    [field] = entrants_for(setup, [STRONGEST])
    counting = fit_short_count(setup, values_for_crib(setup, field, _DEALS)[0])
    maxims = maxims_for(setup, field, _DEALS.choosing_maxims)
    examples = examples_of(setup.table([field]), maxims, _DEALS_FOR_EXAMPLES)
    primer = Primer(counting, dict(zip(maxims, examples, strict=True)))
    setup.runner.raise_if_stopped()
    keep(pickle.dumps(primer), *key)
    return primer
