"""Whole evenings in the engine, against the plain game."""

from dataclasses import replace

import numpy as np
import pytest

from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.bidders import Leaning
from napoleon_sim.kernel.engine import Deals, Script, new_packs
from napoleon_sim.kernel.jobs.evenings import play_evenings
from napoleon_sim.kernel.jobs.transcripts import transcripts_of
from napoleon_sim.rules.pool import Carry, shares
from tests.reference import table_of

ROUNDS = 14


def plain_evening(table, passed, start):
    """Play the deals one at a time, and leave all that carries between them to the plain game."""
    players, left, packs = table.players, Carry(), new_packs(table, 1)
    gains, depths = np.zeros((2, players), int)
    largest, won, raised = 0, [], 0
    for round_ in range(ROUNDS):
        seating = (np.arange(players) + passed + round_) % players
        dues, carry = left.opened(table.rules.pool, players)
        own = replace(table, entrants=[table.seats[at] for at in seating], carry=carry)
        deals = Deals(range(start + round_, start + round_ + 1), packs=packs)
        deal = transcripts_of(own, deals, Script()).deal(own, 0)
        gains[seating] += np.subtract(deal.chips, dues)
        left, depths = deal.left, np.maximum(depths, -gains)
        assert gains.sum() + left.pool == 0
        largest, raised = max(largest, deal.pool, left.pool), raised + (carry.stakes > 1)
        won += [deal.pool] if deal.pool and not left.pool else []
    gains[seating] += shares(left.pool, players)
    return [*gains, *depths, largest, len(won), sum(won), left.pool, raised]


def wilder_for_a_pool(table):
    """Have the first entrant call at random once the pool holds 12."""
    first, *others = table.seats
    bids = table_of("random", table.players, table.rules).entrants[0].bids
    poor = np.zeros_like(bids.cells)
    leaning = Leaning(poor, bids.cells, np.full_like(poor, 12))
    return table.seating([first._replace(bids=replace(bids, cells=poor, leaning=leaning)), *others])


@pytest.mark.parametrize(
    ("rules", "players"),
    [
        ({"base": "pool", "pack": 24}, 3),
        ({"base": "pool", "pack": 24, "all_pass": "double", "min_bid": 4}, 2),
        ({"base": "peep", "pack": 28, "shuffle": "after-nap", "dealer_sits_out": 4}, 4),
        ({"base": "floater"}, 2),
        ({"base": "britannica", "settle": "every-bidder", "pool": {"failed_nap": 7}}, 3),
        ({"all_pass": "double", "min_bid": 5}, 2),
        ({}, 3),
    ],
)
def test_an_evening_carries_on_as_the_plain_game_does(rules, players):
    table = table_of("counter+greedy", players, load_rules(rules))
    table = wilder_for_a_pool(table) if table.rules.has_pool else table
    gains, depths, course, pools = play_evenings(
        table, 1, np.arange(200) * ROUNDS, ROUNDS, np.array([ROUNDS]), followed=5
    )
    assert not gains.sum(axis=0).any()
    assert (course[0] == gains[:, :5]).all()
    for at in (0, 1, 70, 71, 198, 199):  # in the first lanes, a later vector and a later block
        found = [*gains[:, at], *depths[:, at], *(pools[:, at] if pools.size else [0] * 5)]
        assert found == plain_evening(table, 1, at * ROUNDS)
    assert not table.rules.has_carry or pools.any()
