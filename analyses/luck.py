"""How much of an evening is luck?"""

import pandas as pd

import napoleon_sim as nap
from analyses.study import SEED, curves, publish

FIELDS = ("counter+greedy", "foster+sense", "chances+expert")
ROUNDS = (4, 8, 16, 32, 64, 128, 256, 512)


def run(matches: int = 10_000) -> str:
    results = pd.concat(
        nap.match(["solved+expert", *[field] * 3], rounds=rounds, matches=matches, seed=SEED)
        .entrants[:1]
        .assign(field=f"against {field}", rounds=rounds, matches=matches, seed=SEED)
        for field in FIELDS
        for rounds in ROUNDS
    )[["field", "rounds", "wins", "low", "high", "matches", "seed"]]
    evening = results[results.rounds == 32].wins
    span = f"{evening.min():.0%} to {evening.max():.0%}"
    title = f"The best player of four wins {span} of 32-round evenings"
    method = (
        f"solved+expert against three of another strategy; luck alone would give 25%. "
        f"{matches:,} matches for each point, seed {SEED}; 95% intervals."
    )
    labels = ("Rounds in the match", "Matches won")
    plot = curves(title, method, results, ("rounds", "wins", "field"), labels, True, log_x=True)
    text = f"{title}, depending on the company. Luck alone would give it 25%."
    return publish("luck", "How much of an evening is luck?", text, results, plot)


if __name__ == "__main__":
    print(run())
