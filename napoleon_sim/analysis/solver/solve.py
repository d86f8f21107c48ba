"""What is the equilibrium way to bid?"""

import math
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.figures import Detail, Sampled, figures
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.solver.checkpoints import (
    checkpoint_path,
    discard_checkpoint,
    read_checkpoint,
)
from napoleon_sim.analysis.solver.learner import Learner, deals_in
from napoleon_sim.analysis.solver.response import FINE_GROUPS, best_response
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.groups import group_profiles
from napoleon_sim.analysis.values.profiles import USUAL_DEALS, profiles_of
from napoleon_sim.io.files import PathLike, make_folder
from napoleon_sim.io.rule_file import to_document
from napoleon_sim.io.shell import shell_word
from napoleon_sim.kernel.players import Player
from napoleon_sim.strategies.bidders.fingerprint import fingerprint_of
from napoleon_sim.strategies.bidders.shelf import keep_copy
from napoleon_sim.strategies.bidders.solved_file import Solved, write_solved
from napoleon_sim.strategies.players.expert import EXPERT

_SECONDS_BETWEEN_SAVES = 3
_CHECKED_ROUNDS = (1, 4, 12, 22, 32, 64, 90, 128, 180, 256, 362, 512, 724, 1024)
"""After these rounds, the solve measures its exploitability."""
_CHECKED_IF_NEAR = 42
"""A near miss at round 32 is checked again at this round, and not after four times the deals."""
_NEAR = 1.5
"""A near miss is within this many times the target."""
_FEWEST_CHECKING_GROUPS = 500
_USUAL_TARGET = 0.002
"""A target below this many chips a deal needs the hands to be profiled on more deals."""
_CHECKED_SHARE = 0.6
"""A check plays this share of the deals that have been solved on."""
_SMALLEST_CHECK = 40_000
"""A check plays at least this many deals, unless the whole solve has fewer."""
_CONVINCING_CHECK = 250_000
"""A check of fewer deals finds too little to end a solve, so one that would is made again."""


@figures
class Solution(Sampled):
    out: str
    """Where it is saved. An unfinished one lies beside a finished file of the name asked for."""
    play: str
    exploitability: float
    low: float
    high: float
    target: float
    reached: bool
    convergence: pd.DataFrame
    is_kept: Detail[bool]
    """Whether `solved` will use a copy of it."""


def solve_auction(
    setup: Setup, out: PathLike, player: Player, target: float, most_deals: int, most_groups: int
) -> Solution:
    """Solve into the file `out`, and offer the result to `solved` if it is for `expert`."""
    solved, deals = run_solver(setup, out, player, target, most_deals, most_groups)
    last, is_kept = solved.header["checks"][-1], False
    if setup.runner.interrupted:
        out = checkpoint_path(out)
    else:
        write_solved(out, solved)
        discard_checkpoint(out)
        is_kept = player == EXPERT and keep_copy(solved)
    return Solution(
        out=os.fspath(out),
        play=player.name,
        target=target,
        is_kept=is_kept,
        reached=last["high"] <= target,
        convergence=pd.DataFrame(solved.header["checks"]),
        **{key: last[key] for key in ("exploitability", "low", "high")},
        **setup.result_fields(deals),
    )


def run_solver(
    setup: Setup,
    out: PathLike | None,
    player: Player,
    target: float,
    most_deals: int,
    most_groups: int,
    may_stop: bool = True,
) -> tuple[Solved, int]:
    """Give the solution and the deals that it took, resuming from a checkpoint if there is one.

    It writes only checkpoints, at or beside `out`. Unless it `may_stop` at the target, it uses all
    its deals.
    """
    recipe = recipe_of(setup, player, most_groups)
    command = (
        f"nap solve --out FILE --play {shell_word(player.name)} {setup.flags} --seed {setup.seed} "
        f"--groups {most_groups} --target {target} --deals {most_deals}"
    )
    fingerprint = fingerprint_of(player, setup.rules, setup.players)
    checks: list[dict[str, Any]] = []
    if out and (saved := read_checkpoint(out, recipe, fingerprint)):
        learner, checks = Learner.resumed(setup, player, saved), saved.header["checks"]
    else:
        wanted = int(USUAL_DEALS * max(_USUAL_TARGET / target, 1) ** 2)
        profiles = profiles_of(setup, player, min(4 * most_deals, wanted))
        learner = Learner.starting(setup, player, profiles, most_groups)
    header = recipe | {"fingerprint": fingerprint, "command": command, "checks": checks}

    def save() -> None:
        if out:
            make_folder(Path(out).parent)
            unfinished = learner.solved(header)._replace(state=learner.state())
            write_solved(checkpoint_path(out), unfinished)

    with setup.runner.interruptible():
        _learn(learner, checks, target if may_stop else -math.inf, most_deals, save)
    setup.runner.raise_if_stopped(unless=checks)
    return learner.solved(header), learner.deals


def recipe_of(setup: Setup, player: Player, most_groups: int) -> dict[str, Any]:
    """Give the part of a solve's header that says what is solved."""
    return {
        "rules": to_document(setup.rules),
        "players": setup.players,
        "play": player.name,
        "seed": setup.seed,
        "groups": most_groups,
    }


def _learn(
    learner: Learner,
    checks: list[dict[str, Any]],
    target: float,
    most_deals: int,
    save: Callable[[], None],
) -> None:
    """Play rounds until a check meets the target or the deals run out, adding to `checks`."""
    runner, saved_at = learner.setup.runner, -math.inf
    exploitability = _checker(learner)
    while True:
        rounds, deals = learner.rounds, learner.deals
        is_last = rounds > 0 and deals_in(rounds + 1) > most_deals
        if is_last or _is_check_due(rounds, checks, target):
            if not checks or checks[-1]["deals"] != deals:  # a resumed solve may have made it
                size = max(int(deals * _CHECKED_SHARE), min(most_deals, _SMALLEST_CHECK))
                with runner.part_of("Solving", deals, most_deals):
                    found = exploitability(size)
                    if found.high <= target and size < _CONVINCING_CHECK:
                        found = exploitability(_CONVINCING_CHECK)
                checks.append({"deals": deals} | found.named("exploitability"))
                save()
            if is_last or checks[-1]["high"] <= target:
                return
        with runner.part_of("Solving", deals, most_deals):
            learner.play_round()
        if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
            save()
            saved_at = time.monotonic()


def _checker(learner: Learner) -> Callable[[int], Estimate]:
    """Make the function that measures the learner's exploitability on so many fresh deals."""
    setup, size = learner.setup, min(max(learner.most_groups, _FEWEST_CHECKING_GROUPS), FINE_GROUPS)
    groups = group_profiles(setup, learner.ledger.groups.class_profiles, size)

    def exploitability(deals: int) -> Estimate:
        first = Block.CHECKING_A_SOLVE + 100 * learner.deals
        numbers = range(first, first + max(deals, 10))
        response = best_response(setup, learner.average_strategy(), groups, numbers)
        setup.runner.raise_if_stopped()
        return response.overall

    return exploitability


def _is_check_due(rounds: int, checks: list[dict[str, Any]], target: float) -> bool:
    if target == -math.inf:  # none could end the solve
        return False
    is_near = rounds == _CHECKED_IF_NEAR and checks[-1]["high"] <= _NEAR * target
    return is_near or rounds in _CHECKED_ROUNDS
