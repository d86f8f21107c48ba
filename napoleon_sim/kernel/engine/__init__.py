"""The engine: deals go from the shuffle to the sums in one compiled call, which holds no lock.

A job says which deals (`Deals`), in what ways to play each of them (`Script`), and what to sum (a
routine that reads the finished `Lanes`). `play_deals` does the rest.
"""

from napoleon_sim.kernel.engine.gathering import new_packs
from napoleon_sim.kernel.engine.keeping import kept_fields
from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.play import play_deals
from napoleon_sim.kernel.engine.scripts import AS_DRAWN, ASK, NO_SEAT, Deals, Plan, Script

__all__ = [
    "ASK",
    "AS_DRAWN",
    "NO_SEAT",
    "Deals",
    "Lanes",
    "Plan",
    "Script",
    "kept_fields",
    "new_packs",
    "play_deals",
]
