"""What practice needs of the analyses."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from weakref import WeakValueDictionary

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import advise_call
from napoleon_sim.analysis.advice.discard import advise_discard
from napoleon_sim.analysis.advice.next_card import advise_card
from napoleon_sim.analysis.decisions import PRECISION
from napoleon_sim.analysis.figures import Result
from napoleon_sim.analysis.seating import check_opponents, entrants_for, names_of
from napoleon_sim.analysis.survey.primer import Primer, primer_for
from napoleon_sim.analysis.values.judges import Effort
from napoleon_sim.api.options import setting_up
from napoleon_sim.errors import NapError, quoted, unknown
from napoleon_sim.io.deal_log import Seating, read_log
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.practice.coach import Grade, grade_deal
from napoleon_sim.practice.deal_store import StoredDeal, deals_of, keep_grades, load_ungraded
from napoleon_sim.practice.habits import HABITS
from napoleon_sim.practice.match import PracticeMatch, read_move
from napoleon_sim.practice.puzzles import DRILLS, Puzzle, find_drill, keep_mistakes
from napoleon_sim.practice.schema import Database
from napoleon_sim.practice.store import Store
from napoleon_sim.present.advice import word_call, word_card, word_discard
from napoleon_sim.present.lessons import Lesson, lesson_at
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.rules.deal import Phase
from napoleon_sim.rules.score import Score
from napoleon_sim.runner import Progress
from napoleon_sim.strategies import STRONGEST, Strategy
from napoleon_sim.strategies.players.expert import EXPERT


class Trainer:
    """Gives hints, grades and drills. None of its thinking is done while the store is locked."""

    def __init__(
        self, store: Store, named: Callable[[Sequence[str]], list[Strategy]], progress: Progress
    ) -> None:
        """`named` gives the opponents that a match knows only by name."""
        self._store, self._named, self._progress = store, named, progress
        self._being_graded = WeakValueDictionary[int, threading.Lock]()
        self.opponents = lru_cache(maxsize=16)(self._opponents)
        self.primer = lru_cache(maxsize=16)(self._primer)
        self._replay_grades = lru_cache(maxsize=128)(self._grade_replay)

    def _opponents(self, rules: Rules, players: int, chosen: tuple[str, ...]) -> list[Entrant]:
        """Load an entrant for each opponent, from the one on your left."""
        strategies = self._named(chosen)
        with setting_up({"rules": rules, "players": players, "progress": self._progress}) as setup:
            check_opponents(strategies, players)
            _, *others = entrants_for(setup, [STRONGEST, *strategies])  # hints need `solved` too
        return others * ((players - 1) // len(others))

    def _primer(self, rules: Rules, players: int) -> Primer:
        with setting_up({"rules": rules, "players": players, "progress": self._progress}) as setup:
            return primer_for(setup)

    def others_in(self, match: PracticeMatch) -> list[Entrant]:
        return self.opponents(match.rules, match.players, tuple(match.opponents))

    @contextmanager
    def advisor(
        self, rules: Rules, others: list[Entrant], seat: int, score: Score | None = None
    ) -> Iterator[Advisor]:
        """Lend an advisor for `seat`. `others` are the opponents, from the one on its left."""
        by_seat = others[len(others) - seat :] + others[: len(others) - seat]
        with setting_up({"rules": rules, "players": len(others) + 1}) as setup:
            yield Advisor(setup, by_seat, EXPERT, Effort(precision=PRECISION, is_usual=True), score)

    def hint(self, match: PracticeMatch) -> Result:
        deal, score = match.deal.seen_by(match.deal.to_move), match.score_before(match.finished)
        with self.advisor(match.rules, self.others_in(match), deal.to_move, score) as advisor:
            if deal.phase is Phase.BIDDING:
                return word_call(advise_call(advisor, deal))
            if deal.phase is Phase.DISCARDING:
                return word_discard(advise_discard(advisor, deal))
            return word_card(advise_card(advisor, deal))

    def lesson(self, match: PracticeMatch, hinted: str) -> Lesson:
        """Say what the crib or the maxims make of your turn, beside the move that was hinted."""
        if match.deal.is_over:
            raise NapError("This deal is over: go on to the next.")
        deal = match.deal.seen_by(match.deal.to_move)
        if (move := read_move(deal, hinted)) not in deal.legal:
            raise NapError(f"{quoted(hinted)} isn't a move here: give the hint's.")
        return lesson_at(self.primer(match.rules, match.players), deal, move)

    def grades(self, key: str, match: PracticeMatch) -> list[list[Grade]]:
        """Give the grades of each finished deal of a match, first grading any that lacks them."""
        for deal, grades in self._store.run(partial(deals_of, match=key)).values():
            if grades is None:
                self.grade(deal)
        stored, found = self._store.run(partial(deals_of, match=key)), []
        for at, own in enumerate(match.played[: match.finished]):
            if own.replayed:
                lists = map(json.dumps, (match.opponents, own.hinted))
                found.append(self._replay_grades(match.log_line(at), *lists))
            elif at in stored:
                found.append(stored[at][1] or [])
        return found

    def _grade_replay(self, line: str, opponents: str, hinted: str) -> list[Grade]:
        """Grade a deal that was played again. Nothing of it is stored, so it doesn't count."""
        return self._graded(StoredDeal.read(0, line, opponents, hinted))[0]

    def grade(self, key: int) -> None:
        """Grade a stored deal and keep its puzzles, unless that has been done meanwhile."""
        with self._being_graded.setdefault(key, threading.Lock()):
            if stored := self._store.run(partial(load_ungraded, key=key)):
                self._grade(stored)

    def _graded(self, stored: StoredDeal) -> tuple[list[Grade], list[Puzzle]]:
        rules, players = stored.deal.known.rules, stored.deal.known.players
        try:
            others = self.opponents(rules, players, stored.opponents)
        except NapError:  # they were given on an earlier command line
            others = self.opponents(rules, players, ())
        with self.advisor(rules, others, stored.seat - 1) as advisor:
            grades, puzzles = grade_deal(
                advisor, stored.deal, stored.key, stored.seat, stored.hinted
            )
        return grades, [replace(own, opponents=names_of(others)) for own in puzzles]

    def _grade(self, stored: StoredDeal) -> None:
        grades, puzzles = self._graded(stored)

        def keep(database: Database) -> None:
            if keep_grades(database, stored.key, grades):
                keep_mistakes(database, puzzles)

        self._store.run(keep)

    def learn_from(
        self, log: bytes, rules: Rules, person: str | None, own_seat: int | None
    ) -> dict[str, int]:
        """Make puzzles of one person's mistakes in a log, and say how many there were."""
        found = []
        for number, deal in read_log(log, rules, [], Seating(own_seat or 0)):
            seat, known = deal.seat_of(person) if person else own_seat, deal.known
            if seat and 1 <= seat <= known.players:
                others = self.opponents(known.rules, known.players, ())
                with self.advisor(known.rules, others, seat - 1) as advisor:
                    _, puzzles = grade_deal(advisor, deal, number, seat, ())
                found += [replace(own, opponents=names_of(others)) for own in puzzles]
        return self._store.run(partial(keep_mistakes, puzzles=found))

    def drill(self, rules: Rules, players: int, kind: str) -> Puzzle:
        if kind not in (*DRILLS, *HABITS):
            raise unknown("drill", kind, DRILLS)
        others = self.opponents(rules, players, ())
        with self.advisor(rules, others, 0) as advisor:
            return replace(find_drill(advisor, kind), opponents=names_of(others))
