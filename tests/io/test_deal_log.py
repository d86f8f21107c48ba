"""Deals as people write them down after an evening."""

import random
import re

import pytest

import napoleon_sim as nap
from napoleon_sim.io.deal_log import Seating, read_log
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.kernel.jobs.transcripts import transcribe
from napoleon_sim.rules.cards import name, names, pretty
from napoleon_sim.rules.contracts import as_typed
from tests.reference import GREEDY, HAND, STANDARD, table_of

HANDS = "AS KS 9S 4H 2D / QS JH 8H 7C 3C"
PLAY = "AS QS / KS 3C / 9S 7C / 4H 8H / JH 2D"
FOUR = f"{HANDS} / 5S 6D 7D 9C TC / 2S 3H 5H 8D JC"
FOUR_PLAY = "AS QS 5S 2S / KS 3C 6D 3H / 9S 7C 7D 5H / 4H 8H 9C 8D / JH TC JC 2D"
QUICK = GREEDY | {"deals": 500}


def read(text, **hint):
    errors = []
    data = text if isinstance(text, bytes) else text.encode()
    deals = [deal for _, deal in read_log(data, STANDARD, errors, Seating(**hint))]
    assert errors == []
    return deals


@pytest.mark.parametrize(
    ("line", "chips"),
    [
        (f"{HANDS} | 3 pass | AS QS / KS 3C / 9S 7C", [3, -3]),
        (f"{HANDS} | nap pass | AS QS / KS 3C / 9S 7C / 4H 8H", [-5, 5]),
        (f"{HANDS} | 3 pass | AS QS / KS 3C / 9S", None),
        (f"{HANDS} | 3", None),
        (f"{HANDS} | pass", [0, 0]),
        (f"{FOUR} | nap | {FOUR_PLAY}", [-15, 5, 5, 5]),
        (f"{HANDS} | 3 pass | {PLAY}  # made it | just", [3, -3]),
        (f"# café\n{HANDS}\xa0|\xa03 pass | {PLAY}".encode("cp1252"), [3, -3]),
        (f"{HAND} / ? | 3 pass | AS QS KS 3C 9S 7C", [3, -3]),
        (f"{HAND} / JH ? ? ? ? | 3 pass | AS ? KS ? 9S ? 4H", [3, -3]),
        (f"{HAND} / ? | 3 pass | AS ? KS ? 9S ?", None),
        (f"{HAND} | 3 pass | AS QS KS 3C 9S 7C", [3, -3]),
        (f"QS JH 8H 7C 3C | nap | {FOUR_PLAY}", [-15, 5, 5, 5]),
        (f"[As Ks 9s 4h 2d] / ♠Q ♥J8 ♣73 | 3 | {PLAY}", [3, -3]),
    ],
)
def test_the_chips_of_a_deal_as_it_was_written(line, chips):
    [deal] = read(line)
    assert deal.chips == chips


def test_only_seats_whose_five_cards_were_seen_are_graded():
    def graded(text):
        return nap.review(text.encode(), **QUICK).decisions.seat.unique().tolist()

    assert graded(f"{HAND} / ? | 3 pass | {PLAY}") == [1, 2]
    assert graded(f"{HAND} / ? | 3 pass | AS QS KS 3C 9S 7C") == [1]
    assert graded("QS JH 8H 7C 3C | 3 pass | AS QS KS 3C 9S 7C") == [2]
    assert graded(f"{HAND} / ? | 3 pass | AS ? KS ? 4H 8H JH 2D 7C 9S") == [1]


def test_my_verdicts_do_not_depend_on_which_other_hands_were_written():
    whole, alone = (
        nap.review(f"{hands} | 4 pass | AS QS 4H 8H".encode(), seat=1, **QUICK)
        for hands in (HANDS, HAND)
    )
    assert whole.decisions.equals(alone.decisions)
    assert alone.to_dict()["seats"][0]["chips"] is None
    assert "undecided in deal 1" in alone.notes[-1]


def test_one_hand_whose_seat_the_play_does_not_show_needs_the_seat():
    with pytest.raises(nap.NapError, match="whose hand it is"):
        nap.review(f"{HAND} | 2 3".encode())
    assert read(f"{HAND} | 2 3", seat=2)[0].known.hands == [None, parse_hand(HAND)]


def test_names_follow_a_player_and_the_review_opens_with_the_costliest_decisions():
    first = f"Ann: {HAND} / <b>Bob: QS JH 8H 7C 3C | nap | {PLAY}"
    second = f"<b>Bob: {HAND} / ann: QS JH 8H 7C 3C | 3 | {PLAY}"
    review = nap.review(f"{first}\n{second}".encode(), **QUICK)
    assert review.seats[["name", "chips"]].values.tolist() == [["Ann", -8], ["<b>Bob", 8]]
    assert re.match(
        r"Deal 1, Ann: Bidding Nap cost about \d chips; a bid of 3 was", review.costliest[0]
    )
    assert str(review).index("Bidding Nap") < str(review).index("Skill")
    assert "<b>" not in review._repr_html_()


def test_every_bad_line_is_named(cli, tmp_path):
    (tmp_path / "deals").write_text("one\n\ntwo | 3\nAS | 3 |")
    code, _, lines = cli("review", tmp_path / "deals")
    assert (code, [re.search(r"line (\d)", line)[1] for line in lines]) == (2, ["1", "3", "4"])


def groups(hand):
    suits = ["".join(card[0] for card in hand if card[1] == suit) for suit in "SHDC"]
    return list(zip("SHDC", suits, strict=True))


WORDS = dict(
    zip(
        "23456789TJQKA",
        [
            "two",
            "three",
            "four",
            "five",
            "six",
            "seven",
            "eight",
            "nine",
            "ten",
            "jack",
            "queen",
            "king",
            "ace",
        ],
        strict=True,
    )
)
SUIT_WORDS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
CARDS = [
    str,
    str.lower,
    pretty,
    lambda card: pretty(card[::-1]),
    lambda card: f"{WORDS[card[0]]} of {SUIT_WORDS[card[1]]},",
    lambda card: "".join(chr(ord(letter) + 0xFEE0) for letter in card),
    lambda card: chr(0x1F0A1 + 16 * "SHDC".index(card[1]) + "A23456789TJ QK".index(card[0])),
]
WHOLE_HANDS = [
    lambda hand: ".".join(ranks for _, ranks in groups(hand)),
    lambda hand: ".".join(suit + ranks for suit, ranks in groups(hand)),
    lambda hand: " ".join(pretty(suit + ranks) for suit, ranks in groups(hand) if ranks),
    lambda hand: str(list(hand)),
    "".join,
    *(lambda hand, spell=spell: " ".join(map(spell, hand)) for spell in CARDS),
]


@pytest.mark.parametrize("players", range(2, 7))
def test_random_deals_in_every_spelling_read_back(players):
    dice, played = random.Random(players), transcribe(table_of("counter+random", players), 0, 150)
    for hands, calls, plays, _, chips, *_ in zip(
        *(column.tolist() for column in played), strict=True
    ):
        said = [
            dice.choice([STANDARD.calls[call], as_typed(STANDARD.calls[call]).upper()])
            for call in calls
        ]
        while dice.random() < 0.5 and said[-1].lower() == "pass":
            said.pop()
        written = " / ".join(
            f"P{at}: {dice.choice(WHOLE_HANDS)(names(hand))}" for at, hand in enumerate(hands)
        )
        cards = " ".join(map(dice.choice(CARDS), map(name, plays)))
        [deal] = read(
            f"{written} | {' '.join(said)} | {cards} # x".encode(dice.choice(["utf-8", "utf-16"]))
        )
        assert (deal.known.hands, deal.known.calls, deal.known.plays, deal.chips) == (
            hands,
            calls,
            plays,
            chips,
        )
