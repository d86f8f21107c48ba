"""Any input gives a result or a `NapError`, for work that grows no faster than its size."""

import re
import tracemalloc

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import napoleon_sim as nap
from napoleon_sim.errors import BadLines
from napoleon_sim.io.deal_log import read_log
from napoleon_sim.io.hand_list import read_hands
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.strategies.bidders.chart_file import read_chart
from napoleon_sim.strategies.bidders.solved_file import read_solved
from tests.io.steps import REGEX_STEPS_A_CHECK, steps_of
from tests.reference import HAND, STANDARD

_WORDS = (
    "AS KS 9S 4H 2D QS JH 8H 7C 3C JK JK:S ? ♠ 10 ace of spades pass nap misere 3 made down Ann "
    "| / # : . , ; bid trumps hand bids players pack ladder contracts joker true = [ ] { } ' "
    '1e99 -1 24 " "hands": "calls": "plays": "rules": "names": null 🂡 İ'
)
PIECES = [*_WORDS.split(), "\n", "\t", " ", "\0"]


def deals_in(path):
    errors = []
    deals = [deal.chips for _, deal in read_log(path, STANDARD, errors)]
    if errors:
        raise BadLines(*errors)
    return deals


def text_of(path):
    return path.read_bytes().decode(errors="ignore")


READERS = {
    "cards": (lambda path: parse_cards(text_of(path)), f"{HAND}, ace of hearts"),
    "calls": (lambda path: STANDARD.parse_calls(text_of(path)), "pass, 3, nap"),
    "typed": (deals_in, f"1. Ann: {HAND} / QS JH ? ? ? | 3 pass | AS QS / KS ? / 9S 7C Ann made"),
    "one hand": (deals_in, f"{HAND} | 3 pass | AS QS / KS ? down"),
    "json": (
        deals_in,
        '{"hands": ["AS KS 9S 4H 2D", "?"], "calls": ["3"], "plays": ["AS"], "rules": {}}',
    ),
    "chart": (read_chart, 'bid,trumps,note\n3,3,"x"\n'),
    "hands": (lambda path: read_hands(path, STANDARD.pack), f"hand,bids\n{HAND},2\n"),
    "rules": (load_rules, 'pack = 28\nladder = [3, "nap"]\n[contracts]\nnap = { win = 5 }\n'),
}
"""Each reader, and a text that it takes."""


def is_read(reader, data, path):
    """Whether the reader takes these bytes. It may refuse them only in short, plain lines."""
    path.write_bytes(data)
    try:
        reader(path)
    except nap.NapError as error:
        for line in error.lines if isinstance(error, BadLines) else [str(error)]:
            assert 0 < len(line.replace(str(path), "")) < 650 and line.isprintable(), line
        return False
    return True


@st.composite
def spoilt(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.sampled_from(PIECES)) + text[at + draw(st.integers(0, 8)) :]
    return text.encode()


@st.composite
def reworded(draw, text):
    """A spoilt text mostly fails at once. One with its words moved gets further."""
    parts = re.split(r"(\w+|\?)", text)
    words = st.sampled_from(range(1, len(parts), 2))
    for _ in range(draw(st.integers(1, 2))):
        parts[draw(words)] = draw(st.sampled_from([*parts[1::2], "", "?"]))
    return "".join(parts).encode()


def check_any_input(kind, path):
    reader, good = READERS[kind]
    jumble = st.lists(st.sampled_from(PIECES)).map(lambda own: " ".join(own).encode())
    outcomes = set()

    @settings(max_examples=400, phases=[Phase.generate], report_multiple_bugs=False)
    @given(st.one_of(spoilt(good), reworded(good), st.binary() | jumble))
    def check(data):
        outcomes.add(is_read(reader, data, path))

    assert is_read(reader, good.encode(), path)
    check()
    assert outcomes == {True, False}


@pytest.mark.parametrize("kind", READERS)
def test_no_input_raises_anything_else(tmp_path, kind):
    check_any_input(kind, tmp_path / "any.txt")


@pytest.mark.parametrize(
    ("kind", "place", "fault", "raised"),
    [
        ("typed", "io.recalled._why_not", lambda *_: [][0], IndexError),
        ("json", "io.deal_log._where_cut", lambda text: {}[text], KeyError),
        ("cards", "io.notation.quoted", str, AssertionError),
        ("calls", "rules.contracts.quoted", str, AssertionError),
    ],
    ids=["deep in the gaps", "in a cut line", "a raw card", "a raw call"],
)
def test_that_test_catches_a_crash_and_a_message_that_is_not_plain(
    tmp_path, monkeypatch, kind, place, fault, raised
):
    monkeypatch.setattr(f"napoleon_sim.{place}", fault)
    with pytest.raises(raised):
        check_any_input(kind, tmp_path / "any.txt")


IN_A_DEAL = [("{", "=1"), (f"{HAND} | 3 | ", "=1"), ("", f": {HAND} / ? | 3")]
"""What stands before and after a long text that is in JSON, among the cards, or in a name."""


def growth(reader, unit, path, before="", after="=1"):
    """How many times as many steps ten times the text takes, apart from a reader's fixed cost."""

    def steps(times):
        return steps_of(lambda: is_read(reader, f"{before}{unit * times}{after}".encode(), path))

    is_read(reader, unit.encode(), path)  # the first use loads modules
    # Each regex leaves part of a check uncounted, and a deal has many, so its text is longer.
    times = 400 if reader is deals_in else 100
    fixed, short, long = steps(1), steps(times), steps(10 * times)
    return (long - fixed) / (max(short - fixed, 0) + REGEX_STEPS_A_CHECK)


@pytest.mark.parametrize(
    "unit",
    ["a.", '"calls":[]', '"\n', "? ", "AS", "ace ", "9", "S", "? / ", "hand,", "down "],
)
def test_ten_times_the_text_takes_no_more_than_ten_times_the_steps(tmp_path, unit):
    for reader in dict.fromkeys(reader for reader, _ in READERS.values()):
        assert growth(reader, unit, tmp_path / "long.txt") < 12
    for place in IN_A_DEAL:
        assert growth(deals_in, unit, tmp_path / "long.txt", *place) < 12


@pytest.mark.parametrize(
    "fault",
    [
        lambda text: re.search(r"(?:\w+ )+\?", text),
        lambda text: [text.count(word) for word in text.split()],
        lambda text: sum(1 for at in range(0, len(text), 4) for _ in range(0, at, 8)),
    ],
    ids=["a regex that backtracks", "a scan for each word", "a loop in a loop"],
)
def test_that_test_catches_work_that_grows_as_the_square(tmp_path, monkeypatch, fault):
    def parse_cards_slowly(text, *how):
        fault(text)
        return parse_cards(text, *how)

    monkeypatch.setattr("napoleon_sim.io.typed_deal.parse_cards", parse_cards_slowly)
    assert growth(deals_in, "ace ", tmp_path / "long.txt", *IN_A_DEAL[1]) > 12


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a" + ".a" * 40_000 + "=1", "over 100 dots"), ("pack = " + "9" * 5000, "over 1000")],
    ids=["key", "number"],
)
def test_a_small_rule_file_that_would_stall_is_refused(tmp_path, text, cause):
    (tmp_path / "club.toml").write_text(text)
    with pytest.raises(nap.NapError, match=cause):
        load_rules(tmp_path / "club.toml")


def test_a_huge_file_is_refused_by_its_size_and_a_long_seed_with_its_range(tmp_path):
    with (tmp_path / "big.npz").open("wb") as file:
        file.truncate(3 * 10**9)
    tracemalloc.start()
    with pytest.raises(nap.NapError, match="limit of 1000 MB"):
        read_solved(tmp_path / "big.npz")
    assert tracemalloc.get_traced_memory()[1] < 10**6
    tracemalloc.stop()
    for seed in ("9" * 50, 10**5000):
        with pytest.raises(nap.NapError, match="from 0 to 9,223"):
            nap.simulate(seed=seed)
