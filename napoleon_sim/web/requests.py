"""What the routes are asked, and what they share."""

from typing import Annotated, Any

from fastapi import Depends, Request, Response
from pydantic import Field

from napoleon_sim.analysis.figures import Result
from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import count_lines
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.web.labels import footer_in_words, with_labels
from napoleon_sim.web.menu import Menu
from napoleon_sim.web.rule_controls import RuleControls

MAX_LOG_LINES = 200


class AtTable(RuleControls):
    players: int = 4
    rules: str | None = None
    opponents: list[str] = Field(default_factory=list)

    def rules_on(self, menu: Menu) -> Rules:
        return self.on_top_of(menu.rules(self.rules))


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
    footer = footer_in_words(account.footer, reply["play"], reply["opponents"])
    reply.update(headline=account.headline, footer=footer)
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
