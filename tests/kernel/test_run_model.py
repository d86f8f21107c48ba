"""The model that stands in for an unshuffled table's true run."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

import napoleon_sim as nap
from analyses.unshuffled_model import true_chances
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.modelled import ModelledSampler
from napoleon_sim.kernel.jobs.runs import transcribe_in_turn
from napoleon_sim.kernel.jobs.sampler import Clue, Sampler
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.rules.cards import ACES, CLUBS, HEARTS, JOKER, SPADES, union
from napoleon_sim.strategies.bidders import chances
from napoleon_sim.strategies.bidders.features import features_of
from napoleon_sim.strategies.unshuffled import model_for
from tests.reference import GREEDY as BY_GREEDY
from tests.reference import HAND, class_of, figures, table_of

UNSHUFFLED = load_rules("unshuffled")
MODEL = {"rules": "unshuffled", **BY_GREEDY}


def modelled(rules=UNSHUFFLED, players=4):
    table = table_of("counter+greedy", players, rules)
    return replace(table, model=model_for(rules, players, table.entrants))


def cards(text):
    return union(parse_cards(text))


def drawn(table, clues, deals, dead=0):
    sampler = ModelledSampler.like(Sampler(table.rules.pack, clues, dead=dead), table.model)
    return sampler.draw(1, 0, deals)[0]


def lengths(hands):
    """The mean length of each seat's suits, and how often it has three or more of each."""
    held = np.bitwise_count(hands[:, None] & (CLUBS << np.arange(4))[:, None])
    return held.mean(axis=2), (held >= 3).mean(axis=2)


@pytest.fixture(scope="module")
def true_hands():
    parts = (transcribe_in_turn(modelled(), at * 128_000, 128_000).hands.T for at in range(12))
    return np.hstack(list(parts))


def test_its_deals_are_bid_and_made_as_the_true_runs_are():
    played = transcribe(modelled(), 0, 300_000)
    is_three = played.calls.max(axis=1) == 3
    tricks = played.tricks[np.arange(len(is_three)), played.calls.argmax(axis=1)]
    assert is_three.mean() == pytest.approx(0.5158, abs=0.005)
    assert (tricks[is_three] >= 3).mean() == pytest.approx(0.548, abs=0.005)


def test_drawn_deals_are_like_the_true_ones_that_fit(true_hands):
    """A card, a call, a void and a dead card each count. The tolerances are over four sigma."""
    held, dead, long = cards("AS"), cards("5S"), features_of(UNSHUFFLED.pack).trumps.to_numpy() > 2
    clues = [Clue(held), Clue(chances=np.where(long, 4, 1).astype(np.uint16)), Clue()]
    found = drawn(modelled(), [*clues, Clue(banned=HEARTS)], 100_000, dead)
    first, second, _, last = true_hands
    is_kept = long[class_of(second)] | (np.arange(len(first)) % 4 == 0)
    fits = (first & held != 0) & (last & HEARTS == 0) & (true_hands.sum(axis=0) & dead == 0)
    means, shares = lengths(true_hands[:, fits & is_kept])
    assert lengths(found)[0] == pytest.approx(means, abs=0.045)
    assert lengths(found)[1] == pytest.approx(shares, abs=0.017)
    plain = Sampler(UNSHUFFLED.pack, [*clues, Clue(banned=HEARTS)], dead=dead).draw(1, 0, 20_000)[0]
    assert np.abs(lengths(plain)[0] - means).max() > 0.15


def test_drawn_deals_fit_their_clues_with_a_joker_and_a_stock():
    rules = load_rules("unshuffled", pack=24, joker=True, draw=2)
    held, seen, dead = cards("AS KS") | JOKER, cards("9H"), cards("AH")
    clues = [Clue(held), Clue(banned=SPADES), Clue(cards("TD")), Clue(seen, size=1), Clue(size=1)]
    hands = drawn(modelled(rules, 3), clues, 5000, dead)
    everything = np.bitwise_or.reduce(hands)
    assert (np.bitwise_count(hands).T == [5, 5, 5, 1, 1]).all()
    assert (np.bitwise_count(everything & rules.pack.cards & ~dead) == 17).all()
    for own, clue in zip(hands, clues, strict=True):
        assert (own & (clue.held | clue.banned) == clue.held).all()


def test_a_deal_that_was_never_remembered_is_still_drawn():
    known = [Clue(cards(hand)) for hand in ("AS AH AD AC KS", "KH KD KC QS QH", "2S 2H 2D 2C 3S")]
    hands = drawn(modelled(), [*known, Clue()], 2000)
    assert np.bitwise_or.reduce(hands[3]).item().bit_count() == 37
    assert not (hands[3] & ACES).any()


def test_a_worker_draws_the_same_deals():
    table, clues = modelled(), [Clue(cards(HAND)), Clue(banned=HEARTS), Clue(), Clue()]
    sampler = ModelledSampler.like(Sampler(table.rules.pack, clues), table.model)
    whole = sampler.draw(1, 0, 50)[0]
    assert (pickle.loads(pickle.dumps(sampler)).draw(1, 20, 30)[0] == whole[:, 20:]).all()


def test_classes_are_weighed_as_they_are_dealt(true_hands):
    weights, hands = modelled().model.weights, features_of(UNSHUFFLED.pack)
    assert weights.sum() == pytest.approx(classes_of(UNSHUFFLED.pack).weights.sum())
    assert weights.min() > 0
    for column in ("trumps", "top_trumps"):
        true = np.bincount(hands[column].to_numpy()[class_of(true_hands.ravel())], minlength=6)
        own = np.bincount(hands[column], weights)
        assert own / own.sum() == pytest.approx(true / true.sum(), abs=0.002)


def test_the_model_remembers_the_commonest_bidder_and_player():
    def model_of(*seated):
        return model_for(UNSHUFFLED, 4, table_of(list(seated), len(seated)).entrants)

    assert model_of("foster", "counter+greedy", "counter+greedy") is modelled().model
    assert model_of("counter+greedy", "foster") is model_of("foster+greedy", "counter")
    assert model_of("never+search", "sure+search", "counter+greedy") is model_for(UNSHUFFLED, 4)
    assert model_of("foster+greedy", "foster+greedy") is not modelled().model
    assert model_for(load_rules(), 4) is None


def test_odds_are_within_two_points_of_the_true_run():
    """An ace and a low card are the kind that suit lengths alone get most wrong."""
    kinds = true_chances(modelled(), 600_000).set_index(["side_aces", "trumps", "top_trumps"])
    for trumps in (2, 3):
        where = f"side_aces=0, trumps={trumps}, top_trumps=1"
        odds = nap.odds(where=where, bid=trumps, deals=50_000, **MODEL)
        assert odds.tricks.at_least[trumps] == pytest.approx(kinds.true[0, trumps, 1], abs=0.02)


def test_advice_is_the_same_on_any_number_of_threads():
    one, three = (figures(nap.odds(HAND, deals=70_000, threads=n, **MODEL)) for n in (1, 3))
    assert one == three


def test_an_answer_says_whether_it_rests_on_the_model():
    few, strategies = {"rules": "unshuffled", "deals": 2000}, ["counter+greedy", "foster+greedy"]
    by_model = [nap.odds(HAND, deals=2000, **MODEL), nap.compare(strategies, **few)]
    others = [nap.simulate(strategies, **few), nap.match(strategies, **few)]
    for answer in [*by_model, *others, nap.odds(HAND, deals=2000, **BY_GREEDY)]:
        is_modelled = answer in by_model
        assert answer.to_dict()["modelled"] == ("from a model" in str(answer)) == is_modelled
    with pytest.raises(nap.NapError, match="needs a shuffled pack"):
        nap.odds(HAND, players=2, exact=True, **MODEL)
    assert not nap.odds(HAND, players=2, **MODEL | {"play": "greedy"}).exact


def test_long_suits_are_said_to_be_commoner():
    odds = nap.odds(where="trumps>=4", by="trumps", deals=2000, **MODEL)
    assert odds.dealt == pytest.approx(0.101, abs=0.002)
    assert odds.groups.query("tricks == 0").dealt.sum() == pytest.approx(odds.dealt)
    said = str(nap.odds(where="trumps>=4", deals=2000, **MODEL))
    assert "From a shuffled pack it is 1 in 22." in said
    calls = nap.chart("counter+greedy", rules="unshuffled").calls.query("seat == 1 and trumps >= 4")
    assert calls.dealt.sum() == pytest.approx(odds.dealt)


def test_the_chances_that_are_kept_for_one_pack_are_not_used_for_the_other(monkeypatch):
    keys = []
    monkeypatch.setattr(chances, "kept_arrays", lambda make, *key: keys.append(key) or [None])
    for rules in (load_rules(), UNSHUFFLED):
        chances._simulated(rules, 4, rules.contract(3))
    assert keys[0] != keys[1]


def test_a_note_says_when_the_model_does_not_reach():
    how = BY_GREEDY | {"rules": {"base": "unshuffled", "draw": 1}, "deals": 500}
    after_a_draw = nap.advise(HAND, bids="3,pass,pass,pass", seat=2, played="QS", **how)
    assert "as if it were shuffled" in " ".join(after_a_draw.notes)
    assert not nap.odds(HAND, **how).notes


@pytest.mark.slow
def test_a_cluster_gives_the_figures_of_a_local_run():
    def answers(**where):
        played = nap.simulate("counter+greedy", rules="unshuffled", deals=300_000, **where)
        return figures(played), figures(nap.odds(HAND, deals=70_000, **MODEL, **where))

    local = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=2, processes=False, **local) as cluster:
        assert answers(scheduler=cluster.scheduler_address) == answers()
