"""Dealing: every lane's hands from its deal number."""

from numba import uint8

from napoleon_sim.kernel.core.jit import inline, kernel
from napoleon_sim.kernel.core.lanes import LANES, Lanes
from napoleon_sim.kernel.core.randomness import DEALING, random_bits
from napoleon_sim.rules.cards import HAND_SIZE, count
from napoleon_sim.rules.pack import FULL_SIZE

# A random fraction of 58 bits times the cards left has the pick in its top six bits, and the rest
# is the next fraction. A hand uses under 29 bits, so its bias is about one part in a billion.
_POINT = 58
_FRACTION = (1 << _POINT) - 1


@kernel
def deal(lanes: Lanes) -> None:
    """Pick each card's place among those left, then step it over the earlier picks.

    This is a Lehmer code. It needs no pack to shuffle, and decodes on bytes, 64 lanes at a time.
    """
    size = count(lanes.pack)
    for seat in range(lanes.players):
        _pick(lanes, seat, size - seat * HAND_SIZE)
        for earlier in range(seat - 1, -1, -1):
            _step_over(lanes, earlier)
        hands, cards, stripped = lanes.hands[seat], lanes.cards, FULL_SIZE - size
        for lane in range(LANES):
            hand = 0
            for card in range(HAND_SIZE):
                hand |= 1 << cards[card, lane]
            hands[lane] = hand << stripped


@inline
def _pick(lanes: Lanes, seat: int, left: int) -> None:
    seed, picks, cards = lanes.seed, lanes.picks[seat * HAND_SIZE :], lanes.cards
    for lane in range(LANES):
        bits = random_bits(seed, lanes.number[lane], DEALING + seat)
        for card in range(HAND_SIZE):
            bits = (bits & _FRACTION) * (left - card)
            picks[card, lane] = bits >> _POINT & 63
    for lane in range(LANES):
        a, b, c = picks[0, lane], picks[1, lane], picks[2, lane]
        d, e = picks[3, lane], picks[4, lane]
        cards[0, lane] = a
        cards[1, lane] = _past(b, a)
        cards[2, lane] = _past(_past(c, b), a)
        cards[3, lane] = _past(_past(_past(d, c), b), a)
        cards[4, lane] = _past(_past(_past(_past(e, d), c), b), a)


@inline
def _step_over(lanes: Lanes, seat: int) -> None:
    picks, cards = lanes.picks[seat * HAND_SIZE :], lanes.cards
    for lane in range(LANES):
        a, b, c = picks[0, lane], picks[1, lane], picks[2, lane]
        d, e = picks[3, lane], picks[4, lane]
        for card in range(HAND_SIZE):
            place = cards[card, lane]
            cards[card, lane] = _past(_past(_past(_past(_past(place, e), d), c), b), a)


@inline
def _past(place: int, taken: int) -> int:
    moved: int = uint8(place + (place >= taken))
    return moved
