import pytest

from napoleon_sim import NapError
from napoleon_sim.api.options import Shared
from napoleon_sim.io.notation import parse_hand
from napoleon_sim.io.rule_file import BUILT_IN, from_document, load_rules, to_document
from napoleon_sim.io.rule_keys import FLAGS, settings_of
from napoleon_sim.rules.cards import count
from tests.reference import deal_of

HANDS = "AS KS 9S 4H 2D / QS JH 8H 7C 3C / 2C 3D 4D 5D 6D"


def stakes(name, bid):
    rules = load_rules(name)
    if bid not in rules.calls:
        return None
    contract = rules.contract(rules.parse_bid(bid))
    return contract.settle(contract.target), -contract.settle(1)


def each_book(foster, hoffmann, baxter_wray, britannica):
    cells = list(zip(BUILT_IN[1:5], (foster, hoffmann, baxter_wray, britannica), strict=True))
    return pytest.mark.parametrize(("name", "expected"), cells, ids=BUILT_IN[1:5])


@each_book("1", "1", "1", "2")
def test_the_lowest_bid(name, expected):
    rules = load_rules(name)
    assert rules.calls[rules.legal_calls([])[1]] == expected


@each_book([0, 0, 1], [0, 0, 1], [1, 0, 0], [0, 0, 0])
def test_who_plays_for_one_when_all_pass(name, expected):
    assert deal_of(HANDS, "p p p", rules=load_rules(name)).calls == expected


@each_book(("3", "4"), ("3", "4"), ("2", "3"), ("3", "4"))
def test_where_misere_ranks(name, expected):
    calls = load_rules(name).calls
    assert (calls[calls.index("misere") - 1], calls[calls.index("misere") + 1]) == expected


@each_book(False, False, True, False)
def test_whether_misere_has_trumps(name, expected):
    assert bool(deal_of(HANDS, "mis p p", "2D", load_rules(name)).trumps) == expected


@each_book((3, 3), (3, 3), (3, 3), (3, 6))
def test_the_stakes_of_misere(name, expected):
    assert stakes(name, "misere") == expected


@each_book((10, 5), (10, 5), (10, 5), (10, 5))
def test_the_stakes_of_nap(name, expected):
    assert stakes(name, "5") == expected


@each_book((10, 10), (20, 10), (20, 10), (20, 10))
def test_the_stakes_of_wellington(name, expected):
    assert stakes(name, "wellington") == expected


@each_book((10, 20), None, (30, 15), (30, 15))
def test_the_stakes_of_blucher(name, expected):
    assert stakes(name, "blucher") == expected


@pytest.mark.parametrize(
    ("calls", "cause"),
    [
        ("4,wellington", "only be bid over nap"),
        ("nap,blücher", "only be bid over wellington"),
        ("3,3", "Seat 2's 3 doesn't beat the 3"),
        ("misery,3", "doesn't beat the misere"),
        ("6", "isn't a call"),
    ],
)
def test_an_illegal_auction_is_refused(calls, cause):
    with pytest.raises(NapError, match=cause):
        load_rules("foster").parse_calls(calls)


def test_every_spelling_of_a_call():
    assert load_rules("foster").parse_calls("P, Misère NAP,wellington;BLÜCHER") == (0, 4, 6, 7, 8)


@pytest.mark.parametrize("size", [24, 28, 32])
def test_a_stripped_pack_loses_its_lowest_cards(size):
    rules = load_rules(pack=size)
    assert count(rules.pack.cards) == size
    with pytest.raises(NapError, match=f"2D isn't in a {size}-card pack"):
        rules.pack.check(parse_hand("AS KS 9S TH 2D"))


def test_five_players_need_more_than_24_cards():
    with pytest.raises(NapError, match="5 players need 25 cards"):
        load_rules(pack=24).check_players(5)


def test_flags_go_on_top_and_show_in_the_name():
    rules = load_rules("britannica", min_bid=1, all_pass="eldest", settle="declarer")
    assert (rules.calls[1], rules.name) == ("1", "britannica (all-pass eldest, lowest bid 1)")
    assert (
        load_rules(rules, pack=32).flags
        == " --rules britannica --all-pass eldest --min-bid 1 --pack 32"
    )
    assert load_rules("baxter-wray", min_bid=3).calls[1:3] == ("3", "4")


CLUB = 'base = "foster"\nmin_bid = 3\npack = 28\n[contracts]\nnap = { win = 5 }\n'


@pytest.mark.parametrize(
    "data",
    [CLUB.encode(), CLUB.encode("utf-8-sig"), CLUB.replace("\n", "\r\n").encode("utf-16")],
    ids=["clean", "byte-order mark", "windows"],
)
def test_a_rule_file_changes_its_base(tmp_path, data):
    (tmp_path / "club.toml").write_bytes(data)
    rules = load_rules(tmp_path / "club.toml")
    assert (rules.name, rules.pack.size, rules.all_pass) == ("club", 28, "dealer")
    assert rules.calls[:3] == ("pass", "3", "misere")
    assert [rules.payoff(rules.parse_bid("nap"), tricks) for tricks in (5, 4)] == [5, -5]
    assert from_document(to_document(rules), "") == rules


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("minbid = 2", "'minbid': did you mean 'min_bid'"),
        ("[contracts]\nnap = { wins = 5 }", "did you mean 'contracts.nap.win'"),
        ("[contracts]\n3 = { lose = -1 }", "contracts.3.lose can't be '-1'"),
        ("[contracts]\npack = 28", "move it to the top"),
        ("ladder = []", "ladder needs at least one bid"),
        ('ladder = [4, "wellington"]', "no nap before it"),
        ("ladder = [3, 2]", "out of order"),
        ('base = "fostr"', "did you mean 'foster'"),
        ("version = 3\nwidow = true", "newer"),
        ("pack = ", "isn't TOML"),
        ("#" * 1_000_001, "limit of 1 MB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_rule_file_is_refused_with_its_key(tmp_path, text, cause):
    (tmp_path / "club.toml").write_text(text)
    with pytest.raises(NapError, match=cause):
        load_rules(tmp_path / "club.toml")


def test_each_key_that_is_a_flag_is_a_typed_option_too():
    assert FLAGS.keys() <= Shared.__annotations__.keys()


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_settings_read_back_from_rules_give_those_rules(name):
    rules = load_rules(
        name, pack=28, joker=True, min_bid=3, all_pass="eldest", settle="every-bidder"
    )
    assert from_document(settings_of(rules), rules.name) == rules
