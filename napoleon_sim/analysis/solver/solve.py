"""What is the equilibrium way to bid?"""

import contextlib
import os
import time
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from napoleon_sim.analysis.setup import (
    Count,
    Options,
    Setup,
    chips_precision,
    deal_count,
    setting_up,
    whole,
)
from napoleon_sim.analysis.solver.exploit import PROSPECT_DEALS, best_response
from napoleon_sim.analysis.solver.learner import Learner, deals_in
from napoleon_sim.analysis.solver.prospects import prospects_of
from napoleon_sim.errors import NapError
from napoleon_sim.io.files import PathLike, check_writable, named
from napoleon_sim.io.rule_file import to_document
from napoleon_sim.kernel.players import Player
from napoleon_sim.present import display
from napoleon_sim.present.result import Sampled, result
from napoleon_sim.strategies import PlayerLike, load_player
from napoleon_sim.strategies.bidders.solved_file import Solved, read_solved, shelve, write_solved

if TYPE_CHECKING:
    from napoleon_sim.present.plots.style import Chart

DEFAULT_TARGET, DEFAULT_GROUPS, MAX_GROUPS = 0.002, 1000, 2000
_DEFAULT_DEALS, _SECONDS_BETWEEN_SAVES = 20_000_000, 3
_CHECKED_ROUNDS = (1, 4, 12, 32, 48, 64, 90, 128, 180, 256, 362, 512, 724, 1024)
_FIRST_TRUSTED = 32
"""An earlier check has too few deals to find much, so it is drawn but never stops the solve."""
_CHECKS_FROM, _SMALLEST_CHECK = 1 << 43, 100_000


@result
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

    _main_table = "convergence"

    def _headline(self) -> str:
        figure = display.plus_minus(self.exploitability, self.low, self.high, 4)
        verdict = "Solved" if self.reached else f"Short of the target of {self.target}"
        return f"{verdict}: a counter-bidder wins {figure} chips a deal."

    def _body(self) -> list[display.Block]:
        checks = {
            "Deals": self.convergence.deals.map("{:,}".format),
            "Exploitability": display.figures(self.convergence, "exploitability", 4),
        }
        then = "Run the same command to carry on." if self.partial else "Name it as a bidder."
        kept = ["A copy is kept for `solved` to find."] if self._is_default else []
        return [display.table(checks), [f"Saved as {self.out}. {then}", *kept]]

    def _footer(self) -> str:
        return f"{self._setting()}, {self.play} play. {self._sample()}"

    def _draw(self, title: str, caption: str) -> "Chart":
        from napoleon_sim.present.plots.results import convergence

        return convergence(title, caption, self.convergence, self.target)


def solve(
    out: PathLike,
    *,
    play: PlayerLike | None = None,
    target: float | None = None,
    deals: Count | None = None,
    groups: int | None = None,
    **options: Unpack[Options],
) -> Solution:
    """Solve the auction until it is exploitable by at most `target`, or `deals` are used up.

    It saves to `out` as it goes, and carries on from there if it was interrupted.
    """
    goal = DEFAULT_TARGET if target is None else chips_precision(target, "target")
    most, size = (
        deal_count(deals, _DEFAULT_DEALS),
        whole(groups, "groups", DEFAULT_GROUPS, 1, MAX_GROUPS),
    )
    check_writable(out)
    with setting_up(options) as setup:
        player = load_player(play)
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
        learner, checks = _begin(out, setup, player, recipe, most)

        def snapshot(state: dict[str, Any]) -> Solved:
            header = recipe | {"command": command, "rounds": learner.rounds, "checks": checks}
            return Solved(header, learner.ledger.groups.of_class, learner.shares(), state)

        is_default = False
        try:
            _run(learner, checks, goal, most, lambda: write_solved(out, snapshot(learner.state())))
        except KeyboardInterrupt:
            if not checks:
                raise
            setup.runner.interrupted = True
        else:
            write_solved(out, snapshot({}))
            is_default = shelve(snapshot({}))
        last = checks[-1]
        return setup.finish(
            Solution(
                out=os.fspath(out),
                play=player.name,
                target=goal,
                _is_default=is_default,
                reached=last["high"] <= goal,
                convergence=pd.DataFrame(checks),
                **{key: last[key] for key in ("exploitability", "low", "high")},
                **setup.about(learner.deals),
            )
        )


def _begin(
    out: PathLike, setup: Setup, player: Player, recipe: dict[str, Any], most: int
) -> tuple[Learner, list[dict[str, Any]]]:
    """A new learner, or the one that an unfinished solve left in `out`."""
    saved = None
    if os.path.isfile(out):
        with contextlib.suppress(NapError):
            saved = read_solved(out)
    if saved is None or not saved.state:
        prospects = prospects_of(setup, player, min(PROSPECT_DEALS, 4 * most))
        return Learner(setup, player, prospects, recipe["groups"]), []
    if differences := [key for key, value in recipe.items() if saved.header[key] != value]:
        raise NapError(
            f"{named(out)} holds an unfinished solve with other {differences[0]}: finish it with "
            f"`{saved.header['command']}`, or name another file."
        )
    learner = Learner(setup, player, saved.state["prospects"], recipe["groups"])
    learner.restore(saved.state, saved.header["rounds"])
    return learner, saved.header["checks"]


def _run(learner: Learner, checks: list[dict[str, Any]], goal: float, most: int, save: Any) -> None:
    setup, saved_at = learner.setup, 0.0
    while True:
        rounds, deals = learner.rounds, learner.deals
        is_last = rounds > 0 and deals_in(rounds + 1) > most
        if rounds in _CHECKED_ROUNDS or is_last:
            if not checks or checks[-1]["deals"] != deals:
                first = _CHECKS_FROM + 100 * deals
                numbers = range(first, first + max(deals, min(most, _SMALLEST_CHECK), 10))
                found = best_response(setup, learner.entrant(), learner.prospects, numbers)
                if setup.runner.interrupted:
                    raise KeyboardInterrupt
                checks.append({"deals": deals} | found.overall.named("exploitability"))
                save()
            if is_last or (rounds >= _FIRST_TRUSTED and checks[-1]["high"] <= goal):
                return
        with setup.runner.part_of("Solving", deals, most):
            learner.learn()
        if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
            save()
            saved_at = time.monotonic()
