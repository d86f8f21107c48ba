"""Starting the server."""

import gc
import logging
import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from types import FrameType
from typing import Any

import uvicorn

from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.api.advice import advise
from napoleon_sim.api.options import DEFAULT_PLAYERS, Shared, rules_from, setting_up, whole
from napoleon_sim.errors import NapError, option
from napoleon_sim.io.files import PathLike
from napoleon_sim.practice.store import Store
from napoleon_sim.rules.contracts import Rules
from napoleon_sim.strategies import as_strategy, name_of
from napoleon_sim.strategies.bidders.solved_file import is_solved_file, read_solved
from napoleon_sim.web.app import create_app
from napoleon_sim.web.menu import Menu
from napoleon_sim.web.phone import local_addresses, new_key
from napoleon_sim.web.thinking import Thinking

DEFAULT_PORT = 8052


def serve(
    port: Any,
    opponents: Sequence[str],
    data: PathLike | None,
    phone: bool,
    options: Shared,
    ready: Callable[[str, list[str]], None],
    warn: Callable[[str], None],
) -> None:
    """Serve until Ctrl-C.

    Once answers will be quick, `ready` is told the address for this machine, and with `phone`
    those for the local network, which carry the key.
    """
    rules, thinking = rules_from(options), Thinking()
    hosts, key = (local_addresses(), new_key()) if phone else ([], None)
    with ExitStack() as opened:
        port = whole(port, "port", DEFAULT_PORT, 0, 65535)
        own = opened.enter_context(_listening("127.0.0.1", port))
        port = own.getsockname()[1]
        listeners = [own, *(opened.enter_context(_listening(host, port)) for host in hosts)]
        app = create_app(Menu(rules, opponents), Store(data, warn), thinking, hosts, key)
        _warm_up(rules, opponents)
        gc.set_threshold(700)  # Python's own, which the command raises for the sake of short runs
        ready(f"http://127.0.0.1:{port}/", [f"http://{host}:{port}/?key={key}" for host in hosts])
        config = uvicorn.Config(
            app, log_level="error", timeout_graceful_shutdown=1, proxy_headers=False, ws="none"
        )
        _Server(config, thinking).run(listeners)


def _warm_up(rules: Rules, opponents: Sequence[str]) -> None:
    """Compile now, and show now any fault in a strategy of the user's own."""
    for strategy in map(as_strategy, opponents):
        path = name_of(strategy.bidder)
        players = read_solved(path).header["players"] if is_solved_file(path) else DEFAULT_PLAYERS
        with setting_up({"rules": rules}, min(players, max(rules.sizes, default=players))) as setup:
            entrants_for(setup, [strategy])
    advise("AS KS 9S 4H 2D", bids="pass", deals=1)


class _Server(uvicorn.Server):
    """Ctrl-C ends the work in hand, so that each request gets its answer before the server goes."""

    def __init__(self, config: uvicorn.Config, thinking: Thinking) -> None:
        super().__init__(config)
        self._thinking = thinking
        # A request that is cut off by Ctrl-C is no fault, and not worth a traceback.
        logging.getLogger("uvicorn.error").addFilter(lambda _: not thinking.is_stopping)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._thinking.is_stopping = True
        super().handle_exit(sig, frame)


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), backlog=256)
    except OSError:
        raise NapError(
            f"Port {port} of {host} is in use, or not allowed: "
            f"choose another with {option('port')}."
        ) from None
    # Each connection inherits this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
