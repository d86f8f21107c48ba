"""A remembered deal is read for what each of its words says, or refused for its cause."""

import json
import re

import pytest

from napoleon_sim.io.deal_log import read_log
from napoleon_sim.io.rule_file import load_rules
from tests.io.test_recalled import HAND, STANDARD, THEIRS, read

DEFENDING = "Me: 9C 7H 5S 4D 2H / Ann: ? / Bob: ? / Cy: ? | pass 3"
DECLARING = f"Me: {HAND} / Ann: ? / Bob: ? / Cy: ? | 3"
MADE_AGAINST, BEATEN = [-3, 9, -3, -3], [3, -9, 3, 3]
MADE, DOWN = [9, -3, -3, -3], [-9, 3, 3, 3]


@pytest.mark.parametrize(
    ("deal", "chips", "results"),
    [
        (DEFENDING, BEATEN, ["We won", "I won", "they lost", "They went down", "Bob won", "off"]),
        (DEFENDING, MADE_AGAINST, ["I lost", "we lost", "They won", "they made it", "Cy lost"]),
        (DECLARING, MADE, ["won", "I won", "We won", "they lost", "Ann lost", "made 3", "made 4"]),
        (DECLARING, MADE, ["Me: made", "Ann - lost", "♠A K made"]),
        (DECLARING, DOWN, ["lost", "I lost", "They won", "went off", "2 down", "one off"]),
        (f"{HAND} / ? / ? / ? | 3", MADE, ["I won", "won", "me made it"]),
        (f"{HAND} / {THEIRS} | 3", [3, -3], ["I made it", "won"]),
    ],
)
def test_a_result_is_read_from_the_side_that_it_names_and_seats_nobody(deal, chips, results):
    for result in results:
        found = read(f"{deal} | {result}")
        assert found.chips == chips, result
        assert set(found.names) <= {"Me", "Ann", "Bob", "Cy", None}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{DEFENDING} | lost", "'lost' may be said of the bidder or of a defender"),
        (f"{DEFENDING} won", "'won' may be said of the bidder or of a defender"),
        (f"Al: {HAND} / Ann: ? | pass 3 | lost", "may be said of the bidder or of a defender"),
        (f"{HAND} | pass 3 pass | lost", "doesn't show whose hand it is"),
        (f"{HAND} | pass 3 pass | I lost", "doesn't show whose hand it is"),
        (f"{DEFENDING} | we made it", "the bid was seat 2's, and 'we' doesn't sit there"),
        (f"{DECLARING} | they went down", "the bid was seat 1's, and 'they' doesn't sit there"),
        (f"Al: {HAND} / Ann: ? | 3 | we won", "nothing shows who 'we' is"),
        (f"{HAND} / {THEIRS} | 3 | I lost", "nothing shows who 'I' is"),
        (f"{HAND} / ? / ? / ? | 3 | Just made it", "'Just' is nobody at this table"),
        (f"? / Me: {HAND} | 3 | Ann made it", "'Ann' is nobody at this table"),
        (f"? / Me: {HAND} | 3 | Dad made it", "'Dad' is nobody at this table"),
        (f"JD: ? / Me: {HAND} | 3 | JD made it", "'JD' may be a person or a card"),
        (f"{DEFENDING} | you won", "'you' is nobody at this table"),
        (f"{DECLARING} | made 2", "can't end 'made 2'"),
        (f"{HAND} / {THEIRS} | 3 | AS QS KS 3C 2D 7C 9S 8H 4H JH made 5", "can't end 'made 5'"),
        (f"Me: {HAND} / I: ? | 3", "'Me' and 'I' are the same name"),
        (f"Me (dealer): {HAND} / Ann: ? | 3", "the dealer calls last"),
        (f"Me (tired): {HAND} / Ann: ? | 3", "'Me (tired)' may be a name or a remark"),
        (f"Hand 2: {HAND} / Hand 1: ? | 3", "'Hand 2' is written as hand 1"),
        ("#4 was a misdeal", "it isn't a deal"),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused(line, cause):
    assert cause in read(line)


def test_a_figure_before_down_is_a_card_only_under_a_suit():
    def cards(play):
        return len(read(f"? / Me: {HAND} | 3 | {play}").written.plays)

    assert [cards(play) for play in ("♠Q 9 2 down", "♠Q 9 (2 down)", "QS 9S 2 down")] == [3, 2, 2]


def test_the_cure_for_a_name_that_is_a_card_works():
    assert read(f"JD: ? / Me: {HAND} | 3 | | JD made it").chips == [3, -3]


def test_where_every_bid_is_settled_an_overcalled_bidder_must_say_made_or_down():
    rules, line = load_rules(settle="every-bidder"), f"Me: {HAND} / Ann: ? | 1 nap"
    assert "seat 1's bid or of its defence" in read(f"{line} | I won", rules)
    assert read(f"{line} | I made it", rules).chips == [6, -6]


@pytest.mark.parametrize(
    ("hands", "names", "number"),
    [
        (f"Ann: ? / Me (dealer): {HAND}", ["Ann", "Me"], None),
        (f"Me: {HAND} / Ann, dealer: ?", ["Me", "Ann"], None),
        (f"Me: {HAND} / Dealer: ?", ["Me", None], None),
        (f"Hand 7: {HAND} / ?", [None, None], 7),
        (f"7: {HAND} / ?", [None, None], 7),
        (f"Hand 1: {HAND} / Hand 2: ?", [None, None], None),
        (f"#4 Me: {HAND} / Ann: ?", ["Me", "Ann"], 4),
        (f"4 I: {HAND} / Ann: ?", ["I", "Ann"], 4),
    ],
)
def test_a_number_or_the_dealership_is_no_part_of_a_name(hands, names, number):
    written = read(f"{hands} | 3").written
    assert (list(written.names), written.number) == (names, number)


def test_a_lone_dealer_sits_last():
    assert list(read(f"Me (dealer): {HAND} | 3 pass pass | down").names) == [None, None, "Me"]


def test_a_deal_is_put_aside_by_a_hash_with_no_number():
    text = f"#{DECLARING}\n# 4 {DECLARING}\n#4H 5H 6H 7H 8H / ? | 3\n#4"
    errors = []
    assert (list(read_log(text.encode(), STANDARD, errors)), errors) == ([], [])


@pytest.mark.parametrize(
    ("line", "mended", "chips"),
    [
        (f"Me: {HAND} | 3 | made", f"Me: {HAND} / ? / ? / ? | 3 | made", MADE),
        (
            f"#2 {HAND} | pass 3 | lost # ugh",
            f"#2 ? / {HAND} / ? / ? | pass 3 | lost # ugh",
            BEATEN,
        ),
        (f"Me: {HAND} | 3 | I went down", f"Me: {HAND} / ? / ? / ? | 3 | I went down", DOWN),
    ],
)
def test_a_lone_hands_refusal_shows_its_line_mended(line, mended, chips):
    assert read(line).endswith(f"of 4, that is: {mended}")
    assert read(mended).chips == chips


def meaning(line):
    """All that the review takes from a line, or `None` if it is refused."""
    deal = read(line)
    if isinstance(deal, str):
        return None
    written = deal.written
    said = (written.dealt, written.calls, written.plays, written.names, written.unused)
    return written.rules, written.number, deal.chips, *map(list, said)


LINES = [
    f"#4 Me: {HAND} / Ann: ? / Bob: ? | 3 pass pass | AS 3S 5S / KS ? ? I won",
    f"Hand 2: Ann: ? / Bob: ? / Me (dealer): {HAND} | pass 3 pass | we lost",
    f"Deal 3. Ann: ? / Me: {HAND} | 2 pass | Ann went down",
    f"{HAND} / {THEIRS} | 3 pass | AS QS made",
    f"Me: {HAND} | pass 3 pass | AS 3S 5S / KS ? ? down",
]
WORDS = "Zed Just nearly not never no Ann Me I we they won lost made down 2 7 nap 6D ? (tired) Dad"
WORDS += " dealer Hand #9 pass"
RESULT = re.compile(r"(?:(?:I|Me|we|they|Ann) )?(?:won|lost|(?:not )?made|(?:went )?down)$")


def one_word_away(line):
    """Yield each line with one word added or changed."""
    words = line.split()
    for at in range(len(words) + 1):
        for word in WORDS.split():
            yield " ".join([*words[:at], word, *words[at:]])
            if words[at : at + 1] not in ([], [word]):
                yield " ".join([*words[:at], word, *words[at + 1 :]])


def in_one_form(line):
    """Take out each way that the manual gives of saying the same thing again."""
    line = re.sub(r"(?<=\|)(.*) #.*", r"\1", line)  # a comment
    line = re.sub(r"^(?:Hand |Deal |no )?#?(\d)[.:]? ", r"\1 ", line)  # a deal's number
    line = re.sub(r"(?:(?:went|2) )?down(?: 2)?$", "down", line)  # the margin changes no chips
    line = re.sub(r" \(?dealer\)?", "", line).replace(" no ", " pass ")
    return re.sub(r"(?: pass)+ \|", " |", RESULT.sub("", line)).strip(" |")


def words_dropped(line):
    """List the changes to a line that make no difference, though they say something else."""
    meant = meaning(line)
    assert meant
    return [
        other
        for other in one_word_away(line)
        if in_one_form(other) != in_one_form(line) and meaning(other) == meant
    ]


@pytest.mark.parametrize("line", LINES)
def test_any_word_that_is_added_or_changed_changes_the_deal_or_is_refused(line):
    assert words_dropped(line) == []


def test_that_test_catches_a_word_that_is_passed_over(monkeypatch):
    monkeypatch.setattr("napoleon_sim.io.stated_result._SEPARATORS", " Zed")
    assert f"{HAND} / {THEIRS} | 3 pass | AS QS Zed made" in words_dropped(LINES[3])


LOGGED = {
    "hands": [HAND, THEIRS],
    "calls": ["3", "pass"],
    "plays": "AS QS KS 3C 9S 7C 4H 8H JH 2D",
    "tricks": [3, 2],
    "chips": [3, -3],
    "deal": 1,
    "you": 2,
    "names": ["Ann", "You"],
    "forced": False,
    "rules": {"version": 1},
    "version": 1,
}
CUT_SHORT = {"hands": [HAND, "?"], "calls": ["3", "pass"], "plays": ["AS"]}
VALUES = [0, 1, 2, 7, 1.5, True, "x", "true", "2", ["x"], [2, 3], ["Al", "Jo"], {"x": 1}]


@pytest.mark.parametrize("deal", [LOGGED, CUT_SHORT], ids=["whole", "cut short"])
def test_any_key_that_is_added_or_changed_changes_the_deal_or_is_refused_or_named(deal):
    meant = meaning(json.dumps(deal))
    assert meant and meant[-1] == []
    for key in [*LOGGED, "result", "Names", "trumps"]:
        for value in VALUES:
            if value != deal.get(key) and not (key == "version" and value in (1, 2)):
                assert meaning(json.dumps(deal | {key: value})) != meant, (key, value)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ('"calls": ["4"]', "the key 'calls' twice"),
        ('"rules": {"pack": 24, "pack": 52}', "the key 'pack' twice"),
        ('"rule": "foster"', "did you mean 'rules'?"),
        ('"names": ["Ann"]', "give a name for each seat"),
        ('"names": ["Ann", "ann"]', "the same name"),
        ('"forced": true', "aren't a bid that these rules force"),
        ('"you": 3', "give a seat"),
    ],
)
def test_a_json_line_is_refused_for_its_cause(more, cause):
    assert cause in read(f"{json.dumps(CUT_SHORT)[:-1]}, {more}}}")


def test_the_keys_that_play_no_part_are_kept_for_a_note_and_you_is_the_writer():
    deal = read(json.dumps(CUT_SHORT | {"result": "made", "chips": [3, -3], "you": 2, "seed": 1}))
    assert (deal.written.unused, deal.seat_of("me")) == (["result", "chips"], 2)
