"""House rules side by side, and rules given as a dict."""

import json
import math
from dataclasses import replace

import pytest

import napoleon_sim as nap
from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.io.variations import read_vary, variations
from napoleon_sim.present.display import percent
from napoleon_sim.present.rule_effects import word_rules

CLUB = {"name": "club", "pack": 24, "ladder": [3, 4, "misere"]}
TABLE = {"players": 3, "deals": 20_000, "seed": 3}


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    """Misère that wins nothing and Misère that wins a lot, with all that was said meanwhile."""
    folder, told = tmp_path_factory.mktemp("shelf"), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_data_path", lambda name: folder / name)
        patch.setattr("napoleon_sim.analysis.solver.first_use._MOST_DEALS", 60_000)
        patch.setattr("napoleon_sim.analysis.values.smoothing._STEPS", 300)
        vary = {"misere.win": [0, 12], "misere.lose": 3}
        yield (
            nap.compare_rules(CLUB, vary=vary, progress=lambda *news: told.append(news), **TABLE),
            told,
        )


def test_it_says_first_how_many_solves_it_needs_and_keeps_each(varied):
    result, told = varied
    assert told[0][0].startswith("This needs 2 solves")
    solving = dict.fromkeys(label for label, _, _ in told if label.startswith("Solving"))
    assert [label[:14] for label in solving] == ["Solving 1 of 2", "Solving 2 of 2"]
    again = nap.compare_rules(CLUB, vary="misere.win=0,12", **TABLE)
    assert (result.solves, again.solves) == (2, 0)
    assert again.contracts.share.tolist() == result.contracts.share.tolist()


def test_it_says_when_a_contract_has_taken_over_or_is_not_worth_bidding(varied):
    result = varied[0]
    cheap, dear = result.tables.rules
    assert (cheap, dear) == tuple(f"club, Misère wins {win}, Misère loses 3" for win in (0, 12))
    misere = result.contracts.query("bid == 'misere'").set_index("rules")
    share = misere.share[dear] / (1 - result.tables.thrown_in[1])
    assert share > 0.5 > misere.share[cheap]
    assert f"{dear}: Misère has taken over. It is {percent(share)} of the contracts" in repr(result)
    assert f"{cheap}: Misère has taken over" not in repr(result)
    assert f"in {percent(misere.share[dear])} of deals under" in repr(result).splitlines()[0]


def test_a_bid_that_only_loses_is_never_worth_bidding(rough_solves):
    rules = {"pack": 24, "ladder": [3, 4, "nap", "wellington"]}
    rules["contracts"] = {"nap": {"win": 0, "lose": 50}}
    result = nap.compare_rules(rules, **TABLE)
    [note] = [note for note in result.notes if "worth" in note]
    assert "Nap is never worth bidding" in note or "Nap is almost never worth" in note
    assert result.contracts.set_index("bid").called["5"] < 0.001
    assert "Wellington, which must be over Nap, is" in result.notes[-1]


@pytest.mark.parametrize("settle", ["declarer", "every-bidder"])
def test_its_figures_are_those_of_the_deals_themselves(settle):
    result = nap.compare_rules(vary=f"settle={settle}", **TABLE)
    seats = nap.deals(settle=settle, **TABLE)
    won = seats.chips.clip(lower=0).groupby(seats.deal).sum()
    assert result.tables.chips_moved[0] == pytest.approx(won.mean())
    assert result.seats.chips_per_deal.tolist() == pytest.approx(seats.groupby("seat").chips.mean())
    called = seats.call.astype(str).value_counts() / TABLE["deals"]
    assert result.contracts.called.tolist() == pytest.approx(
        [called.get(bid, 0) for bid in result.contracts.bid]
    )
    assert result.contracts.share.sum() + result.tables.thrown_in[0] == pytest.approx(1)
    alone = nap.simulate(settle=settle, **TABLE).contracts
    assert result.contracts[["share", "rate"]].equals(alone[["share", "rate"]])


def test_one_name_may_be_two_contracts_and_only_a_table_with_a_peep_has_peeps(rough_solves):
    def club(name, terms, **keys):
        contracts = {"own": {"win": 0, "lose": 50} | terms}
        return {"name": name, "pack": 24, "ladder": [3, "own"], "contracts": contracts} | keys

    tables = club("a", {"tricks": 4, "only_over": 3}), club("b", {"tricks": 5}, draw=1, peep=1)
    found = nap.compare_rules(tables, players=2, deals=20_000)
    unbid = found.contracts.assign(called=0, called_high=0, share_low=0)
    rare = [note for note in word_rules(replace(found, contracts=unbid)).notes if "Own" in note]
    assert [note.startswith("a: Own, which must be over 3") for note in rare] == [True, False]
    deals = nap.deals(rules=tables[1], players=2, deals=20_000).groupby("deal").peeped.any()
    assert found.tables.peeped.tolist() == pytest.approx([math.nan, deals.mean()], nan_ok=True)


def test_a_bid_of_the_tables_own_is_shown_in_its_place(rough_solves):
    garnet = {"garnet": {"tricks": 0, "win": 3, "lose": 3}}
    own = {"name": "own", "ladder": [2, 3, "garnet", 4], "contracts": garnet}
    found = nap.compare_rules(["standard", own], players=2, deals=500)
    assert " ".join(found.account().body[1][:0]) == "Share of deals 1 2 3 Garnet 4 Nap Thrown in"
    assert "Garnet" in [text.get_text() for text in found.plot().axes[0].get_legend().texts]
    hands = ["AS KS 9S 4H 2D", "QS JH 8H 7C 3C"]
    assert "playing Garnet" in str(nap.double_dummy(hands, bid="garnet", rules=own))


def test_a_bid_that_is_often_overcalled_is_not_said_to_be_worthless():
    result = nap.compare_rules(players=4, deals=100_000)
    one = result.contracts.iloc[0]
    assert one.share < 0.01 < one.called
    assert result.notes == []


def test_the_command_compares_sizes_of_table_and_draws_them(cli, tmp_path):
    asked = ("compare-rules", "standard", "--vary", "players=2,5", "--deals", "5k")
    code, out, warnings = cli(*asked, "--format", "json", "--plot", tmp_path / "rules.png")
    assert (code, warnings) == (0, [])
    answer = json.loads(out)
    assert [row["players"] for row in answer["tables"]] == [2, 5]
    assert {"rules", "players", "bid", "share", "rate"} <= answer["contracts"][0].keys()
    assert {"notes", "seats", "seed", "deals"} <= answer.keys()
    assert (tmp_path / "rules.png").stat().st_size > 10_000
    assert "standard, 5 players" in cli(*asked)[1]


def test_ctrl_c_keeps_the_tables_that_are_done():
    def press(label, done, total):
        if done == 1:
            raise KeyboardInterrupt

    with pytest.raises(nap.Interrupted) as stopped:
        nap.compare_rules(players=[2, 3], deals=2000, progress=press)
    assert (stopped.value.result.partial, len(stopped.value.result.tables)) == (True, 1)


def test_rules_with_one_name_are_told_apart():
    sets = [{"name": "$x$"}, {"name": "$x$", "settle": "every-bidder"}, {"name": "$x$"}]
    assert nap.compare_rules(sets, deals=1000).tables.rules.tolist() == ["$x$", "$x$ #2"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--vary pak=28", "did you mean 'pack'"),
        ("--vary misere.wn=1", "did you mean 'contracts.misere.win'"),
        ("--vary misere.win=1,2", "no bid of Misère to vary"),
        ("foster --vary misere.win=1,x", "a stake is a whole number"),
        ("--vary pack", "write it like"),
        ("--vary pack=", "no values"),
        ("--vary pack=28 --vary pack=32", "varied twice"),
        ("--vary pack=28 --pack 32", "both set and varied"),
        ("--vary players=2 --players 3", "both set and varied"),
        ("--vary pack=52,24 --players 5", "Under 'standard, 24 cards': 5 players need 25 cards"),
        ("--vary nap.win=1,2,3,4,5,6,7 --vary nap.lose=1,2,3,4,5,6", "more than 40 tables"),
        ("standard fostr", "did you mean 'foster'"),
    ],
)
def test_bad_input_is_refused_before_any_solve(cli, own_shelf, arguments, said):
    code, out, [line] = cli("compare-rules", *arguments.split())
    assert (code, out, own_shelf.exists()) == (2, "", False)
    assert said in line


def test_any_key_of_a_rule_file_can_be_varied():
    vary = read_vary(["Min-Bid=1, 3", "ladder=2 3 nap", "contracts.nap.win=7", "joker=true"])
    low, high = variations("britannica", {}, vary)
    assert (low.calls, high.calls) == (("pass", "2", "3", "5"), ("pass", "3", "5"))
    assert (high.ladder[-1].win, high.ladder[-1].lose, high.pack.joker) == (7, 5, True)


def test_a_dict_of_rules_reads_as_the_same_file_does(tmp_path):
    (tmp_path / "club.toml").write_text('base = "foster"\npack = 28\n[contracts]\nnap = {win = 7}')
    rules = {"base": "foster", "pack": 28, "contracts": {"nap": {"win": 7}}}
    assert load_rules(rules | {"name": "club"}) == load_rules(tmp_path / "club.toml")
    assert load_rules(rules, joker=True).name == "foster (Nap wins 7, 28 cards) (joker)"
    assert load_rules({"base": "foster", "pack": 28}).flags == " --rules foster --pack 28"
    assert load_rules(rules).flags == " --rules FILE"
    assert nap.simulate("counter+greedy", rules=rules, deals=10).contracts.bid.size == 8
    with pytest.raises(nap.NapError, match="did you mean 'pack'"):
        nap.odds("AS KS QS JS TS", rules={"pak": 28})
