"""A deal as the `View` that a plain function is shown. Only the fields that it reads are made."""

import operator
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from napoleon_sim.kernel.engine.card_bytes import card_of_bit, mask_of
from napoleon_sim.kernel.engine.lanes import Lanes
from napoleon_sim.kernel.engine.randomness import PLAYING, RANDOM_IN_VIEW, vector_bits
from napoleon_sim.kernel.simd import (
    Memory,
    Rows,
    Value,
    Vector,
    counting,
    stop_unless,
    where,
)
from napoleon_sim.kernel.turn import (
    BARE_JOKER,
    RANK_SHIFT,
    STEPS,
    SUIT_BITS,
    declarer_is_to_play,
    of_seat,
)
from napoleon_sim.rules.cards import CLUBS, JOKER
from napoleon_sim.rules.contracts import MAX_PLAYERS
from napoleon_sim.rules.view import BY_SEAT, SEATS_SHOWN

_ANYONE = MAX_PLAYERS
"""The row of `shown` that has every seat's cards."""
_NO_CARD = 63
"""A bit of a mask that is no card's."""


class Entry(NamedTuple):
    """One number of a view, as the vectors that it is made from and the step that widens them.

    Masks take eight times the room of bytes. So that last step is left until a single deal is
    looked at, where the compiler can skip it on the paths that don't need it.
    """

    parts: Sequence[Vector]
    widen: Callable[..., Vector] = lambda whole: whole


def entries_of(deals: Lanes, names: Collection[str]) -> list[Entry]:
    """Give these fields of the view, with the entries of a tuple side by side."""
    made = [_FIELDS[name](deals) for name in names]
    flat = [each for field in made for each in (field if isinstance(field, list) else [field])]
    return [each if isinstance(each, Entry) else Entry([each]) for each in flat]


def width_of(name: str) -> int:
    """Give how many entries a field that is a tuple has room for, or 0 for any other field."""
    if name in BY_SEAT:
        return MAX_PLAYERS
    return STEPS if name == "plays" else 0


def seats_shown(lanes: Memory) -> int:
    """Give how many entries of a field by seat a player is shown."""
    return max(int(lanes["players"]), SEATS_SHOWN)


def catch_up(lanes: Lanes, names: Collection[str]) -> None:
    """Add the latest cards to the masks of those played, if any of these fields needs them."""
    if not {"played", "unseen"}.isdisjoint(names):
        _catch_up(lanes, _ANYONE)
    if "shown" in names:
        for seat in counting(lanes.players):
            _catch_up(lanes, seat)


def _catch_up(lanes: Lanes, row: Value) -> None:
    done = lanes.steps_shown[row]
    for deals in lanes.vectors():
        deals.shown[row] = where(done, deals.shown[row])
        for later in counting(lanes.step - done):
            is_theirs = (deals.played_by[done + later] == row) | (row == _ANYONE)
            deals.shown[row] |= mask_of(where(is_theirs, deals.plays[done + later]))
    lanes.steps_shown[row] = lanes.step


def take_answers(deals: Lanes, masks: Vector) -> None:
    """Make each asked deal's answer its `card`, and stop if one isn't a card that it may play."""
    named = card_of_bit(where(masks & masks - 1, 0, masks).trailing_zeros().to(8))
    card = deals.legal.having(
        lambda held: where(held < BARE_JOKER, held, BARE_JOKER) == named
    ).highest
    deals.card = where(deals.is_asked, card, deals.card)
    stop_unless(~(deals.is_asked & (card == 0)).any())


def _cards(cards: Iterable[Vector]) -> Entry:
    def widen(*bits: Vector) -> Vector:
        return reduce(operator.or_, (1 << (bit.to(64) & 63) for bit in bits)) & 2 * JOKER - 1

    def bit_of(card: Vector) -> Vector:
        suit = where(card < BARE_JOKER, where(card & 0b1100, 2) | where(card & 0b1010, 1))
        return where(card, card >> RANK_SHIFT << 2 | suit, _NO_CARD)

    return Entry([*map(bit_of, cards)], widen)


def _unseen(deals: Lanes) -> Entry:
    bits, hand = _cards(deals.hand)
    return Entry(
        [deals.pack, deals.shown[_ANYONE], deals.seat == deals.declarer, deals.thrown, *bits],
        lambda pack, played, declares, thrown, *own: (
            pack & ~(played | where(declares, thrown) | hand(*own))
        ),
    )


def _suits(deals: Lanes, suits: Vector, with_joker: Vector) -> Entry:
    """Give whole suits from their bits, and the joker where it is one of them and there is one."""
    return Entry([suits, with_joker & (deals.has_joker != 0)], _whole_suits)


def _whole_suits(suits: Vector, with_joker: Vector) -> Vector:
    return suits.to(64) * CLUBS | with_joker.to(64) * JOKER


def _led(deals: Lanes) -> Entry:
    """A joker that is led in a contract without trumps is a suit by itself."""
    is_joker = (deals.led & deals.trumps != 0) | (deals.led == 0) & (deals.turn != 0)
    return _suits(deals, deals.led, is_joker)


def _table(deals: Lanes) -> Entry:
    first = deals.step - deals.turn
    return _cards(
        where(turn < deals.turn, deals.plays[first + turn]) for turn in range(MAX_PLAYERS - 1)
    )


def _beating(deals: Lanes) -> Entry:
    def widen(pack: Vector, suit: Vector, above: Vector, *any_rank: Vector) -> Vector:
        higher = suit.to(64) * CLUBS << (above.to(64) & 63) & JOKER - 1
        return (higher | _whole_suits(*any_rank)) & pack

    best = deals.best
    suit = where(best < BARE_JOKER, best & SUIT_BITS)
    any_rank = where(best, where(suit, deals.trumps & ~suit), SUIT_BITS)
    above = (best >> RANK_SHIFT) + 1 << 2
    return Entry([deals.pack, suit, above, any_rank, best < BARE_JOKER], widen)


def _target(goal: Vector) -> Entry:
    """Give the tricks bid, or -1 for no bid."""
    return Entry([goal], lambda own: own.to(64) - 1)


def _my_target(deals: Lanes) -> Entry:
    is_settled = (deals.seat == deals.declarer) | (deals.every_bidder != 0)
    return _target(where(is_settled, of_seat(deals, deals.goals, deals.seat)))


def _random(deals: Lanes) -> Entry:
    parts = [deals.seed, deals.number, PLAYING + deals.step]
    return Entry(parts, lambda *own: vector_bits(*own) & RANDOM_IN_VIEW)


def _by_seat(rows: Rows) -> list[Vector]:
    return [rows[seat] for seat in range(MAX_PLAYERS)]


def _voids(deals: Lanes) -> list[Entry]:
    return [_suits(deals, bits, bits & deals.trumps != 0) for bits in _by_seat(deals.voids)]


_FIELDS: dict[str, Callable[[Lanes], Vector | Entry | list[Vector] | list[Entry]]] = {
    "hand": lambda deals: _cards(deals.hand),
    "legal": lambda deals: _cards(deals.legal),
    "played": lambda deals: deals.shown[_ANYONE],
    "unseen": _unseen,
    "table": _table,
    "trumps": lambda deals: _suits(deals, deals.trumps, deals.step != 0),
    "led": _led,
    "beating": _beating,
    "players": lambda deals: deals.players,
    "seat": lambda deals: deals.seat + 1,
    "declarer": lambda deals: deals.declarer + 1,
    "winner": lambda deals: deals.winner + 1,
    "declarer_to_play": declarer_is_to_play,
    "trick": lambda deals: deals.trick,
    "turn": lambda deals: deals.turn,
    "target": lambda deals: _target(deals.goal),
    "no_trumps": lambda deals: deals.no_trumps != 0,
    "every_bidder": lambda deals: deals.every_bidder != 0,
    "my_target": _my_target,
    "my_tricks": lambda deals: of_seat(deals, deals.tricks, deals.seat),
    "declarer_tricks": lambda deals: of_seat(deals, deals.tricks, deals.declarer),
    "bids": lambda deals: [*map(_target, _by_seat(deals.goals))],
    "tricks": lambda deals: _by_seat(deals.tricks),
    "shown": lambda deals: _by_seat(deals.shown),
    "voids": _voids,
    "random": _random,
    "plays": lambda deals: [_cards([deals.plays[step]]) for step in range(STEPS)],
}
