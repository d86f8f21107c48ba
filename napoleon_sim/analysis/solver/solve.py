"""What is the equilibrium way to bid?"""

import math
import os
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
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
from napoleon_sim.analysis.values.groups import group_hands, group_profiles
from napoleon_sim.analysis.values.profiles import USUAL_DEALS
from napoleon_sim.errors import NapError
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
_GROUPS_BY_ROUND = {0: 0.5, 20: 0.75, 44: 0.9, 76: 1.0}
"""The share of its groups that a solve has from each round on."""
_FEW_GROUPS = 100
"""So few groups show too little of any trend to be split by it."""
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
    must_save: bool = True,
) -> tuple[Solved, int]:
    """Give the solution and the deals that it took, resuming from a checkpoint if there is one.

    It writes only checkpoints, at or beside `out`. Unless it `may_stop` at the target, it uses all
    its deals. Unless it `must_save`, it goes on without a checkpoint that can't be written.
    """
    recipe = {
        "rules": to_document(setup.rules),
        "players": setup.players,
        "play": player.name,
        "seed": setup.seed,
        "groups": most_groups,
    }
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
        groups = group_hands(setup, player, min(4 * most_deals, wanted), _groups_at(0, most_groups))
        learner = Learner(setup, player, groups)

    def snapshot(state: dict[str, Any]) -> Solved:
        progress = {"rounds": learner.rounds, "checks": checks}
        header = recipe | {"fingerprint": fingerprint, "command": command} | progress
        return Solved(header, learner.ledger.groups.of_class, learner.shares(), state)

    def save() -> None:
        with nullcontext() if must_save else suppress(NapError):
            if out:
                make_folder(Path(out).parent)
                write_solved(checkpoint_path(out), snapshot(learner.state()))

    with setup.runner.interruptible():
        _learn(learner, checks, target if may_stop else -math.inf, most_deals, most_groups, save)
    setup.runner.raise_if_stopped(unless=checks)
    return snapshot({}), learner.deals


def _learn(
    learner: Learner,
    checks: list[dict[str, Any]],
    target: float,
    most_deals: int,
    most_groups: int,
    save: Callable[[], None],
) -> None:
    """Play rounds until a check meets the target or the deals run out, adding to `checks`."""
    runner, saved_at = learner.setup.runner, -math.inf
    exploitability = _checker(learner, most_groups)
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
        if learner.rounds in _GROUPS_BY_ROUND and most_groups > _FEW_GROUPS:
            learner.split_groups(_groups_at(learner.rounds, most_groups))
        if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
            save()
            saved_at = time.monotonic()


def _checker(learner: Learner, most_groups: int) -> Callable[[int], Estimate]:
    """Make the function that measures the learner's exploitability on so many fresh deals."""
    setup, size = learner.setup, min(max(most_groups, _FEWEST_CHECKING_GROUPS), FINE_GROUPS)
    groups = group_profiles(setup, learner.ledger.groups.class_profiles, size)

    def exploitability(deals: int) -> Estimate:
        first = Block.CHECKING_A_SOLVE + 100 * learner.deals
        numbers = range(first, first + max(deals, 10))
        response = best_response(setup, learner.average_strategy(), groups, numbers)
        setup.runner.raise_if_stopped()
        return response.overall

    return exploitability


def _groups_at(rounds: int, most: int) -> int:
    """Say how many groups a solve has from this round on, if it ends with `most`."""
    return math.ceil(most * _GROUPS_BY_ROUND[rounds]) if most > _FEW_GROUPS else most


def _is_check_due(rounds: int, checks: list[dict[str, Any]], target: float) -> bool:
    if target == -math.inf:  # none could end the solve
        return False
    is_near = rounds == _CHECKED_IF_NEAR and checks[-1]["high"] <= _NEAR * target
    return is_near or rounds in _CHECKED_ROUNDS
