"""The cards that a table plays with."""

from dataclasses import dataclass

from napoleon_sim.errors import NapError, option
from napoleon_sim.rules.cards import JOKER, RANKS, SUITS, Cards, lowest, name

FULL_SIZE = len(RANKS) * len(SUITS)
SIZES = tuple(range(24, FULL_SIZE + 1, len(SUITS)))


@dataclass(frozen=True)
class Pack:
    """A full pack, or one that is stripped of its lowest ranks, with or without a joker."""

    size: int = FULL_SIZE
    """How many cards it has, not counting the joker."""
    joker: bool = False

    @property
    def stripped(self) -> int:
        """How many cards it lacks, which are those of the lowest ranks."""
        return FULL_SIZE - self.size

    @property
    def cards(self) -> Cards:
        return (1 << FULL_SIZE + self.joker) - (1 << self.stripped)

    def check(self, cards: Cards) -> None:
        """Refuse any of these cards that isn't in the pack."""
        if cards >= JOKER and not self.joker:
            raise NapError(
                f"These rules have no joker: change the card, or turn on {option('joker')}."
            )
        if strays := cards & ~self.cards & JOKER - 1:
            raise NapError(
                f"{name(lowest(strays))} isn't in a {self.size}-card pack, which runs from "
                f"{RANKS[self.stripped // len(SUITS)]} to ace: change the card or the pack."
            )
