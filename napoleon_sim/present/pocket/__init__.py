"""The pocket page: one file that needs nothing else, with tables in it and a look-up."""

import base64
import zlib

import jinja2
import numpy as np
import pandas as pd

from napoleon_sim.analysis.figures import figures
from napoleon_sim.analysis.pocket import Accuracy, PocketTables
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.stats import Estimate
from napoleon_sim.kernel import Array
from napoleon_sim.present import display
from napoleon_sim.present.result import SampledResult
from napoleon_sim.rules.cards import names
from napoleon_sim.rules.contracts import titled

MAX_BYTES = 3_000_000
_STEPS = 30_000
_FINEST = 0.04


@figures
class Pocket(SampledResult):
    out: str
    size: int
    """In bytes."""
    cost: float
    low: float
    high: float
    accuracy: pd.DataFrame

    _main_table = "accuracy"

    def _headline(self) -> str:
        return f"Wrote {self.out} ({self.size / 1e6:.1f} MB). Copy it to a phone, and open it."

    def _body(self) -> list[display.Block]:
        [row] = self.accuracy.itertuples()
        return [
            [
                accuracy_in_words(
                    Accuracy(Estimate(row.cost, row.low, row.high), row.error, row.turns)
                )
            ]
        ]

    def _footer(self) -> str:
        return f"{self._setting()}, against solved+expert. {self._sample()}"


def accuracy_in_words(accuracy: Accuracy) -> str:
    return (
        f"Following it costs {display.plus_minus(*accuracy.cost, 3, sign='')} chips a deal against "
        f"following nap advise, on {accuracy.turns:,} fresh hands. The chips shown for the best "
        f"call are usually within {max(accuracy.error, 0.1):.1f}."
    )


def pocket_page(setup: Setup, tables: PocketTables, accuracy: Accuracy) -> bytes:
    """The chips are rounded as finely as there is room for."""
    rules, step = setup.rules, max(_FINEST, 2 * setup.most_chips / _STEPS)
    forced = rules.forced_seat(setup.players)
    while True:
        data = {
            "players": setup.players,
            "pack": names(rules.pack.cards),
            "calls": [titled(call).capitalize() for call in rules.calls],
            "legal": [rules.legal_calls([high]) for high in range(len(rules.calls))],
            "trumps": [bid.trumps for bid in rules.ladder],
            "mustPlay": forced == setup.players - 1,
            "pages": {"".join(map(str, before)): page for before, page in tables.pages.items()},
            "rows": [len(page) for page in tables.chips],
            "classes": len(tables.keys),
            "groups": tables.chips[0].shape[1],
            "step": step,
            "tables": base64.b64encode(_packed(tables, step)).decode(),
        }
        page = _TEMPLATES.get_template("pocket.html").render(
            rules=rules,
            players=setup.players,
            seed=setup.seed,
            accuracy=accuracy_in_words(accuracy),
            data=data,
            titled=titled,
        )
        if len(page.encode()) < MAX_BYTES:
            return page.encode()
        step *= 1.5


def _packed(tables: PocketTables, step: float) -> bytes:
    """Differences compress well, and better with their first bytes together, then their second."""

    def planes(numbers: Array, width: int) -> bytes:
        return numbers.astype("<i4").view(np.uint8).reshape(-1, 4).T[:width].tobytes()

    chips = np.rint(np.concatenate(tables.chips).clip(-_STEPS * step, _STEPS * step) / step)
    parts = (
        planes(np.diff(tables.keys, prepend=0), 4),
        planes(tables.groups, 2),
        planes(tables.leads.ravel(), 1),
        planes(np.diff(chips.ravel(), prepend=0), 2),
    )
    return zlib.compress(b"".join(parts), 9)


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__name__, "."), autoescape=True, undefined=jinja2.StrictUndefined
)
