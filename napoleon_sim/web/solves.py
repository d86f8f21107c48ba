"""How a first-use solve is going, for the page to show while it waits."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from napoleon_sim.runner import Progress


class Solves:
    def __init__(self) -> None:
        self.latest: dict[str, Any] = {}
        """Empty when nothing is being solved. Solves run one at a time."""

    @contextmanager
    def watched(self) -> Iterator[Progress]:
        own: dict[str, Any] = {}

        def tell(label: str, done: int, total: int) -> None:
            if label.startswith("Solving"):
                own.update(label=label, done=done, total=total)
                self.latest = own

        try:
            yield tell
        finally:
            if self.latest is own:
                self.latest = {}
