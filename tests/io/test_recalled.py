"""Deals with gaps in them: nothing is invented, and nothing that could have happened is refused."""

import itertools
import random
import re
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from napoleon_sim.errors import NapError
from napoleon_sim.io.deal_log import Seating, read_log
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.rules.cards import JOKER, bare, count, each, joker_naming, name
from napoleon_sim.rules.deal import Deal

STANDARD = load_rules()
SMALL = [
    load_rules(pack=24),
    load_rules("foster", pack=24, joker=True),
    load_rules("baxter-wray", pack=24, joker=True, settle="every-bidder"),
]
TABLES = [
    *((STANDARD, players) for players in range(2, 7)),
    *((rules, 4) for rules in SMALL),
    (load_rules("foster", pack=32, joker=True, settle="every-bidder"), 6),
    (load_rules("britannica", pack=28), 5),
]
HAND, THEIRS = "AS KS 9S 4H 2D", "QS JH 8H 7C 3C"
CARD = re.compile(r"\b(?:[2-9TJQKA][CDHS]|JK)\b")


def read(text, rules=STANDARD, **hint):
    """The one deal of a line, or else why it was refused."""
    errors = []
    deals = [deal for _, deal in read_log(text.encode(), rules, errors, Seating(**hint))]
    return deals[0] if deals else errors[0].cause


def true_deal(rules, players, dice):
    cards = dice.sample(list(each(rules.pack.cards)), 5 * players)
    calls = []
    while not any(calls):
        calls = []
        for _ in range(players):
            calls.append(dice.choice([0, dice.choice(rules.legal_calls(calls)[:5])]))
    whole = Deal(rules, [sum(cards[seat::players]) for seat in range(players)], calls)
    while not whole.is_over:
        card = dice.choice(list(each(whole.playable)))
        is_named = card == JOKER and not whole.plays
        whole.apply(joker_naming(1 << dice.randrange(4)) if is_named else card)
    return whole


def typed(whole, hands, plays, result=""):
    def text(cards):
        return " ".join(name(card) if card else "?" for card in cards)

    written = " / ".join(text([*each(hand), *[0] * 5][:5]) for hand in hands)
    calls = " ".join(whole.rules.calls[call] for call in whole.spoken)
    return f"{written} | {calls} | {text(plays)} {result}"


def result_of(whole):
    is_made = whole.bid.is_made(whole.tricks[whole.declarer])
    return "made" if is_made else "down"


def some_of(hand, dice):
    kept = dice.choice([0, 0, 0.5, 1, 1])
    return sum(card for card in each(hand) if dice.random() < kept)


@settings(max_examples=250)
@given(st.sampled_from(TABLES), st.integers(0, 2**32))
def test_a_true_deal_with_any_cards_hidden_is_read_and_has_its_true_chips_or_none(table, seed):
    dice = random.Random(seed)
    whole, forgotten = true_deal(*table, dice), dice.random()
    plays = [0 if dice.random() < forgotten else card for card in whole.plays]
    plays = plays[: dice.choice([len(plays), dice.randrange(len(plays))])]
    result = dice.choice(["", "", result_of(whole)])
    deal = read(
        typed(whole, [some_of(hand, dice) for hand in whole.hands], plays, result), table[0]
    )
    assert not isinstance(deal, str), deal
    assert deal.chips in (whole.chips, None)
    assert deal.chips or not result or whole.rules.every_bidder
    assert all(own in (true, None) for own, true in zip(deal.known.hands, whole.hands, strict=True))
    assert deal.known.plays == list(itertools.takewhile(bool, plays))
    for placed in deal.cards:
        assert whole.plays[placed.step] == placed.card
        assert any(whole.hands[seat] & bare(placed.card) for seat in placed.seats)
    for placed in deal.later_cards[:2]:
        for way in filter(None, itertools.islice(deal.ways_to(placed), 3)):
            pairs = zip(plays[: placed.step], way.plays, strict=True)
            assert all(written in (0, card) for written, card in pairs)
            assert way.to_move == placed.seat


@settings(max_examples=80)
@given(st.sampled_from(TABLES), st.integers(0, 2**32))
def test_ones_own_cards_alone_are_read_and_give_the_true_chips_or_none(table, seed):
    dice = random.Random(seed)
    whole = true_deal(*table, dice)
    seat = dice.randrange(whole.players)
    hands = [hand * (at == seat) for at, hand in enumerate(whole.hands)]
    own = [card for card in whole.plays if bare(card) & hands[seat]][: dice.randint(1, 5)]
    deal = read(typed(whole, hands, own, dice.choice(["", result_of(whole)])), table[0])
    assert not isinstance(deal, str), deal
    assert deal.chips in (whole.chips, None)
    assert [(placed.card, placed.seat) for placed in deal.cards] == [(card, seat) for card in own]
    assert all(each.step in (None, whole.plays.index(each.card)) for each in deal.cards)


def every_ending(whole, dealt, plays):
    """Try each card in each gap, with the plain game as the judge."""
    if whole.is_over:
        if all(known & shown == known for known, shown in zip(dealt, whole.shown, strict=True)):
            yield whole
        return
    free = list(each(whole.rules.pack.cards & ~sum({bare(card) for card in plays})))
    if JOKER in free and not whole.plays:
        free[:1] = [joker_naming(1 << suit) for suit in range(4)]
    for card in [plays[len(whole.plays)]] if plays[len(whole.plays)] else free:
        later = whole.after()
        try:
            later.apply(card)
        except NapError:
            continue
        yield from every_ending(later, dealt, plays)


@pytest.mark.parametrize("rules", SMALL, ids=lambda rules: rules.name)
def test_the_solver_agrees_with_trying_every_card_in_every_gap(rules):
    dice, kinds = random.Random(1), []
    for _ in range(90):
        whole = true_deal(rules, dice.choice([2, 3, 4]), dice)
        hands, plays = [some_of(hand, dice) for hand in whole.hands], list(whole.plays)
        if dice.random() < 0.4:
            first, second = dice.sample(range(1, len(plays)), 2)
            plays[first], plays[second] = plays[second], plays[first]
        for step in dice.sample(range(len(plays)), dice.randint(1, 2)) + [-1] * dice.randrange(2):
            plays[step] = 0
        result = dice.choice(["", "", "", "made", "down"])
        line = typed(whole, hands, plays, result)
        blind = Deal(rules, [None] * whole.players, whole.spoken)
        endings = [
            own for own in every_ending(blind, hands, plays) if result in ("", result_of(own))
        ]
        chips, deal = {tuple(own.chips) for own in endings}, read(line, rules)
        if chips:
            assert deal.chips == (list(*chips) if len(chips) == 1 else None), line
        else:
            assert isinstance(deal, str), line
            assert set(CARD.findall(deal)) <= set(CARD.findall(line)), deal
        kinds.append(min(len(chips), 2))
    assert set(kinds) == {0, 1, 2}


def what_it_changes(deal, seat):
    """What a seat's choice turns on: the tricks, the voids, and how its own cards now stand."""
    own = deal.hands[seat] & ~deal.played
    higher = [count(deal.suit_of(card) & deal.played & -card) for card in each(own)]
    return deal.tricks, deal.voids, deal.winner, deal.led, own & deal.beating, higher


def test_the_ways_of_filling_two_gaps_include_one_like_the_true_deal():
    dice, tried = random.Random(1), 0
    for _ in range(150):
        true = true_deal(STANDARD, dice.choice([2, 3, 4]), dice)
        step = dice.randrange(3, 4 * true.players)
        before = true.before(true.players + step)
        seat, plays = before.to_move, list(true.plays)
        others = [at for at in range(step) if not plays[at] & true.hands[seat]]
        for at in dice.sample(others, min(len(others), 2)):
            plays[at] = 0
        hands = [hand if at == seat else 0 for at, hand in enumerate(true.hands)]
        deal = read(typed(true, hands, plays))
        for placed in deal.later_cards:
            if placed.step == step and placed.seat == seat:
                ways = [what_it_changes(way, seat) for way in deal.ways_to(placed)]
                assert what_it_changes(before, seat) in ways, typed(true, hands, plays)
                tried += 1
    assert tried > 100


def test_without_the_solver_a_line_that_needs_it_says_so_and_the_others_are_read(monkeypatch):
    monkeypatch.delitem(sys.modules, "napoleon_sim.io.gaps", raising=False)
    monkeypatch.setitem(sys.modules, "pysat.solvers", None)
    assert "needs the package python-sat" in read(f"{HAND} | 3 | made")
    assert read(f"{HAND} / ? | 2 | AS QS KS 3C").chips == [2, -2]


ANN = "Ann: AH QH 7H 3C 2S / Bob: ? / Cy: ? / Me: KD 9D 5C 4S 8H | 3"
THREE_TRICKS = "AH ? ? 8H / QH ? ? 4S / 7H ? ? 5C"


@pytest.mark.parametrize(
    ("line", "chips"),
    [
        (f"{ANN} | {THREE_TRICKS}", None),
        (f"{ANN} | {THREE_TRICKS} / 3C", [9, -3, -3, -3]),  # Ann leads again, so 7H won
        (f"{ANN} | {THREE_TRICKS} / ? ? 9D 3C / ? ? KD 2S", [-9, 3, 3, 3]),
        (f"{ANN} | {THREE_TRICKS} made", [9, -3, -3, -3]),
        (f"{ANN} | 8H 4S 5C down 1", [-9, 3, 3, 3]),
        (f"{ANN} | AH / QH / 7H / 3C / 2S", None),
        (f"{ANN} | 8H down", [-9, 3, 3, 3]),
        ("? / AH KH QH 5H AS / ? | 2 3 | AH KH QH", [-3, 6, -3]),
        (f"{HAND} / ? | 1 | AS", None),
        (f"{HAND} | 3 pass pass | I made it", [6, -3, -3]),
        (f"? / Me: {THEIRS} / ? | 3 | they made it", [6, -3, -3]),
    ],
)
def test_the_chips_of_a_remembered_deal(line, chips):
    assert read(line).chips == chips


MADE = ["made", "Made it!", "Ann made it", "ann made", "| made", "AH, made", "AH - made it."]
DOWN = ["down", "down 1", "failed", "Ann went down", "one down", "AH (1 down)", "not made"]


@pytest.mark.parametrize("words", [*MADE, *DOWN, "Ann didn't make it", "AH ? ? 8H / down by two"])
def test_a_result_in_words(words):
    assert read(f"{ANN} | {words} # at last").chips[0] == (9 if words in MADE else -9)


def test_a_result_may_follow_the_calls_and_takes_none_of_them():
    assert read(f"{ANN} pass made").chips[0] == 9
    assert read(f"? / {HAND} | pass 1 down").chips == [1, -1]


def test_where_every_bid_is_settled_a_result_says_only_what_it_must():
    rules = load_rules(settle="every-bidder")
    assert read(f"? / {HAND} | 1 3 | made", rules).chips is None
    assert read(f"? / {HAND} | 1 nap | made", rules).chips == [-11, 11]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{HAND} / {THEIRS} | 3 | AS QS KS 3C 9S 7C down", "bid of 3 can't end 'down'"),
        (f"{HAND} / ? | 2 | AS ? KS ? failed", "bid of 2 can't end 'failed'"),
        ("AS KS QS JS TS / ? | nap | down", "bid of Nap can't end 'down'"),
        (f"{ANN} | {THREE_TRICKS} down 2", "can't end 'down 2'"),
        (f"{ANN} | Bob made it", "the bid was seat 1's, and 'Bob' doesn't sit there"),
        (f"{ANN} | Zed made it", "'Zed' is nobody at this table"),
        (f"? / {HAND} | 3 | Nearly made it", "'Nearly' is nobody"),
        (f"{HAND} / ? | pass | made", "all passed"),
        (f"{ANN} | AH ? ? 8H / QH ? ? 8H", "Trick 2: 8H has already been played"),
        (f"{ANN} | AH ? 8H ?", "Trick 1: 8H is out of turn: it is seat 4's card"),
        (f"{ANN} | AH ? ? 2H", "Trick 1: 2H is out of turn: the seat to play doesn't hold it"),
        (f"{ANN} | AH ? ? 4S", "Trick 1: 4S is a revoke"),
        (f"{HAND} / JH ? ? ? ? | 3 | 4H 2C", "Trick 1: 2C is a revoke"),
        (f"{ANN} | AH 8H / QH 4S", "Trick 1 has 2 of 4 cards"),
        (f"? / ? / ? / {HAND} | 3 | AH 2H / KH 4H", "Trick 1 has 2 of 4 cards"),
        (f"{HAND} / {THEIRS} | |", "it has no calls"),
        ('{"hands": ["AS KS 9S 4H 2D", "?"], "calls": []}', "it has no calls"),
        ("Me: 7S 5S 9C 4H 2D | nap | 5S QS 3S 8S", "fits a table of 3, 4, 5, 6 or 7 players"),
        (f"{HAND} | pass 3 | I made it", "fits a table of 2, 3, 4, 5, 6 or 7 players"),
        (f"Ann / Jo: {HAND} / ? | 3", "'Ann' has no cards"),
        (f"AS KS QS JS TX/Bob: {THEIRS} | 3", "Can't read 'TX'"),
    ],
)
def test_a_line_is_refused_for_its_true_cause(line, cause):
    assert cause in read(line)


def test_the_size_of_a_lone_hands_table_is_told_or_shown_or_else_said_to_be_assumed():
    def size(line, **hint):
        deal = read(f"Me: 7S 5S 9C 4H 2D | {line}", **hint)
        return deal.known.players, deal.is_size_assumed

    assert size("nap | 5S QS 3S 8S", players=5) == (5, False)
    assert size("nap | 5S QS 3S 8S /") == (4, False)
    assert size("nap | 5S 3S 7S") == (2, False)
    assert size("nap pass pass pass | 5S QS 3S 8S") == (4, True)


@pytest.mark.parametrize(
    "number",
    [
        "1. ",
        "12.",
        "3) ",
        "(4) ",
        "5 ",
        "6: ",
        "7 - ",
        "Deal 8: ",
        "round 9. ",
        "#4 ",
        "#4: ",
        "Hand 1: ",
        "- ",
        "• ",
    ],
)
def test_the_number_of_a_line_is_no_part_of_a_name(number):
    assert list(read(f"{number}Me: {HAND} / Bob: ? | 3").names) == ["Me", "Bob"]


@pytest.mark.parametrize(
    ("hands", "names"),
    [
        (f"1. {HAND} / ?", [None, None]),
        (f"Deal 1: {HAND} / ?", [None, None]),
        (f"1: {HAND} / 2: ?", ["1", "2"]),
        (f"Hand 1: {HAND} / Player 2: ?", [None, "Player 2"]),
        (f"Ann #2: {HAND} / Ann: ?", ["Ann #2", "Ann"]),
        (f"Ann/Jo: {HAND} / Mary Lou/Al: ?", ["Ann/Jo", "Mary Lou/Al"]),
        (f"1. Ann/Jo: {HAND}/Al: ?", ["Ann/Jo", "Al"]),
        ("SAK9.H4.D2.C/Al: ?", [None, "Al"]),
    ],
)
def test_names_are_read_as_they_were_meant(hands, names):
    assert list(read(f"{hands} | 3 # Bob: ? | 2").names) == names


@pytest.mark.parametrize(
    "text",
    [
        f"O'Neil: {HAND} / Al: ?\t3 pass\tAS 3S O'Neil made it",
        f'"O\'Neil: {HAND} / Al: ?"|"3 pass"|"AS 3S O\'Neil made it"',
        f"O'Neil: {HAND} / Al: ? | 3 pass | AS 3S O\u2019Neil made it",
        f"```\n| |\nO'Neil: {HAND} / Al: ? | 3 | made\n-----",
    ],
    ids=["tabs", "quoted cells", "a curly apostrophe", "ruled lines"],
)
def test_a_deal_from_a_spreadsheet_or_a_phone_reads_as_a_clean_one(text):
    errors = []
    [(number, deal)] = read_log(text.encode(), STANDARD, errors)
    assert (number, list(deal.names), deal.chips, errors) == (1, ["O'Neil", "Al"], [3, -3], [])


def test_the_manuals_examples_are_read_and_decided():
    page = (Path(__file__).parents[2] / "docs/review.md").read_text("utf-8")
    [examples] = re.findall(r"```\n(# hands.*?)```", page, re.DOTALL)
    chips = [deal.chips for _, deal in read_log(examples.encode(), STANDARD, [])]
    assert chips == [[3, -3], [6, -3, -3], [-8, 4, 4], [-4, 8, -4]]


@pytest.mark.parametrize(
    ("rest", "chips"),
    [
        ("no three | Ann won", [-3, 3]),
        ("three, all pass | got it", [3, -3]),
        ("one three two down", [3, -3]),
        ("All passed", [0, 0]),
    ],
)
def test_calls_and_results_are_read_as_they_are_spoken(rest, chips):
    errors = []
    found = read_log(f"Me: {HAND} / Ann: ? | {rest}".encode(), STANDARD, errors)
    assert ([deal.chips for _, deal in found], errors) == ([chips], [])


def test_a_title_takes_no_number_and_a_result_in_other_words_is_told_the_right_ones():
    text, errors = f"Friday\n{HAND} / ? | 3 | took 4 tricks\n{HAND} / ? | 3 made", []
    assert [number for number, _ in read_log(text.encode(), STANDARD, errors)] == [2]
    assert errors[0].endswith("or start it with # and a space.")
    assert errors[1].endswith("Write the result as made or down.")
