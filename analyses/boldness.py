"""How bold should a point-count bidder be? A sweep over one parameter."""

import pandas as pd

import napoleon_sim as nap
from analyses.study import SEED, publish


def bidder(hands: pd.DataFrame, auction: object, boldness: int = 0) -> pd.Series:
    return ((hands.strength + boldness) // 10).clip(0, 5)


def run() -> str:
    swept = nap.sweep(bidder, {"boldness": range(-10, 9, 2)}, seed=SEED)
    text = (
        "This bidder bids a trick for every ten points of `strength`, after adding its boldness. "
        f"A boldness of {swept.best['boldness']:+d} loses least to solved: "
        f"{-swept.chips_per_deal:.2f} ±{swept.high - swept.chips_per_deal:.2f} chips a deal."
    )
    return publish("boldness", "How bold should a bidder be?", text, swept.points, swept.plot())


if __name__ == "__main__":
    print(run())
