"""`odds --by`, `odds --bids`, and how a chance settles."""

import csv
import io

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.analysis.stats import rate
from tests.reference import GREEDY, HAND, figures

KIND = "top_trumps=2, side_aces=1"


def test_each_size_of_table_has_the_figures_of_a_plain_answer():
    groups = nap.odds(where=KIND, by="players", deals=3000).groups
    assert groups.players.unique().tolist() == [2, 3, 4, 5, 6, 7]
    for players, rows in groups.groupby("players"):
        plain = nap.odds(where=KIND, players=players, deals=3000)
        assert rows[list(plain.tricks)].values.tolist() == plain.tricks.values.tolist()
        assert set(rows.dealt) == {plain.dealt}


def test_the_sizes_are_those_that_the_pack_and_the_calls_allow():
    odds = nap.odds("AS ? ? ? ?", by="players", pack=28, bids="p,p", deals=100, **GREEDY)
    assert odds.groups.players.unique().tolist() == [3, 4, 5]
    assert "3 to 5 players" in repr(odds)


def test_each_group_is_the_kind_with_that_value_and_together_they_are_the_whole():
    how = {"bid": 3, "pack": 32, "deals": 100_000, **GREEDY}
    odds = nap.odds("AS ? ? ? ?", by="trumps", **how)
    made = odds.groups[odds.groups.tricks == 3]
    assert made.dealt.sum() == pytest.approx(odds.dealt)
    whole = np.average(made.at_least, weights=made.dealt)
    assert whole == pytest.approx(odds.tricks.at_least[3], abs=0.012)  # about 4 errors
    for group in made.itertuples():
        alone = nap.odds("AS ? ? ? ?", where=f"trumps={group.trumps}", **how)
        assert group.dealt == alone.dealt
        assert group.at_least == pytest.approx(alone.tricks.at_least[3], abs=0.014)


def test_a_rare_group_gets_its_share_of_the_deals():
    groups = nap.odds(by="sure_tricks", bid=5, deals=20_000, **GREEDY).groups
    rarest = groups.iloc[-1]
    assert (rarest.sure_tricks, rarest.dealt, rarest.at_least) == (5, 4 / 2_598_960, 1)
    assert rarest.deals > 1000


def test_two_names_give_a_row_for_each_pair_whatever_the_threads():
    one, other = (
        nap.odds(by=["players", "aces"], pack=24, bid=3, deals=4000, threads=threads, **GREEDY)
        for threads in (1, 3)
    )
    assert figures(one) == figures(other)
    assert list(one.groups)[:4] == ["players", "aces", "dealt", "tricks"]
    assert len(one.groups) == 3 * 5 * 6
    assert one.groups[one.groups.tricks == 0].groupby("players").dealt.sum().round(9).eq(1).all()
    assert len(list(csv.DictReader(io.StringIO(one.to_csv())))) == len(one.groups)


def test_the_words_table_and_heat_map_show_the_same_chances():
    odds = nap.odds(by="trumps,trump_high", bid=4, pack=24, deals=30_000, **GREEDY)
    made = odds.groups[odds.groups.tricks == 4].set_index(["trump_high", "trumps"]).at_least
    assert made.min() < 0.01 < 0.99 < made.max()
    assert odds.account().headline.startswith("A hand makes a bid of 4 in <1% to 100% of deals")
    [table] = (each for each in odds.account().blocks() if not isinstance(each, str))
    table = table.set_index("trump_high")
    assert (table.loc["K", "3"], table.loc["J", "5"]) == (f"{made[13, 3]:.0%}", "")
    [image] = odds.plot().axes[0].images
    assert image.get_array().compressed().tolist() == made.sort_index().tolist()


def test_one_name_draws_a_line_for_each_bid():
    odds = nap.odds(by="kings", pack=24, deals=3000, **GREEDY)
    drawn = {line.get_label(): line.get_ydata().tolist() for line in odds.plot().axes[0].lines}
    assert list(drawn) == ["1", "2", "3", "4", "Nap"]
    assert drawn["2"] == odds.groups.at_least[odds.groups.tricks == 2].tolist()


def test_misere_is_made_by_taking_no_trick():
    odds = nap.odds(where="high_card<=8", by="suits", bid="misere", rules="foster", deals=8000)
    none = odds.groups.exactly[odds.groups.tricks == 0]
    assert odds.plot().axes[0].lines[0].get_ydata().tolist() == pytest.approx(none.tolist())
    assert f"makes Misère in {none.min():.0%} to {none.max():.0%}" in repr(odds)


@pytest.mark.parametrize("by", ["strength", "aces,players"])
def test_groups_that_got_no_deal_are_left_blank(by):
    odds = nap.odds(by=by, pack=24, deals=1, **GREEDY)
    assert odds.groups.at_least.isna().any()
    assert "nan" not in (repr(odds) + odds.to_json()).lower()
    assert odds.plot().png()


def test_ctrl_c_keeps_the_tables_that_are_done():
    def stop(label, done, total):
        if (label, done) == ("Breaking it down", 2):
            raise KeyboardInterrupt

    with pytest.raises(nap.Interrupted) as stopped:
        nap.odds(HAND, by="players", deals=500, progress=stop, **GREEDY)
    assert stopped.value.result.groups.players.unique().tolist() == [2, 3]
    assert "2 to 3 players" in repr(stopped.value.result)
    assert "Partial" in repr(stopped.value.result)


def test_the_calls_before_yours_are_read_as_advice_reads_them():
    hand, how = "KS QS 9S 4H 2D", {"bids": "pass,2,pass", "lead": "KS", "deals": 20_000}
    odds, advice = nap.odds(hand, **how), nap.advise(hand, **how).options.set_index("call")
    assert odds.tricks.at_least[3:].tolist() == advice.makes[["3", "4", "5"]].tolist()
    assert odds.bids == ["pass", "2", "pass"]


def test_a_bid_before_yours_lowers_the_odds_and_a_pass_raises_them():
    after_a_bid, plain, after_passes = (
        nap.odds("KS QS JS 9S 8S", bid=5, bids=bids, deals=20_000).tricks.iloc[5]
        for bids in ("4", None, "pass,pass,pass")
    )
    assert after_a_bid.high < plain.low < plain.high < after_passes.low


def test_a_call_that_the_bidder_never_makes_is_noted():
    odds = nap.odds(HAND, bids="4", opponents="always-2+greedy", deals=100)
    assert "Seat 1's 4 is read as" in odds.notes[0]
    assert odds.notes[0] in repr(odds)


def test_a_chance_settles_through_the_figures_of_shorter_runs():
    odds = nap.odds(HAND, bid=3, deals=3000)
    settling = odds.settling.set_index("deals")
    assert settling.index.tolist() == [10, 20, 50, 100, 200, 500, 1000, 2000, 3000]
    for deals in (50, 3000):
        made = nap.odds(HAND, bid=3, deals=deals).tricks.at_least[3]
        assert tuple(settling.loc[deals]) == pytest.approx(rate(made * deals, deals))
    assert odds.plot().axes[2].lines[0].get_ydata().tolist() == settling.chance.tolist()


def test_an_exact_chance_has_nothing_to_settle():
    odds = nap.odds("AS KS 9S TH JD", players=2, pack=24, bid=3)
    assert (odds.exact, len(odds.settling), len(odds.plot().axes)) == (True, 0, 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--by", "player"], "did you mean 'players'?"),
        (["--by", "aces,aces"], "two different ones"),
        (["--by", "aces", "--by", "kings,trumps"], "one name, or two"),
        (["--by", "points,strength"], "narrow the hands with --where"),
        (["--by", "players", *["--opponents", "sense"] * 2], "give --opponents once"),
        ([HAND, "--by", "aces", "--players", "2", "--exact"], "leave out --exact"),
        ([HAND, "--bids", "3", "--bid", "2"], "2 doesn't beat the 3"),
        ([HAND, "--bids", "nap"], "No number of tricks beats the nap"),
        ([HAND, "--bids", "p,p,p,p"], "leave no seat"),
    ],
)
def test_bad_questions_are_refused_in_a_line(cli, arguments, cause):
    code, out, [line] = cli("odds", *arguments)
    assert (code, out, cause in line) == (2, "", True), line
