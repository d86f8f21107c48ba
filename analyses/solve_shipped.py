"""Remake those of the `solved` bidders in the package that are stale or missing.

    python -m analyses.solve_shipped [FOLDER]

Each uses all its deals, as a check may meet so small a target by luck.
"""

import sys
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from analyses.solver_digest import digests_of_solver
from napoleon_sim.analysis.solver.checkpoints import discard_checkpoint
from napoleon_sim.analysis.solver.solve import run_solver
from napoleon_sim.analysis.values.groups import groups_of
from napoleon_sim.analysis.values.profiles import USUAL_DEALS, chances_of, events_of
from napoleon_sim.analysis.values.shipped_chances import SHIPPED_CHANCES
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.files import replacing
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.strategies.bidders.fingerprint import fingerprint_of
from napoleon_sim.strategies.bidders.solved_file import SHIPPED, read_solved, write_solved
from napoleon_sim.strategies.players.expert import EXPERT

SIZES = load_rules().sizes


def is_for_todays_expert(path: Path) -> bool:
    solved = read_solved(path)
    today = fingerprint_of(EXPERT, solved.rules, solved.header["players"])
    return bool(solved.header["fingerprint"] == today)


def is_current(path: Path) -> bool:
    return (
        path.exists()
        and is_for_todays_expert(path)
        and read_solved(path).header["solver"] == digests_of_solver()
    )


def remake(out: Path, settle: str, players: int) -> None:
    target, groups, deals = 0.001, 1200, 2_800_000
    if settle == "declarer":
        target, groups, deals = (
            (0.0001, 4000, 12_000_000) if players == 2 else (0.0005, 2400, 5_100_000)
        )
    with setting_up({"players": players, "settle": settle, "seed": 1}) as setup:
        solved, _ = run_solver(setup, out, EXPERT, target, deals, groups, may_stop=False)
    source = {"command": "python -m analyses.solve_shipped", "solver": digests_of_solver()}
    write_solved(out, solved._replace(header=solved.header | source))
    discard_checkpoint(out)
    print(out.name, solved.header["checks"][-1], flush=True)


def write_chances(folder: Path) -> None:
    """Keep what each group of hands can do, from which rules with other stakes are solved."""
    by_size: dict[str, Any] = {}
    for players in SIZES:
        groups = read_solved(folder / f"declarer-{players}.npz").groups
        with setting_up({"players": players, "seed": 1}) as setup:
            chances = chances_of(setup, EXPERT, events_of(setup.rules), 2 * USUAL_DEALS)
        by_group = groups_of(setup.rules.pack, groups, chances).profiles
        by_size[str(players)] = by_group.astype(np.float16)
    with replacing(folder / SHIPPED_CHANCES.name) as fresh, fresh.open("wb") as file:
        np.savez_compressed(file, **by_size)


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else SHIPPED
    for settle, players in product(("declarer", "every-bidder"), SIZES):
        if not is_current(path := folder / f"{settle}-{players}.npz"):
            remake(path, settle, players)
    write_chances(folder)
