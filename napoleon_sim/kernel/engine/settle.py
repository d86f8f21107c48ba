"""Settlement: each seat's chips, from the calls and the tricks, and then from any pool."""

from napoleon_sim.kernel.engine.lanes import LOSE, TAKES_POOL, WIN, Lanes
from napoleon_sim.kernel.engine.scripts import NO_SEAT
from napoleon_sim.kernel.simd import (
    Bound,
    Memory,
    Vector,
    counting,
    folded,
    routine,
    smallest,
    where,
)
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import MISERE_GOAL, of_seat
from napoleon_sim.rules.pool import MAX_POOL


def settling_stages(lanes: Memory, table: Table) -> list[Bound]:
    """Give the routines that fill in `chips`. A bid collects from every seat, itself included."""
    stakes = (_settle_every_bidder if table.rules.every_bidder else _settle_declarer).bind(lanes)
    if not table.has_pool:
        return [stakes]
    forfeits = map(table.rules.pool.forfeit, (0, MAX_POOL))
    return [stakes, _settle_pool.bind(lanes, *table.played_for, table.rules.peep, *forfeits)]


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


def is_made(goal: Vector, tricks: Vector) -> Vector:
    return where(goal == MISERE_GOAL, tricks == 0, tricks + 1 >= goal)


def _payoff(deals: Lanes, call: Vector, goal: Vector, tricks: Vector) -> Vector:
    """Give what a call collects from each other seat, in 16 bits."""
    win, lose = (deals.term(stake, call.to(16)) for stake in (WIN, LOSE))
    return where(is_made(goal, tricks), win, 0 - lose)


@routine
def _settle_pool(
    lanes: Lanes, pool: Vector, stakes: Vector, peep: Vector, least: Vector, most: Vector
) -> None:
    """Pay the peeps and forfeits into the pool, and give it to the highest Nap that is made.

    A forfeit is the size of the pool, or a fixed sum where `least` and `most` are the same.
    """
    for deals in lanes.vectors():
        for seat in counting(lanes.everyone):
            deals.chips[seat] *= stakes
        deals.pool_taker = NO_SEAT
        deals.pool_gain = deals.peeps.count_bits().to(32) * peep
        forfeit = smallest(deals.pool_gain + pool + least, most)
        for seat in counting(lanes.players):
            is_settled = (deals.declarer == seat) | (deals.every_bidder != 0)
            is_nap = is_settled & (deals.term(TAKES_POOL, deals.calls[seat]) != 0)
            has_made = is_made(deals.goals[seat], deals.tricks[seat])
            deals.pool_taker = where(is_nap & has_made, seat, deals.pool_taker)
            lost = where(is_nap & ~has_made, forfeit)
            deals.chips[seat] -= (deals.peeps >> seat & 1).to(32) * peep + lost
            deals.pool_gain += lost
        for seat in counting(lanes.players):
            deals.chips[seat] += where(deals.pool_taker == seat, deals.pool_gain + pool)
        deals.pool_gain -= where(deals.pool_taker != NO_SEAT, deals.pool_gain + pool)
