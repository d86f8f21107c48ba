"""The job behind `solve` and `exploit`: what each seat would have won with each call.

Every seat speaks once, so changing one call and letting the later seats answer is a whole
strategy's worth of look-ahead. Each turn is that of the table's first entrant, and any others sit
in order from its left.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from napoleon_sim.kernel import Array
from napoleon_sim.kernel.bidders import LOOK, Sight, auction_tree
from napoleon_sim.kernel.engine import ASK, Deals, Lanes, Script, play_deals
from napoleon_sim.kernel.engine.auction import node_and_key
from napoleon_sim.kernel.jit import kernel
from napoleon_sim.kernel.simd import Buffer, Vector, counting, routine, where
from napoleon_sim.kernel.table import Table
from napoleon_sim.kernel.turn import of_seat
from napoleon_sim.rules.contracts import PASS, Call

_STRIDE = 159
"""Times a deal's number, it gives every byte in turn, and has nothing to do with the cards."""


class Turns(NamedTuple):
    """Turns to call. Arrays have shape (turns, deals), with each seating's seats end to end.

    Where seats may peep, those are followed by the turns to look or not, and to call after looking.
    """

    nodes: Array
    keys: Array
    """The key of the seat's hand."""
    calls: Array
    """What the table's bidder called."""
    chips: Array
    """Worths, with shape (calls, turns, deals). An illegal call has that of a pass."""


def seatings(table: Table) -> int:
    """Give the number of dealers from whom each deal is bid.

    Where the play depends on the declarer and the contract alone, a deal is played once for each,
    and every auction shares those tricks: then each other dealer comes almost free.
    """
    [player, *others] = {each.player for each in table.entrants}
    is_shared = not (table.rules.every_bidder or others or player.reads_calls)
    return table.dealt_in if is_shared else 1


class Shortcuts(NamedTuple):
    """Which contracts needn't be played out, as they are far from any that a hand would bid."""

    group_of_key: Array
    is_close: Array
    """Whether the call is ever near to being a group's best, with shape (calls, groups)."""
    chances: Array
    """The chance out of 256 by which any other is drawn as made, in the same shape."""


def deviations(
    table: Table, offset: int, first: int, count: int, shortcuts: Shortcuts | None = None
) -> Turns:
    deals, shifts = Deals.numbered(offset + first, count), range(seatings(table))
    seats, ladder = range(table.dealt_in), range(len(table.rules.calls))
    tree = auction_tree(table.rules, table.players)
    sights = list(Sight)[: 3 if table.rules.peep else 1]
    shape = (len(sights), len(shifts) * len(seats), count)
    noted = [np.empty(shape, kind) for kind in (np.uint16, np.uint32, np.uint8)]
    for seat in seats if len(table.entrants) > 1 else [0]:
        heard = [np.empty_like(own) for own in noted] if seat else noted
        auctions = [Script(shift=shift, steps=0, seating=table.around(seat)) for shift in shifts]
        play_deals(table, deals, auctions, _note_auction, len(tree.nodes), *heard)
        for own, new in zip(noted, heard, strict=True):
            own[:, seat :: len(seats)] = new[:, seat :: len(seats)]
    nodes, keys, calls = (own.reshape(shape[0] * shape[1], count) for own in noted)

    if len(shifts) > 1:
        keys_by_sight = noted[1][::2, : len(seats)]  # a hand as it was dealt, and after a look
        numbers = offset + first + np.arange(count)
        tricks = _play_every_contract(table, numbers, keys_by_sight, shortcuts)
        deals = deals._replace(tricks=tricks)
    scripts = [_trying(table, *each) for each in product(sights[::2], shifts, seats, ladder)]
    chips = np.empty((len(ladder), *shape), table.worth_type)
    play_deals(table, deals, scripts, _note_chips, tree.legal, noted[0][::2], chips[:, ::2])
    if table.rules.peep:  # a look is worth what the call after it is, and no look the blind one
        blind, seen = (np.take_along_axis(chips[:, at], noted[2][at, None], 0) for at in (0, 2))
        may_look = tree.legal[:, LOOK].take(noted[0][Sight.CHOOSING])
        chips[:, Sight.CHOOSING] = blind
        chips[LOOK, Sight.CHOOSING] = np.where(may_look, seen, blind)
    return Turns(nodes, keys, calls, chips.reshape(len(ladder), *nodes.shape))


def _trying(table: Table, sight: Sight, shift: int, seat: int, call: Call) -> Script:
    before = [ASK] * seat
    return Script(
        [*before, call],
        peeps=[*before, sight is not Sight.BLIND],
        shift=shift,
        seating=table.around(seat),
    )


@routine
def _note_auction(
    lanes: Lanes, auctions: Vector, nodes: Buffer, keys: Buffer, calls: Buffer
) -> None:
    """The arrays have shape (sights, turns, deals)."""
    for sight in counting(nodes.shape[0]):
        for seat in counting(lanes.players):
            for deals in lanes.vectors():
                place = sight, lanes.script * lanes.players + seat, deals.span
                nodes[place], keys[place] = node_and_key(deals, seat, sight, auctions)
                spoken = where(deals.is_forced, PASS, deals.calls[seat])
                calls[place] = where(nodes.shape[0] > 1, deals.answers[sight, seat], spoken)


@routine
def _note_chips(lanes: Lanes, legal: Buffer, nodes: Buffer, chips: Buffer) -> None:
    """`nodes` has shape (sights, turns, deals), and `chips` has an axis of calls before those."""
    place, call = lanes.script // lanes.ladder, lanes.script % lanes.ladder
    sight, turn = place // nodes.shape[1], place % nodes.shape[1]
    for deals in lanes.vectors():
        at = sight, turn, deals.span
        passed = chips[PASS, *at]  # its script comes first
        is_legal = legal[nodes[at], call]
        chips[call, *at] = where(is_legal, deals.worth(turn % lanes.players), passed)


def _play_every_contract(
    table: Table, numbers: Array, keys: Array, shortcuts: Shortcuts | None
) -> Array:
    """Give the tricks that each hand takes as the declarer, with shape (hands, calls, deals).

    `keys` has shape (sights, hands, deals). Contracts that differ only in stakes are played once.
    """
    ladder = table.rules.ladder
    plays = [bid.play for bid in ladder]
    stands_for = np.array([PASS, *(1 + plays.index(play) for play in plays)])
    tricks = np.zeros((len(stands_for), table.dealt_in, len(numbers)), np.uint8)
    is_played = np.zeros(tricks.shape, bool)
    if shortcuts:
        groups, luck = shortcuts.group_of_key.take(keys), (numbers * _STRIDE).astype(np.uint8)
        for call, bid in enumerate(ladder, start=1):
            is_played[stands_for[call]] |= shortcuts.is_close[call].take(groups).any(axis=0)
            is_made = luck < shortcuts.chances[call].take(groups[0])
            tricks[call] = ~is_made if bid.is_misere else is_made * np.uint8(bid.target)
    else:
        is_played[stands_for[1:]] = True

    declared, declarers, indexes = (own.astype(np.int32) for own in np.nonzero(is_played))
    calls = (np.arange(table.dealt_in)[:, None] == declarers) * declared.astype(np.uint8)
    taken = np.empty(len(indexes), np.uint8)
    play_deals(table, Deals(numbers.take(indexes), calls=calls), [Script()], _note_tricks, taken)
    tricks[is_played] = taken
    return np.asarray(tricks[stands_for].swapaxes(0, 1))


@routine
def _note_tricks(lanes: Lanes, taken: Buffer) -> None:
    for deals in lanes.vectors():
        taken[deals.span] = of_seat(deals, deals.tricks, deals.declarer)


@kernel
def add_turns(turns: Turns, group_of_key: Array, sums: Array, counts: Array) -> None:
    """Add a pass's chips, and each bid's gain over those, into `sums`.

    That has shape (nodes, groups, calls), and `counts` has shape (nodes, groups).
    """
    calls, rows, count = turns.chips.shape
    for row in range(rows):
        for index in range(count):
            node, group = turns.nodes[row, index], group_of_key[turns.keys[row, index]]
            counts[node, group] += 1
            sums[node, group, PASS] += turns.chips[PASS, row, index]
            for call in range(1, calls):
                sums[node, group, call] += (
                    turns.chips[call, row, index] - turns.chips[0, row, index]
                )
