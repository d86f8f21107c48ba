"""`nap report`: one self-contained page, with a PNG and a CSV for every figure."""

import base64
import os
from collections.abc import Iterator
from itertools import groupby

import pandas as pd

from napoleon_sim.analysis.figures import Sampled, figures
from napoleon_sim.analysis.setup import Setup
from napoleon_sim.analysis.survey.findings import Findings
from napoleon_sim.errors import printable
from napoleon_sim.present import display
from napoleon_sim.present.account import Account, as_first_deal, sample
from napoleon_sim.present.pages import TEMPLATES
from napoleon_sim.present.pocket import pocket_page
from napoleon_sim.present.report.exhibits import OPENING, Exhibit
from napoleon_sim.present.report.headlines import headlines

GENERATOR = "napoleon-sim"
"""What the page says made it, so that it is replaced only by another report."""


@figures
class Report(Sampled):
    out: str
    findings: list[str]
    figures: pd.DataFrame


def report_account(report: Report) -> Account:
    return Account(
        report,
        f"Wrote {os.path.join(report.out, 'index.html')} and {len(report.figures)} figures.",
        [[f"{at}. {line}" for at, line in enumerate(report.findings, start=1)]],
        f"{report.rules} rules. For each figure, up to {sample(report)}",
        report.figures,
    )


def files_of(
    found: Findings, exhibits: list[Exhibit], pictures: list[bytes], command: str
) -> Iterator[tuple[str, bytes]]:
    for figure, picture in zip(exhibits, pictures, strict=True):
        yield f"{figure.name}.png", picture
        yield f"{figure.name}.csv", _csv(figure, found.setup)
    yield "pocket.html", pocket_page(found.setup, *found.close.pocket)
    yield "index.html", _page(found, exhibits, pictures, command).encode()


def _sample(figure: Exhibit, setup: Setup) -> str:
    sampled = f"{figure.deals:,} deals, seed {setup.seed}; 95% intervals."
    if not setup.rules.always_shuffles:
        modelled = (
            "A model of the unshuffled pack stands in for any deals that aren't played in turn."
        )
        return " ".join(filter(None, [figure.method, sampled if figure.deals else "", modelled]))
    return f"{figure.method} {sampled if figure.deals else 'Exact.'}"


def picture_of(figure: Exhibit, setup: Setup) -> bytes:
    caption = printable(f"{_sample(figure, setup)} Rules: {setup.rules.name}.")
    caption += as_first_deal(setup.each_deal)
    return figure.draw(figure.title, caption).png()


def _csv(figure: Exhibit, setup: Setup) -> bytes:
    """Write a figure's data. A crib's is left as it is, so that it runs as a strategy."""
    is_sample = figure.deals and figure.card is None
    about = {"deals": figure.deals, "seed": setup.seed} if is_sample else {}
    text = display.csv_text(figure.data.round(6).assign(**about))
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # or Excel would misread it


def _page(found: Findings, exhibits: list[Exhibit], pictures: list[bytes], command: str) -> str:
    shown = [
        figure._asdict()
        | {"note": _sample(figure, found.setup), "png": base64.b64encode(picture).decode()}
        for figure, picture in zip(exhibits, pictures, strict=True)
    ]
    sections = {name: list(own) for name, own in groupby(shown, lambda each: each["section"])}
    return TEMPLATES.get_template("report/report.html").render(
        generator=GENERATOR,
        rules=found.setup.rules,
        each_deal=as_first_deal(found.setup.each_deal),
        seed=found.setup.seed,
        headlines=headlines(found),
        opening=sections.pop(OPENING, []),
        sections=sections.items(),
        every_figure=shown,
        players=found.setup.players,
        command=command,
    )
