"""The app: its routes and page, and how it refuses."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from napoleon_sim.errors import BadLines, NapError
from napoleon_sim.io.files import PathLike
from napoleon_sim.practice.refusals import Gone, MovedOn, NoRoom, Unavailable
from napoleon_sim.practice.store import Store
from napoleon_sim.web.guard import Guard, refusal
from napoleon_sim.web.labels import with_labels
from napoleon_sim.web.menu import Menu
from napoleon_sim.web.phone import KeyCheck
from napoleon_sim.web.practice_routes import practice_routes
from napoleon_sim.web.question_routes import question_routes
from napoleon_sim.web.reading import faults_in
from napoleon_sim.web.thinking import Abandoned, Thinking

_STATUSES: dict[type, int] = {
    Gone: 404,
    MovedOn: 409,
    NoRoom: 429,
    Unavailable: 503,
    Abandoned: 503,
}
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_NOT_JSON = 'The request is not a JSON object: send one, such as {"move": "pass"}.'


def create_app(
    menu: Menu,
    store: Store,
    thinking: Thinking | None = None,
    hosts: Sequence[str] = (),
    key: str | None = None,
) -> FastAPI:
    """Make the app. With a `key`, it also answers on the local network, at `hosts`."""
    app, thinking = FastAPI(title="Nap", openapi_url=None), thinking or Thinking()

    @app.get("/api/menu")
    def describe() -> dict[str, Any]:
        return menu.describe() | {"notice": store.notice}

    @app.get("/api/solving")
    async def waiting_for(tag: str | None = None) -> dict[str, Any]:
        return thinking.waiting_for(tag)

    app.include_router(question_routes(menu, thinking))
    app.include_router(practice_routes(menu, store, thinking))
    for kind in (Abandoned, NapError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.mount("/", _Page(directory=Path(__file__).parents[1] / "front", html=True))
    if key:
        app.add_middleware(KeyCheck, key=key)
    app.add_middleware(Guard, hosts=hosts)
    return app


class _Page(StaticFiles):
    """The page's files. Python would take their types from Windows' fallible registry."""

    def file_response(self, full_path: PathLike, *more: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *more, **options)
        response.headers["Content-Type"] = _TYPES.get(Path(full_path).suffix, "text/plain")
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
    message = with_labels(error.message) if isinstance(error, NapError) else str(error)
    if isinstance(error, BadLines):
        return refusal(400, message, **faults_in(error.lines))
    return refusal(_STATUSES.get(type(error), 400), message)
