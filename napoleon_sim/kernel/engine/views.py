"""A deal as the `View` that a plain function is shown. Only the fields that it reads are made."""

import operator
from collections.abc import Callable, Collection
from functools import reduce

from napoleon_sim.kernel.engine.card_bytes import card_of_bit, mask_of
from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.randomness import PLAYING, RANDOM_IN_VIEW, vector_bits
from napoleon_sim.kernel.simd import (
    Rows,
    Vector,
    counting,
    folded,
    stop_unless,
    when,
    where,
)
from napoleon_sim.kernel.turn import BARE_JOKER, STEPS, SUIT_BITS, of_seat, seats_to_declarer
from napoleon_sim.rules.cards import CLUBS, JOKER
from napoleon_sim.rules.contracts import MAX_PLAYERS

Field = Vector | tuple[Vector, ...]


def fields_of(deals: Lanes, names: Collection[str]) -> list[Vector]:
    """Give these fields of the view, with the entries of a tuple side by side."""
    made = (_FIELDS[name](deals) for name in names)
    return [each for field in made for each in (field if isinstance(field, tuple) else [field])]


def width_of(name: str) -> int:
    """Give how many entries a field that is a tuple has room for, or 0 for any other field."""
    return (
        STEPS if name == "plays" else MAX_PLAYERS * (name in ("bids", "tricks", "shown", "voids"))
    )


def catch_up(lanes: Lanes, names: Collection[str]) -> None:
    """Add the latest cards to the masks of those played, if any of these fields needs them."""
    if {"played", "unseen", "shown"}.isdisjoint(names):
        return
    for deals in lanes.vectors():
        with when(lanes.steps_shown == 0):
            deals.played = 0
            for seat in counting(lanes.players):
                deals.shown[seat] = 0
        for later in counting(lanes.step - lanes.steps_shown):
            step = lanes.steps_shown + later
            card = mask_of(deals.plays[step])
            deals.played |= card
            for seat in counting(lanes.players):
                deals.shown[seat] |= where(deals.played_by[step] == seat, card)
    lanes.steps_shown = lanes.step


def take_answers(deals: Lanes, masks: Vector) -> None:
    """Make each asked deal's answer its `card`, and stop if one isn't a card that it may play."""
    named = card_of_bit(where(masks & masks - 1, 0, masks).trailing_zeros().to(8))
    legal = deals.hand.following(deals.led)
    card = legal.having(lambda held: where(held < BARE_JOKER, held, BARE_JOKER) == named).highest
    deals.card = where(deals.is_asked, card, deals.card)
    stop_unless(~(deals.is_asked & (card == 0)).any())


def _union(cards: tuple[Vector, ...]) -> Vector:
    return reduce(operator.or_, map(mask_of, cards))


def _suits(deals: Lanes, bits: Vector, has_joker: Vector) -> Vector:
    """Give the masks of whole suits from their bits, with any joker where it is one of them."""
    return (bits.to(64) * CLUBS) | ((has_joker & (deals.has_joker != 0)).to(64) * JOKER)


def _trumps(deals: Lanes) -> Vector:
    return _suits(deals, deals.trumps, deals.step != 0)


def _led(deals: Lanes) -> Vector:
    """A joker that is led in a contract without trumps is a suit by itself."""
    is_joker = (deals.led & deals.trumps != 0) | (deals.led == 0) & (deals.turn != 0)
    return _suits(deals, deals.led, is_joker)


def _table(deals: Lanes) -> Vector:
    def with_card(turn: Vector, cards: list[Vector]) -> list[Vector]:
        return [cards[0] | mask_of(deals.plays[deals.step - deals.turn + turn])]

    return folded(deals.turn, [deals.seat.to(64) & 0], with_card)[0]


def _beating(deals: Lanes) -> Vector:
    best = deals.best
    own_suit = where(best < BARE_JOKER, best & SUIT_BITS)
    higher = own_suit.to(64) * (CLUBS << 4) << (best >> 4 << 2)
    any_rank = where(best, where(own_suit, deals.trumps & ~own_suit), SUIT_BITS)
    return (higher & JOKER - 1 | _suits(deals, any_rank, best < BARE_JOKER)) & deals.pack


def _target(goal: Vector) -> Vector:
    """Give the tricks bid, or -1 for no bid."""
    return goal.to(64) - 1


def _my_target(deals: Lanes) -> Vector:
    is_settled = (deals.seat == deals.declarer) | (deals.every_bidder != 0)
    return _target(where(is_settled, of_seat(deals, deals.goals, deals.seat)))


def _by_seat(rows: Rows) -> tuple[Vector, ...]:
    return tuple(rows[seat] for seat in range(MAX_PLAYERS))


def _voids(deals: Lanes) -> tuple[Vector, ...]:
    return tuple(_suits(deals, bits, bits & deals.trumps != 0) for bits in _by_seat(deals.voids))


_FIELDS: dict[str, Callable[[Lanes], Field]] = {
    "hand": lambda deals: _union(deals.hand),
    "legal": lambda deals: _union(deals.hand.following(deals.led)),
    "played": lambda deals: deals.played,
    "unseen": lambda deals: ~(_union(deals.hand) | deals.played) & deals.pack,
    "table": _table,
    "trumps": _trumps,
    "led": _led,
    "beating": _beating,
    "players": lambda deals: deals.players,
    "seat": lambda deals: deals.seat + 1,
    "declarer": lambda deals: deals.declarer + 1,
    "winner": lambda deals: deals.winner + 1,
    "declarer_to_play": lambda deals: seats_to_declarer(deals) < deals.players - deals.turn,
    "trick": lambda deals: deals.trick,
    "turn": lambda deals: deals.turn,
    "target": lambda deals: _target(deals.goal),
    "no_trumps": lambda deals: deals.no_trumps != 0,
    "every_bidder": lambda deals: deals.every_bidder != 0,
    "my_target": _my_target,
    "my_tricks": lambda deals: of_seat(deals, deals.tricks, deals.seat),
    "declarer_tricks": lambda deals: of_seat(deals, deals.tricks, deals.declarer),
    "bids": lambda deals: tuple(map(_target, _by_seat(deals.goals))),
    "tricks": lambda deals: _by_seat(deals.tricks),
    "shown": lambda deals: _by_seat(deals.shown),
    "voids": _voids,
    "random": lambda deals: (
        vector_bits(deals.seed, deals.number, PLAYING + deals.step) & RANDOM_IN_VIEW
    ),
    "plays": lambda deals: tuple(mask_of(deals.plays[step]) for step in range(STEPS)),
}
