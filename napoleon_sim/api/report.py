"""The probability report."""

from typing import Unpack

import pandas as pd

from napoleon_sim.analysis.survey.findings import Budget, study
from napoleon_sim.api.options import Shared, named_opponents, players_with, setting_up
from napoleon_sim.api.page_folder import claim_folder
from napoleon_sim.io.files import PathLike, check_writable, claim_output, replace_together
from napoleon_sim.io.shell import shell_word
from napoleon_sim.present.report.exhibits import exhibits_of
from napoleon_sim.present.report.headlines import headlines
from napoleon_sim.present.report.page import GENERATOR, Report, files_of, picture_of, report_account
from napoleon_sim.strategies import StrategiesLike

_QUICK = 50
"""A quick report plays one deal for every so many."""


def report(
    out: PathLike | None = None,
    *,
    quick: bool = False,
    opponents: StrategiesLike | None = None,
    **options: Unpack[Shared],
) -> Report:
    """Write the probability report into the folder `out`.

    It covers every table size. `players` is the one for the leads, the mistakes and the league.
    The short cribs and the pocket page are for any `opponents`, in order from your left.
    """
    deals = Budget().shared_by(_QUICK if quick else 1)
    others = named_opponents(opponents)
    with setting_up(options, players_with(others)) as setup:
        folder = claim_folder("nap-report" if out is None else out, GENERATOR, "a Nap report")
        for table in folder.glob("*.csv"):  # a spreadsheet may have one open, and so locked
            check_writable(table)
        found = study(setup, deals, others)
        figures = exhibits_of(found)
        pictures = setup.runner.each(
            lambda each: picture_of(each, setup), figures, len(figures), "Drawing"
        )
        setup.runner.raise_if_stopped()  # half a report must not replace a whole one

        command = f"nap report {setup.flags} --seed {setup.seed}{' --quick' if quick else ''}"
        command += "".join(f" --opponents {shell_word(str(each))}" for each in others)
        files = {folder / name: data for name, data in files_of(found, figures, pictures, command)}
        for path in files:
            claim_output(path)
    replace_together(files)
    index = pd.DataFrame(figures)[["name", "title", "deals"]]
    return Report(
        out=str(folder), findings=headlines(found), figures=index, **setup.result_fields(deals.most)
    ).told_by(report_account)
