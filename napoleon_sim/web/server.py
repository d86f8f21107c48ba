"""Starting the server."""

import gc
import socket
from collections.abc import Callable, Sequence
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
    app = create_app(Menu(rules, opponents), Store(data, warn))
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
        uvicorn.Server(config).run([listener])


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port), backlog=256)
    except OSError:
        raise NapError(
            f"Port {port} is in use, or not allowed: choose another with --port."
        ) from None
