"""Are the old books right? Each claim is settled by exact counting."""

from itertools import combinations, product
from math import comb

import pandas as pd

import napoleon_sim as nap
from analyses.study import SEED, publish

UNSEEN = 47


def ace_is_out(players: int) -> float:
    return 5 * (players - 1) / UNSEEN


def none_holds_two(trumps_held: int, players: int) -> float:
    """The chance that no opponent has two or more of the other trumps."""
    chance = 0.0
    for holdings in product((0, 1), repeat=players - 1):
        trumps, others, ways = 13 - trumps_held, UNSEEN - 13 + trumps_held, 1.0
        for held in holdings:
            ways *= comb(trumps, held) * comb(others, 5 - held) / comb(trumps + others, 5)
            trumps, others = trumps - held, others - 5 + held
        chance += ways
    return chance


def certain_tricks(trumps: str) -> int:
    """The fewest tricks that these spades take, over every way for one rival to hold the rest."""
    mine = [f"{rank}S" for rank in trumps] + ["2H", "3H", "2D"][: 5 - len(trumps)]
    spades = [f"{rank}S" for rank in "AKQJT98765432" if rank not in trumps]
    rivals = (
        [*held, *["AH", "KH", "AD", "KD", "AC"][: 5 - length]]
        for length in range(6)
        for held in combinations(spades[:6], length)
    )
    return min(
        nap.double_dummy([mine, rival]).leads.set_index("lead").tricks[mine[0]] for rival in rivals
    )


def run(deals: int = 1_000_000) -> str:
    against = [(1 - ace_is_out(players)) / ace_is_out(players) for players in (4, 3)]
    risks = [1 - none_holds_two(held, 4) for held in (2, 3, 4)]
    certain = {trumps: certain_tricks(trumps) for trumps in ("KQJT", "KQJ")}
    flush = none_holds_two(5, 3)
    played = nap.odds("AS 5S 4S 3S 2S", players=3, bid=5, deals=deals, seed=SEED).tricks.iloc[5]
    rows = [
        (
            "Foster, four players: it is 2 to 1 against a given ace being in another hand",
            abs(against[0] - 2) < 0.25,
            f"It is {against[0]:.2f} to 1.",
        ),
        (
            "Hoffmann, three players: it is nearly 3 to 1 against the same",
            2.5 < against[1] <= 3,
            f"It is {against[1]:.1f} to 1.",
        ),
        (
            "Foster, four players: there is a real risk that an opponent holds two or more trumps",
            min(risks) > 0.5,
            "It is {:.4f}, {:.4f} and {:.4f} when you hold 2, 3 and 4.".format(*risks),
        ),
        (
            "Baxter-Wray: only A K Q is certain of three tricks, and only A K of two",
            certain["KQJT"] < 3 and certain["KQJ"] < 2,
            f"K Q J 10 is certain of {certain['KQJT']}, and K Q J of {certain['KQJ']}.",
        ),
        (
            "Hoffmann, three players: go Nap on a flush, even a low one",
            flush > 1 / 3,
            f"A 5 4 3 2 makes {flush:.4f} against the best defence, and Nap needs 1/3. Played out, "
            f"it makes {played.low:.4f} to {played.high:.4f} ({deals:,} deals, seed {SEED}).",
        ),
    ]
    lines = [f"| {claim} | {'True' if holds else 'False'} | {why} |" for claim, holds, why in rows]
    text = "\n".join(["| Claim | Verdict | Why |", "|---|---|---|", *lines])
    claims = pd.DataFrame(rows, columns=["claim", "holds", "why"])
    return publish("books", "Are the old books right?", text, claims, None)


if __name__ == "__main__":
    print(run())
