"""What each option at one decision is worth, and which is best."""

from typing import Any, NamedTuple

from napoleon_sim.analysis.advice.notes import Note
from napoleon_sim.analysis.values.judges import Judge, Value
from napoleon_sim.analysis.values.suits import SuitNames
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import Cards, each
from napoleon_sim.rules.deal import Deal, Move, Phase

RARELY = 0.02
"""A bid that wins the auction in a smaller share of deals is nearly always overcalled."""


class Verdict(NamedTuple):
    """The value of each option at one decision, and which is best.

    The options are in the analysis's own suits, which `suits` turns back into the user's.
    """

    best: Option
    values: dict[Option, Value]
    """Each option's value in chips."""
    wins: dict[Option, Value]
    """With a score, each option's value as a chance of winning the match."""
    suits: SuitNames
    notes: list[Note]
    judge: Judge
    deal: Deal
    """The deal as the seat sees it."""
    match_judge: Judge | None = None
    """Where the score overrules chips, the judge by which it does."""

    @property
    def deals(self) -> int:
        return max(value.deals for value in self.values.values())

    @property
    def by_aim(self) -> dict[Option, Value]:
        """The values by the aim in force, which is chips unless the score overrules them."""
        return self.wins if self.match_judge else self.values

    @property
    def by_chips(self) -> "Verdict":
        """The verdict as it would be if the score had not overruled chips."""
        best = best_for_chips(self.values, self.deal)
        return self._replace(best=best, match_judge=None)

    def equals(self, option: Option) -> list[Cards]:
        """In play, list the cards that an option stands for, with its own first."""
        card = option.plays[-1]
        return [card, *each(self.deal.equals(card) ^ card)]

    def name_of(self, option: Option) -> str:
        """Name the move that an option begins with, in the user's suits."""
        if self.deal.phase is Phase.BIDDING:
            return self.deal.name_of(option.calls[-1])
        if self.deal.phase is Phase.DISCARDING:
            return self.deal.name_of(self.suits.outside(option.discards))
        return self.suits.name(option.plays[-1])

    def option_for(self, move: Move) -> Option:
        """Give the option that stands for a move, which is in the user's suits."""
        if self.deal.phase is Phase.BIDDING:
            return next(option for option in self.values if option.calls[-1] == move)
        card = self.suits.inside(move)
        if (
            self.deal.phase is Phase.DISCARDING
        ):  # a senseless discard is among none that were valued
            other = self.best._replace(discards=card, lead=0)
            return next((option for option in self.values if option.discards == card), other)
        # A joker that names a suit which the hand lacks is among none that were valued.
        other = self.best._replace(plays=(*self.deal.plays, card))
        return next((option for option in self.values if card in self.equals(option)), other)

    def wins_match(self, option: Option) -> dict[str, Any]:
        """Give the columns that a score adds to an option's row."""
        return self.wins[option].chips.named("wins_match", "wins_match_") if self.wins else {}


def best_for_chips(values: dict[Option, Value], deal: Deal) -> Option:
    """Pick the option that wins most chips, or a pass in place of a bid that seldom stands.

    A bid that is nearly always overcalled is a pass in all but name, unless it clearly gains.
    """

    def rank(option: Option) -> tuple[float, bool, Cards]:
        """Of cards that do just as well, follow with the lowest, except at Misère.

        But take an opponent's trick if one can, as no sample holds every deal.
        """
        if not deal.table or deal.bid.is_misere:
            return values[option].cost.value, False, 0
        card, is_opposed = option.plays[-1], deal.declarer in (deal.winner, deal.to_move)
        ducks = is_opposed and not card & deal.beating
        return values[option].cost.value, ducks, card

    best, passing = min(values, key=rank), next(iter(values))
    if best.plays or best.discards or deal.rules.every_bidder or values[passing].cost.low > 0:
        return best
    outcomes = values[best].outcomes
    return passing if outcomes[1].sum() < RARELY * outcomes.sum() else best
