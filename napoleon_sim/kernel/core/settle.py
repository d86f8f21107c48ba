"""Settlement: each seat's chips, from the calls and the tricks."""

from numba import uint32

from napoleon_sim.kernel.core.jit import inline, kernel
from napoleon_sim.kernel.core.lanes import LANES, TRICK_COUNTS, Lanes, unpack


@inline
def outcome(lanes: Lanes, lane: int, seat: int) -> int:
    """The seat's call and tricks as one number, which indexes `payoff`."""
    call, tricks = unpack(lanes.calls[lane], seat), unpack(lanes.tricks[lane], seat)
    index: int = uint32(call * TRICK_COUNTS + tricks)
    return index


@kernel
def settle(lanes: Lanes) -> None:
    """A settled bid takes its payoff from every seat into the pot, and then takes the pot."""
    players = lanes.players
    if lanes.every_bidder:
        for lane in range(LANES):
            lanes.pot[lane] = 0
        for seat in range(players):
            chips = lanes.chips[seat]
            for lane in range(lanes.active):
                chips[lane] = lanes.payoff[outcome(lanes, lane, seat)]
                lanes.pot[lane] += chips[lane]
        for seat in range(players):
            chips = lanes.chips[seat]
            for lane in range(LANES):
                chips[lane] = chips[lane] * players - lanes.pot[lane]
    else:
        for lane in range(LANES):
            lanes.key[lane] = outcome(lanes, lane, lanes.declarer[lane])
        for lane in range(lanes.active):
            lanes.pot[lane] = lanes.payoff[lanes.key[lane]]
        for seat in range(players):
            chips = lanes.chips[seat]
            for lane in range(LANES):
                stake = lanes.pot[lane]
                chips[lane] = stake * (players - 1) if lanes.declarer[lane] == seat else -stake
