"""The account of a result, as text, HTML, CSV or a plot, and the words that many footers share."""

import html
import json
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from napoleon_sim.analysis.figures import Result, Sampled
from napoleon_sim.errors import printable
from napoleon_sim.io.files import PathLike
from napoleon_sim.present.display import Block, csv_text, plural
from napoleon_sim.rules.pool import Carry

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BY_A_MODEL = "The deals are from a model of the unshuffled pack, whose error ± leaves out."
_ABOUT_THE_RUN = ("deals", "seed", "players", "rules", "partial", "version", "rule_file")


@dataclass
class Account:
    result: Result
    headline: str
    """The answer, in a sentence."""
    body: list[Block]
    footer: str
    """What was assumed."""
    table: pd.DataFrame
    """The figures that the CSV holds."""
    under_headline: Sequence[str] = ()
    plot_title: str = ""
    """This and `plot_caption` are given where the headline and the footer wouldn't do alone."""
    plot_caption: str = ""

    def blocks(self, reword: Callable[[str], str] = str) -> list[str | pd.DataFrame]:
        """Give the headline, the body and the footer, safe to print."""
        return [
            "\n".join(printable(reword(line)) for line in block)
            if isinstance(block, list)
            else block
            for block in ([self.headline, *self.under_headline], *self.body, [self.footer])
            if len(block)
        ]

    def text(self) -> str:
        return "\n\n".join(
            block if isinstance(block, str) else block.to_string(index=False)
            for block in self.blocks()
        )

    def html(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            return "\n".join(
                f"<p>{html.escape(block)}</p>".replace("\n", "<br>")
                if isinstance(block, str)
                else block.to_html(index=False, border=0)
                for block in self.blocks()
            )

    def csv(self) -> str:
        keys = [key for key in _ABOUT_THE_RUN if key not in self.table]
        about = {key: getattr(self.result, key) for key in keys if hasattr(self.result, key)}
        if "rule_file" in about:
            about["rule_file"] = json.dumps(about["rule_file"])
        return csv_text(self.table.assign(**about))

    def plot(self, path: PathLike | None, ax: "Axes | None" = None) -> "Figure":
        from napoleon_sim.present.plots.results import draw
        from napoleon_sim.present.plots.style import inside, save

        title, caption = self.plot_title or self.headline, self.plot_caption or self.footer
        with nullcontext() if ax is None else inside(ax) as own:
            drawn = draw(self.result, printable(title), printable(caption))
        figure = own or drawn
        if path is not None:
            save(figure, path)
        return figure


def setting(result: Sampled) -> str:
    return f"{result.players} players, {result.rules} rules"


def sample(result: Sampled, deals: str = "") -> str:
    """Say what was sampled. `deals` says how many, where one number doesn't."""
    stopped = "Partial: stopped early, after " if result.partial else ""
    deals = deals or plural(result.deals, "deal")
    said = f"{stopped}{deals}, seed {result.seed}; ± is a 95% interval."
    said += as_first_deal(result.each_deal)
    if result.modelled:
        said += f" {BY_A_MODEL}"
    if result.repeatable:
        return said
    return f"{said} A player may keep state of its own, so the seed may not repeat this."


def as_first_deal(carry: Carry | None) -> str:
    """Say, as a sentence to add to others, what each deal is played for if that could vary."""
    if carry is None:
        return ""
    pool = f"for a pool of {carry.pool:,}" if carry.pool else "with nothing carried over"
    return f" Each deal is played as an evening's first, {pool}."


def sample_or_count(result: Sampled, is_exact: bool, is_of_a_kind: bool = False) -> str:
    """Say what was sampled, or what was counted, for a hand or for a kind of hand."""
    if not is_exact:
        return sample(result)
    unit = "opposing hand" if result.players == 2 and not is_of_a_kind else "layout"
    return f"Exact, over {plural(result.deals, unit)}."


def sample_with_reasons(result: Sampled, is_exact: bool, is_of_a_kind: bool = False) -> str:
    """Say the same of an answer with reasons, which are sampled even if its figures are counted."""
    reasons = f" The reasons are sampled, seed {result.seed}." if is_exact else ""
    return sample_or_count(result, is_exact, is_of_a_kind) + reasons
