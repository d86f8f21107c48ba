"""The review and the lab at tables with a draw, a peep, or a dealer who sits out."""

import numpy as np
import pytest

import napoleon_sim as nap
from napoleon_sim.analysis.logged_calls import evidence_in
from napoleon_sim.analysis.seating import entrants_for
from napoleon_sim.api.options import setting_up
from napoleon_sim.io.deal_log import Seating, read_log
from napoleon_sim.io.notation import parse_card
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.io.typed_deal import read_typed
from napoleon_sim.kernel.bidders import CERTAIN, Sight, auction_tree
from napoleon_sim.kernel.engine.card_bytes import masks_of
from napoleon_sim.kernel.jobs.other_cards import played_out, replayed
from napoleon_sim.present.display import initials
from napoleon_sim.rules.cards import names
from napoleon_sim.strategies import as_strategies, load_bidder
from tests.reference import GREEDY, STANDARD

QUICK = GREEDY | {"deals": 600}
HOUSES = [("peep", 3), ("sir-garnet", 3), ("floater", 4), ("baxter-wray", 6), ("standard", 7)]


def peeper(hands, auction):
    """Peep with three trumps, and bid as little as possible with four."""
    calls = np.where(hands.trumps >= 4, auction.legal[:2][-1], "pass")
    may_peep = not auction.has_peeped and len(auction.legal) > 1
    return np.where(may_peep & (hands.trumps == 3), "peep", calls)


def mistakes(line, rules):
    found = nap.review(line.encode(), rules=rules, every_decision=True, **QUICK)
    return found, found.decisions[found.decisions.grade.notna()].set_index("kind")


def test_a_bad_discard_is_charged_and_a_good_one_is_not():
    line = "Me: AS KS QS AH 2D / ? / ? | 4, drew JS, threw {} | made"
    found, bad = mistakes(line.format("AH"), {"draw": 1, "ladder": [4]})
    assert "discard" not in bad.index  # four top trumps are four tricks, whatever else is kept
    found, bad = mistakes(line.replace("4,", "nap,").format("AS"), {"draw": 1})
    assert (bad.chosen["discard"], bad.best["discard"], bad.grade["discard"]) == (
        "AS",
        "2D",
        "blunder",
    )
    assert "Throwing A♠ cost about" in str(found)
    assert "throwing 2♦ was better. Keep A♠" in str(found)
    assert "having drawn J♠" in str(found)
    assert bad.success["discard"] < 0.5 < bad.best_success["discard"]


def test_a_wasted_peep_and_a_missed_one_are_charged():
    rules = {"draw": 1, "peep": 1}
    found, bad = mistakes("Me: 7S 5H 4H 3C 2D / ? / ? | peep pass 3, widow 9D | made", rules)
    assert "with no peep was better" in str(found)
    assert 0.3 < bad.cost["peep"] < 1.5
    found, bad = mistakes("Me: AS KS QS AH 2D / ? / ? | 3, pool 5 | made", "peep")
    assert "a peep first was better" in str(found)


def test_what_followed_a_card_that_isnt_written_is_not_graded():
    found, _ = mistakes("AS KS QS 9S 2D / ? | peep 4 | AS 3S made", "peep")
    assert found.decisions.kind.tolist() == ["peep"]
    assert all(cure in " ".join(found.notes) for cure in ("widow QS", "drew QS", "pool 9"))


@pytest.mark.parametrize(("rules", "players"), HOUSES)
def test_a_log_is_reviewed_move_by_move_and_skill_and_luck_make_the_chips(tmp_path, rules, players):
    log = tmp_path / "log"
    nap.simulate("random+greedy", rules=rules, players=players, deals=1, seed=2, log=log)
    [(_, deal)] = read_log(log, STANDARD, [])
    found = nap.review(log, every_decision=True, **GREEDY, deals=60)
    assert found.decisions.step.tolist() == [*range(len(deal.known.moves))]
    seats = found.seats
    assert seats.chips.tolist() == deal.chips[: deal.known.dealt_in]
    assert (seats.skill + seats.luck).tolist() == pytest.approx(seats.chips.tolist())
    assert f"{players} players" in str(found)


@pytest.mark.parametrize(("rules", "players"), HOUSES)
def test_a_leaks_example_is_a_line_that_the_review_reads(rules, players):
    found = nap.exploit("random+random", cards=True, rules=rules, players=players, deals=2500)
    assert len(found.card_leaks)
    for leak in found.card_leaks.itertuples():
        deal = read_typed(leak.example, load_rules(rules), Seating()).known
        then = deal.before(
            len(deal.moves) - len(deal.plays) + deal.plays.index(parse_card(leak.card))
        )
        assert (then.trick + 1, then.to_move + 1, deal.players) == (leak.trick, leak.seat, players)
        assert parse_card(leak.better_card) & then.playable


def test_playing_the_same_card_again_gains_nothing_where_seats_peep():
    with setting_up({"rules": "peep"}) as setup:
        table = setup.table(entrants_for(setup, as_strategies("random+greedy")))
    played = played_out(table, np.arange(200))
    deals = np.arange(len(played.numbers))
    again = replayed(table, played, deals, 0 * deals, masks_of(played.plays[0]))
    assert (again.chips == played.chips).all()


def test_a_chart_shows_where_a_bidder_peeps_and_the_tables_own_bids():
    found = nap.chart(peeper, rules="floater", players=2)
    calls = found.calls.groupby(["trumps", "to_beat"]).call.first()
    assert (calls[2, "pass"], calls[3, "pass"], calls[4, "3"]) == ("pass", "peep", "3-without")
    assert "Over 3 without" in str(found)
    assert "peeps or opens" in str(found)
    full = nap.chart(peeper, rules="floater", players=2, full=True).calls
    assert ((full.call == "peep") == (full.trumps == 3)).all()


def test_calls_that_would_share_their_initials_are_written_out():
    assert initials(["pass", "5", "null"]) == {"pass": "-", "5": "Nap", "null": "Null"}


def test_open_cards_count_a_dealer_who_sits_out_and_keep_a_low_lead():
    hands = [[f"{rank}{suit}" for rank in ranks] for suit in "SHD" for ranks in ("AKQJT", "65432")]
    assert nap.double_dummy(hands, rules="baxter-wray").players == 7
    assert nap.double_dummy(hands[:5], rules="baxter-wray", players=6).players == 6
    low = {"contracts": {"nap": {"lead": "lowest"}}}
    found = nap.double_dummy(["AS KS QS JS 2S", "3S 2H 3H 4H 5H"], bid="nap", rules=low)
    assert found.leads.values.tolist() == [["2S", 4]]


def test_a_fit_reads_each_call_at_the_turn_at_which_the_engine_made_it(tmp_path):
    rules, log = load_rules("floater"), tmp_path / "log"
    nap.simulate(nap.Strategy(peeper, "greedy"), rules="floater", players=2, deals=200, log=log)
    logged = evidence_in(read_log(log, STANDARD, []), 2, "")[0]
    bids, tree = load_bidder(peeper, rules, 2), auction_tree(rules, 2)
    assert {each.sight for each in logged} == set(Sight)
    for each in logged:
        [chances] = bids.by_hand(tree.node(each.before, each.sight), np.array([each.hand]))
        assert chances[each.call] == CERTAIN


@pytest.mark.parametrize(("rules", "players"), HOUSES)
def test_the_listed_deals_are_those_of_the_log(tmp_path, rules, players):
    table = {"rules": rules, "players": players, "deals": 30}
    nap.simulate("random+greedy", log=tmp_path / "log", **table)
    listed = nap.deals("random+greedy", **table).groupby("deal")
    for (_, rows), (_, deal) in zip(listed, read_log(tmp_path / "log", STANDARD, []), strict=True):
        known, idle = deal.known, players - deal.known.dealt_in
        assert rows.chips.tolist() == known.chips
        assert rows.hand.tolist() == [*(" ".join(names(own)) for own in known.dealt), *[""] * idle]
        assert (rows.call.isna().sum(), (rows.trumps == 0).sum()) == (idle, idle)
        if known.rules.peep:
            assert (rows.seat[rows.peeped] - 1).tolist() == known.peeps
        if known.rules.stock_size:
            assert "".join(rows.drawn) == " ".join(names(known.drawn))
            assert "".join(rows.discarded[rows.declarer]) == " ".join(names(known.discards))


def test_a_card_after_a_gap_is_judged_where_the_opponents_would_never_have_made_the_bid():
    line = "Me: KS 3S 2H 2D 8C / ? | pass garnet | 4S 3S / ? 2H / 5C 8C / KS ? down"
    found, _ = mistakes(line, "sir-garnet")
    assert found.decisions.chosen[found.decisions.after_gap].tolist() == ["2H", "8C", "KS"]


def test_a_deal_is_judged_by_its_own_pool_and_stakes():
    def cost(said):
        line = f"Me: AS KS QS JS TS / ? | 4-without, {said} | made"
        return mistakes(line, "floater")[1].cost["call"]

    # A sure Nap wins 10 for the 4, and of the pool the half that wasn't yours already.
    costs = [cost(said) for said in ("pool 0", "pool 20", "pool 0, stakes 2")]
    assert costs == pytest.approx([6, 16, 12], abs=0.5)


def test_a_simulation_says_who_sits_out_and_what_a_bidders_chips_leave_out():
    def told(**table):
        return str(nap.simulate("counter+greedy", deals=50, **table))

    assert "Seat 6 deals and sits out" in told(rules="baxter-wray", players=6)
    assert "without the pool" in told(rules="peep")
    assert "sits out" not in told(rules="baxter-wray", players=5)
    assert "pool" not in told()
