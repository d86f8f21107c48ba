"""Settlement: each seat's chips, from the calls and the tricks."""

from napoleon_sim.kernel.engine.lanes import LOSE, WIN, Lanes
from napoleon_sim.kernel.simd import Vector, counting, folded, when, where
from napoleon_sim.kernel.turn import MISERE_GOAL, of_seat


def settle(lanes: Lanes) -> None:
    """Fill in `chips`. A settled bid collects from every seat, and so from itself too."""
    for deals in lanes.vectors():
        with when(lanes.every_bidder == 0):
            _settle_declarer(deals)
        with when(lanes.every_bidder != 0):
            _settle_every_bidder(deals)


def _settle_declarer(deals: Lanes) -> None:
    tricks = of_seat(deals, deals.tricks, deals.declarer)
    payoff = _payoff(deals, deals.contract, deals.goal, tricks)
    for seat in counting(deals.players):
        deals.chips[seat] = where(deals.declarer == seat, payoff * deals.players) - payoff


def _settle_every_bidder(deals: Lanes) -> None:
    def collect(seat: Vector, pot: list[Vector]) -> list[Vector]:
        payoff = _payoff(deals, deals.calls[seat], deals.goals[seat], deals.tricks[seat])
        deals.chips[seat] = payoff * deals.players
        return [pot[0] + payoff]

    [pot] = folded(deals.players, [deals.contract.to(16) & 0], collect)
    for seat in counting(deals.players):
        deals.chips[seat] -= pot


def _payoff(deals: Lanes, call: Vector, goal: Vector, tricks: Vector) -> Vector:
    """Give what a call collects from each other seat, in 16 bits."""
    is_made = where(goal == MISERE_GOAL, tricks == 0, tricks + 1 >= goal)
    return where(is_made, deals.term(WIN, call.to(16)), 0 - deals.term(LOSE, call.to(16)))
