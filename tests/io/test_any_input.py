"""Any input gives a result or a `NapError`, for work that grows no faster than its size."""

import itertools
import sys
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import napoleon_sim as nap
from napoleon_sim.io.deal_log import read_log
from napoleon_sim.io.hand_list import read_hands
from napoleon_sim.io.notation import parse_cards
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.strategies.bidders.chart_file import read_chart
from napoleon_sim.strategies.bidders.solved_file import read_solved
from tests.reference import HAND, STANDARD

PIECES = [
    *[
        "AS",
        "KS",
        "9S",
        "4H",
        "2D",
        "QS",
        "JH",
        "8H",
        "7C",
        "3C",
        "JK",
        "JK:S",
        "?",
        "♠",
        "10",
        "ace",
        "of",
        "spades",
        "pass",
        "nap",
        "misere",
        "3",
        "|",
        "/",
        "#",
        ":",
        ".",
        ",",
        ";",
    ],
    *[
        "bid",
        "trumps",
        "hand",
        "bids",
        "players",
        "pack",
        "ladder",
        "contracts",
        "joker",
        "true",
        "=",
        "[",
        "]",
        "{",
        "}",
        "'",
        "1e99",
        "-1",
        "24",
    ],
    *[
        '"',
        '"hands":',
        '"calls":',
        '"plays":',
        '"rules":',
        '"names":',
        "null",
        "\n",
        "\t",
        " ",
        "\0",
        "🂡",
        "İ",
    ],
]
GOOD = {
    "log": f"Ann: {HAND} / QS JH ? ? ? | 3 pass | AS QS / KS ? / 9S 7C",
    "json": (
        '{"hands": ["AS KS 9S 4H 2D", "?"], "calls": ["3"], "plays": ["AS"], "rules": {"pack": 52}}'
    ),
    "chart": 'bid,trumps,note\n3,3,"x"\n',
    "hands": f"hand,bids\n{HAND},2\n",
    "rules": 'pack = 28\nladder = [3, "nap"]\n[contracts]\nnap = { win = 5 }\n',
}


def read_all(data, path):
    path.write_bytes(data)
    text = data.decode(errors="ignore")
    readers = [
        lambda: parse_cards(text),
        lambda: STANDARD.parse_calls(text),
        lambda: [deal.chips for _, deal in read_log(path, STANDARD, [])],
        lambda: read_chart(path),
        lambda: read_hands(path, STANDARD.pack),
        lambda: load_rules(path),
    ]
    answered = 0
    for reader in readers:
        try:
            reader()
        except nap.NapError as error:
            assert 0 < max(map(len, str(error).splitlines())) < 700
        answered += 1
    return answered


@st.composite
def spoilt(draw):
    text = draw(st.sampled_from(list(GOOD.values())))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.sampled_from(PIECES)) + text[at + draw(st.integers(0, 8)) :]
    return text.encode()


@settings(max_examples=900)
@given(
    st.one_of(
        spoilt(),
        spoilt(),
        st.binary(),
        st.lists(st.sampled_from(PIECES)).map(lambda own: " ".join(own).encode()),
    )
)
def test_no_input_raises_anything_else(tmp_path_factory, data):
    assert read_all(data, tmp_path_factory.getbasetemp() / "any.txt") == 6


@pytest.mark.parametrize(
    "unit", ["a.", '"calls":[]', '"\n', "? ", "AS", "ace ", "9", "S", "? / ", "hand,"]
)
def test_ten_times_the_text_takes_no_more_than_ten_times_the_steps(tmp_path, unit):
    def steps(times):
        counted = itertools.count()
        sys.setprofile(lambda *event: next(counted))
        try:
            for start in ("", "{", f"{HAND} | 3 | "):
                read_all(f"{start}{unit * times}=1".encode(), tmp_path / "long.txt")
        finally:
            sys.setprofile(None)
        return next(counted)

    assert steps(3000) < 11 * steps(300)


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
