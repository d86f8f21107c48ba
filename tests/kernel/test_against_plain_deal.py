"""The kernel and the plain deal agree card for card."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

import napoleon_sim as nap
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.io.rule_file import BUILT_IN, from_document, load_rules, to_document
from napoleon_sim.kernel.jobs.runs import WARM_UP, transcribe_in_turn
from napoleon_sim.kernel.jobs.tally import tally
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.rules.cards import ACES, best_suit, count, name, nth, union
from napoleon_sim.rules.pack import SIZES
from napoleon_sim.rules.pool import Carry
from tests.plain_sense import sense
from tests.reference import STANDARD, play_on, play_out, table_of

SETTLEMENTS = ["declarer", "every-bidder"]
DRAWING = load_rules("sir-garnet", draw=1, dealer_sits_out=4, contracts={3: {"lead": "lowest"}})
CARRIES = [None, Carry(9, stakes=2), Carry(10_000), Carry(25_000, stakes=8)]
MIXED = ["random+random", "counter+sense", "random+expert", "foster+greedy", "random+sense"]


def check(table, deals):
    skipped = 0 if table.rules.always_shuffles else WARM_UP
    played = transcribe_in_turn(table, 0, deals)
    for number in range(deals):
        engines = played.deal(table, number)  # which refuses any move that isn't legal
        cards = union([*engines.dealt, *engines.stock]) & table.rules.pack.cards
        assert count(cards) == table.rules.cards_needed(table.players)
        plain = play_on(
            table, engines.before(table.dealt_in + len(engines.peeps)), skipped + number
        )
        assert plain.moves == engines.moves
        assert plain.calls == played.calls[number].tolist()
        assert plain.hands == played.hands_played[number].tolist()
        assert plain.tricks == played.tricks[number].tolist()
        assert plain.chips == played.chips[number].tolist()
        assert sum(plain.chips) == 0 or table.has_pool
    sums, left = tally(table, 0, deals), played.chips.sum(axis=1, keepdims=True)
    worths = played.chips * table.parts_a_chip - left
    assert sums["chips"].tolist() == worths.sum(axis=0).tolist()
    assert sums["squares"].tolist() == (worths**2).sum(axis=0).tolist()


@pytest.mark.parametrize("settle", SETTLEMENTS)
@pytest.mark.parametrize("players", range(2, 8))
def test_a_log_of_the_baseline(tmp_path, players, settle):
    log, rules = tmp_path / "deals.jsonl", load_rules(settle=settle)
    nap.simulate("counter+greedy", players=players, settle=settle, deals=1000, log=log)
    deals = [json.loads(line) for line in log.read_text().splitlines()]
    assert len(deals) == 1000
    table = table_of("counter+greedy", players, rules)
    for deal in deals:
        hands, calls = [parse_hand(hand) for hand in deal["hands"]], []
        for hand in hands:
            wish = min(5, count(best_suit(hand)) - 1 + count(hand & ACES))
            calls.append(wish if wish > max(calls, default=0) else 0)
        whole = play_out(table, hands, calls)
        assert deal["calls"] == [rules.calls[call] for call in calls]
        assert deal["plays"] == [name(card) for card in whole.plays]
        assert (deal["tricks"], deal["chips"]) == (whole.tricks, whole.chips)


@pytest.mark.parametrize(
    ("rules", "players"),
    [(name, n) for name in BUILT_IN for n in load_rules(name).sizes],
)
def test_mixed_tables_under_each_rule_set(rules, players):
    settle = "every-bidder" if players % 2 else "declarer"
    check(table_of(MIXED[:players], players, load_rules(rules, settle=settle)), 200)


@pytest.mark.parametrize("all_pass", ["void", "dealer", "eldest"])
def test_when_all_pass(all_pass):
    check(table_of("never+sense", 3, load_rules(all_pass=all_pass)), 50)


@st.composite
def house_rules(draw):
    ladder = sorted(draw(st.sets(st.sampled_from("12345"), min_size=1)))
    if "5" in ladder:
        ladder += ["wellington", "blucher"][: draw(st.integers(0, 2))]
    if draw(st.booleans()):
        ladder.insert(draw(st.integers(0, len(ladder))), "misere")
    for own in ("garnet", "bonaparte")[: draw(st.integers(0, 2))]:
        ladder.insert(draw(st.integers(0, len(ladder))), own)
    stake, draws = st.integers(0, 1000), st.sampled_from([0, 1, 1, 2, 3, 4, 5])
    terms = st.fixed_dictionaries(
        {"win": stake, "lose": stake, "trumps": st.booleans()},
        optional={"draw": draws, "lead": st.just("lowest"), "final": st.booleans()},
    )
    contracts = {bid: draw(terms) for bid in ladder}
    for own in contracts.keys() & {"garnet", "bonaparte"}:
        contracts[own] |= {"tricks": draw(st.integers(0, 5))}
    document = {
        "ladder": ladder,
        "contracts": contracts,
        "pack": draw(st.sampled_from(SIZES)),
        "joker": draw(st.booleans()),
        "all_pass": draw(st.sampled_from(["void", "dealer", "eldest"])),
        "settle": draw(st.sampled_from(SETTLEMENTS)),
        "draw": draw(draws),
        "peep": draw(st.sampled_from([0, 1, 1000])),
        "pool": draw(st.sampled_from([{}, {"failed_nap": "doubles"}, {"failed_nap": 7}])),
        "dealer_sits_out": draw(st.sampled_from([False, False, 3, 6, 7])),
    }
    try:
        return from_document(document, "drawn")
    except nap.NapError:  # it contradicts itself
        reject()


@settings(max_examples=120, suppress_health_check=list(HealthCheck))
@given(house_rules(), st.integers(2, 7), st.integers(0, 2**63 - 1), st.sampled_from(CARRIES))
def test_rules_drawn_at_random(rules, players, seed, carry):
    assert from_document(to_document(rules), "") == rules
    players = min(players, max(rules.sizes), 7 if len(rules.ladder) < 7 else 5)
    mixed = [each.replace("foster", "random") for each in MIXED]
    check(replace(table_of(mixed[:players], players, rules, seed), carry=carry), 40)


def test_a_leader_in_the_seventh_seat():
    table = table_of("random+greedy", 7)
    assert (transcribe(table, 0, 300).tricks[:, 6] > 0).sum() > 50
    check(table, 300)


def fussy(view):
    """Its card turns on every field of the view."""
    total = view.hand + 3 * view.played + 5 * view.unseen + 7 * view.table + 11 * view.trumps
    total += 13 * view.led + 17 * view.beating + 19 * view.players + 23 * view.seat
    total += 29 * view.declarer + 31 * view.winner + 37 * view.declarer_to_play + 41 * view.trick
    total += 43 * view.turn + 47 * view.target + 53 * view.no_trumps + 59 * view.every_bidder
    total += 61 * view.my_target + 67 * view.my_tricks + 71 * view.declarer_tricks + view.random
    for seat in range(len(view.bids)):
        own = view.bids[seat] + 7 * view.tricks[seat] + view.shown[seat] + 3 * view.voids[seat]
        total += (seat + 2) * own
    for step, card in enumerate(view.plays):
        total += (step + 1) * (card % 1009)
    return nth(view.legal, total % 1_000_003 % count(view.legal))


@pytest.mark.parametrize("players", [2, 4, 7])
def test_the_view_is_the_plain_games_in_every_field(players):
    for rules in (
        STANDARD,
        load_rules("foster", settle="every-bidder", pack=36, joker=True),
        DRAWING,
    ):
        check(table_of(nap.Strategy("random", fussy), players, rules), 150)


@pytest.mark.parametrize("book", ["standard", "foster", "baxter-wray"])
def test_sense_plays_as_its_plain_twin_does_when_that_is_compiled(book):
    for players, pack, joker, settle in product((2, 4), (24, 52), (False, True), SETTLEMENTS):
        rules = load_rules(book, pack=pack, joker=joker, settle=settle)
        for bidder in ("random", "counter"):
            tables = (
                table_of(nap.Strategy(bidder, each), players, rules) for each in ("sense", sense)
            )
            assert np.array_equal(*(transcribe(table, 0, 3000).plays for table in tables))
