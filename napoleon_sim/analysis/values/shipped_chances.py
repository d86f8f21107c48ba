"""The chances that ship for the standard rules, which spare other work from sizing up the hands."""

import io

import numpy as np

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.values.profiles import Event, events_of
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel import Array
from napoleon_sim.strategies.bidders.solved_file import SHIPPED, read_solved

SHIPPED_CHANCES = SHIPPED / "chances.npz"
"""For each size, the chances of the standard rules' events, for each group of the shipped solve."""


def shipped_chances(setup: Setup) -> dict[Event, Array]:
    """Give those of `expert`'s chances that hold at this table, each with shape (classes,)."""
    standard = load_rules()
    if setup.rules.pack != standard.pack or not setup.rules.always_shuffles:
        return {}
    groups = read_solved(SHIPPED / f"declarer-{setup.dealt_in}.npz").groups
    by_group = np.load(io.BytesIO(SHIPPED_CHANCES.read_bytes()))[str(setup.dealt_in)]
    return dict(zip(events_of(standard), by_group.T.take(groups, axis=1), strict=True))
