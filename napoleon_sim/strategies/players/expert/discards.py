"""What `expert` throws after a draw: it keeps the five cards that count most for its contract.

A card's worth is what it adds to the log odds of making the contract. It goes by whether the card
is a trump, how many of the hand's own cards come before it in its suit, and how many unseen ones
do. High cards come first, but at Misère low ones. analyses/fit_discards.py makes the worths.
"""

import io
from pathlib import Path

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.rules.cards import (
    CLUBS,
    HAND_SIZE,
    JOKER,
    RANKS,
    SUITS,
    TRICK_COUNTS,
    Cards,
    count,
    highest,
    lowest,
)
from napoleon_sim.rules.view import Draw

WORTHS_FILE = Path(__file__).with_name("worths.npz")
TABLES_SHAPE = (TRICK_COUNTS, 2, 3, 2)
"""By the tricks bid, whether there are no trumps, the size of the table and that of the pack."""
CARDS_SHAPE = (2, HAND_SIZE, len(RANKS) + 1)
"""By whether the card is a trump, and the own and the unseen cards that come before it."""

_WORTHS = np.load(io.BytesIO(WORTHS_FILE.read_bytes()))["worths"]
_SUITS = len(SUITS)
_SHORT_PACK = 32
_NEVER = 1 << 30


def discard(draw: Draw) -> Cards:
    """Try each suit as trumps, and throw what is worth least beside the best of them."""
    best, most = 0, -_NEVER
    for suit in range(1 if draw.no_trumps else _SUITS):
        trumps = JOKER if draw.no_trumps else JOKER | CLUBS << suit
        if draw.no_trumps or draw.hand & trumps & ~JOKER:
            kept = draw.hand
            while count(kept) > HAND_SIZE:
                kept ^= _least(draw, kept, trumps)
            left, worth = kept, 0
            while left:
                worth += _worth(draw, kept, trumps, lowest(left))
                left &= left - 1
            if worth >= most:
                best, most = kept, worth
    return draw.hand ^ best


def table_of(draw: Draw) -> tuple[int, int, int, int]:
    """Give the place in `TABLES_SHAPE`."""
    is_short = count(draw.hand | draw.unseen) <= _SHORT_PACK + 1
    return draw.target, int(draw.no_trumps), min((draw.players - 1) // 2, 2), int(is_short)


def worths_for(draw: Draw) -> Array:
    """Give the worths that apply to a draw, with shape `CARDS_SHAPE`."""
    return np.asarray(_WORTHS[table_of(draw)])


def place_of(draw: Draw, kept: Cards, trumps: Cards, card: Cards) -> tuple[int, int, int]:
    """Give one kept card's place in `CARDS_SHAPE`."""
    suit = trumps if card & trumps else CLUBS << (count(card - 1) & 3)
    before = suit & (-(card << 1) if draw.target else card - 1)
    own = min(count(kept & before), HAND_SIZE - 1)
    return int(card & trumps != 0), own, count(draw.unseen & before)


def _worth(draw: Draw, kept: Cards, trumps: Cards, card: Cards) -> int:
    worths, (is_trump, own, unseen) = _WORTHS[table_of(draw)], place_of(draw, kept, trumps, card)
    worth = worths[is_trump, own, unseen]
    if draw.leads_lowest and draw.target and is_trump and own:
        # It would be led in place of the trump above it, and so takes over that card's top place.
        above = place_of(draw, kept, trumps, lowest(kept & trumps & -(card << 1)))[2]
        worth += worths[1, 0, unseen] - worths[1, 0, above]
    return int(worth)


def _least(draw: Draw, kept: Cards, trumps: Cards) -> Cards:
    """Give the card that is worth least, of those that come last in their suits."""
    least, its_worth = 0, _NEVER
    for suit in range(_SUITS + 1):
        cards = kept & (trumps if suit == _SUITS else CLUBS << suit & ~trumps)
        card = lowest(cards) if draw.target else highest(cards)
        is_needed_to_lead = not draw.no_trumps and card == kept & trumps
        if card and not is_needed_to_lead:
            worth = _worth(draw, kept, trumps, card)
            if count(cards) > HAND_SIZE:
                return card
            if worth < its_worth:
                least, its_worth = card, worth
    return least
