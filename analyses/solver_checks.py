"""The figures in docs/solver.md: how exploitable `solved` is, and whether `exploit` would notice.

python -m analyses.solver_checks [shipped] [rivals] [flaw]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import napoleon_sim as nap
from napoleon_sim.present.display import plus_minus
from napoleon_sim.strategies.bidders.solved_file import SHIPPED, read_solved, write_solved

SEED = 2  # not the solver's, so the hands are sized up and grouped afresh


def shipped() -> None:
    for settle, deals in (("declarer", 1_000_000), ("every-bidder", 2_000_000)):
        found = (
            nap.exploit("solved", players=n, settle=settle, deals=deals, seed=SEED)
            for n in range(2, 7)
        )
        cells = (plus_minus(each.exploitability, each.low, each.high, 4) for each in found)
        print(f"| `{settle}` | {deals:,} | {' | '.join(cells)} |", flush=True)


def rivals(deals: int = 50_000) -> None:
    """The least that `solved` wins from any field, and the most that any bidder wins from it."""
    bidders = nap.list().built_in.query("kind == 'bidder' and name != 'solved'").name
    for players in range(2, 7):
        duels = [
            nap.compare(["solved", name], players=players, deals=deals, seed=SEED)
            for name in bidders
        ]
        least = min((duel.pairs.iloc[0] for duel in duels), key=lambda row: row.chips_per_deal)
        most = max((duel.pairs.iloc[1] for duel in duels), key=lambda row: row.chips_per_deal)
        cells = (
            f"{plus_minus(row.chips_per_deal, row.low, row.high, 3)} (`{name}`)"
            for row, name in ((least, least.field), (most, most.strategy))
        )
        print(f"| {players} | {' | '.join(cells)} |", flush=True)


def plant_flaw(path: Path, one_group_in: int = 22) -> None:
    """Four-player `solved`, but in first seat some groups that should bid 3 bid 2."""
    solved = read_solved(SHIPPED / "declarer-4.npz")
    opening = solved.shares[0]
    timid = np.flatnonzero(opening.argmax(axis=1) == 3)[::one_group_in]
    opening[timid, 2] += opening[timid, 3]
    opening[timid, 3] = 0
    write_solved(path, solved)


def flaw() -> None:
    for one_group_in in (22, 27):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "flawed.npz"
            plant_flaw(path, one_group_in)
            cost = nap.compare([path, "solved"], deals="1M", seed=SEED).pairs.iloc[0]
            found = nap.exploit(path, deals="1M", seed=SEED)
        print("The flaw costs", plus_minus(-cost.chips_per_deal, -cost.high, -cost.low, 4))
        print("exploit finds", plus_minus(found.exploitability, found.low, found.high, 4))


if __name__ == "__main__":
    for check in sys.argv[1:] or ("shipped", "rivals", "flaw"):
        {"shipped": shipped, "rivals": rivals, "flaw": flaw}[check]()
