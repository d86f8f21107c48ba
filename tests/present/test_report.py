import html
import re
from math import comb

import numpy as np
import pandas as pd
import pytest

import napoleon_sim as nap
from analyses.study import REPORTS
from napoleon_sim.analysis.pocket import POCKET_DEALS
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.analysis.survey.findings import Budget, study
from napoleon_sim.analysis.survey.mistakes import ALWAYS_PEEPING, NEVER_PEEPING, call_costs
from napoleon_sim.analysis.values.call_values import CallValues
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.files import replace_together
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.present.report.headlines import headlines
from napoleon_sim.strategies import as_strategies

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
    kinds = "short-crib", "maxims", "tricks"
    assert {f"{kind}-{n}" for kind in kinds for n in range(2, 7)} <= set(report.figures.name)
    assert page.count('src="data:image/png') == page.count("src=") > 10
    assert "nap report --players 4 --seed 1 --quick" in page
    text = html.unescape(page)
    parts = (
        "short crib for 4",
        "Maxims for the play, with 4",
        "4 players: three",
        report.findings[0],
        "Chips a deal in its worst field",  # as text, which a phone can read
        "tops the league",
        "crib for 2",
        "2 players: three",
    )
    assert [*map(text.index, parts)] == sorted(map(text.index, parts))
    assert 'href="pocket.html"' in page


def test_nap_pocket_gives_the_reports_crib(written, tmp_path, monkeypatch):
    monkeypatch.setattr("napoleon_sim.analysis.values.smoothing._STEPS", 500)
    nap.pocket(tmp_path / "nap.html", deals=POCKET_DEALS // 50)  # as a quick report has
    pages = written[0] / "index.html", written[0] / "pocket.html", tmp_path / "nap.html"
    for side, cost in (("card", "Bidding by it"), ("card maxims", "Playing by them all")):
        card = re.compile(rf'<div class="{side}">(.*?)</div>.*?({cost}.*? a deal)', re.S)
        assert len({card.search(page.read_text("utf-8")).groups() for page in pages}) == 1


def test_a_useless_peep_is_charged_what_it_costs_a_seat_that_has_cards():
    def idle(hands, auction):
        """It peeps with an ace, and then passes whatever it sees."""
        return np.where((hands.aces > 0) & auction.may_peep, "peep", "pass")

    rules = {"pack": 24, "draw": 1, "peep": 2, "dealer_sits_out": 4}
    with setting_up({"rules": rules}) as setup:
        [field] = entrants_for(setup, as_strategies([(idle, "greedy")]))
        nodes, classes = len(auction_tree(setup.rules, 4).points), len(field.bids.groups)
        unused = CallValues(np.zeros(classes, int), np.zeros((nodes, 1, 6)), None, None)
        slips = call_costs(setup, field, unused, 6000).set_index("mistake")
    never, always = slips.loc[NEVER_PEEPING], slips.loc[ALWAYS_PEEPING]
    assert (never.cost, always.cost) == (-1.5, 1.5)  # a quarter of the pool is the seat's own
    assert never.turns / 6000 == pytest.approx(1 - comb(20, 5) / comb(24, 5), abs=0.02)
    assert always.per_deal - never.per_deal == pytest.approx(1.5 * 3 / 4)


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


def test_the_maxims_run_as_a_card_player_and_beat_greedy(written):
    both = [f"solved+{written[0] / 'maxims-4.csv'}", "solved+greedy"]
    maxims, greedy = nap.compare(both, field="solved", deals=20_000, seed=2).pairs.chips_per_deal
    assert greedy + 0.1 < maxims < 0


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
    monkeypatch.setattr("napoleon_sim.rules.contracts.Rules.sizes", [5])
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
