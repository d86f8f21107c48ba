"""Cards that the advised seat has seen by chance: out of play, or in another seat's hand."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from napoleon_sim.errors import NapError, option
from napoleon_sim.rules.cards import HAND_SIZE, Cards, count, lowest, name, union
from napoleon_sim.rules.deal import Deal


class Glimpses(NamedTuple):
    dead: Cards = 0
    holds: Mapping[int, Cards] = {}
    """The cards known to be in a hand, by its seat."""

    def renamed(self, rename: Callable[[Cards], Cards]) -> "Glimpses":
        holds = {seat: rename(cards) for seat, cards in self.holds.items()}
        return Glimpses(rename(self.dead), holds)

    def check(self, deal: Deal) -> None:
        """Refuse what can't be so in this deal, as the seat to move sees it."""
        rules, own = deal.rules, (deal.dealt[deal.to_move] or 0) | union(deal.stock)
        for seat, cards in self.holds.items():
            if seat == deal.to_move or seat >= deal.dealt_in:
                raise NapError(
                    f"Seat {seat + 1} has no hidden cards here: in {option('holds')}, name "
                    f"another seat from 1 to {deal.dealt_in}."
                )
            if count(cards | deal.shown[seat]) > HAND_SIZE:
                raise NapError(
                    f"Seat {seat + 1} can't hold over five cards: check {option('holds')}."
                )
            if barred := cards & ~deal.shown[seat] & deal.out_of_reach(seat):
                raise NapError(
                    f"Seat {seat + 1} can't hold {name(lowest(barred))}, as it would have had to "
                    f"play it: check {option('holds')}."
                )
            # A widow that was seen may be in the hand of the declarer who took it.
            is_drawer = seat == deal.declarer and deal.plays
            _check_free(deal, cards & ~deal.shown[seat] & ~(deal.drawn if is_drawer else 0), own)
            own |= cards
        _check_free(deal, self.dead, own)
        needed = deal.dealt_in * HAND_SIZE + (deal.bid.draw if deal.plays else rules.stock_size)
        if count(rules.pack.cards & ~self.dead) < needed:
            raise NapError(
                f"With {count(self.dead)} cards dead, the pack has too few left to deal {needed}: "
                f"check {option('dead')}."
            )


def _check_free(deal: Deal, cards: Cards, placed: Cards) -> None:
    deal.rules.pack.check(cards)
    if twice := cards & (placed | deal.played):
        raise NapError(f"{name(lowest(twice))} is in two places at once: take it out of one.")
