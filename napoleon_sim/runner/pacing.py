"""A way for a program that runs many analyses at once to pause or stop one of them."""

from collections.abc import Callable
from contextvars import ContextVar

BETWEEN_BATCHES: ContextVar[Callable[[], None]] = ContextVar(
    "between_batches", default=lambda: None
)
"""A runner made in this context calls it after each batch. It may wait, or raise to end the run."""
