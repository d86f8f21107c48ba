"""The routes of matches, puzzles and progress."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Response
from pydantic import BaseModel

from napoleon_sim.analysis.seating import names_of
from napoleon_sim.api.options import whole
from napoleon_sim.errors import NapError
from napoleon_sim.io.rule_file import from_document
from napoleon_sim.practice import deal_store
from napoleon_sim.practice.backlog import Backlog
from napoleon_sim.practice.coach import coaching
from napoleon_sim.practice.match import PracticeMatch
from napoleon_sim.practice.match_store import (
    add_match,
    drop_match,
    load_match,
    save_match,
)
from napoleon_sim.practice.puzzles import answer_puzzle, ask_puzzle, keep_puzzle, next_due
from napoleon_sim.practice.refusals import MovedOn
from napoleon_sim.practice.schema import Database
from napoleon_sim.practice.store import Store
from napoleon_sim.practice.trainer import Trainer
from napoleon_sim.web.labels import titles
from napoleon_sim.web.learning_routes import learning_routes
from napoleon_sim.web.menu import Menu
from napoleon_sim.web.requests import AtTable, Log, SentLog, as_reply, download
from napoleon_sim.web.rule_controls import described
from napoleon_sim.web.thinking import Thinking

MAX_ROUNDS = 100
MAX_CHIPS = 1_000_000
"""The most chips with which each player may start a match."""
_SECONDS_FOR_GRADING = 0.5
"""Long enough, as a rule, for a deal that has just ended to count in the answer."""
PuzzleId = Annotated[int, Path(ge=0, lt=1 << 62)]


class NewMatch(AtTable):
    rounds: int | str | None = None
    chips: int | str | None = None


class NewDrill(AtTable):
    kind: str


class MoveRequest(BaseModel):
    move: str
    turn: int | None = None
    """The `turn` of the state that it answers. With it, a move is never played twice."""


class StepBack(BaseModel):
    step: int
    """The place, among the deal's `events`, of the move to take back."""
    turn: int | None = None


def practice_routes(menu: Menu, store: Store, thinking: Thinking) -> APIRouter:
    trainer = Trainer(store, menu.strategies, thinking.tell)
    backlog, routes = Backlog(store, trainer, thinking.in_spare_time), APIRouter()
    for part in (_match_routes, _training_routes):
        routes.include_router(part(menu, store, trainer, backlog, thinking))
    routes.include_router(learning_routes(menu, trainer, thinking))
    backlog.catch_up()
    return routes


def _match_routes(
    menu: Menu, store: Store, trainer: Trainer, backlog: Backlog, thinking: Thinking
) -> APIRouter:
    routes = APIRouter(prefix="/api/matches")

    def loaded(key: str) -> PracticeMatch:
        return store.run(lambda database: load_match(database, key))

    def shown(key: str, match: PracticeMatch) -> dict[str, Any]:
        return {
            "id": key,
            "opponents": names_of(trainer.others_in(match)),
            "notice": store.notice,
        } | match.state()

    @routes.post("", status_code=201)
    def start(asked: NewMatch) -> dict[str, Any]:
        rounds, chips = (
            whole(asked.rounds, "rounds", 8, 1, MAX_ROUNDS),
            whole(asked.chips, "chips", 100, 1, MAX_CHIPS),
        )
        match = PracticeMatch(asked.rules_on(menu), asked.players, rounds, chips, asked.opponents)
        match.begin(thinking.answer(trainer.others_in, match))
        return shown(store.run(lambda database: add_match(database, match)), match)

    @routes.get("/{key}")
    def state(key: str) -> dict[str, Any]:
        match = loaded(key)
        thinking.answer(trainer.others_in, match)  # its rules may need solving again
        return shown(key, match)

    @routes.delete("/{key}", status_code=204)
    def leave(key: str) -> None:
        store.run(lambda database: drop_match(database, key))

    def changed(
        key: str, answering: int | None, change: Callable[[PracticeMatch], None]
    ) -> dict[str, Any]:
        """Make a change to the match and store it, unless its turn isn't the one answered."""
        match = loaded(key)
        turn, hinted = match.turn, match.played[-1].hinted
        if answering in (None, turn):
            change(match)

        def keep(database: Database) -> None:
            stored = load_match(database, key)
            if stored.turn != turn or match.turn == turn:
                raise MovedOn("The match has moved on, perhaps in another tab: reload it.")
            if stored.played[-1].hinted != hinted:  # a hint was given meanwhile
                match.played[len(stored.played) - 1].hinted = stored.played[-1].hinted
            save_match(database, key, match)

        store.run(keep)
        if match.deal.is_over:
            backlog.catch_up()
        return shown(key, match)

    @routes.post("/{key}/moves")
    def move(key: str, asked: MoveRequest) -> dict[str, Any]:
        return changed(key, asked.turn, lambda own: own.move(asked.move, trainer.others_in(own)))

    @routes.post("/{key}/back")
    def go_back(key: str, asked: StepBack) -> dict[str, Any]:
        return changed(key, asked.turn, lambda own: own.go_back(asked.step))

    @routes.get("/{key}/hint")
    def hint(key: str) -> dict[str, Any]:
        def note(database: Database) -> PracticeMatch:
            match = load_match(database, key)
            match.note_hint()
            save_match(database, key, match)
            return match

        return as_reply(thinking.answer(trainer.hint, store.run(note)))

    @routes.get("/{key}/lesson")
    def lesson(key: str, hinted: str) -> dict[str, Any]:
        return thinking.answer(trainer.lesson, loaded(key), hinted)._asdict()

    @routes.get("/{key}/coach")
    def coach(key: str) -> dict[str, Any]:
        match = loaded(key)
        if not match.finished:
            raise NapError("The coach speaks after a deal: finish this one first.")
        grades = thinking.answer(trainer.grades, key, match)
        return coaching(grades, match.won_so_far(), match.phase == "over")

    @routes.get("/{key}/log")
    def log(key: str) -> Response:
        match = loaded(key)
        return download("".join(map(match.log_line, range(match.finished))), "nap-match.jsonl")

    return routes


def _training_routes(
    menu: Menu, store: Store, trainer: Trainer, backlog: Backlog, thinking: Thinking
) -> APIRouter:
    routes = APIRouter(prefix="/api")

    def so_far(read: Callable[[Database], dict[str, Any]]) -> dict[str, Any]:
        """Answer from the deals graded by now, and say how many are still `waiting`."""
        if store.run(deal_store.count_waiting):
            backlog.catch_up(_SECONDS_FOR_GRADING)
        return store.run(
            lambda database: read(database) | {"waiting": deal_store.count_waiting(database)}
        )

    @routes.get("/progress")
    def progress() -> dict[str, Any]:
        return so_far(deal_store.progress) | {"notice": store.notice}

    @routes.get("/history")
    def whole_log() -> Response:
        return download(store.run(deal_store.history), "nap-history.jsonl")

    @routes.delete("/history", status_code=204)
    def forget() -> None:
        store.delete_all()

    @routes.get("/puzzles")
    def due() -> dict[str, Any]:
        found = so_far(next_due)
        return found | {"puzzle": found["puzzle"] and _with_its_table(found["puzzle"])}

    @routes.post("/puzzles")
    def from_log(log: SentLog, asked: Annotated[Log, Query()]) -> dict[str, Any]:
        rules = asked.rules_on(menu)
        return thinking.answer(trainer.learn_from, log, rules, asked.name, asked.seat)

    @routes.post("/drills", status_code=201)
    def drill(asked: NewDrill) -> dict[str, Any]:
        found = thinking.answer(trainer.drill, asked.rules_on(menu), asked.players, asked.kind)
        return _with_its_table(
            store.run(lambda database: ask_puzzle(database, keep_puzzle(database, found, True)))
        )

    @routes.get("/puzzles/{key}")
    def puzzle(key: PuzzleId) -> dict[str, Any]:
        return _with_its_table(store.run(lambda database: ask_puzzle(database, key)))

    @routes.post("/puzzles/{key}/answer")
    def answer(key: PuzzleId, asked: MoveRequest) -> dict[str, Any]:
        return store.run(lambda database: answer_puzzle(database, key, asked.move, asked.turn))

    return routes


def _with_its_table(puzzle: dict[str, Any]) -> dict[str, Any]:
    """Describe for the page the rules and the opponents that a puzzle's answer rests on."""
    opponents = puzzle["opponents"] and titles(puzzle["opponents"])
    return puzzle | {
        "table": described(from_document(puzzle["rule_file"], "")),
        "opponents": opponents,
    }
