"""What every analysis returns: a frozen record whose public fields are its JSON keys."""

from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, kw_only_default=True)
def figures(cls: Class) -> Class:
    """Declare an analysis's fields. Those that start with `_` are only for showing it."""
    return dataclass(frozen=True, kw_only=True, repr=False, eq=False)(cls)  # type: ignore[return-value]


@figures
class Sampled:
    deals: int
    seed: int
    players: int
    rules: str
    seconds: float
    partial: bool
