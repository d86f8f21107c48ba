"""Remake the `solved` bidders that ship in the package.

    python -m analyses.solve_shipped [FOLDER]

Each uses all its deals, as a check may meet so small a target by luck.
"""

import sys
from itertools import product
from pathlib import Path

from analyses.provenance import digest_of_play
from analyses.solver_digest import digests_of_solver
from napoleon_sim.analysis.solver.checkpoints import discard_checkpoint
from napoleon_sim.analysis.solver.solve import run_solver
from napoleon_sim.api.options import setting_up
from napoleon_sim.strategies.bidders.solved_file import SHIPPED, write_solved
from napoleon_sim.strategies.players.expert import EXPERT


def remake(folder: Path, settle: str, players: int) -> None:
    target, groups, deals = 0.001, 1200, 2_800_000
    if settle == "declarer":
        target, groups, deals = (
            (0.0001, 4000, 12_000_000) if players == 2 else (0.0005, 2400, 5_100_000)
        )
    out = folder / f"{settle}-{players}.npz"
    with setting_up({"players": players, "settle": settle, "seed": 1}) as setup:
        solved, _ = run_solver(setup, out, EXPERT, target, deals, groups, may_stop=False)
    source = {
        "command": "python -m analyses.solve_shipped",
        "digest": digest_of_play(),
        "solver": digests_of_solver(),
    }
    write_solved(out, solved._replace(header=solved.header | source))
    discard_checkpoint(out)
    print(out.name, solved.header["checks"][-1], flush=True)


if __name__ == "__main__":
    for each in product(("declarer", "every-bidder"), range(2, 7)):
        remake(Path(sys.argv[1]) if sys.argv[1:] else SHIPPED, *each)
