"""The true run of deals from an unshuffled pack."""

import json
from itertools import pairwise

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.engine import Deals, Script, new_packs
from napoleon_sim.kernel.engine.card_bytes import masks_of
from napoleon_sim.kernel.jobs.runs import RUN
from napoleon_sim.kernel.jobs.transcripts import transcripts_of
from napoleon_sim.rules.gathering import cut, dealt_from, gathered, is_shuffled_after
from tests.reference import figures, table_of

GREEDY = "counter+greedy"
HOUSES = {
    "standard": (GREEDY, 4, {}),
    "many thrown in": (GREEDY, 3, {"min_bid": 3, "pack": 24}),
    "a joker and a widow": ("random+random", 7, {"joker": True, "draw": 1}),
    "a dealer out, and five drawn": ("random+sense", 5, {"draw": 5, "dealer_sits_out": 5}),
    "every bidder": ("random+greedy", 2, {"settle": "every-bidder", "pack": 32}),
}


@pytest.mark.parametrize("house", HOUSES)
def test_each_deal_comes_from_the_last_by_the_plain_rule(house):
    strategy, players, keys = HOUSES[house]
    rules, lanes, rounds = load_rules("unshuffled", **keys), 200, 4
    table = table_of(strategy, players, rules)
    packs, before, depths, shuffles = new_packs(table, lanes), [None] * lanes, set(), 0
    for round_ in range(rounds):
        deals = Deals(range(round_, lanes * rounds, rounds), packs=packs)
        played = transcripts_of(table, deals, Script())
        for lane, after in enumerate(masks_of(np.hstack(packs).T[:lanes]).tolist()):
            deal = played.deal(table, lane)
            assert is_shuffled_after(deal) == (after[0] == 0)
            if before[lane] and after[0]:
                cuts = [cut(before[lane], depth) for depth in range(len(after))]
                [pack] = [
                    own for own in cuts if dealt_from(own, rules, players).dealt == deal.dealt
                ]
                assert dealt_from(pack, rules, players).stock == deal.stock
                assert gathered(pack, deal) == after
                depths.add(cuts.index(pack))
            assert sum(after) == rules.pack.cards or not after[0]
            before[lane], shuffles = after[0] and after, shuffles + (not after[0])
    assert len(depths) == len(after)
    assert shuffles or house == "a joker and a widow"


def test_a_first_shuffle_puts_each_card_anywhere():
    table, lanes = table_of("never", 2, load_rules("unshuffled", pack=24)), 48_000
    packs = new_packs(table, lanes)
    transcripts_of(table, Deals(range(lanes), packs=packs), Script())
    first, second = np.hstack(packs)[:2].astype(int)
    _, counts = np.unique(first * 256 + second, return_counts=True)
    assert len(counts) == 24 * 23
    assert ((counts - counts.mean()) ** 2).sum() / counts.mean() < 551 + 4 * 33  # four sigma


def test_the_log_and_the_list_are_of_the_same_deals_in_turn(tmp_path):
    how, log = {"rules": "unshuffled", "deals": RUN + 50}, tmp_path / "deals.jsonl"
    logged = nap.simulate(GREEDY, log=log, **how)
    assert figures(logged) == figures(nap.simulate(GREEDY, **how)) | {"log": str(log)}
    deals = [json.loads(line) for line in log.read_text().splitlines()]
    hands = [" ".join(hand) for deal in deals for hand in deal["hands"]]
    assert nap.deals(GREEDY, **how).hand.tolist() == hands

    def neighbours_kept(one, other):
        pairs = list(pairwise(one["plays"]))
        return sum(a in hand and b in hand for a, b in pairs for hand in other["hands"])

    # After a shuffle, 19 pairs of neighbours would share a hand 0.57 times in all.
    assert np.mean([neighbours_kept(*pair) for pair in pairwise(deals)]) > 4


@pytest.mark.parametrize("question", [nap.simulate, nap.match])
def test_the_figures_are_the_same_on_any_number_of_threads(question):
    one, three = (
        figures(question(GREEDY, rules="unshuffled", deals=400_123, threads=threads))
        for threads in (1, 3)
    )
    assert one == three


def test_a_match_starts_with_a_shuffle_and_then_goes_without():
    def gain(rules, rounds):
        seated = ["counter+greedy", *["never+greedy"] * 3]
        return nap.match(seated, rules=rules, rounds=rounds, deals="1M").entrants.chips[0] - 100

    assert gain("unshuffled", 1) == pytest.approx(gain("standard", 1), abs=0.04)  # four sigma
    assert gain("unshuffled", 40) < gain("standard", 40) - 10


def test_intervals_cover_though_neighbouring_deals_are_related():
    """Two players stir the pack least. Intervals for unrelated deals miss too many shares."""
    how = {"rules": "unshuffled", "players": 2, "threads": 1}
    truth = nap.simulate(GREEDY, deals="20M", seed=1000, **how)
    covered = {"share": [], "rate": [], "chips": []}
    for seed in range(200):
        found = nap.simulate(GREEDY, deals=8000, seed=seed, **how)
        bids, seats = found.contracts, found.seats
        covered["share"] += [*truth.contracts.share.between(bids.share_low, bids.share_high)[:4]]
        covered["rate"] += [*truth.contracts.rate.between(bids.low, bids.high)[1:]]
        covered["chips"] += [truth.seats.chips_per_deal.between(seats.low, seats.high)[0]]
    for own in covered.values():
        assert 0.93 <= np.mean(own) <= 0.98
