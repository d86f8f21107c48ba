"""Settlement: each seat's chips, from the calls and the tricks."""

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.engine.lanes import GOAL, LOSE, WIN, Terms, highest_call, term, terms_of
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.simd.routines import vectorised
from napoleon_sim.kernel.simd.values import Rows, Vector, counting, folded, where
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import MISERE_GOAL


def settle(table: Table, calls: Array, tricks: Array) -> Array:
    chips = np.empty(calls.shape, np.int16)
    _settle(terms_of(table.rules, table.players), calls, tricks, chips)
    return chips


@vectorised
def _pay(rules: Terms, calls: Rows, tricks: Rows, chips: Rows) -> None:
    """A settled bid takes its payoff from every seat into the pot, and then takes the pot."""
    contract = highest_call(rules, calls)

    def collect(seat: Vector, pot: list[Vector]) -> list[Vector]:
        call = where((calls[seat] == contract) | (rules.every_bidder != 0), calls[seat])
        goal, taken = term(rules, GOAL, call), tricks[seat]
        is_made = where(goal == MISERE_GOAL, taken == 0, taken + 1 >= goal)
        stakes = (term(rules, column, call.to(16)) for column in (WIN, LOSE))
        chips[seat] = payoff = where(is_made, next(stakes), 0 - next(stakes))
        return [pot[0] + payoff]

    [pot] = folded(rules.players, [contract.to(16) & 0], collect)
    for seat in counting(rules.players):
        chips[seat] = chips[seat] * rules.players - pot


@kernel
def _settle(rules: Array, calls: Array, tricks: Array, chips: Array) -> None:
    _pay(calls.shape[1], rules[0], calls, tricks, chips)
