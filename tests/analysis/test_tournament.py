"""Disqualification, more strategies than seats, and tuning a card player."""

import itertools
import warnings
from collections import Counter
from functools import partial

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.analysis.schedule import line_ups
from napoleon_sim.cards import highest, lowest, parse_hand
from napoleon_sim.kernel.jobs.evenings import Schedule

pytestmark = pytest.mark.filterwarnings("ignore:.*runs as plain Python")
SOUND = ["counter+greedy", "sure+greedy"]
ACES = parse_hand("AS AH")


class Crashes:
    def __call__(self, view):
        if view.hand & ACES == ACES:
            raise KeyError("aces")
        return lowest(view.legal)


def revokes(view):
    return highest(view.hand if view.hand & ACES == ACES else view.legal)


def cannot_bid(hands, auction):
    return hands.no_such_column


FAULTY = {"crash": ("counter", Crashes()), "revoke": ("foster", revokes), "mute": cannot_bid}
EVERYONE = {name: name for name in SOUND} | FAULTY


def test_the_faulty_are_disqualified_alike_on_any_threads_and_leave_no_trace():
    one, three = (nap.compare(EVERYONE, deals=3000, threads=own) for own in (1, 3))
    causes = dict(one.disqualified.values)
    assert list(causes) == list(FAULTY)
    assert "raised KeyError" in causes["crash"] and "no_such_column" in causes["mute"]
    assert "may play" in causes["revoke"] and "Hands: " in causes["revoke"]
    assert one.disqualified.equals(three.disqualified)
    assert one.pairs.equals(three.pairs)
    assert one.pairs.equals(nap.compare(SOUND, deals=3000).pairs)
    assert f"crash is disqualified. {causes['crash']}" in str(one)


def test_a_match_goes_on_at_the_same_table_without_them():
    one, three = (nap.match(EVERYONE, players=3, matches=301, threads=own) for own in (1, 3))
    assert one.disqualified.strategy.tolist() == list(FAULTY)
    assert one.disqualified.equals(three.disqualified) and one.entrants.equals(three.entrants)
    assert (one.players, *one.entrants.strategy, *one.entrants.matches) == (3, *SOUND, 302, 302)
    assert "fill the empty seats" in str(one)


def test_it_is_an_error_with_fewer_than_two_left_or_a_faulty_field_or_a_missing_file():
    with pytest.raises(nap.NapError, match="raised KeyError") as raised:
        nap.compare([SOUND[0], FAULTY["crash"]], deals=3000)
    assert isinstance(raised.value.__cause__, KeyError)
    with pytest.raises(nap.NapError, match="With 'cannot_bid' disqualified too, fewer than two"):
        nap.match([SOUND[0], FAULTY["crash"], cannot_bid], matches=300)
    with pytest.raises(nap.NapError, match="raised KeyError"):
        nap.compare(SOUND, field=FAULTY["crash"], deals=3000)
    with pytest.raises(nap.NapError, match=r"nowhere\.py"):
        nap.compare([*SOUND, "nowhere.py:mine"], deals=10)


def test_a_file_that_does_not_load_is_named_beside_a_csv(cli, tmp_path):
    (tmp_path / "bot.py").write_text("def mine(:")
    bot = f"counter+{tmp_path / 'bot.py'}:mine"
    code, out, [warning] = cli("compare", *SOUND, bot, "--deals", 10, "--format", "csv")
    assert (code, len(out.splitlines())) == (0, 3)
    assert "is disqualified" in warning and "SyntaxError" in warning


@pytest.mark.parametrize(("entrants", "seats"), [(3, 2), (5, 4), (8, 4), (12, 7), (32, 4), (3, 5)])
def test_all_have_each_seat_equally_often_and_meet_about_as_often(entrants, seats):
    rows = line_ups(entrants, seats)
    count = len(rows) * entrants
    tables = [own for own, _ in Schedule(rows, count).tables(entrants, np.arange(count))]
    assert {len(set(own)) for own in tables} == {min(entrants, seats)}
    assert {*Counter(each for own in tables for each in enumerate(own)).values()} == {len(rows)}
    met = Counter(pair for own in tables for pair in itertools.permutations(set(own), 2))
    assert len(met) == entrants * (entrants - 1)
    assert max(met.values()) - min(met.values()) <= 2


def test_taking_turns_gives_the_average_of_the_tables_that_can_be_made():
    names = [*SOUND, "always-3+greedy"]
    found = nap.match(names, players=2, rounds=5, matches=30_001).entrants
    assert found.matches.tolist() == [20_002] * 3
    for own in found.itertuples():
        rivals = [name for name in names if name != own.strategy]
        pairs = [nap.match([own.strategy, each], rounds=5, matches=40_000) for each in rivals]
        wins, chips = np.mean([each.entrants.loc[0, ["wins", "chips"]] for each in pairs], axis=0)
        assert own.wins == pytest.approx(wins, abs=2 * (own.high - own.wins))
        assert own.chips == pytest.approx(chips, abs=2 * (own.chips_high - own.chips))


def test_eight_share_four_seats_even_for_few_evenings_with_a_pool():
    eight = [f"always-{bid}+{play}" for bid in range(1, 5) for play in ("greedy", "random")]
    match = nap.match(eight, matches=1, rules="floater")
    assert (match.players, match.matches, *set(match.entrants.matches)) == (4, 8, 4)
    assert "The 8 take the 4 seats in turn, for 4 evenings each." in str(match)


def test_the_matrix_has_each_pair_in_the_order_of_the_ranking():
    league = nap.compare(["never+greedy", *SOUND], deals=20_000)
    [matrix] = [own for own in league.account().body if "Alone" in own]
    names = league.ranking.strategy.tolist()
    assert matrix.Alone.tolist() == [f"{at + 1}. {name}" for at, name in enumerate(names)]
    for pair in league.pairs.itertuples():
        cell = matrix.iloc[names.index(pair.strategy), 1 + names.index(pair.field)]
        assert float(cell) == pytest.approx(pair.chips_per_deal, abs=0.005)


def leads(view, is_high=False):
    return highest(view.legal) if is_high else lowest(view.legal)


def test_a_sweep_tunes_a_card_player_which_still_compiles():
    how = {"field": "counter+greedy", "deals": 3000}
    with warnings.catch_warnings(action="error"):
        swept = nap.sweep(("counter", leads), "is_high=no,yes", **how)
        same = nap.compare([("counter", partial(leads, is_high=True))], **how)
    assert swept.best == {"is_high": True}
    assert swept.points.high[0] < swept.points.chips_per_deal[1] == same.pairs.chips_per_deal[0]
    assert nap.sweep(leads, "is_high=yes", **how).strategy == "solved+leads"
    both = nap.sweep(lambda hands, auction, bid: bid, ["is_high=yes", "bid=0,5"], play=leads, **how)
    assert both.best == {"is_high": True, "bid": 0}
    with pytest.raises(nap.NapError, match="Both the bidder and the card player take is_high"):
        nap.sweep(lambda hands, auction, is_high: 1, "is_high=1", play=leads, **how)
    with pytest.raises(nap.NapError, match="doesn't fit those parameters"):
        nap.sweep(leads, "top=1", **how)
