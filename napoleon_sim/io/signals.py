"""The signals that ask a run to stop: Ctrl-C, `kill`, and the closing of its terminal."""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

ENDINGS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
"""Python lets these end a program with no cleaning up. Windows has no SIGHUP."""
STOPS = [signal.SIGINT, *ENDINGS]


@contextmanager
def handling(signals: Iterable[signal.Signals], handler: Any) -> Iterator[None]:
    """Inside, these signals go to `handler`, but for any that is ignored, as under `nohup`.

    Only the main thread can say so: in any other this does nothing.
    """
    with ExitStack() as restoring:
        if threading.current_thread() is threading.main_thread():
            for each in signals:
                if signal.getsignal(each) not in (signal.SIG_IGN, None):
                    restoring.callback(signal.signal, each, signal.signal(each, handler))
        yield
