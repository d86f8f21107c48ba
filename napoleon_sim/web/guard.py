"""What every request must pass before it reaches a route."""

import asyncio
from collections.abc import Sequence

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from napoleon_sim.errors import listed
from napoleon_sim.web.thinking import ASKER, Asker

MAX_REQUEST_BYTES = 4096
MAX_LOG_BYTES = 200_000
MAX_IN_FLIGHT = 32
SECONDS_FOR_A_BODY = 5
"""A body that never comes mustn't hold its place in flight for good."""
_TAKE_A_LOG = ("/api/review", "/api/reading", "/api/puzzles", "/api/text")
LOOPBACK = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def refusal(status: int, message: str, **more: object) -> JSONResponse:
    return JSONResponse({"error": message, **more}, status)


class Guard:
    def __init__(self, app: ASGIApp, hosts: Sequence[str] = ()) -> None:
        """`hosts` are the addresses that it answers to, besides this machine's own."""
        self._app, self._in_flight = app, 0
        self._hosts = (*LOOPBACK, *hosts)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if refused := self._refusal(scope):
            return await refused(scope, receive, send_with_headers)
        self._in_flight += 1
        try:
            await self._pass_on(scope, receive, send_with_headers)
        finally:
            self._in_flight -= 1
        return None

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, is_api = headers.get("host", ""), scope["path"].startswith("/api/")
        name, _, port = host.partition(":")
        if name.lower() not in self._hosts or not (port or "80").isdigit():
            return refusal(403, f"This server answers only as {listed(self._hosts)}.")
        is_foreign = headers.get("origin", f"http://{host}") != f"http://{host}"
        if is_foreign or (is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")):
            return refusal(403, "This server answers only its own page.")
        if "transfer-encoding" in headers:
            return refusal(411, "Give the request a Content-Length.")
        size = (
            int(headers.get("content-length", 0)) + len(scope["query_string"]) + len(scope["path"])
        )
        limit = MAX_LOG_BYTES if scope["path"] in _TAKE_A_LOG else MAX_REQUEST_BYTES
        if size > limit:
            return refusal(413, f"This request may hold {limit:,} bytes: send less.")
        if is_api and self._in_flight >= MAX_IN_FLIGHT:
            return refusal(429, f"{MAX_IN_FLIGHT} requests are waiting already: try again shortly.")
        return None

    async def _pass_on(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Take in the whole body first, and then watch for the asker's leaving."""
        request = Request(scope, receive)
        try:
            body = await asyncio.wait_for(request.body(), SECONDS_FOR_A_BODY)
        except (ClientDisconnect, TimeoutError):
            cut_short = refusal(408, "The request didn't arrive whole: send it again.")
            return await cut_short(scope, receive, send)

        ASKER.set(asker := Asker(request.headers.get("x-request-tag", "")))
        leaving = asyncio.ensure_future(receive())
        leaving.add_done_callback(lambda _: asker.has_left.set())
        unread = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await asyncio.shield(leaving)

        try:
            await self._app(scope, receive_again, send)
        finally:
            leaving.cancel()
