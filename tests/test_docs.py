import re
import tomllib
from pathlib import Path

import pytest

import napoleon_sim as nap
from napoleon_sim.errors import NapWarning
from napoleon_sim.io.deal_log import read_log
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.strategies.bidders.features import features_of
from tests.reference import HAND, STANDARD

ROOT = Path(__file__).parents[1]


def test_the_readme_shows_what_its_first_command_says(cli):
    shown = re.search(r"says:\n\n```(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    assert cli("advise", HAND)[1].split() == shown.split()


@pytest.mark.slow
def test_the_tutorial_runs_and_ends_in_its_verdict(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.S
    )
    names = {"__name__": "tutorial"}
    with pytest.warns(NapWarning) as warned:
        exec(compile("\n".join(blocks), "tutorial.py", "exec"), names)
    assert "K or less" in names["leaky"].leaks.hand[0]
    assert names["mended"].high < names["leaky"].low
    assert names["verdict"].gaps.query("worse == 'first'").real.tolist() == [True, True]
    worst, gain = names["found"].card_leaks.iloc[0], names["gain"].pairs.iloc[0]
    assert worst.situation == "declaring, the opening lead"
    assert "outside its best suit" in worst.chosen
    assert worst.low < gain.high and 0 < gain.low < worst.high
    assert names["same"].pairs.chips_per_deal[0] == gain.chips_per_deal
    assert names["evenings"].disqualified.strategy.tolist() == ["careless"]
    assert names["evenings"].entrants.matches.tolist() == [1500] * 4
    assert len(names["rewards"]) == 50 and any(names["rewards"])
    assert 250 < len(names["examples"]) <= 300  # a call and five cards, unless all pass
    slow = {
        str(each.message).split("'")[1] for each in warned if "plain Python" in str(each.message)
    }
    assert slow == {"plain", "better"}


def test_the_manuals_rule_file_and_log_are_read():
    [rules] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/rules.md").read_text("utf-8"), re.S)
    assert load_rules(tomllib.loads(rules)).name == "Friday club"
    [log] = re.findall(r"```json\n(.*?)```", (ROOT / "docs/formats.md").read_text("utf-8"), re.S)
    assert [deal.chips for _, deal in read_log(log.encode(), STANDARD, [])] == [[3, -3]]


def test_every_field_that_a_strategy_sees_is_documented():
    page = (ROOT / "docs/strategies.md").read_text("utf-8")
    names = (*features_of(STANDARD.pack), *nap.View._fields)
    assert [name for name in names if f"`{name}`" not in page] == []


def test_every_link_between_pages_leads_to_a_file_and_a_heading():
    for page in (ROOT / "README.md", ROOT / "reports/README.md", *ROOT.glob("docs/*.md")):
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors_of(target), (page.name, file, anchor)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
