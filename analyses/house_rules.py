"""How does each house rule change the bidding?"""

import pandas as pd

import napoleon_sim as nap
from analyses.study import SEED, grid, percent, publish

CHANGES = [
    {},
    {"settle": "every-bidder"},
    *({"min_bid": bid} for bid in (2, 3)),
    {"min_bid": 3, "all_pass": "dealer"},
    *({"pack": pack} for pack in (40, 32, 28, 24)),
    {"joker": True},
    *({"rules": name} for name in ("foster", "hoffmann", "baxter-wray", "britannica")),
]
OUTCOMES = ["thrown in", "1", "2", "3", "misere", "4", "5", "wellington", "blucher"]


def run(deals: int = 1_000_000) -> str:
    counts = {}
    for change in CHANGES:
        result = nap.simulate("chances", deals=deals, seed=SEED, **change)
        declared = result.contracts.set_index("bid").declared.to_dict()
        counts[result.rules] = {"thrown in": result.passed_out} | declared
    shares = pd.DataFrame(counts).T.reindex(columns=OUTCOMES) / deals
    shares = shares.rename(
        columns={"5": "Nap", "misere": "Misère", "wellington": "Wellington", "blucher": "Blücher"}
    ).rename_axis(index="Rules", columns="Contract")
    shift = (shares.fillna(0) - shares.iloc[0].fillna(0)).abs().sum(axis=1) / 2
    title = f"{shift.idxmax()} changes the most: {shift.max():.0%} of the contracts shift"
    margin = 1.96 * 0.5 / deals**0.5
    method = (
        f"Four players, all chances+expert, which adapts to any rules. {deals:,} deals for each, "
        f"seed {SEED}; every 95% interval is within ±{100 * margin:.1f} points."
    )
    texts = shares.map(lambda share: percent(share, 1))
    plot = grid(title, method, shares, texts, "Share of deals", (0, 1))
    text = (
        f"Of these rules, {title}. Misère, where there is one, is the contract in "
        f"{shares['Misère'].min():.0%} to {shares['Misère'].max():.0%} of deals."
    )
    data = shares.reset_index().assign(margin=margin, deals=deals, seed=SEED)
    return publish("house_rules", "How do house rules change the bidding?", text, data, plot)


if __name__ == "__main__":
    print(run())
