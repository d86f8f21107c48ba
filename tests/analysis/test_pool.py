"""`advise --pool`."""

import itertools
from dataclasses import replace

import pytest

import napoleon_sim as nap
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.kernel.bidders import auction_tree
from napoleon_sim.kernel.jobs.tally import tally
from napoleon_sim.rules.pool import Carry
from napoleon_sim.strategies.bidders.leaning import leaning_to_pool
from tests.reference import GREEDY, HAND, STANDARD, figures, table_of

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
    pooled = nap.advise(NEARLY_NAP, pool=200, why=4, **how)
    staked = nap.advise(NEARLY_NAP, rules=with_stakes_raised(STANDARD, 50), why=4, **how)
    [needs] = (line for line in pooled.details if "to match a bid of 4" in line)
    assert needs in staked.details
    assert any(line.endswith("where Nap wins 60 with the pool.") for line in pooled.reasons)


@pytest.mark.parametrize(("players", "gain"), [(4, "15"), (3, "13.3"), (6, "16.7")])
def test_taking_the_pool_gains_all_but_your_own_share(players, gain):
    advice = nap.advise("AS KS QS JS TS", pool=20, players=players, deals=2000, **GREEDY)
    chips = advice.options.set_index("call").chips["5"]
    assert chips == pytest.approx(10 * (players - 1) + 20 - 20 / players)
    assert (advice.best, advice.pool, advice.pool_needed) == ("5", 20, 0)
    assert advice.notes[0] == "Nap is best even with no pool."
    assert advice.notes[-1].startswith(f"Taking the pool of 20 gains {gain},")
    assert "assumed to bid as they would with no pool" in advice.notes[-1]


@pytest.mark.parametrize("how", [TWO_PLAYERS, {"hand": NEARLY_NAP, "lead": "AS", "deals": 8000}])
def test_the_pool_that_is_needed_is_the_least_at_which_nap_is_best(how):
    needed = nap.advise(pool=0, **how).pool_needed
    below, at = (nap.advise(pool=pool, **how) for pool in (needed - 1, needed))
    assert (below.best != "5", at.best, below.pool_needed, at.pool_needed) == (
        (True, "5", needed, needed)
    )
    assert f"{needed} chips" in at.notes[0]


def test_its_interval_covers_the_exact_pool():
    how = TWO_PLAYERS | {"lead": "AS", "pool": 0}
    exact = nap.advise(**how)
    assert exact.pool_needed_low == exact.pool_needed == exact.pool_needed_high > 10
    runs = [nap.advise(deals=1500, seed=seed, **how) for seed in range(40)]
    covers = [own.pool_needed_low <= exact.pool_needed <= own.pool_needed_high for own in runs]
    assert sum(covers) >= 35  # 38 are expected, and under 35 has a chance of 1.4%
    assert max(own.pool_needed_high / own.pool_needed_low for own in runs) < 2.5


def test_no_pool_needs_a_solve(own_shelf, monkeypatch):
    monkeypatch.setattr(
        "napoleon_sim.analysis.seating.solve_for_first_use", lambda *_: pytest.fail("Solved")
    )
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
    assert dealer.notes[0].startswith("Nap isn't best with any pool of up to")


def test_a_hopeless_nap_is_said_to_be_a_block():
    advice = nap.advise("7S 5H 4D 3C 2C", pool=0, deals=20_000, lead="2C")
    assert advice.pool_needed > 300
    assert advice.notes[0].endswith("mostly to keep it from the others.")


def test_over_nap_it_is_wellington_that_takes_the_pool():
    advice = nap.advise(
        "KS QS JS TS 9S", rules="hoffmann", bids="nap", pool=8, deals=2000, **GREEDY
    )
    assert advice.notes[0].startswith("Wellington is best")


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


def test_a_failed_nap_that_doubles_the_pool_is_a_change_of_both_stakes():
    how = {"lead": "AS", "deals": 5000, **GREEDY}
    pooled = nap.advise(NEARLY_NAP, rules="pool", pool=200, **how)
    staked = nap.advise(NEARLY_NAP, rules={"contracts": {5: {"win": 60, "lose": 55}}}, **how)
    assert pooled.options.chips.tolist() == pytest.approx(staked.options.chips.tolist())
    assert pooled.reasons == staked.reasons
    assert (pooled.best, pooled.pool_needed) == ("4", None)  # with no forfeit, it goes Nap
    assert "A failed Nap pays in 200, which costs 150." in pooled.notes[-1]


@pytest.mark.parametrize("failed_nap", ["doubles", 30])
@pytest.mark.parametrize("settle", ["declarer", "every-bidder"])
def test_the_sampled_pool_agrees_with_the_values_where_a_failed_nap_pays(failed_nap, settle):
    rules = {
        "base": "hoffmann",
        "ladder": [3, 4, 5],
        "settle": settle,
        "pool": {"failed_nap": failed_nap},
    }
    rules["contracts"] = {5: {"win": 1, "lose": 20}}
    how = {"rules": rules, "lead": "AS", "deals": 3000, "play": "greedy", "players": 3}
    how |= {"hand": "AS KS QS JS KH", "opponents": "random+greedy"}
    needed = nap.advise(pool=0, **how).pool_needed
    below, at = (nap.advise(pool=pool, **how).best for pool in (needed - 1, needed))
    assert (below != "5", at) == (True, "5")


def test_every_answer_says_which_pool_it_assumes():
    advice = nap.advise("AS KS QS JS TS", rules="pool", deals=500, **GREEDY)
    assert (advice.pool, advice.options.chips.max()) == (5, 30 + 5 - 5 / 4)
    assert advice.notes[-1].startswith("The pool is taken to hold 5,")
    played = nap.simulate("always-5+greedy", rules="pool", players=2, deals=1000)
    assert str(played).endswith("Each deal is played as an evening's first, for a pool of 3.")
    assert played.contracts.chips.iloc[-1] == pytest.approx(played.seats.chips_per_deal[0])
    side_by_side = nap.compare_rules(["standard", "pool"], deals=1000)
    assert (side_by_side.solves, "as an evening's first" in str(side_by_side)) == (0, True)
    assert "evening's first" not in str(nap.match("counter+greedy", rules="pool", matches=9))


def solved_tables(rules):
    plain = table_of("solved+expert", 4, rules).entrants[0]
    leaning = plain._replace(bids=leaning_to_pool(plain.bids, rules, 4))
    table = table_of("counter+greedy", 4, rules)
    return plain, leaning, lambda pool, *seats: replace(table, entrants=seats, carry=Carry(pool))


def naps_at(table):
    return tally(table, 0, 40_000)["declared"][:, 5].sum()


def test_solved_goes_nap_more_as_the_pool_grows_and_gains_by_it():
    plain, leaning, table = solved_tables(STANDARD)
    naps = [naps_at(table(pool, leaning)) for pool in (0, 20, 60, 200)]
    assert naps[0] == naps_at(table(0, plain))
    assert all(later > 1.4 * earlier for earlier, later in itertools.pairwise(naps))
    gain, usual = (
        tally(table(200, own, plain, plain, plain), 0, 40_000) for own in (leaning, plain)
    )
    assert (gain["chips"][0] - usual["chips"][0]) / 4 / 40_000 > 0.8  # 1.4, with an error of 0.1


def test_where_a_failed_nap_doubles_a_large_pool_solved_opens_it_more_and_risks_it_less():
    plain, leaning, _ = solved_tables(load_rules("pool"))
    rich = leaning.bids.playing_for(Carry(500))
    opening, over_four = 0, auction_tree(STANDARD, 4).nodes[(4,)]

    def hands(bids, node):
        return bids.sizes @ bids.by_group(node)[:, 5]

    assert hands(rich, opening) > hands(plain.bids, opening)
    assert hands(rich, over_four) < hands(plain.bids, over_four) / 2
    assert (leaning.bids.playing_for(Carry(1000, stakes=2)).cells == rich.cells).all()


def test_the_opponents_bid_for_the_pool_too():
    advice = nap.advise("7S 5H 4D 3C 2C", pool=200, deals=4000, lead="2C")
    assert advice.notes[-1].endswith("The others bid for the pool too.")
    assert advice.options.chips[0] < -3.5  # against their usual bids, a pass loses about 2


def test_a_nap_that_is_worth_risking_only_for_a_small_pool_is_said_to_be_so():
    rules = {"base": "pool", "contracts": {4: {"win": 20, "lose": 0}}}
    hand, how = NEARLY_NAP, {"bids": "4", "rules": rules, "lead": "AS", "deals": 4000, **GREEDY}
    small = nap.advise(hand, pool=0, **how)
    assert small.notes[0].startswith("Nap is best with no pool, but not once it holds about")
    limit = small.turning_pool.too_large[0]
    assert [nap.advise(hand, pool=own, **how).best for own in (limit - 1, limit)] == ["5", "pass"]


def test_the_pool_that_is_needed_leaves_a_peep_out():
    advice = nap.advise(NEARLY_NAP, rules="peep", players=3, pool=30, deals=3000, **GREEDY)
    assert advice.best == "peep"
    assert advice.notes[0].startswith("Without a look, Nap is best")
