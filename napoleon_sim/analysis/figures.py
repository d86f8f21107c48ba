"""What every analysis returns: a frozen record of figures, whose fields are its JSON keys.

An analysis makes the figures. Before a user sees them, `present/` adds the keys that are sentences,
and the function that gives an account of the whole.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cache
from importlib import metadata
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Protocol,
    Self,
    TypeVar,
    dataclass_transform,
    get_origin,
)

import pandas as pd

from napoleon_sim.io.files import PathLike
from napoleon_sim.rules.pool import Carry

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Class = TypeVar("Class", bound=type)
Kind = TypeVar("Kind")

Detail = Annotated[Kind, "not a JSON key"]
"""A field that serves only to word or draw the result, and so isn't promised to users."""


@dataclass_transform(frozen_default=True, kw_only_default=True)
def figures(cls: Class) -> Class:
    """Declare an analysis's fields."""
    return dataclass(frozen=True, kw_only=True, repr=False, eq=False)(cls)  # type: ignore[return-value]


def in_words(empty: Callable[[], Kind]) -> Kind:
    """Declare a key that holds sentences, and so is `empty` until the result is worded."""
    return field(default_factory=empty)


@cache
def package_version() -> str:
    return metadata.version("napoleon-sim")


class Told(Protocol):
    """The ways to show a result."""

    headline: str
    footer: str

    def blocks(self, reword: Callable[[str], str] = str) -> list[str | pd.DataFrame]: ...
    def text(self) -> str: ...
    def html(self) -> str: ...
    def csv(self) -> str: ...
    def plot(self, path: PathLike | None, ax: "Axes | None") -> "Figure": ...


@figures
class Result:
    version: str = field(default_factory=package_version)
    rule_file: Any
    """The rules in full, as `rules=` takes them: a dict, or for several sets a list of dicts."""
    teller: Detail[Callable[[Any], Told] | None] = None

    def told_by(self, teller: Callable[[Self], Told]) -> Self:
        """Give the same figures, with the function that words and draws them."""
        return replace(self, teller=teller)

    def account(self) -> Told:
        if self.teller is None:
            raise TypeError("These figures have no wording yet: give them one with `told_by`.")
        return self.teller(self)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, as in the JSON."""
        keys = (each.name for each in fields(self) if get_origin(each.type) is not Annotated)
        return {key: _plain(getattr(self, key)) for key in keys}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def to_csv(self) -> str:
        """Write the main table, with all that is needed to repeat the run on every row."""
        return self.account().csv()

    def plot(self, path: PathLike | None = None, ax: "Axes | None" = None) -> "Figure":
        """Draw the result in a new figure or in the axes `ax`, saved too if a path is given."""
        return self.account().plot(path, ax)

    def __repr__(self) -> str:
        return self.account().text() if self.teller else super().__repr__()

    def _repr_html_(self) -> str:
        return self.account().html()


@figures
class Sampled(Result):
    deals: int
    seed: int
    repeatable: bool
    """Whether the seed fixes the figures, which it may not if a player keeps state."""
    modelled: bool
    """Whether a model stood in for the true run of deals from an unshuffled pack."""
    players: int
    rules: str
    seconds: float
    partial: bool
    each_deal: Detail[Carry | None] = None
    """What every deal is played for, where the rules would have that change from deal to deal."""


@figures
class Explained(Sampled):
    reasons: list[str] = in_words(list)
    """The few sentences that are shown first."""
    details: list[str] = in_words(list)
    shows_details: Detail[bool] = False

    @property
    def explanation(self) -> list[list[str]]:
        """The paragraphs to show."""
        return [self.reasons, self.details] if self.shows_details else [self.reasons]


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return value.astype(object).where(value.notna(), None).to_dict("records")
    return value
