"""What practice needs of the analyses."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from napoleon_sim.analysis.advice.advisor import Advisor
from napoleon_sim.analysis.advice.calls import advise_call
from napoleon_sim.analysis.advice.cards import advise_card
from napoleon_sim.analysis.advice.score import Score
from napoleon_sim.analysis.decisions import PRECISION
from napoleon_sim.analysis.seating import check_opponents, entrants_for
from napoleon_sim.analysis.values.judges import Effort
from napoleon_sim.api.options import setting_up
from napoleon_sim.errors import NapError, unknown
from napoleon_sim.io.deal_log import Seating, read_log
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.table import Entrant
from napoleon_sim.practice.coach import Grade, grade_deal
from napoleon_sim.practice.match import PracticeMatch
from napoleon_sim.practice.position import YOU
from napoleon_sim.practice.puzzles import DRILLS, Puzzle, find_drill, keep_puzzle
from napoleon_sim.practice.store import Database, Store
from napoleon_sim.present.advice import Advice, CardAdvice
from napoleon_sim.present.result import Result
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.runner import Progress
from napoleon_sim.strategies import STRONGEST, Strategy
from napoleon_sim.strategies.players.expert import EXPERT


class Trainer:
    """Hints, grades and drills. None of its thinking is done while the store is locked."""

    def __init__(
        self, store: Store, named: Callable[[Sequence[str]], list[Strategy]], progress: Progress
    ) -> None:
        """`named` gives the opponents that a match knows only by name."""
        self._store, self._named, self._progress = store, named, progress
        self.opponents = lru_cache(maxsize=16)(self._opponents)

    def _opponents(self, rules: Rules, players: int, chosen: tuple[str, ...]) -> list[Entrant]:
        """From the one on your left."""
        strategies = self._named(chosen)
        with setting_up({"rules": rules, "players": players, "progress": self._progress}) as setup:
            check_opponents(strategies, players)
            _, *others = entrants_for(setup, [STRONGEST, *strategies])  # hints need `solved` too
        return others * ((players - 1) // len(others))

    def others_in(self, match: PracticeMatch) -> list[Entrant]:
        return self.opponents(match.rules, match.players, tuple(match.opponents))

    @contextmanager
    def advisor(
        self, rules: Rules, others: list[Entrant], seat: int, score: Score | None = None
    ) -> Iterator[Advisor]:
        by_seat = others[len(others) - seat :] + others[: len(others) - seat]
        with setting_up({"rules": rules, "players": len(others) + 1}) as setup:
            yield Advisor(setup, by_seat, EXPERT, Effort(precision=PRECISION), score)

    def hint(self, match: PracticeMatch) -> Result:
        now, game, seat = match.played[-1], match.game, match.seat_of(YOU)
        chips = match.chips(match.finished)
        score = Score(
            tuple(chips[(at - seat) % match.players] for at in range(match.players)),
            match.rounds - len(match.played),
        )
        with self.advisor(match.rules, self.others_in(match), seat, score) as advisor:
            hand = sum(now.dealt[seat])
            if game is None:
                return Advice.of(advise_call(advisor, hand, tuple(now.calls), 0))
            return CardAdvice.of(advise_card(advisor, hand, game.spoken, seat, game.plays))

    def grades(self, match: str | None = None) -> list[list[Grade]]:
        """Of one match's finished deals, or of all. Any that lack them are graded first."""
        rows = (
            "SELECT id, line, opponents, hinted, grades FROM deals WHERE match = coalesce(?, "
            "match) ORDER BY id"
        )
        stored = self._store.run(lambda database: database.execute(rows, [match]).fetchall())
        return [json.loads(grades) if grades else self._grade(*deal) for *deal, grades in stored]

    def _grade(self, key: int, line: str, chosen: str, hinted: str) -> list[Grade]:
        [(_, deal)], seat = read_log(line.encode(), load_rules(), []), json.loads(line)["you"]
        rules, players = deal.game.rules, deal.game.players
        try:
            others = self.opponents(rules, players, tuple(json.loads(chosen)))
        except NapError:  # they were given on an earlier command line
            others = self.opponents(rules, players, ())
        with self.advisor(rules, others, seat - 1) as advisor:
            grades, puzzles = grade_deal(advisor, deal, key, seat, json.loads(hinted))

        def keep(database: Database) -> None:
            if database.execute(
                "UPDATE deals SET grades = ? WHERE id = ?", (json.dumps(grades), key)
            ).rowcount:
                for puzzle in puzzles:
                    keep_puzzle(database, puzzle)

        self._store.run(keep)
        return grades

    def learn_from(self, log: bytes, rules: Rules, person: str | None, own_seat: int | None) -> int:
        """Make puzzles of one person's mistakes in a log, and say how many there were."""
        found, wanted = [], (person or "").casefold()
        for number, deal in read_log(log, rules, [], Seating(own_seat or 0)):
            for seat, name in enumerate(deal.names, start=1):
                if (
                    (name.casefold() == wanted)
                    if name and wanted
                    else (not wanted and seat == own_seat)
                ):
                    others = self.opponents(deal.game.rules, deal.game.players, ())
                    with self.advisor(deal.game.rules, others, seat - 1) as advisor:
                        found += grade_deal(advisor, deal, number, seat, ())[1]
        return len(
            self._store.run(lambda database: {keep_puzzle(database, each) for each in found})
        )

    def drill(self, rules: Rules, players: int, kind: str) -> Puzzle:
        if kind not in DRILLS:
            raise unknown("drill", kind, DRILLS)
        with self.advisor(rules, self.opponents(rules, players, ()), 0) as advisor:
            return find_drill(advisor, kind)
