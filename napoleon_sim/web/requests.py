"""What the routes are asked, and what they share."""

from typing import Annotated, Any

from fastapi import Depends, Request, Response
from pydantic import BaseModel, ConfigDict

from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import count_lines
from napoleon_sim.present.result import Result
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.web.menu import Menu

MAX_LOG_LINES = 200


class AtTable(BaseModel):
    model_config = ConfigDict(extra="forbid")

    players: int = 4
    rules: str | None = None
    settle: str | None = None
    pack: int | None = None
    joker: bool | None = None
    opponents: list[str] = []

    def rules_on(self, menu: Menu) -> Rules:
        return menu.rules(self.rules, settle=self.settle, pack=self.pack, joker=self.joker)


class Log(AtTable):
    seat: int | None = None
    name: str | None = None


async def log_in(request: Request) -> bytes:
    log = await request.body()
    if count_lines(log) > MAX_LOG_LINES:
        raise NapError(f"The page reads up to {MAX_LOG_LINES} lines: use nap review for more.")
    return log


SentLog = Annotated[bytes, Depends(log_in)]


def as_reply(result: Result) -> dict[str, Any]:
    return result.to_dict() | {"headline": result._headline(), "footer": result._footer()}


def download(content: str | bytes, name: str) -> Response:
    kind = "text/html" if name.endswith(".html") else "application/x-ndjson"
    return Response(
        content, headers={"Content-Disposition": f'attachment; filename="{name}"'}, media_type=kind
    )
