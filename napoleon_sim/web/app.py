"""The routes."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict
from starlette.exceptions import HTTPException

from napoleon_sim.api.advice import advise
from napoleon_sim.api.deals import review
from napoleon_sim.api.options import whole
from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import count_lines
from napoleon_sim.present.result import Result
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.web.guard import Guard, refusal
from napoleon_sim.web.practice.matches import Matches
from napoleon_sim.web.menu import Menu
from napoleon_sim.web.practice.match import Practice
from napoleon_sim.web.solves import Solves

MAX_DEALS, MAX_ROUNDS, MAX_CHIPS, MAX_LOG_LINES = 200_000, 100, 1_000_000, 200
_NOT_JSON = 'The request is not a JSON object: send one, such as {"move": "pass"}.'
_THINKING_AT_ONCE = 2
"""Each answer uses every core already, and each thread that thinks keeps a heap of its own."""


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid")

    players: int = 4
    rules: str | None = None
    settle: str | None = None
    pack: int | None = None
    joker: bool | None = None
    opponents: list[str] = []

    def rules_on(self, menu: Menu) -> Rules:
        return menu.rules(self.rules, settle=self.settle, pack=self.pack, joker=self.joker)


class Question(Table):
    hand: str
    bids: str = ""
    play: str | None = None
    deals: str | None = None
    seed: str | None = None
    score: str | None = None
    rounds_left: str | None = None


class Log(Table):
    seat: int | None = None


class NewMatch(Table):
    rounds: int | str | None = None
    chips: int | str | None = None


class Move(BaseModel):
    move: str


def _worded(result: Result) -> dict[str, Any]:
    return result.to_dict() | {"headline": result._headline(), "footer": result._footer()}


def create_app(menu: Menu) -> FastAPI:
    app = FastAPI(title="Nap", openapi_url=None)
    matches, thinking = Matches(), ThreadPoolExecutor(_THINKING_AT_ONCE)

    solves = Solves()

    @app.get("/api/solving")
    def solving() -> dict[str, Any]:
        return solves.latest

    @app.get("/api/menu")
    def describe() -> dict[str, Any]:
        return menu.describe()

    @app.get("/api/advice")
    def advice(asked: Annotated[Question, Query()]) -> dict[str, Any]:
        question: dict[str, Any] = {
            "rules": asked.rules_on(menu),
            "opponents": menu.strategies(asked.opponents),
            "play": menu.player(asked.play),
            "deals": whole(asked.deals, "deals", 0, 1, MAX_DEALS) or None,
        }
        question |= {"bids": asked.bids, "players": asked.players, "seed": asked.seed}
        question |= {"score": asked.score, "rounds_left": asked.rounds_left}
        with solves.watched() as question["progress"]:
            return _worded(thinking.submit(advise, asked.hand, **question).result())

    @app.post("/api/review")
    async def review_log(request: Request, asked: Annotated[Log, Query()]) -> dict[str, Any]:
        log = await request.body()
        if count_lines(log) > MAX_LOG_LINES:
            raise NapError(
                f"The page reviews up to {MAX_LOG_LINES} lines: use nap review for more."
            )
        how: dict[str, Any] = {
            "rules": asked.rules_on(menu),
            "opponents": menu.strategies(asked.opponents),
        }
        with solves.watched() as how["progress"]:
            return _worded(
                await asyncio.wrap_future(thinking.submit(review, log, seat=asked.seat, **how))
            )

    @app.post("/api/matches", status_code=201)
    def start(asked: NewMatch) -> dict[str, Any]:
        rules, opponents = asked.rules_on(menu), menu.strategies(asked.opponents)
        with solves.watched() as progress:
            practice = Practice(
                rules,
                asked.players,
                whole(asked.rounds, "rounds", 8, 1, MAX_ROUNDS),
                whole(asked.chips, "chips", 100, 1, MAX_CHIPS),
                opponents,
                progress,
            )
        return {"id": matches.add(practice)} | practice.state()

    @app.get("/api/matches/{key}")
    def state(key: str) -> dict[str, Any]:
        with matches.using(key) as practice:
            return {"id": key} | practice.state()

    @app.delete("/api/matches/{key}", status_code=204)
    def leave(key: str) -> None:
        matches.drop(key)

    @app.post("/api/matches/{key}/moves")
    def move(key: str, asked: Move) -> dict[str, Any]:
        with matches.using(key) as practice:
            practice.move(asked.move)
            return {"id": key} | practice.state()

    @app.get("/api/matches/{key}/hint")
    def hint(key: str) -> dict[str, Any]:
        with matches.using(key) as practice:
            return _worded(thinking.submit(practice.hint).result())

    @app.get("/api/matches/{key}/coach")
    def coach(key: str) -> dict[str, Any]:
        with matches.using(key) as practice:
            return thinking.submit(practice.coach).result()

    @app.get("/api/matches/{key}/log")
    def log(key: str) -> Response:
        with matches.using(key) as practice:
            saved_as = {"Content-Disposition": 'attachment; filename="nap-match.jsonl"'}
            return Response(practice.log(), headers=saved_as, media_type="application/x-ndjson")

    for kind in (NapError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(Guard)
    return app


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        is_unread = error.status_code == 400  # too deep or too long a number for Python's reader
        return refusal(error.status_code, _NOT_JSON if is_unread else error.detail)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        if first["loc"] == ("body",) or first["type"] == "json_invalid":
            return refusal(400, _NOT_JSON)
        return refusal(400, f"{first['loc'][-1]}: {first['msg']}.")
    return refusal(400, str(error))
