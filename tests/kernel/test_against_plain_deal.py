"""The kernel and the plain game agree card for card."""

import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import napoleon_sim as nap
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.io.rule_file import BUILT_IN, from_document, load_rules
from napoleon_sim.kernel.jobs.tally import tally
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.rules.cards import ACES, best_suit, count, name, nth
from napoleon_sim.rules.pack import SIZES
from tests.plain_sense import sense
from tests.reference import STANDARD, play_out, table_of

SETTLEMENTS = ["declarer", "every-bidder"]
MIXED = ["random+random", "counter+sense", "random+expert", "foster+greedy", "random+sense"]


def check(table, deals):
    played = transcribe(table, 0, deals)
    for number, (hands, calls, plays, tricks, chips, _) in enumerate(zip(*played, strict=True)):
        calls = calls.tolist()
        assert all(call in table.rules.legal_calls(calls[:at]) for at, call in enumerate(calls))
        assert count(int(np.bitwise_or.reduce(hands)) & table.rules.pack.cards) == 5 * table.players
        whole = play_out(table, hands.tolist(), calls, number)
        assert whole.calls == calls
        assert whole.plays == (plays.tolist() if any(calls) else [])
        assert (whole.tricks, whole.chips) == (tricks.tolist(), chips.tolist())
        assert chips.sum() == 0
    sums = tally(table, 0, deals)
    assert sums["chips"].tolist() == played.chips.sum(axis=0).tolist()
    assert sums["squares"].tolist() == (played.chips**2).sum(axis=0).tolist()


@pytest.mark.parametrize("settle", SETTLEMENTS)
@pytest.mark.parametrize("players", range(2, 7))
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
    [
        (name, n)
        for name in BUILT_IN
        for n in range(2, 7)
        if n <= load_rules(name).pack.most_players
    ],
)
def test_mixed_tables_under_each_rule_set(rules, players):
    settle = "every-bidder" if players % 2 else "declarer"
    check(table_of(MIXED[:players], players, load_rules(rules, settle=settle)), 270)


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
    stake = st.integers(0, 1000)
    terms = st.fixed_dictionaries({"win": stake, "lose": stake, "trumps": st.booleans()})
    document = {
        "ladder": ladder,
        "contracts": {bid: draw(terms) for bid in ladder},
        "pack": draw(st.sampled_from(SIZES)),
        "joker": draw(st.booleans()),
        "all_pass": draw(st.sampled_from(["void", "dealer", "eldest"])),
        "settle": draw(st.sampled_from(SETTLEMENTS)),
    }
    return from_document(document, "drawn")


@settings(max_examples=60)
@given(house_rules(), st.integers(2, 6), st.integers(0, 2**63 - 1))
def test_rules_drawn_at_random(rules, players, seed):
    players = min(players, rules.pack.most_players)
    check(table_of(MIXED[:players], players, rules, seed), 40)


def fussy(view):
    """Its card turns on every field of the view."""
    total = view.hand + 3 * view.played + 5 * view.unseen + 7 * view.table + 11 * view.trumps
    total += 13 * view.led + 17 * view.beating + 19 * view.players + 23 * view.seat
    total += 29 * view.declarer + 31 * view.winner + 37 * view.declarer_to_play + 41 * view.trick
    total += 43 * view.turn + 47 * view.target + 53 * view.no_trumps + 59 * view.every_bidder
    total += 61 * view.my_target + 67 * view.my_tricks + 71 * view.declarer_tricks + view.random
    for seat in range(6):
        own = view.bids[seat] + 7 * view.tricks[seat] + view.shown[seat] + 3 * view.voids[seat]
        total += (seat + 2) * own
    for step, card in enumerate(view.plays):
        total += (step + 1) * (card % 1009)
    return nth(view.legal, total % 1_000_003 % count(view.legal))


@pytest.mark.parametrize("players", [2, 4, 6])
def test_the_view_is_the_plain_games_in_every_field(players):
    for rules in (STANDARD, load_rules("foster", settle="every-bidder", pack=32, joker=True)):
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
