"""The pocket page, as one file or as a site."""

import os
from pathlib import Path
from typing import Unpack

import pandas as pd

from napoleon_sim.analysis.own_table import opponents_for
from napoleon_sim.analysis.pocket import POCKET_DEALS, pocket_of
from napoleon_sim.api.options import Count, Shared, named_opponents, players_with, setting_up, whole
from napoleon_sim.api.page_folder import claim_folder
from napoleon_sim.errors import NapError, option
from napoleon_sim.io.files import PathLike, claim_output, replace_together
from napoleon_sim.present.pocket import GENERATOR, Pocket, pocket_account, pocket_page
from napoleon_sim.present.pocket.site import site_files
from napoleon_sim.present.short_crib import opponents_of
from napoleon_sim.strategies import StrategiesLike


def pocket(
    out: PathLike | None = None,
    *,
    site: PathLike | None = None,
    opponents: StrategiesLike | None = None,
    deals: Count | None = None,
    **options: Unpack[Shared],
) -> Pocket:
    """Write one page of advice that works on a phone with no network, for one table.

    `out` names a file for it. `site` names a folder, for a site that a phone can install.
    `opponents` has one strategy for all the others, or one for each in order from your left.
    """
    if out is None and site is None:
        raise NapError(
            f"Say where to write the page: "
            f"give {option('out')} nap.html, or {option('site')} and a folder."
        )
    count = whole(deals, "deals", POCKET_DEALS, 1000, 20 * POCKET_DEALS)
    others = named_opponents(opponents)
    with setting_up(options, players_with(others)) as setup:
        folder = None if site is None else claim_folder(site, GENERATOR, "a pocket page")
        file = None if out is None else claim_output(out)
        contents, files = pocket_of(setup, count, opponents_for(setup, others)), {}
        if folder is not None:
            page = pocket_page(setup, *contents, is_site=True)
            files = {folder / name: data for name, data in site_files(setup, page).items()}
            for path in files:
                claim_output(path)
        if file is not None:
            page = files[Path(file)] = pocket_page(setup, *contents)
        replace_together(files)
        accuracy = contents.accuracy
        cost = accuracy.cost.named("cost")
        return Pocket(
            out=None if out is None else os.fspath(out),
            site=None if site is None else os.fspath(site),
            opponents=opponents_of(contents.crib),
            size=len(page),
            accuracy=pd.DataFrame([cost | {"error": accuracy.error, "turns": accuracy.turns}]),
            **cost,
            **setup.result_fields(count),
        ).told_by(pocket_account)
