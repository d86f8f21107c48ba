"""The review of an evening as it is remembered."""

import json
import pickle
import re

import pytest

import napoleon_sim as nap
from napoleon_sim.analysis import after_gap
from napoleon_sim.analysis.advice.advisor import advisor_for
from napoleon_sim.analysis.values.judges import Effort
from napoleon_sim.api.options import setting_up
from napoleon_sim.errors import BadLines
from napoleon_sim.io.deal_log import read_log
from napoleon_sim.practice.coach import grade_deal
from napoleon_sim.present.decisions import verdict_on
from napoleon_sim.rules.cards import pretty
from napoleon_sim.strategies import as_opponents
from napoleon_sim.strategies.players.expert import EXPERT
from tests.reference import GREEDY, HAND, STANDARD

QUICK = GREEDY | {"deals": 300}
PAT = "Pat: AH QH 7H 3C 2S / Lee: ? / Me: KD 9D 5C 4S 8H | 3 | AH ? 8H / QH ? 4S / 7H ? 5C"
EVENING = f"""# Tuesday
1. Me: {HAND} / Pat: ? / Lee: ? | nap pass pass | AS 3S 5S down
2. {PAT}
3. {PAT} / ? 9D 3C / ? KD 2S

4. Lee: ? / Me: AH KH QH JH 3C / Pat: ? | pass 2 pass | AH KH QH made
5. Lee: ? / Me: KH TH 3S 7D 2C / Pat: ? | pass pass 4 | Pat made it
6. Pat: ? / Lee: ? / Me: ? | 1 | Pat failed
"""
SHOWN_CARD = re.compile(r"(?:10|[2-9JQKA])[♠♥♦♣]")


def reviewed(text, **options):
    return nap.review(text.encode(), **QUICK | options)


@pytest.fixture(scope="module")
def evening():
    return reviewed(EVENING)


def test_chips_cover_every_deal_at_which_someone_sat_and_add_up(evening):
    seats = evening.seats
    assert seats[["who", "chips", "sat", "undecided"]].values.tolist() == [
        ["Me", -10 + 3 + 4 - 4 + 1, 6, 1],
        ["Pat", 5 - 6 - 2 + 8 - 2, 6, 1],
        ["Lee", 5 + 3 - 2 - 4 + 1, 6, 1],
    ]
    assert (seats.skill + seats.luck).tolist() == pytest.approx(seats.chips.tolist())


def test_a_mistake_in_an_undecided_deal_is_counted_apart():
    result = reviewed("Me: AS KS QS JS TS / ? | 1 | made\nMe: AS KS QS JS TS / ? | 2")
    [me], costs = result.seats.itertuples(), result.decisions.cost.tolist()
    assert min(costs) > 5
    assert (me.chips, me.skill, me.undecided, me.undecided_skill) == (1, -costs[0], 1, -costs[1])
    assert me.luck == pytest.approx(1 + costs[0])


def test_it_opens_with_three_true_lines(evening):
    me, mine = (
        evening.seats.iloc[0],
        evening.decisions.query("name == 'Me' and deals > 0 and not after_gap"),
    )
    first, second, third = str(evening).partition("\n\n")[0].splitlines()
    assert [first, second, third] == evening.summary
    assert first == "You finished 6 chips down over 5 of 6 deals, and 1 more is undecided."
    cost, luck = map(
        float,
        re.fullmatch(r"Your .* ([\d.]+) chips .* gave you about ([\d.]+) chips.", second).groups(),
    )
    assert (cost, luck - cost) == (pytest.approx(-me.skill, abs=0.05), pytest.approx(-6))
    assert third == (
        f"Of your {len(mine)} choices that could be graded in full, "
        f"{mine.grade.count()} clearly cost chips."
    )


def test_a_table_with_no_writer_is_summed_up_as_a_table():
    result = reviewed(f"{HAND} / QS JH 8H 7C 3C | nap | down")
    assert result.summary[0] == "Over 1 deal, seat 2 won 5 chips and seat 1 lost 5 chips."
    assert result.summary[1].startswith("Decisions cost seat 1 the most: about ")
    assert "no result known" in reviewed(f"{HAND} / ? | 3").summary[0]


def test_a_costly_decision_is_told_with_its_position_and_its_reason():
    result = reviewed("\nPat: ? / Me: AS KS QS JS 2H / Lee: ? | 1 nap | AS 3S 5S / 2H")
    [mistake] = result.mistakes.query("title == 'Deal 1, trick 2, you'").itertuples()
    assert (mistake.line, mistake.hand) == (2, "A♠ K♠ Q♠ J♠ 2♥")
    assert (mistake.calls, mistake.tricks) == (
        "Pat bid 1, you bid Nap, Lee passed",
        "you led A♠, 3♠, 5♠",
    )
    assert mistake.verdict == verdict_on(result.graded[0].decisions[-1])
    told = [mistake.title, mistake.hand, mistake.calls, mistake.tricks, mistake.verdict, "Skill"]
    assert re.search(".*".join(map(re.escape, told)), str(result), re.DOTALL)


def test_the_table_of_every_decision_comes_only_when_asked_for(cli, tmp_path):
    (tmp_path / "evening").write_text(f"{HAND} / ? | 3 | AS QS made")
    flags = ["--opponents", "counter+greedy", "--play", "greedy", "--deals", 99]
    short, long = (
        cli("review", tmp_path / "evening", *flags, *more)[1] for more in ([], ["--every-decision"])
    )
    assert ("Chosen" in short, "Chosen" in long) == (False, True)


def test_each_note_names_its_deals(evening):
    assert all(re.search(r"[Dd]eals? \d", note) for note in evening.notes)
    assert [re.search(r"deals? [\d, and]+\d|deal \d", note)[0] for note in evening.notes[-5:]] == [
        "deal 6",  # no hand
        "deal 5",  # no cards
        "deals 1, 2 and 4",  # cut short
        "deals 2, 3 and 4",  # cards after a gap
        "deal 2",  # undecided
    ]


def test_a_name_picks_one_person_wherever_they_sit(evening):
    pat = reviewed(EVENING, name="PAT")
    assert pat.seats.to_dict("records") == evening.seats[1:2].to_dict("records")
    assert pat.decisions.equals(evening.decisions.query("name == 'Pat'").reset_index(drop=True))
    assert pat.summary[0].startswith("Pat finished 3 chips up")
    with pytest.raises(nap.NapError, match="nobody called 'Zed': use 'Me', 'Pat' or 'Lee'"):
        reviewed(EVENING, name="Zed")
    with pytest.raises(nap.NapError, match="never shows the five cards of 'Lee'"):
        reviewed(EVENING, name="Lee")


def test_an_unnamed_own_hand_is_one_person():
    lines = f"{HAND} / ? / ? | 3 | made\n? / {HAND} / ? | 4 | made\n{HAND} | 1 2 3 | I failed"
    with pytest.raises(nap.NapError, match="whose hand it is"):
        reviewed(lines.splitlines()[2].replace("I failed", "failed"))
    for options in ({}, {"name": "me"}):
        seats = reviewed(lines.replace("1 2 3 | I", "1 3 pass | I"), **options).seats
        assert seats[["who", "chips", "sat"]].values.tolist() == [["You", 6 - 4 - 6, 3]]
    assert reviewed(f"{lines.splitlines()[0]}\nMe: {HAND} / ? | 2 | made").seats.chips.tolist() == [
        8
    ]


def test_a_card_after_a_gap_is_graded_but_no_made_up_card_is_shown():
    line = "Me: AS KS QS JS 2H / Pat: ? / Lee: ? | nap | AS ? ? / 2H ? ? down"
    result = reviewed(line, every_decision=True)
    [mistake] = result.mistakes.query("title == 'Deal 1, trick 2, you'").itertuples()
    assert mistake.tricks == "you led A♠, ?, ?"
    assert mistake.verdict.startswith("Leading 2♥ was a mistake in each way")
    assert result.summary[2].endswith(", and 1 card after a gap did.")
    assert result.decisions.query("after_gap").success.isna().all()
    said = str(result) + json.dumps(result.to_dict(), ensure_ascii=False)
    assert set(SHOWN_CARD.findall(said)) == set(pretty("AS KS QS JS 2H").split())


def test_a_card_that_one_way_of_filling_the_gaps_excuses_costs_nothing():
    start = "Me: TS 7S 5S AH JC / ? / ? / ? | 3 pass pass pass | TS QS"

    def cost(cards):
        return reviewed(f"{start} {cards}").decisions.query("chosen == 'AH'").cost.item()

    assert cost("2S 3S AC KC 2C JC 8C 9D 3C AH") > 3
    assert cost("2S 3S AC KC 2D JC 8C 9D KS AH") == 0
    assert cost("? ? AC KC ? JC 8C 9D ? AH QD 5S ? JH ? ? 3D 7S") == 0


def test_a_card_after_gaps_is_judged_in_full_once_at_most_and_never_past_the_limit(monkeypatch):
    judged, judge_step = [], after_gap.judge_step
    monkeypatch.setattr(
        after_gap, "judge_step", lambda *all_: judged.append(1) or judge_step(*all_)
    )
    line = "Me: AS KS QS JS 2H / ? / ? | nap | AS ? ? / 2H"
    assert (reviewed(line).decisions.cost.iloc[-1] > 3, len(judged)) == (True, 1)
    monkeypatch.setattr(after_gap, "_MOST_WAYS", 5)
    assert (reviewed(line).decisions.cost.iloc[-1], len(judged)) == (0, 1)


def test_it_says_how_it_read_each_deal(evening):
    assert evening.understood == [
        "Deal 1: you bid Nap and went down: you -10.",
        "Deal 2: Pat bid 3: undecided.",
        "Deal 3: Pat bid 3 and went down: you +3.",
        "Deal 4: you bid 2 and made it: you +4.",
        "Deal 5: Pat bid 4 and made it: you -4.",
        "Deal 6: Pat bid 1 and went down: you +1.",
    ]
    assert "\n".join(evening.understood) in str(evening)


@pytest.mark.parametrize(
    ("line", "rules", "said"),
    [
        (f"#7 {HAND} / ? | pass", {}, "Deal 1 (numbered 7): all passed."),
        (
            f"{HAND} / Al: ? | pass | made",
            {"all_pass": "dealer"},
            "Deal 1: Al had to play for 1 and made it: you -1.",
        ),
        (
            f"{HAND} / ? | 1 nap | I made it",
            {"settle": "every-bidder"},
            "Deal 1: you bid 1 and made it, and seat 2 bid Nap and went down: you +6.",
        ),
        (
            f"{HAND} / QS JH 8H 7C 3C | pass 2 | down",
            {},
            "Deal 1: seat 2 bid 2 and went down: seat 2 -2.",
        ),
    ],
)
def test_the_line_for_a_deal_under_any_rules(line, rules, said):
    assert reviewed(line, **rules).understood == [said]


def test_a_long_log_has_its_last_deals_told_only_when_asked(monkeypatch):
    monkeypatch.setattr("napoleon_sim.present.review._MOST_DEALS_TOLD", 1)
    lines = f"{HAND} / ? | 3\n" * 3
    assert "undecided.\nAnd 2 more: " in str(reviewed(lines))
    assert "Deal 3: you bid 3" in str(reviewed(lines, every_decision=True))


def test_each_of_the_writers_names_is_one_person_and_a_partial_total_says_so():
    result = reviewed(f"""Me: {HAND} / Bob: ? | 3 | made
        Bob: ? / Me (dealer): AH KH QH 4C 2D | 2 3 | made
        I: KD QD 9D 5C 2S / Cy: ? | 3 | down
        #4 Bob: ? / Me: AC KC QC 4H 2D | 2 3 | made""")
    assert result.summary[0] == "You finished 6 chips up over 4 deals."
    rows = re.findall(r"^ *(Me|Bob|Cy) +(\d(?: of 4)?) +([+-]\d)", str(result), re.MULTILINE)
    assert rows == [("Me", "4", "+6"), ("Bob", "3 of 4", "-9"), ("Cy", "1 of 4", "+3")]


def test_a_tables_summary_counts_only_the_decided_deals():
    line = f"{HAND} / QS JH 8H 7C 3C | 3"
    assert (
        reviewed(f"{line} | made\n{line}").summary[0].startswith("Over 1 of 2 deals, seat 1 won 3")
    )


def test_a_note_names_a_key_that_played_no_part():
    line = json.dumps({"hands": [HAND, "?"], "calls": ["3"], "result": "made"})
    assert "Deal 1: The key 'result' played no part." in reviewed(line).notes


def test_a_puzzle_is_made_only_from_cards_that_are_remembered():
    def puzzles(cards):
        line = f"Me: AS KS QS JS 2H / ? / ? | nap | AS {cards} / 2H"
        [(_, deal)] = read_log(line.encode(), STANDARD, [])
        with setting_up({"players": 3}) as setup:
            advisor = advisor_for(setup, as_opponents("counter"), EXPERT, Effort(deals=300))
            return [each.plays for each in grade_deal(advisor, deal, 1, 1, ())[1] if each.plays]

    assert (puzzles("3S 5S"), puzzles("? 5S")) == ([["AS", "3S", "5S"]], [])


def test_a_bad_line_keeps_its_number_as_data():
    result = reviewed(f"# Tuesday\n{HAND} / ? | 3\n\n{HAND} / ? | |")
    assert result.to_dict()["bad_lines"] == [
        {"line": 4, "cause": "it has no calls: write them after the hands, or pass if all passed."}
    ]
    assert str(pickle.loads(pickle.dumps(result))) == str(result)
    with pytest.raises(BadLines) as refused:
        reviewed("\nAS | 3")
    assert [line.line for line in refused.value.lines] == [2]


def test_a_long_review_counts_its_deals_and_not_its_lines(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("napoleon_sim.cli.terminal._SECONDS_A_LINE", -1)
    (tmp_path / "long").write_text(f"# a deal\n{HAND} / ? | 3\n\n" * 12)
    _, _, lines = cli("review", tmp_path / "long", "--opponents", "counter+greedy", "--deals", 9)
    assert lines == ["Reviewing deal 11 of 12.", "Reviewing deal 12 of 12."]


def test_a_name_is_one_person_however_its_case_and_apostrophe_are_typed():
    lines = f"O'Neil: {HAND} / ? | 3 | made\n? / o\u2019neil: {HAND} | 1 2 | made"
    assert reviewed(lines).seats[["name", "chips"]].values.tolist() == [["O'Neil", 5]]


def test_the_plot_shows_no_luck_or_skill_that_is_unknown(evening):
    def names(result):
        return [[tick.get_text() for tick in own.get_yticklabels()] for own in result.plot().axes]

    assert names(evening) == [["Me", "Pat"]] * 2
    assert names(reviewed(f"{HAND} / Pat: ? | 3")) == [["You"]]


def test_the_account_says_near_its_top_that_lines_are_left_out():
    said = str(nap.review(f"Friday\n{HAND} / ? | 3 made".encode(), **QUICK)).splitlines()
    assert said[4] == "This leaves out 1 line that couldn't be read."
