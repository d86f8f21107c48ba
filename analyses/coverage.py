"""Do `advise`'s intervals cover the exact two-player values 19 times in 20?"""

from typing import Any

import napoleon_sim as nap
from napoleon_sim.analysis.stats import rate

HANDS = ("KS QS 7S 5H 3D", "QS 9S QH TH JD", "AS 4S KH 8D 6C", "TS 8S 6S 3S AH")
HOW: dict[str, Any] = {"players": 2, "opponents": "counter+greedy", "play": "greedy"}


def table(seeds: int = 150) -> None:
    """`advise` samples four two-player hands with seeds 0 to 149. Its intervals should cover the
    exact values 19 times in 20.
    """
    print("| Call | Intervals that cover it | Out of |")
    best, others = [], []
    for hand in HANDS:
        exact = nap.advise(hand, **HOW).options.set_index("call")
        uncertain = exact[exact.makes.between(0.02, 0.98)].index
        for seed in range(seeds):
            found = nap.advise(hand, precision=0.05, seed=seed, **HOW).options.set_index("call")
            covers = (found.low <= exact.chips) & (exact.chips <= found.high)
            best.append(covers[exact.chips.idxmax()])
            others += covers[uncertain].tolist()
    for name, covered in (("the best call", best), ("every uncertain bid", others)):
        share = "{:.1%} ({:.1%} to {:.1%})".format(*rate(sum(covered), len(covered)))
        print(f"| {name.capitalize()} | {share} | {len(covered):,} |")
