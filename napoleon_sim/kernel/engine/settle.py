"""Settlement: each seat's chips, from the calls and the tricks, and then from any pool."""

from napoleon_sim.kernel.engine.lanes import LOSE, TAKES_POOL, WIN, Lanes
from napoleon_sim.kernel.engine.scripts import NO_SEAT
from napoleon_sim.kernel.simd import Bound, Memory, Vector, counting, folded, routine, where
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import MISERE_GOAL, of_seat


def settling_stages(lanes: Memory, table: Table) -> list[Bound]:
    """Give the routines that fill in `chips`. A bid collects from every seat, itself included."""
    stakes = (_settle_every_bidder if table.rules.every_bidder else _settle_declarer).bind(lanes)
    if not table.has_pool:
        return [stakes]
    return [stakes, _settle_pool.bind(lanes, table.pool or 0, table.rules.peep)]


@routine
def _settle_declarer(lanes: Lanes) -> None:
    for deals in lanes.vectors():
        tricks = of_seat(deals, deals.tricks, deals.declarer)
        payoff = _payoff(deals, deals.contract, deals.goal, tricks)
        for seat in counting(deals.everyone):
            won = where(deals.declarer == seat, payoff * deals.everyone) - payoff
            deals.chips[seat] = won.signed(32)


@routine
def _settle_every_bidder(lanes: Lanes) -> None:
    for deals in lanes.vectors():
        _collect_from_all(deals)


def _collect_from_all(deals: Lanes) -> None:
    def collect(seat: Vector, pot: list[Vector]) -> list[Vector]:
        payoff = _payoff(deals, deals.calls[seat], deals.goals[seat], deals.tricks[seat])
        deals.chips[seat] = (payoff * deals.everyone).signed(32)
        return [pot[0] + payoff]

    # A dealer who sits out has the call of a pass, as nothing writes to its row.
    [pot] = folded(deals.everyone, [deals.contract.to(16) & 0], collect)
    for seat in counting(deals.everyone):
        deals.chips[seat] -= pot.signed(32)


def _is_made(goal: Vector, tricks: Vector) -> Vector:
    return where(goal == MISERE_GOAL, tricks == 0, tricks + 1 >= goal)


def _payoff(deals: Lanes, call: Vector, goal: Vector, tricks: Vector) -> Vector:
    """Give what a call collects from each other seat, in 16 bits."""
    win, lose = (deals.term(stake, call.to(16)) for stake in (WIN, LOSE))
    return where(_is_made(goal, tricks), win, 0 - lose)


@routine
def _settle_pool(lanes: Lanes, pool: Vector, peep: Vector) -> None:
    """Pay the peeps into the pool, and give it to the highest bid that takes it and is made."""
    for deals in lanes.vectors():
        deals.pool_taker = NO_SEAT
        for seat in counting(lanes.players):
            is_settled = (deals.declarer == seat) | (deals.every_bidder != 0)
            is_made = _is_made(deals.goals[seat], deals.tricks[seat])
            takes = is_settled & is_made & (deals.term(TAKES_POOL, deals.calls[seat]) != 0)
            deals.pool_taker = where(takes, seat, deals.pool_taker)
        paid_in = deals.peeps.count_bits().to(32) * peep
        for seat in counting(lanes.players):
            paid = (deals.peeps >> seat & 1).to(32) * peep
            deals.chips[seat] += where(deals.pool_taker == seat, paid_in + pool) - paid
        deals.pool_gain = paid_in - where(deals.pool_taker != NO_SEAT, paid_in + pool)
