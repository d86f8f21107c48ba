"""A match between a person and some strategies, one move at a time. All of it can be stored."""

import itertools
import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import log_line
from napoleon_sim.io.notation import parse_card
from napoleon_sim.io.rule_file import from_document, to_document
from napoleon_sim.kernel.jobs.transcripts import next_move
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.practice.position import YOU, shown_to
from napoleon_sim.rules.cards import HAND_SIZE, Cards, bare, each, name, names
from napoleon_sim.rules.contracts import Call, Rules
from napoleon_sim.rules.deal import Deal, Move, Phase
from napoleon_sim.rules.score import Score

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

    def deal(self, rules: Rules) -> Deal:
        return Deal(rules, [sum(hand) for hand in self.dealt], self.calls, self.plays)

    def record(self, deal: Deal) -> None:
        self.calls, self.plays = list(deal.spoken), deal.plays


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
        if not self.deal.is_over and self.deal.to_move != self.seat_of(YOU):
            raise ValueError("It isn't your turn.")
        self.state()

    def to_json(self) -> str:
        rounds = [vars(each) for each in self.played]
        return json.dumps(vars(self) | {"rules": to_document(self.rules), "played": rounds})

    @property
    def deal(self) -> Deal:
        return self.played[-1].deal(self.rules)

    @property
    def phase(self) -> str:
        if not (deal := self.deal).is_over:
            return deal.phase.value
        return "over" if len(self.played) == self.rounds else "settled"

    @property
    def finished(self) -> int:
        """How many rounds are over."""
        return len(self.played) - (not self.deal.is_over)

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
        deal = self.deal
        if not deal.is_over:
            self.played[-1].record(deal.after(_read_move(deal, move)))
        elif self.phase == "settled" and move == "next":
            self._deal()
        else:
            raise NapError("This deal is over: go on to the next, or start a new match.")
        self.turn += 1
        self._move_opponents(others)

    def state(self) -> dict[str, Any]:
        """Give all that you may know. The others' cards appear only as they are played."""
        now, seat = self.played[-1], self.seat_of(YOU)
        open_to = range(self.players if self.finished == len(self.played) else 0)
        return shown_to(seat, self.deal, now.dealt[seat]) | {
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
        won = [each.deal(self.rules).chips for each in self.played[:rounds]]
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
        deal, yours = self.played[round_].deal(self.rules), self.seat_of(YOU, round_)
        people = [NAMES[(seat - yours) % self.players] for seat in range(self.players)]
        score, rounds_left = self.score_before(round_)
        about: dict[str, Any] = {"deal": round_ + 1, "you": yours + 1, "names": people}
        about |= {"score": score, "rounds_left": rounds_left}
        return log_line(self.rules, deal, **about)

    def _deal(self) -> None:
        pack = _RANDOM.sample(list(each(self.rules.pack.cards)), HAND_SIZE * self.players)
        dealt: list[list[Cards]] = [[] for _ in range(self.players)]
        for packet, hand in itertools.product(_PACKETS, dealt):
            hand += [pack.pop() for _ in range(packet)]
        self.played.append(Round(dealt))

    def _move_opponents(self, others: Sequence[Entrant]) -> None:
        """Let the opponents call and play, until it is your turn or the deal is over."""
        deal, yours = self.deal, self.seat_of(YOU)
        seated = [others[(seat - yours) % self.players - 1] for seat in range(self.players)]
        while not deal.is_over and deal.to_move != yours:
            table = Table(self.rules, self.players, _RANDOM.getrandbits(62), seated)
            deal.apply(next_move(table, deal.seen_by(deal.to_move)))
        self.played[-1].record(deal)


def _read_move(deal: Deal, text: str) -> Move:
    if deal.phase is Phase.BIDDING:
        return deal.rules.parse_call(text, deal.spoken)
    card = parse_card(text)
    if not bare(card) & deal.hand:  # said here, as the deal's own error would tell who has it
        raise NapError(f"{name(card)} isn't in your hand: play one that is.")
    return card
