"""Advice and odds with a draw, a peep, a forced lead and cards that are known."""

from dataclasses import replace

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.cards import highest, names, parse_hand
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.engine import ASK, Deals, Script
from napoleon_sim.kernel.jobs.transcripts import transcribe, transcripts_of
from napoleon_sim.kernel.players import throw_the_least
from napoleon_sim.rules.cards import each
from napoleon_sim.rules.view import Draw
from napoleon_sim.strategies.players.expert.discards import discard
from tests.reference import GREEDY, HAND, table_of

WIDOW = {"draw": 1}
SMALL = {"players": 2, "pack": 24}
EXPERT = {"opponents": "counter+expert"}


def test_the_odds_before_a_draw_are_the_mean_of_the_odds_after_each_card():
    def chances(**more):
        how = {"rules": WIDOW, "bid": 3, "play": "greedy", "opponents": "greedy"}
        return nap.odds("AS QS TS KH 9D", **how, **SMALL, **more).tricks

    others = names(load_rules(pack=24).pack.cards ^ parse_hand("AS QS TS KH 9D"))
    after = np.array([chances(drawn=card, exact=True).at_least for card in others])
    before = chances(deals=200_000)
    assert np.ptp(after, axis=0).max() > 0.3
    assert before.at_least.tolist() == pytest.approx(after.mean(axis=0), abs=0.004)


def test_a_defender_allows_that_the_hand_played_is_not_the_hand_that_was_bid():
    """Of the deals in which seat 2 holds this hand and sees this lead, advice counts the same."""
    rules, hand = load_rules(WIDOW, pack=24), parse_hand("KS 9S AH TD 9C")
    table = table_of("counter+greedy", 2, rules)
    advice = nap.advise(
        names(hand),
        bids="4,pass",
        seat=2,
        played="AS",
        rules=WIDOW,
        deals=60_000,
        **SMALL,
        **GREEDY,
    )
    expected = _chips_by_rejection(table, hand)
    row = advice.options.set_index("card").loc["9S"]
    assert row.chips == pytest.approx(
        expected.mean(), abs=0.05 + 3 * expected.std() / len(expected) ** 0.5
    )


def _chips_by_rejection(table, hand):
    unseen = np.tile([*each(table.rules.pack.cards ^ hand)], (300_000, 1))
    cards = np.random.default_rng(1).permuted(unseen, axis=1).T
    hands = np.array([cards[:5].sum(axis=0), np.full(len(unseen), hand), cards[5]])
    played = transcripts_of(table, Deals.holding(hands), Script([ASK, 0]))
    return played.chips[(played.calls[:, 0] == 4) & (played.plays[:, 0] == parse_hand("AS")), 1]


def test_wellington_is_not_advised_where_its_low_lead_would_lose():
    def advice(**terms):
        rules = {"ladder": [2, 3, 4, "nap", "wellington"], "contracts": {"wellington": terms}}
        opponents = {"opponents": "always-5+expert", "deals": 20_000}
        return nap.advise("AS KS QS JS 2S", bids="nap", rules=rules, **opponents)

    free, low = advice(), advice(lead="lowest")
    assert (free.best, low.best) == ("wellington", "pass")
    assert low.options.set_index("call").chips["wellington"] < -15


@pytest.mark.parametrize(
    ("hand", "drawn", "bid", "thrown"),
    [("AS KS QS JS 2H", "TS", "nap", "2H"), ("2S 3H 4H 2D KC", "3D", "misere", "KC")],
)
def test_the_card_that_spoils_the_contract_is_thrown(hand, drawn, bid, thrown):
    rules = WIDOW | {"ladder": [3, "misere", 4, "nap"]}
    how = {"bids": f"{bid},p,p,p", "seat": 1, "rules": rules, "deals": 4000, **EXPERT}
    advice = nap.advise(hand, drawn=drawn, **how)
    assert advice.discard == [thrown] and advice.lead != thrown


def test_a_call_after_a_peep_goes_by_the_widow():
    how = {"rules": WIDOW | {"peep": 1}, "deals": 8000, **EXPERT}
    blind = nap.advise("AS KS QS JS 2H", **how)
    assert blind.best == "peep"
    seen = [nap.advise("AS KS QS JS 2H", peeped=card, **how).best for card in ("TS", "3D")]
    assert seen == ["5", "4"]


def test_cards_that_are_dead_or_known_to_be_held_change_the_odds():
    def sweeps(**known):
        odds = nap.odds("KS QS JS TS 9S", bid="nap", deals=2000, play="greedy", **known)
        return odds.tricks.at_least.iloc[-1]

    assert (sweeps(dead="AS"), sweeps(holds="2:AS")) == (1, 0)
    assert sweeps() == pytest.approx(32 / 47, abs=0.04)


@pytest.mark.parametrize(
    "known", [{"dead": "AS"}, {"holds": "2:KS"}, {"dead": "QS", "holds": "2:QS"}, {"holds": "9:QS"}]
)
def test_knowledge_that_cannot_be_is_refused(known):
    with pytest.raises(nap.NapError):
        nap.advise(HAND, deals=10, **known, **GREEDY)


@pytest.mark.parametrize("bid", ["3", "5", "misere"])
def test_expert_discards_better_than_greedy(bid):
    rules = load_rules({"draw": 5, "ladder": [bid]})
    table = table_of(nap.Strategy(lambda hands, auction: bid, "expert"), 4, rules)
    own = table.entrants[0]
    plain = own._replace(player=replace(own.player, discard=throw_the_least))
    best, usual = (
        transcribe(table.seating([seat]), 0, 30_000).chips[:, 0] for seat in (own, plain)
    )
    gain = best - usual
    assert gain.mean() > 3 * gain.std() / len(gain) ** 0.5


def test_expert_throws_a_small_trump_that_it_would_have_to_lead():
    held = parse_hand("AS KS QS JS 2S AD")
    draw = Draw(held, parse_hand("AD"), load_rules().pack.cards ^ held, 4, 5, False)
    assert discard(draw._replace(leads_lowest=True)) == parse_hand("2S") != discard(draw)
    rules = WIDOW | {"contracts": {"nap": {"lead": "lowest"}}}
    odds = nap.odds("AS KS QS JS 2S", bid="nap", rules=rules, deals=4000)
    assert odds.tricks.at_least.iloc[-1] > 0.25


def test_of_two_cards_that_do_just_as_well_the_lower_is_advised():
    how = {"bids": "1,p,p,p", "seat": 2, "played": "AS", "deals": 2000, **EXPERT}
    advice = nap.advise("QS 3S 2H 3D 4C", **how)  # the ace makes the bid
    assert (advice.best, advice.options.cost.max()) == ("3S", 0)


def test_a_tie_does_not_hand_the_declarer_the_last_trick_that_it_needs():
    how = {"bids": "3,p,p,p", "seat": 2, "played": "AS QS 2C TS 8S KH 2H 5C KD", "deals": 500}
    advice = nap.advise("QS KH AD 2D 3C", **how)
    assert (advice.best, advice.options.cost.max()) == ("AD", 0)


def top(view):
    return highest(view.legal)


def _throwing(own):
    def player(view):
        return highest(view.legal)

    player.discard = own
    return table_of(nap.Strategy("always-3", player), 2, load_rules(WIDOW))


def test_a_users_player_discards_as_greedy_does_unless_it_says_otherwise():
    rules = load_rules(WIDOW)
    greedy, plain = (
        transcribe(table_of(nap.Strategy("always-3", player), 2, rules), 0, 200).discards
        for player in ("greedy", top)
    )
    own = transcribe(_throwing(lambda draw: draw.drawn), 0, 200)
    assert (plain == greedy).all() and (own.discards == own.stock[:, 0]).all()


@pytest.mark.parametrize("discard", [lambda draw: draw.hand, lambda draw: 1 / 0])
def test_a_faulty_discard_is_named_with_its_hand(discard):
    def player(view):
        return highest(view.legal)

    player.discard = discard
    with pytest.raises(nap.NapError, match="as its discard from"):
        nap.simulate([("always-3", player)], rules=WIDOW, deals=10)


@pytest.mark.parametrize(
    ("ask", "told"),
    [
        (nap.advise, {}),
        (nap.advise, {"bids": "3,p,p,p", "seat": 1}),
        (nap.odds, {}),
        (nap.view, {}),
    ],
)
def test_a_sixth_card_is_pointed_to_the_draw_only_where_there_is_one(ask, told):
    with pytest.raises(nap.NapError, match=r"not 6: .* what you drew in .*drawn"):
        ask("AS KS 9S 4H 2D 3C", rules=WIDOW, **told)
    with pytest.raises(nap.NapError, match="not 6: write it like"):
        ask("AS KS 9S 4H 2D 3C", **told)
