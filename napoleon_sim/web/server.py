"""Starting the server."""

import gc
import logging
import socket
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

import uvicorn

from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.api.advice import advise
from napoleon_sim.api.options import DEFAULT_PLAYERS, Shared, rules_from, setting_up, whole
from napoleon_sim.errors import NapError
from napoleon_sim.io.files import PathLike
from napoleon_sim.practice.store import Store
from napoleon_sim.strategies import as_strategy, name_of
from napoleon_sim.strategies.bidders.solved_file import is_solved_file, read_solved
from napoleon_sim.web.app import create_app
from napoleon_sim.web.menu import Menu
from napoleon_sim.web.thinking import Thinking

DEFAULT_PORT = 8052


def serve(
    port: Any,
    opponents: Sequence[str],
    data: PathLike | None,
    options: Shared,
    ready: Callable[[str], None],
    warn: Callable[[str], None],
) -> None:
    """Serve until Ctrl-C. `ready` is told the address once answers will be quick."""
    rules = rules_from(options)
    thinking = Thinking()
    app = create_app(Menu(rules, opponents), Store(data, warn), thinking)
    with _listening(whole(port, "port", DEFAULT_PORT, 0, 65535)) as listener:
        for strategy in map(as_strategy, opponents):  # so that a fault shows now
            path = name_of(strategy.bidder)
            players = (
                read_solved(path).header["players"] if is_solved_file(path) else DEFAULT_PLAYERS
            )
            with setting_up({"rules": rules}, min(players, rules.pack.most_players)) as setup:
                entrants_for(setup, [strategy])
        advise("AS KS 9S 4H 2D", bids="pass", deals=1)
        gc.set_threshold(700)  # Python's own, which the command raises for the sake of short runs
        ready(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        config = uvicorn.Config(
            app, log_level="error", timeout_graceful_shutdown=1, proxy_headers=False
        )
        _Server(config, thinking).run([listener])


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


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port), backlog=256)
    except OSError:
        raise NapError(
            f"Port {port} is in use, or not allowed: choose another with --port."
        ) from None
