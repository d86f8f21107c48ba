import pytest
from hypothesis import given
from hypothesis import strategies as st

from napoleon_sim import NapError, cards
from napoleon_sim.io.notation import parse_card, parse_cards, parse_hand
from napoleon_sim.rules.cards import names, pretty


def mask(text):
    return sum(parse_cards(text))


@pytest.mark.parametrize("text", ["AS", "as", "A♠", "♠A", "A♠\ufe0f", "♠\ufe0fa", "A♤"])
def test_every_spelling_of_a_card(text):
    assert parse_card(text) == 1 << 51


@pytest.mark.parametrize(
    "text",
    [
        "AS KS 10h 4H 2D",
        "as,ks,th,4h,2d",
        "2D4HASKS10H",
        "♠A♠K♥10♥4♦2",
        "♠AK ♥104 ♦2",
        "♠ A K  ♥ 10 4  ♦ 2  ♣ -",
        "S: AK H: T4 D: 2",
        "AK♠ 104♥ 2♦",
        "A ♠ K ♠ 10 ♥ 4 ♥ 2 ♦",
        "SAK.HT4.D2.C",
        "AK.T4.2.",
        "AK.104.2.-",
        "🂡🂮🂺🂴🃂",
        "\uff21\uff33 \uff2b\uff33 \uff11\uff10\uff28 4H 2D",
        "[As Ks Th 4h 2d]",
        "['AS', 'KS', 'TH', '4H', '2D']",
        "AS-KS-TH-4H-2D.",
        "ace of spades, King of Spades, ten of hearts, the 4 of hearts and two of diamonds",
        "the ace and king of spades, ten, four of hearts, deuce of diamonds",
        ["AS", "KS", "TH", "4H", "2D"],
    ],
)
def test_every_spelling_of_a_hand(text):
    assert names(parse_hand(text)) == ["AS", "KS", "TH", "4H", "2D"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AS KS 9S 4H", "not 4"),
        ("AS AS 9S 4H 2D", "AS is in the hand twice"),
        ("1S KS 9S 4H 2D", "'1S'"),
        ("AKs 9S 4H 2D", "'AKs'"),
        ("Ax KS 9S 4H 2D", "'Ax'"),
        ("SA KH QD JC 9", "'9'"),
        ("AS KS ? 4H 2D", "'\\?'"),
        ("", "not 0"),
    ],
)
def test_a_bad_hand_is_refused_with_its_cause(text, cause):
    with pytest.raises(NapError, match=cause):
        parse_hand(text)


@given(st.sets(st.integers(0, 51), min_size=5, max_size=5))
def test_a_hand_reads_back_as_written(numbers):
    hand = sum(1 << number for number in numbers)
    assert parse_hand(names(hand)) == parse_hand(pretty(names(hand))) == hand
    assert [cards.nth(hand, index) for index in range(5)] == [1 << n for n in sorted(numbers)]


@pytest.mark.parametrize(
    ("hand", "best"),
    [("AS KS 4H 3H 2H", "4H 3H 2H"), ("KS 2S KH 3H AC", "KH 3H"), ("KD 3D KH 3H AC", "KH 3H")],
)
def test_the_best_suit_is_longest_then_highest_then_latest(hand, best):
    assert cards.best_suit(mask(hand)) == mask(best)


def test_the_helpers_for_players():
    assert cards.highest(mask("AC KS AD")) == mask("AD")
    assert cards.lowest(mask("2H 2D 3C")) == mask("2D")
    assert cards.highest(0) == cards.lowest(0) == cards.rank(0) == 0
    assert cards.rank(mask("2S QH")) == 12
    assert cards.above(mask("QH")) == mask("KH AH")
    assert cards.below(mask("4D")) == mask("3D 2D")
    assert cards.masters(mask("KS 2H 3D"), mask("AS 2D QS")) == mask("2H 3D")
    assert cards.masters(mask("2C"), mask("AC")) == 0
