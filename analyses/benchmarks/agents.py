"""The environment beside two others, and a bidder that mixes beside one that doesn't.

The other environments need `pip install rlcard pygame-ce open-spiel`, and are skipped without.
"""

import random
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import napoleon_sim as nap
from analyses.benchmarks.measuring import NOW, USER_CODE, show

_STEPS = 10_000


def _steps_a_second(play_a_deal: Callable[[random.Random], int]) -> float:
    dice, steps, start = random.Random(1), 0, time.process_time()
    while steps < _STEPS:
        steps += play_a_deal(dice)
    return steps / (time.process_time() - start)


def _in_pettingzoo(env: Any, dice: random.Random) -> int:
    """Deal, and play at random, with an observation and a mask for each step. Count the steps."""
    env.reset()
    steps = 0
    for _ in env.agent_iter():
        seen, _, is_over, _, _ = env.last()
        env.step(None if is_over else dice.choice(seen["action_mask"].nonzero()[0]))
        steps += not is_over
    return steps


def _in_open_spiel(game: Any, dice: random.Random) -> int:
    """Do the same, where dealing a card is a move that isn't counted."""
    state, steps = game.new_initial_state(), 0
    while not state.is_terminal():
        if not state.is_chance_node():
            state.information_state_tensor()
            steps += 1
        state.apply_action(dice.choice(state.legal_actions()))
    return steps


def measure() -> None:
    print("| Question | Times the baseline | Steps or deals a second |")

    def speed(play: Callable[[Any, random.Random], int], game: Any) -> Callable[[], float]:
        return partial(_steps_a_second, partial(play, game))

    ours = speed(_in_pettingzoo, nap.env())
    if find_spec("rlcard") and find_spec("pygame"):
        poker = import_module("pettingzoo.classic.rlcard_envs.texas_holdem").env()
        show("`nap.env`, steps a second against `texas_holdem`", ours, speed(_in_pettingzoo, poker))
    if find_spec("pyspiel"):
        game = import_module("pyspiel").load_game("oh_hell", {"players": 4, "num_tricks_fixed": 5})
        show("`nap.env`, steps a second against `oh_hell`", ours, speed(_in_open_spiel, game))
    against = speed(_in_pettingzoo, nap.env(opponents="solved"))
    against()  # to compile
    show("`nap.env` with opponents, its agent's steps against those without", against, ours, runs=1)
    for player, deals in (("greedy", 5_000_000), ("expert", 1_000_000)):
        mixed, pure = (
            partial(NOW.speed, "simulate", f"{USER_CODE}:{bidder}+{player}", deals=deals)
            for bidder in ("my_mixer", "my_counter")
        )
        show(f"A bidder that always mixes, with `{player}`, against one that doesn't", mixed, pure)
