"""What every analysis returns: fields that are its JSON keys, and ways to show them."""

import html
import json
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, dataclass_transform

import pandas as pd

from napoleon_sim.errors import NapError, printable
from napoleon_sim.io.files import PathLike
from napoleon_sim.present.display import Block, csv_text, plural

if TYPE_CHECKING:
    from napoleon_sim.present.plots.style import Chart

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, kw_only_default=True)
def result(cls: Class) -> Class:
    """Declare a result's fields. Those that start with `_` are only for showing it."""
    return dataclass(frozen=True, kw_only=True, repr=False, eq=False)(cls)  # type: ignore[return-value]


@result
class Result:
    _main_table: ClassVar[str]

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as in the JSON."""
        own = (field.name for field in fields(self) if not field.name.startswith("_"))
        return {name: _plain(getattr(self, name)) for name in own}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def to_csv(self) -> str:
        """The main table, with the run's deals, seed, players and rules on every row."""
        return self._csv(getattr(self, self._main_table))

    def _csv(self, frame: pd.DataFrame) -> str:
        about = [
            key for key in ("deals", "seed", "players", "rules", "partial") if key not in frame
        ]
        return csv_text(frame.assign(**{k: getattr(self, k) for k in about if hasattr(self, k)}))

    def plot(self, path: PathLike | None = None) -> "Chart":
        """The result as a matplotlib figure, saved too if a path is given."""
        from napoleon_sim.present.plots.style import save

        figure = self._draw(printable(self._headline()), printable(self._footer()))
        if path is not None:
            save(figure, path)
        return figure

    def _headline(self) -> str:
        """The answer, in a sentence."""
        raise NotImplementedError

    def _body(self) -> list[Block]:
        raise NotImplementedError

    def _footer(self) -> str:
        """What was assumed."""
        raise NotImplementedError

    def _draw(self, title: str, caption: str) -> "Chart":
        raise NapError("This result has no chart: leave out the plot.")

    def _blocks(self) -> list[str | pd.DataFrame]:
        """The headline, the body and the footer, safe to print."""
        return [
            "\n".join(map(printable, block)) if isinstance(block, list) else block
            for block in ([self._headline()], *self._body(), [self._footer()])
            if len(block)
        ]

    def __repr__(self) -> str:
        return "\n\n".join(
            block if isinstance(block, str) else block.to_string(index=False)
            for block in self._blocks()
        )

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            return "\n".join(
                f"<p>{html.escape(block)}</p>".replace("\n", "<br>")
                if isinstance(block, str)
                else block.to_html(index=False, border=0)
                for block in self._blocks()
            )


@result
class Sampled(Result):
    deals: int
    seed: int
    players: int
    rules: str
    seconds: float
    partial: bool

    def _setting(self) -> str:
        return f"{self.players} players, {self.rules} rules"

    def _sample(self, exact: bool = False) -> str:
        if exact:
            return f"Exact, over {plural(self.deals, 'opposing hand')}."
        stopped = "Partial: stopped early, after " if self.partial else ""
        return f"{stopped}{plural(self.deals, 'deal')}, seed {self.seed}; ± is a 95% interval."


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return value.astype(object).where(value.notna(), None).to_dict("records")
    return value
