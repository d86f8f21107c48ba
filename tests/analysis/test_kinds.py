"""Kinds of hand: `?` and `--where`."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import napoleon_sim as nap
from napoleon_sim.analysis.kinds import kind_of
from napoleon_sim.io.conditions import parse_conditions
from napoleon_sim.io.notation import parse_card, parse_known_cards
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.jobs.sampler import Clue, Sampler
from napoleon_sim.kernel.jobs.trials import Option, Trial
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.pack import Pack
from tests.reference import GREEDY, HAND, figures, table_of

HANDS = math.comb(52, 5)
SHORT_PACK = [rank + suit for rank in "9TJQKA" for suit in "CDHS"]
SMALL_TABLE = {"players": 2, "pack": 24}
FOUR_CARDS = "AS QS 9S KH"


def dealt(hand=None, **how):
    return nap.odds(hand, deals=1, bid=1, **GREEDY, **how).dealt


def plain_columns(hand):
    """Some of a bidder's columns, worked out from the names of the cards."""
    suits = [
        sorted("23456789TJQKA".index(card[0]) + 2 for card in hand if card[1] == suit)[::-1]
        for suit in "CDHS"
    ]
    *side, trumps = sorted(suits, key=lambda ranks: (len(ranks), ranks))
    return {
        "trumps": len(trumps),
        "trump_high": trumps[0],
        "side_aces": sum(14 in ranks for ranks in side),
        "points": sum(map(sum, suits)),
    }


@pytest.mark.parametrize(
    ("hand", "where", "hands"),
    [
        (HAND, None, 1),
        (HAND, "trumps=3", 1),
        ("AS KS AH ? ?", None, math.comb(49, 2)),
        ("? ? ? ? ?", None, HANDS),
        (None, "trumps=5", 4 * math.comb(13, 5)),
        (None, "aces=4", 48),
        (None, "sure_tricks=5", 4),
        (None, "trumps>=4, side_aces=1", 4 * math.comb(13, 4) * 3),
        ("AS ? ? ? ?", "suits=1", math.comb(12, 4)),
    ],
)
def test_how_often_a_kind_is_dealt_is_what_counting_gives(hand, where, hands):
    assert dealt(hand, where=where) == hands / HANDS


def test_a_short_pack_agrees_with_a_count_of_every_hand():
    hands = {hand: plain_columns(hand) for hand in itertools.combinations(SHORT_PACK, 5)}
    kinds = {
        ("", "trumps>2, trump_high<=K"): lambda own: own["trumps"] > 2 and own["trump_high"] <= 13,
        ("AH", "side_aces!=0, points<60"): lambda own: own["side_aces"] and own["points"] < 60,
        ("9C TC", "trump_high=ace"): lambda own: own["trump_high"] == 14,
    }
    for (held, where), fits in kinds.items():
        count = sum(bool(fits(own)) and {*held.split()} <= {*hand} for hand, own in hands.items())
        written = held + " ?" * (5 - len(held.split()))
        assert dealt(written, where=where, **SMALL_TABLE) == count / len(hands) > 0


def test_a_joker_is_one_of_the_cards_that_may_come():
    assert dealt(where="joker=1", joker=True) == pytest.approx(5 / 53)
    assert dealt(where="trump_high=JK", joker=True) == dealt("JK ? ? ? ?", joker=True)


def single_hands(fits=lambda own: True):
    hands = ([*FOUR_CARDS.split(), card] for card in SHORT_PACK if card not in FOUR_CARDS)
    return [hand for hand in hands if fits(plain_columns(hand))]


@pytest.mark.parametrize(
    ("where", "fits"), [(None, lambda own: True), ("trumps=3", lambda own: own["trumps"] == 3)]
)
def test_a_kinds_odds_are_the_mean_of_its_single_hands(where, fits):
    how = {"bid": 4, **SMALL_TABLE}
    singles = [nap.odds(hand, exact=True, **how).tricks.at_least for hand in single_hands(fits)]
    mean = np.mean(singles, axis=0)
    assert np.ptp(singles, axis=0).max() > 0.3  # so a wrong weighting would show
    counted = nap.odds(f"{FOUR_CARDS} ?", where=where, exact=True, **how)
    sampled = nap.odds(f"{FOUR_CARDS} ?", where=where, deals=100_000, **how)
    assert counted.tricks.at_least.tolist() == pytest.approx(mean, abs=1e-9)
    assert sampled.tricks.at_least.tolist() == pytest.approx(mean, abs=0.006)
    assert f"Exact, over {len(singles) * math.comb(19, 5):,} layouts" in repr(counted)


def test_advice_for_a_kind_is_the_best_single_call_over_its_hands():
    how = {**GREEDY, "lead": "KH", **SMALL_TABLE}
    singles = [nap.advise(hand, exact=True, **how) for hand in single_hands()]
    mean = np.mean([own.options.chips for own in singles], axis=0)
    kind = nap.advise(f"{FOUR_CARDS} ?", exact=True, **how)
    assert kind.options.chips.tolist() == pytest.approx(mean.tolist(), abs=1e-9)
    assert kind.best == kind.options.call[mean.argmax()]
    assert len({own.best for own in singles}) > 1
    assert (kind.hand, kind.lead) == (["AS", "QS", "9S", "KH", "?"], "KH")


def test_a_kind_is_played_as_its_hands_are_whatever_their_suits_are_called():
    """`greedy` keeps a heart before a club, which is worth three points to a side card here."""
    how = {"bid": 5, **GREEDY}
    sides = [nap.odds(f"AS KS QS JS {rank}C", deals=20_000, **how) for rank in "23456789TJQKA"]
    mean = (3 * sum(own.tricks.at_least[5] for own in sides) + 9) / 48
    for lead in (None, "AS"):
        kind = nap.odds("AS KS QS JS ?", deals=100_000, lead=lead, **how)
        assert kind.tricks.at_least[5] == pytest.approx(mean, abs=0.01)


def test_no_thread_changes_a_kind_that_has_a_lead_and_random_players():
    how = {"lead": "9D", "bid": 2, "deals": 30_000, "opponents": "random", "play": "greedy"}
    one, other = (nap.odds("AC 9D ? ? ?", threads=threads, **how) for threads in (1, 3))
    assert figures(one) == figures(other)
    assert one.reasons[-1].startswith("With 9♦ led")


@pytest.mark.parametrize("lead", ["9D", "JK:H"])
def test_a_kinds_deals_are_replayed_in_its_own_suits(lead):
    rules, card = load_rules(joker=True), parse_card(lead)
    sampler = Sampler(rules.pack, [Clue(parse_known_cards("JK 9D 4H ? ?")), Clue(), Clue()])
    trial, option = Trial(table_of("counter+greedy", 3, rules), sampler, 0), Option((2, 0, 0), card)
    hands, _ = sampler.draw(1, 0, 200)
    played, (chips, _) = trial.transcribed(option, hands), trial.worths_with([option], hands)
    assert (played.plays[:, 0] == card).all()
    assert chips[0].tolist() == played.chips[:, 0].tolist()
    for own, plays, tricks in zip(hands.T, played.plays, played.tricks, strict=True):
        assert list(Deal(rules, own.tolist(), option.calls, plays.tolist()).tricks) == list(tricks)


def test_a_call_before_yours_tells_of_your_unknown_cards_too():
    """A bid of 4 from `counter` takes aces, so the hands of a kind that lack one gain weight."""
    how = {"opponents": "counter+greedy", "play": "greedy", "lead": "AS", "bids": "4", "bid": 5}
    singles = [nap.odds(hand, exact=True, **how, **SMALL_TABLE) for hand in single_hands()]
    chances = [own.tricks.at_least[4] for own in singles]
    weighted = np.average(chances, weights=[own.deals for own in singles])
    assert abs(weighted - np.mean(chances)) > 0.015
    kind = nap.odds(f"{FOUR_CARDS} ?", deals=200_000, **how, **SMALL_TABLE)
    assert kind.tricks.at_least[4] == pytest.approx(weighted, abs=0.005)


def test_the_rarest_kind_gets_all_its_deals_and_its_own_call():
    advice = nap.advise(where="sure_tricks=5", deals=3000)
    assert (advice.best, advice.lead, advice.deals) == ("5", None, 3000)
    assert advice.options.set_index("call").makes["5"] == 1
    assert advice.notes[0] == (
        "You are dealt such a hand once in 649,740 deals: 4 hands of the 2,598,960."
    )
    assert "with expert choosing each lead" in advice.notes[-1]


def test_a_forced_dealer_plays_a_kind_as_it_would_one_hand():
    advice = nap.advise(where="high_card<=9", rules="foster", bids="p,p,p", deals=2000, **GREEDY)
    passing = advice.options.iloc[0]
    assert (passing.wins_auction, 0 < passing.makes < 1) == (1, True)


@pytest.mark.parametrize(
    ("hand", "where"),
    [
        ("AS KS ???", "trumps ≥ 3 and Side-Aces == 1;"),
        ("K♠, A♠, ??, ??, ??", ["trumps>=3", "side aces = 1"]),
        (["?", "as", "?", "ks", "?"], "“TRUMPS=>3 & side_aces=1.0”"),
        ("AS KS ? ??", "trumps>=３,side_aces=1"),  # noqa: RUF001
    ],
)
def test_a_kind_reads_the_same_however_it_is_typed(hand, where):
    clean = nap.odds("AS KS ? ? ?", where="trumps>=3, side_aces=1", deals=50, bid=3)
    assert figures(nap.odds(hand, where=where, deals=50, bid=3)) == figures(clean)


@pytest.mark.parametrize(
    ("hand", "where", "cure"),
    [
        (None, "trumps>=6", "trumps>=5"),
        (None, "trumps<2", "trumps<=2"),
        (None, "trumps=5, side_aces=1, kings>3", "trumps=5, side_aces=0, kings>=1"),
        (None, "trump_high=JK", "trump_high=A"),
        (None, "joker!=0", "joker=0"),
        ("AS AH ? ? ?", "aces=1", "aces=2"),
        (HAND, "trumps=4", "trumps=3"),
    ],
)
def test_conditions_that_no_hand_fits_are_refused_with_a_cure_that_works(hand, where, cure):
    with pytest.raises(nap.NapError, match=f'^No hand .*try "{cure}"'):
        dealt(hand, where=where)
    assert dealt(hand, where=cure) > 0


COLUMNS = ["trumps", "trump_high", "points"]
SIGNS = st.sampled_from(["=", "!=", "<", "<=", ">", ">=", "≥", "=="])
VALUES = st.sampled_from(["K", "joker", "2.5"]) | st.integers(-1, 70).map(str) | st.text(max_size=3)


@given(st.lists(st.tuples(st.sampled_from(COLUMNS), SIGNS, VALUES).map("".join), max_size=3))
def test_any_conditions_give_a_kind_that_reads_back_or_one_line(where):
    try:
        kind = kind_of(Pack(24), 0, parse_conditions(where, COLUMNS))
    except nap.NapError as error:
        assert str(error).isprintable()
    else:
        assert kind.size > 0
        assert parse_conditions(kind.result_fields(None)["where"] or "", COLUMNS) == kind.conditions


def test_a_condition_is_never_run(tmp_path):
    mark = tmp_path / "ran"
    for where in (f"open({str(mark)!r}, 'w')", f"trumps>=len(open({str(mark)!r}, 'w').name)"):
        with pytest.raises(nap.NapError, match="Can't read"):
            dealt(where=where)
    assert not mark.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["odds"], "Give a hand"),
        (["odds", "--where", "trump>=4"], "did you mean 'trumps'?"),
        (["odds", "--where", "players=3"], "use --players"),
        (["odds", "--where", "trumps>=4 or aces=2"], "Can't read"),
        (["odds", "--where", "trumps"], "Can't read 'trumps'"),
        (["odds", "--where", "aces<=K"], "give a number"),
        (["odds", "--where", "trump_high=nan"], "give a rank"),
        (["odds", "--where", "trumps>1," * 200], "shorten it"),
        (["odds", "AS KS ? ?"], "five cards, not 4"),
        (["odds", "AS KS AH"], "for any card"),
        (["odds", "AS KS x x x"], "might be any card or a small one"),
        (["odds", "AS AS ? ? ?"], "twice"),
        (["odds", "A? KS ? ? ?"], "Can't read 'A?'"),
        (["odds", "AS ? ? ? ?", "--lead", "KS"], "in place of a ?"),
        (["odds", "AS ? ? ? ?", "--players", "2", "--exact"], "leave it out to sample"),
        (["advise", "AS ? ? ? ?", "--bids", "2,p", "--seat", "1"], "all five cards"),
        (["advise", HAND, "--where", "aces=1", "--bids", "2,p", "--seat", "1"], "leave out"),
    ],
)
def test_bad_kinds_are_refused_in_a_line(cli, arguments, cause):
    code, out, [line] = cli(*arguments)
    assert (code, out, cause in line) == (2, "", True), line
