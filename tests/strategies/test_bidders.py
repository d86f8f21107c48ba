import numpy as np
import openpyxl
import pandas as pd
import pytest

import napoleon_sim as nap
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.bidders import CERTAIN, auction_tree
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.strategies import load_bidder
from napoleon_sim.strategies.bidders import BIDDERS
from napoleon_sim.strategies.bidders.features import features_of
from tests.reference import STANDARD, chips_of, class_of, table_of


def call_of(bidder, hand, before=(), rules=STANDARD, players=4):
    bids = load_bidder(bidder, rules, players)
    node = auction_tree(rules, players).nodes[rules.parse_calls(before)]
    [group] = bids.groups[class_of([parse_hand(hand)], rules)]
    return rules.calls[bids.by_group(node)[group].argmax()]


def calls_made(bidder):
    return transcribe(table_of(nap.Strategy(bidder, "greedy"), 4), 0, 20_000).calls.tolist()


@pytest.mark.parametrize("name", BIDDERS)
def test_every_bidder_is_described_and_makes_only_legal_calls(name):
    rules = STANDARD if name == "solved" else load_rules("britannica", pack=32)
    bids = load_bidder(name, rules, 3)
    chances = np.array([bids.by_group(node) for node in auction_tree(rules, 3).nodes.values()])
    assert BIDDERS[name].description
    assert (chances.sum(axis=2) == CERTAIN).all()
    assert not (chances.any(axis=1) & ~auction_tree(rules, 3).legal).any()


def test_the_features_of_a_hand():
    row = features_of(STANDARD.pack).iloc[class_of([parse_hand("AD KD 9D AH KC")])[0]]
    assert row.to_dict() == {
        "trumps": 3, "top_trumps": 2, "sure_tricks": 2, "trump_high": 14, "trump_second": 13,
        "trump_third": 9, "aces": 2, "kings": 2, "side_aces": 1, "side_kings": 1, "side_high": 14,
        "side_second": 13, "suits": 3, "high_card": 14, "points": 63, "joker": 0, "strength": 47,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("bidder", "hand", "before", "call"),
    [
        ("counter", "AS KS 9S 4H 2D", "", "3"),
        ("counter", "AS KS 9S 4H 2D", "3", "pass"),
        ("always-2", "AS KS QS JS TS", "1", "2"),
        ("sure", "KS QS JS TS 2D", "", "3"),
        ("sure", "KS QS JS 3H 2D", "", "2"),
        ("sure", "QS JS 3C 3H 2D", "", "pass"),
        ("foster", "AS KS 3S 2S 2D", "", "5"),
        ("foster", "AS QS 3S 2S 2D", "", "4"),
        ("baxter-wray", "KS 8S 3S 2S AD", "", "5"),
        ("baxter-wray", "KS 8S 3S 2S 4D", "", "3"),
        ("chances", "AS KS QS JS TS", "4", "5"),
        ("chances", "2S 3H 5D 7C 9C", "2", "pass"),
    ],
)
def test_what_a_bidder_calls(bidder, hand, before, call):
    assert call_of(bidder, hand, before) == call


def test_hoffmann_goes_nap_on_a_low_flush_only_at_a_small_table():
    assert [call_of("hoffmann", "7S 5S 4S 3S 2S", players=n) for n in (3, 4)] == ["5", "4"]


def test_chances_calls_misere_with_a_hand_for_it():
    rules = load_rules("foster")
    assert call_of("chances", "2S 3S 2H 3D 2C", "2", rules, players=3) == "misere"
    assert call_of("chances", "AS KS QH JD 9C", "", rules, players=3) != "misere"


def test_random_makes_each_legal_call_equally_often():
    calls = np.array(calls_made("random"))
    assert np.bincount(calls[:, 0]) / len(calls) == pytest.approx([1 / 6] * 6, abs=0.01)
    over_three = calls[calls[:, 0] == 3, 1]
    assert [(over_three == call).mean() for call in (0, 4, 5)] == pytest.approx(
        [1 / 3] * 3, abs=0.03
    )


def test_a_users_copy_of_counter_is_counter(tmp_path):
    path = tmp_path / "a+b.py"
    path.write_text(
        "def mine(hands, auction):\n  return (hands.trumps - 1 + hands.aces).clip(upper=5)"
    )
    mine, theirs = (
        nap.simulate(f"{name}+greedy", deals=9999) for name in (f"{path}:mine", "counter")
    )
    assert chips_of(mine) == chips_of(theirs)


def test_a_bidder_is_asked_again_whenever_what_it_read_changes():
    def echo(hands, auction):
        if auction.seat == 1:
            return hands.aces
        return auction.high_bid + 1 if auction.calls[-1] == "pass" and auction.high_bid < 5 else 0

    for calls in calls_made(echo):
        for seat in range(1, 4):
            wish = max(calls[:seat]) + 1
            assert calls[seat] == (wish if calls[seat - 1] == 0 and wish <= 5 else 0)


def test_a_bidder_may_name_a_call_and_one_that_is_not_legal_is_a_pass():
    def low(hands, auction):
        return np.where(hands.high_card < 9, "misere", "pass")

    assert call_of(low, "2S 3S 2H 3D 2C", rules=load_rules("foster")) == "misere"
    assert call_of(low, "2S 3S 2H 3D 2C") == "pass"


def test_a_bidder_cannot_spoil_the_hands_for_the_next():
    def vandal(hands, auction):
        hands.loc[:, "trumps"] = 0
        return 0

    load_bidder(vandal, STANDARD, 4)
    assert features_of(STANDARD.pack).trumps.min() == 2


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 3 if hands.trumps > 2 else 0", r"line 2\) treats the hands as one"),
        ("return 1 / 0", r"line 2\) raised ZeroDivisionError"),
        ("return hands.trump", "columns are trumps"),
        ("return [1, 2]", "returned 2 values for 134,459 hands"),
        ("return hands.trumps.where(hands.aces > 0)", "returned nan"),
        ("return 7", "returned 7"),
        ("return 2.5", "returned 2.5"),
        ("pass", "returned None"),
        ("return (", "line 2, raised SyntaxError"),
    ],
)
def test_a_faulty_bidder_is_named_with_its_line(tmp_path, body, cause):
    (tmp_path / "mine.py").write_text(f"def bid(hands, auction):\n    {body}\n")
    with pytest.raises(nap.NapError, match=cause) as error:
        nap.simulate(f"{tmp_path}/mine.py:bid+greedy")
    assert "mine.py" in str(error.value)


CHART = "bid,trumps,top_trumps,side_aces\n5,4,3,1\n4,4,2,\n3,3,2,\n2,2,1,\n"


def chart_as_function(hands, auction):
    bid = 2 * (hands.top_trumps >= 1)
    bid = bid.mask((hands.top_trumps >= 2) & (hands.trumps >= 3), hands.trumps.clip(upper=4))
    return bid.mask((hands.trumps >= 4) & (hands.top_trumps >= 3) & (hands.side_aces >= 1), 5)


@pytest.mark.parametrize(
    "data",
    [
        CHART.encode(),
        CHART.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CHART.replace(",", "\t").encode("utf-16"),
        ("My chart, by Zoë\n\n" + CHART.replace("\n4", "\n,,,\n4")).encode("cp1252"),
        CHART.replace("top_trumps", " Top Trumps")
        .replace("\n5", "\nNap")
        .replace("3", "3.0")
        .encode(),
        ("sep=;\n" + CHART.replace(",", ";").replace("2", "2,0")).encode(),
    ],
    ids=["clean", "semicolons", "tabs", "title", "spellings", "decimal commas"],
)
def test_a_chart_as_people_save_it(tmp_path, data):
    (tmp_path / "chart.csv").write_bytes(data)
    assert calls_made(tmp_path / "chart.csv") == calls_made(chart_as_function)


def test_a_chart_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes come first"])
    sheet = book.create_sheet()
    for line in CHART.splitlines():
        sheet.append([float(cell) if cell.isdigit() else cell or None for cell in line.split(",")])
    book.save(tmp_path / "chart.xlsx")
    assert calls_made(tmp_path / "chart.xlsx") == calls_made(chart_as_function)


def test_a_chart_may_set_upper_limits_and_read_the_auction(tmp_path):
    (tmp_path / "chart.csv").write_text("bid,max_high_card,seat\n2,9,3\n")
    hands = [("2S 3S 2H 3D 9C", "p,p"), ("2S 3S 2H 3D 9C", "p"), ("2S 3S 2H 3D TC", "p,p")]
    assert [call_of(tmp_path / "chart.csv", *each) for each in hands] == ["2", "pass", "pass"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("bid,trump\n3,3\n", "'trump': did you mean 'trumps'"),
        ("bid,trumps\n3,many\n", "row 2: trumps can't be 'many'"),
        ("bid,trumps\n3,3\n7,4\n", "row 3: '7' isn't a call"),
        ("bid,trumps\n3,3,1\n", "no heading"),
        ("trumps\n3\n", "no column called bid"),
        ("bid\n" + "3\n" * 5_000_001, "limit of 10 MB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_chart_is_refused(tmp_path, text, cause):
    (tmp_path / "chart.csv").write_text(text)
    with pytest.raises(nap.NapError, match=cause):
        nap.chart(tmp_path / "chart.csv")


def test_a_small_workbook_that_unpacks_large_is_refused(tmp_path):
    book = openpyxl.Workbook()
    for row in range(400):
        book.active.append([f"{row}" + "x" * 30_000])
    book.save(tmp_path / "chart.xlsx")
    with pytest.raises(nap.NapError, match="limit of 10 MB"):
        nap.chart(tmp_path / "chart.xlsx")


def test_a_dealer_who_must_play_picks_its_least_bad_contract():
    rules = load_rules("foster", min_bid=3)
    assert call_of("chances", "9S 7H 8D 6C 2C", "p,p,p", rules) == "misere"


def test_a_chart_may_peep_and_make_a_bid_of_any_name():
    chart = pd.DataFrame(
        [
            {"card": "trump A", "worth": 2},
            {"card": "side A", "worth": 1},
            {"bid": "peep", "needs": 1, "up_to": 2},
            {"bid": "3-without", "needs": 3},
            {"bid": "4", "has_peeped": 1, "widow_helps": 1},
        ]
    )

    def the_same(hands, auction):
        points = 2 * (hands.trump_high == 14) + hands.side_aces
        bids = np.where(auction.widow_helps and "4" in auction.legal, "4", "pass")
        bids = np.where((points >= 3) & (bids == "pass"), "3-without", bids)
        return np.where(points.between(1, 2) & auction.may_peep, "peep", bids)

    by_chart, by_function = (
        nap.simulate([(bidder, "greedy")], rules="floater", deals=2000)
        for bidder in (chart, the_same)
    )
    assert by_chart.contracts.equals(by_function.contracts)
    assert by_chart.contracts.query("declared > 0").bid.tolist() == ["3-without", "4"]
    assert 0.2 < by_chart.seats.peeps[0] == by_function.seats.peeps[0] < 0.8
    with pytest.raises(nap.NapError, match="row 4: '3-without' isn't a call"):
        nap.chart(chart)
