"""Sheets that look one way to a person must read that way, or be refused."""

import re

import openpyxl
import pandas as pd
import pytest

import napoleon_sim as nap
from napoleon_sim.strategies.bidders.chart_file import read_chart
from tests.reference import GREEDY, HAND

QUICK = GREEDY | {"deals": 200}
RIVAL = "QS JH 8H 7C 3C"


def workbook(path, rows, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(path)
    return path


def limits(path):
    return [
        (row.bid, [(at.column, at.value) for at in row.limits]) for row in read_chart(path).rules
    ]


def test_a_formula_with_no_stored_value_is_refused_where_it_is_used(tmp_path):
    with pytest.raises(nap.NapError, match=r"cell B2 is a formula .* save it"):
        limits(workbook(tmp_path / "a.xlsx", [["bid", "trumps"], [5, "=2+2"]]))
    assert limits(workbook(tmp_path / "b.xlsx", [["bid", "note"], [2, "=2+2"]])) == [("2", [])]
    hands = workbook(tmp_path / "c.xlsx", [["hand"], ["=A3"], [HAND]])
    assert "cell A2 is a formula" in nap.advise(hands=hands, **QUICK).errors[0]


def test_a_merged_limit_holds_for_both_rows(tmp_path):
    rows = [["bid", "trumps", "aces"], [4, 3, 2], [3, None, 1]]
    path = workbook(tmp_path / "a.xlsx", rows, lambda book: book.active.merge_cells("B2:B3"))
    assert limits(path)[1] == ("3", [("trumps", 3), ("aces", 1)])


def test_a_hidden_sheet_and_a_far_formatted_cell_are_passed_over(tmp_path):
    def change(book):
        book.active["A1048576"].number_format = "0.00"
        hidden = book.create_sheet()
        hidden.sheet_state = "hidden"
        hidden.append(["bid", "trumps", "aces"])
        hidden.append([5, 2, 0])

    assert limits(workbook(tmp_path / "a.xlsx", [["bid", "trumps"], [3, 3]], change)) == [
        ("3", [("trumps", 3)])
    ]


@pytest.mark.parametrize("rest", ["3,3,\n", '3,3,"small"\n'])
def test_a_quote_left_open_is_named_and_a_closed_one_may_span_lines(tmp_path, rest):
    path = tmp_path / "a.csv"
    path.write_text(f'bid,trumps,note\n5,5,"big\n{rest}')
    with pytest.raises(nap.NapError, match="row 2: it has a quote that is never closed"):
        limits(path)
    path.write_text(f'bid,trumps,note\n5,5,"big\nhand"\n{rest}')
    assert len(limits(path)) == 2


def test_each_bad_row_of_a_chart_is_named_and_a_bid_that_the_rules_lack_is_warned_of(cli, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("bid,trumps\n7,1\n3,x\n#REF!,2\n")
    assert [re.search(r"row (\d)", line)[1] for line in cli("chart", path)[2]] == ["2", "3", "4"]
    path.write_text("bid,trumps\n3,3\nmisere,2\n")
    code, _, [warning] = cli("chart", path)
    assert (code, "row 3: 'standard' rules have no bid of misere" in warning) == (0, True)


@pytest.mark.parametrize(
    "text",
    [
        f"Hands\nname,hand\nAnn,{HAND}\nBob,{RIVAL}",
        f"Cards,Hand\n{HAND},1\n{RIVAL},2",
        f"{HAND} # a good one, too\n{RIVAL}",
        f'hand,note\n{RIVAL},"big\n{HAND},\n{RIVAL},',
        f"hand;note\n{HAND.replace(' ', chr(160))};café\n{RIVAL};",
    ],
)
def test_a_sheet_of_hands_as_people_save_it(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode("cp1252"))
    result = nap.advise(hands=tmp_path / "a.csv", **QUICK)
    assert result.hands.hand.map(" ".join).tolist() == [HAND, RIVAL]
    assert len(result.errors) == ('"' in text)


def test_a_row_has_its_own_calls_and_players_and_keeps_its_other_columns(tmp_path):
    text = f"name,hand,players,bids\nAnn,{HAND},5,pass,3\nBob,{HAND},,\nCy,{HAND},2,1 2"
    (tmp_path / "a.csv").write_text(text)
    result = nap.advise(hands=tmp_path / "a.csv", **QUICK)
    alone = [nap.advise(HAND, **how, **QUICK) for how in ({"players": 5, "bids": "p,3"}, {})]
    assert result.hands.chips.tolist() == [each.options.chips.max() for each in alone]
    assert result.hands.name.tolist() == ["Ann", "Bob"]
    assert ("'name'" in result.notes[-1], "row 4: 2 calls" in result.errors[0]) == (True, True)
    frame = pd.DataFrame({"hand": [HAND], "players": [5], "bids": ["pass,3"]})
    assert nap.advise(hands=frame, **QUICK).hands.chips[0] == result.hands.chips[0]


def test_a_bid_may_be_typed_at_full_width_or_with_a_combining_accent(tmp_path):
    path = workbook(
        tmp_path / "chart.xlsx", [["bid", "trumps"], ["\uff14", 4], ["mise\u0300re", 2]]
    )
    assert [bid for bid, _ in limits(path)] == ["4", "misere"]
