"""A player that follows a list of maxims: it plays the card of the first that applies."""

from collections.abc import Sequence

from napoleon_sim.kernel.players import Player, Traced
from napoleon_sim.kernel.simd import Buffer, Vector, counting, stack_buffer, when
from napoleon_sim.rules.cards import HAND_SIZE, Cards, best_five, count, highest
from napoleon_sim.rules.view import Draw, View
from napoleon_sim.strategies.players.maxims.catalogue import MAXIMS, Maxim, last_resort, scene_of
from napoleon_sim.strategies.players.outlook import FIELDS, Numbers, Outlook, either, pick


def player_by(maxims: Sequence[Maxim], name: str = "maxims") -> Player:
    return Player(
        name,
        Traced(first_that_applies, FIELDS, tuple(map(MAXIMS.index, maxims))),
        discard=discard,
        is_random=False,
        reads_calls=False,
        cost=10,
    )


def maxim_at(maxims: Sequence[Maxim], view: View) -> tuple[Maxim | None, Cards]:
    """Give the first maxim that applies at a turn, if any does, and the card to play."""
    turn = Outlook.of_one(view)
    for maxim in maxims:
        if card := int(card_by(maxim, turn)[0]):
            return maxim, card
    return None, int(last_resort(turn)[0])


def card_by(maxim: Maxim, turns: Outlook) -> Numbers:
    """Give the card that a maxim names at each turn, or 0 where it doesn't apply."""
    return pick(scene_of(turns) == maxim.scene, maxim.card(turns))


def cards_by(maxims: Sequence[Maxim], turns: Outlook) -> Numbers:
    """Give the card that one who follows these maxims plays at each turn."""
    return either(*(card_by(maxim, turns) for maxim in maxims), last_resort(turns))


def first_that_applies(view: View, numbers: Buffer) -> Vector:
    """Do as `cards_by` does in traced code, for the maxims that have these places in `MAXIMS`."""
    found, scene = stack_buffer(64, 1), scene_of(Outlook(view))
    found[0] = 0
    for place in counting(numbers.shape[0]):
        number = pick(found[0], len(MAXIMS), numbers[place])
        for own, maxim in enumerate(MAXIMS):
            with when(number == own), when(scene == int(maxim.scene)):
                found[0] = maxim.card(Outlook(view))  # what a branch works out is lost outside it
    card: Vector = either(found[0], last_resort(Outlook(view)))
    return card


def discard(draw: Draw) -> Cards:
    """Keep what the crib says: the best suit and the highest others, or at Misère the lowest."""
    if draw.target:
        return draw.hand ^ best_five(draw.hand)
    kept = draw.hand
    while count(kept) > HAND_SIZE:
        kept ^= highest(kept)
    return draw.hand ^ kept
