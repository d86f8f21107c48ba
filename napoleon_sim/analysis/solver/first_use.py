"""The solve that `solved` makes of new rules, while someone waits for an answer.

It plays a fixed number of deals and no checks, which would take as long again.
reports/measurements.md says how exploitable that leaves it.
"""

from dataclasses import replace

import numpy as np

from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.solver.learner import Learner
from napoleon_sim.analysis.solver.solve import recipe_of
from napoleon_sim.analysis.values.profiles import chances_of, events_of, profiles_from
from napoleon_sim.analysis.values.shipped_chances import shipped_chances
from napoleon_sim.kernel import Array
from napoleon_sim.kernel.cache import digest_of, kept_arrays
from napoleon_sim.strategies.bidders.fingerprint import fingerprint_of
from napoleon_sim.strategies.bidders.solved_file import Solved
from napoleon_sim.strategies.players.expert import EXPERT

_SEED = 1
_GROUPS = 440
_SIZING_DEALS = 1_200_000
_TURNS = 8_400_000
"""A deal gives a turn for each seat under each dealer, so a smaller table needs more deals."""
_MOST_DEALS = 2_100_000


def solve_for_first_use(setup: Setup, label: str) -> Solved:
    """Solve the table's rules for `expert`, and show the progress under `label`.

    The result is kept for later commands, so it has a seed of its own, and not this command's.
    """
    deals = min(_TURNS // min(setup.dealt_in, 4) ** 2, _MOST_DEALS)
    runner = setup.runner.for_preparation(label, ["Solving"], usual=deals)
    rules = replace(setup.rules.without_carry, name="house", flags="")
    own = Setup(rules, setup.players, _SEED, runner)
    learner = Learner.starting(own, EXPERT, profiles_from(own, _chances(own)), _GROUPS)
    while learner.deals < deals:
        learner.play_round()
    fingerprint = fingerprint_of(EXPERT, own.rules, own.players)
    return learner.solved(recipe_of(own, EXPERT, _GROUPS) | {"fingerprint": fingerprint})


def _chances(setup: Setup) -> Array:
    """Give each class's chance of each of `events_of` the rules, with shape (classes, events).

    The chances don't depend on the stakes, so those that ship or have been kept are used again.
    """
    rules, events, known = setup.rules, events_of(setup.rules), shipped_chances(setup)
    if new := [event for event in dict.fromkeys(events) if event not in known]:
        deals = min(_SIZING_DEALS, _MOST_DEALS)

        def measure() -> list[Array]:
            return [chances_of(setup, EXPERT, new, deals).astype(np.float16)]

        table = rules.pack, setup.dealt_in, rules.settle, rules.shuffle
        # Where the pack isn't shuffled, the whole ladder bears on how it lies.
        how = None if rules.always_shuffles else rules, digest_of("analysis/values/*.py")
        [found] = kept_arrays(measure, "chances of hands", table, new, deals, how)
        known |= zip(new, found.T, strict=True)
    return np.array([known[event] for event in events], np.float32).T
