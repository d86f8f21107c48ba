"""`nap report`: one self-contained page, with a PNG and a CSV for every figure."""

import base64
import os
from itertools import groupby
from pathlib import Path
from typing import Unpack

import jinja2
import pandas as pd

from napoleon_sim.analysis.setup import Options, Setup, setting_up
from napoleon_sim.analysis.survey.findings import Deals, Findings
from napoleon_sim.errors import NapError, printable
from napoleon_sim.io.files import PathLike, check_writable, make_folder, named, replace_together
from napoleon_sim.present import display
from napoleon_sim.present.report.figures import Figure, figures_of
from napoleon_sim.present.result import Sampled, result
from napoleon_sim.rules.cards import RANKS
from napoleon_sim.strategies.bidders.features import SIDE_PAIR, SIDE_POINTS, SMALL_TRUMP

_QUICK = 50
_GENERATOR = '<meta name="generator" content="napoleon-sim">'


@result
class Report(Sampled):
    out: str
    findings: list[str]
    figures: pd.DataFrame

    _main_table = "figures"

    def _headline(self) -> str:
        return f"Wrote {os.path.join(self.out, 'index.html')} and {len(self.figures)} figures."

    def _body(self) -> list[display.Block]:
        return [self.findings]

    def _footer(self) -> str:
        return f"{self.rules} rules. For each figure, up to {self._sample()}"


def report(
    out: PathLike | None = None, *, quick: bool = False, **options: Unpack[Options]
) -> Report:
    """Write the probability report into the folder `out`.

    It covers every table size. `players` is the one for the leads, the mistakes and the league.
    """
    deals = Deals(*(count // (_QUICK if quick else 1) for count in Deals()))
    with setting_up(options) as setup:
        folder = _claimed("nap-report" if out is None else out)
        found = Findings(setup, deals)
        steps = found.steps()
        setup.runner.each(lambda step: step(), steps, len(steps), "Playing")
        _stop_if_interrupted(setup)
        figures = figures_of(found)
        pictures = setup.runner.each(
            lambda each: _png(each, setup), figures, len(figures), "Drawing"
        )
        _stop_if_interrupted(setup)

    headlines = [f"{figure.title}." for figure in figures if figure.is_headline]
    command = f"nap report {setup.flags} --seed {setup.seed}{' --quick' * quick}"
    files = {}
    for figure, picture in zip(figures, pictures, strict=True):
        files[folder / f"{figure.name}.png"] = picture
        files[folder / f"{figure.name}.csv"] = _csv(figure, setup).encode()
    files[folder / "index.html"] = _page(found, figures, pictures, headlines, command).encode()
    for path in files:
        check_writable(path)
    replace_together(files)
    index = pd.DataFrame(figures)[["name", "title", "deals"]]
    return Report(out=str(folder), findings=headlines, figures=index, **setup.about(max(deals)))


def _stop_if_interrupted(setup: Setup) -> None:
    if setup.runner.interrupted:
        raise KeyboardInterrupt  # half a report must not replace a whole one


def _claimed(out: PathLike) -> Path:
    folder = make_folder(out)
    page = folder / "index.html"
    check_writable(page)
    if page.exists():
        with page.open("rb") as file:
            if _GENERATOR.encode() not in file.read(1000):
                raise NapError(
                    f"{named(page)} isn't a Nap report, so it stays: name another folder."
                )
    return folder


def _sample(figure: Figure, setup: Setup) -> str:
    sampled = f"{figure.deals:,} deals, seed {setup.seed}; 95% intervals."
    return f"{figure.method} {sampled if figure.deals else 'Exact.'}"


def _png(figure: Figure, setup: Setup) -> bytes:
    caption = printable(f"{_sample(figure, setup)} Rules: {setup.rules.name}.")
    return figure.draw(figure.title, caption).png()


def _csv(figure: Figure, setup: Setup) -> str:
    """A crib's stays a plain chart, so that it runs as a bidder."""
    is_sample = figure.deals and figure.text is None
    about = {"deals": figure.deals, "seed": setup.seed} if is_sample else {}
    return display.csv_text(figure.data.round(6).assign(**about))


def _page(
    found: Findings,
    figures: list[Figure],
    pictures: list[bytes],
    headlines: list[str],
    command: str,
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("napoleon_sim.present.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shown = [
        figure._asdict()
        | {"note": _sample(figure, found.setup), "png": base64.b64encode(picture).decode()}
        for figure, picture in zip(figures, pictures, strict=True)
    ]
    return environment.get_template("report.html").render(
        rules=found.setup.rules,
        seed=found.setup.seed,
        headlines=headlines,
        sections=[(name, list(own)) for name, own in groupby(shown, lambda each: each["section"])],
        unsolved=[
            size for size, crib in found.cribs.items() if not crib.against.startswith("solved")
        ],
        small_trump=SMALL_TRUMP,
        side_points={
            RANKS[rank - 2].replace("T", "10"): each for rank, each in SIDE_POINTS.items()
        },
        side_pair=SIDE_PAIR,
        command=command,
    )
