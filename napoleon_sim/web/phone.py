"""Letting a phone on the local network in, and nobody else.

It listens on private IPv4 addresses, and never on a public one. With none, only the computer itself
is served, whose own browser needs no key. Windows doesn't mark a VPN's tunnel, so there it may not
be listed last.
"""

import secrets
import socket
from contextlib import suppress
from ipaddress import IPv4Address
from urllib.parse import urlencode

import psutil
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from napoleon_sim.web.guard import LOOPBACK, refusal

_KEY_BYTES = 16
_COOKIE_SECONDS = 30 * 86_400
_LIKELIEST_FIRST = ("192.168.", "10.", "172.")
"""Home routers favour the first. Docker and WSL make networks in the last that no phone is on."""
_ELSEWHERE = ("203.0.113.1", 9)
"""An address that is reserved for examples, so that only the default route leads to it."""
_NO_KEY = (
    "This browser hasn't been let in. Scan the code that nap serve shows on the computer, or open "
    "the whole address printed there. It changes each time the server starts."
)


def local_addresses() -> list[str]:
    """List this machine's addresses on local networks that are up, the likeliest first.

    That is the default route's, unless it is the end of a tunnel, as a VPN's is.
    """
    is_up = {name: stats.isup for name, stats in psutil.net_if_stats().items()}
    is_tunnel = {
        IPv4Address(each.address): bool(each.ptp)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and is_up.get(name, True)
    }
    default = _default_routes_address()

    def doubts(own: IPv4Address) -> list[bool]:
        outside = [not str(own).startswith(start) for start in _LIKELIEST_FIRST]
        return [is_tunnel[own], own != default, *outside]

    local = sorted(own for own in is_tunnel if not (own.is_global or own.is_loopback))
    return [str(own) for own in sorted(local, key=doubts)]


def _default_routes_address() -> IPv4Address | None:
    """Ask the system which address it would send from. To connect a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as unused:
        unused.connect(_ELSEWHERE)
        return IPv4Address(unused.getsockname()[0])
    return None


def new_key() -> str:
    return secrets.token_urlsafe(_KEY_BYTES)


class KeyCheck:
    """Refuses a request from the network unless it has the key, in its address or in a cookie.

    A key in the address earns the cookie, so a browser needs to open that address only once.
    """

    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._key = app, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, (reached_at, port) = Request(scope), scope["server"]
        cookie = f"nap-key-{port}"  # a browser shares cookies among a host's ports
        is_in_address = self._is_key(request.query_params.get("key", ""))
        is_local = reached_at in LOOPBACK and request.url.hostname in LOOPBACK
        if not (is_local or is_in_address or self._is_key(request.cookies.get(cookie, ""))):
            is_api = scope["path"].startswith("/api/")
            refused = refusal(403, _NO_KEY) if is_api else PlainTextResponse(_NO_KEY, 403)
            return await refused(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if is_in_address and message["type"] == "http.response.start":
                terms = f"Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("Set-Cookie", f"{cookie}={self._key}; {terms}")
            await send(message)

        asked = request.query_params.multi_items()
        rest = urlencode([pair for pair in asked if pair[0] != "key"]).encode()
        return await self._app({**scope, "query_string": rest}, receive, send_with_cookie)

    def _is_key(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self._key.encode())
