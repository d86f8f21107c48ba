"""Settlement: each seat's chips, from the calls and the tricks, and then from any pool."""

from napoleon_sim.kernel.engine.lanes import LOSE, TAKES_POOL, WIN, Lanes
from napoleon_sim.kernel.engine.scripts import NO_SEAT, Deals
from napoleon_sim.kernel.simd import (
    Bound,
    Memory,
    Vector,
    counting,
    folded,
    routine,
    smallest,
    when,
    where,
)
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import MISERE_GOAL, of_seat
from napoleon_sim.rules.contracts import PASS
from napoleon_sim.rules.pool import MAX_POOL, MAX_STAKES


def carrying_stages(lanes: Memory, table: Table, deals: Deals) -> list[Bound]:
    """Give the routines that fill in the `pool` and the `stakes`, before the auction."""
    if not _needs_carry(table):
        return []
    if not deals.is_evening:
        return [_play_for.bind(lanes, *table.played_for)]
    most_stakes = MAX_STAKES if table.rules.doubles_stakes else 1
    return [_carry_on.bind(lanes, table.rules.pool.ante, table.rules.pool.dealer, most_stakes)]


def settling_stages(lanes: Memory, table: Table, deals: Deals) -> list[Bound]:
    """Give the routines that fill in `chips`. A bid collects from every seat, itself included."""
    rules = table.rules
    stakes = (_settle_every_bidder if rules.every_bidder else _settle_declarer).bind(lanes)
    if not _needs_carry(table):
        return [stakes]
    dealer = rules.pool.dealer if deals.is_evening else 0
    forfeits = map(rules.pool.forfeit, (0, MAX_POOL))
    return [stakes, _settle_pool.bind(lanes, dealer, rules.peep, *forfeits)]


def _needs_carry(table: Table) -> bool:
    return table.has_pool or table.rules.doubles_stakes


@routine
def _play_for(lanes: Lanes, pool: Vector, stakes: Vector) -> None:
    for deals in lanes.vectors():
        deals.pool, deals.stakes, deals.ante = pool, stakes, 0


@routine
def _carry_on(lanes: Lanes, ante: Vector, dealer: Vector, most_stakes: Vector) -> None:
    """Take over from the deal that each lane still holds, as `Deal.left` and `Carry.opened` do."""
    for deals in lanes.vectors():
        with when(lanes.round == 0):
            deals.pool, deals.stakes = 0, 1
        with when(lanes.round != 0):
            deals.pool += deals.pool_gain
            deals.stakes = where(deals.contract == PASS, smallest(2 * deals.stakes, most_stakes), 1)
        deals.ante = where(deals.pool == 0, ante)
        deals.pool += deals.ante * lanes.everyone + dealer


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
def _settle_pool(lanes: Lanes, dealer: Vector, peep: Vector, least: Vector, most: Vector) -> None:
    """Pay the dues, peeps and forfeits into the pool, and give it to the highest Nap that is made.

    A forfeit is the size of the pool, or a fixed sum where `least` and `most` are the same.
    """
    for deals in lanes.vectors():
        is_nap = deals.term(TAKES_POOL, deals.contract) != 0
        deals.pool_taker, deals.forfeits = NO_SEAT, 0
        deals.pool_gain = deals.peeps.count_bits().to(32) * peep
        for seat in counting(lanes.everyone):
            paid = deals.ante + (deals.peeps >> seat & 1).to(32) * peep
            deals.chips[seat] = deals.chips[seat] * deals.stakes - paid
        deals.chips[lanes.everyone - 1] -= dealer
        with when(is_nap.any()):
            _settle_naps(deals, smallest(deals.pool + deals.pool_gain + least, most))


def _settle_naps(deals: Lanes, forfeit: Vector) -> None:
    for seat in counting(deals.players):
        is_settled = (deals.declarer == seat) | (deals.every_bidder != 0)
        is_nap = is_settled & (deals.term(TAKES_POOL, deals.calls[seat]) != 0)
        has_made = is_made(deals.goals[seat], deals.tricks[seat])
        deals.pool_taker = where(is_nap & has_made, seat, deals.pool_taker)
        deals.forfeits |= where(is_nap & ~has_made, 1 << seat)
        lost = where(is_nap & ~has_made, forfeit)
        deals.chips[seat] -= lost
        deals.pool_gain += lost
    for seat in counting(deals.players):
        deals.chips[seat] += where(deals.pool_taker == seat, deals.pool + deals.pool_gain)
    deals.pool_gain -= where(deals.pool_taker != NO_SEAT, deals.pool + deals.pool_gain)
