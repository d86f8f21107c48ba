"""A result: the figures of an analysis, with the ways to show them attached."""

import html
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Self

import pandas as pd

from napoleon_sim.analysis.figures import Sampled
from napoleon_sim.analysis.kinds import ANY_CARD, OfAKind
from napoleon_sim.errors import printable
from napoleon_sim.io.files import PathLike
from napoleon_sim.present.display import Block, csv_text, plural

if TYPE_CHECKING:
    from napoleon_sim.present.plots.style import Plot


class Result:
    _main_table: ClassVar[str]
    _worded: ClassVar[tuple[str, ...]] = ()
    """The JSON keys that are sentences, and so are made here."""

    @classmethod
    def of(cls, figures: object) -> Self:
        return cls(**vars(figures))

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, as in the JSON."""
        own = (name for name in (*vars(self), *self._worded) if not name.startswith("_"))
        return {name: _plain(getattr(self, name)) for name in own}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def to_csv(self) -> str:
        """Write the main table, with the run's deals, seed, players and rules on every row."""
        return self._csv(getattr(self, self._main_table))

    def _csv(self, frame: pd.DataFrame) -> str:
        about = [
            key for key in ("deals", "seed", "players", "rules", "partial") if key not in frame
        ]
        return csv_text(frame.assign(**{k: getattr(self, k) for k in about if hasattr(self, k)}))

    def plot(self, path: PathLike | None = None) -> "Plot":
        """Draw the result as a matplotlib figure, saved too if a path is given."""
        from napoleon_sim.present.plots.results import draw
        from napoleon_sim.present.plots.style import save

        figure = draw(self, printable(self._headline()), printable(self._footer()))
        if path is not None:
            save(figure, path)
        return figure

    def _headline(self) -> str:
        """Give the answer, in a sentence."""
        raise NotImplementedError

    def _body(self) -> list[Block]:
        raise NotImplementedError

    def _footer(self) -> str:
        """Say what was assumed."""
        raise NotImplementedError

    def _blocks(self, reword: Callable[[str], str] = str) -> list[str | pd.DataFrame]:
        """Give the headline, the body and the footer, safe to print."""
        return [
            "\n".join(printable(reword(line)) for line in block)
            if isinstance(block, list)
            else block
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


class SampledResult(Result, Sampled):
    def _setting(self) -> str:
        return f"{self.players} players, {self.rules} rules"

    def _sample(self, exact: bool = False) -> str:
        if exact:
            is_kind = isinstance(self, OfAKind) and ANY_CARD in self.hand
            unit = "opposing hand" if self.players == 2 and not is_kind else "layout"
            return f"Exact, over {plural(self.deals, unit)}."
        stopped = "Partial: stopped early, after " if self.partial else ""
        return f"{stopped}{plural(self.deals, 'deal')}, seed {self.seed}; ± is a 95% interval."


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return value.astype(object).where(value.notna(), None).to_dict("records")
    return value
