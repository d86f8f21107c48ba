"""A match between a person and some strategies, one move at a time. All of it can be stored."""

import itertools
import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np

from napoleon_sim.analysis.advice.score import Score
from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import log_line
from napoleon_sim.io.notation import parse_card
from napoleon_sim.io.rule_file import from_document, to_document
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.jobs.transcripts import next_card
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.practice.position import YOU, shown_to
from napoleon_sim.rules.cards import HAND_SIZE, Cards, bare, each, name, names
from napoleon_sim.rules.contracts import Call, Rules
from napoleon_sim.rules.game import Game

NAMES = ("You", "Ney", "Murat", "Soult", "Davout", "Lannes")  # the Emperor's marshals
_PACKETS = (3, 2)
"""The cards are dealt three at a time and then two."""
_RANDOM = random.SystemRandom()  # no seed, so none to leak


@dataclass
class Round:
    """One deal of a match, as far as it has gone."""

    dealt: list[list[Cards]]
    """Each seat's cards, in the order dealt."""
    calls: list[Call] = field(default_factory=list)
    plays: list[Cards] = field(default_factory=list)
    hinted: list[int] = field(default_factory=list)
    """The steps at which a hint was given."""

    def game(self, rules: Rules) -> Game | None:
        """Give the deal in play, or `None` while the auction goes on."""
        if len(self.calls) < len(self.dealt):
            return None
        return Game(rules, [sum(hand) for hand in self.dealt], self.calls, self.plays)


@dataclass
class PracticeMatch:
    """A match in progress. People are numbered from you, and their seats move round each deal."""

    rules: Rules
    players: int
    rounds: int
    stake: int
    opponents: list[str]
    """The opponents' names on the menu, from the one on your left."""
    first_speaker: int = 0
    turn: int = 0
    """How many moves you have made."""
    played: list[Round] = field(default_factory=list)

    @classmethod
    def from_json(cls, text: str) -> "PracticeMatch":
        stored = json.loads(text)
        rounds = [Round(**each) for each in stored["played"]]
        return cls(**stored | {"rules": from_document(stored["rules"], ""), "played": rounds})

    def check(self) -> None:
        """Raise unless play could have led here. The kernel would trust any card or call."""
        numbers = (self.players, self.rounds, self.stake, self.first_speaker, self.turn)
        if not all(isinstance(number, int) for number in numbers):
            raise ValueError("A count isn't a whole number.")
        for round_ in self.played:
            cards = set(itertools.chain(*round_.dealt)) & set(each(self.rules.pack.cards))
            sizes = [len(hand) for hand in round_.dealt]
            if sizes != [HAND_SIZE] * self.players or len(cards) != sum(sizes):
                raise ValueError("The hands aren't a deal.")
            self.rules.parse_calls([self.rules.calls[call] for call in round_.calls])
        game, yours = self.game, self.seat_of(YOU)
        to_move = game.seat if game else len(self.played[-1].calls)
        if to_move != yours and self.phase in ("bidding", "playing"):
            raise ValueError("It isn't your turn.")
        self.state()

    def to_json(self) -> str:
        rounds = [vars(each) for each in self.played]
        return json.dumps(vars(self) | {"rules": to_document(self.rules), "played": rounds})

    @property
    def game(self) -> Game | None:
        return self.played[-1].game(self.rules)

    @property
    def phase(self) -> str:
        if (game := self.game) is None:
            return "bidding"
        if not game.is_over:
            return "playing"
        return "over" if len(self.played) == self.rounds else "settled"

    @property
    def finished(self) -> int:
        """How many rounds are over."""
        return len(self.played) - (self.phase in ("bidding", "playing"))

    def seat_of(self, person: int, round_: int | None = None) -> int:
        """Give a person's seat in a round, or by default in the latest. All count from 0."""
        round_ = len(self.played) - 1 if round_ is None else round_
        return (person - self.first_speaker - round_) % self.players

    def begin(self, others: Sequence[Entrant]) -> None:
        self.first_speaker = _RANDOM.randrange(self.players)
        self._deal()
        self._move_opponents(others)

    def move(self, move: str, others: Sequence[Entrant]) -> None:
        """Make your call or card, or `next` for a new deal. An illegal move changes nothing."""
        now, game, phase = self.played[-1], self.game, self.phase
        if game is None:
            now.calls.append(
                self.rules.parse_calls([*(self.rules.calls[at] for at in now.calls), move])[-1]
            )
        elif phase == "playing":
            card = parse_card(move)
            if (
                not bare(card) & game.hand
            ):  # said here, as the game's own error would tell who has it
                raise NapError(f"{name(card)} isn't in your hand: play one that is.")
            game.play(card)
            now.plays = game.plays
        elif phase == "settled" and move == "next":
            self._deal()
        else:
            raise NapError("This deal is over: go on to the next, or start a new match.")
        self.turn += 1
        self._move_opponents(others)

    def state(self) -> dict[str, Any]:
        """Give all that you may know. The others' cards appear only as they are played."""
        now, seat = self.played[-1], self.seat_of(YOU)
        open_to = range(self.players if self.finished == len(self.played) else 0)
        return shown_to(seat, self.rules, now.dealt[seat], self.players, now.calls, now.plays) | {
            "round": len(self.played),
            "rounds": self.rounds,
            "turn": self.turn,
            "phase": self.phase,
            "chips_before": self.chips(len(self.played) - 1),
            "chips": self.chips(self.finished),
            "hands": [names(sum(now.dealt[self.seat_of(person)])) for person in open_to],
        }

    def chips(self, rounds: int) -> list[int]:
        """Give each person's chips after so many rounds."""
        won = [cast(Game, each.game(self.rules)).chips for each in self.played[:rounds]]
        return [
            self.stake + sum(chips[self.seat_of(person, at)] for at, chips in enumerate(won))
            for person in range(self.players)
        ]

    def score_before(self, round_: int) -> Score:
        """Give the score by which a round's hints are given and its decisions graded."""
        chips, yours = self.chips(round_), self.seat_of(YOU, round_)
        by_seat = (chips[(seat - yours) % self.players] for seat in range(self.players))
        return Score(tuple(by_seat), self.rounds - round_ - 1)

    def log_line(self, round_: int) -> str:
        game, yours = cast(Game, self.played[round_].game(self.rules)), self.seat_of(YOU, round_)
        deal = ([hand or 0 for hand in game.hands], game.calls, game.plays, game.tricks, game.chips)
        people = [NAMES[(seat - yours) % self.players] for seat in range(self.players)]
        is_forced = any(game.calls) and not any(game.spoken)
        score, rounds_left = self.score_before(round_)
        about: dict[str, Any] = {"deal": round_ + 1, "you": yours + 1, "names": people}
        return log_line(self.rules, *deal, is_forced, **about, score=score, rounds_left=rounds_left)

    def _deal(self) -> None:
        pack = _RANDOM.sample(list(each(self.rules.pack.cards)), HAND_SIZE * self.players)
        dealt: list[list[Cards]] = [[] for _ in range(self.players)]
        for packet, hand in itertools.product(_PACKETS, dealt):
            hand += [pack.pop() for _ in range(packet)]
        self.played.append(Round(dealt))

    def _move_opponents(self, others: Sequence[Entrant]) -> None:
        """Let the opponents call and play, until it is your turn or the deal is over."""
        now, yours = self.played[-1], self.seat_of(YOU)
        seated = [others[(seat - yours) % self.players - 1] for seat in range(self.players)]
        while (seat := len(now.calls)) not in (yours, self.players):
            node = auction_tree(self.rules, self.players).nodes[tuple(now.calls)]
            [mix] = seated[seat].bids.by_hand(node, np.array([sum(now.dealt[seat])]))
            now.calls += _RANDOM.choices(range(len(mix)), mix.tolist())
        while (game := self.game) and not game.is_over and game.seat != yours:
            table = Table(self.rules, self.players, _RANDOM.getrandbits(62), seated)
            now.plays.append(next_card(table, game.seen()))
