"""A contest that goes on without any strategy whose code is at fault.

A strategy is disqualified if its file or bidder fails, or its player raises or makes an illegal
move, and so is any other with the same faulty part. The cause names the earliest deal's position on
any number of threads, for which the player is asked again. A match keeps its size of table: copies
of the others fill any empty seats, and their results aren't counted.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

import pandas as pd

from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.errors import CodeFault, NapError, listed, quoted
from napoleon_sim.kernel.players import PlayerFault
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.strategies import Strategy
from napoleon_sim.strategies.faults import error_for

Answer = TypeVar("Answer")


def disqualifications(rows: Sequence[tuple[str, str]] = ()) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=["strategy", "cause"])


def hold_tournament(
    setup: Setup,
    strategies: Sequence[Strategy],
    contest: Callable[[list[Entrant]], Answer],
    needs_last: bool = False,
) -> tuple[Answer, pd.DataFrame]:
    """Give the answer of a `contest` among the sound strategies, and the disqualifications.

    After each fault it starts again, so no figure owes anything to a faulty strategy. A fault is
    raised if it leaves fewer than two, or is that of the last strategy and it `needs_last`.
    """
    strategies, faults = list(strategies), dict[int, NapError]()

    def disqualify(is_guilty: Sequence[bool], error: NapError) -> None:
        earlier = [quoted(strategies[at]) for at in faults]
        guilty = [at for at, own in enumerate(is_guilty) if own and at not in faults]
        faults.update(dict.fromkeys(guilty, error))
        is_too_few = len(strategies) - len(faults) < 2
        if is_too_few and earlier:
            also = f"With {listed(earlier, 'and')} disqualified too, fewer than two are left."
            raise NapError(f"{error.marked} {also}") from error.__cause__
        if is_too_few or not guilty or (needs_last and is_guilty[-1]):
            raise error from error.__cause__

    while True:
        try:
            entrants = entrants_for(setup, strategies)
            break
        except CodeFault as error:
            disqualify([error.part in (own.bidder, own.player) for own in strategies], error)
            for at in faults:  # a stand-in keeps its place and its name
                strategies[at] = Strategy("never", name=str(strategies[at]))

    while True:
        try:
            answer = contest([each for at, each in enumerate(entrants) if at not in faults])
        except PlayerFault as seen:
            fault = setup.runner.first_fault(seen)
            disqualify([each.player == fault.player for each in entrants], error_for(fault))
            setup.stateful.clear()
        else:
            rows = [(entrants[at].name, str(faults[at])) for at in sorted(faults)]
            return answer, disqualifications(list(dict.fromkeys(rows)))
