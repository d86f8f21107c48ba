import pandas as pd
import pytest

import napoleon_sim as nap
from napoleon_sim.agents.views import whole_view
from napoleon_sim.cards import highest, lowest, names, parse_hand
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.rules.cards import bare
from tests.reference import HAND, table_of

pytestmark = pytest.mark.filterwarnings("ignore:Player .* runs as plain Python")

TABLES = [
    {"rules": "foster", "players": 3, "settle": "every-bidder"},
    {"rules": "peep", "players": 2, "pack": 24, "joker": True},
    {"rules": "sir-garnet", "players": 3},
    {"rules": "baxter-wray", "players": 6},
]


def peeper(hands, auction):
    return "peep" if auction.may_peep else (hands.trumps - 1 + hands.aces).clip(upper=5)


@pytest.mark.parametrize(
    ("strategy", "rules", "players"),
    [("solved", "standard", 4), ("counter+sense", "baxter-wray", 6), (peeper, "peep", 2)],
)
def test_it_chooses_as_the_engine_does(strategy, rules, players):
    table = table_of([strategy], players, load_rules(rules))
    played = transcribe(table, 0, 4)
    for whole in (played.deal(table, index) for index in range(4)):
        for step, move in enumerate(whole.moves):
            deal = whole.before(step)
            seeds = range(40 if strategy == "solved" and deal.phase == "bidding" else 1)
            chosen = {nap.choose(strategy, whole_view(deal, seed)) for seed in seeds}
            assert (deal.name_of(move) if deal.phase == "bidding" else bare(move)) in chosen


@pytest.mark.parametrize("table", TABLES)
def test_a_player_that_wraps_expert_plays_its_very_cards(table):
    def wrapper(view):
        return nap.choose("expert", view)

    wrapper.discard = lambda draw: nap.choose("expert", draw)
    ours, theirs = (nap.deals(("random", own), deals=25, **table) for own in (wrapper, "expert"))
    assert ours.equals(theirs)


def test_a_view_of_an_unfinished_auction():
    first = nap.view(HAND)
    assert (first.seat, first.players, first.declarer, first.target) == (1, 4, 0, -1)
    assert nap.choose("counter", first) == "3"
    for how in ({"players": 4}, {"seat": 3}):
        view = nap.view(HAND, bids="pass,3", **how)
        assert (view.seat, view.declarer, view.legal) == (3, 2, 0)
        assert view.bids == (-1, 3, -1, -1, -1, -1)
        assert (nap.choose("counter", view), nap.choose("always-5", view)) == ("pass", "5")
    assert nap.view(HAND, bids="pass,3").legal == parse_hand(HAND)


def test_a_peep_and_a_discard():
    table = {"rules": "peep", "players": 2}
    assert nap.choose(peeper, nap.view(HAND, **table)) == "peep"
    assert nap.choose(peeper, nap.view(HAND, peeped="QS", **table)) == "4"
    drawing = nap.view(HAND, bids="4,pass", drawn="QS", **table)
    assert names(nap.choose("greedy", drawing)) == ["2D"]


def test_chance_goes_by_the_views_random():
    def coin(hands, auction):
        return pd.DataFrame({"2": [0.5], "pass": 0.5})

    views = [nap.view(HAND.replace("4H 2D", "TH JD"), pack=24, random=at) for at in range(12)]
    calls = [nap.choose(coin, view) for view in views]
    assert set(calls) == {"2", "pass"}
    assert calls == [nap.choose(coin, view) for view in views]


def test_any_way_to_name_a_player(tmp_path):
    view, file = nap.view(HAND, bids="3,pass"), tmp_path / "mine.py"
    file.write_text("def play(view): return view.legal & -view.legal\ndef bid(hands, _): return 3")

    def timid(view):
        return lowest(view.legal)

    for own in (timid, ("counter", timid), f"{file}:play", f"counter+{file}:play"):
        assert names(nap.choose(own, view)) == ["2D"]
    for own in ("greedy", "counter+greedy", "counter", peeper, f"{file}:bid", "search"):
        assert nap.choose(own, view) in (highest(view.hand), parse_hand("KS"))


@pytest.mark.parametrize(
    ("strategy", "view", "cause"),
    [
        ("expert", lambda: nap.view(HAND), "is a player: name a bidder"),
        ("exprt", lambda: nap.view(HAND, bids="3,pass"), "Unknown"),
        ("expert", lambda: HAND, "isn't a view"),
        (lambda view: 1, lambda: nap.view(HAND, bids="3,pass"), "returned 2C at trick 1"),
        ("search", lambda: nap.View(*nap.view(HAND, bids="3,pass")), "needs the stakes"),
        ("counter", lambda: nap.view(HAND)._replace(random=1), "has been altered"),
    ],
)
def test_what_cannot_be_asked_is_refused(strategy, view, cause):
    with pytest.raises(nap.NapError, match=cause):
        nap.choose(strategy, view())
