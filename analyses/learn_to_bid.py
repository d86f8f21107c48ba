"""Learn to bid by trial and error in `nap.env`, and then meet `counter`. It takes about a minute.

python -m analyses.learn_to_bid
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import pandas as pd

import napoleon_sim as nap
from napoleon_sim.cards import ACES, best_suit, count, rank

SEED = 1
EXPLORING = 0.3
"""The share of calls that are made at random."""

Kind = tuple[int, int, int]


@cache
def kind_of(hand: int) -> Kind:
    """Tell hands apart by the number of trumps, the top one from a queen up, and the aces."""
    trumps = best_suit(hand)
    return min(count(trumps), 4), max(rank(trumps), 12), min(count(hand & ACES), 2)


def learn(deals: int = 15_000) -> Callable[..., pd.Series]:
    """Keep the mean reward of each call with each kind of hand, and make a bidder of those."""
    env, dice = nap.env(opponents="counter", seed=SEED), random.Random(SEED)
    chips: dict[tuple[Kind, str], float] = defaultdict(float)
    tries: dict[tuple[Kind, str], int] = defaultdict(int)

    def best(kind: Kind, calls: Iterable[str]) -> str:
        return max(calls, key=lambda call: chips[kind, call] / (tries[kind, call] + 1))

    for _ in range(deals):
        env.reset()
        mask, kind = env.last()[0]["action_mask"], kind_of(env.view().hand)
        calls = [env.actions[action] for action in mask.nonzero()[0]]
        call = dice.choice(calls) if dice.random() < EXPLORING else best(kind, calls)
        env.step(env.action(call))
        while not env.last()[2]:  # the cards are left to expert
            env.step(env.action(nap.choose("expert", env.view())))
        chips[kind, call] += env.last()[1]
        tries[kind, call] += 1

    def learned(hands: pd.DataFrame, auction: Any) -> pd.Series:
        kinds = hands.cards.map(kind_of)
        return kinds.map({kind: best(kind, auction.legal) for kind in set(kinds)}.get)

    return learned


if __name__ == "__main__":
    rivals: dict[str, Any] = {"learned": learn(), "untrained": learn(0), "counter": "counter"}
    print(nap.compare(rivals, seed=SEED + 1))
