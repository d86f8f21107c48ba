"""A user's strategy that draws random numbers, keeps state or quits."""

import collections
import itertools
import random
import re
import sys
import time
from functools import partial
from random import choice

import cloudpickle
import numpy as np
import pandas as pd
import pytest

import napoleon_sim as nap
from napoleon_sim.cards import count, highest, lowest, names, nth, parse_hand
from napoleon_sim.kernel.bidders import CERTAIN
from napoleon_sim.kernel.purity import reach_of
from napoleon_sim.strategies import load_bidder, load_player
from tests.reference import HAND, STANDARD, chips_of

pytestmark = pytest.mark.filterwarnings("ignore:Player .* runs as plain Python")

OWN, TURNS, LOG = random.Random(1), itertools.count(), []
WORTH, TALLY, COUNTS = {"low": 0}, np.zeros(1), collections.Counter()


@pytest.mark.parametrize(
    "bidder",
    [
        lambda hands, auction: 2 if random.random() < 0.5 else 0,
        lambda hands, auction: 5 if random.random() < 1e-9 else 0,
        lambda hands, auction: np.random.randint(0, 3, len(hands)),
        lambda hands, auction: OWN.choice([0, 2]),
        lambda hands, auction: int(np.random.default_rng().integers(3)),
        lambda hands, auction: next(TURNS) // 9 % 2,
    ],
)
def test_a_bidder_that_can_answer_one_question_in_two_ways_is_refused(bidder):
    with pytest.raises(nap.NapError, match=r"state.py, line \d+\) can answer .* its chances"):
        load_bidder(bidder, STANDARD, 4)


def test_the_cure_for_a_coin_bids_half_the_time():
    with pytest.raises(nap.NapError) as refusal:
        load_bidder(lambda hands, auction: random.choice([0, 2]), STANDARD, 4)
    cure = re.search(r"pd.DataFrame\(.*\)", str(refusal.value))[0]
    chances = eval(cure, {"pd": pd})
    bids = load_bidder(lambda hands, auction: chances, STANDARD, 4)
    assert bids.by_group(0)[:, :3].tolist() == [[CERTAIN / 2, 0, CERTAIN / 2]]


def test_a_bidder_whose_chance_or_state_changes_no_answer_is_taken():
    def seeded(hands, auction):
        LOG.append(np.random.seed(auction.seat))
        return np.random.randint(0, 3, len(hands))

    one, other = (load_bidder(seeded, STANDARD, 2) for _ in range(2))
    assert np.array_equal(one.cells[:, one.groups], other.cells[:, other.groups])


def test_a_bidder_that_quits_is_an_error_with_its_line():
    with pytest.raises(nap.NapError, match=r"state.py, line \d+\) raised SystemExit"):
        nap.simulate(lambda hands, auction: sys.exit())


def numpys_dice(view):
    return nth(view.legal, np.random.randint(count(view.legal)))


def pythons_dice(view):
    return nth(view.legal, random.randrange(count(view.legal)))


def imported_dice(view):
    return parse_hand(choice(names(view.legal)))


@pytest.mark.parametrize("dice", [numpys_dice, pythons_dice, imported_dice])
def test_a_player_that_draws_repeats_on_any_threads_and_leaves_the_generators_alone(dice):
    random.seed(5), np.random.seed(5)
    one, four = (nap.simulate(("counter", dice), deals=1500, threads=n) for n in (1, 4))
    assert (chips_of(one), one.repeatable) == (chips_of(four), True)
    assert random.random() == random.Random(5).random()
    assert np.random.random() == np.random.RandomState(5).random()
    fair = nap.simulate("counter+random", deals=200_000).seats
    margins = one.seats.high - one.seats.low  # about four standard errors
    assert (abs(one.seats.chips_per_deal - fair.chips_per_deal) < margins).all()


def test_numpys_draws_are_the_same_compiled_and_in_python():
    compiled, plain = (
        nap.deals(("counter", own), deals=200) for own in (numpys_dice, partial(numpys_dice))
    )
    assert compiled.equals(plain)


def test_a_worker_draws_from_the_generator_that_is_seeded():
    sent = cloudpickle.loads(cloudpickle.dumps(load_player(imported_dice).code))
    assert sent.is_seeded
    assert sent.choose.__globals__["choice"] is random.choice


def test_the_card_that_a_compiled_player_drew_wrongly_is_the_one_reported():
    def careless(view):
        return view.hand if random.random() < 0.001 else lowest(view.legal)

    with pytest.raises(nap.NapError, match=r"returned \w\w \w\w"):
        nap.simulate(("counter", careless), deals=5000)


class Counting:
    turns = 0

    def __call__(self, view):
        self.turns += 1
        return highest(view.legal) if self.turns % 2 else lowest(view.legal)


class Tuned:
    def __init__(self, place):
        self.place = place

    def __call__(self, view):
        return nth(view.legal, self.place)


def with_a_count():
    turns = 0

    def counted(view):
        nonlocal turns
        turns += 1

    return counted


def tallying(view):
    TALLY[0] += 1


@pytest.mark.parametrize(
    ("player", "has_state"),
    [
        (Counting(), True),
        (with_a_count(), True),
        (tallying, True),
        (lambda view: LOG.append(view), True),
        (lambda view, seen=[]: seen.append(view), True),
        (lambda view: COUNTS.update([view.trick]), True),
        (lambda view: next(TURNS), True),
        (lambda view: OWN.random(), True),
        (lambda view: np.random.default_rng().random(), True),
        (lambda view: time.time(), True),
        (Tuned(0), False),
        (partial(imported_dice), False),
        (lambda view: nth(view.legal, WORTH["low"]), False),
    ],
)
def test_state_is_told_from_constants(player, has_state):
    assert reach_of(player).has_state == has_state


def test_the_views_own_random_number_is_not_taken_for_numpys():
    assert not reach_of(lambda view: np.abs(view.random)).draws


@pytest.mark.parametrize(
    "ask",
    [
        lambda own: nap.simulate(("counter", own), deals=20),
        lambda own: nap.compare([("counter", own), "counter+greedy"], deals=20),
        lambda own: nap.odds(HAND, play=own, opponents="greedy", bid=3, deals=20),
    ],
)
def test_a_result_says_when_a_player_may_keep_it_from_being_repeated(ask):
    fickle, steady = ask(Counting()), ask(Tuned(0))
    assert (fickle.to_dict()["repeatable"], steady.to_dict()["repeatable"]) == (False, True)
    assert ("may not repeat" in str(fickle), "may not repeat" in str(steady)) == (True, False)
