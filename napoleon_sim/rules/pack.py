"""The cards that a table plays with."""

from dataclasses import dataclass

from napoleon_sim.errors import NapError
from napoleon_sim.rules.cards import HAND_SIZE, RANKS, SUITS, Cards, lowest, name

FULL_SIZE = len(RANKS) * len(SUITS)
SIZES = (24, 28, 32, FULL_SIZE)


@dataclass(frozen=True)
class Pack:
    size: int = FULL_SIZE

    @property
    def stripped(self) -> int:
        """How many cards it lacks, which are those of the lowest ranks."""
        return FULL_SIZE - self.size

    @property
    def cards(self) -> Cards:
        return (1 << FULL_SIZE) - (1 << self.stripped)

    @property
    def most_players(self) -> int:
        return self.size // HAND_SIZE

    def check(self, cards: Cards) -> None:
        if strays := cards & ~self.cards:
            raise NapError(
                f"{name(lowest(strays))} isn't in a {self.size}-card pack, which runs from "
                f"{RANKS[self.stripped // len(SUITS)]} to ace: change the card or the pack."
            )
