"""How many more evenings are won by making the last round's call to the score?"""

import numpy as np
import pandas as pd

import napoleon_sim as nap
from analyses.study import SEED, publish, ranked

ROUNDS = 8


def gains(players: int, evenings: int, deals: int) -> np.ndarray:
    """In each evening, the chance of the match that one seat gains over the best call for chips.

    Both calls are picked on some deals, and scored on others.
    """
    played = nap.deals(players=players, deals=evenings * ROUNDS, seed=SEED)
    chips, hands, calls = (
        played[column].to_numpy().reshape(evenings, ROUNDS, players)
        for column in ("chips", "hand", "call")
    )
    found = []
    for evening in range(evenings):
        # Whoever has seat s in the last round sat r seats later r rounds before.
        score = sum(np.roll(chips[evening, -1 - back], -back) for back in range(1, ROUNDS))
        seat = evening % players
        question = {
            "bids": calls[evening, -1, :seat],
            "score": score,
            "rounds_left": 0,
            "deals": deals,
        }
        picking = nap.advise(hands[evening, -1, seat], seed=SEED, **question)
        usual, gain = picking.options.set_index("call").chips.idxmax(), 0.0
        if usual != picking.best:
            wins = (
                nap.advise(hands[evening, -1, seat], seed=SEED + 1, **question)
                .options.set_index("call")
                .wins_match
            )
            gain = wins[picking.best] - wins[usual]
        found.append(100 * gain)
    return np.array(found)


def run(evenings: int = 400, deals: int = 2000) -> str:
    rows = []
    for players in (2, 4, 6):
        own = gains(players, evenings, deals)
        margin = 1.96 * own.std(ddof=1) / evenings**0.5
        rows.append([players, own.mean(), own.mean() - margin, own.mean() + margin, evenings, SEED])
    results = pd.DataFrame(rows, columns=["players", "gain", "low", "high", "evenings", "seed"])
    title = (
        f"Playing the last round to the score wins {results.gain.min():.1f} to "
        f"{results.gain.max():.1f} more evenings in 100"
    )
    method = (
        f"Evenings of {ROUNDS} rounds among solved+expert, who play for chips. {evenings:,} at "
        f"each size, seed {SEED}; 95% intervals."
    )
    names = results.players.map("{} players".format)
    plot = ranked(title, method, results, names, "gain", "More evenings won, in 100", 1)
    text = (
        f"{title}. Only that round's call and lead change, so playing every round to the score "
        "would win more."
    )
    return publish(
        "playing_to_the_score", "What is playing to the score worth?", text, results, plot
    )


if __name__ == "__main__":
    print(run())
