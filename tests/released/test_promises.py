"""What each release promised. Its folder here holds files that it wrote, and what it showed."""

import json
import shutil
from pathlib import Path

import pytest

import napoleon_sim as nap
from tests.released import script

RELEASES = Path(__file__).parent
SEEN = sorted(RELEASES.glob("*/seen.json"))


def id_of(path):
    return f"{path.parent.name}/{path.name}"


def assert_holds(now, then, place=""):
    """Keys may have been added since."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key], f"{place}/{key}")
    elif isinstance(then, list):
        for at, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}/{at}")
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), place


def promised(part):
    """By any release."""
    return {each for seen in SEEN for each in json.loads(seen.read_text())[part]}


def test_every_name_argument_and_flag_is_still_there():
    assert promised("names") - set(script.names()) == set()


def test_every_json_key_is_still_there(tmp_path, rough_solves, monkeypatch):
    monkeypatch.setattr("napoleon_sim.api.report.picture_of", lambda *_: b"")  # slow, and keyless
    assert promised("keys") - set(script.keys(SEEN[0].parent, tmp_path)) == set()


def test_every_route_still_answers_with_its_keys():
    pytest.importorskip("fastapi", exc_type=ImportError)
    assert promised("routes") - set(script.routes()) == set()


@pytest.fixture(params=SEEN, ids=id_of)
def files(request):
    return request.param.parent


def test_the_baselines_and_stored_files_give_the_same_figures(files):
    seen = json.loads((files / "seen.json").read_text())
    for pair in seen["figures"]["compare"]:
        del pair["low"], pair["high"]  # the first release's margins were too wide
    seen["figures"]["odds"].pop("reasons", None)  # no wording is promised
    assert_holds(script.figures(files), seen["figures"])


def test_a_full_crib_that_a_report_wrote_still_runs_as_a_chart():
    crib = RELEASES / "a869269/crib-4.csv"
    contracts = nap.simulate(nap.Strategy(crib, "greedy"), deals=20_000).contracts
    assert contracts.declared.tolist() == [0, 5671, 12_564, 1503, 262]
    assert contracts.made.tolist() == [0, 3891, 9152, 1081, 189]


@pytest.mark.parametrize("log", sorted(RELEASES.glob("*/*.jsonl")), ids=id_of)
def test_its_log_opens_whole(log):
    deals = [json.loads(line) for line in log.read_text().splitlines()]
    review = nap.review(log, deals=10, **script.BASELINES)
    assert (review.reviewed, review.errors) == (len(deals), [])
    cards = review.decisions.query("trick > 0").chosen.tolist()
    assert cards == [card for deal in deals for card in deal["plays"]]
    assert review.seats.chips.tolist() == [sum(d["chips"][at] for d in deals) for at in range(3)]


def test_its_unfinished_solve_carries_on(files, tmp_path):
    steps, out = [], shutil.copy(files / "unfinished.npz", tmp_path)
    solution = nap.solve(out, progress=lambda *step: steps.append(step), **script.SOLVE)
    assert next(done for label, done, _ in steps if label == "Solving") >= 10_000
    assert solution.exploitability < 0.15  # it starts at 0.44, and has only 12 groups


@pytest.mark.parametrize("stored", sorted(RELEASES.glob("*/practice.sqlite")), ids=id_of)
def test_its_practice_goes_on(stored, tmp_path):
    pytest.importorskip("fastapi", exc_type=ImportError)
    shutil.copy(stored, tmp_path)
    with script.serving(tmp_path) as ask:
        for path, said in json.loads(stored.with_suffix(".json").read_text()).items():
            assert_holds(ask("GET", path), said, path)
