"""The auction: each seat's call, looked up in its bidder's table."""

from numba import uint32

from napoleon_sim.kernel.bidders import CERTAIN, Bidding
from napoleon_sim.kernel.classes import hand_key
from napoleon_sim.kernel.core.jit import inline, kernel
from napoleon_sim.kernel.core.lanes import CALLS, LANES, Array, Lanes
from napoleon_sim.kernel.core.randomness import CALLING, random_bits, scaled


@kernel
def auction(lanes: Lanes, bidding: Bidding, given: Array) -> None:
    """Run the auction, in which the first seats make the `given` calls whatever they hold."""
    open_auction(lanes)
    for seat in range(lanes.players):
        if seat < len(given):
            call = given[seat]
            node = bidding.next_node[lanes.node[0], call]
            for lane in range(LANES):
                lanes.call[lane], lanes.node[lane] = call, node
        else:
            look_up(lanes, bidding, seat)
        announce(lanes, seat)
    force_bid(lanes)


@inline
def open_auction(lanes: Lanes) -> None:
    for lane in range(LANES):
        lanes.calls[lane] = lanes.contract[lane] = lanes.declarer[lane] = 0
    for lane in range(LANES):
        lanes.node[lane] = 0


@inline
def force_bid(lanes: Lanes) -> None:
    if lanes.forced_seat >= 0:
        for lane in range(LANES):
            lanes.call[lane] = lanes.contract[lane] == 0
        announce(lanes, lanes.forced_seat)


@kernel
def look_up(lanes: Lanes, bidding: Bidding, seat: int) -> None:
    bidder, hands = lanes.bidder_at[seat], lanes.hands[seat]
    groups, first_group = bidding.group_of_key[bidder], bidding.first_group[bidder]
    for lane in range(LANES):
        lanes.key[lane] = hand_key(hands[lane])
    # A loop of its own, so that many cache misses are in flight at once.
    for lane in range(lanes.active):
        lanes.key[lane] = first_group + groups[lanes.key[lane]]
    for lane in range(lanes.active):
        node = lanes.node[lane]
        call = uint32(bidding.cells[node, lanes.key[lane]])
        if call >= CALLS:
            drawn = scaled(random_bits(lanes.seed, lanes.number[lane], CALLING + seat), CERTAIN)
            call = uint32(_draw(bidding.thresholds[call], drawn))
        lanes.call[lane] = call
        lanes.node[lane] = bidding.next_node[node, call]


@inline
def _draw(thresholds: Array, drawn: int) -> int:
    call = 0
    while thresholds[call] <= drawn:
        call += 1
    return call


@inline
def announce(lanes: Lanes, seat: int) -> None:
    for lane in range(LANES):
        call, contract, declarer = lanes.call[lane], lanes.contract[lane], lanes.declarer[lane]
        lanes.calls[lane] |= call << 4 * seat
        lanes.contract[lane] = call if call else contract
        lanes.declarer[lane] = seat if call else declarer
