"""The app, and the routes that keep nothing."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from napoleon_sim.analysis.pocket import POCKET_DEALS, pocket_of
from napoleon_sim.api.advice import advise
from napoleon_sim.api.deals import review
from napoleon_sim.api.options import setting_up, whole
from napoleon_sim.errors import NapError
from napoleon_sim.io.files import PathLike
from napoleon_sim.practice.refusals import Busy, Gone, MovedOn, NoRoom
from napoleon_sim.practice.store import Store
from napoleon_sim.present.pocket import pocket_page
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.web.guard import Guard, refusal
from napoleon_sim.web.menu import Menu
from napoleon_sim.web.phone import KeyCheck
from napoleon_sim.web.practice_routes import practice_routes
from napoleon_sim.web.requests import AtTable, Log, SentLog, as_reply, download
from napoleon_sim.web.thinking import Abandoned, Thinking

MAX_DEALS = 200_000
_STATUSES: dict[type, int] = {Gone: 404, MovedOn: 409, NoRoom: 429, Busy: 503, Abandoned: 503}
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_NOT_JSON = 'The request is not a JSON object: send one, such as {"move": "pass"}.'


class Question(AtTable):
    hand: str
    bids: str = ""
    play: str | None = None
    deals: str | None = None
    seed: str | None = None
    score: str | None = None
    rounds_left: str | None = None


def create_app(
    menu: Menu,
    store: Store,
    thinking: Thinking | None = None,
    hosts: Sequence[str] = (),
    key: str | None = None,
) -> FastAPI:
    """With a `key`, it also answers on the local network, at the addresses in `hosts`."""
    app, thinking = FastAPI(title="Nap", openapi_url=None), thinking or Thinking()

    @lru_cache(maxsize=4)
    def pocket_for(rules: Rules, players: int) -> bytes:
        with setting_up({"rules": rules, "players": players, "progress": thinking.tell}) as setup:
            return pocket_page(setup, *pocket_of(setup, POCKET_DEALS))

    @app.get("/api/menu")
    def describe() -> dict[str, Any]:
        return menu.describe() | {"notice": store.notice}

    @app.get("/api/solving")
    async def waiting_for(tag: str | None = None) -> dict[str, Any]:
        return thinking.waiting_for(tag)

    @app.get("/api/advice")
    def advice(asked: Annotated[Question, Query()]) -> dict[str, Any]:
        question = asked.model_dump(
            include={"hand", "bids", "players", "seed", "score", "rounds_left"}
        )
        question |= {
            "rules": asked.rules_on(menu),
            "opponents": menu.strategies(asked.opponents),
            "play": menu.player(asked.play),
            "deals": whole(asked.deals, "deals", 0, 1, MAX_DEALS) or None,
        }
        return as_reply(thinking.answer(advise, **question, progress=thinking.tell))

    @app.post("/api/review")
    def review_log(log: SentLog, asked: Annotated[Log, Query()]) -> dict[str, Any]:
        how = {"rules": asked.rules_on(menu), "opponents": menu.strategies(asked.opponents)}
        return as_reply(
            thinking.answer(review, log, seat=asked.seat, **how, progress=thinking.tell)
        )

    @app.get("/api/pocket")
    def pocket(asked: Annotated[AtTable, Query()]) -> Response:
        return download(
            thinking.answer(pocket_for, asked.rules_on(menu), asked.players), "nap.html"
        )

    app.include_router(practice_routes(menu, store, thinking))
    for kind in (Abandoned, NapError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.mount("/", _Page(directory=Path(__file__).with_name("static"), html=True))
    if key:
        app.add_middleware(KeyCheck, key=key)
    app.add_middleware(Guard, hosts=hosts)
    return app


class _Page(StaticFiles):
    """The page's files. Python would take their types from Windows' fallible registry."""

    def file_response(self, full_path: PathLike, *more: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *more, **options)
        response.headers["Content-Type"] = _TYPES[Path(full_path).suffix]
        return response


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        is_unread = error.status_code == 400  # too deep or too long a number for Python's reader
        return refusal(error.status_code, _NOT_JSON if is_unread else error.detail)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        if first["loc"] == ("body",) or first["type"] == "json_invalid":
            return refusal(400, _NOT_JSON)
        return refusal(400, f"{first['loc'][-1]}: {first['msg']}.")
    return refusal(_STATUSES.get(type(error), 400), str(error))
