"""Remake the `solved` bidders that ship in the package. Each file records its own command.

python analyses/solve_shipped.py
"""

import napoleon_sim as nap
from napoleon_sim.strategies.solved_file import SHIPPED

SHIPPED.mkdir(exist_ok=True)
for settle in ("declarer", "every-bidder"):
    for players in (4, 2, 3, 5, 6):
        out = SHIPPED / f"{settle}-{players}.npz"
        print(
            nap.solve(out, players=players, settle=settle, target=0.0015, deals="2.1M", seed=1),
            flush=True,
        )
