import html
import re

import pandas as pd
import pytest

import napoleon_sim as nap
from analyses.study import REPORTS
from napoleon_sim.analysis.survey.findings import Budget, study
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.files import replace_together
from napoleon_sim.present.report.headlines import headlines

PUB = REPORTS.parent / "analyses/pub.toml"
SMALL = {"min_bid": 4, "pack": 24, "players": 2, "quick": True}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "mine.txt").write_text("keep")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("napoleon_sim.analysis.values.smoothing._STEPS", 500)
        return folder, nap.report(folder, quick=True)


def test_every_figure_has_a_png_and_a_csv_and_the_page_stands_alone(written):
    folder, report = written
    page = (folder / "index.html").read_text("utf-8")
    names = {f"{name}.{kind}" for name in report.figures.name for kind in ("png", "csv")}
    assert {path.name for path in folder.iterdir()} == names | {
        "index.html",
        "pocket.html",
        "mine.txt",
    }
    assert {f"{kind}-{n}" for kind in ("short-crib", "tricks") for n in range(2, 7)} <= set(
        report.figures.name
    )
    assert page.count('src="data:image/png') == page.count("src=") > 10
    assert "nap report --players 4 --seed 1 --quick" in page
    text = html.unescape(page)
    parts = (
        "short crib for 4",
        "4 players: three",
        report.findings[0],
        "tops the league",
        "crib for 2",
        "2 players: three",
    )
    assert [*map(text.index, parts)] == sorted(map(text.index, parts))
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


def test_a_crib_runs_as_a_bidder_and_gives_up_little(written):
    pairs = nap.compare(
        [written[0] / "short-crib-4.csv"], field="solved", deals=100_000, seed=5
    ).pairs
    assert -0.12 < pairs.low[0] < 0  # a quick fit; one on all the deals gives up less


@pytest.mark.slow
def test_house_rules_are_solved_for_it_and_their_name_stays_text(tmp_path, rough_solves):
    (tmp_path / "club.toml").write_text('name = "<i>$club$</i>"\nmin_bid = 4')
    report = nap.report(tmp_path / "out", **SMALL | {"rules": tmp_path / "club.toml"})
    page = (tmp_path / "out" / "index.html").read_text("utf-8")
    assert "A table of solved+expert" in page
    assert "<i>" not in page
    assert {"short-crib-4", "short-crib-5"} & set(report.figures.name) == {"short-crib-4"}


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


def most_it_gives_up(chart, players):
    """The dear end of the interval, in chips a deal."""
    return -nap.compare([chart], field="solved", players=players, deals=500_000, seed=9).pairs.low[
        0
    ]


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.slow
def test_the_shipped_cribs_give_up_little(players):
    short = REPORTS / f"standard/short-crib-{players}.csv"
    assert most_it_gives_up(short, players) < (0.05 if players == 4 else 0.06)


def test_a_crib_that_asks_two_points_too_many_gives_up_more(tmp_path):
    rows = pd.read_csv(REPORTS / "standard/short-crib-4.csv", dtype=str)
    rows.assign(needs=pd.to_numeric(rows.needs) + 2).to_csv(tmp_path / "timid.csv", index=False)
    assert most_it_gives_up(tmp_path / "timid.csv", 4) > 0.05


def test_where_misere_is_the_usual_contract_the_findings_say_so_before_lesser_ones(
    rough_solves, monkeypatch
):
    monkeypatch.setattr("napoleon_sim.analysis.survey.findings.MIN_PLAYERS", 5)
    with setting_up({"rules": PUB, "players": 5}) as setup:
        lines = headlines(study(setup, Budget().shared_by(20)))
    contracts = nap.simulate(rules=PUB, players=5, deals=100_000, seed=2).contracts
    misere = contracts.set_index("bid").loc["misere"]
    [at] = [at for at, line in enumerate(lines) if line.startswith("Don't shun Misère.")]
    share, made = (int(figure) / 100 for figure in re.findall(r"(\d+)%", lines[at]))
    assert share > 0.5
    assert (share, made) == pytest.approx((misere.share, misere.rate), abs=0.02)
    lesser = ("Don't shun Nap", "With trumps, open")
    assert [line for line in lines[:at] if line.startswith(lesser)] == []
    assert [line for line in lines[at:] if line.startswith(lesser)] != []
