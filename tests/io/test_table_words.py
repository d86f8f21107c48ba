"""Calls and rules in the words that players use at the table."""

import pytest

import napoleon_sim as nap
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.rules.contracts import titled

OWN_WITH = {"ladder": ["3-with", 3], "contracts": {"3-with": {"tricks": 3, "draw": 1}}}


@pytest.mark.parametrize(
    ("rules", "typed", "calls"),
    [
        ("floater", "3 with 3 without, 4 With", ["3", "3-without", "4"]),
        ("floater", "pass nap with Nap  without", ["pass", "5", "nap-without"]),
        ("floater", ["3 without", "4 with"], ["3-without", "4"]),
        ("sir-garnet", "3 Sir Garnet", ["3", "garnet"]),
        (OWN_WITH, "3 with 3", ["3-with", "3"]),
    ],
)
def test_a_call_may_be_two_words(rules, typed, calls):
    rules = load_rules(rules)
    assert [rules.calls[call] for call in rules.parse_calls(typed)] == calls


@pytest.mark.parametrize("name", ["floater", "sir-garnet", "foster"])
def test_a_call_is_read_as_it_is_printed(name):
    rules = load_rules(name)
    for call, bid in enumerate(rules.ladder, start=1):
        assert rules.parse_bid(titled(bid.name)) == call


@pytest.mark.parametrize(
    ("rules", "typed", "words"),
    [
        ("standard", "3 without", "'3-without' isn't a call"),
        ("standard", "3 with", "'3-with' isn't a call"),
        ("floater", "3, without", "'without' isn't a call"),
        ("peep", "peep 3", "A peep isn't a call: leave it out"),
    ],
)
def test_words_that_are_no_call_are_refused(rules, typed, words):
    with pytest.raises(nap.NapError, match=words):
        load_rules(rules).parse_calls(typed)


@pytest.mark.parametrize(
    ("document", "cure"),
    [
        ({"widow": True}, "write draw = 1"),
        ({"players": 7}, "give the players with each question"),
        ({"Sir-Garnet": True}, "draw = 5"),
        ({"wellington": {"lead": "lowest"}}, "terms under"),
        ({"draw": True}, "1 for a widow"),
        ({"draw": 1, "peep": True}, "the price of a look"),
        ({"dealer_sits_out": True}, "the fewest players"),
        ({"pool": {}}, "ante = 1"),
        ({"draw": 1, "peep": "1"}, "take off its quotes"),
        ({"pool": {"failed_nap": "5"}}, "take off its quotes"),
        ({"pool": {"double": True}}, "use ante, dealer or failed_nap"),
        ({"pool": {"failed": 1}}, "did you mean 'pool.failed_nap'"),
        ({"contracts": {"nap": {"pays": 9}}}, "use win, lose, trumps"),
    ],
)
def test_a_rule_in_other_words_is_refused_with_its_cure(document, cure):
    with pytest.raises(nap.NapError, match=cure):
        load_rules(document)


def test_the_cure_for_a_bare_sir_garnet_gives_the_real_bid(tmp_path):
    path, ladder = tmp_path / "club.toml", 'ladder = [1, 2, 3, 4, "Nap", "Sir Garnet"]\n'
    path.write_text(ladder)
    with pytest.raises(nap.NapError) as refusal:
        load_rules(path)
    terms = str(refusal.value).partition("as in ")[2].removesuffix(".")
    path.write_text(f"{ladder}[contracts]\n{terms}")
    assert load_rules(path).ladder == load_rules("sir-garnet").ladder


def test_a_typed_deal_may_end_in_a_call_of_two_words(tmp_path):
    path = tmp_path / "deals.txt"
    path.write_text("? / ? / ? / AS KS QS 9H 9D | 3 with, pass, pass, 3 without made")
    review = nap.review(path, rules="floater", opponents="counter", deals=200)
    assert review.understood == ["Deal 1: you bid 3 without and made it: you +9."]
    assert any("any share of a pool that is left at the end" in note for note in review.notes)
