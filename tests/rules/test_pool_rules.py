"""The pool and the doubled stakes, in the plain game and in a rule file."""

import pytest

from napoleon_sim.errors import NapError
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.io.rule_file import from_document, load_rules, to_document
from napoleon_sim.io.variations import read_vary, variations
from napoleon_sim.rules.deal import Deal
from napoleon_sim.rules.pool import MAX_POOL, Carry, Pool, shares

POOL = load_rules("pool")
HANDS = [parse_hand(hand) for hand in ("AS KS QS JS TS", "2H 3H 4H 5H 6H", "2D 3D 4D 5D 6D")]
MADE, FAILED = [5, 0, 0], [4, 1, 0]


def test_antes_are_paid_only_into_an_empty_pool_and_every_dealer_pays():
    assert Carry().opened(POOL.pool, 3) == ([1, 1, 2], Carry(4))
    assert Carry(4, 2).opened(POOL.pool, 3) == ([0, 0, 1], Carry(5, 2))
    assert Deal(POOL, HANDS).pool == 4


@pytest.mark.parametrize(
    ("failed_nap", "carry", "tricks", "chips"),
    [
        ("doubles", Carry(12), MADE, [32, -10, -10]),
        ("doubles", Carry(12), FAILED, [-22, 5, 5]),
        ("doubles", Carry(12, stakes=2), FAILED, [-32, 10, 10]),
        ("doubles", Carry(3 * MAX_POOL), FAILED, [-10 - MAX_POOL, 5, 5]),
        (3, Carry(12), FAILED, [-13, 5, 5]),
    ],
)
def test_nap_takes_the_pool_or_pays_into_it(failed_nap, carry, tricks, chips):
    rules = load_rules("pool", pool={"failed_nap": failed_nap})
    assert Deal(rules, HANDS, [5, 0, 0], carry=carry).chips_for(tricks) == chips


def test_a_failed_nap_doubles_the_peeps_too():
    deal = Deal(load_rules("peep"), HANDS, [5, 0, 0], peeps=[0, 1], carry=Carry(4))
    assert (deal.pool, deal.chips_for(FAILED)) == (6, [-17, 4, 5])


def test_stakes_double_up_to_a_limit_and_fall_back_after_a_bid():
    rules, carry, seen = load_rules(all_pass="double"), Carry(7), []
    for _ in range(4):
        carry = Deal(rules, HANDS, [0, 0, 0], carry=carry).left
        seen.append(carry.stakes)
    assert seen == [2, 4, 8, 8]
    deal = Deal(rules, HANDS, [2, 0, 0], carry=carry)
    while not deal.is_over:
        deal.apply(deal.legal[0])
    assert (deal.chips, deal.left) == ([32, -16, -16], Carry(7))


def test_a_pool_that_is_left_is_shared_to_the_last_chip():
    assert shares(11, 4) == [3, 3, 3, 2]


def test_a_pool_is_changed_a_key_at_a_time():
    rules = load_rules({"base": "pool", "pool": {"ante": 2}})
    assert (rules.pool, rules.name) == (Pool(2, 1, "doubles"), "pool (pool ante 2)")
    varied = variations("pool", {}, read_vary("pool.failed_nap=5,doubles"))
    assert [each.pool.failed_nap for each in varied] == [5, "doubles"]


@pytest.mark.parametrize("rules", [POOL, load_rules(all_pass="double")])
def test_such_rules_are_written_as_the_second_version(rules):
    document = to_document(rules)
    assert (document["version"], from_document(document, "")) == (2, rules)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"pool": 5}, "pool must be a table"),
        ({"pool": {"ante": -1}}, "pool.ante can't be"),
        ({"pool": {"antes": 1}}, "pool.ante"),
        ({"pool": {"peep": 1}}, "move it to the top"),
        ({"pool": {"failed_nap": "triples"}}, 'use "doubles", or a number'),
        ({"pool": {"ante": 1}, "ladder": [2, 3, 4]}, "Only Nap takes the pool"),
    ],
)
def test_a_pool_that_makes_no_sense_is_refused(keys, message):
    with pytest.raises(NapError, match=message):
        load_rules(keys)
