"""How bold should a point-count bidder be? A sweep over one parameter."""

import pandas as pd

import napoleon_sim as nap
from analyses.study import SEED, curves, publish


def bidder(boldness: int) -> nap.Strategy:
    return nap.Strategy(lambda hands, auction: ((hands.strength + boldness) // 10).clip(0, 5))


def run(deals: int = 100_000) -> str:
    results = pd.concat(
        nap.compare([bidder(b), "solved"], deals=deals, seed=SEED).pairs[:1].assign(boldness=b)
        for b in range(-10, 9, 2)
    )[["boldness", "chips_per_deal", "low", "high"]]
    best = results.iloc[results.chips_per_deal.argmax()]
    title = f"A boldness of {best.boldness:+.0f} loses least: {best.chips_per_deal:+.2f} a deal"
    method = f"Alone against solved, 4 players. {deals:,} deals, seed {SEED}; 95% intervals."
    labels = ("Boldness, in points added to the hand", "Chips a deal")
    chart = curves(title, method, results, ("boldness", "chips_per_deal", None), labels)
    text = f"This bidder bids a trick for every ten points. {title}."
    return publish("boldness", "How bold should a bidder be?", text, results, chart)


if __name__ == "__main__":
    print(run())
