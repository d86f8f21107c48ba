"""What goes to the table: the probability report, and the pocket page."""

import os
from pathlib import Path
from typing import Unpack

import pandas as pd

from napoleon_sim.analysis.pocket import POCKET_DEALS, pocket_of
from napoleon_sim.analysis.survey.findings import Budget, Findings
from napoleon_sim.api.options import Count, Shared, setting_up, whole
from napoleon_sim.errors import NapError
from napoleon_sim.io.files import (
    PathLike,
    check_writable,
    claim_output,
    make_folder,
    named,
    replace_together,
)
from napoleon_sim.present.pocket import Pocket, pocket_page
from napoleon_sim.present.report.exhibits import exhibits_of
from napoleon_sim.present.report.headlines import headlines
from napoleon_sim.present.report.page import GENERATOR, Report, files_of, picture_of

_QUICK = 50


def report(
    out: PathLike | None = None, *, quick: bool = False, **options: Unpack[Shared]
) -> Report:
    """Write the probability report into the folder `out`.

    It covers every table size. `players` is the one for the leads, the mistakes and the league.
    """
    deals = Budget(*(count // (_QUICK if quick else 1) for count in Budget()))
    with setting_up(options) as setup:
        folder = _claimed("nap-report" if out is None else out)
        found = Findings(setup, deals)
        found.study()
        figures = exhibits_of(found)
        pictures = setup.runner.each(
            lambda each: picture_of(each, setup), figures, len(figures), "Drawing"
        )
        setup.runner.insist()  # half a report must not replace a whole one

        command = f"nap report {setup.flags} --seed {setup.seed}{' --quick' * quick}"
        files = {folder / name: data for name, data in files_of(found, figures, pictures, command)}
        for path in files:
            claim_output(path)
    replace_together(files)
    index = pd.DataFrame(figures)[["name", "title", "deals"]]
    return Report(
        out=str(folder), findings=headlines(found), figures=index, **setup.about(max(deals))
    )


def _claimed(out: PathLike) -> Path:
    folder = make_folder(out)
    page = folder / "index.html"
    check_writable(page)
    if page.exists():
        with page.open("rb") as file:
            if GENERATOR.encode() not in file.read(1000):
                raise NapError(
                    f"{named(page)} isn't a Nap report, so it stays: name another folder."
                )
    return folder


def pocket(out: PathLike, *, deals: Count | None = None, **options: Unpack[Shared]) -> Pocket:
    """Write one page of advice that works on a phone with no network, for one table."""
    count = whole(deals, "deals", POCKET_DEALS, 1000, 20 * POCKET_DEALS)
    with setting_up(options) as setup:
        claim_output(out)
        tables, accuracy = pocket_of(setup, count)
        page = pocket_page(setup, tables, accuracy)
        replace_together({Path(out): page})
        cost = accuracy.cost.named("cost")
        row = cost | {"error": accuracy.error, "turns": accuracy.turns}
        return Pocket(
            out=os.fspath(out),
            size=len(page),
            accuracy=pd.DataFrame([row]),
            **cost,
            **setup.about(count),
        )
