"""Logs and typed deals at tables with a draw, a peep, a pool or a dealer who sits out."""

import json
import random
import re
from pathlib import Path

import pytest

import napoleon_sim as nap
from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import log_line, read_log
from napoleon_sim.io.rule_file import from_document, load_rules
from napoleon_sim.io.typed_deal import typed_line
from napoleon_sim.rules.cards import bare, count, each, name, names, union
from napoleon_sim.rules.deal import Deal, Phase
from napoleon_sim.rules.pool import Carry
from tests.io.test_recalled import HAND, STANDARD, THEIRS, read, result_of, some_of

LOW_LEAD = {"version": 2, "pack": 24, "draw": 1, "contracts": {"3": {"lead": "lowest"}}}
PEEPING, GARNET, FLOATER, BOOK = map(load_rules, ("peep", "sir-garnet", "floater", "baxter-wray"))
WIDOW, LOW = load_rules({"draw": 1}), from_document(LOW_LEAD, "low")
TABLES = [(PEEPING, 3), (GARNET, 2), (FLOATER, 4), (LOW, 3), (BOOK, 6), (BOOK, 7), (STANDARD, 7)]


def whole_deal(rules, players, dice):
    cards, hands = list(each(rules.pack.cards)), rules.dealt_in(players)
    dice.shuffle(cards)
    carry = Carry(9 * rules.has_pool, dice.choice([1, 4]) if rules.doubles_stakes else 1)
    dealt = [sum(cards[5 * seat :][:5]) for seat in range(hands)]
    stock = cards[5 * hands :][: rules.stock_size]
    deal = Deal(rules, dealt, stock=stock, players=players, carry=carry)
    while not deal.is_over:
        is_timid = deal.phase is Phase.BIDDING and dice.random() < 0.4
        deal.apply(deal.legal[0] if is_timid else dice.choice(deal.legal))
    return deal


def typed(deal, hands, drawn, thrown, plays, result=""):
    def padded(cards, size):
        return " ".join([*names(cards), *"?" * size][:size])

    table = [padded(hand, 5) for hand in hands] + ["out"] * (deal.players - deal.dealt_in)
    calls = " ".join(map(deal.rules.name_of, deal.moves[: deal.dealt_in + len(deal.peeps)]))
    said = f"pool {deal.carry.pool}, stakes {deal.carry.stakes}"
    if deal.drawn:
        said += f", drew {padded(drawn, deal.bid.draw)}, threw {padded(thrown, deal.bid.draw)}"
    cards = " ".join(name(card) if card else "?" for card in plays)
    return f"{' / '.join(table)} | {calls}, {said} | {cards} {result}"


@pytest.mark.parametrize(
    ("rules", "players", "version"),
    [
        ("standard", 6, 1),
        ("standard", 7, 2),
        ("baxter-wray", 5, 1),
        ("baxter-wray", 6, 2),
        ("peep", 4, 2),
        ("sir-garnet", 3, 2),
        ("floater", 4, 2),
    ],
)
def test_the_engines_log_replays_with_its_own_chips(tmp_path, rules, players, version):
    log = tmp_path / "log.jsonl"
    nap.simulate("random+greedy", rules=rules, players=players, deals=60, log=log)
    lines, errors = [json.loads(line) for line in log.read_text().splitlines()], []
    deals = [deal for _, deal in read_log(log, STANDARD, errors)]
    assert errors == []
    assert {line["version"] for line in lines} == {version}
    assert [deal.known.chips for deal in deals] == [line["chips"] for line in lines]
    assert all(deal.known.is_over and not deal.written.unused for deal in deals)


@pytest.mark.parametrize(("rules", "players"), TABLES)
def test_a_deal_is_read_back_move_for_move(rules, players):
    dice = random.Random(1)
    for _ in range(25):
        deal = whole_deal(rules, players, dice)
        for line in (
            log_line(rules, deal),
            typed_line(deal),
            typed(deal, deal.dealt, deal.drawn, deal.discards, deal.plays),
            typed(deal, deal.dealt, deal.drawn, 0, deal.plays),
        ):
            known = read(line, rules).known
            assert (known.moves, known.chips, known.carry) == (deal.moves, deal.chips, deal.carry)


@pytest.mark.parametrize(("rules", "players"), TABLES[:5])
def test_a_true_deal_with_any_cards_hidden_is_read_and_nothing_is_invented(rules, players):
    dice = random.Random(2)
    for _ in range(30):
        true, forgotten = whole_deal(rules, players, dice), dice.choice([0, 0.2, 0.7])
        if not true.contract:
            continue
        plays = [0 if dice.random() < forgotten else card for card in true.plays]
        *hands, drawn, thrown = (
            some_of(own, dice) for own in (*true.dealt, true.drawn, true.discards)
        )
        line = typed(true, hands, drawn, thrown, plays, result_of(true))
        deal = read(line, rules)
        assert not isinstance(deal, str), (deal, line)
        assert deal.chips == true.chips
        assert all(
            own in (real, None) for own, real in zip(deal.known.dealt, true.dealt, strict=True)
        )
        assert not (deal.known.drawn & ~true.drawn or deal.known.discards & ~true.discards)
        for placed in deal.later_cards[:1]:
            way = next(deal.ways_to(placed), None)
            assert way is None or way.to_move == placed.seat


def fits(true, hands, drawn, thrown, plays):
    """Say whether the cards, which are all written, could have been played, by the plain game."""
    try:
        blind = Deal(true.rules, [None] * true.dealt_in, true.spoken, plays)
    except NapError:
        return False
    held = blind.shown[true.declarer] | hands[true.declarer] | drawn | thrown
    others = [seat for seat in range(true.dealt_in) if seat != true.declarer]
    return (
        count(held) <= 5 + true.bid.draw
        and not thrown & union(map(bare, plays))
        and not any(hands[seat] & ~blind.shown[seat] or held & blind.shown[seat] for seat in others)
    )


def test_the_solver_agrees_with_the_plain_game_on_a_draw_and_a_low_lead():
    dice, verdicts = random.Random(3), set()
    for _ in range(300):
        true = whole_deal(LOW, 2, dice)
        if not true.contract:
            continue
        plays, first, second = list(true.plays), *dice.sample(range(10), 2)
        spare = dice.choice([*each(LOW.pack.cards & ~true.played)])
        plays[first], plays[second] = dice.choice(
            [(plays[second], plays[first]), (spare, plays[second])]
        )
        *hands, drawn, thrown = (
            some_of(own, dice) for own in (*true.dealt, true.drawn, true.discards)
        )
        line = typed(true, hands, drawn, thrown, plays)
        is_read = not isinstance(read(line, LOW), str)
        assert is_read == fits(true, hands, drawn, thrown, plays), line
        verdicts.add(is_read)
    assert verdicts == {True, False}


def test_an_unknown_opening_lead_must_still_have_been_the_lowest():
    line = "AS KS QS JS 9S / ? | 3, drew TS, threw TS | ? ? {} ?"
    assert "wasn't the lowest" in read(line.format("9S"), LOW)
    assert read(line.format("AS"), LOW).later_cards


FIVE = f"{HAND} / ? / ? / ? / ?"


@pytest.mark.parametrize(
    ("rules", "line", "chips"),
    [
        (PEEPING, f"{HAND} / ? | peep 3 pass, drew QS, threw 2D | made", [2, -3]),
        (PEEPING, f"{HAND} / ? | peep pass peep pass, widow QS", [-1, -1]),
        (PEEPING, f"{HAND} / ? | nap | pool 9 drew QS threw 2D made", [19, -10]),
        (PEEPING, f"{HAND} / ? | nap, pool 3 down", [-8, 5]),
        (FLOATER, "AS KS QS JS 9D / ? | 3-without, stakes 2 made", [6, -6]),
        (GARNET, f"{HAND} / ? | garnet, drew ? | down", [-10, 10]),
        (GARNET, f"{HAND} / ? | garnet made", [10, -10]),
        (WIDOW, f"Drew: {HAND} / ? | 3 Drew went down", [-3, 3]),
        (WIDOW, f"{HAND} / ? | 3, drew QS, threw 2D | QS AS KS made", [3, -3]),
        (BOOK, f"{FIVE} | 3 made", [12, -3, -3, -3, -3]),
        (BOOK, f"{FIVE} / out | 3 made", [15, -3, -3, -3, -3, -3]),
        (BOOK, f"{FIVE} / ? / Me: sits out | 3 | I won", [-18, 3, 3, 3, 3, 3, 3]),
        (STANDARD, f"{FIVE} / ? / ? | 3 made", [18, -3, -3, -3, -3, -3, -3]),
    ],
)
def test_the_chips_of_a_typed_deal(rules, line, chips):
    deal = read(line, rules)
    assert not isinstance(deal, str), deal
    assert deal.chips == chips


@pytest.mark.parametrize("hands", [FIVE, HAND])
def test_the_number_of_players_says_that_the_dealer_sat_out(hands):
    assert read(f"{hands} | 3 | AS ? ? ? ? / made", BOOK, players=6).chips == [15, *[-3] * 5]


@pytest.mark.parametrize(
    ("rules", "rest", "cause"),
    [
        (STANDARD, "peep 3", "have no peep"),
        (STANDARD, "3, drew QS", "draws nothing"),
        (STANDARD, "3, widow QS", "no cards to draw"),
        (STANDARD, "3, stakes 2", "never double"),
        (FLOATER, "3, stakes 3", "can't be 3"),
        (PEEPING, "3 peep", "end in a peep"),
        (PEEPING, "peep peep 3", "follows a peep"),
        (PEEPING, "nap peep pass, pool 3", "could only pass"),
        (PEEPING, "nap made", "plays for the pool"),
        (PEEPING, "peep, saw 8S, 3 pass", "put every call first"),
        (WIDOW, "3, drew AS", "AS is in two places"),
        (WIDOW, "3, drew 8S, threw QS", "QS is in two places"),
        (WIDOW, "3, drew 8S, threw 7S", "neither in the hand nor drawn"),
        (WIDOW, "3, drew 8S, threw 2D 4H", "throws 1 card, not 2"),
        (WIDOW, "3, drew 8S, widow 7S", "isn't among the cards drawn"),
        (WIDOW, "3, drew 8S, drew 7S", "twice"),
        (WIDOW, "3, drew 8S, threw 2D | 2D", "has been discarded"),
        (WIDOW, "3 | AS QS, threw 2D", "out of place"),
        (PEEPING, "peep 3, drew 8S 7S", "may be the one that was seen"),
        (GARNET, "garnet, drew 8S", "draws 5, not 1"),
    ],
)
def test_what_cant_have_happened_is_refused_with_the_cause(rules, rest, cause):
    hands = "? / AS KS QS JS 9D" if rules is FLOATER else f"{HAND} / {THEIRS}"
    assert cause in read(f"{hands} | {rest}", rules)


def test_the_dealer_sits_out_only_where_the_rules_say_so():
    assert "write out in place of the dealer's hand" in read(f"{FIVE} / ? | 3", BOOK)
    assert "doesn't sit out" in read(f"{FIVE} / out | 3", STANDARD)
    assert "only a dealer sits out" in read(f"out / {FIVE} | 3", BOOK)


def test_a_card_that_the_declarer_wasnt_dealt_is_the_one_that_it_drew():
    known = read(f"{HAND} / ? | 3 | AS 3S KS 4S 9S 5S QS 6S 4H 2H", WIDOW).known
    assert (names(known.drawn), names(known.discards)) == (["QS"], ["2D"])


def test_the_manuals_examples_are_read():
    docs = Path(__file__).parents[2] / "docs"
    [line] = re.findall(r"```text\n(Me: .*)\n```", (docs / "review.md").read_text("utf-8"))
    assert read(line, PEEPING).chips == [7, -4, -5]
