"""Remake the `solved` bidders that ship in the package. Each file records its own command.

python -m analyses.solve_shipped [FOLDER]
"""

import sys
from itertools import product
from pathlib import Path

import napoleon_sim as nap
from analyses.provenance import digest_of_play
from napoleon_sim.strategies.bidders.solved_file import SHIPPED, read_solved, write_solved


def main(folder: Path) -> None:
    for settle, players in product(("declarer", "every-bidder"), range(2, 7)):
        out = folder / f"{settle}-{players}.npz"
        target, groups, deals = (0.001, 1200, "5.1M")
        if settle == "declarer":
            target, groups, deals = (
                (0.0001, 4000, "12M") if players == 2 else (0.0005, 2400, "5.1M")
            )
        print(
            nap.solve(
                out,
                players=players,
                settle=settle,
                target=target,
                groups=groups,
                deals=deals,
                seed=1,
            ),
            flush=True,
        )
        solved = read_solved(out)
        write_solved(out, solved._replace(header=solved.header | {"digest": digest_of_play()}))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else SHIPPED)
