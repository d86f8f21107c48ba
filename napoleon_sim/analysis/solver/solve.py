"""What is the equilibrium way to bid?"""

import contextlib
import math
import os
import time
from collections.abc import Callable
from typing import Any

import pandas as pd

from napoleon_sim.analysis.deal_numbers import Block
from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.solver.learner import Learner, deals_in
from napoleon_sim.analysis.solver.response import FINE_GROUPS, best_response
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.analysis.values.groups import group_hands, group_profiles, groups_of
from napoleon_sim.analysis.values.profiles import USUAL_DEALS
from napoleon_sim.errors import NapError
from napoleon_sim.io.files import PathLike, named, one_command
from napoleon_sim.io.rule_file import to_document
from napoleon_sim.kernel.players import Player
from napoleon_sim.strategies.bidders.solved_file import Solved, read_solved, shelve, write_solved
from napoleon_sim.strategies.players.expert import EXPERT

_SECONDS_BETWEEN_SAVES = 3
_CHECKED_ROUNDS = (1, 4, 12, 22, 32, 64, 90, 128, 180, 256, 362, 512, 724, 1024)
_CHECKED_IF_NEAR, _NEAR = 42, 1.5
"""One more check, so that a near miss doesn't cost four times the deals."""
_GROUPS_BY_ROUND = {0: 0.5, 20: 0.75, 44: 0.9, 76: 1.0}
"""The share of its groups that a solve has from each round on."""
_FEW_GROUPS = 100
"""Fewer show too little of any trend to be split by it."""
_USUAL_TARGET = 0.002
_GLANCE, _CONVINCING, _CHECKED_SHARE = 40_000, 250_000, 0.6
"""A check has this share of the deals solved on, but at least a glance's. A glance finds too
little to end a solve, so one that would is made again with enough deals to be believed."""


@figures
class Solution(Sampled):
    out: str
    play: str
    exploitability: float
    low: float
    high: float
    target: float
    reached: bool
    convergence: pd.DataFrame
    _is_default: bool


def solve_auction(
    setup: Setup, out: PathLike, player: Player, goal: float, most: int, size: int
) -> Solution:
    solved, deals = solving(setup, out, player, goal, most, size)
    last, is_default = solved.header["checks"][-1], False
    if not setup.runner.interrupted:
        write_solved(out, solved)
        is_default = player == EXPERT and shelve(solved)
    return Solution(
        out=os.fspath(out),
        play=player.name,
        target=goal,
        _is_default=is_default,
        reached=last["high"] <= goal,
        convergence=pd.DataFrame(solved.header["checks"]),
        **{key: last[key] for key in ("exploitability", "low", "high")},
        **setup.about(deals),
    )


def solving(
    setup: Setup,
    out: PathLike,
    player: Player,
    goal: float,
    most: int,
    size: int,
    may_stop: bool = True,
) -> tuple[Solved, int]:
    """The solution, and the deals that it took. `out` gets its checkpoints."""
    recipe = {
        "rules": to_document(setup.rules),
        "players": setup.players,
        "play": player.name,
        "seed": setup.seed,
        "groups": size,
    }
    command = (
        f"nap solve --out FILE --play {player.name} {setup.flags} --seed {setup.seed} "
        f"--groups {size} --target {goal} --deals {most}"
    )
    sizing_up = int(USUAL_DEALS * max(_USUAL_TARGET / goal, 1) ** 2)
    learner, checks = _begin(out, setup, player, recipe, min(4 * most, sizing_up))

    def snapshot(state: dict[str, Any]) -> Solved:
        header = recipe | {"command": command, "rounds": learner.rounds, "checks": checks}
        return Solved(header, learner.ledger.groups.of_class, learner.shares(), state)

    with setup.runner.optional():
        _run(
            learner,
            checks,
            goal if may_stop else -math.inf,
            most,
            size,
            lambda: write_solved(out, snapshot(learner.state())),
        )
    setup.runner.insist(unless=checks)
    return snapshot({}), learner.deals


def _begin(
    out: PathLike, setup: Setup, player: Player, recipe: dict[str, Any], deals: int
) -> tuple[Learner, list[dict[str, Any]]]:
    """A new learner, or the one that an unfinished solve left in `out`."""
    saved = None
    if os.path.isfile(out):
        with contextlib.suppress(NapError), one_command(afresh=True):
            saved = read_solved(out)
    if saved is None or not saved.state:
        groups = group_hands(setup, player, deals, _groups_at(0, recipe["groups"]))
        return Learner(setup, player, groups), []
    if differences := [key for key, value in recipe.items() if saved.header[key] != value]:
        raise NapError(
            f"{named(out)} holds an unfinished solve with other {differences[0]}: finish it with "
            f"`{saved.header['command']}`, or name another file."
        )
    groups = groups_of(setup.rules.pack, saved.groups, saved.state["prospects"])
    learner = Learner(setup, player, groups)
    learner.restore(saved.state, saved.header["rounds"])
    return learner, saved.header["checks"]


def _groups_at(rounds: int, most: int) -> int:
    return math.ceil(most * _GROUPS_BY_ROUND[rounds]) if most > _FEW_GROUPS else most


def _is_check_due(rounds: int, checks: list[dict[str, Any]], goal: float) -> bool:
    if goal == -math.inf:  # none could end the solve
        return False
    is_near = rounds == _CHECKED_IF_NEAR and checks[-1]["high"] <= _NEAR * goal
    return is_near or rounds in _CHECKED_ROUNDS


def _run(
    learner: Learner,
    checks: list[dict[str, Any]],
    goal: float,
    most: int,
    groups: int,
    save: Callable[[], None],
) -> None:
    setup, saved_at = learner.setup, 0.0
    profiles = learner.ledger.groups.class_profiles
    fine = group_profiles(setup, profiles, min(max(groups, 500), FINE_GROUPS))

    def check(deals: int) -> Estimate:
        first = Block.CHECKING_A_SOLVE + 100 * learner.deals
        found = best_response(setup, learner.entrant(), fine, range(first, first + max(deals, 10)))
        setup.runner.insist()
        return found.overall

    while True:
        rounds, deals = learner.rounds, learner.deals
        is_last = rounds > 0 and deals_in(rounds + 1) > most
        if is_last or _is_check_due(rounds, checks, goal):
            if not checks or checks[-1]["deals"] != deals:
                size = max(int(deals * _CHECKED_SHARE), min(most, _GLANCE))
                with setup.runner.part_of("Solving", deals, most):
                    found = check(size)
                    if found.high <= goal and size < _CONVINCING:
                        found = check(_CONVINCING)
                checks.append({"deals": deals} | found.named("exploitability"))
                save()
            if is_last or checks[-1]["high"] <= goal:
                return
        with setup.runner.part_of("Solving", deals, most):
            learner.learn()
        if learner.rounds in _GROUPS_BY_ROUND and groups > _FEW_GROUPS:
            learner.refine(_groups_at(learner.rounds, groups))
        if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
            save()
            saved_at = time.monotonic()
