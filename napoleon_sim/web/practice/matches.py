"""The practice matches that the server is keeping."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from fastapi import HTTPException

from napoleon_sim.web.practice.match import Practice

MAX_MATCHES, IDLE_SECONDS = 200, 3600


@dataclass
class _Kept:
    practice: Practice
    used: float = field(default_factory=time.monotonic)
    lock: threading.Lock = field(default_factory=threading.Lock)


class Matches:
    def __init__(self) -> None:
        self._kept: dict[str, _Kept] = {}
        self._lock = threading.Lock()

    def add(self, practice: Practice) -> str:
        """When full, a match that is over or long idle makes room. One in play never does."""
        with self._lock:
            if len(self._kept) >= MAX_MATCHES:
                stale = time.monotonic() - IDLE_SECONDS
                spare = [
                    key
                    for key, kept in self._kept.items()
                    if kept.used < stale or kept.practice.phase == "over"
                ]
                if not spare:
                    raise HTTPException(
                        429, f"{MAX_MATCHES} matches are in play: finish one first."
                    )
                del self._kept[min(spare, key=lambda key: self._kept[key].used)]
            key = secrets.token_hex(12)
            self._kept[key] = _Kept(practice)
            return key

    def drop(self, key: str) -> None:
        with self._lock:
            self._kept.pop(key, None)

    @contextmanager
    def using(self, key: str) -> Iterator[Practice]:
        if (kept := self._kept.get(key)) is None:
            raise HTTPException(404, "The server no longer has that match: start a new one.")
        with kept.lock:
            kept.used = time.monotonic()
            yield kept.practice
