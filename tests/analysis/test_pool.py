"""`advise --pool`."""

from dataclasses import replace

import pytest

import napoleon_sim as nap
from napoleon_sim.io.rule_file import load_rules
from tests.reference import GREEDY, HAND, STANDARD, figures

NEARLY_NAP = "AS KS QS 9S 4H"
TWO_PLAYERS = {"hand": "AS KS QS 9H 9D", "players": 2, "pack": 24, **GREEDY}


def with_stakes_raised(rules, chips):
    """The rules in which Nap and the bids above it win so many more chips from each opponent."""
    nap_at = rules.calls.index("5") - 1
    higher = (replace(bid, win=bid.win + chips) for bid in rules.ladder[nap_at:])
    return replace(rules, ladder=(*rules.ladder[:nap_at], *higher))


@pytest.mark.parametrize(
    ("rules", "bids", "opponents"),
    [
        (STANDARD, "", "counter+greedy"),
        (load_rules("foster"), "2", "random+greedy"),
        (load_rules("britannica", settle="every-bidder", pack=24), "pass", "random+random"),
    ],
)
def test_a_pool_is_a_change_of_stake(rules, bids, opponents):
    how = {"bids": bids, "opponents": opponents, "play": "greedy", "lead": "KS", "deals": 20_000}
    hand = "AS KS QS 9S TH"
    pooled = nap.advise(hand, pool=20, rules=rules, **how)
    staked = nap.advise(hand, rules=with_stakes_raised(rules, 5), **how)
    plain = nap.advise(hand, rules=rules, **how)
    for column in ("chips", "low", "high", "cost", "makes"):
        assert pooled.options[column].tolist() == pytest.approx(
            staked.options[column].tolist(),
            abs=0.01 * (column in ("low", "high")) + 1e-9,
            nan_ok=True,
        )
    assert pooled.options.chips[0] < plain.options.chips[0]  # an opponent may take it


def test_the_reasons_count_the_pool_in_what_nap_wins():
    how = {"lead": "AS", "deals": 5000, **GREEDY}
    pooled = nap.advise(NEARLY_NAP, pool=200, **how).reasons
    staked = nap.advise(NEARLY_NAP, rules=with_stakes_raised(STANDARD, 50), **how).reasons
    assert "to break even with a bid of 4" in pooled[0] == staked[0]
    assert any(line.endswith("where Nap wins 60 with the pool.") for line in pooled)


@pytest.mark.parametrize(("players", "gain"), [(4, "15"), (3, "13.3"), (6, "16.7")])
def test_taking_the_pool_gains_all_but_your_own_share(players, gain):
    advice = nap.advise("AS KS QS JS TS", pool=20, players=players, deals=2000, **GREEDY)
    chips = advice.options.set_index("call").chips["5"]
    assert chips == pytest.approx(10 * (players - 1) + 20 - 20 / players)
    assert (advice.best, advice.pool, advice.pool_needed) == ("5", 20, 0)
    assert advice.reasons[-1] == "Nap is best even with no pool."
    assert advice.notes[-1].startswith(f"Taking the pool of 20 gains {gain},")
    assert "assumed to bid as they would with no pool" in advice.notes[-1]


@pytest.mark.parametrize("how", [TWO_PLAYERS, {"hand": NEARLY_NAP, "lead": "AS", "deals": 8000}])
def test_the_pool_that_is_needed_is_the_least_at_which_nap_is_best(how):
    needed = nap.advise(pool=0, **how).pool_needed
    below, at = (nap.advise(pool=pool, **how) for pool in (needed - 1, needed))
    assert (below.best != "5", at.best, below.pool_needed, at.pool_needed) == (
        (True, "5", needed, needed)
    )
    assert f"{needed} chips" in at.reasons[-1]


def test_its_interval_covers_the_exact_pool():
    how = TWO_PLAYERS | {"lead": "AS", "pool": 0}
    exact = nap.advise(**how)
    assert exact.pool_needed_low == exact.pool_needed == exact.pool_needed_high > 10
    runs = [nap.advise(deals=1500, seed=seed, **how) for seed in range(40)]
    covers = [own.pool_needed_low <= exact.pool_needed <= own.pool_needed_high for own in runs]
    assert sum(covers) >= 35  # 38 are expected, and under 35 has a chance of 1.4%
    assert max(own.pool_needed_high / own.pool_needed_low for own in runs) < 2.5


def test_no_pool_needs_a_solve(own_shelf, monkeypatch):
    monkeypatch.setattr("napoleon_sim.analysis.seating._solve", lambda _: pytest.fail("Solved"))
    small, large = (nap.advise(NEARLY_NAP, pool=pool) for pool in (7, 301))
    assert (small.best, large.best) == ("4", "5")
    assert 7 < small.pool_needed == large.pool_needed < 301
    assert small.pool_needed_high - small.pool_needed_low <= 0.07 * small.pool_needed


def test_an_empty_pool_changes_no_figure():
    plain, empty = (figures(nap.advise(HAND, deals=2000, pool=pool)) for pool in (None, 0))
    assert (plain["pool"], plain["pool_needed"], empty["options"]) == (None, None, plain["options"])


def test_no_pool_is_enough_where_nap_cannot_be_bid_or_made():
    assert nap.advise(HAND, bids="nap", pool=50, deals=100).pool_needed is None
    dealer = nap.advise("7S 5H 4D 3C 2C", bids="p,p,p", pool=50, deals=20_000, lead="2C")
    assert dealer.pool_needed is None
    assert dealer.reasons[-1].startswith("Nap isn't best with any pool of up to")


def test_a_hopeless_nap_is_said_to_be_a_block():
    advice = nap.advise("7S 5H 4D 3C 2C", pool=0, deals=20_000, lead="2C")
    assert advice.pool_needed > 1000
    assert advice.reasons[-1].endswith("mostly to keep it from the others.")


def test_over_nap_it_is_wellington_that_takes_the_pool():
    advice = nap.advise(
        "KS QS JS TS 9S", rules="hoffmann", bids="nap", pool=8, deals=2000, **GREEDY
    )
    assert advice.reasons[-1].startswith("Wellington is best")


def test_a_pool_counts_in_play_in_a_file_and_towards_the_match():
    how = {"players": 2, "deals": 2000, **GREEDY}
    in_play = nap.advise("AS KS QS JS TS", bids="nap,p", seat=1, pool=9, **how)
    assert in_play.options.chips.max() == 14.5
    assert nap.advise(hands=["AS KS QS JS TS"], pool=9, **how).hands.chips[0] == 14.5
    # Nap moves 20 chips between two players, so a gap of 25 takes a pool of 6 to close.
    wins = [
        nap.advise(
            "AS KS QS JS TS", score="100,125", rounds_left=0, pool=pool, **how
        ).options.wins_match.max()
        for pool in (4, 5, 6)
    ]
    assert wins == pytest.approx([0, 0.5, 1])


@pytest.mark.parametrize("pool", [-1, 2.5, "lots", 10**6])
def test_a_bad_pool_is_refused(pool):
    with pytest.raises(nap.NapError, match=r"pool can't be .* from 0 to 10,000"):
        nap.advise(HAND, pool=pool)


def test_a_pool_needs_a_nap():
    with pytest.raises(nap.NapError, match="no Nap to take a pool"):
        nap.advise(HAND, pool=5, rules=replace(STANDARD, ladder=STANDARD.ladder[:4]))
