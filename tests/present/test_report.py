import html
import re

import numpy as np
import pandas as pd
import pytest

import napoleon_sim as nap
from analyses.study import REPORTS
from napoleon_sim.analysis.survey.crib.full import _logistic
from napoleon_sim.io.files import replace_together

SMALL = {"min_bid": 4, "pack": 24, "players": 2, "quick": True}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "mine.txt").write_text("keep")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("napoleon_sim.analysis.values.smoothing._STEPS", 500)
        patch.setattr("napoleon_sim.analysis.survey.crib.full._STEPS", 8)
        return folder, nap.report(folder, quick=True)


def test_every_figure_has_a_png_and_a_csv_and_the_page_stands_alone(written):
    folder, report = written
    page = (folder / "index.html").read_text()
    names = {f"{name}.{kind}" for name in report.figures.name for kind in ("png", "csv")}
    assert {path.name for path in folder.iterdir()} == names | {
        "index.html",
        "pocket.html",
        "mine.txt",
    }
    assert {f"{kind}-{n}" for kind in ("crib", "tricks") for n in range(2, 7)} <= set(
        report.figures.name
    )
    assert page.count('src="data:image/png') == page.count("src=") > 10
    assert "nap report --players 4 --seed 1 --quick" in page
    assert report.findings[0] in html.unescape(page)
    assert 'href="pocket.html"' in page


def test_the_figures_are_right(written):
    tricks = pd.read_csv(written[0] / "tricks-4.csv").set_index(["hand", "tricks"])
    assert tricks.chance["3 trumps, AKQ", 3] == 1
    assert tricks.low["3 trumps, AKQ", 3] < 1
    dealt = pd.read_csv(written[0] / "hands-dealt.csv")
    assert dealt.dealt[dealt.trumps == 5].sum() == pytest.approx(5148 / 2_598_960, abs=2e-6)
    assert pd.read_csv(written[0] / "break-even.csv").break_even.round(3).tolist() == [0.5] * 4 + [
        0.333
    ]


def test_the_crib_runs_as_a_bidder_and_gives_up_little(written):
    pairs = nap.compare([written[0] / "crib-4.csv", "solved"], deals=100_000, seed=5).pairs
    assert -0.15 < pairs.chips_per_deal[0] < 0  # a quick fit; the full one gives up less


def test_the_cribs_fit_holds_with_rare_terms_and_lopsided_stakes():
    dice, worths = np.random.default_rng(1), np.arange(1, 13)
    terms = dice.random((3000, 12)) < np.geomspace(0.5, 0.002, 12)
    answers = np.array([terms @ worths > need for need in (2, 6, 14)])
    fitted = _logistic(terms, answers, dice.lognormal(0, 4, answers.shape))
    assert np.corrcoef(fitted, worths)[0, 1] > 0.9  # plain Newton steps run away, to 0.3


def test_house_rules_are_solved_for_it_and_their_name_stays_text(tmp_path, rough_solves):
    (tmp_path / "club.toml").write_text('name = "<i>$club$</i>"\nmin_bid = 4')
    report = nap.report(tmp_path / "out", **SMALL | {"rules": tmp_path / "club.toml"})
    page = (tmp_path / "out" / "index.html").read_text()
    assert "A table of solved+expert" in page
    assert "<i>" not in page
    assert "crib-5" not in set(report.figures.name)


def test_an_interrupted_run_leaves_the_last_report_whole(written, rough_solves):
    def press(label, done, total):
        if done:
            raise KeyboardInterrupt

    before = {path: path.read_bytes() for path in written[0].iterdir()}
    with pytest.raises(KeyboardInterrupt):
        nap.report(written[0], progress=press, **SMALL)
    with pytest.raises(nap.NapError):
        replace_together({written[0] / "no" / "folder": b"", written[0] / "index.html": b"new"})
    assert {path: path.read_bytes() for path in written[0].iterdir()} == before


def test_someone_elses_page_is_never_replaced(tmp_path):
    (tmp_path / "index.html").write_text("<h1>Mine</h1>")
    with pytest.raises(nap.NapError, match="isn't a Nap report"):
        nap.report(tmp_path, quick=True)


@pytest.mark.parametrize(
    ("players", "most"), [(2, 0.054), (3, 0.023), (4, 0.023), (5, 0.027), (6, 0.052)]
)
def test_the_shipped_cribs_give_up_little(players, most):
    crib = REPORTS / f"standard/crib-{players}.csv"
    assert (
        nap.compare([crib], field="solved", players=players, deals=300_000, seed=9).pairs.high[0]
        > -most
    )


def test_the_shipped_crib_has_no_blunder_with_the_rare_hands_that_people_notice():
    calls = nap.chart(REPORTS / "standard/crib-4.csv", full=True).calls.set_index("hand").call
    assert (calls["AS KS QS JS 2H"], calls["AS KS AH AD AC"]) == ("4", "5")


def test_where_misere_is_the_usual_contract_the_findings_lead_with_it():
    findings = re.findall("<li>(.*)</li>", (REPORTS / "pub/index.html").read_text("utf-8"))
    assert "Misère" in " ".join(findings[:2])
