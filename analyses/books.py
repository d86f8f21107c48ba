"""Are the old books right? Each claim is judged over all the hands that it covers."""

from itertools import combinations, product
from math import comb

import pandas as pd

import napoleon_sim as nap
from analyses.study import SEED, percent, publish

RANKS = "AKQJT98765432"
UNSEEN, BREAK_EVEN = 4 * len(RANKS) - 5, 1 / 3


def ace_is_out(players: int) -> float:
    return 5 * (players - 1) / UNSEEN


def none_holds_two(trumps_held: int, players: int) -> float:
    """The chance that no opponent has two or more of the other trumps."""
    chance = 0.0
    for holdings in product((0, 1), repeat=players - 1):
        trumps, others, ways = len(RANKS) - trumps_held, UNSEEN - len(RANKS) + trumps_held, 1.0
        for held in holdings:
            ways *= comb(trumps, held) * comb(others, 5 - held) / comb(trumps + others, 5)
            trumps, others = trumps - held, others - 5 + held
        chance += ways
    return chance


def certain_tricks(trumps: str) -> int:
    """The fewest tricks that these spades take, over every way for one rival to hold the rest."""
    mine = [f"{rank}S" for rank in trumps] + ["2H", "3H", "2D"][: 5 - len(trumps)]
    spades = [f"{rank}S" for rank in RANKS if rank not in trumps]
    rivals = (
        [*held, *["AH", "KH", "AD", "KD", "AC"][: 5 - length]]
        for length in range(6)
        for held in combinations(spades[:6], length)
    )
    leads = (nap.double_dummy([mine, rival]).leads.set_index("lead") for rival in rivals)
    return min(int(each.tricks[mine[0]]) for each in leads)


def certain_of(tricks: int) -> list[str]:
    """Every holding that is certain of so many trump tricks, and has no card to spare."""
    spades = nap.chart("never", full=True).calls.query("sure_tricks >= @tricks")
    held = {
        "".join(card[0] for card in hand.split()[:count])
        for hand, count in zip(spades.hand, spades.trumps, strict=True)
    }
    needed = [own for own in held if not any(set(other) < set(own) for other in held)]
    return sorted(needed, key=lambda own: (len(own), [*map(RANKS.index, own)]))


def _listed(holdings: list[str]) -> str:
    shortest = [
        " ".join(own).replace("T", "10") for own in holdings if len(own) <= len(holdings[1])
    ]
    return f"{', '.join(shortest)} and {len(holdings) - len(shortest)} longer holdings"


def flushes(deals: int) -> pd.Series:
    """Each flush's chance of Nap, at three players."""
    hands = ["".join(ranks) for ranks in combinations(RANKS, 5)]
    odds = (nap.odds(f"S{hand}", players=3, bid=5, deals=deals, seed=SEED) for hand in hands)
    return pd.Series([each.tricks.at_least[5] for each in odds], hands)


def on_flushes(deals: int) -> tuple[bool, str]:
    chances = flushes(deals)
    by_top = chances.groupby(lambda hand: hand[0], sort=False)
    always, ever = (
        own[own > BREAK_EVEN].index[-1].replace("T", "10") for own in (by_top.min(), by_top.max())
    )
    return chances.min() > BREAK_EVEN, (
        f"Nap must make a third of the time. Of the {len(chances):,} flushes, "
        f"{percent((chances > BREAK_EVEN).mean())} do: all of those headed by the {always} "
        "or better, "
        f"and none headed by less than the {ever}. 9 7 5 3 2 makes "
        f"{percent(chances['97532'])}, and "
        f"6 5 4 3 2 makes {percent(chances['65432'])} ({deals:,} deals each, within 1.4 points)."
    )


def on_naps(book: str, deals: int) -> tuple[bool, str]:
    """Every hand with which a book's bidder opens Nap at four players, by its kind."""
    played = nap.deals([book, "never", "never", "never"], deals=deals, seed=SEED).query(
        "call == '5'"
    )
    made = (played.tricks == 5).groupby(
        [played.trumps, played.side_high.where(played.trumps < 5, 14) >= 10]
    )
    rates, margin = made.mean(), 1.96 * (0.25 / made.size().min()) ** 0.5
    kinds = [
        f"{trumps} trumps{'' if is_high else ' and a side card under 10'}: {percent(rate)}"
        for (trumps, is_high), rate in rates.items()
    ]
    return rates.min() > BREAK_EVEN, (
        f"They make {percent((played.tricks == 5).mean())} in all. By kind: {'; '.join(kinds)} "
        f"({deals:,} deals, within {100 * margin:.0f} points). Nap needs a third to break "
        "even, and "
        "more to beat a safe 4."
    )


def run(deals: int = 2_000_000) -> str:
    against = [(1 - ace_is_out(players)) / ace_is_out(players) for players in (4, 3)]
    risks = [1 - none_holds_two(held, 4) for held in (2, 3, 4)]
    certain = {trumps: certain_tricks(trumps) for trumps in ("KQJT", "KQJ")}
    threes, twos = (certain_of(tricks) for tricks in (3, 2))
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
            f"{_listed(threes)} are certain of three, and {_listed(twos)} of two.",
        ),
        ("Hoffmann, three players: go Nap on a flush, even a low one", *on_flushes(5000)),
        (
            "Foster: go Nap when sure of two rounds of trumps, with one trick at risk",
            *on_naps("foster", deals),
        ),
        (
            "Baxter-Wray: go Nap on a high flush, or four good trumps and a high card",
            *on_naps("baxter-wray", deals),
        ),
    ]
    lines = [f"| {claim} | {'True' if holds else 'False'} | {why} |" for claim, holds, why in rows]
    text = "\n".join(
        ["| Claim | Verdict | Why |", "|---|---|---|", *lines, "", f"Seed {SEED}; 95% intervals."]
    )
    claims = pd.DataFrame(rows, columns=["claim", "holds", "why"])
    return publish("books", "Are the old books right?", text, claims, None)


if __name__ == "__main__":
    print(run())
