"""A match between a person and some strategies, one move at a time. All of it can be stored."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import log_line
from napoleon_sim.io.notation import parse_card, parse_cards
from napoleon_sim.io.rule_file import from_document, to_document
from napoleon_sim.kernel.jobs.transcripts import next_move
from napoleon_sim.kernel.table import Entrant, Table
from napoleon_sim.practice.migration import round_up_to_date
from napoleon_sim.practice.position import YOU, shown_afterwards, shown_to
from napoleon_sim.rules.cards import Cards, bare, count, each, name, names, union
from napoleon_sim.rules.contracts import PEEP, Rules, spelling
from napoleon_sim.rules.deal import Deal, Move, Phase
from napoleon_sim.rules.gathering import dealt_from, next_pack, places_of, shuffled
from napoleon_sim.rules.pool import Carry, shares
from napoleon_sim.rules.score import Score

NAMES = ("You", "Ney", "Murat", "Soult", "Davout", "Lannes", "Suchet")  # the Emperor's marshals
_RANDOM = random.SystemRandom()  # no seed, so none to leak


@dataclass
class Round:
    """One deal of a match, as far as it has gone."""

    pack: list[Cards]
    """The cards as they lay before they were dealt, from the top."""
    dues: list[int]
    """What each seat then paid into the pool."""
    deal: Deal
    hinted: list[int] = field(default_factory=list)
    """The steps at which a hint was given."""
    replayed: bool = False
    """Whether a move was taken back. What is played after that stays out of the history."""


@dataclass
class PracticeMatch:
    """A match in progress. People are numbered from you, and their seats move round each deal.

    Only the packs and the moves are stored. The chips, the pool and the stakes follow from those.
    """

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
        """Read a match, and raise unless play could have led to it. The kernel checks nothing."""
        stored = json.loads(text)
        match = cls(**stored | {"rules": from_document(stored["rules"], ""), "played": []})
        numbers = (match.players, match.rounds, match.stake, match.first_speaker, match.turn)
        if not all(isinstance(number, int) for number in numbers):
            raise ValueError("A count isn't a whole number.")
        match.rules.check_players(match.players)
        for round_ in stored["played"]:
            match._restore(**round_up_to_date(round_, match.rules))
        if not match.deal.is_over and match.deal.to_move != match.seat_of(YOU):
            raise ValueError("It isn't your turn.")
        match.state()
        return match

    def _restore(
        self, pack: list[Cards], moves: list[Move], hinted: list[int], replayed: bool = False
    ) -> None:
        if sorted(pack) != sorted(each(self.rules.pack.cards)):
            raise ValueError("The cards aren't a pack.")
        if self.finished < len(self.played):
            raise ValueError("A deal was left unfinished.")
        self.deal_from(pack)
        self.played[-1].hinted = [*map(int, hinted)]
        self.played[-1].replayed = bool(replayed)
        for move in moves:
            self.deal.apply(move)

    def to_json(self) -> str:
        rounds = [
            {
                "pack": own.pack,
                "moves": own.deal.moves,
                "hinted": own.hinted,
                "replayed": own.replayed,
            }
            for own in self.played
        ]
        return json.dumps(vars(self) | {"rules": to_document(self.rules), "played": rounds})

    @property
    def deal(self) -> Deal:
        return self.played[-1].deal

    @property
    def phase(self) -> str:
        if not self.deal.is_over:
            return self.deal.phase.value
        return "over" if len(self.played) == self.rounds else "settled"

    @property
    def finished(self) -> int:
        """How many rounds are over."""
        return sum(own.deal.is_over for own in self.played)

    def seat_of(self, person: int, round_: int | None = None) -> int:
        """Give a person's seat in a round, or by default in the latest. All count from 0."""
        round_ = len(self.played) - 1 if round_ is None else round_
        return (person - self.first_speaker - round_) % self.players

    def begin(self, others: Sequence[Entrant]) -> None:
        self.first_speaker = _RANDOM.randrange(self.players)
        self.deal_from(shuffled(self.rules, _RANDOM))
        self._move_opponents(others)

    def deal_from(self, pack: list[Cards]) -> None:
        """Take what is due to the pool, and deal the next round."""
        left = self.deal.left if self.played else Carry()
        dues, carry = left.opened(self.rules.pool, self.players)
        self.played.append(Round(pack, dues, dealt_from(pack, self.rules, self.players, carry)))

    def move(self, move: str, others: Sequence[Entrant]) -> None:
        """Make your move, or `next` for a new deal. An illegal move changes nothing."""
        if not self.deal.is_over:
            self.deal.apply(read_move(self.deal, move))
        elif self.phase == "settled" and move == "next":
            self.deal_from(next_pack(self.played[-1].pack, self.deal, _RANDOM))
        else:
            raise NapError("This deal is over: go on to the next, or start a new match.")
        self.turn += 1
        self._move_opponents(others)

    def go_back(self, step: int) -> None:
        """Take back your move at a step of the latest deal, and all that came after it."""
        now = self.played[-1]
        earlier = self.deal.before(step) if 0 <= step < len(self.deal.moves) else None
        if earlier is None or earlier.to_move != self.seat_of(YOU):
            raise NapError(f"Step {step} of this deal wasn't your move: go back to one that was.")
        now.deal, now.replayed = earlier, True
        now.hinted = [own for own in now.hinted if own <= step]
        self.turn += 1

    def note_hint(self) -> None:
        if self.deal.is_over:
            raise NapError("This deal is over, so there is nothing to hint at.")
        self.played[-1].hinted = sorted({*self.played[-1].hinted, len(self.deal.moves)})

    def state(self) -> dict[str, Any]:
        """Give all that you may know. The others' cards appear only as they are played."""
        now, seat, chips = self.played[-1], self.seat_of(YOU), self.chips()
        places = places_of(seat, self.deal.dealt_in) if seat < self.deal.dealt_in else []
        return shown_to(seat, self.deal, [now.pack[place] for place in places]) | {
            "round": len(self.played),
            "rounds": self.rounds,
            "turn": self.turn,
            "phase": self.phase,
            "dues": self._by_person(now.dues),
            "chips_before": self._chips_as_dealt(len(self.played) - 1),
            "chips": chips,
            "pool": self.stake * self.players - sum(chips),
            "shared": self._shared(),
            "next_stakes": self.deal.left.stakes if self.phase == "settled" else None,
            "hands": self._open_hands() if self.deal.is_over else [],
            "replayed": now.replayed,
        }

    def chips(self) -> list[int]:
        """Give each person's chips now. Whatever they lack between them is in the pool."""
        deal = self.deal
        peeps = [-self.rules.peep if seat in deal.peeps else 0 for seat in range(self.players)]
        won = self._by_person(deal.chips if deal.is_over else peeps)
        parts = zip(self._chips_as_dealt(len(self.played) - 1), won, self._shared(), strict=True)
        return [*map(sum, parts)]

    def won_so_far(self) -> int:
        """Give what you had won when the last finished deal ended."""
        if self.deal.is_over:
            return self.chips()[YOU] - self.stake
        paid = self.played[-1].dues[self.seat_of(YOU)]
        return self._chips_as_dealt(self.finished)[YOU] + paid - self.stake

    def score_before(self, round_: int) -> Score:
        """Give the score by which a round's hints are given and its decisions graded."""
        chips = self._by_seat(self._chips_as_dealt(round_), round_)
        return Score(tuple(chips), self.rounds - round_ - 1)

    def log_line(self, round_: int) -> str:
        yours, (score, rounds_left) = self.seat_of(YOU, round_), self.score_before(round_)
        about: dict[str, Any] = {"deal": round_ + 1, "you": yours + 1}
        about |= {"names": self._by_seat(NAMES, round_), "score": score, "rounds_left": rounds_left}
        return log_line(self.rules, shown_afterwards(yours, self.played[round_].deal), **about)

    def _chips_as_dealt(self, round_: int) -> list[int]:
        """Give each person's chips once a round's dues are paid, and before its first call."""
        chips = [self.stake] * self.players
        for at, own in enumerate(self.played[: round_ + 1]):
            won = own.deal.chips if at < round_ else [0] * self.players
            for person in range(self.players):
                seat = self.seat_of(person, at)
                chips[person] += won[seat] - own.dues[seat]
        return chips

    def _shared(self) -> list[int]:
        """Give each person's share of a pool that the end of the match has left."""
        left = self.deal.left.pool if self.phase == "over" else 0
        return self._by_person(shares(left, self.players))

    def _open_hands(self) -> list[list[str]]:
        """Name the cards with which each person played the finished deal, if you may see them."""
        deal = shown_afterwards(self.seat_of(YOU), self.deal)
        hands = [names(hand or shown) for hand, shown in zip(deal.hands, deal.shown, strict=True)]
        return self._by_person([*hands, []])

    def _by_person(self, by_seat: Sequence[Any]) -> list[Any]:
        return [by_seat[self.seat_of(person)] for person in range(self.players)]

    def _by_seat(self, by_person: Sequence[Any], round_: int) -> list[Any]:
        yours = self.seat_of(YOU, round_)
        return [by_person[(seat - yours) % self.players] for seat in range(self.players)]

    def _move_opponents(self, others: Sequence[Entrant]) -> None:
        """Let the opponents move, until it is your turn or the deal is over."""
        deal, yours = self.deal, self.seat_of(YOU)
        seated = self._by_seat([others[0], *others], len(self.played) - 1)
        while not deal.is_over and deal.to_move != yours:
            table = Table(self.rules, self.players, _RANDOM.getrandbits(62), seated, deal.carry)
            deal.apply(next_move(table, deal.seen_by(deal.to_move)))


def read_move(deal: Deal, text: str) -> Move:
    if deal.phase is Phase.BIDDING:
        return PEEP if spelling(text) == "peep" else deal.rules.parse_call(text, deal.spoken)
    if deal.phase is Phase.DISCARDING:
        cards = [*map(bare, parse_cards(text))]
        if count(union(cards)) < len(cards):
            raise NapError(f"A card is given twice: throw {deal.bid.draw} different ones.")
        return union(cards)
    card = parse_card(text)
    if not bare(card) & deal.hand:  # said here, as the deal's own error would tell who has it
        raise NapError(f"{name(card)} isn't in your hand: play one that is.")
    return card
