"""A deal as someone remembers it: some hands and cards unknown, and the play cut short."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from napoleon_sim.errors import NapError
from napoleon_sim.rules.cards import (
    CLUBS,
    DIAMONDS,
    HAND_SIZE,
    HEARTS,
    JOKER,
    SPADES,
    Cards,
    bare,
    count,
    highest,
    lowest,
    name,
)
from napoleon_sim.rules.contracts import PASS, Call, Rules
from napoleon_sim.rules.game import Game

_MOST_STEPS = 3000
_GUESSES = ("followed", "discarded", "won")


class Recalled(NamedTuple):
    games: list[Game]
    """One, or if nobody remembers some cards played, a few ways in which they may have gone."""
    guessed: set[int]
    """The steps of those cards."""
    names: Sequence[str | None]

    @property
    def game(self) -> Game:
        return self.games[0]

    @property
    def chips(self) -> list[int] | None:
        """None if the tricks played leave a bid undecided."""
        blind = [
            Game(game.rules, [None] * game.players, game.spoken, game.plays) for game in self.games
        ]
        is_known = all(game.is_decided and game.chips == blind[0].chips for game in blind)
        return blind[0].chips if is_known else None


def recall(
    rules: Rules,
    dealt: Sequence[Cards],
    calls: Sequence[Call],
    plays: Sequence[Cards],
    names: Sequence[str | None],
) -> Recalled:
    """`dealt` has what is known of each hand. Any calls that are left out are passes."""
    rules.check_players(len(dealt))
    rules.pack.check(sum(dealt))
    if len(calls) > len(dealt):
        raise NapError(f"{len(dealt)} hands have {len(calls)} calls: write ? for an unseen hand.")
    if len(plays) > HAND_SIZE * len(dealt):
        raise NapError(
            f"{len(plays)} cards are more than five tricks: check the cards and the hands."
        )
    calls, guessed = (
        [*calls, *[PASS] * (len(dealt) - len(calls))],
        {at for at, card in enumerate(plays) if not card},
    )
    games = {}
    for guess in _GUESSES[: None if guessed else 1]:
        game = _Search(rules, dealt, calls, plays, guess).first()
        games[tuple(game.plays)] = game
    # A seat whose five cards were all seen, in the play or beside it, has a known hand.
    seen = [
        [
            hand | shown & ~sum(bare(game.plays[at]) for at in guessed)
            for hand, shown in zip(dealt, game.shown, strict=True)
        ]
        for game in games.values()
    ]
    hands = [
        own[0] if count(own[0]) == HAND_SIZE and len(set(own)) == 1 else None
        for own in zip(*seen, strict=True)
    ]
    return Recalled([Game(rules, hands, calls, cards) for cards in games], guessed, names)


@dataclass
class _Search:
    """For cards in place of the unknown ones, with which the rest of the play is legal."""

    rules: Rules
    dealt: Sequence[Cards]
    calls: Sequence[Call]
    plays: Sequence[Cards]
    guess: str
    steps: int = 0
    furthest: tuple[int, str] = (-1, "")

    def first(self) -> Game:
        hands = [hand if count(hand) == HAND_SIZE else None for hand in self.dealt]
        if game := self._from(Game(self.rules, hands, self.calls)):
            return game
        raise NapError(self.furthest[1] or "No card fits where ? is played: check the cards.")

    def _from(self, game: Game) -> Game | None:
        step = len(game.plays)
        if step == len(self.plays):
            return game
        for card in [self.plays[step]] if self.plays[step] else self._stand_ins(game):
            self.steps += 1
            if self.steps > _MOST_STEPS:
                return None
            later = game.copy()
            try:
                later.play(card)
                self._check_holder(later, game.seat)
            except NapError as error:
                self.furthest = max(self.furthest, (step, str(error)))
            else:
                if found := self._from(later):
                    return found
        return None

    def _check_holder(self, game: Game, seat: int) -> None:
        own = game.shown[seat] | self.dealt[seat]
        if own & sum(self.dealt) != self.dealt[seat] or count(own) > HAND_SIZE:
            raise NapError(
                f"{name(game.plays[-1])} isn't in seat {seat + 1}'s hand: check the cards."
            )

    def _stand_ins(self, game: Game) -> list[Cards]:
        """The lowest card of each suit that loses, and the highest that wins."""
        free = (
            game.legal
            or self.rules.pack.cards & ~game.played & ~sum(self.dealt)
            | self.dealt[game.seat] & ~game.played
        )
        free &= ~sum({bare(card) for card in self.plays})
        suits = (JOKER, SPADES, HEARTS, DIAMONDS, CLUBS)
        losers = [lowest(free & suit & ~game.beating) for suit in suits]
        winners = [pick(free & suit & game.beating) for suit in suits for pick in (highest, lowest)]
        cards = winners + losers if self.guess == "won" else losers + winners
        if self.guess != "won":
            cards.sort(
                key=lambda card: (
                    bool(card & game.beating),
                    bool(card & game.led) != (self.guess == "followed"),
                )
            )
        return list(dict.fromkeys(filter(None, cards)))
