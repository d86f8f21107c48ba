"""What the routes are asked, and what they share."""

from typing import Annotated, Any

from fastapi import Depends, Request, Response
from pydantic import BaseModel, ConfigDict

from napoleon_sim.analysis.figures import Result
from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import count_lines
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.web.labels import with_labels
from napoleon_sim.web.menu import Menu
from napoleon_sim.web.rule_controls import changed

MAX_LOG_LINES = 200


class AtTable(BaseModel):
    model_config = ConfigDict(extra="forbid")

    players: int = 4
    rules: str | None = None
    settle: str | None = None
    pack: int | None = None
    joker: bool | None = None
    all_pass: str | None = None
    min_bid: int | None = None
    misere: str | None = None
    misere_trumps: bool | None = None
    stakes: str | None = None
    opponents: list[str] = []

    def rules_on(self, menu: Menu) -> Rules:
        book = menu.rules(self.rules)
        own = changed(book, self.min_bid, self.misere, self.misere_trumps, self.stakes)
        return load_rules(own, **self.model_dump(include={"settle", "pack", "joker", "all_pass"}))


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
    reply, account = result.to_dict(), result.account()
    reply.update(headline=account.headline, footer=account.footer)
    for row in reply.get("bad_lines", []):
        row["cause"] = with_labels(row["cause"])
    return reply | {
        key: list(map(with_labels, reply[key])) for key in ("notes", "errors") if key in reply
    }


def download(content: str | bytes, name: str) -> Response:
    kind = "text/html" if name.endswith(".html") else "application/x-ndjson"
    return Response(
        content, headers={"Content-Disposition": f'attachment; filename="{name}"'}, media_type=kind
    )
