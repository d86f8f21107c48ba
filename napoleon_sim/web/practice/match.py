"""A match between a person and the strongest strategy, one move at a time, with a coach."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import advise_call
from napoleon_sim.analysis.advice.cards import advise_card
from napoleon_sim.analysis.advice.judges import Effort
from napoleon_sim.analysis.advice.score import Score
from napoleon_sim.analysis.decisions import PRECISION, Decision, decisions_of, luck_of, skill_of
from napoleon_sim.analysis.seating import check_opponents, entrants_for, names_of
from napoleon_sim.api.options import DEFAULT_SEED, setting_up
from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import log_line
from napoleon_sim.io.notation import parse_card
from napoleon_sim.io.recalled import Recalled
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.jobs.transcripts import next_card
from napoleon_sim.kernel.table import Table
from napoleon_sim.present.advice import Advice, CardAdvice
from napoleon_sim.present.result import Result
from napoleon_sim.rules.cards import HAND_SIZE, JOKER, SUITS, Cards, bare, each, name, names
from napoleon_sim.rules.contracts import Call, Rules
from napoleon_sim.rules.game import Game
from napoleon_sim.runner import Progress
from napoleon_sim.strategies import STRONGEST, Strategy
from napoleon_sim.strategies.players.expert import EXPERT

YOU = 0
"""People are numbered clockwise from you, and keep their numbers as the deal passes."""
_PACKETS = (3, 2)


def _legal_cards(game: Game) -> list[str]:
    """A joker that opens is there once for each suit that it may name."""
    if game.plays or not game.legal & JOKER or not game.rules.contract(game.contract).trumps:
        return names(game.legal)
    return [*names(game.legal & ~JOKER), *(f"JK:{suit}" for suit in reversed(SUITS))]


class Practice:
    def __init__(
        self,
        rules: Rules,
        players: int,
        rounds: int,
        chips: int,
        opponents: Sequence[Strategy],
        progress: Progress | None = None,
    ) -> None:
        rules.check_players(players)
        self.rules, self.players, self.rounds, self.stake = rules, players, rounds, chips
        check_opponents(opponents, players)
        with setting_up({"rules": rules, "players": players, "progress": progress}) as setup:
            _, *others = entrants_for(setup, [STRONGEST, *opponents])  # hints need `solved` too
        self._others = others * ((players - 1) // len(others))
        """By person, from the one on your left."""
        self._dice = random.SystemRandom()  # no seed, so none to leak
        self._first_speaker = self._dice.randrange(players)
        self._deals: list[Game] = []
        self._coaching: list[list[Decision]] = []
        self._deal()

    @property
    def phase(self) -> str:
        if self._game is None:
            return "bidding"
        if not self._game.is_over:
            return "playing"
        return "over" if len(self._deals) == self.rounds else "settled"

    def move(self, move: str) -> None:
        """Your call or card, or `next` for a new deal. An illegal move changes nothing."""
        if self.phase == "bidding":
            self._call(
                self.rules.parse_calls([*(self.rules.calls[at] for at in self._calls), move])[-1]
            )
        elif self._game and self.phase == "playing":
            self._play(self._game, parse_card(move))
        elif self.phase == "settled" and move == "next":
            return self._deal()
        else:
            raise NapError("This deal is over: go on to the next, or start a new match.")
        return self._let_the_others_move()

    def state(self) -> dict[str, Any]:
        """All that you may know. The others' cards appear only as they are played."""
        seat, game, is_settled = (
            self._seat_of(YOU, self._round),
            self._game,
            self.phase in ("settled", "over"),
        )
        legal = [self.rules.calls[call] for call in self.rules.legal_calls(self._calls)]
        earlier = self._chips(self._round)
        return {
            "rules": self.rules.name,
            "opponents": names_of(self._others),
            "round": self._round + 1,
            "rounds": self.rounds,
            "phase": self.phase,
            "dealer": self._person_at(self.players - 1),
            "chips_before": earlier,
            "chips": self._chips(len(self._deals)),
            "dealt": [name(card) for card in self._dealt[seat]],
            "legal": _legal_cards(game) if game else legal,
            "events": list(self._events()),
            "declarer": self._person_at(game.declarer) if game and game.contract else None,
            "contract": self.rules.calls[game.contract] if game else None,
            "has_trumps": bool(game and game.trumps & ~JOKER),
            "hands": [
                names(sum(self._dealt[self._seat_of(person, self._round)]))
                for person in range(self.players if is_settled else 0)
            ],
        }

    def hint(self) -> Result:
        seat = self._seat_of(YOU, self._round)
        hand = sum(self._dealt[seat])
        chips = self._chips(self._round)
        by_seat = tuple(chips[self._person_at(at)] for at in range(self.players))
        with self._advisor(self._round, Score(by_seat, self.rounds - self._round - 1)) as advisor:
            if self._game is None:
                return Advice.of(advise_call(advisor, hand, tuple(self._calls), 0))
            if self._game.is_over:
                raise NapError("This deal is over, so there is nothing to hint at.")
            return CardAdvice.of(
                advise_card(advisor, hand, self._game.spoken, seat, self._game.plays)
            )

    def coach(self) -> dict[str, Any]:
        """What your decisions cost in the last finished deal, and your skill and luck so far."""
        if not self._deals:
            raise NapError("The coach speaks after a deal: finish this one first.")
        for number in range(len(self._coaching), len(self._deals)):
            with self._advisor(number) as advisor:
                seat = self._seat_of(YOU, number) + 1
                self._coaching.append(
                    list(
                        decisions_of(
                            advisor,
                            Recalled([self._deals[number]], set(), [None] * self.players),
                            number + 1,
                            seat,
                            {},
                        )
                    )
                )
        skill = skill_of(each for deal in self._coaching for each in deal)
        chips = self._chips(len(self._deals))[YOU] - self.stake
        totals = (
            {"chips": chips} | skill.named("skill") | luck_of(chips, skill).named("luck", "luck_")
        )
        last: list[dict[str, Any]] = [each._asdict() | {"notes": []} for each in self._coaching[-1]]
        return {"decisions": last, "seed": DEFAULT_SEED, **totals}

    def log(self) -> str:
        """The finished deals, for `nap review`."""
        return "".join(
            log_line(
                self.rules,
                [hand or 0 for hand in game.hands],
                *(
                    game.calls,
                    game.plays,
                    game.tricks,
                    game.chips,
                    any(game.calls) and not any(game.spoken),
                ),
                deal=number + 1,
                you=self._seat_of(YOU, number) + 1,
            )
            for number, game in enumerate(self._deals)
        )

    @contextmanager
    def _advisor(self, round_: int, score: Score | None = None) -> Iterator[Advisor]:
        with setting_up({"rules": self.rules, "players": self.players}) as setup:
            people = sorted(
                range(1, self.players), key=lambda person: self._seat_of(person, round_)
            )
            others = [self._others[person - 1] for person in people]
            yield Advisor(setup, others, EXPERT, Effort(precision=PRECISION), score)

    def _seat_of(self, person: int, round_: int) -> int:
        return (person - self._first_speaker - round_) % self.players

    def _person_at(self, seat: int) -> int:
        return (seat + self._first_speaker + self._round) % self.players

    def _chips(self, rounds: int) -> list[int]:
        return [
            self.stake
            + sum(
                game.chips[self._seat_of(person, at)]
                for at, game in enumerate(self._deals[:rounds])
            )
            for person in range(self.players)
        ]

    def _deal(self) -> None:
        pack = self._dice.sample(list(each(self.rules.pack.cards)), HAND_SIZE * self.players)
        self._dealt: list[list[Cards]] = [[] for _ in range(self.players)]
        for packet in _PACKETS:
            for hand in self._dealt:
                hand += [pack.pop() for _ in range(packet)]
        self._round = len(self._deals)
        self._calls: list[Call] = []
        self._game: Game | None = None
        self._let_the_others_move()

    def _call(self, call: Call) -> None:
        self._calls.append(call)
        if len(self._calls) == self.players:
            self._game = Game(self.rules, [sum(hand) for hand in self._dealt], self._calls)
            if self._game.is_over:
                self._deals.append(self._game)

    def _play(self, game: Game, card: Cards) -> None:
        if (
            not bare(card) & game.hand
        ):  # said here, since the game's own error would tell who holds it
            raise NapError(f"{name(card)} isn't in your hand: play one that is.")
        game.play(card)
        if game.is_over:
            self._deals.append(game)

    def _let_the_others_move(self) -> None:
        yours = self._seat_of(YOU, self._round)
        seated = [self._others[self._person_at(seat) - 1] for seat in range(self.players)]
        while self._game is None and len(self._calls) != yours:
            node = auction_tree(self.rules, self.players).nodes[tuple(self._calls)]
            [mix] = seated[len(self._calls)].bids.by_hand(
                node, np.array([sum(self._dealt[len(self._calls)])])
            )
            self._call(self._dice.choices(range(len(mix)), mix.tolist())[0])
        while (game := self._game) and not game.is_over and game.seat != yours:
            table = Table(self.rules, self.players, self._dice.getrandbits(62), seated)
            self._play(game, next_card(table, game))

    def _events(self) -> Iterator[dict[str, Any]]:
        """The calls and the cards in order. The card that ends a trick says who took it."""
        for seat, call in enumerate(self._calls):
            yield {"who": self._person_at(seat), "call": self.rules.calls[call]}
        if self._game:
            replay = Game(self.rules, self._game.hands, self._game.calls)
            for card in self._game.plays:
                event = {"who": self._person_at(replay.seat), "card": name(card)}
                replay.play(card)
                yield event if replay.table else event | {"taken_by": self._person_at(replay.seat)}
