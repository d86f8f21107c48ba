"""A reader accounts for every word and cell: a change to one alters the result, or is refused."""

import csv
import warnings

import pandas as pd
import pytest

import napoleon_sim as nap
from napoleon_sim.io.conditions import parse_conditions
from napoleon_sim.io.hand_list import read_hands
from napoleon_sim.io.notation import parse_cards, parse_hand
from napoleon_sim.io.parameters import read_grid
from napoleon_sim.io.variations import read_vary, variations
from napoleon_sim.strategies.bidders.chart_file import read_chart
from tests.io.test_sheets import QUICK, RIVAL, limits, workbook
from tests.reference import HAND, STANDARD

THIRD = "AH KH QH 5H AC"


def outcome(read, given):
    """What a reader makes of its input, with all that it says of it, or None if it refuses."""
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        try:
            return read(given), [str(each.message) for each in said]
        except nap.NapError:
            return None


def changes(parts, fillers):
    """Each list that has one part more, or one part changed."""
    for at in range(len(parts) + 1):
        for filler in fillers:
            yield [*parts[:at], filler, *parts[at:]]
            if at < len(parts) and parts[at] != filler:
                yield [*parts[:at], filler, *parts[at + 1 :]]


def hands_in(path):
    return read_hands(path, STANDARD.pack)


def chart_in(path):
    chart = read_chart(path)
    chart.warn_of_unused(STANDARD)
    return [rule[1:] for rule in chart.rules], chart.counts


def saved(rows, path):
    if path.suffix == ".xlsx":
        return workbook(path, rows)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


SHEETS = {
    "hands": (hands_in, f"name,hand,bids,players,note|Ann,{HAND},pass,5,late|Bob,{RIVAL},,,"),
    "calls last": (hands_in, f"hand,players,bids|{HAND},5,pass|{RIVAL},,"),
    "odd headings": (hands_in, f",hand,note,note,,z|1,{HAND},a,b,c,d|2,{RIVAL},,,,"),
    "no header": (hands_in, f"{HAND}|{RIVAL.replace(' ', ',')}"),
    "chart": (chart_in, "bid,trumps,max_aces,to_beat|5,4,1,|3,,,pass"),
    "counts": (chart_in, "bid,seat,count,needs,card,worth|3,,a,20,,|2,1,,,,|,,a,,top A,9"),
}
FILLERS = ["2", "QD", THIRD, "#N/A", "#2", "word", "bids", "top A"]


@pytest.mark.parametrize(
    ("kind", "suffix"), [*((kind, ".csv") for kind in SHEETS), ("calls last", ".xlsx")]
)
def test_every_cell_of_a_sheet_counts(tmp_path, kind, suffix):
    read, text = SHEETS[kind]
    rows, path = [row.split(",") for row in text.split("|")], tmp_path / f"sheet{suffix}"
    usual = outcome(read, saved(rows, path))
    assert usual
    for at, row in enumerate(rows):
        for changed in changes(row, FILLERS):
            # A heading over no cells asks nothing, and one that is added at the end is such.
            if at or changed[: len(row)] != row:
                sheet = [*rows[:at], changed, *rows[at + 1 :]]
                assert outcome(read, saved(sheet, path)) != usual, sheet
    for at in range(len(rows) + 1):
        sheet = [*rows[:at], rows[1], *rows[at:]]
        assert outcome(read, saved(sheet, path)) != usual, sheet


def varied(text):
    return variations("foster", {}, read_vary(text.split(" ")))


@pytest.mark.parametrize(
    ("read", "text", "gap", "fillers"),
    [
        (parse_cards, HAND, " ", ["QD", "S", "H:", "♥", "7", "word", "#2"]),
        (parse_cards, "♠ A K 9 ♥ 4 ♦ 2", " ", ["QD", "7", "word", "Q.J"]),
        (parse_cards, "S:AK9.4.2.", ".", ["Q", "QD", "word"]),
        (lambda text: parse_conditions(text, ["a", "b"]), "a>1,b=2", ",", ["a<3", "7", "b"]),
        (varied, "nap.win=8,9 pack=28", " ", ["5.win=7", "contracts.nap.win=7", "7", "joker=true"]),
        (read_grid, "top=1,2", ",", ["7", "000", "word", "top=3"]),
    ],
)
def test_every_word_of_a_text_counts(read, text, gap, fillers):
    usual = outcome(read, text)
    assert usual
    for words in changes(text.split(gap), fillers):
        assert outcome(read, gap.join(words)) != usual, words


@pytest.mark.parametrize(
    "text",
    ["S:AK9.4.2.", "N:AK9.4.2.", "w:AK9.4.2.-", "S: AK9.4.2.", "S:AK9 H:4 D:2 C:", "♠A-K-9 ♥4 ♦2"],
)
def test_a_hand_after_its_seat_is_in_its_own_suits(text):
    assert parse_hand(text) == parse_hand(HAND)


@pytest.mark.parametrize(
    "text", ["S:AK9.4.2", "S: AK9.4.2", "♠AK9.4.2", "S:AK9-4-2", "S:AK9/4/2/", "S:AK9 4 2"]
)
def test_ranks_that_may_be_of_several_suits_are_not_all_spades(text):
    with pytest.raises(nap.NapError, match="may be one suit or several"):
        parse_hand(text)


def written(tmp_path, text):
    (tmp_path / "a.csv").write_text(text, encoding="utf-8")
    return tmp_path / "a.csv"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"hand,bids,note\n{HAND},pass,3,late", "'late' is in a column with no heading"),
        (f"hand,bids,,note\n{HAND},pass,3,late", "'3' is in a column with no heading"),
        (f"hand,bids\n{HAND},#N/A", "'#N/A' is a formula that failed"),
        (f"hand;players\n{HAND};#WERT!", "'#WERT!' is a formula that failed"),
        (f"hand,bids\n{HAND},#3", "'#3' isn't a call"),
        (f"hand,bids,calls\n{HAND},2,3", "has 2 columns of bids"),
    ],
)
def test_a_row_of_hands_that_is_in_doubt_is_refused(tmp_path, text, cause):
    with pytest.raises(nap.NapError, match=cause):
        nap.advise(hands=written(tmp_path, text), **QUICK)


def test_a_numbered_row_is_read_and_what_is_not_read_is_named(tmp_path):
    text = f"{THIRD}\ntable;hand;bids\n#2;{RIVAL};pass\n# ten o'clock\n#top;{HAND};"
    result = nap.advise(hands=written(tmp_path, text), **QUICK)
    assert result.hands[["table", "bids"]].to_numpy().tolist() == [["#2", ["pass"]]]
    assert result.notes[-1] == f"Not read as hands: row 1 ('{THIRD}') and row 5 ('#top {HAND}')."


def test_a_column_with_a_repeated_or_empty_heading_is_kept(tmp_path):
    [entry] = hands_in(written(tmp_path, f"hand,note,note,,z\n{HAND},a,b,c,d")).hands
    assert entry.others == {"note": "a", "note (column 3)": "b", "column 4": "c", "z": "d"}


def test_a_frame_keeps_a_hand_that_became_its_header_and_calls_that_became_its_index():
    assert len(hands_in(pd.DataFrame({HAND: [RIVAL]})).hands) == 2
    frame = pd.DataFrame({"hand": [HAND], "bids": ["3"]}).set_index("bids")
    assert hands_in(frame).hands[0].options == {"bids": "3"}


def with_a_second_sheet(path, rows, more):
    def add(book):
        sheet = book.create_sheet("Week 2")
        for row in more:
            sheet.append(row)

    return workbook(path / "a.xlsx", rows, add)


def test_a_second_sheet_is_refused_if_it_is_like_the_first_and_is_otherwise_named(tmp_path):
    hands, chart = [["hand"], [HAND]], [["bid", "trumps"], [3, 3]]
    for read, rows in ((hands_in, hands), (chart_in, chart)):
        with pytest.raises(nap.NapError, match="on the sheets 'Sheet' and 'Week 2'"):
            read(with_a_second_sheet(tmp_path, rows, rows))
        assert "the sheet 'Week 2'" in str(
            outcome(read, with_a_second_sheet(tmp_path, rows, [[4]]))
        )


def test_a_cell_past_the_last_column_that_is_read_is_refused(tmp_path):
    with pytest.raises(nap.NapError, match="row 2 is over the limit of 100 columns"):
        hands_in(workbook(tmp_path / "a.xlsx", [["hand"], [HAND, *[None] * 150, 3]]))


def test_a_bid_merged_down_beside_a_long_note_is_not_made_with_every_hand(tmp_path):
    rows = [["bid", "trumps", "note"], [5, 5, "a"], [None, None, "goes on"], [None, 4], [3, 3]]
    path = workbook(tmp_path / "a.xlsx", rows, lambda book: book.active.merge_cells("A2:A4"))
    assert limits(path) == [("5", [("trumps", 5)]), ("5", [("trumps", 4)]), ("3", [("trumps", 3)])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("bid,trumps<=\n3,3", "has a sign"),
        ("bid,max_trumps\n3,3+", "leave off the"),
        ("5,4\nbid,trumps\n3,3", "row 1: it has a bid, but is above the header"),
        (",bid\n4,5\n3,3", "'4' is in a column with no heading"),
        ("bid,count,needs,card,worth\n3,a,,,\n,a,,top A,9", "not the points that it needs"),
        ("bid;needs;card;worth\n3;1,000;;\n;;top A;9", "can be read in two ways"),
    ],
)
def test_a_chart_that_is_in_doubt_is_refused(tmp_path, text, cause):
    with pytest.raises(nap.NapError, match=cause):
        read_chart(written(tmp_path, text))


def test_a_chart_may_number_its_rows_and_is_told_of_what_it_never_uses(tmp_path):
    text = ",bid,trumps>=,card,worth\n0,pass,1,,\n1,3,3,,\n2,,,top A,1e-1"
    (rules, counts), said = outcome(chart_in, written(tmp_path, text))
    assert (len(rules), counts) == (2, {"count ": {"top A": 0.1}})
    assert ["row 2: any bid" in said[0], "no bid needs the count" in said[1]] == [True, True]


def test_a_count_is_one_however_its_accent_is_typed_and_a_worth_may_have_a_true_minus(tmp_path):
    text = "bid,count,needs,card,worth\n3,zo\u00eb,1,,\n,zoe\u0308,,top A,\u22121.5"
    assert read_chart(written(tmp_path, text)).counts == {"count zo\u00eb": {"top A": -1.5}}
