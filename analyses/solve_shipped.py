"""Remake the `solved` bidders that ship in the package. Each file records its own command.

python -m analyses.solve_shipped
"""

import napoleon_sim as nap
from napoleon_sim.strategies.bidders.solved_file import SHIPPED

SHIPPED.mkdir(exist_ok=True)
for settle in ("declarer", "every-bidder"):
    for players in range(2, 7):
        out = SHIPPED / f"{settle}-{players}.npz"
        print(
            nap.solve(out, players=players, settle=settle, deals="4.1M", seed=1),
            flush=True,
        )
