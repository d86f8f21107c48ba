import math

import numpy as np
import pytest

from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.classes import all_hands, classes_of, keys_of
from napoleon_sim.kernel.engine import Deals, Script, kept_fields, play_deals
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.kernel.simd import LANES, routine
from napoleon_sim.rules.cards import CLUBS, JOKER
from tests.reference import STANDARD, class_of, table_of

DEALS = 200_000


def sigmas(counts, expected, freedom):
    """A chi-squared statistic, in standard deviations from its mean."""
    return (((counts - expected) ** 2 / expected).sum() - freedom) / math.sqrt(2 * freedom)


@pytest.mark.parametrize(("pack", "players"), [(52, 2), (52, 6), (32, 6), (24, 4)])
def test_every_card_is_as_likely_in_every_seat(pack, players):
    hands = transcribe(table_of("never+greedy", players, load_rules(pack=pack)), 0, DEALS).hands
    counts = np.array([(hands >> card & 1).sum(axis=0) for card in range(52 - pack, 52)])
    counts = np.column_stack([counts, DEALS - counts.sum(axis=1)])
    expected = DEALS * np.array([5] * players + [pack - 5 * players]) / pack
    assert abs(sigmas(counts, expected, (pack - 1) * players)) < 4


def test_every_class_of_hand_comes_as_often_as_it_should():
    rules = load_rules(pack=24)
    weights = classes_of(rules.pack).weights
    for hands in transcribe(table_of("never+greedy", 4, rules), 0, DEALS).hands.T:
        counts = np.bincount(class_of(hands, rules), minlength=len(weights))
        assert abs(sigmas(counts, DEALS * weights / weights.sum(), len(weights) - 1)) < 4


def test_a_deal_depends_on_its_number_and_not_on_the_strategies():
    whole = transcribe(table_of("counter+greedy", 4), 0, 1000).hands
    assert (transcribe(table_of("random+random", 4), 777, 3).hands == whole[777:780]).all()


def test_the_full_pack_has_134459_classes():
    assert len(classes_of(STANDARD.pack).hands) == 134_459


@pytest.mark.parametrize("pack", [24, 28, 32, 52])
def test_a_class_is_the_hands_that_differ_only_by_suit_names(pack):
    rules = load_rules(pack=pack)
    hands, classes = all_hands(rules.pack.cards), classes_of(rules.pack)

    def suits(masks):
        return np.sort([masks >> suit & CLUBS for suit in range(4)], axis=0)

    assert len(hands) == classes.weights.sum() == math.comb(pack, 5)
    assert (suits(hands) == suits(classes.hands)[:, class_of(hands, rules)]).all()
    assert np.unique(suits(classes.hands), axis=1).shape[1] == len(classes.hands)


def test_the_joker_is_dealt_and_classed_like_any_card():
    rules = load_rules(pack=24, joker=True)
    classes, table = classes_of(rules.pack), table_of("never+greedy", 5, rules)
    hands = transcribe(table, 0, DEALS).hands.T
    [[[keys]]] = kept_fields(table, Deals.numbered(0, DEALS), [Script()], keys=1)
    assert classes.weights[classes.hands >= JOKER].sum() == math.comb(24, 4)
    assert (hands.sum(axis=0) == rules.pack.cards).all()
    assert abs(sigmas((hands >= JOKER).sum(axis=1), DEALS / 5, 4)) < 4
    assert (classes.of_key[keys] == class_of(hands[0], rules)).all()


def test_the_lanes_past_the_last_deal_hold_real_hands():
    """Their keys index the bidders' tables too, so cards left from earlier deals won't do."""

    @routine
    def note(lanes, keys):
        for deals in lanes.vectors():
            keys[deals.lanes] = deals.keys[0]

    table, hands = table_of("never+greedy", 3), all_hands(STANDARD.pack.cards)
    real = np.unique(keys_of(hands))
    for count in range(LANES + 1, LANES + 65, 7):
        keys = np.full(LANES, real[0], np.uint32)
        play_deals(table, Deals.numbered(0, count), [Script()], note, keys)
        assert np.isin(keys, real).all()
