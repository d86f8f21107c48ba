"""One seat's decisions, valued: which call, and which card."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from napoleon_sim.analysis.advice.judges import Effort, Judge, Value, judge_for
from napoleon_sim.analysis.advice.notes import Kind, Note
from napoleon_sim.analysis.advice.reading import read_calls
from napoleon_sim.analysis.advice.suits import SuitNames, by_preference, opening_leads
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.errors import NapError
from napoleon_sim.kernel.jobs.sampler import Clue, one_known
from napoleon_sim.kernel.jobs.transcripts import next_card
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.kernel.players import Player
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.rules.cards import Cards
from napoleon_sim.rules.contracts import PASS, Call
from napoleon_sim.rules.game import Game
from napoleon_sim.strategies import STRONGEST, Strategy, load_entrants
from napoleon_sim.strategies.players.expert import EXPERT


class Verdict(NamedTuple):
    """Options in the analysis's own suits, with the names to turn them back."""

    values: dict[Option, Value]
    suits: SuitNames
    notes: list[Note]
    judge: Judge

    @property
    def deals(self) -> int:
        return max(value.deals for value in self.values.values())


@dataclass(frozen=True)
class Advisor:
    setup: Setup
    opponents: Entrant
    player: Player
    """Who plays the advised seat's cards."""
    effort: Effort
    notes: tuple[Note, ...] = ()
    """What holds for all its advice."""

    def calls(self, hand: Cards, before: tuple[Call, ...], lead: Cards = 0) -> Verdict:
        """Each legal call, with its best lead, or with `lead` if there is one."""
        rules, seat = self.setup.rules, len(before)
        suits = SuitNames(hand, [lead])
        leads = partial(opening_leads, suits.inside(lead or hand), suits.inside(hand))
        may_be_forced = not any(before) and rules.forced_seat(self.setup.players) == seat
        families = [
            [
                Option((*before, call), card)
                for card in (leads(rules.contract(max(call, 1))) if call or may_be_forced else [0])
            ]
            for call in rules.legal_calls(before)
        ]
        clues = one_known(self.setup.players, seat, suits.inside(hand))
        judge, notes = self.judge(before, seat, clues, sum(map(len, families)))
        return self._verdict(judge.score(judge.best_of_each(families)), suits, notes, judge)

    def cards(
        self, hand: Cards, calls: Sequence[Call], seat: int, plays: Sequence[Cards]
    ) -> Verdict:
        """Each legal card, after the whole auction and the cards played so far."""
        suits = SuitNames(hand, plays)
        hand, plays = suits.inside(hand), [suits.inside(card) for card in plays]
        game = position_after(self.setup, hand, calls, seat, plays)
        clues = [Clue(*known) for known in zip(game.shown, game.voids, strict=True)]
        # For one trick, or none, a declarer may well lead a short suit.
        if self.opponents.player.opens_long_suit and game.rules.contract(game.contract).target > 1:
            clues[game.declarer] = clues[game.declarer]._replace(long_suit=game.trumps)
        clues[seat] = Clue(hand)
        # First, so that it is the one named among equals.
        natural = next_card(self.setup.table([self.opponents._replace(player=EXPERT)]), game)
        contract = game.rules.contract(game.contract)
        legal = by_preference(game.legal) if plays else opening_leads(hand, hand, contract)
        cards = sorted(legal, key=lambda card: card != natural)
        options = [Option(tuple(calls), plays=(*plays, card)) for card in cards]
        judge, notes = self.judge(calls, seat, clues, len(options))
        return self._verdict(judge.score(options), suits, notes, judge)

    def judge(
        self, calls: Sequence[Call], seat: int, clues: Sequence[Clue], options: int
    ) -> tuple[Judge, list[Note]]:
        seated = [self.opponents] * self.setup.players
        seated[seat] = self.opponents._replace(player=self.player)
        reading = read_calls(self.setup, self.opponents, calls, seat, clues)
        trial = Trial(self.setup.table(seated), reading.sampler, seat)
        judge = judge_for(self.setup, trial, self.effort, options, reading.affordable)
        return judge, [*reading.notes, *self.notes]

    def against(self, opponents: Entrant) -> "Advisor":
        """An advisor that samples, for other opponents."""
        effort = self.effort if self.effort.deals else Effort(precision=0.1)
        return replace(self, opponents=opponents, effort=effort)

    def _verdict(
        self, values: dict[Option, Value], suits: SuitNames, notes: list[Note], judge: Judge
    ) -> Verdict:
        verdict = Verdict(values, suits, notes, judge)
        if judge.gave_up(verdict.deals):
            notes.append(Note(Kind.GAVE_UP, number=verdict.deals))
        return verdict


def position_after(
    setup: Setup, hand: Cards, calls: Sequence[Call], seat: int, plays: Sequence[Cards]
) -> Game:
    """The deal as one seat sees it, which must be that seat's turn."""
    hands = [hand if other == seat else None for other in range(setup.players)]
    game = Game(setup.rules, hands, calls)
    if game.contract == PASS:
        raise NapError("All passed, so the deal is thrown in and has no play: check the calls.")
    for card in plays:
        game.play(card)
    if game.is_over:
        raise NapError("All five tricks are over: give only the cards played before your turn.")
    if game.seat != seat:
        raise NapError(
            f"Trick {game.trick + 1}: it is seat {game.seat + 1}'s turn, not seat "
            f"{seat + 1}'s: give every card played before yours."
        )
    return game


def advisor_for(setup: Setup, opponents: Strategy, player: Player, effort: Effort) -> Advisor:
    effort.check(setup.players)
    [others] = load_entrants([opponents], setup.rules, setup.players)
    is_stand_in = opponents is STRONGEST and others.name != str(STRONGEST)
    notes = (Note(Kind.UNSOLVED, detail=setup.flags),) if is_stand_in else ()
    return Advisor(setup, others, player, effort, notes)
